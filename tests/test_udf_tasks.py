"""The tasks that run UDFs: their order, partitions, retries and cancellation."""

import os
import signal
import threading
import time
from collections.abc import Iterator

import pyarrow as pa
import pytest

from firesteel import TaskContext
from firesteel.errors import PySparkException
from firesteel.sql import functions as F

in_pool = pytest.mark.parametrize("placement", ["pool"], indirect=True)
anywhere = pytest.mark.parametrize("placement", ["inline", "pool", "auto"], indirect=True)


def die_once(marker):
    if not os.path.exists(marker):
        open(marker, "w").close()
        os.kill(os.getpid(), signal.SIGKILL)


@anywhere
def test_rows_keep_their_order_and_their_partition_through_several_trips(spark, placement):
    partition = F.udf(lambda _: TaskContext.get().partitionId(), "int")
    same = F.arrow_udf(lambda values: values, "long")
    rows = spark.range(0, 150_000, 1, 3).filter("id % 7 > 0")
    table = rows.select("id", same("id"), partition(same("id")), F.spark_partition_id()).toArrow()
    assert table[0].to_pylist() == [n for n in range(150_000) if n % 7]
    assert (table[1], table[2]) == (table[0], table[3])


@in_pool
def test_one_partition_is_spread_over_the_workers(spark, placement, tmp_path):
    @F.arrow_udf("long")
    def meet(values):
        (tmp_path / str(os.getpid())).touch()
        deadline = time.monotonic() + 10
        while len(os.listdir(tmp_path)) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        return pa.repeat(os.getpid(), len(values))

    assert spark.range(0, 40_000, 1, 1).select(meet("id")).distinct().count() == 2


@anywhere
def test_a_nondeterministic_udf_sees_each_partition_whole_and_in_order(spark, placement):
    seen = []
    number = F.udf(lambda: seen.append(1) or len(seen), "long").asNondeterministic()
    rows = spark.range(0, 40_000, 1, 2).withColumn("n", number())
    assert rows.filter("n != id % 20000 + 1").count() == 0
    assert not seen


@anywhere
def test_a_limit_stops_a_huge_input(spark, placement):
    @F.arrow_udf("long")
    def same(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        yield from batches

    odd = F.udf(lambda x: x % 2 == 1, "boolean")
    rows = spark.range(10**13).filter(same("id") > 2).filter(odd("id")).limit(2)
    assert [row.id for row in rows.collect()] == [3, 5]


@in_pool
@pytest.mark.parametrize("deterministic", [True, False])
def test_a_killed_worker_changes_no_row_and_no_count(spark, placement, tmp_path, deterministic):
    calls, marker = spark.sparkContext.accumulator(0), str(tmp_path / "died")

    def fragile(x):
        calls.add(1)
        if x == 45_000:
            die_once(marker)
        return -x

    udf = F.udf(fragile, "long")
    udf = udf if deterministic else udf.asNondeterministic()
    table = spark.range(0, 50_000, 1, 1).select("id", -udf("id")).toArrow()
    assert table[0].to_pylist() == table[1].to_pylist() == list(range(50_000))
    assert os.path.exists(marker)
    assert calls.value == 50_000


@in_pool
def test_a_partition_too_large_to_keep_is_read_again(spark, placement, tmp_path):
    marker = str(tmp_path / "died")

    @F.arrow_udf("long")
    def fragile(batches: Iterator[tuple[pa.Array, pa.Array]]) -> Iterator[pa.Array]:
        for ids, _ in batches:
            if ids[0].as_py() == 90_000:
                die_once(marker)
            yield ids

    rows = spark.range(0, 100_000, 1, 1).select("id", fragile("id", F.lit(b"x" * 1000)))
    table = rows.toArrow()
    assert table[0].to_pylist() == table[1].to_pylist() == list(range(100_000))
    assert os.path.exists(marker)


def endless_query(spark, marker, rows):
    def wait(_):
        open(marker, "w").close()
        while True:
            time.sleep(0.01)

    return spark.range(rows).select(F.udf(wait)("id"))


def once_running(marker, action):
    def watch():
        while not os.path.exists(marker):
            time.sleep(0.01)
        action()

    threading.Thread(target=watch, daemon=True).start()


@anywhere
@pytest.mark.parametrize("rows", [2, 100_000])
def test_ctrl_c_ends_the_query(spark, placement, tmp_path, rows):
    marker = str(tmp_path / "running")
    once_running(marker, lambda: os.kill(os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        endless_query(spark, marker, rows).collect()


@anywhere
@pytest.mark.parametrize("rows", [2, 100_000])
def test_cancelling_the_job_group_ends_the_query(spark, placement, tmp_path, rows):
    marker, context = str(tmp_path / "running"), spark.sparkContext
    context.setJobGroup("slow", "never ends")
    once_running(marker, lambda: context.cancelJobGroup("slow"))
    with pytest.raises(PySparkException, match="cancelled"):
        endless_query(spark, marker, rows).collect()
