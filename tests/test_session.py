"""Starting, configuring, interrupting and stopping sessions."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from firesteel import SparkConf, SparkContext
from firesteel.errors import PySparkException, PySparkRuntimeError
from firesteel.sql import Row, SparkSession


def test_the_builder_returns_the_running_session_with_new_settings(spark):
    again = SparkSession.builder.master("local[7]").config("my.flag", True).getOrCreate()
    assert again is spark is SparkSession.active()
    assert spark.conf.get("my.flag") == "true"
    assert spark.sparkContext.master == "local[2]"


def test_a_stopped_session_runs_nothing_and_makes_way_for_another():
    with SparkSession.builder.appName("first").getOrCreate() as first:
        df = first.range(3)
    with pytest.raises(PySparkRuntimeError, match="NO_ACTIVE_OR_DEFAULT_SESSION"):
        SparkSession.active()
    with pytest.raises(PySparkException, match="stopped"):
        df.count()
    with SparkSession.builder.appName("second").getOrCreate() as second:
        assert (second.sparkContext.appName, second.range(3).count()) == ("second", 3)


@pytest.mark.parametrize(("master", "threads"), [("local", 1), ("local[3]", 3), ("local[4,2]", 4)])
def test_the_master_sets_the_parallelism(master, threads):
    with SparkContext(conf=SparkConf().setMaster(master)) as context:
        assert context.defaultParallelism == threads
        assert SparkSession(context).range(5).count() == 5


def test_a_cluster_is_refused_by_name():
    with pytest.raises(PySparkException, match=r"NOT_IMPLEMENTED.*yarn"):
        SparkSession.builder.master("yarn").getOrCreate()
    assert SparkSession.getActiveSession() is None


def test_settings_have_sparks_defaults_until_they_are_set(spark):
    key = "spark.sql.caseSensitive"
    assert (spark.conf.get(key), spark.conf.get(key, None)) == ("false", None)
    spark.conf.set(key, True)
    assert spark.sql("SELECT 1 a, 2 A").select("A").first() == Row(A=2)
    assert spark.newSession().conf.get(key) == "false"
    spark.conf.unset(key)
    assert key not in spark.conf.getAll


def test_sql_sets_and_resets_settings(spark):
    key = "spark.sql.ansi.enabled"
    assert spark.sql(f"SET {key} = false").collect() == [Row(key=key, value="false")]
    assert spark.sql("SELECT CAST('x' AS INT)").first()[0] is None
    spark.sql(f"RESET {key}")
    assert spark.sql(f"SET {key}").first().value == "true"
    assert spark.sql("SET unknown.key").first().value == "<undefined>"


@pytest.mark.parametrize(
    ("key", "value", "condition"),
    [
        ("spark.sql.shuffle.partitions", "many", "INVALID_CONF_VALUE.TYPE_MISMATCH"),
        ("spark.sql.shuffle.partitions", 0, "INVALID_CONF_VALUE.REQUIREMENT"),
        ("spark.sql.session.timeZone", "Mars/Tharsis", "INVALID_CONF_VALUE.TIME_ZONE"),
        ("spark.driver.memory", "1g", "CANNOT_MODIFY_CONFIG"),
        ("spark.sql.warehouse.dir", "x", "CANNOT_MODIFY_STATIC_CONFIG"),
        ("spark.sql.legacy.allowNegativeScaleOfDecimal", True, "NOT_IMPLEMENTED"),
    ],
)
def test_a_bad_setting_is_refused_by_name(spark, key, value, condition):
    before = spark.conf.getAll
    with pytest.raises(PySparkException, match=key) as error:
        spark.conf.set(key, value)
    assert error.value.getCondition() == condition
    assert spark.conf.getAll == before


def test_a_setting_is_the_default_of_an_option(spark, tmp_path):
    spark.conf.set("spark.sql.parquet.compression.codec", "gzip")
    spark.range(1).write.parquet(str(tmp_path / "default"))
    spark.range(1).write.parquet(str(tmp_path / "chosen"), compression="zstd")
    assert list(tmp_path.glob("default/*.gz.parquet"))
    assert list(tmp_path.glob("chosen/*.zstd.parquet"))


def test_a_first_query_is_in_the_local_zone_and_loads_no_large_library():
    program = """
import sys
from firesteel.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.createDataFrame([(1, "a")]).groupBy("_2").count().collect()
loaded = {"numpy", "pandas", "pyarrow"} & {*sys.modules}
print(spark.conf.get("spark.sql.session.timeZone"), *loaded)
"""
    environment = {**os.environ, "TZ": "Asia/Tokyo"}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output == "Asia/Tokyo\n"


def test_threads_share_a_session(spark):
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda n: spark.range(n * 50_000).where("id % 2 = 0").count(), range(8))
    assert list(counts) == [n * 25_000 for n in range(8)]


def test_an_interrupt_ends_a_query_and_leaves_the_session_working(spark):
    endless = spark.range(10**15).where("id % 7 = 3")
    interrupt = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])

    def count_until_interrupted():
        interrupt.start()
        try:
            endless.count()
        finally:
            interrupt.cancel()

    with pytest.raises(KeyboardInterrupt):
        count_until_interrupted()
    assert spark.range(3).count() == 3
