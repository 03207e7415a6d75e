"""Fills in the answers of .sql files by asking Apache Spark: python tests/sql/record.py FILE...

It needs the real PySpark, and so Java. tests/test_sql.py describes the files.
"""

import os
import sys
import time
from pathlib import Path

from cases import answer, read_cases

SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.log.level": "OFF",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.timeType.enabled": "true",
    "spark.ui.enabled": "false",
}


def record(spark, path):
    """Rewrites one file with the answers of `spark`, a session that no other file has used."""
    lines = []
    for case in read_cases(path):
        lines += [*case.preamble, case.statement + ";", *answer(spark, case.statement)]
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def main():
    from pyspark.sql import SparkSession

    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.environ["TZ"] = "UTC"
    time.tzset()
    spark = SparkSession.builder.master("local[2]").config(map=SETTINGS).getOrCreate()
    for name in sys.argv[1:]:
        record(spark.newSession(), Path(name))


if __name__ == "__main__":
    main()
