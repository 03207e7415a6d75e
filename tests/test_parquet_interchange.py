"""Parquet files of Spark, pandas, pyarrow and DuckDB, and ours as those read them.

Spark 4.3 wrote the files in `parquet/`: from `LAYOUT` with and without `writeLegacyFormat`, and
from `CALENDAR` in Los Angeles with both rebase modes at LEGACY.
"""

import datetime as dt
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from firesteel import errors
from firesteel.sql.types import LongType, StructField, StructType

FOLDER = Path(__file__).parent / "parquet"
LAYOUT = """SELECT array(1, 2) a, array(1, null) b, array(array(1), array()) c,
    array(named_struct('x', 1)) d, array(named_struct('array', 1)) d2, map(1, array(1.5)) e,
    -1.5::decimal(5, 2) f, -1.5::decimal(15, 2) g, -1.5::decimal(25, 2) h,
    timestamp'1000-01-01 01:02:03.456789' t, array(timestamp'9999-12-31') ts"""
CALENDAR = """SELECT date'1000-01-01' d, date'1582-10-04' d2, date'0001-01-01' d3,
    date'1500-03-01' d4, timestamp'1000-01-01 01:02:03.456' t, timestamp'1800-01-01 00:00:00' t2,
    array(date'1200-01-01') a, timestamp_ntz'1000-01-01' n, date'2000-01-01' z"""


def texts(frame):
    return frame.select([frame[name].cast("string") for name in frame.columns]).collect()


def written(frame, folder):
    frame.coalesce(1).write.parquet(str(folder / "out"))
    return next((folder / "out").glob("part-*"))


@pytest.mark.parametrize("name", ["standard_layout", "legacy_layout"])
def test_sparks_lists_maps_decimals_and_int96(spark, name):
    frame, expected = spark.read.parquet(f"{FOLDER}/{name}.parquet"), spark.sql(LAYOUT)
    assert (frame.dtypes, texts(frame)) == (expected.dtypes, texts(expected))


def test_a_file_in_the_legacy_calendar_reads_as_it_was_written(spark):
    spark.conf.set("spark.sql.session.timeZone", "America/Los_Angeles")
    frame = spark.read.parquet(f"{FOLDER}/legacy_calendar.parquet")
    assert texts(frame) == texts(spark.sql(CALENDAR))
    assert frame.where("d = date'1000-01-01'").count() == 1


def test_the_legacy_calendar_is_written_as_spark_writes_it(spark, tmp_path):
    spark.conf.set("spark.sql.session.timeZone", "America/Los_Angeles")
    spark.conf.set("spark.sql.parquet.outputTimestampType", "INT96")
    for family in ["datetime", "int96"]:
        spark.conf.set(f"spark.sql.parquet.{family}RebaseModeInWrite", "LEGACY")
    file = written(spark.sql(CALENDAR), tmp_path)
    ours, sparks = (
        pq.read_table(path, coerce_int96_timestamp_unit="us").to_batches()[0].columns
        for path in [file, FOLDER / "legacy_calendar.parquet"]
    )
    assert [column.cast(other.type) for column, other in zip(ours, sparks, strict=True)] == sparks
    assert texts(spark.read.parquet(str(file))) == texts(spark.sql(CALENDAR))


def test_the_rebase_mode_speaks_only_for_files_that_do_not_say(spark, tmp_path):
    pq.write_table(pa.table({"d": [dt.date(1000, 1, 1), None]}), tmp_path / "foreign")
    ours = written(spark.read.parquet(str(tmp_path / "foreign")), tmp_path)
    spark.conf.set("spark.sql.parquet.datetimeRebaseModeInRead", "LEGACY")
    assert texts(spark.read.parquet(str(ours))) == [("1000-01-01",), (None,)]
    assert texts(spark.read.parquet(str(tmp_path / "foreign"))) == [("0999-12-27",), (None,)]
    with pytest.raises(errors.SparkUpgradeException, match="READ_ANCIENT_DATETIME"):
        spark.read.parquet(str(tmp_path / "foreign"), datetimeRebaseMode="EXCEPTION").collect()
    spark.conf.set("spark.sql.parquet.datetimeRebaseModeInWrite", "EXCEPTION")
    with pytest.raises(errors.SparkUpgradeException, match="WRITE_ANCIENT_DATETIME"):
        spark.read.parquet(str(ours)).write.parquet(str(tmp_path / "refused"))


@pytest.mark.parametrize(
    ("kind", "physical", "micros"),
    [("INT96", "INT96", 999), ("TIMESTAMP_MICROS", "INT64", 999), ("TIMESTAMP_MILLIS", "INT64", 0)],
)
def test_timestamps_are_written_in_the_chosen_type(spark, tmp_path, kind, physical, micros):
    spark.conf.set("spark.sql.parquet.outputTimestampType", kind)
    at = "if(id % 3 = 0, NULL, timestamp_micros(id * 1000 - 9000001))"
    frame = spark.range(0, 20_000, 1, 1).selectExpr(f"{at} t", f"array(struct({at} AS t)) l", "id")
    file = written(frame, tmp_path)
    assert pq.read_metadata(file).row_group(0).column(1).physical_type == physical
    first = dt.datetime(1969, 12, 31, 23, 59, 51, micros)
    expected = [first + dt.timedelta(milliseconds=n - 1) if n % 3 else None for n in range(20_000)]
    table = pq.read_table(file)
    for column in [table["t"], table["l"].combine_chunks().flatten().field("t")]:
        assert column.cast(pa.timestamp("us")).to_pylist() == expected
    assert duckdb.sql(f"SELECT t::timestamp FROM '{file}' WHERE id = 1").fetchall() == [(first,)]
    assert spark.read.parquet(str(file)).where("id = 1").collect() == [(first, [(first,)], 1)]


