"""Random tables, with a column of every kind, in memory or in Parquet files of every layout."""

import functools
import math
import sys
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq


@dataclass(frozen=True)
class Scale:
    """About how many rows each table has, and how many a join may make."""

    tables: tuple[int, ...]
    most_rows: int


SCALES = {
    "tiny": Scale((0, 1, 8, 20, 30, 50, 99), 3_000),
    # The planner leaves joins of few rows as they are written, and gives them no runtime filters.
    "medium": Scale((0, 5, 30, 300, 6_000, 9_000), 20_000),
    # Enough for threads, partitioned hash tables and spilling.
    "large": Scale((8, 300, 3_000, 25_000, 50_000, 90_000), 200_000),
    # Past the thresholds that follow from the size of a processor's cache.
    "huge": Scale((8, 300, 30_000, 400_000, 800_000), 1_500_000),
}

# Sums of the kinds `int`, `decimal`, `wide` and `double` are exact in any order, and far from
# overflow. The extremes are in `long` and `real`, which are never summed.
COLUMNS = {
    "id": "int",
    "k": "int",
    "n": "int",
    "l": "long",
    "s": "text",
    "u": "text",
    "d": "decimal",
    "w": "wide",
    "f": "double",
    "r": "real",
    "t": "date",
    "m": "timestamp",
    "b": "boolean",
    "a": "array",
    "p": "struct",
}
FEW = 14
MANY = 60_000
LONG_TEXT = "a string past twelve bytes"
WORDS = ["a", "", "ab", "B", "é", LONG_TEXT, f"{LONG_TEXT} too", "twelve bytes", "twelve bytes!"]
WORDS += ["a string", " a b ", "日本語 ab", "12", "a strinG"]
FIRST_VALUES = {
    "int": [1, 0, 2, 3, -1, 4, 5, -2, 6, 7, 8, 9, -3, 10],
    "long": [1, 0, -1, 2**63 - 1, -(2**63), 2**31, -(2**31), 2**32 + 1, 2**53 + 1, 2**63 - 2],
    "text": WORDS,
    "wide": [
        Decimal(number) for number in ("1.25", 0, -1, 2**64, -(2**64), "922337203685477.5808")
    ],
    "double": [1.0, 0.0, -0.0, math.nan, -1.5, 2.0, 0.25, 3.0, math.inf, -math.inf],
    "real": [1.0, 0.0, -0.0, math.nan, -math.nan, math.inf, sys.float_info.max, -5e-324, 0.1],
    "date": [date(2024, 2, 29), date(1970, 1, 1), date(1969, 12, 31), date(1900, 3, 1)],
}


def value_of(kind, number, inner_nulls=False):
    """The values of each kind are numbered from zero, and the awkward ones come first."""
    if number < len(first := FIRST_VALUES.get(kind, ())):
        return first[number]
    small = None if inner_nulls and number % 5 == 3 else number // 3 - 1
    match kind:
        case "int":
            return number
        case "long":
            return number * 0x9E3779B97F4A7C15 % 2**64 - 2**63
        case "text":
            return f"{WORDS[number % FEW]}{number}"
        case "decimal":
            return Decimal((number - 3) * 125).scaleb(-2)
        case "wide":
            return Decimal((number - 9) * 10 ** (number % 7 * 3)).scaleb(-4)
        case "double":
            return number / 4
        case "real":
            return (-1.1) ** (number % 7) * number
        case "date":
            return date(1995, 1, 1) + timedelta(number * 20 if number < FEW else number)
        case "timestamp":
            return datetime(1969, 12, 31, 20) + timedelta(seconds=number * 4000.25)
        case "boolean":
            return number % 2 == 0
        case "array":
            return [small, number % 3, 1][: number % 4]
        case "struct":
            return {"x": small, "y": WORDS[number % 7]}


