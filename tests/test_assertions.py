"""`assertDataFrameEqual` and `assertSchemaEqual`."""

import pytest

from firesteel.errors import PySparkAssertionError
from firesteel.sql.types import StructType
from firesteel.testing import assertDataFrameEqual, assertSchemaEqual


def verdict(check, *sides, **options):
    try:
        check(*sides, **options)
    except PySparkAssertionError as error:
        return error.getCondition()
    return "equal"


ROWS = [(1, 1.0), (2, float("nan"))]


@pytest.mark.parametrize(
    ("rows", "schema", "options", "expected"),
    [
        (ROWS[::-1], "a int, b double", {}, "equal"),
        (ROWS[::-1], "a int, b double", {"checkRowOrder": True}, "DIFFERENT_ROWS"),
        (ROWS[:1], "a int, b double", {}, "DIFFERENT_ROWS"),
        ([(1, 1.000001), ROWS[1]], "a int, b double", {}, "equal"),
        ([(1, 1.000001), ROWS[1]], "a int, b double", {"rtol": 0}, "DIFFERENT_ROWS"),
        (ROWS, "a long, b double", {}, "DIFFERENT_SCHEMA"),
        (ROWS, "a long, b double", {"ignoreColumnType": True}, "equal"),
        (ROWS, "x int, y double", {"ignoreColumnName": True}, "equal"),
        ([row[::-1] for row in ROWS], "b double, a int", {"ignoreColumnOrder": True}, "equal"),
    ],
)
def test_frames_are_compared_as_the_options_say(spark, rows, schema, options, expected):
    sides = spark.createDataFrame(ROWS, "a int, b double"), spark.createDataFrame(rows, schema)
    assert verdict(assertDataFrameEqual, *sides, **options) == expected


def test_the_error_holds_the_rows_that_differ(spark):
    with pytest.raises(PySparkAssertionError) as raised:
        assertDataFrameEqual(spark.range(3), [(0,), (5,), (6,)], includeDiffRows=True, maxErrors=1)
    assert raised.value.data == [((1,), (5,))]


def test_nullability_counts_only_on_request():
    sides = StructType.fromDDL("s struct<a: int not null>"), StructType.fromDDL("s struct<a: int>")
    assert verdict(assertSchemaEqual, *sides) == "equal"
    assert verdict(assertSchemaEqual, *sides, ignoreNullable=False) == "DIFFERENT_SCHEMA"
