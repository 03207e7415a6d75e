"""Rows that do not fit in memory: exchanges, shared rows, iterators, writes and their files."""

import os
import signal
import subprocess
import sys
import threading
from itertools import islice

import pytest
from scratch_files import open_files

from firesteel.sql import Observation, SparkSession
from firesteel.sql import functions as F

THRESHOLD = "spark.shuffle.spill.maxSizeInBytesForSpillThreshold"


@pytest.fixture
def start(tmp_path):
    """A function that stops the last session and starts one that spills to the test's folder."""
    sessions = []

    def start(settings):
        for session in sessions:
            session.stop()
        builder = SparkSession.builder.master("local[2]").config("spark.local.dir", str(tmp_path))
        sessions.append(builder.config(map=settings).getOrCreate())
        return sessions[-1]

    yield start
    for session in sessions:
        session.stop()


def mixed(spark, rows=20_000):
    return spark.range(0, rows, 1, 3).selectExpr(
        "id",
        "if(id % 3 = 0, 7, hash(id) % 50) skewed",
        "if(id % 5 = 0, null, repeat(string(id), int(id % 9))) text",
        "if(id % 7 = 0, double('NaN'), id / 4) number",
        "named_struct('items', array_repeat(string(id), int(id % 3)), 'flag', id % 2 = 0) nested",
    )


def placed(frame):
    return frame.selectExpr("spark_partition_id()", "string(struct(*))").collect()


@pytest.mark.parametrize(
    "query",
    [
        lambda frame: frame.repartition(7),
        lambda frame: frame.repartition(40, "skewed"),
        lambda frame: frame.where("id < 0").repartition(3, "text"),
        lambda frame: frame.repartition(3, "text").repartition(2),
        lambda frame: frame.sparkSession.sql(
            "WITH RECURSIVE r AS (SELECT *, 0 level FROM {rows} UNION ALL "
            "SELECT id, skewed, text, number, nested, level + 1 FROM r "
            "WHERE level < 2 AND id % 2 = 0) SELECT * FROM r",
            rows=frame,
        ),
    ],
)
def test_spilling_changes_no_row_and_no_partition(start, query):
    expected = placed(query(mixed(start({}))))
    assert placed(query(mixed(start({THRESHOLD: "20k"})))) == expected


def test_a_shuffle_larger_than_the_budget_keeps_the_order_of_its_input(start):
    frame = start({"spark.driver.memory": "2m"}).range(600_000).repartition(5, F.col("id") % 11)
    rows = frame.select("id", F.spark_partition_id().alias("part")).where("id % 1000 = 0").collect()
    assert rows == sorted(rows, key=lambda row: (row.part, row.id))
    assert sorted(row.id for row in rows) == list(range(0, 600_000, 1000))


def test_spill_files_have_no_name_and_go_with_their_query(start, tmp_path):
    rows = mixed(start({THRESHOLD: "1k"})).repartition(4).toLocalIterator()
    next(rows)
    assert {file.st_mode & 0o077 for file in open_files(tmp_path)} == {0}
    assert list(tmp_path.iterdir()) == []
    del rows
    assert open_files(tmp_path) == []


def test_a_folder_that_cannot_be_written_is_named_with_its_setting(start, tmp_path):
    (tmp_path / "file").touch()
    spark = start({THRESHOLD: "1k", "spark.local.dir": str(tmp_path / "file" / "spill")})
    with pytest.raises(Exception, match=r"file/spill: Not a directory.*spark\.local\.dir"):
        mixed(spark).repartition(2).collect()
    assert spark.range(3).count() == 3


def test_a_full_disk_is_named_and_the_session_goes_on(tmp_path):
    program = f"""
import resource
from firesteel.sql import SparkSession
settings = {{"spark.local.dir": {str(tmp_path)!r}, {THRESHOLD!r}: "1k"}}
spark = SparkSession.builder.config(map=settings).getOrCreate()
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    spark.range(1_000_000).repartition(2).collect()
except Exception as error:
    print(error)
print(len(spark.range(1000).repartition(2).collect()))
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert f"{tmp_path}: File too large" in output
    assert output.endswith("1000\n")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("spark.driver.maxResultSize", "maxResultSize"), ("spark.driver.memory", "result to collect")],
)
@pytest.mark.parametrize("action", ["collect", "toArrow", "toPandas"])
def test_a_result_that_is_too_large_names_the_cause(start, setting, cause, action):
    spark = start({setting: "1m"})
    with pytest.raises(Exception, match=cause):
        getattr(spark.range(1_000_000), action)()
    assert len(getattr(spark.range(1000), action)()) == 1000


@pytest.mark.parametrize(
    "query",
    [
        lambda frame: frame,
        lambda frame: frame.where("id < 0"),
        lambda frame: frame.select("id", F.rand(1), F.monotonically_increasing_id()),
        lambda frame: frame.union(frame.where("id % 70000 = 0")).coalesce(2),
        lambda frame: frame.orderBy((F.col("id") % 10).desc(), "id"),
        lambda frame: frame.join(frame.selectExpr("id * 1000 id").limit(500), "id", "full"),
        lambda frame: frame.limit(10).select(F.udf(str)("id")),
    ],
)
def test_an_iterator_gives_what_collect_gives(start, query):
    frame = query(start({}).range(0, 300_000, 1, 5)).where(F.hash("*") % 50 == 0)
    assert list(frame.toLocalIterator()) == frame.collect()


def test_an_iterator_computes_only_what_is_read_and_leaves_no_thread(start):
    spark = start({"spark.driver.memory": "4m"})
    rows = spark.range(10**10).selectExpr("if(id < 1e9, id, raise_error('too far')) id")
    threads = threading.active_count()
    assert [row.id for row in islice(rows.toLocalIterator(), 200_000)] == list(range(200_000))
    assert rows.rdd.take(2) == [(0,), (1,)]
    assert threading.active_count() <= threads + 1


def test_an_iterator_publishes_observed_metrics(start):
    observation = Observation()
    frame = start({}).range(100).observe(observation, F.sum("id").alias("total"))
    assert (len(list(frame.toLocalIterator())), observation.get) == (100, {"total": 4950})


def test_a_write_to_many_folders_in_little_memory_loses_no_row(start, tmp_path):
    spark, path = start({"spark.driver.memory": "8m"}), str(tmp_path / "table")
    rows = spark.range(0, 100_000, 1, 1).selectExpr("id % 50 key", "repeat(string(id), 20) text")
    rows.write.partitionBy("key").text(path)
    totals = spark.read.text(path).selectExpr("count(*)", "sum(key)", "sum(length(value))")
    assert totals.first() == (100_000, 2_450_000, 20 * 488_890)


def test_the_next_run_removes_the_folder_of_a_killed_one_but_not_of_a_live_one(start, tmp_path):
    program = f"""
import os, signal
from firesteel import SparkConf, SparkContext, SparkFiles
sc = SparkContext(conf=SparkConf().set("spark.local.dir", {str(tmp_path)!r}))
SparkFiles.getRootDirectory()
os.kill(os.getpid(), signal.SIGKILL)
"""
    (tmp_path / "firesteel-notes").mkdir()
    live = start({}).sparkContext._files.root
    for _ in range(2):
        assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGKILL
        assert len(list(tmp_path.iterdir())) == 3
    assert os.path.isdir(live)
