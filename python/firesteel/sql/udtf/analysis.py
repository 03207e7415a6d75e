"""What a table function's `analyze` is given and gives back, when a call of it is planned."""

from __future__ import annotations

import inspect
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from firesteel.errors import PySparkValueError
from firesteel.sql.types import DataType, StructType

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


@dataclass(frozen=True)
class AnalyzeArgument:
    """One argument of a call. Only a constant has a `value`."""

    dataType: DataType
    value: Any
    isTable: bool
    isConstantExpression: bool


@dataclass(frozen=True)
class PartitioningColumn:
    """An expression to partition a table argument by."""

    name: str


@dataclass(frozen=True)
class OrderingColumn:
    """An expression to order each partition of a table argument by."""

    name: str
    ascending: bool = True
    overrideNullsFirst: bool | None = None


@dataclass(frozen=True)
class SelectedColumn:
    """An expression to compute from a table argument."""

    name: str
    alias: str = ""


@dataclass
class AnalyzeResult:
    """The columns of one call. A subclass may hold more, for the function's `__init__`."""

    schema: StructType
    withSinglePartition: bool = False
    partitionBy: Sequence[PartitioningColumn] = ()
    orderBy: Sequence[OrderingColumn] = ()
    select: Sequence[SelectedColumn] = ()


def split_arguments(
    values: Sequence[Any], keywords: Sequence[str]
) -> tuple[Sequence[Any], dict[str, Any]]:
    """The positional and the named arguments of a call, whose last `values` have `keywords`."""
    positional = len(values) - len(keywords)
    return values[:positional], dict(zip(keywords, values[positional:], strict=True))


def mismatch(method: Callable[..., Any], count: int, keywords: Sequence[str]) -> str | None:
    """Why `method` cannot take these arguments, if it cannot."""
    positional, named = split_arguments(range(count), keywords)
    try:
        inspect.signature(method).bind(*positional, **named)
    except TypeError as error:
        return str(error)
    return None


def analyze(
    name: str, handler: Any, arguments: Sequence[AnalyzeArgument], keywords: Sequence[str]
) -> AnalyzeResult:
    """Calls `analyze`, and checks its result."""
    if reason := mismatch(handler.analyze, len(arguments), keywords):
        problem = f"does not take the call's arguments ({reason})"
    else:
        positional, named = split_arguments(arguments, keywords)
        result = handler.analyze(*positional, **named)
        if not isinstance(result, AnalyzeResult):
            problem = f"must return an AnalyzeResult, not a {type(result).__name__}"
        elif not isinstance(result.schema, StructType):
            problem = f"must give a StructType as 'schema', not a {type(result.schema).__name__}"
        elif result.withSinglePartition and result.partitionBy:
            problem = "set both 'withSinglePartition' and 'partitionBy'"
        elif result.orderBy and not (result.withSinglePartition or result.partitionBy):
            problem = "set 'orderBy' without 'withSinglePartition' or 'partitionBy'"
        elif (result.withSinglePartition or result.partitionBy) and not any(
            argument.isTable for argument in arguments
        ):
            field = "withSinglePartition" if result.withSinglePartition else "partitionBy"
            problem = f"set '{field}', but the call has no table argument"
        else:
            return result
    raise PySparkValueError(
        f"Failed to evaluate the user-defined table function '{name}': "
        f"its static 'analyze' method {problem}."
    )
