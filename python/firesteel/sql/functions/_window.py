"""The functions that exist only over a window, which `Column.over` gives them."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firesteel.sql.column import ColumnOrName

__all__ = [
    "counter_diff",
    "cume_dist",
    "dense_rank",
    "lag",
    "lead",
    "nth_value",
    "ntile",
    "percent_rank",
    "rank",
    "row_number",
]


def counter_diff(value: ColumnOrName, startTime: ColumnOrName | None = None) -> Column:
    """How much a cumulative counter has grown since its last reading, or null if it was reset."""
    start = [] if startTime is None else [column_expression(startTime)]
    return call("counter_diff", column_expression(value), *start)


def row_number() -> Column:
    """The row's position in its partition, from one."""
    return call("row_number")


def rank() -> Column:
    """One more than the number of rows that come before the row and its ties."""
    return call("rank")


def dense_rank() -> Column:
    """As `rank`, but ties leave no gap after them."""
    return call("dense_rank")


def percent_rank() -> Column:
    """The share of the partition's other rows that come before the row and its ties."""
    return call("percent_rank")


def cume_dist() -> Column:
    """The share of the partition's rows that come before the row or tie with it."""
    return call("cume_dist")


def ntile(n: int) -> Column:
    """Which of `n` nearly equal parts of its partition the row is in, from one."""
    return call("ntile", value_expression(n))


def lag(col: ColumnOrName, offset: int = 1, default: Any | None = None) -> Column:
    """The value `offset` rows earlier in the partition, or `default` if there is no such row."""
    return call("lag", column_expression(col), *map(value_expression, (offset, default)))


def lead(col: ColumnOrName, offset: int = 1, default: Any | None = None) -> Column:
    """The value `offset` rows later in the partition, or `default` if there is no such row."""
    return call("lead", column_expression(col), *map(value_expression, (offset, default)))


def nth_value(col: ColumnOrName, offset: int, ignoreNulls: bool | None = False) -> Column:
    """The value at position `offset` of the frame, from one, or null if the frame is shorter."""
    options = map(value_expression, (offset, ignoreNulls or False))
    return call("nth_value", column_expression(col), *options)
