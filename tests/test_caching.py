"""Cached DataFrames: computed once, found by plan, renewed by writes, and giving way to queries."""

import random
import stat

import pytest
from scratch_files import open_files

from firesteel import StorageLevel
from firesteel.errors import PySparkException
from firesteel.sql import SparkSession
from firesteel.sql import functions as F

LEVELS = ["MEMORY_ONLY", "MEMORY_AND_DISK", "DISK_ONLY", "MEMORY_AND_DISK_DESER", "OFF_HEAP"]


@pytest.fixture
def counted(spark):
    """A function that passes numbers on, and an accumulator of its calls."""
    calls = spark.sparkContext.accumulator(0)
    return F.udf(lambda number: calls.add(1) or number, "long"), calls


@pytest.fixture
def small(tmp_path):
    """A session with 32 MB of memory, whose block files go to the test's folder."""
    settings = {"spark.driver.memory": "32m", "spark.local.dir": str(tmp_path)}
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()


def is_read_from_cache(frame, capsys):
    frame.explain()
    return "InMemoryRelation" in capsys.readouterr().out


@pytest.mark.parametrize("level", LEVELS)
def test_rows_are_computed_once_by_the_first_action(spark, counted, level, capsys):
    passed, calls = counted
    frame = spark.range(10).select(passed("id").alias("n"))
    earlier = frame.where("n > 4")
    frame.persist(getattr(StorageLevel, level))
    assert is_read_from_cache(earlier, capsys)
    assert calls.value == 0
    assert earlier.count() == 5
    assert frame.join(frame.alias("other"), "n").count() == 10
    assert frame.rdd.map(lambda row: row.n).sum() == 45
    assert spark.range(10).select(passed("id").alias("renamed")).first() == (0,)
    frame.createTempView("numbers")
    assert spark.sql("SELECT (SELECT max(n) FROM numbers)").first() == (9,)
    assert calls.value == 10
    frame.unpersist().collect()
    assert calls.value == 20


def test_a_cached_union_or_join_is_found_inside_a_longer_one(spark, counted):
    passed, calls = counted
    numbers = spark.range(3).select(passed("id").alias("n"))
    union = numbers.union(spark.range(3, 4)).union(spark.range(4, 5)).cache()
    assert [row.n for row in union.union(spark.range(5, 6)).collect()] == list(range(6))
    joined = numbers.join(spark.range(2).toDF("n").alias("r"), "n", "left").where("n < 9").cache()
    longer = joined.join(spark.range(9).toDF("n"), "n").crossJoin(spark.range(1))
    assert (union.count(), joined.count()) == (5, 3)
    before = calls.value
    assert (longer.agg(F.sum("n")).first(), union.union(union).count()) == ((3,), 10)
    assert calls.value == before
    assert sorted(longer.select("n", "r.n").collect()) == [(0, 0), (1, 1), (2, None)]


def test_the_level_belongs_to_the_plan_in_every_session(spark):
    frame = spark.range(5).persist(StorageLevel.DISK_ONLY_2)
    assert frame.cache().storageLevel == StorageLevel.DISK_ONLY_2
    twin = spark.newSession().range(5)
    assert (twin.storageLevel, twin.is_cached) == (StorageLevel.DISK_ONLY_2, False)
    assert spark.range(6).storageLevel == StorageLevel.NONE
    twin.unpersist()
    assert frame.storageLevel == StorageLevel.NONE
    assert frame.cache().storageLevel == StorageLevel.MEMORY_AND_DISK_DESER
    spark.conf.set("spark.sql.defaultCacheStorageLevel", "disk_only")
    assert spark.range(7).cache().storageLevel == StorageLevel.DISK_ONLY


def test_random_values_are_drawn_once(spark):
    spark.range(3).select(F.rand(), F.uuid()).cache().createTempView("frame")
    spark.sql("CACHE TABLE query AS SELECT rand() AS r, uuid() AS u FROM range(3)")
    for name in ("frame", "query"):
        assert spark.table(name).collect() == spark.sql(f"SELECT * FROM {name}").collect()


def test_plans_that_differ_do_not_share_rows(spark):
    base = spark.createDataFrame([(1, 2)], "a int, b int")
    add = [F.udf(lambda a, step=step: a + step, "int") for step in (1, 2)]
    queries = [base.select(F.col("a") - F.col("b")), base.select(F.col("b") - F.col("a"))]
    queries += [base.select(add[0]("a")), base.select(add[1]("a"))]
    assert [query.cache().first()[0] for query in queries] == [-1, 1, 2, 3]


def test_unpersisting_an_input_keeps_what_was_cached_over_it(spark, counted):
    passed, calls = counted
    below = spark.range(4).select(passed("id").alias("n")).cache()
    above = below.select("n", "n").cache()
    assert above.collect() == [(n, n) for n in range(4)]
    below.unpersist()
    assert above.collect() == [(n, n) for n in range(4)]
    assert calls.value == 4


