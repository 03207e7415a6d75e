"""User-defined table functions: Python classes that a query can select from."""

from firesteel.sql.udtf.analysis import (
    AnalyzeArgument,
    AnalyzeResult,
    OrderingColumn,
    PartitioningColumn,
    SelectedColumn,
)
from firesteel.sql.udtf.evaluation import SkipRestOfInputTableException
from firesteel.sql.udtf.function import UDTFRegistration, UserDefinedTableFunction

__all__ = [
    "AnalyzeArgument",
    "AnalyzeResult",
    "OrderingColumn",
    "PartitioningColumn",
    "SelectedColumn",
    "SkipRestOfInputTableException",
    "UDTFRegistration",
    "UserDefinedTableFunction",
]
