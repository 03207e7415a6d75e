"""`pandas_udf` and `arrow_udf`: functions of whole columns, batch by batch or group by group."""

from __future__ import annotations

from firesteel.errors import PySparkNotImplementedError, PySparkTypeError, PySparkValueError
from firesteel.sql.evaluation import conventions
from firesteel.sql.types import DataType
from firesteel.sql.udf import UserDefinedFunction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["ArrowUDFType", "PandasUDFType", "arrow_udf", "pandas_udf"]


class PandasUDFType:
    """The kinds of `pandas_udf`, for a function without type hints."""

    SCALAR = conventions.PANDAS_SCALAR
    SCALAR_ITER = conventions.PANDAS_SCALAR_ITERATOR
    GROUPED_MAP = conventions.PANDAS_GROUPED_MAP
    GROUPED_AGG = conventions.PANDAS_AGGREGATE
    GROUPED_AGG_ITER = conventions.PANDAS_AGGREGATE_ITERATOR


class ArrowUDFType:
    """The kinds of `arrow_udf`, for a function without type hints."""

    SCALAR = conventions.ARROW_SCALAR
    SCALAR_ITER = conventions.ARROW_SCALAR_ITERATOR
    GROUPED_AGG = conventions.ARROW_AGGREGATE
    GROUPED_AGG_ITER = conventions.ARROW_AGGREGATE_ITERATOR


def pandas_udf(f: Any = None, returnType: Any = None, functionType: int | None = None) -> Any:
    """A UDF of pandas Series, or a decorator that makes one. A struct column is a DataFrame.

    Type hints choose its kind: Series to a Series, an iterator of Series to another, or either to
    one value for each group.
    """
    return _define(f, returnType, functionType, "pandas", PandasUDFType)


def arrow_udf(f: Any = None, returnType: Any = None, functionType: int | None = None) -> Any:
    """A UDF of `pyarrow.Array`s, or a decorator that makes one. Its kinds are `pandas_udf`'s."""
    return _define(f, returnType, functionType, "pyarrow", ArrowUDFType)


def _define(function: Any, returns: Any, convention: int | None, library: str, kinds: Any) -> Any:
    is_decorator = function is None or isinstance(function, (str, DataType))
    if is_decorator and function is not None:
        if convention is None and isinstance(returns, int):
            convention = returns
        returns = function
    if returns is None:
        raise PySparkTypeError(None, "CANNOT_BE_NONE", {"arg_name": "returnType"})
    allowed = [value for name, value in vars(kinds).items() if name.isupper()]
    if convention is not None and convention not in allowed:
        details = {"arg_name": "functionType", "arg_type": str(convention)}
        raise PySparkTypeError(None, "INVALID_PANDAS_UDF_TYPE", details)

    def decorate(function: Callable[..., Any]) -> Any:
        chosen = _checked(function, convention, library, kinds.SCALAR)
        return UserDefinedFunction(function, returns, evalType=chosen)._wrapped()

    return decorate if is_decorator else decorate(function)


def _checked(function: Callable[..., Any], given: int | None, library: str, default: int) -> int:
    """The function's convention, which its parameters must suit."""
    import inspect

    from firesteel.sql.pandas.typehints import convention_of

    spec = inspect.getfullargspec(function)
    convention = given or (convention_of(function, library) if spec.annotations else default)
    if convention is None:
        signature = {"signature": str(inspect.signature(function))}
        raise PySparkNotImplementedError(None, "UNSUPPORTED_SIGNATURE", signature)
    is_scalar = convention in conventions.SCALARS + conventions.SCALAR_ITERATORS
    if is_scalar and not (spec.args or spec.varargs):
        detail = "0-arg functions are not supported. Give it a column, and ignore that."
    elif convention == conventions.PANDAS_GROUPED_MAP and len(spec.args) not in (1, 2):
        detail = "A GROUPED_MAP function takes (data) or (key, data)."
    else:
        return convention
    raise PySparkValueError(None, "INVALID_PANDAS_UDF", {"detail": detail})
