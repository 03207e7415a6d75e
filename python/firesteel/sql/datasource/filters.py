"""The conditions that a query offers to a data source's reader."""

from dataclasses import dataclass
from typing import Any

ColumnPath = tuple[str, ...]
"""A column and the fields below it: `a.b` is `("a", "b")`."""


@dataclass(frozen=True)
class Filter:
    """A condition that every row of the result must meet."""


@dataclass(frozen=True)
class _Comparison(Filter):
    attribute: ColumnPath
    value: Any


class EqualTo(_Comparison):
    """`attribute = value`"""


class EqualNullSafe(_Comparison):
    """`attribute <=> value`"""


class GreaterThan(_Comparison):
    """`attribute > value`"""


class GreaterThanOrEqual(_Comparison):
    """`attribute >= value`"""


class LessThan(_Comparison):
    """`attribute < value`"""


class LessThanOrEqual(_Comparison):
    """`attribute <= value`"""


class In(_Comparison):
    """`attribute IN (value[0], value[1], ...)`. As in Spark, a query gives a list."""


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


class StringStartsWith(_Comparison):
    """`startswith(attribute, value)`"""


class StringEndsWith(_Comparison):
    """`endswith(attribute, value)`"""


class StringContains(_Comparison):
    """`contains(attribute, value)`"""
