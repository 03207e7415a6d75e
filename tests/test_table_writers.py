"""`saveAsTable`, `insertInto` and `writeTo`."""

import re
from concurrent.futures import ThreadPoolExecutor

import pyarrow.parquet as pq
import pytest

from firesteel.errors import PySparkException
from firesteel.sql import functions as F


def rows(spark, table="t"):
    return sorted(map(tuple, spark.table(table).collect()))


def condition(action):
    with pytest.raises(PySparkException) as raised:
        action()
    return raised.value.getCondition()


@pytest.fixture
def frame(spark):
    return spark.createDataFrame([(1, "a"), (2, "b")], "n int, key string")


@pytest.fixture
def other(spark):
    return spark.createDataFrame([("b", 3), ("c", 4)], "key string, n int")


def test_each_save_mode(spark, frame, other):
    frame.write.saveAsTable("t")
    assert condition(lambda: other.write.saveAsTable("T")) == "TABLE_OR_VIEW_ALREADY_EXISTS"
    other.write.saveAsTable("t", mode="ignore")
    assert rows(spark) == [(1, "a"), (2, "b")]
    other.write.saveAsTable("t", mode="append")
    assert rows(spark) == [(1, "a"), (2, "b"), (3, "b"), (4, "c")]
    other.write.saveAsTable("t", "json", "overwrite", partitionBy="key")
    assert rows(spark) == [(3, "b"), (4, "c")]
    frame.write.saveAsTable("new", mode="append")
    assert rows(spark, "new") == [(1, "a"), (2, "b")]


def test_threads_that_append_to_a_new_table_all_succeed(spark):
    def append(n):
        spark.range(n, n + 1).write.saveAsTable("t", mode="append")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(append, range(8)))
    assert rows(spark) == [(n,) for n in range(8)]


def test_an_append_must_describe_the_table_as_it_is(spark, frame):
    frame.write.partitionBy("key").saveAsTable("t")
    for writer, problem in [
        (frame.write, "partitioning"),
        (frame.write.partitionBy("key").format("csv"), "format"),
        (frame.write.partitionBy("key").bucketBy(2, "n"), "bucketing"),
        (frame.select("n").write, "number of columns"),
        (frame.toDF("n", "other").write, "its columns"),
    ]:
        with pytest.raises(PySparkException, match=problem):
            writer.saveAsTable("t", mode="append")
    assert len(rows(spark)) == 2


def test_a_table_can_be_overwritten_with_its_own_rows(spark, frame):
    frame.write.saveAsTable("t")
    spark.table("t").withColumn("n", F.col("n") * 10).write.saveAsTable("t", mode="overwrite")
    spark.sql("INSERT OVERWRITE t SELECT n + 1, key FROM t")
    assert rows(spark) == [(11, "a"), (21, "b")]


def test_a_frame_that_is_kept_follows_its_table(spark, frame):
    frame.write.partitionBy("key").saveAsTable("t")
    kept = spark.table("t").where("n > 1")
    spark.sql("INSERT INTO t VALUES (5, 'z')")
    spark.sql("ALTER TABLE t ADD COLUMN extra INT")
    assert sorted(kept.collect()) == [(2, "b"), (5, "z")]
    assert len(spark.table("t").inputFiles()) == 3
    assert kept.where("n = 5").select(F.input_file_name().contains("key=z")).first()[0]
    spark.range(1).write.saveAsTable("t", mode="overwrite")
    assert condition(kept.collect).startswith("INCOMPATIBLE_TABLE_CHANGE")
    spark.sql("DROP TABLE t")
    assert condition(kept.collect) == "TABLE_OR_VIEW_NOT_FOUND"


def test_insert_into_goes_by_position(spark, frame, other):
    frame.write.partitionBy("key").saveAsTable("t")
    assert condition(lambda: other.write.insertInto("t")).endswith("CANNOT_SAFELY_CAST")
    writer = other.select(F.col("n").alias("x"), "key").write
    writer.option("partitionOverwriteMode", "dynamic").insertInto("t", overwrite=True)
    assert rows(spark) == [(1, "a"), (3, "b"), (4, "c")]
    frame.write.mode("overwrite").insertInto("t")
    assert rows(spark) == [(1, "a"), (2, "b")]
    assert spark.sql("SHOW PARTITIONS t").count() == 2


