"""Random CSV columns read and written in every style of quoting, against Python's `csv` module."""

import csv
import datetime
import decimal
import random

import pytest

SCHEMA = "i int, l bigint, d double, m decimal(12,3), day date, s string"


def random_rows(seed, letters):
    rng = random.Random(seed)

    def digits(most):
        bound = 10 ** rng.randint(1, most)
        return rng.randrange(1 - bound, bound)

    def row():
        cells = [
            digits(9),
            digits(18),
            digits(17) / 10 ** rng.randint(0, 9),
            decimal.Decimal(digits(9)).scaleb(-rng.randint(0, 3)),
            datetime.date.fromordinal(rng.randint(600_000, 800_000)),
            "x" + "".join(rng.choices(letters, k=rng.randint(0, 40))) + "x",
        ]
        return tuple(None if rng.random() < 0.05 else cell for cell in cells)

    return [row() for _ in range(3000)]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("letters", ["abé", "ab, ", 'ab,"\n'])
def test_what_python_writes_is_read(spark, tmp_path, quoting, letters):
    rows, path = random_rows(1, letters), tmp_path / "rows.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=quoting).writerows(rows)
    assert list(map(tuple, spark.read.csv(str(path), SCHEMA).collect())) == rows


@pytest.mark.parametrize("quote_all", [False, True])
def test_python_reads_one_partition_that_all_threads_wrote(spark, tmp_path, quote_all):
    rows = random_rows(2, 'ab,"\n') * 7
    frame = spark.createDataFrame(rows, SCHEMA).coalesce(1)
    frame.write.csv(str(tmp_path / "out"), escape='"', quoteAll=quote_all)
    [path] = (tmp_path / "out").glob("*.csv")
    parsers = [int, int, float, decimal.Decimal, datetime.date.fromisoformat, str]
    with path.open(newline="", encoding="utf-8") as file:
        read = [
            tuple(parse(cell) if cell else None for parse, cell in zip(parsers, row, strict=True))
            for row in csv.reader(file)
        ]
    assert read == rows
