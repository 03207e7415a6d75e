"""Data types, Row and the exception classes, as Python objects."""

import copy
import pickle

import pytest

from firesteel import errors
from firesteel.sql import types as T
from firesteel.sql.types import Row

SPELLINGS = [
    (T.NullType(), "NullType()", "void", "void"),
    (T.BooleanType(), "BooleanType()", "boolean", "boolean"),
    (T.ByteType(), "ByteType()", "tinyint", "byte"),
    (T.ShortType(), "ShortType()", "smallint", "short"),
    (T.IntegerType(), "IntegerType()", "int", "integer"),
    (T.LongType(), "LongType()", "bigint", "long"),
    (T.FloatType(), "FloatType()", "float", "float"),
    (T.DoubleType(), "DoubleType()", "double", "double"),
    (T.DecimalType(), "DecimalType(10,0)", "decimal(10,0)", "decimal(10,0)"),
    (T.StringType(), "StringType()", "string", "string"),
    (T.BinaryType(), "BinaryType()", "binary", "binary"),
    (T.DateType(), "DateType()", "date", "date"),
    (T.TimeType(3), "TimeType(3)", "time(3)", "time(3)"),
    (T.TimestampType(), "TimestampType()", "timestamp", "timestamp"),
    (T.TimestampNTZType(), "TimestampNTZType()", "timestamp_ntz", "timestamp_ntz"),
    (T.DayTimeIntervalType(), "DayTimeIntervalType(0, 3)", *["interval day to second"] * 2),
    (T.YearMonthIntervalType(1), "YearMonthIntervalType(1, 1)", *["interval month"] * 2),
]
NESTED = (
    T.StructType()
    .add("a b", T.ArrayType(T.IntegerType(), False), False, {"comment": "it's"})
    .add("m", T.MapType(T.StringType(), T.StructType().add("x", "decimal(5,2)")))
)


@pytest.mark.parametrize(("data_type", "shown", "simple", "json"), SPELLINGS)
def test_each_type_is_spelled_and_read_back(data_type, shown, simple, json):
    assert (repr(data_type), data_type.simpleString()) == (shown, simple)
    assert data_type.json() == f'"{json}"'
    assert T.DataType.fromDDL(simple) == data_type
    assert T.StructType().add("a", json)["a"].dataType == data_type
    assert hash(pickle.loads(pickle.dumps(data_type))) == hash(data_type)


def test_a_schema_survives_json_and_the_engine(spark):
    assert T.StructType.fromJson(NESTED.jsonValue()) == NESTED == copy.deepcopy(NESTED)
    assert spark.createDataFrame([], NESTED).select("*").schema == NESTED
    assert NESTED.toNullable() != NESTED


def test_a_schema_prints_as_a_tree_and_as_sql():
    assert NESTED.treeString().splitlines() == [
        "root",
        " |-- a b: array (nullable = false)",
        " |    |-- element: integer (containsNull = false)",
        " |-- m: map (nullable = true)",
        " |    |-- key: string",
        " |    |-- value: struct (valueContainsNull = true)",
        " |    |    |-- x: decimal(5,2) (nullable = true)",
    ]
    assert len(NESTED.treeString(1).splitlines()) == 3
    assert NESTED.toDDL() == (
        r"`a b` ARRAY<INT> NOT NULL COMMENT 'it\'s',m MAP<STRING, STRUCT<x: DECIMAL(5,2)>>"
    )


def test_fields_are_found_by_name_position_and_slice():
    assert NESTED["m"] is NESTED[1] is NESTED[-1]
    assert NESTED[:1].fieldNames() == ["a b"]
    for key, error in [("absent", KeyError), (2, IndexError), (1.0, TypeError)]:
        with pytest.raises(error):
            NESTED[key]


def test_a_type_that_the_engine_lacks_is_named(spark):
    lacking = T.VarcharType(3)
    with pytest.raises(errors.UnsupportedOperationException) as caught:
        spark.createDataFrame([], T.StructType().add("a", lacking))
    assert lacking.simpleString() in str(caught.value)


def test_a_row_is_a_tuple_with_names():
    row = Row(name="Ada", pets=[Row(kind="cat")])
    assert (row.name, row["name"], row[0], row[:1]) == ("Ada", "Ada", "Ada", ("Ada",))
    assert repr(row) == "Row(name='Ada', pets=[Row(kind='cat')])"
    assert row.asDict(recursive=True) == {"name": "Ada", "pets": [{"kind": "cat"}]}
    assert ("name" in row, "Ada" in row, hasattr(row, "age")) == (True, False, False)
    assert pickle.loads(pickle.dumps(row)).pets[0].kind == "cat"
    with pytest.raises(RuntimeError, match="READ_ONLY"):
        row.name = "Grace"


def test_a_row_of_names_makes_rows():
    person = Row("name", "age")
    assert repr(copy.copy(person)) == "<Row('name', 'age')>"
    assert person("Ada", 36).asDict() == {"name": "Ada", "age": 36}
    with pytest.raises(ValueError, match="TOO_MANY_VALUES"):
        person("Ada", 36, "more")


def test_an_engine_error_carries_its_condition_through_pickling(spark):
    with pytest.raises(errors.ArithmeticException) as caught:
        spark.range(1).selectExpr("1 / id").collect()
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.getCondition(), error.getSqlState()) == ("DIVIDE_BY_ZERO", "22012")
    assert str(error).count("[DIVIDE_BY_ZERO]") == 1
    with pytest.warns(FutureWarning):
        assert error.getErrorClass() == "DIVIDE_BY_ZERO"