def test_settings_that_do_not_go_together(frame, tmp_path):
    assert (
        condition(lambda: frame.write.sortBy("n").saveAsTable("t")) == "SORT_BY_WITHOUT_BUCKETING"
    )
    assert "PARTITION_BY" in condition(lambda: frame.write.partitionBy("n").insertInto("t"))
    with pytest.raises(PySparkException, match="'save' does not support bucketBy"):
        frame.write.bucketBy(2, "n").save(tmp_path / "out")
    assert condition(lambda: frame.write.bucketBy(2, ["n"], "key")) == "CANNOT_SET_TOGETHER"


def test_every_write_keeps_to_the_buckets(spark, warehouse):
    numbers = spark.range(40, 0, -1, 1)
    numbers.write.bucketBy(3, "id").sortBy("id").saveAsTable("t")
    spark.sql("INSERT INTO t SELECT id FROM range(50, 40, -1, 1)")
    buckets = dict(spark.range(1, 51).select("id", F.pmod(F.hash("id"), 3)).collect())
    seen = []
    for file in (warehouse / "t").glob("part-*"):
        ids = pq.read_table(file)["id"].to_pylist()
        assert ids == sorted(ids)
        assert {buckets[id] for id in ids} == {int(re.search(r"_(\d{5})\.", file.name)[1])}
        seen += ids
    assert sorted(seen) == sorted(buckets)


def test_a_reader_adds_options_to_a_table(spark, frame):
    frame.write.option("sep", ";").saveAsTable("t", "csv")
    read = spark.read.option("nullValue", "a").table("t")
    assert read.where("t.key IS NULL").collect() == [(1, None)]
    assert rows(spark) == [(1, "a"), (2, "b")]
    assert condition(lambda: spark.read.option("versionAsOf", 1).table("t")).endswith("TIME_TRAVEL")


def test_write_to_creates_and_replaces(spark, frame, other):
    assert condition(frame.writeTo("t").replace) == "TABLE_OR_VIEW_NOT_FOUND"
    assert condition(frame.writeTo("t").append) == "TABLE_OR_VIEW_NOT_FOUND"
    writer = frame.writeTo("t").using("json").tableProperty("team", "depot")
    writer.partitionedBy(frame.key, F.partitioning.bucket(2, "n")).create()
    assert spark.sql("SHOW TBLPROPERTIES t ('team')").first().value == "depot"
    assert condition(writer.create) == "TABLE_OR_VIEW_ALREADY_EXISTS"
    by_year = frame.writeTo("u").partitionedBy(F.years("n"))
    assert condition(by_year.create) == "UNSUPPORTED_PARTITION_TRANSFORM"
    other.writeTo("t").replace()
    assert rows(spark) == [("b", 3), ("c", 4)]
    frame.writeTo("t").createOrReplace()
    other.writeTo("t").append()
    assert rows(spark) == [(1, "a"), (2, "b"), (3, "b"), (4, "c")]


@pytest.mark.parametrize("keys", [[], ["key"]])
@pytest.mark.parametrize(
    ("replaced", "kept"),
    [("key = 'a'", [2, 5]), ("n > 1", [1]), ("key = 'a' AND key = 'b'", [1, 2, 5]), ("true", [])],
)
def test_an_overwrite_replaces_the_rows_that_meet_it(spark, frame, other, keys, replaced, kept):
    frame.union(spark.sql("SELECT 5, NULL")).write.partitionBy(keys).saveAsTable("t")
    other.writeTo("t").overwrite(F.expr(replaced))
    assert [n for n, _ in rows(spark)] == sorted([*kept, 3, 4])


def test_overwriting_some_partitions_leaves_the_files_of_the_others(spark, frame, other, warehouse):
    frame.write.partitionBy("key").saveAsTable("t")
    untouched = list((warehouse / "t" / "key=a").iterdir())
    other.writeTo("t").overwritePartitions()
    assert rows(spark) == [(1, "a"), (3, "b"), (4, "c")]
    other.where("n = 4").writeTo("t").overwrite(F.col("key") == "b")
    assert rows(spark) == [(1, "a"), (4, "c"), (4, "c")]
    assert list((warehouse / "t" / "key=a").iterdir()) == untouched
