"""The functions that take a Python function of Columns, and apply it to the items of each row."""

from __future__ import annotations

import itertools

from firesteel._native import Expression
from firesteel.errors import PySparkValueError
from firesteel.sql.column import Column, call, column_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firesteel.sql.column import ColumnOrName

    Unary = Callable[[Column], Column]
    Binary = Callable[[Column, Column], Column]

__all__ = [
    "aggregate",
    "array_sort",
    "exists",
    "filter",
    "forall",
    "map_filter",
    "map_zip_with",
    "reduce",
    "transform",
    "transform_keys",
    "transform_values",
    "zip_with",
]

_serial_numbers = itertools.count(1)


def _lambda(function: Callable[..., Column]) -> Expression:
    """Calls `function` once, on variables whose names hide no column and no outer variable."""
    import inspect

    def refusal(condition: str, **details: str) -> PySparkValueError:
        name = getattr(function, "__name__", repr(function))
        return PySparkValueError(
            errorClass=condition, messageParameters={"func_name": name, **details}
        )

    parameters = inspect.signature(function).parameters.values()
    if not 1 <= len(parameters) <= 3:
        raise refusal("WRONG_NUM_ARGS_FOR_HIGHER_ORDER_FUNCTION", num_args=str(len(parameters)))
    if any(own.kind not in (own.POSITIONAL_ONLY, own.POSITIONAL_OR_KEYWORD) for own in parameters):
        raise refusal("UNSUPPORTED_PARAM_TYPE_FOR_HIGHER_ORDER_FUNCTION")
    names = [f"{letter}#{next(_serial_numbers)}" for letter in "xyz"[: len(parameters)]]
    body: object = function(*(Column(Expression.column(name)) for name in names))
    if not isinstance(body, Column):
        raise refusal("HIGHER_ORDER_FUNCTION_SHOULD_RETURN_COLUMN", return_type=type(body).__name__)
    return column_expression(body).function_of(names)


def _apply(name: str, cols: list[ColumnOrName], *functions: Callable[..., Column] | None) -> Column:
    lambdas = [_lambda(function) for function in functions if function is not None]
    return call(name, *map(column_expression, cols), *lambdas)


def transform(col: ColumnOrName, f: Unary | Binary) -> Column:
    """An array of `f` of each element. A second parameter gets the index, from 0."""
    return _apply("transform", [col], f)


def filter(col: ColumnOrName, f: Unary | Binary) -> Column:
    """The elements for which `f` is true. A second parameter gets the index, from 0."""
    return _apply("filter", [col], f)


def exists(col: ColumnOrName, f: Unary) -> Column:
    """Whether `f` is true of some element, or null if that depends on a null."""
    return _apply("exists", [col], f)


def forall(col: ColumnOrName, f: Unary) -> Column:
    """Whether `f` is true of every element, or null if that depends on a null."""
    return _apply("forall", [col], f)


def aggregate(
    col: ColumnOrName, initialValue: ColumnOrName, merge: Binary, finish: Unary | None = None
) -> Column:
    """Merges each element in turn into a state, and gives the last state or `finish` of it."""
    return _apply("aggregate", [col, initialValue], merge, finish)


def reduce(
    col: ColumnOrName, initialValue: ColumnOrName, merge: Binary, finish: Unary | None = None
) -> Column:
    """Another name for `aggregate`."""
    return _apply("reduce", [col, initialValue], merge, finish)


def zip_with(left: ColumnOrName, right: ColumnOrName, f: Binary) -> Column:
    """An array of `f` of the two elements at each index. The shorter array is padded with nulls."""
    return _apply("zip_with", [left, right], f)


def array_sort(col: ColumnOrName, comparator: Binary | None = None) -> Column:
    """An array in ascending order with nulls last, or by the sign that `comparator` gives."""
    return _apply("array_sort", [col], comparator)


def map_filter(col: ColumnOrName, f: Binary) -> Column:
    """The entries of a map for whose key and value `f` is true."""
    return _apply("map_filter", [col], f)


def transform_keys(col: ColumnOrName, f: Binary) -> Column:
    """A map with `f` of each key and value in place of the key."""
    return _apply("transform_keys", [col], f)


def transform_values(col: ColumnOrName, f: Binary) -> Column:
    """A map with `f` of each key and value in place of the value."""
    return _apply("transform_values", [col], f)


def map_zip_with(
    col1: ColumnOrName, col2: ColumnOrName, f: Callable[[Column, Column, Column], Column]
) -> Column:
    """A map from each key of either map to `f` of the key and its two values."""
    return _apply("map_zip_with", [col1, col2], f)
