"""`RDD` and its companions, under the name that their module had before PySpark 4."""

from firesteel.core.rdd import RDD, BoundedFloat, Partitioner, RDDBarrier, portable_hash

#: The class of most RDDs in PySpark, which programs test for.
PipelinedRDD = RDD

__all__ = [
    "RDD",
    "BoundedFloat",
    "Partitioner",
    "PipelinedRDD",
    "RDDBarrier",
    "portable_hash",
]
