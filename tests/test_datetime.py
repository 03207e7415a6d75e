"""The datetime functions and casts as Python calls them."""

import random
from datetime import date, datetime, timedelta

import pytest

from firesteel.errors import NumberFormatException, PySparkValueError
from firesteel.sql import functions as F


@pytest.fixture
def parts(spark):
    return spark.sql("SELECT 2024 AS y, 3 AS n, '+01:00' AS zone, TIMESTAMP_NTZ '2024-03-09' AS t")


def text_of(frame, column):
    return frame.select(column.cast("string")).first()[0]


def test_make_timestamp_takes_a_zone_after_six_numbers(parts):
    made = F.make_timestamp("y", "n", "n", "n", "n", "n", timezone="zone")
    assert text_of(parts, made) == "2024-03-03 02:03:03"


def test_make_timestamp_refuses_numbers_together_with_a_date():
    with pytest.raises(PySparkValueError):
        F.make_timestamp("y", date="t")


def test_parts_left_out_of_an_interval_are_zero(parts):
    assert parts.select(F.make_dt_interval(hours="n")).first()[0] == timedelta(hours=3)


def test_convert_timezone_starts_from_the_sessions_zone_without_a_source(parts):
    converted = F.convert_timezone(None, F.col("zone"), "t")
    assert parts.select(converted).first()[0] == datetime(2024, 3, 9, 1)


def test_unix_timestamp_without_arguments_is_the_start_of_the_query(parts):
    assert parts.select(F.unix_timestamp() - F.unix_seconds(F.current_timestamp())).first()[0] == 0


def test_a_date_moves_by_python_numbers_and_timedeltas(parts):
    day = F.to_date("t")
    row = parts.select(day + 1, F.date_sub(day, "n")).first()
    assert tuple(row) == (date(2024, 3, 10), date(2024, 3, 6))
    assert text_of(parts, day + timedelta(hours=36)) == "2024-03-10 12:00:00"


def test_a_failed_cast_names_the_first_malformed_value(spark):
    frame = spark.createDataFrame([("1",), (None,), ("it's",), ("x",)], "s string")
    with pytest.raises(NumberFormatException) as raised:
        frame.select(F.col("s").cast("int")).collect()
    assert raised.value.getMessageParameters()["expression"] == r"'it\'s'"


def test_legacy_patterns_read_what_they_write_and_survive_noise(spark):
    spark.conf.set("spark.sql.legacy.timeParserPolicy", "LEGACY")
    moments = spark.range(2000).selectExpr(
        "timestamp_millis(id * 7654321987 - 9000000000000) AS at"
    )
    for day in ("yyyy-MM-dd", "YYYY ww u", "yyyy D", "yyyy MMM W EEEE", "yyyyMMF E"):
        pattern = f"'{day} h:m:s.S a'"
        changed = moments.where(f"to_timestamp(date_format(at, {pattern}), {pattern}) <> at")
        assert changed.count() == 0

    draw = random.Random(7)
    numbers = ["0", "1", "-1", "12", "99", "2147483647", "-2147483647", "5881580", "300000000"]
    rows = [
        (" ".join(draw.choices(numbers, k=4)), " ".join(draw.sample("yYMwWDdFuHkKhmsS", 4)))
        for _ in range(3000)
    ]
    noise = spark.createDataFrame(rows, "text string, pattern string")
    parsed = noise.selectExpr("count(try_to_timestamp(text, pattern))").first()[0]
    assert 0 < parsed < len(rows)
