"""One session under many threads, across a fork, and at the interpreter's exit."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from firesteel.sql import functions as F

START = """
import os, sys, threading, time, warnings
from firesteel import StorageLevel
from firesteel.sql import SparkSession, functions as F
warnings.simplefilter("ignore")
builder = SparkSession.builder.master("local[2]").config("spark.local.dir", os.getcwd())
spark = builder.enableHiveSupport().getOrCreate()
endless = spark.range(10**15).where("hash(id) = 1 AND hash(id + 1) = 1")
"""


@pytest.fixture
def run(tmp_path):
    """A function that runs a script in which `spark` is defined, and gives the words it prints."""

    def run(script):
        command = [sys.executable, "-u", "-c", START + textwrap.dedent(script)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return done.stdout.split()

    return run


def test_many_threads_share_a_session(spark, tmp_path):
    shared = spark.range(20_000).cache()
    double = F.udf(lambda value: 2 * value, "long")

    def work(n):
        name, path = f"own{n}", str(tmp_path / str(n))
        rows = shared.where(F.col("id") < n)
        spark.conf.set(f"test.{name}", n)
        rows.createOrReplaceTempView(name)
        spark.catalog.cacheTable(name)
        form = ["orc", "parquet", "json"][n % 3]
        spark.table(name).repartition(2).write.save(path, form)
        rows.write.saveAsTable(f"table{n}", form)
        counts = [
            int(spark.conf.get(f"test.{name}")),
            spark.read.load(path, form).count(),
            spark.sql(f"SELECT * FROM table{n} JOIN {name} USING (id)").count(),
            rows.select(F.max(double("id"))).first()[0] // 2 + 1,
            rows.rdd.count(),
        ]
        assert name in [table.name for table in spark.catalog.listTables()]
        spark.sql(f"DROP TABLE table{n}")
        spark.catalog.dropTempView(name)
        return counts

    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(work, range(1, 13), timeout=120))
    assert found == [[n] * 5 for n in range(1, 13)]


def test_a_forked_child_works_and_leaves_its_parents_files(run):
    assert run("""
        import multiprocessing
        spark.range(200_000).repartition(20).write.saveAsTable("t")
        cached = spark.table("t").cache()
        on_disk = spark.range(100_000).localCheckpoint(storageLevel=StorageLevel.DISK_ONLY)
        records = spark.range(2_000_000).where("id % 10 = 0").rdd
        same = F.udf(lambda value: value, "long")

        def counts(_=None):
            files = spark.read.parquet("spark-warehouse/t").where("id < 9").where(same("id") >= 0)
            return tuple(it.count() for it in (cached, spark.table("t").distinct(), files, records))

        expected = counts()
        if os.fork() == 0:
            print(counts() == expected)
            spark.stop()
            sys.exit()
        print(os.wait()[1])
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.map(counts, [0]) == [expected])
        print(counts() == expected == (200_000, 200_000, 9, 200_000))
        print(on_disk.distinct().count())
    """) == ["True", "0", "True", "True", "100000"]


def test_a_child_that_was_forked_during_a_query_is_told_so(run):
    assert run("""
        def count():
            try:
                endless.cache().count()
            except Exception as error:
                print(error.getCondition())
        thread = threading.Thread(target=count)
        thread.start()
        time.sleep(0.5)
        if os.fork() == 0:
            count()
            sys.exit()
        print(os.wait()[1])
        spark.interruptAll()
    """) == ["FORKED_DURING_QUERY", "0", "SPARK_JOB_CANCELLED"]


@pytest.mark.parametrize(
    "job",
    [
        "endless.count()",
        "while True: spark.range(5).collect()",
        "spark.range(10**15).select(F.max(F.udf(str)('id'))).collect()",
        "while True: spark.read.orc('rows').collect()",
    ],
    ids=["large", "small", "udf", "orc"],
)
def test_the_interpreter_exits_while_a_daemon_thread_queries(run, job):
    assert run(f"""
        spark.range(100).write.orc("rows")
        def work():
            {job}
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.3)
        print("end")
    """) == ["end"]
