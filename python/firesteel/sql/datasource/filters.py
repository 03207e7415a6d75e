"""The conditions that a query offers to a data source's reader."""

from dataclasses import dataclass
from typing import Any

ColumnPath = tuple[str, ...]
"""A column and the fields below it: `a.b` is `("a", "b")`."""


@dataclass(frozen=True)
class Filter:
    """A condition that every row of the result must meet."""


@dataclass(frozen=True)
class EqualTo(Filter):
    """`attribute = value`"""

    attribute: ColumnPath
    value: Any


@dataclass(frozen=True)
class EqualNullSafe(Filter):
    """`attribute <=> value`"""

    attribute: ColumnPath
    value: Any


@dataclass(frozen=True)
class GreaterThan(Filter):
    """`attribute > value`"""

    attribute: ColumnPath
    value: Any


@dataclass(frozen=True)
class GreaterThanOrEqual(Filter):
    """`attribute >= value`"""

    attribute: ColumnPath
    value: Any


@dataclass(frozen=True)
class LessThan(Filter):
    """`attribute < value`"""

    attribute: ColumnPath
    value: Any


@dataclass(frozen=True)
class LessThanOrEqual(Filter):
    """`attribute <= value`"""

    attribute: ColumnPath
    value: Any


@dataclass(frozen=True)
class In(Filter):
    """`attribute IN (value[0], value[1], ...)`. As in Spark, a query gives a list."""

    attribute: ColumnPath
    value: tuple[Any, ...] | list[Any]


@dataclass(frozen=True)
class IsNull(Filter):
    """`attribute IS NULL`"""

    attribute: ColumnPath


@dataclass(frozen=True)
class IsNotNull(Filter):
    """`attribute IS NOT NULL`"""

    attribute: ColumnPath


@dataclass(frozen=True)
class Not(Filter):
    """`NOT child`"""

    child: Filter


@dataclass(frozen=True)
class StringStartsWith(Filter):
    """`startswith(attribute, value)`"""

    attribute: ColumnPath
    value: str


@dataclass(frozen=True)
class StringEndsWith(Filter):
    """`endswith(attribute, value)`"""

    attribute: ColumnPath
    value: str


@dataclass(frozen=True)
class StringContains(Filter):
    """`contains(attribute, value)`"""

    attribute: ColumnPath
    value: str
