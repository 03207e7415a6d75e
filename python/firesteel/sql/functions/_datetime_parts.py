"""The datetime functions whose arguments may be left out in more than one way."""

from __future__ import annotations

from firesteel.errors import PySparkValueError
from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from firesteel.sql.column import ColumnOrName

__all__ = [
    "convert_timezone",
    "make_dt_interval",
    "make_interval",
    "make_timestamp",
    "make_timestamp_ntz",
    "make_ym_interval",
    "try_make_interval",
    "try_make_timestamp",
    "try_make_timestamp_ntz",
    "unix_timestamp",
]


def convert_timezone(sourceTz: Column | None, targetTz: Column, sourceTs: ColumnOrName) -> Column:
    """What clocks in one time zone show when those in another, or the session's, show a time."""
    zones = [targetTz] if sourceTz is None else [sourceTz, targetTz]
    return call("convert_timezone", *map(column_expression, [*zones, sourceTs]))


def unix_timestamp(
    timestamp: ColumnOrName | None = None, format: str = "yyyy-MM-dd HH:mm:ss"
) -> Column:
    """The seconds from the start of 1970 in UTC to a timestamp, a string, or the query's start."""
    if timestamp is None:
        return call("unix_timestamp")
    return call("unix_timestamp", column_expression(timestamp), value_expression(format))


def make_ym_interval(
    years: ColumnOrName | None = None, months: ColumnOrName | None = None
) -> Column:
    """The interval of some years and months."""
    return _interval("make_ym_interval", years, months)


def make_dt_interval(
    days: ColumnOrName | None = None,
    hours: ColumnOrName | None = None,
    mins: ColumnOrName | None = None,
    secs: ColumnOrName | None = None,
) -> Column:
    """The interval of some days, hours, minutes and seconds."""
    return _interval("make_dt_interval", days, hours, mins, secs)


def make_interval(
    years: ColumnOrName | None = None,
    months: ColumnOrName | None = None,
    weeks: ColumnOrName | None = None,
    days: ColumnOrName | None = None,
    hours: ColumnOrName | None = None,
    mins: ColumnOrName | None = None,
    secs: ColumnOrName | None = None,
) -> Column:
    """The calendar interval of some years, months, weeks, days, hours, minutes and seconds."""
    return _interval("make_interval", years, months, weeks, days, hours, mins, secs)


def try_make_interval(
    years: ColumnOrName | None = None,
    months: ColumnOrName | None = None,
    weeks: ColumnOrName | None = None,
    days: ColumnOrName | None = None,
    hours: ColumnOrName | None = None,
    mins: ColumnOrName | None = None,
    secs: ColumnOrName | None = None,
) -> Column:
    """As `make_interval`, but null where it overflows."""
    return _interval("try_make_interval", years, months, weeks, days, hours, mins, secs)


def make_timestamp(
    years: ColumnOrName | None = None,
    months: ColumnOrName | None = None,
    days: ColumnOrName | None = None,
    hours: ColumnOrName | None = None,
    mins: ColumnOrName | None = None,
    secs: ColumnOrName | None = None,
    timezone: ColumnOrName | None = None,
    date: ColumnOrName | None = None,
    time: ColumnOrName | None = None,
) -> Column:
    """The timestamp with six numbers from year to second, or with a date and a time."""
    return _timestamp(
        "make_timestamp", [years, months, days, hours, mins, secs], [date, time], timezone
    )


def try_make_timestamp(
    years: ColumnOrName | None = None,
    months: ColumnOrName | None = None,
    days: ColumnOrName | None = None,
    hours: ColumnOrName | None = None,
    mins: ColumnOrName | None = None,
    secs: ColumnOrName | None = None,
    timezone: ColumnOrName | None = None,
    date: ColumnOrName | None = None,
    time: ColumnOrName | None = None,
) -> Column:
    """As `make_timestamp`, but null for parts that make no timestamp."""
    return _timestamp(
        "try_make_timestamp", [years, months, days, hours, mins, secs], [date, time], timezone
    )


def make_timestamp_ntz(
    years: ColumnOrName | None = None,
    months: ColumnOrName | None = None,
    days: ColumnOrName | None = None,
    hours: ColumnOrName | None = None,
    mins: ColumnOrName | None = None,
    secs: ColumnOrName | None = None,
    date: ColumnOrName | None = None,
    time: ColumnOrName | None = None,
) -> Column:
    """As `make_timestamp`, without a time zone."""
    return _timestamp("make_timestamp_ntz", [years, months, days, hours, mins, secs], [date, time])


def try_make_timestamp_ntz(
    years: ColumnOrName | None = None,
    months: ColumnOrName | None = None,
    days: ColumnOrName | None = None,
    hours: ColumnOrName | None = None,
    mins: ColumnOrName | None = None,
    secs: ColumnOrName | None = None,
    date: ColumnOrName | None = None,
    time: ColumnOrName | None = None,
) -> Column:
    """As `make_timestamp_ntz`, but null for parts that make no timestamp."""
    return _timestamp(
        "try_make_timestamp_ntz", [years, months, days, hours, mins, secs], [date, time]
    )


def _interval(name: str, *parts: ColumnOrName | None) -> Column:
    return call(
        name, *(value_expression(0) if part is None else column_expression(part) for part in parts)
    )


def _timestamp(
    name: str,
    numbers: Sequence[ColumnOrName | None],
    date_and_time: Sequence[ColumnOrName | None],
    timezone: ColumnOrName | None = None,
) -> Column:
    parts = numbers
    if any(part is not None for part in date_and_time):
        if any(number is not None for number in numbers):
            listed = "years|months|days|hours|mins|secs and date|time"
            raise PySparkValueError(None, "CANNOT_SET_TOGETHER", {"arg_list": listed})
        parts = date_and_time
    zone = [] if timezone is None else [timezone]
    return call(name, *map(column_expression, [*parts, *zone]))
