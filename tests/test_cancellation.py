"""Jobs that would never end are stopped, in each way, and their session goes on."""

import os
import signal
import threading
import time
from concurrent.futures import Future, wait

import pytest

from firesteel import InheritableThread
from firesteel.core import operations
from firesteel.errors import IllegalArgumentException, PySparkException
from firesteel.sql import functions as F

ROWS = 10**15


def query(text):
    return lambda spark, folder: spark.sql(text).collect()


def endless(spark):
    return spark.range(ROWS).where("hash(id) = 1 AND hash(id + 1) = 1")


def spin(value):
    while True:
        time.sleep(0.001)


JOBS = {
    "scan": lambda spark, folder: endless(spark).count(),
    "write": lambda spark, folder: endless(spark).write.parquet(str(folder / "out")),
    "table": lambda spark, folder: endless(spark).write.saveAsTable("never"),
    "cache": lambda spark, folder: endless(spark).cache().count(),
    "checkpoint": lambda spark, folder: endless(spark).localCheckpoint(),
    "pandas": lambda spark, folder: endless(spark).toPandas(),
    "iterator": lambda spark, folder: next(endless(spark).toLocalIterator()),
    "rdd": lambda spark, folder: endless(spark).rdd.count(),
    "udf": lambda spark, folder: spark.range(1).select(F.udf(spin)("id")).collect(),
    "below a udf": lambda spark, folder: endless(spark).select(F.udf(str)("id")).collect(),
    "script": query("BEGIN BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 1;"
                    " WHILE true DO SELECT 1; END WHILE; END; END"),
    "nested loop": query("SELECT count(*) FROM range(1000000) a, range(1000000) b"
                         " WHERE hash(a.id, b.id) = 1"),
    "explode": query(
        "SELECT max(hash(a, b, c)) FROM range(1) LATERAL VIEW explode(sequence(id, 99999)) AS a"
        " LATERAL VIEW explode(sequence(id, 99999)) AS b"
        " LATERAL VIEW explode(sequence(id, 99999)) AS c"
    ),
    "lambda": query(
        "SELECT aggregate(sequence(id, 99999), 0,"
        " (a, x) -> aggregate(sequence(x, 99999), a, (b, y) -> hash(b, y))) FROM range(1)"
    ),
    "regex": query(
        r"SELECT count_if(concat(repeat('a', 11), id) RLIKE '^(a|aa?)*(?=b)\\1') FROM range(16000)"
    ),
    "levenshtein": query(
        "SELECT sum(levenshtein(lpad(id, 1000, 'a'), repeat('b', 1000))) FROM range(16000)"
    ),
}  # fmt: skip


def start(job):
    """Runs a function in a thread that cannot keep the tests from ending."""
    outcome = Future()

    def run():
        try:
            outcome.set_result(job())
        except Exception as error:
            outcome.set_exception(error)

    InheritableThread(run, daemon=True).start()
    return outcome


def stop(outcome, cancel):
    """Cancels until the job ends, since it may not have begun. Gives its message."""
    deadline = time.monotonic() + 30
    while not wait([outcome], 0.02).done and time.monotonic() < deadline:
        cancel()
    with pytest.raises(PySparkException) as caught:
        outcome.result(0)
    assert (caught.value.getCondition(), caught.value.getSqlState()) == (
        "SPARK_JOB_CANCELLED",
        "HY008",
    )
    return str(caught.value)


@pytest.mark.parametrize("job", JOBS)
def test_a_group_is_cancelled(spark, tmp_path, job):
    context = spark.sparkContext
    context.setJobGroup("slow", "")
    outcome = start(lambda: JOBS[job](spark, tmp_path))
    time.sleep(0.05)
    assert "job group slow" in stop(outcome, lambda: context.cancelJobGroup("slow"))
    assert spark.range(100_000).selectExpr("sum(id)").first()[0] == 4_999_950_000
    assert not os.listdir(tmp_path)
    assert not spark.catalog.tableExists("never")


@pytest.mark.parametrize("job", JOBS)
def test_ctrl_c_stops(spark, tmp_path, job):
    def interrupted():
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        JOBS[job](spark, tmp_path)

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert spark.range(100_000).count() == 100_000
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("job", ["scan", "udf"])
@pytest.mark.parametrize("way", ["job tag", "all jobs", "tag", "all", "stop"])
def test_each_way_to_cancel(spark, tmp_path, job, way):
    context = spark.sparkContext
    context.addJobTag("a")
    spark.addTag("b")
    outcome = start(lambda: JOBS[job](spark, tmp_path))
    cancel = {
        "job tag": lambda: context.cancelJobsWithTag("a"),
        "all jobs": context.cancelAllJobs,
        "tag": lambda: spark.interruptTag("b"),
        "all": spark.interruptAll,
        "stop": spark.stop,
    }
    if way == "stop":
        # A session that stops first would refuse the job.
        while not operations._running:
            time.sleep(0.01)
        time.sleep(0.3)
    assert "cancelled" in stop(outcome, cancel[way])


def test_only_the_chosen_operation_stops(spark):
    other = spark.newSession()
    spark.addTag("mine")
    mine, theirs = start(endless(spark).count), start(endless(other).count)
    spark.sparkContext.cancelJobGroup("none")
    assert other.interruptTag("mine") == spark.interruptTag("else") == []
    ids = []
    stop(mine, lambda: ids.extend(spark.interruptAll()))
    assert not wait([theirs], 0.1).done
    # Ids count up, and the two began together.
    near = [str(int(ids[0]) + step) for step in (-1, 1)]
    assert [spark.interruptOperation(each) for each in near] == [[], []]
    stop(theirs, lambda: [other.interruptOperation(each) for each in near])


def test_a_query_that_waits_for_anothers_cached_rows_can_be_stopped(spark):
    frame = endless(spark).cache()
    first = start(frame.count)
    time.sleep(0.05)
    spark.addTag("second")
    stop(start(frame.count), lambda: spark.interruptTag("second"))
    stop(first, spark.interruptAll)


def test_tags_belong_to_a_thread_and_a_session(spark):
    spark.addTag("a")
    spark.addTag("b")
    spark.removeTag("a")
    assert spark.getTags() == start(spark.getTags).result() == {"b"}
    assert spark.newSession().getTags() == spark.sparkContext.getJobTags() == set()
    seen = []
    thread = threading.Thread(target=lambda: seen.append(spark.getTags()))
    thread.start()
    thread.join()
    assert seen == [set()]
    spark.clearTags()
    assert spark.getTags() == set()
    for refused in (lambda: spark.addTag("a,b"), lambda: spark.interruptOperation("x")):
        with pytest.raises(IllegalArgumentException):
            refused()


def test_a_small_query_does_not_wait_for_large_ones(spark, saved):
    path = saved("a\n1\n2\n")
    large = [start(endless(spark).count) for _ in range(2)]
    time.sleep(0.05)
    assert start(lambda: spark.read.csv(path, header=True).count()).result(30) == 2
    assert start(spark.range(200_000).distinct().count).result(30) == 200_000
    for outcome in large:
        stop(outcome, spark.interruptAll)