@pytest.mark.parametrize("level", ["MEMORY_ONLY", "DISK_ONLY"])
def test_values_partitions_and_order_survive(spark, level):
    generator = random.Random(5)
    columns = [
        "id", "id % 3 = 0", "CAST(id % 100 AS TINYINT)", "nullif(id % 7, 0)", "id / 3", "NULL",
        "CAST(id AS DECIMAL(38, 20))", "'constant'", "repeat('x', id % 40)",
        "make_interval(id % 5)", "if(id % 5 = 0, NULL, array(id, NULL))",
        "map(CAST(id AS STRING), struct(id, 'long enough to be stored apart'))",
        "DATE '2020-01-01' + CAST(id % 9 AS INT)",
    ]  # fmt: skip
    for rows in (0, 1, 9000, 70_000):
        chosen = generator.sample(columns, len(columns) if rows < 70_000 else 3)
        frame = spark.range(0, rows, 1, 1 if rows == 70_000 else 5).where("id % 97 != 1")
        frame = frame.selectExpr(*(f"{column} AS c{at}" for at, column in enumerate(chosen)))
        digest = frame.select(F.spark_partition_id(), F.hash(F.struct("*").cast("string")))
        expected = digest.toArrow(), frame.rdd.getNumPartitions()
        frame.persist(getattr(StorageLevel, level))
        assert (digest.toArrow(), frame.rdd.getNumPartitions()) == expected


def test_filters_find_their_rows_among_chunks_and_dictionaries(spark, tmp_path):
    rows = spark.range(0, 150_000, 1, 3).selectExpr("id", "concat('kind ', id % 4) AS kind")
    rows.write.parquet(str(tmp_path / "rows"))
    frame = spark.read.parquet(str(tmp_path / "rows")).cache()
    assert frame.where("id IN (7, 149999)").sort("id").collect() == [
        (7, "kind 3"),
        (149_999, "kind 3"),
    ]
    assert frame.where("kind = 'kind 1' AND id >= 100000").count() == 12_500


def test_a_write_renews_what_reads_its_path(spark, tmp_path):
    path = str(tmp_path / "numbers")
    spark.range(3).write.parquet(path)
    total = spark.read.parquet(path).agg(F.sum("id")).cache()
    assert total.first() == (3,)
    spark.range(10, 11).write.mode("append").parquet(path)
    assert total.first() == (13,)
    spark.read.parquet(path).cache().where("id > 1").write.mode("overwrite").parquet(path)
    assert total.first() == (12,)
    assert spark.read.parquet(path).count() == 2


def test_another_program_s_change_shows_after_a_refresh(spark, saved, tmp_path):
    saved("a\n", "lines/1.txt")
    assert spark.read.text(str(tmp_path / "lines")).cache().count() == 1
    saved("b\n", "lines/2.txt")
    assert spark.read.text(str(tmp_path / "lines")).count() == 1
    spark.catalog.refreshByPath(str(tmp_path))
    assert spark.read.text(str(tmp_path / "lines")).count() == 2


def test_a_failed_computation_caches_nothing(spark, tmp_path):
    flag = tmp_path / "flag"
    frame = spark.range(3).select(F.udf(lambda _: flag.read_text())("id")).cache()
    with pytest.raises(PySparkException):
        frame.count()
    flag.write_text("ready")
    assert frame.collect() == [("ready",)] * 3


def test_files_are_private_and_go_at_unpersist_and_stop(small, tmp_path):
    frame = small.range(100).persist(StorageLevel.DISK_ONLY)
    frame.count()
    assert {stat.S_IMODE(file.st_mode) for file in open_files(tmp_path)} == {0o600}
    frame.unpersist()
    assert not open_files(tmp_path)
    frame.persist(StorageLevel.DISK_ONLY).count()
    assert not list(tmp_path.iterdir())
    small.stop()
    assert not open_files(tmp_path)


@pytest.mark.parametrize(("level", "spills"), [("MEMORY_AND_DISK", True), ("MEMORY_ONLY", False)])
def test_more_rows_than_fit_go_to_disk_or_are_computed_again(small, tmp_path, level, spills):
    frame = small.range(3_000_000).persist(getattr(StorageLevel, level))
    for _ in range(2):
        assert frame.agg(F.sum("id")).first() == (2_999_999 * 1_500_000,)
    assert bool(open_files(tmp_path)) == spills


@pytest.mark.parametrize("level", ["MEMORY_AND_DISK", "MEMORY_ONLY"])
@pytest.mark.parametrize("reads_the_cache", [False, True])
def test_cached_rows_give_way_to_a_query(small, level, reads_the_cache):
    frame = small.range(1_800_000).persist(getattr(StorageLevel, level))
    frame.count()
    source = frame if reads_the_cache else small.range(1, 1_800_001)
    assert source.select("id", -F.col("id")).toArrow().num_rows == 1_800_000
    assert frame.agg(F.max("id")).first() == (1_799_999,)


def test_a_checkpoint_is_written_and_keeps_columns_and_partitions(spark, counted, tmp_path):
    passed, calls = counted
    spark.sparkContext.setCheckpointDir(str(tmp_path))
    frame = spark.range(0, 6, 1, 3).select(passed("id").alias("n")).alias("t")
    for kept in (frame.checkpoint(), frame.localCheckpoint()):
        assert kept.schema == frame.schema
        assert kept.select(frame.n, "t.n").rdd.glom().map(len).collect() == [2, 2, 2]
        assert kept.join(kept.alias("u"), "n").count() == 6
    assert calls.value == 12
    assert len(list(tmp_path.glob("*/*/part-*"))) == 3


def test_a_long_chain_of_cached_steps_is_computed_in_one_action(spark):
    frame = spark.range(3)
    for _ in range(500):
        frame = frame.withColumn("id", F.col("id") + 1).cache()
    assert frame.collect() == [(500,), (501,), (502,)]
