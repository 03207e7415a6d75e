"""Writing: Spark's layout and text, files that other readers agree with, and atomic commits."""

import datetime as dt
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import duckdb
import pyarrow.parquet as pq
import pytest

from firesteel import errors

SCHEMA = """tiny byte, whole int, single float, price decimal(8,2), wide decimal(38,10),
    text string, raw binary, flag boolean, day date, clock time, local timestamp_ntz,
    list array<int>, point struct<x: short, at: time>"""
NOON = dt.time(12, 0, 1, 500)
FULL = (
    *(7, 70_000, 1.5, Decimal("19.90"), Decimal(10**27), "a rather long é", b"\x01\xfe", True),
    *(dt.date(2024, 2, 29), NOON, dt.datetime(2024, 2, 29, 23, 5, 9, 120_000), [1, None]),
    {"x": 3, "at": NOON},
)


@pytest.fixture
def target(tmp_path):
    return tmp_path / "table"


def data_files(folder):
    return sorted(folder.rglob("part-*"))


def ids(spark, folder):
    return sorted(row.id for row in spark.read.parquet(str(folder)).collect())


def test_pyarrow_and_duckdb_read_every_type_back(spark, target):
    rows = [FULL, (None,) * len(FULL)]
    frame = spark.createDataFrame(rows, SCHEMA).coalesce(1)
    frame.write.parquet(str(target))
    assert [tuple(row.values()) for row in pq.read_table(target).to_pylist()] == rows
    assert duckdb.read_parquet(f"{target}/*.parquet").fetchall() == rows
    assert spark.read.parquet(str(target)).collect() == frame.collect()


def test_the_footer_has_sparks_schema_which_restores_intervals(spark, target):
    frame = spark.sql(
        """SELECT 1L AS `a "b"`, interval 2 day AS span, map('k', array(interval 3 day)) AS m,
           timestamp'2024-01-05 10:00:00' AS at, NULL AS nothing"""
    )
    frame.write.parquet(str(target))
    footer = pq.read_metadata(data_files(target)[0]).metadata
    stored = json.loads(footer[b"org.apache.spark.sql.parquet.row.metadata"])
    assert stored == frame.schema.jsonValue()
    back = spark.read.parquet(str(target))
    assert (back.dtypes, back.collect()) == (frame.dtypes, frame.collect())


def test_each_partition_is_a_file_with_sparks_name(spark, target):
    spark.range(0, 10, 1, 3).write.parquet(str(target))
    names = [re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}", "ID", name) for name in os.listdir(target)]
    assert sorted(names) == [
        "_SUCCESS",
        *(f"part-0000{n}-ID-c000.snappy.parquet" for n in range(3)),
    ]
    assert os.listdir(target.parent) == ["table"]


def test_no_rows_still_leave_the_schema(spark, target):
    spark.range(5).where("id < 0").write.parquet(str(target))
    frame = spark.read.parquet(str(target))
    assert (frame.dtypes, frame.count()) == ([("id", "bigint")], 0)


@pytest.mark.parametrize(
    ("codec", "ending"),
    [("none", "c000.parquet"), ("GZIP", ".gz.parquet"), ("zstd", ".zstd.parquet")],
)
def test_compression_is_chosen_by_option(spark, target, codec, ending):
    spark.range(3).coalesce(1).write.parquet(str(target), compression=codec)
    [file] = data_files(target)
    assert file.name.endswith(ending)
    stored = pq.read_metadata(file).row_group(0).column(0).compression
    assert stored == codec.upper().replace("NONE", "UNCOMPRESSED")


def test_a_file_can_be_limited_to_some_rows(spark, target):
    spark.range(0, 25_000, 1, 1).write.option("maxRecordsPerFile", 10_000).parquet(str(target))
    assert [pq.read_metadata(it).num_rows for it in data_files(target)] == [10_000, 10_000, 5000]


def test_save_modes(spark, target):
    spark.range(2).write.mode("append").parquet(str(target))
    with pytest.raises(errors.AnalysisException, match="PATH_ALREADY_EXISTS"):
        spark.range(5).write.parquet(str(target))
    spark.range(5).write.mode("ignore").parquet(str(target))
    spark.range(1, 3).write.mode("append").parquet(str(target))
    assert ids(spark, target) == [0, 1, 1, 2]
    spark.range(7, 8).write.mode("overwrite").parquet(str(target))
    assert ids(spark, target) == [7]
    assert os.listdir(target.parent) == ["table"]


@pytest.mark.parametrize("mode", ["overwrite", "append"])
def test_a_failed_write_leaves_the_old_data_whole(spark, target, mode):
    spark.range(3).write.parquet(str(target))
    failing = spark.range(0, 40_000, 1, 4).selectExpr("id div (id - 39999) AS id")
    with pytest.raises(errors.ArithmeticException):
        failing.write.mode(mode).parquet(str(target))
    assert ids(spark, target) == [0, 1, 2]
    assert os.listdir(target.parent) == ["table"]


def test_a_query_may_overwrite_what_it_reads(spark, target):
    spark.range(3).write.parquet(str(target))
    doubled = spark.read.parquet(str(target)).selectExpr("id * 2 AS id")
    doubled.write.mode("overwrite").parquet(str(target))
    assert ids(spark, target) == [0, 2, 4]


def test_appends_at_the_same_time_all_land(spark, target):
    def append(number):
        spark.range(number, number + 1).write.mode("append").parquet(str(target))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(append, range(24)))
    assert ids(spark, target) == list(range(24))