def test_field_metadata_and_the_precision_of_times_come_back(spark, tmp_path):
    inner = StructType([StructField("x", LongType(), True, {"scale": 1.5})])
    notes = {"comment": "é", "tags": [1, 2]}
    schema = StructType([StructField("a", LongType(), True, notes), StructField("s", inner)])
    times = "'01:02:03.4'::time(1) AS coarse", "'01:02:03.123456789'::time(9) AS fine"
    frame = spark.createDataFrame([(1, (2,))], schema).selectExpr("*", *times)
    back = spark.read.parquet(str(written(frame, tmp_path)))
    assert (back.schema[:2], back.dtypes, texts(back)) == (schema, frame.dtypes, texts(frame))


@pytest.mark.parametrize(
    ("array", "name", "text"),
    [
        (pa.array([255], "uint8"), "smallint", "255"),
        (pa.array([65535], "uint16"), "int", "65535"),
        (pa.array([[2**32 - 1]], pa.list_(pa.uint32())), "array<bigint>", "[4294967295]"),
        (pa.array([2**64 - 1], "uint64"), "decimal(20,0)", "18446744073709551615"),
        (pa.array(np.array([1.5], np.float16)), "float", "1.5"),
        (pa.array([-1], pa.timestamp("ns")), "timestamp_ntz", "1969-12-31 23:59:59.999999"),
        (pa.array([-1], pa.timestamp("ms", "CET")), "timestamp", "1969-12-31 23:59:59.999"),
        (pa.array([1234567], pa.time64("ns")), "time(9)", "00:00:00.001234567"),
        (pa.array([5], pa.duration("s")), "bigint", "5"),
        (pa.nulls(1), "int", None),
        (pa.array(["a"]).dictionary_encode(), "string", "a"),
        (pa.array([b"ab"], pa.binary(2)), "binary", "ab"),
        (pa.array([[1, 2]], pa.list_(pa.int32(), 2)), "array<int>", "[1, 2]"),
        (pa.array([Decimal(-123)], pa.decimal256(30, 2)), "decimal(30,2)", "-123.00"),
    ],
)
def test_arrow_types_that_spark_lacks(spark, tmp_path, array, name, text):
    pq.write_table(pa.table({"c": array}), tmp_path / "file")
    frame = spark.read.parquet(str(tmp_path / "file"))
    assert (frame.dtypes, texts(frame)) == ([("c", name)], [(text,)])


@pytest.mark.parametrize("as_integer", [False, True])
@pytest.mark.parametrize("precision", [3, 9, 18, 19, 38])
def test_decimals_in_every_physical_type_both_ways(spark, tmp_path, precision, as_integer):
    values = [Decimal(f"{sign}{'9' * precision}E-2") for sign in "+-"] + [None]
    table = pa.table({"c": pa.array(values, pa.decimal128(precision, 2))})
    pq.write_table(table, tmp_path / "file", store_decimal_as_integer=as_integer)
    frame = spark.read.parquet(str(tmp_path / "file"))
    assert [row.c for row in frame.collect()] == values
    assert pq.read_table(written(frame, tmp_path)) == table


def test_a_pandas_index_is_a_column_and_pandas_reads_our_folders(spark, tmp_path):
    pd.DataFrame({"kind": pd.Categorical(["u", "v"])}, index=["x", "y"]).to_parquet(tmp_path / "in")
    frame = spark.read.parquet(str(tmp_path / "in"))
    assert frame.columns == ["kind", "__index_level_0__"]
    frame.toDF("kind", "key").write.parquet(str(tmp_path / "out"), partitionBy="kind")
    assert pd.read_parquet(tmp_path / "out").values.tolist() == [["x", "u"], ["y", "v"]]


def test_schemas_that_cannot_be_merged_are_named(spark, tmp_path):
    for name, value in [("a", 1), ("b", "text")]:
        pq.write_table(pa.table({"c": [value]}), tmp_path / name)
    with pytest.raises(errors.PySparkException, match=r"CANNOT_MERGE_SCHEMAS.*BIGINT.*STRING"):
        spark.read.parquet(str(tmp_path), mergeSchema=True)


def test_settings_retype_the_columns_of_files_that_spark_did_not_write(spark, tmp_path):
    pq.write_table(pa.table({"b": [[b"x"]], "t": [dt.datetime(2024, 1, 1)]}), tmp_path / "foreign")
    ours = written(spark.read.parquet(str(tmp_path / "foreign")), tmp_path)
    spark.conf.set("spark.sql.parquet.binaryAsString", True)
    spark.conf.set("spark.sql.parquet.inferTimestampNTZ.enabled", False)
    frame = spark.read.parquet(str(tmp_path / "foreign"))
    assert frame.dtypes == [("b", "array<string>"), ("t", "timestamp")]
    assert frame.collect() == [(["x"], dt.datetime(2024, 1, 1))]
    assert spark.read.parquet(str(ours)).dtypes == [("b", "array<binary>"), ("t", "timestamp_ntz")]
