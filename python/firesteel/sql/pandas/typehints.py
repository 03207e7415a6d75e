"""Tells from a function's type hints which kind of pandas or Arrow UDF it is."""

import collections.abc
import inspect
import sys
import types
import typing
from collections.abc import Callable
from typing import Any

from firesteel.errors import PySparkValueError
from firesteel.sql.evaluation import conventions

# For each library: its classes of columns, and its conventions for a scalar function, an iterator
# of such, an aggregate and an aggregate of an iterator.
_LIBRARIES = {
    "pandas": (
        ("Series", "DataFrame"),
        (
            conventions.PANDAS_SCALAR,
            conventions.PANDAS_SCALAR_ITERATOR,
            conventions.PANDAS_AGGREGATE,
            conventions.PANDAS_AGGREGATE_ITERATOR,
        ),
    ),
    "pyarrow": (("Array",), conventions.ARROW),
}


def convention_of(function: Callable[..., Any], library: str) -> int | None:
    """The convention that the hints spell in terms of `library`, if any."""
    signature = inspect.signature(function)
    try:
        hints = typing.get_type_hints(function)
    except (NameError, TypeError):
        hints = {}
    parameters = [hints.get(name, each.annotation) for name, each in signature.parameters.items()]
    result = hints.get("return", signature.return_annotation)
    for target, given in (("all parameters", parameters), ("the return type", [result])):
        if any(hint is signature.empty for hint in given):
            details = {"target": target, "sig": str(signature)}
            raise PySparkValueError(None, "TYPE_HINT_SHOULD_BE_SPECIFIED", details)

    names, (scalar, scalar_iterator, aggregate, aggregate_iterator) = _LIBRARIES[library]
    # A library that was never imported cannot be in the hints.
    classes = [getattr(sys.modules[library], name) for name in names if library in sys.modules]

    def is_column(hint: Any) -> bool:
        return hint in classes or _is_of(hint, (typing.Union, types.UnionType), is_column)

    def is_batch(hint: Any) -> bool:
        return is_column(hint) or _is_of(hint, (tuple,), lambda of: of is ... or is_column(of))

    iterator = (collections.abc.Iterator,)
    is_value = not is_column(result) and typing.get_origin(result) not in (tuple, *iterator)
    if all(map(is_column, parameters)):
        return scalar if is_column(result) else aggregate if is_value else None
    if len(parameters) == 1 and _is_of(parameters[0], iterator, is_batch):
        if _is_of(result, iterator, is_column):
            return scalar_iterator
        return aggregate_iterator if is_value else None
    return None


def _is_of(hint: Any, origins: tuple[Any, ...], test: Callable[[Any], bool]) -> bool:
    return typing.get_origin(hint) in origins and all(map(test, typing.get_args(hint)))