def test_overwriting_a_link_replaces_what_it_points_at(spark, target, tmp_path):
    spark.range(1).write.parquet(str(target))
    (tmp_path / "link").symlink_to(target)
    spark.range(5, 6).write.mode("overwrite").parquet(str(tmp_path / "link"))
    assert (tmp_path / "link").is_symlink()
    assert ids(spark, target) == [5]


def test_partition_values_become_folders_and_stay_text(spark, target):
    rows = [("../up", 1, 1.5), ("a=b: é", 2, 2.5), (None, 3, None), ("", 4, None)]
    frame = spark.createDataFrame(rows, "key string, id int, size double")
    frame.write.partitionBy("KEY", "size").parquet(str(target))
    assert {str(file.parent.relative_to(target)) for file in data_files(target)} == {
        "key=..%2Fup/size=1.5",
        "key=a%3Db%3A é/size=2.5",
        "key=__HIVE_DEFAULT_PARTITION__/size=__HIVE_DEFAULT_PARTITION__",
    }
    back = spark.read.parquet(str(target)).orderBy("id").collect()
    assert back == [(1, "../up", 1.5), (2, "a=b: é", 2.5), (3, None, None), (4, None, None)]


def test_many_folders_get_one_file_each_in_row_order(spark, target):
    frame = spark.range(0, 60_000, 1, 1).selectExpr("id", "if(id % 2 = 0, 0, id % 600) AS key")
    frame.write.partitionBy("key").parquet(str(target))
    assert len(data_files(target)) == 301
    assert pq.read_table(target / "key=0")["id"].to_pylist() == list(range(0, 60_000, 2))


@pytest.mark.parametrize(
    ("mode", "overwriting", "kept"),
    [
        ("overwrite", "static", [3]),
        ("overwrite", "dynamic", [0, 2, 3]),
        ("append", "static", [0, 1, 2, 3]),
    ],
)
def test_which_partitions_a_second_write_keeps(spark, target, mode, overwriting, kept):
    spark.conf.set("spark.sql.sources.partitionOverwriteMode", overwriting)
    for start, end in [(0, 3), (3, 4)]:
        frame = spark.range(start, end).selectExpr("id", "'x' AS outer_key", "id % 2 AS key")
        frame.write.mode(mode).partitionBy("outer_key", "key").parquet(str(target))
    assert ids(spark, target) == kept


@pytest.mark.parametrize(
    ("columns", "options", "condition"),
    [
        ("1 AS a, 2 AS A", {}, "COLUMN_ALREADY_EXISTS"),
        ("make_interval(1) AS a", {}, "UNSUPPORTED_DATA_TYPE"),
        ("1 AS a", {"partitionBy": "a"}, "ALL_PARTITION_COLUMNS_NOT_ALLOWED"),
        ("1 AS a", {"partitionBy": "z"}, "Partition column `z` not found"),
        ("1 AS a, array(1) AS b", {"partitionBy": "b"}, "INVALID_PARTITION_COLUMN_DATA_TYPE"),
        ("1 AS a", {"compression": "x"}, "CODEC_NOT_AVAILABLE"),
    ],
)
def test_a_refused_write_leaves_nothing(spark, target, columns, options, condition):
    frame = spark.sql(f"SELECT {columns}")
    with pytest.raises(errors.PySparkException, match=condition):
        frame.write.parquet(str(target), **options)
    assert os.listdir(target.parent) == []


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({}, '"#a",b,"",,"q\\"\\\\,"\n'),
        ({"header": True, "quoteAll": True}, '"a","b","c","d","e"\n"#a","b","","","q\\"\\\\,"\n'),
        ({"sep": "|", "nullValue": "N", "emptyValue": "E"}, '"#a"|b|E|N|"q\\"\\\\,"\n'),
        ({"escape": '"', "ignoreLeadingWhiteSpace": False}, '"#a", b,"",,"q""\\,"\n'),
    ],
)
def test_csv_is_written_as_spark_writes_it(spark, target, options, text):
    schema = ", ".join(f"{name} string" for name in "abcde")
    spark.createDataFrame([("#a", " b ", "", None, 'q"\\,')], schema).write.csv(
        str(target), **options
    )
    assert [file.read_text() for file in data_files(target)] == [text]


def test_json_is_written_as_spark_writes_it(spark, target):
    spark.sql(
        """SELECT map(1, null) m, array(1, null) l, named_struct('x', null, 'y', 1.5F) s,
           timestamp'2024-01-05 01:02:03' z, cast('-inf' AS double) i, x'6869' b, 'a"\\n' t"""
    ).write.json(str(target))
    assert data_files(target)[0].read_text() == (
        '{"m":{"1":null},"l":[1,null],"s":{"y":1.5},"z":"2024-01-05T01:02:03.000Z",'
        '"i":"-Infinity","b":"aGk=","t":"a\\"\\n"}\n'
    )


@pytest.mark.parametrize("compression", ["none", "gzip"])
@pytest.mark.parametrize("form", ["csv", "json"])
def test_text_that_was_written_reads_back(spark, target, form, compression):
    rows = [("1;2",), (None,), ('a "b",\\\nc',)]
    options = {"header": True, "compression": compression}
    spark.createDataFrame(rows, ["a;b"]).coalesce(1).write.save(str(target), form, **options)
    back = spark.read.load(str(target), form, header=True)
    assert (back.columns, back.collect()) == (["a;b"], rows)