TYPES = {
    "int": pa.int64(),
    "long": pa.int64(),
    "text": pa.string(),
    "decimal": pa.decimal128(9, 2),
    "wide": pa.decimal128(30, 4),
    "double": pa.float64(),
    "real": pa.float64(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us", "UTC"),
    "boolean": pa.bool_(),
    "array": pa.list_(pa.int32()),
    "struct": pa.struct([("x", pa.int32()), ("y", pa.string())]),
}


@functools.cache
def values_of(kind, count, inner_nulls):
    return pa.array([value_of(kind, number, inner_nulls) for number in range(count)], TYPES[kind])


@dataclass
class Table:
    name: str
    rows: int
    # For each column, at most how many rows share a value other than null.
    repeats: dict[str, int]


def draw_numbers(rng, rows):
    """Which value each row has: few or many, even or skewed, shuffled or in runs."""
    counts = [2, 5, FEW, FEW] if rows < 100 else [3, FEW, FEW, 200, rows // 8, rows, rows]
    numbers = rng.integers(0, min(rng.choice(counts), MANY), rows)
    match rng.integers(8):
        case 0:
            numbers.sort()
        case 1:
            numbers[rng.random(rows) < 0.8] = rng.integers(FEW)
        case 2:
            numbers[: rows // 2] %= 3
    return numbers


def make_table(rng, rows, inner_nulls):
    ids = np.arange(rows) if rng.random() < 0.7 else rng.permutation(rows)
    columns, repeats = {"id": pa.array(ids)}, {"id": 1}
    for name, kind in list(COLUMNS.items())[1:]:
        numbers = draw_numbers(rng, rows)
        nulls = rng.random(rows) < rng.choice([0, 0, 0, 0.02, 0.15, 0.15, 0.15, 0.3, 0.3, 0.95])
        values = values_of(kind, MANY if rows >= 100 else FEW, inner_nulls)
        columns[name] = values.take(pa.array(numbers, mask=nulls))
        # Numbers that differ can stand for one value: the two zeros, or a boolean's or an array's.
        alike = {"double": 2, "real": 2, "boolean": MANY, "array": MANY, "struct": MANY}
        repeats[name] = min(
            rows, int(np.bincount(numbers[~nulls], minlength=1).max()) * alike.get(kind, 1)
        )
    columns["n"] = columns["n"].cast(pa.int32())
    if rows < 100 and rng.random() < 0.3:
        columns["k"] = columns["k"].cast(rng.choice([pa.int8(), pa.int16()]))
    if rng.random() < 0.2:
        columns["f"] = columns["f"].cast(pa.float32())
    return pa.table(columns), repeats


def write_parquet(rng, table, path):
    rows = max(table.num_rows, 1)
    pq.write_table(
        table,
        path,
        row_group_size=max(rows // rng.choice([1, 1, 2, 5]), 1),
        use_dictionary=[name for name in COLUMNS if rng.random() < 0.6],
        dictionary_pagesize_limit=rng.choice([2_000, 1 << 20]),
        data_page_size=rng.choice([1_000, 1 << 20]),
        data_page_version=str(rng.choice(["1.0", "2.0"])),
        compression=str(rng.choice(["snappy", "snappy", "zstd", "none"])),
        write_statistics=bool(rng.random() < 0.85),
        write_page_index=bool(rng.random() < 0.5),
        store_decimal_as_integer=bool(rng.random() < 0.5),
    )


def write_tables(seed, scale, folder, inner_nulls):
    """Each table goes to NAME.arrow. Those that are to be read from Parquet go there as well."""
    rng, tables = np.random.default_rng(seed), []
    for number, size in enumerate(scale.tables):
        name, rows = f"t{number}", int(rng.integers(size - size // 4, size + 1))
        table, repeats = make_table(rng, rows, inner_nulls)
        with pa.ipc.new_file(folder / f"{name}.arrow", table.schema) as file:
            file.write_table(table, max_chunksize=max(rows // rng.choice([1, 3]), 1))
        if rng.random() < (0.3 if rows < 100 else 0.65):
            write_parquet(rng, table, folder / f"{name}.parquet")
        tables.append(Table(name, rows, repeats))
    return tables


def read_tables(folder):
    """The name of each table, its rows, and its Parquet file if it has one."""
    for path in sorted(folder.glob("*.arrow")):
        parquet = path.with_suffix(".parquet")
        with pa.ipc.open_file(path) as file:
            # PySpark refuses a table without a batch.
            table = file.read_all() if file.num_record_batches else file.schema.empty_table()
        yield path.stem, table, parquet if parquet.exists() else None
