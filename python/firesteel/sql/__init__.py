"""Sessions, DataFrames and columns, as in `pyspark.sql`."""

from firesteel.sql.catalog import Catalog
from firesteel.sql.column import Column
from firesteel.sql.dataframe import DataFrame, DataFrameNaFunctions, DataFrameStatFunctions
from firesteel.sql.group import GroupedData, PandasCogroupedOps
from firesteel.sql.observation import Observation
from firesteel.sql.readwriter import DataFrameReader, DataFrameWriter, DataFrameWriterV2
from firesteel.sql.session import SparkSession
from firesteel.sql.types import Geography, Geometry, Row, VariantVal
from firesteel.sql.udf import UDFRegistration
from firesteel.sql.window import Window, WindowSpec

__all__ = [
    "Catalog",
    "Column",
    "DataFrame",
    "DataFrameNaFunctions",
    "DataFrameReader",
    "DataFrameStatFunctions",
    "DataFrameWriter",
    "DataFrameWriterV2",
    "Geography",
    "Geometry",
    "GroupedData",
    "Observation",
    "PandasCogroupedOps",
    "Row",
    "SQLContext",
    "SparkSession",
    "UDFRegistration",
    "VariantVal",
    "Window",
    "WindowSpec",
    "is_remote",
]

_NOT_IMPLEMENTED = """
    HiveContext MergeIntoWriter
"""


def is_remote() -> bool:
    """Whether queries run on a Spark Connect server, which they never do."""
    return False


def __getattr__(name: str) -> type:
    """A class that can be imported, as programs do without using it, and raises when used."""
    from firesteel._unimplemented import lacking_class

    if name == "SQLContext":
        from firesteel.sql.context import SQLContext

        return SQLContext
    if name == "UDTFRegistration":
        from firesteel.sql.udtf import UDTFRegistration

        return UDTFRegistration
    if name not in _NOT_IMPLEMENTED.split():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, lacking_class(name))  # type: ignore[no-any-return]
