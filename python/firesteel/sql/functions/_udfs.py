"""The functions that make and call user-defined functions."""

from __future__ import annotations

from firesteel.sql.column import Column
from firesteel.sql.evaluation import conventions
from firesteel.sql.functions._columns import call_function
from firesteel.sql.pandas.functions import ArrowUDFType, PandasUDFType, arrow_udf, pandas_udf
from firesteel.sql.types import DataType, StringType
from firesteel.sql.udf import UserDefinedFunction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firesteel.sql.column import ColumnOrName

__all__ = [
    "ArrowUDFType",
    "PandasUDFType",
    "UserDefinedFunction",
    "arrow_udf",
    "call_udf",
    "pandas_udf",
    "udf",
]


def udf(
    f: Any = None,
    returnType: DataType | str = StringType(),  # noqa: B008
    *,
    useArrow: bool | None = None,
) -> Any:
    """A function of each row's values as a function of columns, or a decorator that makes one.

    `useArrow` chooses what becomes of a result that is not of `returnType`. Without it, type hints
    of pandas or pyarrow make a `pandas_udf` or an `arrow_udf`.
    """
    if f is None or isinstance(f, (str, DataType)):
        returns = returnType if f is None else f
        return lambda function: udf(function, returns, useArrow=useArrow)
    convention = _hinted(f) if useArrow is None else None
    if convention is None:
        uses_arrow = _arrow_is_enabled() if useArrow is None else useArrow
        convention = conventions.ARROW_ROW if uses_arrow else conventions.ROW
    return UserDefinedFunction(f, returnType, evalType=convention)._wrapped()


def _arrow_is_enabled() -> bool:
    """As in PySpark, it is off for a UDF that is made before any session."""
    from firesteel.sql.session import SparkSession

    session = SparkSession.getActiveSession()
    setting = session and session._engine.get("spark.sql.execution.pythonUDF.arrow.enabled")
    return str(setting).strip().lower() == "true"


def _hinted(function: Callable[..., Any]) -> int | None:
    hints = getattr(function, "__annotations__", None) or {}
    if not hints.keys() - {"return"}:
        return None
    from firesteel.sql.pandas.typehints import convention_of

    try:
        return convention_of(function, "pandas") or convention_of(function, "pyarrow")
    except (TypeError, ValueError):
        return None


def call_udf(udfName: str, *cols: ColumnOrName) -> Column:
    """Calls a function that was registered under this name."""
    return call_function(udfName, *cols)
