"""Assertions for tests of DataFrames, as in `pyspark.testing`."""

from firesteel.testing.frames import assertDataFrameEqual
from firesteel.testing.schemas import assertSchemaEqual

__all__ = ["assertDataFrameEqual", "assertSchemaEqual"]
