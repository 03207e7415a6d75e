"""The import path that `firesteel.core.files` has in older programs."""

from firesteel.core.files import SparkFiles

__all__ = ["SparkFiles"]
