"""`SparkContext`, under the name that its module has in PySpark 4."""

from firesteel.context import SparkContext

__all__ = ["SparkContext"]
