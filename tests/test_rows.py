"""createDataFrame from Python values, collect, and Python values as literals."""

import array
import collections
import dataclasses
import datetime as dt
import gc
import random
import time
from decimal import Decimal

import numpy as np
import pytest

from firesteel.errors import PySparkException
from firesteel.sql import Row
from firesteel.sql import functions as F
from firesteel.sql import types as T

Point = collections.namedtuple("Point", "y x")


@dataclasses.dataclass
class Pet:
    name: str
    age: int


@pytest.mark.parametrize(
    ("value", "inferred"),
    [
        (True, "boolean"),
        (-(2**63), "bigint"),
        (1.5, "double"),
        ("a text that is longer than a view, é", "string"),
        (b"\x00\xff", "binary"),
        (Decimal("-12345678901234567890.5"), "decimal(38,18)"),
        (dt.date(1, 1, 1), "date"),
        (dt.time(23, 59, 59, 999_999), "time(6)"),
        (dt.datetime(9999, 12, 31, 23, 59, 59, 999_999), "timestamp"),
        (dt.datetime(1969, 12, 31, 23, 59, 59, 1), "timestamp"),
        (dt.timedelta(days=-3, microseconds=7), "interval day to second"),
        ([[1, None], None, []], "array<array<bigint>>"),
        ({"a": None, "b": [1.0]}, "map<string,array<double>>"),
        (Row(b=1, a=Row(c="x")), "struct<b:bigint,a:struct<c:string>>"),
        ((1, "x"), "struct<_1:bigint,_2:string>"),
    ],
)
def test_a_value_keeps_its_type_and_comes_back_equal(spark, value, inferred):
    frame = spark.createDataFrame([(None,), (value,)], ["v"])
    assert frame.dtypes == [("v", inferred)]
    assert frame.collect() == [(None,), (value,)]


@pytest.mark.parametrize(
    ("data", "schema", "expected"),
    [
        ([[1, "a"]], None, "[Row(_1=1, _2='a')]"),
        ([(1, "a")], ["n"], "[Row(n=1, _2='a')]"),
        ([(1, "a")], ("n", "n"), "[Row(n=1, n='a')]"),
        ([Point(1, 2)], None, "[Row(y=1, x=2)]"),
        ([Pet("Rex", 3)], None, "[Row(age=3, name='Rex')]"),
        ([{"c": 1, "b": 2}, {"a": 3}], None, "[Row(b=2, c=1, a=None), Row(b=None, c=None, a=3)]"),
        ([{"b": 1, "a": 2}], ["x", "y"], "[Row(x=2, y=1)]"),
        ([{"b": 1, "other": 2}], "a int, b int", "[Row(a=None, b=1)]"),
        ([Row(b=1, a=2)], "a int, b int", "[Row(a=1, b=2)]"),
        ([(1,), ("x",), (True,)], None, "[Row(_1='1'), Row(_1='x'), Row(_1='true')]"),
        ([1, None], "int", "[Row(value=1), Row(value=None)]"),
        (range(1), T.LongType(), "[Row(value=0)]"),
        (zip([1], "a", strict=True), None, "[Row(_1=1, _2='a')]"),
        ([(array.array("h", [1]), bytearray(b"a"))], None, "[Row(_1=[1], _2=b'a')]"),
        ([Decimal("1.005")], "decimal(5,2)", "[Row(value=Decimal('1.01'))]"),
        ([Decimal("NaN")], "decimal(5,2)", "[Row(value=None)]"),
        ([()], None, "[Row()]"),
        ([], "a int", "[]"),
    ],
)
def test_rows_and_schemas_of_every_form(spark, data, schema, expected):
    assert repr(spark.createDataFrame(data, schema).collect()) == expected


@pytest.mark.parametrize(
    ("data", "schema", "condition"),
    [
        ([], None, "CANNOT_INFER_EMPTY_SCHEMA"),
        ([1], None, "CANNOT_INFER_SCHEMA_FOR_TYPE"),
        ([({1},)], None, "CANNOT_INFER_TYPE_FOR_FIELD"),
        ([(np.float64(1),)], None, "CANNOT_INFER_TYPE_FOR_FIELD"),
        ([(None, 1)], None, "CANNOT_DETERMINE_TYPE"),
        ([([],)], None, "CANNOT_DETERMINE_TYPE"),
        ([(1,), (1.5,)], None, "CANNOT_MERGE_TYPE"),
        ([([1],), ("a",)], None, "CANNOT_MERGE_TYPE"),
        ([(1,)], ["a", "b"], "AXIS_LENGTH_MISMATCH"),
        ([(1,)], "a double", "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME"),
        ([(True,)], "a int", "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME"),
        ([1], "a int", "FIELD_DATA_TYPE_UNACCEPTABLE"),
        ([(1, 2)], "a int", "FIELD_STRUCT_LENGTH_MISMATCH"),
        ([((1, 2),)], "a struct<b:int>", "FIELD_STRUCT_LENGTH_MISMATCH_WITH_NAME"),
        ([(None,)], "a int not null", "FIELD_NOT_NULLABLE_WITH_NAME"),
        ([({None: 1},)], "a map<int,int>", "FIELD_NOT_NULLABLE_WITH_NAME"),
        ([(128,)], "a byte", "VALUE_OUT_OF_BOUNDS"),
        ([(2**63,)], None, "VALUE_OUT_OF_BOUNDS"),
        ([Decimal("999.995")], "decimal(5,2)", "NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION"),
        ([(1,)], 5, "NOT_EXPECTED_TYPE"),
    ],
)
def test_bad_rows_are_refused_at_once(spark, data, schema, condition):
    with pytest.raises(PySparkException) as caught:
        spark.createDataFrame(data, schema)
    assert caught.value.getCondition() == condition


