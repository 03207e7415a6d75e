"""What becomes of a row UDF's result when it is not of the declared type."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pytest

from firesteel.errors import PythonException
from firesteel.sql import Row
from firesteel.sql import functions as F


@dataclass
class Pair:
    a: int
    b: int


def results(spark, cases, use_arrow):
    udfs = [F.udf(lambda _, v=value: v, name, useArrow=use_arrow) for name, value, *_ in cases]
    return list(spark.range(1).select([udf("id") for udf in udfs]).first())


WITH_ARROW = [
    ("int", 1.5, 1),
    ("int", "12", 12),
    ("int", np.int64(3), 3),
    ("int", Decimal("1.5"), 1),
    ("double", 1, 1.0),
    ("double", True, 1.0),
    ("double", np.float32(0.5), 0.5),
    ("boolean", 1, True),
    ("boolean", np.True_, True),
    ("string", True, "true"),
    ("string", [1, "a"], "[1, 'a']"),
    ("string", 1e20, "1e+20"),
    ("decimal(5,2)", Decimal("1.245"), Decimal("1.24")),
    ("decimal(5,2)", Decimal("NaN"), None),
    ("date", dt.datetime(2020, 1, 2, 3), dt.date(2020, 1, 2)),
    ("array<int>", (1, 2), [1, 2]),
    ("array<int>", np.array([1, 2]), [1, 2]),
    ("array<double>", [1, 2.5], [1.0, 2.5]),
    ("a int, b int", Pair(1, 2), Row(a=1, b=2)),
    ("a int, b string", {"b": 2, "c": 3}, Row(a=None, b="2")),
]
WITHOUT_ARROW = [
    ("boolean", 1, None),
    ("tinyint", 300, 44),
    ("int", 2**40, 0),
    ("int", True, None),
    ("int", 1.5, None),
    ("long", 2**70, None),
    ("double", 1, None),
    ("string", 1e20, "1.0E20"),
    ("string", [1, "a", None, 1.5], "[1, a, null, 1.5]"),
    ("string", {"a": 1}, "{a=1}"),
    ("binary", "12", b"12"),
    ("decimal(5,2)", Decimal("1.245"), Decimal("1.25")),
    ("decimal(5,2)", 1, None),
    ("array<int>", (1, "a"), [1, None]),
    ("map<string,int>", [1], None),
    ("a int, b int", Row(b=1, a=2), Row(a=1, b=2)),
    ("a int, b int", [1, "a"], Row(a=1, b=None)),
]


@pytest.mark.parametrize(("use_arrow", "cases"), [(True, WITH_ARROW), (False, WITHOUT_ARROW)])
def test_results_are_coerced_as_in_spark(spark, placement, use_arrow, cases):
    assert results(spark, cases, use_arrow) == [expected for *_, expected in cases]


@pytest.mark.parametrize(
    "case",
    [
        ("int", 2**40),
        ("int", True),
        ("int", "twelve"),
        ("int", float("nan")),
        ("decimal(5,2)", 1),
        ("decimal(5,2)", Decimal("12345.6")),
        ("array<int>", 1),
        ("a int, b int", (1, 2, 3)),
        ("binary", "text"),
    ],
)
def test_with_arrow_a_result_that_does_not_fit_is_an_error(spark, case):
    with pytest.raises(PythonException):
        results(spark, [case], True)


def test_a_setting_and_registration_turn_arrow_off(spark):
    one = spark.range(1)
    assert one.select(F.udf(lambda x: x, "double")("id")).first()[0] == 0.0
    assert one.select(spark.udf.register("f", lambda x: x, "double")("id")).first()[0] is None
    spark.conf.set("spark.sql.execution.pythonUDF.arrow.enabled", False)
    assert one.select(F.udf(lambda x: x, "double")("id")).first()[0] is None


def test_a_nested_call_gets_the_inner_result_before_any_coercion(spark):
    inner, outer = F.udf(lambda x: x + 1), F.udf(lambda x: x * 2)
    assert spark.range(1).select(outer(inner("id"))).first()[0] == "2"
