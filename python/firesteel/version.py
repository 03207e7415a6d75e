"""The release of Spark that `pyspark.version` reports."""

from firesteel import SPARK_VERSION

__version__ = SPARK_VERSION
