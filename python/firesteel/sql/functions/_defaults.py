"""Functions whose Python form adds defaults or DISTINCT to the SQL function."""

from __future__ import annotations

import os

from firesteel.sql.arguments import wrong_type
from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "count_min_sketch",
    "instr",
    "listagg_distinct",
    "mask",
    "session_window",
    "string_agg_distinct",
    "window",
]


def count_min_sketch(
    col: ColumnOrName,
    eps: Column | float,
    confidence: Column | float,
    seed: Column | int | None = None,
) -> Column:
    """A sketch of how often each value occurs, within an error with some confidence."""
    seed = int.from_bytes(os.urandom(4), signed=True) if seed is None else seed
    options = map(value_expression, (eps, confidence, seed))
    return call("count_min_sketch", column_expression(col), *options)


def instr(
    str: ColumnOrName,
    substr: Column | str,
    start: Column | int | None = None,
    occurrence: Column | int | None = None,
) -> Column:
    """Where `substr` occurs in `str`, counted from 1, or else 0. A negative start seeks back."""
    options = [substr, 1 if start is None else start, 1 if occurrence is None else occurrence]
    given = options[:1] if start is None and occurrence is None else options
    return call("instr", column_expression(str), *map(value_expression, given))


def listagg_distinct(col: ColumnOrName, delimiter: Column | str | bytes | None = None) -> Column:
    """The different values that are not null, joined by a delimiter."""
    return call("listagg", column_expression(col), value_expression(delimiter), distinct=True)


def string_agg_distinct(col: ColumnOrName, delimiter: Column | str | bytes | None = None) -> Column:
    """As `listagg_distinct`."""
    return call("string_agg", column_expression(col), value_expression(delimiter), distinct=True)


def mask(
    col: ColumnOrName,
    upperChar: ColumnOrName | None = None,
    lowerChar: ColumnOrName | None = None,
    digitChar: ColumnOrName | None = None,
    otherChar: ColumnOrName | None = None,
) -> Column:
    """A string with its capitals, small letters, digits and other characters replaced."""
    given = [(upperChar, "X"), (lowerChar, "x"), (digitChar, "n"), (otherChar, None)]
    masks = [
        value_expression(usual) if own is None else column_expression(own) for own, usual in given
    ]
    return call("mask", column_expression(col), *masks)


def session_window(timeColumn: ColumnOrName, gapDuration: Column | str) -> Column:
    """As a key of groups, the run of rows in which each follows the last within a gap of time."""
    if not isinstance(gapDuration, (Column, str)):
        raise wrong_type("gapDuration", "Column or str", gapDuration)
    return call("session_window", column_expression(timeColumn), value_expression(gapDuration))


def window(
    timeColumn: ColumnOrName,
    windowDuration: str,
    slideDuration: str | None = None,
    startTime: str | None = None,
) -> Column:
    """A row for each window of time that holds a timestamp, as a struct of `start` and `end`."""
    durations = (windowDuration, slideDuration or windowDuration, startTime or "0 seconds")
    return call("window", column_expression(timeColumn), *map(value_expression, durations))