def test_an_error_says_where_the_value_is(spark):
    with pytest.raises(TypeError, match=r"field b in element in array field a: IntegerType\(\)"):
        spark.createDataFrame([([("x",)],)], "a array<struct<b:int>>")


def test_without_verification_a_value_of_another_class_is_null(spark):
    frame = spark.createDataFrame([(1, 2.0)], "a double, b int", verifySchema=False)
    assert frame.collect() == [(None, None)]


def test_a_value_that_contains_itself_is_refused(spark):
    endless = []
    endless.append(endless)
    with pytest.raises(RecursionError):
        spark.createDataFrame([(endless,)])


def test_many_rows_come_back_in_order(spark):
    rng = random.Random(3)

    def maybe(value):
        return value if rng.random() < 0.8 else None

    rows = [
        (n, maybe("x" * rng.randrange(20)), maybe([maybe((n, maybe({n: rng.random()})))] * (n % 3)))
        for n in range(20_000)
    ]
    frame = spark.createDataFrame(rows, ["n", "text", "nested"])
    assert frame.collect() == rows
    assert frame.where("n % 7 = 0").collect() == rows[::7]
    assert gc.isenabled()


def test_collected_rows_are_independent(spark):
    first, second = spark.range(2).collect()
    assert type(first) is Row
    first.__fields__ = ["renamed"]
    assert (first.renamed, second.id) == (0, 1)


@pytest.mark.parametrize("zone", ["America/New_York", "Australia/Lord_Howe", "Asia/Kolkata"])
def test_naive_datetimes_are_in_the_zone_of_the_process(spark, local_zone, zone):
    local_zone(zone)
    start = int(dt.datetime(2024, 1, 1, tzinfo=dt.UTC).timestamp())
    seconds = range(start, start + 366 * 86_400, 5 * 3600)
    clocks = [dt.datetime.fromtimestamp(second) for second in seconds]
    aware = [dt.datetime.fromtimestamp(second, dt.UTC) for second in seconds]
    assert [row.value for row in spark.createDataFrame(aware, "timestamp").collect()] == clocks

    pairs = zip(clocks, seconds, strict=True)
    unambiguous = {
        c: s for c, s in pairs if c.timestamp() == c.replace(fold=1 - c.fold).timestamp()
    }
    stored = spark.createDataFrame(list(unambiguous), "timestamp").selectExpr("cast(value AS long)")
    assert [row[0] for row in stored.collect()] == list(unambiguous.values())
    assert spark.createDataFrame(clocks, "timestamp_ntz").first().value == clocks[0]
    literal = spark.range(1).select(F.lit(clocks[0]).cast("long")).first()[0]
    assert literal == time.mktime(clocks[0].timetuple())


@pytest.mark.parametrize(
    ("value", "data_type"),
    [
        (1, "int"),
        (2**31, "bigint"),
        (Decimal("1.50"), "decimal(3,2)"),
        (Decimal("0.001"), "decimal(3,3)"),
        (Decimal("1E+3"), "decimal(4,0)"),
        (b"a", "binary"),
        (dt.timedelta(days=1), "interval day to second"),
        (np.int8(1), "tinyint"),
        (np.int64(1), "bigint"),
        (np.float32(1.5), "float"),
        (np.datetime64("2020-01-01T01:02:03", "ns"), "timestamp"),
    ],
)
def test_a_literal_has_sparks_type(spark, value, data_type):
    frame = spark.range(1).select(F.lit(value).alias("v"))
    assert frame.dtypes == [("v", data_type)]
    assert np.array(frame.first().v, getattr(value, "dtype", object)) == value


@pytest.mark.parametrize("value", [(1, 2), {"a": 1}, 2**64, Decimal("NaN"), object()])
def test_other_values_are_not_literals(value):
    with pytest.raises(PySparkException, match=r"UNSUPPORTED_FEATURE\.LITERAL_TYPE"):
        F.lit(value)
