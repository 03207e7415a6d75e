"""Python functions of whole partitions and groups: `mapInPandas`, `applyInPandas` and their kin.

This module plans them in the driver. `frames` and `tables` are what their tasks run.
"""

from __future__ import annotations

import collections.abc
import inspect
import typing
from typing import TYPE_CHECKING, Any, Literal

from firesteel import _native
from firesteel._tasks import Closure
from firesteel.errors import PySparkTypeError, PySparkValueError
from firesteel.sql.arguments import wrong_type
from firesteel.sql.mapping.mappers import GroupMapper, PartitionMapper
from firesteel.sql.types import DataType, StructType

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from firesteel.sql.dataframe import DataFrame
    from firesteel.sql.dataframe.base import Base
    from firesteel.sql.group import GroupedData

Library = Literal["Pandas", "Arrow"]


def map_partitions(
    frame: Base,
    function: Callable[..., Any],
    schema: StructType | str,
    library: Library,
    barrier: bool,
) -> _native.Frame:
    """`mapInPandas` or `mapInArrow`."""
    output = _checked(function, schema, f"mapIn{library}", "INVALID_RETURN_TYPE_FOR_PANDAS_UDF")
    mapper = PartitionMapper(function, library == "Pandas")
    if barrier:
        from firesteel.sql.mapping.encoded import map_at_barrier

        return map_at_barrier(frame, mapper, output)
    return _native.map_partitions(frame._frame, (_name(function), Closure(mapper).bytes), output)


def map_groups(
    inputs: Sequence[GroupedData],
    function: Callable[..., Any],
    schema: StructType | str,
    library: Library,
) -> DataFrame:
    """`applyInPandas` or `applyInArrow`, of one input or of two."""
    method = f"applyIn{library}"
    output = _checked(function, schema, method, f"INVALID_RETURN_TYPE_FOR_{library.upper()}_UDF")
    parameters = inspect.getfullargspec(function).args
    if not (inspect.isfunction(function) or parameters[:1] != ["self"]):
        parameters = parameters[1:]
    if len(parameters) - len(inputs) not in (0, 1):
        data = "data" if len(inputs) == 1 else "left, right"
        detail = f"the function of {method} must take either ({data}) or (key, {data})."
        raise PySparkValueError(None, "INVALID_PANDAS_UDF", {"detail": detail})
    iterates = len(inputs) == 1 and _is_over_iterators(function, parameters[-1])
    takes_key = len(parameters) > len(inputs)
    mapper = GroupMapper(function, library == "Pandas", len(inputs), takes_key, iterates)
    first, *others = inputs
    other = next(((each._df._frame, each._keys) for each in others), None)
    pickled = _name(function), Closure(mapper).bytes
    frame = _native.map_groups(first._df._frame, first._keys, other, pickled, output)
    return first._df._derive(frame)


def _name(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _checked(function: object, schema: object, method: str, condition: str) -> StructType:
    if not callable(function):
        raise wrong_type("func", "callable", function)
    parsed = _native.parse_ddl(schema) if isinstance(schema, str) else schema
    if not isinstance(parsed, DataType):
        raise wrong_type("returnType", "DataType or str", schema)
    if not isinstance(parsed, StructType):
        raise PySparkTypeError(None, condition, {"eval_type": method, "return_type": str(parsed)})
    return parsed


def _is_over_iterators(function: Callable[..., Any], parameter: str) -> bool:
    """Whether the type hints say that a group comes, and its result goes, in pieces."""
    written = inspect.getfullargspec(function).annotations
    try:
        hints = typing.get_type_hints(function)
    except (NameError, TypeError):
        hints = written

    def is_iterator(hint: object) -> bool:
        if isinstance(hint, str):
            return hint.partition("[")[0].endswith("Iterator")
        return typing.get_origin(hint) is collections.abc.Iterator

    return is_iterator(hints.get(parameter)) and is_iterator(hints.get("return"))
