"""Dates and timestamps."""

from benchmarks.operators.case import expression

LAYOUT = "%d/%m/%Y %H:%M"
STANDARD = "%Y-%m-%d %H:%M:%S"

CASES = [
    expression(
        "a date's fields",
        "year(day) + month(day) + day(day)",
        polars=(
            lambda pl: pl.col("day").dt.year() + pl.col("day").dt.month() + pl.col("day").dt.day()
        ),
        by="sum",
    ),
    expression(
        "a timestamp's fields",
        "year(moment) + hour(moment)",
        "year(moment::timestamp) + hour(moment::timestamp)",
        lambda pl: pl.col("moment").dt.year() + pl.col("moment").dt.hour(),
        by="sum",
    ),
    expression(
        "the hour in New York",
        "hour(from_utc_timestamp(moment, 'America/New_York'))",
        "hour(moment at time zone 'America/New_York')",
        lambda pl: pl.col("moment").dt.convert_time_zone("America/New_York").dt.hour().cast(int),
        by="sum",
    ),
    expression(
        "date_trunc",
        "date_trunc('month', moment)",
        "date_trunc('month', moment::timestamp)",
        lambda pl: pl.col("moment").dt.truncate("1mo"),
    ),
    expression(
        "to_date",
        "to_date(moment)",
        "moment::timestamp::date",
        lambda pl: pl.col("moment").dt.date(),
    ),
    expression(
        "add_months",
        "add_months(day, tiny)",
        "day + to_months(tiny)",
        lambda pl: pl.col("day").dt.offset_by(pl.format("{}mo", "tiny")),
    ),
    expression(
        "datediff",
        "datediff(moment, day)",
        "moment::timestamp::date - day",
        lambda pl: (pl.col("moment").dt.date() - pl.col("day")).dt.total_days(),
        by="sum",
    ),
    expression(
        "date_format, as a DataFrame",
        "date_format(moment, 'dd/MM/yyyy HH:mm')",
        f"strftime(moment::timestamp, '{LAYOUT}')",
        lambda pl: pl.col("moment").dt.strftime(LAYOUT),
        lambda F: F.date_format("moment", "dd/MM/yyyy HH:mm"),
    ),
    expression(
        "to_timestamp with a pattern",
        "to_timestamp(moment_text, 'yyyy-MM-dd HH:mm:ss')",
        f"strptime(moment_text, '{STANDARD}')",
        lambda pl: pl.col("moment_text").str.to_datetime(STANDARD, cache=False),
    ),
    expression(
        "parsing in New York",
        "to_utc_timestamp(moment_text, 'America/New_York')",
        "moment_text::timestamp at time zone 'America/New_York'",
        lambda pl: (
            pl.col("moment_text")
            .str.to_datetime(STANDARD, cache=False)
            .dt.replace_time_zone("America/New_York", ambiguous="earliest", non_existent="null")
        ),
    ),
]
