"""Reading and writing ORC files."""

import datetime
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from pyarrow import orc

from firesteel.errors import PySparkException

ALL_TYPES = """
    SELECT true AS b, 1Y AS y, 2S AS s, 3 AS i, 4L AS l, 1.5F AS f, 2.5D AS d, 1.25 AS small,
        12345678901234567890.123456789 AS large, 'é' AS text, X'00ff' AS bytes,
        DATE'1500-01-01' AS old, TIMESTAMP'1969-12-31 23:59:58.5' AS at,
        TIMESTAMP_NTZ'9999-12-31 01:02:03.000004' AS clock, TIME'10:00:00.5' AS time,
        INTERVAL 14 MONTH AS months, INTERVAL '1 2' DAY TO HOUR AS hours,
        array(DATE'0001-01-01', NULL) AS list,
        map('k', named_struct('x y', TIMESTAMP_NTZ'2020-01-01 00:00:00')) AS `a.map`
"""


def test_every_type_survives_a_file(spark, tmp_path):
    one = spark.sql(ALL_TYPES)
    rows = one.unionByName(spark.sql("SELECT false AS b"), allowMissingColumns=True)
    rows.coalesce(1).write.orc(str(tmp_path / "t"))
    read = spark.read.orc(str(tmp_path / "t"))
    assert read.dtypes == rows.dtypes
    as_text = "string(struct(*))"
    assert read.selectExpr(as_text).collect() == rows.selectExpr(as_text).collect()


def test_types_are_stored_as_spark_stores_them(spark, tmp_path):
    spark.sql(ALL_TYPES).write.orc(str(tmp_path / "t"))
    (part,) = (tmp_path / "t").glob("part-*.zstd.orc")
    stored = orc.read_table(part)
    assert stored["old"].cast("int32").to_pylist() == [-171655]
    assert stored["months"].to_pylist() == [14]
    assert stored.field("hours").metadata == {b"spark.sql.catalyst.type": b"interval day to hour"}


def test_timestamps_are_the_machines_clocks_and_keep_a_repeated_hour(tmp_path):
    program = """if True:
        from firesteel.sql import SparkSession
        spark = SparkSession.builder.getOrCreate()
        rows = spark.sql("SELECT timestamp_seconds(1604219400 + 3600 * id) AS at FROM range(2)")
        rows.coalesce(1).write.orc("t")
        print(*(seconds for (seconds,) in spark.read.orc("t").selectExpr("bigint(at)").collect()))
    """
    environment = os.environ | {"TZ": "America/Los_Angeles"}
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment
    )
    assert printed.split() == [b"1604219400", b"1604223000"]
    (part,) = (tmp_path / "t").glob("part-*")
    clocks = orc.read_table(part)["at"].cast("timestamp[us]", safe=False).to_pylist()
    assert clocks == [datetime.datetime(2020, 11, 1, 1, 30)] * 2


def test_a_timestamp_that_could_not_be_read_back_is_refused(spark, tmp_path):
    with pytest.raises(PySparkException, match=r"`at`.*1678 to 2261"):
        spark.sql("SELECT TIMESTAMP'9999-12-31' AS at").write.orc(str(tmp_path / "t"))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("compression", ["none", "snappy", "zlib", "zstd", "lz4"])
def test_compression_is_as_asked(spark, tmp_path, compression):
    spark.range(5).coalesce(1).write.orc(str(tmp_path / "t"), compression=compression)
    (part,) = (tmp_path / "t").glob("part-*")
    assert orc.ORCFile(part).compression.lower() == compression.replace("none", "uncompressed")


def test_stripes_are_read_once_and_in_order_by_many_queries_at_once(spark, tmp_path):
    path, numbers = str(tmp_path / "t.orc"), list(range(60_000))
    table = pa.table({"n": numbers, "l": [[n] for n in numbers]})
    orc.write_table(table, path, stripe_size=1000, batch_size=10_000)
    assert orc.ORCFile(path).nstripes > 2
    spark.conf.set("spark.sql.files.maxPartitionBytes", "500")
    rows = spark.read.orc(path)
    with ThreadPoolExecutor(4) as threads:
        tables = list(threads.map(lambda _: rows.toArrow().to_pydict(), range(4)))
    assert tables == [table.to_pydict()] * 4
    assert rows.count() == 60_000
    assert rows.where("n = 45678").select("l").collect() == [([45678],)]


def test_partitions_merge_and_sql(spark, tmp_path):
    path = str(tmp_path / "t")
    spark.sql("SELECT 1 AS a, 'x' AS k").write.orc(path, partitionBy="k")
    spark.sql("SELECT 2 AS b, 'y' AS k").write.orc(path, "append", "k")
    merged = spark.read.orc(path, mergeSchema=True).select("a", "b", "k").sort("k")
    assert merged.collect() == [(1, None, "x"), (None, 2, "y")]
    assert spark.sql(f"SELECT * FROM orc.`{path}/k=y`").collect() == [(2,)]
    assert spark.range(5).where(f"id IN (SELECT b FROM orc.`{path}/k=y`)").collect() == [(2,)]
    spark.sql(f"CREATE TEMP VIEW v USING orc OPTIONS (path '{path}')")
    assert spark.table("v").count() == 2


def test_a_schema_matches_by_name_and_converts(spark, tmp_path):
    path = str(tmp_path / "t.orc")
    orc.write_table(pa.table({"a": [1], "s": [{"p": 1, "q": 2}]}), path)
    read = spark.read.schema("s struct<q:long,r:int>, missing int, A string").orc(path)
    assert read.collect() == [((2, None), None, "1")]
    with pytest.raises(PySparkException, match=r"t\.orc.*`s`"):
        spark.read.schema("s int").orc(path).collect()


def test_hives_numbered_columns_match_by_position(spark, tmp_path):
    path = str(tmp_path / "t.orc")
    orc.write_table(pa.table({"_col0": [1], "_col1": ["x"]}), path)
    assert spark.read.schema("n long, s string").orc(path).select("s").collect() == [("x",)]


def test_no_rows_keep_their_schema(spark, tmp_path):
    spark.range(0).write.orc(str(tmp_path / "t"))
    read = spark.read.orc(str(tmp_path / "t"))
    assert (read.dtypes, read.collect(), read.count()) == ([("id", "bigint")], [], 0)


def test_a_damaged_file_is_named(spark, saved, tmp_path):
    orc.write_table(pa.table({"a": range(1000)}), tmp_path / "whole")
    for content in (tmp_path / "whole").read_bytes()[:-20], b"a,b\n1,2\n":
        with pytest.raises(PySparkException, match=r"bad\.orc.*not an ORC file"):
            spark.read.orc(saved(content, "bad.orc"))
