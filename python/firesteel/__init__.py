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
    from firesteel.conf import SparkConf
    from firesteel.context import SparkContext
    from firesteel.sql.types import Row
    from firesteel.storagelevel import StorageLevel

__all__ = [
    "SPARK_VERSION",
    "Row",
    "SparkConf",
    "SparkContext",
    "StorageLevel",
    "__version__",
    "install",
]

SPARK_VERSION = "4.3.0"
"""The release of Spark whose behaviour firesteel follows."""

_HOMES = {
    "Row": "sql.types",
    "SparkConf": "conf",
    "SparkContext": "context",
    "StorageLevel": "storagelevel",
    "__version__": "_native",
    "install": "_imports",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'firesteel' has no attribute {name!r}")
    return getattr(importlib.import_module(f"firesteel.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
