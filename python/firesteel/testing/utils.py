"""The other module from which PySpark's assertions are imported."""

from firesteel.testing import assertDataFrameEqual, assertSchemaEqual

__all__ = ["assertDataFrameEqual", "assertSchemaEqual"]
