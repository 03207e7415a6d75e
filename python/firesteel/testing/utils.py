"""The other module from which PySpark's assertions are imported."""

from firesteel.errors import PySparkAssertionError
from firesteel.testing import assertDataFrameEqual, assertSchemaEqual

__all__ = ["PySparkAssertionError", "assertDataFrameEqual", "assertSchemaEqual"]
