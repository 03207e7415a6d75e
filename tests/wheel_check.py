"""A job for an environment that holds only the wheel and what the wheel asks for."""

import importlib.util
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

import firesteel

package = Path(firesteel.__file__).parent
assert package.is_relative_to(sys.prefix), f"{package} is not the installed wheel"
assert (package / "py.typed").exists()
assert importlib.util.find_spec("pandas") is None, "the environment is not clean"

spark = SparkSession.builder.getOrCreate()
with tempfile.TemporaryDirectory() as folder:
    spark.createDataFrame([("a", 1), ("b", 2), ("a", 3)], "key string, n int").write.parquet(
        f"{folder}/rows"
    )
    totals = spark.read.parquet(f"{folder}/rows").groupBy("key").agg(F.sum("n").alias("n"))
    assert totals.orderBy("key").toArrow().to_pydict() == {"key": ["a", "b"], "n": [4, 2]}
print(f"The wheel of firesteel {firesteel.__version__} works.")
