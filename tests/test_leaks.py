"""Many small queries of all kinds leave no memory, threads or open files behind.

`LEAK_QUERIES=100000 pytest -s tests/test_leaks.py` runs the long version and prints its figures.
"""

import contextlib
import gc
import os
import sys
from pathlib import Path

import pytest

from firesteel.errors import PySparkException
from firesteel.sql import functions as F

QUERIES = int(os.environ.get("LEAK_QUERIES", "600"))


def usage():
    gc.collect()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    threads, files = (len(os.listdir(f"/proc/self/{kind}")) for kind in ("task", "fd"))
    megabytes = pages * os.sysconf("SC_PAGESIZE") / 2**20
    return {
        "megabytes": megabytes,
        "objects": len(gc.get_objects()),
        "threads": threads,
        "files": files,
    }


def one_round(spark, folder, n):
    """Runs ten queries, none of which an earlier round has run."""
    rows = spark.createDataFrame([(n, f"text {n}"), (n + 1, None)], f"id long, c{n} string")
    rows.createOrReplaceTempView(f"view{n}")
    assert spark.sql(f"SELECT max(id) FROM view{n}").first()[0] == n + 1
    spark.catalog.dropTempView(f"view{n}")
    assert rows.cache().count() == 2
    assert rows.join(spark.range(n, n + 1), "id").toArrow().num_rows == 1
    rows.unpersist()
    assert spark.read.parquet(f"{folder}/parquet").where(F.col("id") > -n - 1).count() == 5
    assert spark.read.csv(f"{folder}/csv", inferSchema=True).withColumn("n", F.lit(n)).count() == 5
    assert spark.table("kept").where(f"CAST(id AS STRING) RLIKE '^[^x]|{n}'").count() == 5
    assert spark.range(n, n + 20_000).groupBy(F.col("id") % 2).count().count() == 2
    assert rows.select(F.udf(lambda value: value - n, "long")("id")).first()[0] == 0
    for failing in (f"SELECT missing{n}", f"SELECT {n} / id FROM range(1)"):
        with contextlib.suppress(PySparkException):
            pytest.fail(str(spark.sql(failing).collect()))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("placement", ["inline"], indirect=True)
def test_small_queries_leave_nothing_behind(spark, tmp_path, placement):
    for form in ("parquet", "csv"):
        spark.range(5).write.save(str(tmp_path / form), form)
    spark.range(5).write.saveAsTable("kept")
    readings, rounds = [], iter(range(QUERIES))
    for _ in range(5):
        for _ in range(QUERIES // 50):
            one_round(spark, tmp_path, next(rounds))
        readings.append(usage())
        print(readings[-1])
    growth = {name: readings[-1][name] - start for name, start in readings[0].items()}
    # The status tracker remembers a thousand jobs, and a timer's thread comes and goes.
    assert growth["objects"] < 4 * min(QUERIES // 10, 1000) + 100
    assert growth["threads"] <= 1
    assert growth["files"] <= 0
    assert growth["megabytes"] < 16
