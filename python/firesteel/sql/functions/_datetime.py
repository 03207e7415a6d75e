"""The datetime functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import column_or_value, optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "add_months",
    "curdate",
    "current_date",
    "current_time",
    "current_timestamp",
    "current_timezone",
    "date_add",
    "date_diff",
    "date_format",
    "date_from_unix_date",
    "date_part",
    "date_sub",
    "date_trunc",
    "dateadd",
    "datediff",
    "datepart",
    "day",
    "dayname",
    "dayofmonth",
    "dayofweek",
    "dayofyear",
    "extract",
    "from_unixtime",
    "from_utc_timestamp",
    "hour",
    "last_day",
    "localtimestamp",
    "make_date",
    "make_time",
    "make_timestamp_ltz",
    "minute",
    "month",
    "monthname",
    "months_between",
    "next_day",
    "now",
    "quarter",
    "second",
    "time_bucket",
    "time_diff",
    "time_from_micros",
    "time_from_millis",
    "time_from_seconds",
    "time_to_micros",
    "time_to_millis",
    "time_to_seconds",
    "time_trunc",
    "timestamp_add",
    "timestamp_diff",
    "timestamp_micros",
    "timestamp_millis",
    "timestamp_seconds",
    "to_date",
    "to_time",
    "to_timestamp",
    "to_timestamp_ltz",
    "to_timestamp_ntz",
    "to_unix_timestamp",
    "to_utc_timestamp",
    "trunc",
    "try_make_timestamp_ltz",
    "try_to_date",
    "try_to_time",
    "try_to_timestamp",
    "unix_date",
    "unix_micros",
    "unix_millis",
    "unix_seconds",
    "weekday",
    "weekofyear",
    "window_time",
    "year",
]


def add_months(start: ColumnOrName, months: ColumnOrName | int) -> Column:
    """The same day some months later, or the last day of a month that is too short.

    In SQL, `add_months('2024-01-31', 1)` gives `2024-02-29`.
    """
    return call("add_months", column_expression(start), column_or_value(months))


def curdate() -> Column:
    """The day on which the query started, in the session's time zone.

    In SQL, `current_date() = to_date(now())` gives `true`.
    """
    return call("curdate")


def current_date() -> Column:
    """The day on which the query started, in the session's time zone.

    In SQL, `current_date() = to_date(now())` gives `true`.
    """
    return call("current_date")


def current_time(precision: int | None = None) -> Column:
    """The time of day at which the query started, with some digits of the second.

    In SQL, `typeof(current_time(3))` gives `time(3)`.
    """
    return call("current_time", *optional(precision=(value_expression, precision)))


def current_timestamp() -> Column:
    """The instant at which the query started.

    In SQL, `current_timestamp() = now()` gives `true`.
    """
    return call("current_timestamp")


def current_timezone() -> Column:
    """The session's time zone.

    In SQL, `current_timezone()` gives `UTC`.
    """
    return call("current_timezone")


def date_add(start: ColumnOrName, days: ColumnOrName | int) -> Column:
    """The date that is some days later.

    In SQL, `date_add('2024-02-28', 2)` gives `2024-03-01`.
    """
    return call("date_add", column_expression(start), column_or_value(days))


def date_diff(end: ColumnOrName, start: ColumnOrName) -> Column:
    """The days from the second date to the first.

    In SQL, `datediff('2024-03-01', '2024-02-01')` gives `29`.
    """
    return call("date_diff", column_expression(end), column_expression(start))


def date_format(date: ColumnOrName, format: str) -> Column:
    """A date, a time or a timestamp written by a pattern.

    In SQL, `date_format('2024-03-09', 'EEE, d MMM yyyy')` gives `Sat, 9 Mar 2024`.
    """
    return call("date_format", column_expression(date), value_expression(format))


def date_from_unix_date(days: ColumnOrName) -> Column:
    """The date that is some days after the start of 1970.

    In SQL, `date_from_unix_date(31)` gives `1970-02-01`.
    """
    return call("date_from_unix_date", column_expression(days))


def date_part(field: Column, source: ColumnOrName) -> Column:
    """The named part of a date, a time, a timestamp or an interval.

    In SQL, `date_part('SECONDS', '2024-03-09 17:45:30.25')` gives `30.250000`.
    """
    return call("date_part", value_expression(field), column_expression(source))


def date_sub(start: ColumnOrName, days: ColumnOrName | int) -> Column:
    """The date that is some days earlier.

    In SQL, `date_sub('2024-03-01', 1)` gives `2024-02-29`.
    """
    return call("date_sub", column_expression(start), column_or_value(days))


def date_trunc(format: str, timestamp: ColumnOrName) -> Column:
    """The start of a timestamp's unit, from a year to a microsecond, or else null.

    In SQL, `date_trunc('hour', '2024-05-20 10:45:00')` gives `2024-05-20 10:00:00`.
    """
    return call("date_trunc", value_expression(format), column_expression(timestamp))


def dateadd(start: ColumnOrName, days: ColumnOrName | int) -> Column:
    """The date that is some days later.

    In SQL, `date_add('2024-02-28', 2)` gives `2024-03-01`.
    """
    return call("dateadd", column_expression(start), column_or_value(days))


def datediff(end: ColumnOrName, start: ColumnOrName) -> Column:
    """The days from the second date to the first.

    In SQL, `datediff('2024-03-01', '2024-02-01')` gives `29`.
    """
    return call("datediff", column_expression(end), column_expression(start))


def datepart(field: Column, source: ColumnOrName) -> Column:
    """The named part of a date, a time, a timestamp or an interval.

    In SQL, `date_part('SECONDS', '2024-03-09 17:45:30.25')` gives `30.250000`.
    """
    return call("datepart", value_expression(field), column_expression(source))


def day(col: ColumnOrName) -> Column:
    """The day of the month.

    In SQL, `day('2024-03-09')` gives `9`.
    """
    return call("day", column_expression(col))


def dayname(col: ColumnOrName) -> Column:
    """The first three letters of a date's day of the week.

    In SQL, `dayname('2024-03-09')` gives `Sat`.
    """
    return call("dayname", column_expression(col))


def dayofmonth(col: ColumnOrName) -> Column:
    """The day of the month.

    In SQL, `day('2024-03-09')` gives `9`.
    """
    return call("dayofmonth", column_expression(col))


def dayofweek(col: ColumnOrName) -> Column:
    """The day of the week, from 1 for Sunday to 7 for Saturday.

    In SQL, `dayofweek('2024-03-09')` gives `7`.
    """
    return call("dayofweek", column_expression(col))


def dayofyear(col: ColumnOrName) -> Column:
    """The day of the year, from 1.

    In SQL, `dayofyear('2024-03-09')` gives `69`.
    """
    return call("dayofyear", column_expression(col))


def extract(field: Column, source: ColumnOrName) -> Column:
    """The named part of a date, a time, a timestamp or an interval.

    In SQL, `date_part('SECONDS', '2024-03-09 17:45:30.25')` gives `30.250000`.
    """
    return call("extract", value_expression(field), column_expression(source))


def from_unixtime(timestamp: ColumnOrName, format: str = "yyyy-MM-dd HH:mm:ss") -> Column:
    """The seconds since the start of 1970 in UTC, written as a timestamp by a pattern.

    In SQL, `from_unixtime(86400)` gives `1970-01-02 00:00:00`.
    """
    return call("from_unixtime", column_expression(timestamp), value_expression(format))


def from_utc_timestamp(timestamp: ColumnOrName, tz: Column | str) -> Column:
    """What clocks in a time zone show when those in UTC show the timestamp.

    In SQL, `from_utc_timestamp('2024-07-01 12:00:00', 'Asia/Tokyo')` gives `2024-07-01 21:00:00`.
    """
    return call("from_utc_timestamp", column_expression(timestamp), value_expression(tz))


def hour(col: ColumnOrName) -> Column:
    """The hour of a time or a timestamp, from 0 to 23.

    In SQL, `hour('2024-03-09 17:45:30')` gives `17`.
    """
    return call("hour", column_expression(col))


def last_day(date: ColumnOrName) -> Column:
    """The last day of a date's month.

    In SQL, `last_day('2024-02-10')` gives `2024-02-29`.
    """
    return call("last_day", column_expression(date))


def localtimestamp() -> Column:
    """What the session's clocks showed when the query started.

    In SQL, `localtimestamp() = to_timestamp_ntz(now())` gives `true`.
    """
    return call("localtimestamp")


def make_date(year: ColumnOrName, month: ColumnOrName, day: ColumnOrName) -> Column:
    """The date with a year, a month and a day.

    In SQL, `make_date(2024, 2, 29)` gives `2024-02-29`.
    """
    return call(
        "make_date",
        column_expression(year),
        column_expression(month),
        column_expression(day),
    )


def make_time(hour: ColumnOrName, minute: ColumnOrName, second: ColumnOrName) -> Column:
    """The time with an hour, a minute and a second.

    In SQL, `make_time(17, 45, 30.5)` gives `17:45:30.5`.
    """
    return call(
        "make_time",
        column_expression(hour),
        column_expression(minute),
        column_expression(second),
    )


def make_timestamp_ltz(
    years: ColumnOrName,
    months: ColumnOrName,
    days: ColumnOrName,
    hours: ColumnOrName,
    mins: ColumnOrName,
    secs: ColumnOrName,
    timezone: ColumnOrName | None = None,
) -> Column:
    """The timestamp with six numbers from year to second, or with a date and a time.

    In SQL, `make_timestamp(2024, 3, 9, 17, 45, 30.5, '+01:00')` gives `2024-03-09 16:45:30.5`.
    """
    return call(
        "make_timestamp_ltz",
        column_expression(years),
        column_expression(months),
        column_expression(days),
        column_expression(hours),
        column_expression(mins),
        column_expression(secs),
        *optional(timezone=(column_expression, timezone)),
    )


def minute(col: ColumnOrName) -> Column:
    """The minute of a time or a timestamp.

    In SQL, `minute('2024-03-09 17:45:30')` gives `45`.
    """
    return call("minute", column_expression(col))


def month(col: ColumnOrName) -> Column:
    """The month of a date, from 1 to 12.

    In SQL, `month('2024-03-09')` gives `3`.
    """
    return call("month", column_expression(col))


def monthname(col: ColumnOrName) -> Column:
    """The first three letters of a date's month.

    In SQL, `monthname('2024-03-09')` gives `Mar`.
    """
    return call("monthname", column_expression(col))


def months_between(date1: ColumnOrName, date2: ColumnOrName, roundOff: bool = True) -> Column:
    """The months from the second timestamp to the first, with 31 days to a partial month.

    In SQL, `months_between('2024-03-01', '2024-01-15')` gives `1.5483871`.
    """
    return call(
        "months_between",
        column_expression(date1),
        column_expression(date2),
        value_expression(roundOff),
    )


def next_day(date: ColumnOrName, dayOfWeek: str) -> Column:
    """The first later date that falls on a day of the week.

    In SQL, `next_day('2024-03-09', 'Sat')` gives `2024-03-16`.
    """
    return call("next_day", column_expression(date), value_expression(dayOfWeek))


def now() -> Column:
    """The instant at which the query started.

    In SQL, `current_timestamp() = now()` gives `true`.
    """
    return call("now")


def quarter(col: ColumnOrName) -> Column:
    """The quarter of a date, from 1 to 4.

    In SQL, `quarter('2024-04-01')` gives `2`.
    """
    return call("quarter", column_expression(col))


def second(col: ColumnOrName) -> Column:
    """The whole seconds of a time or a timestamp.

    In SQL, `second('2024-03-09 17:45:30.9')` gives `30`.
    """
    return call("second", column_expression(col))


def time_bucket(bucket_size: Column, ts: ColumnOrName, origin: Column | None = None) -> Column:
    """The start of the bucket of time that holds a timestamp. Buckets count from an origin.

    In SQL, `time_bucket(INTERVAL 15 MINUTES, TIMESTAMP '2024-03-09 17:40:00')` gives `2024-03-09
    17:30:00`.
    """
    return call(
        "time_bucket",
        value_expression(bucket_size),
        column_expression(ts),
        *optional(origin=(value_expression, origin)),
    )


def time_diff(unit: ColumnOrName, start: ColumnOrName, end: ColumnOrName) -> Column:
    """The whole units, from hours to microseconds, from one time to another.

    In SQL, `time_diff('HOUR', TIME '01:30', TIME '04:00')` gives `2`.
    """
    return call(
        "time_diff",
        column_expression(unit),
        column_expression(start),
        column_expression(end),
    )


def time_from_micros(col: ColumnOrName) -> Column:
    """The time some microseconds after midnight.

    In SQL, `time_from_micros(1500)` gives `00:00:00.0015`.
    """
    return call("time_from_micros", column_expression(col))


def time_from_millis(col: ColumnOrName) -> Column:
    """The time some milliseconds after midnight.

    In SQL, `time_from_millis(1500)` gives `00:00:01.5`.
    """
    return call("time_from_millis", column_expression(col))


def time_from_seconds(col: ColumnOrName) -> Column:
    """The time some seconds after midnight.

    In SQL, `time_from_seconds(61.5)` gives `00:01:01.5`.
    """
    return call("time_from_seconds", column_expression(col))


def time_to_micros(col: ColumnOrName) -> Column:
    """The microseconds since midnight.

    In SQL, `time_to_micros(TIME '00:01')` gives `60000000`.
    """
    return call("time_to_micros", column_expression(col))


def time_to_millis(col: ColumnOrName) -> Column:
    """The milliseconds since midnight.

    In SQL, `time_to_millis(TIME '00:01')` gives `60000`.
    """
    return call("time_to_millis", column_expression(col))


def time_to_seconds(col: ColumnOrName) -> Column:
    """The seconds since midnight, as a decimal.

    In SQL, `time_to_seconds(TIME '00:01')` gives `60.000000`.
    """
    return call("time_to_seconds", column_expression(col))


def time_trunc(unit: ColumnOrName, time: ColumnOrName) -> Column:
    """A time rounded down to a unit, from hours to microseconds.

    In SQL, `time_trunc('HOUR', TIME '01:30')` gives `01:00:00`.
    """
    return call("time_trunc", column_expression(unit), column_expression(time))


def timestamp_add(unit: str, quantity: ColumnOrName, ts: ColumnOrName) -> Column:
    """The timestamp that is a number of units later.

    In SQL, `timestampadd(HOUR, 36, '2024-03-09')` gives `2024-03-10 12:00:00`.
    """
    return call(
        "timestampadd",
        value_expression(unit),
        column_expression(quantity),
        column_expression(ts),
    )


def timestamp_diff(unit: str, start: ColumnOrName, end: ColumnOrName) -> Column:
    """The whole units from the first timestamp to the second, on the wall clock.

    In SQL, `timestampdiff(MONTH, '2024-01-15', '2024-03-14')` gives `1`.
    """
    return call(
        "timestampdiff",
        value_expression(unit),
        column_expression(start),
        column_expression(end),
    )


def timestamp_micros(col: ColumnOrName) -> Column:
    """The timestamp that is some microseconds after the start of 1970 in UTC.

    In SQL, `timestamp_micros(1500)` gives `1970-01-01 00:00:00.0015`.
    """
    return call("timestamp_micros", column_expression(col))


def timestamp_millis(col: ColumnOrName) -> Column:
    """The timestamp that is some milliseconds after the start of 1970 in UTC.

    In SQL, `timestamp_millis(1500)` gives `1970-01-01 00:00:01.5`.
    """
    return call("timestamp_millis", column_expression(col))


def timestamp_seconds(col: ColumnOrName) -> Column:
    """The timestamp that is some seconds after the start of 1970 in UTC.

    In SQL, `timestamp_seconds(90.5)` gives `1970-01-01 00:01:30.5`.
    """
    return call("timestamp_seconds", column_expression(col))


def to_date(col: ColumnOrName, format: str | None = None) -> Column:
    """A value as a date, read by a pattern if one is given.

    In SQL, `to_date('09/03/2024', 'dd/MM/yyyy')` gives `2024-03-09`.
    """
    return call("to_date", column_expression(col), *optional(format=(value_expression, format)))


def to_time(str: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    """The time that a string spells, by a pattern if there is one.

    In SQL, `to_time('17.45', 'HH.mm')` gives `17:45:00`.
    """
    return call("to_time", column_expression(str), *optional(format=(column_expression, format)))


def to_timestamp(col: ColumnOrName, format: str | None = None) -> Column:
    """A value as a timestamp, read by a pattern if one is given.

    In SQL, `to_timestamp('9 Mar 2024 5:30 PM', 'd MMM yyyy h:mm a')` gives `2024-03-09 17:30:00`.
    """
    return call(
        "to_timestamp",
        column_expression(col),
        *optional(format=(value_expression, format)),
    )


def to_timestamp_ltz(timestamp: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    """A value as a timestamp, read by a pattern if one is given.

    In SQL, `to_timestamp('9 Mar 2024 5:30 PM', 'd MMM yyyy h:mm a')` gives `2024-03-09 17:30:00`.
    """
    return call(
        "to_timestamp_ltz",
        column_expression(timestamp),
        *optional(format=(column_expression, format)),
    )


def to_timestamp_ntz(timestamp: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    """A value as a timestamp without a time zone, read by a pattern if one is given.

    In SQL, `to_timestamp_ntz('2024-03-09T17:30:00+02:00')` gives `2024-03-09 17:30:00`.
    """
    return call(
        "to_timestamp_ntz",
        column_expression(timestamp),
        *optional(format=(column_expression, format)),
    )


def to_unix_timestamp(timestamp: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    """The seconds from the start of 1970 in UTC to a date, a timestamp or a string.

    In SQL, `to_unix_timestamp('1970-01-02', 'yyyy-MM-dd')` gives `86400`.
    """
    return call(
        "to_unix_timestamp",
        column_expression(timestamp),
        *optional(format=(column_expression, format)),
    )


def to_utc_timestamp(timestamp: ColumnOrName, tz: Column | str) -> Column:
    """What clocks in UTC show when those in a time zone show the timestamp.

    In SQL, `to_utc_timestamp('2024-07-01 12:00:00', 'Asia/Tokyo')` gives `2024-07-01 03:00:00`.
    """
    return call("to_utc_timestamp", column_expression(timestamp), value_expression(tz))


def trunc(date: ColumnOrName, format: str) -> Column:
    """The first day of a date's year, quarter, month or week, or null for any other unit.

    In SQL, `trunc('2024-05-20', 'quarter')` gives `2024-04-01`.
    """
    return call("trunc", column_expression(date), value_expression(format))


def try_make_timestamp_ltz(
    years: ColumnOrName,
    months: ColumnOrName,
    days: ColumnOrName,
    hours: ColumnOrName,
    mins: ColumnOrName,
    secs: ColumnOrName,
    timezone: ColumnOrName | None = None,
) -> Column:
    """As `make_timestamp`, but null for parts that make no timestamp.

    In SQL, `try_make_timestamp(2024, 13, 1, 0, 0, 0)` gives `NULL`.
    """
    return call(
        "try_make_timestamp_ltz",
        column_expression(years),
        column_expression(months),
        column_expression(days),
        column_expression(hours),
        column_expression(mins),
        column_expression(secs),
        *optional(timezone=(column_expression, timezone)),
    )


def try_to_date(col: ColumnOrName, format: str | None = None) -> Column:
    """As `to_date`, but null for a string that cannot be read.

    In SQL, `try_to_date('2024-02-30')` gives `NULL`.
    """
    return call("try_to_date", column_expression(col), *optional(format=(value_expression, format)))


def try_to_time(str: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    """As `to_time`, but null for a string that is no time.

    In SQL, `try_to_time('noon')` gives `NULL`.
    """
    return call(
        "try_to_time",
        column_expression(str),
        *optional(format=(column_expression, format)),
    )


def try_to_timestamp(col: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    """As `to_timestamp`, but null for a string that cannot be read.

    In SQL, `try_to_timestamp('soon')` gives `NULL`.
    """
    return call(
        "try_to_timestamp",
        column_expression(col),
        *optional(format=(column_expression, format)),
    )


def unix_date(col: ColumnOrName) -> Column:
    """The days from the start of 1970 to a date.

    In SQL, `unix_date(DATE '1970-02-01')` gives `31`.
    """
    return call("unix_date", column_expression(col))


def unix_micros(col: ColumnOrName) -> Column:
    """The microseconds from the start of 1970 in UTC to a timestamp.

    In SQL, `unix_micros(TIMESTAMP '1970-01-01 00:00:01.5')` gives `1500000`.
    """
    return call("unix_micros", column_expression(col))


def unix_millis(col: ColumnOrName) -> Column:
    """The whole milliseconds from the start of 1970 in UTC to a timestamp.

    In SQL, `unix_millis(TIMESTAMP '1970-01-01 00:00:01.5')` gives `1500`.
    """
    return call("unix_millis", column_expression(col))


def unix_seconds(col: ColumnOrName) -> Column:
    """The whole seconds from the start of 1970 in UTC to a timestamp.

    In SQL, `unix_seconds(TIMESTAMP '1970-01-01 00:01:30.5')` gives `90`.
    """
    return call("unix_seconds", column_expression(col))


def weekday(col: ColumnOrName) -> Column:
    """The day of the week, from 0 for Monday to 6 for Sunday.

    In SQL, `weekday('2024-03-09')` gives `5`.
    """
    return call("weekday", column_expression(col))


def weekofyear(col: ColumnOrName) -> Column:
    """The ISO 8601 week of a date: week 1 holds the year's first Thursday.

    In SQL, `weekofyear('2021-01-03')` gives `53`.
    """
    return call("weekofyear", column_expression(col))


def window_time(windowColumn: ColumnOrName) -> Column:
    """The last microsecond of a window of time.

    In SQL, `window_time(named_struct('start', now(), 'end', now())) < now()` gives `true`.
    """
    return call("window_time", column_expression(windowColumn))


def year(col: ColumnOrName) -> Column:
    """The year of a date.

    In SQL, `year('2024-03-09')` gives `2024`.
    """
    return call("year", column_expression(col))
