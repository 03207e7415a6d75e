"""Reading the Parquet files that other programs write."""

import datetime as dt
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from firesteel.errors import PySparkException

MOMENT = dt.datetime(2024, 2, 29, 23, 5, 9, 120_000)
COLUMNS = {
    "flag": ("boolean", pa.bool_(), True),
    "tiny": ("tinyint", pa.int8(), -7),
    "unsigned": ("bigint", pa.uint32(), 4_000_000_000),
    "big": ("bigint", pa.int64(), -(2**60)),
    "single": ("float", pa.float32(), 1.5),
    "price": ("decimal(9,2)", pa.decimal128(9, 2), Decimal("-19.90")),
    "wide": ("decimal(38,3)", pa.decimal128(38, 3), Decimal("-1" + "0" * 30 + ".125")),
    "text": ("string", pa.large_string(), "Zoë, at some length"),
    "raw": ("binary", pa.binary(2), b"\x01\xfe"),
    "day": ("date", pa.date32(), MOMENT.date()),
    "wall": ("timestamp_ntz", pa.timestamp("ms"), MOMENT),
    "list": ("array<int>", pa.list_(pa.int32()), [1, None]),
    "point": ("struct<x:double>", pa.struct({"x": pa.float64()}), {"x": 0.5}),
}


def written(tmp_path, columns, name="data.parquet", **options):
    pq.write_table(pa.table(columns), tmp_path / name, **options)
    return str(tmp_path / name)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"use_dictionary": False, "compression": "zstd"},
        {"data_page_version": "2.0", "compression": "gzip", "store_decimal_as_integer": True},
        {"use_dictionary": False, "column_encoding": {"big": "DELTA_BINARY_PACKED"}},
        {"compression": "lz4", "write_statistics": False},
    ],
)
def test_every_type_in_each_layout(spark, tmp_path, options):
    columns = {
        name: pa.array([value, None, value], kind) for name, (_, kind, value) in COLUMNS.items()
    }
    frame = spark.read.parquet(written(tmp_path, columns, **options))
    assert frame.dtypes == [(name, spelled) for name, (spelled, _, _) in COLUMNS.items()]
    full = {name: value for name, (_, _, value) in COLUMNS.items()}
    assert [row.asDict(True) for row in frame.collect()] == [full, dict.fromkeys(full), full]


def test_int96_timestamps_cover_all_of_sparks_years(spark, tmp_path):
    moments = [dt.datetime(1600, 1, 1, 1), MOMENT, dt.datetime(9999, 12, 31)]
    columns = {"at": moments, "nested": [[moment] for moment in moments]}
    frame = spark.read.parquet(written(tmp_path, columns, use_deprecated_int96_timestamps=True))
    assert frame.dtypes == [("at", "timestamp"), ("nested", "array<timestamp>")]
    spelled = frame.selectExpr("CAST(at AS STRING)", "at = nested[0]").collect()
    assert spelled == [
        ("1600-01-01 01:00:00", True),
        ("2024-02-29 23:05:09.12", True),
        ("9999-12-31 00:00:00", True),
    ]


def test_a_file_from_duckdb(spark, tmp_path):
    path = str(tmp_path / "duck.parquet")
    query = "SELECT i, (i % 3)::VARCHAR s, NULLIF(i % 5, 0)::DECIMAL(6, 1) d FROM range(30000) t(i)"
    duckdb.sql(query).write_parquet(path)
    assert spark.read.parquet(path).collect() == duckdb.sql(query).fetchall()


def test_row_group_bounds_never_hide_a_matching_row(spark, tmp_path):
    columns = {
        "n": range(100),
        "s": [f"é{n:02}" if n >= 50 else f"z{n:02}" for n in range(100)],
        "d": pa.array([Decimal(n - 50) / 10 for n in range(100)], pa.decimal128(5, 1)),
        "x": [float("nan") if n == 3 else 1.0 for n in range(100)],
    }
    frame = spark.read.parquet(written(tmp_path, columns, row_group_size=10))
    counts = {"n >= 90": 10, "9 >= n": 10, "n IN (0, 99, 200)": 2, "n < 10 OR n > 98": 11}
    counts |= {"s > 'zz'": 50, "d <= -4.05": 10, "d = 2": 1, "x > 2": 1, "NOT n < 10": 90}
    assert {condition: frame.where(condition).count() for condition in counts} == counts


def test_a_schema_picks_fields_by_name_and_widens_types(spark, tmp_path):
    path = written(tmp_path, {"N": pa.array([1], pa.int32()), "point": [{"x": 1, "y": "up"}]})
    frame = spark.read.schema("point struct<z: int, y: string>, n bigint, absent date").parquet(
        path
    )
    assert frame.collect() == [((None, "up"), 1, None)]
    with pytest.raises(PySparkException, match=r"DATA_TYPE_MISMATCH.*data\.parquet"):
        spark.read.schema("n string").parquet(path).collect()


def test_merge_schema_unites_the_files_columns(spark, tmp_path):
    written(tmp_path, {"a": [1], "b": ["x"]}, "1.parquet")
    written(tmp_path, {"a": [2], "c": [0.5]}, "2.parquet")
    assert spark.read.parquet(str(tmp_path)).columns == ["a", "b"]
    merged = spark.read.option("mergeSchema", True).parquet(str(tmp_path))
    assert merged.orderBy("a").collect() == [(1, "x", None), (2, None, 0.5)]


def test_a_replaced_file_is_read_afresh(spark, tmp_path):
    for value in (1, 2):
        assert (
            spark.read.parquet(written(tmp_path, {"n": [value]})).where(f"n = {value}").count() == 1
        )


@pytest.mark.parametrize("keep", [0.5, 0.01])
def test_a_truncated_file_is_named(spark, tmp_path, keep):
    path = tmp_path / "data.parquet"
    written(tmp_path, {"n": range(1000)})
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * keep)])
    with pytest.raises(PySparkException, match=r"CANNOT_READ_FILE_FOOTER.*data\.parquet"):
        spark.read.parquet(str(path))
