"""Functions whose Python form adds defaults or DISTINCT to the SQL function."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = ["listagg_distinct", "mask", "string_agg_distinct", "window"]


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


def window(
    timeColumn: ColumnOrName,
    windowDuration: str,
    slideDuration: str | None = None,
    startTime: str | None = None,
) -> Column:
    """A row for each window of time that holds a timestamp, as a struct of `start` and `end`."""
    durations = (windowDuration, slideDuration or windowDuration, startTime or "0 seconds")
    return call("window", column_expression(timeColumn), *map(value_expression, durations))
