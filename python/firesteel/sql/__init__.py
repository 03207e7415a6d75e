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
    "HiveContext",
    "MergeIntoWriter",
    "Observation",
    "PandasCogroupedOps",
    "Row",
    "SQLContext",
    "SparkSession",
    "UDFRegistration",
    "UDTFRegistration",
    "VariantVal",
    "Window",
    "WindowSpec",
    "is_remote",
]


def is_remote() -> bool:
    """Whether queries run on a Spark Connect server, which they never do."""
    return False


def __getattr__(name: str) -> type:
    """The classes that few programs use, which are loaded on demand."""
    from firesteel._unimplemented import lacking_class

    if name in ("HiveContext", "SQLContext"):
        from firesteel.sql.context import HiveContext, SQLContext

        return SQLContext if name == "SQLContext" else HiveContext
    if name == "UDTFRegistration":
        from firesteel.sql.udtf import UDTFRegistration

        return UDTFRegistration
    if name != "MergeIntoWriter":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, lacking_class(name))  # type: ignore[no-any-return]
