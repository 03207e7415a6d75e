"""Runs PySpark programs inside the Python process, on an engine written in Rust.

Import from ``firesteel`` as you would from ``pyspark``, or call :func:`install` and keep your
imports. Importing this package loads nothing else: each name is loaded when it is first used.
"""

import importlib

# Importing `typing` would cost more than the rest of this file.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel._imports import install
    from firesteel._native import __version__
    from firesteel.accumulators import Accumulator, AccumulatorParam
    from firesteel.conf import SparkConf
    from firesteel.context import SparkContext
    from firesteel.core.broadcast import Broadcast
    from firesteel.core.files import SparkFiles
    from firesteel.core.rdd import RDD, RDDBarrier
    from firesteel.core.status import SparkExecutorInfo, SparkJobInfo, SparkStageInfo, StatusTracker
    from firesteel.profiler import BasicProfiler, Profiler
    from firesteel.serializers import CPickleSerializer, MarshalSerializer
    from firesteel.sql.context import SQLContext
    from firesteel.sql.types import Row
    from firesteel.storagelevel import StorageLevel
    from firesteel.taskcontext import BarrierTaskContext, BarrierTaskInfo, TaskContext
    from firesteel.util import InheritableThread, inheritable_thread_target

__all__ = [
    "RDD",
    "SPARK_VERSION",
    "Accumulator",
    "AccumulatorParam",
    "BarrierTaskContext",
    "BarrierTaskInfo",
    "BasicProfiler",
    "Broadcast",
    "CPickleSerializer",
    "InheritableThread",
    "MarshalSerializer",
    "Profiler",
    "RDDBarrier",
    "Row",
    "SQLContext",
    "SparkConf",
    "SparkContext",
    "SparkExecutorInfo",
    "SparkFiles",
    "SparkJobInfo",
    "SparkStageInfo",
    "StatusTracker",
    "StorageLevel",
    "TaskContext",
    "__version__",
    "inheritable_thread_target",
    "install",
]

SPARK_VERSION = "4.3.0"
"""The release of Spark whose behaviour firesteel follows."""

_HOMES = {
    "Accumulator": "accumulators",
    "AccumulatorParam": "accumulators",
    "BarrierTaskContext": "taskcontext",
    "BarrierTaskInfo": "taskcontext",
    "BasicProfiler": "profiler",
    "Broadcast": "core.broadcast",
    "CPickleSerializer": "serializers",
    "InheritableThread": "util",
    "MarshalSerializer": "serializers",
    "Profiler": "profiler",
    "RDD": "core.rdd",
    "RDDBarrier": "core.rdd",
    "Row": "sql.types",
    "SQLContext": "sql.context",
    "SparkConf": "conf",
    "SparkContext": "context",
    "SparkExecutorInfo": "core.status",
    "SparkFiles": "core.files",
    "SparkJobInfo": "core.status",
    "SparkStageInfo": "core.status",
    "StatusTracker": "core.status",
    "StorageLevel": "storagelevel",
    "TaskContext": "taskcontext",
    "__version__": "_native",
    "inheritable_thread_target": "util",
    "install": "_imports",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'firesteel' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"firesteel.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
