"""The types and values that pass to and from pandas. These run under pandas 2 and 3."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from firesteel.errors import PySparkException

PANDAS_3 = int(pd.__version__.split(".")[0]) >= 3
UNIT = "us" if PANDAS_3 else "ns"
TEXT = "str" if PANDAS_3 else "object"
NOON = dt.datetime(2024, 7, 1, 12)


@pytest.mark.parametrize(
    ("column", "data_type", "values"),
    [
        (pd.Series([1, 2], dtype="int8"), "tinyint", [1, 2]),
        (pd.Series([1, 255], dtype="uint8"), "bigint", [1, 255]),
        (pd.Series([1, None], dtype="Int32"), "int", [1, None]),
        (pd.Series([1, None], dtype="int64[pyarrow]"), "bigint", [1, None]),
        (pd.Series([1.5, np.nan], dtype="float32"), "float", [1.5, None]),
        (pd.Series([True, None]), "boolean", [True, None]),
        (pd.Series(["a", np.nan]), "string", ["a", None]),
        (pd.Series(["a", None, "a"], dtype="category"), "string", ["a", None, "a"]),
        (pd.Series([1, "x"]), "string", ["1", "x"]),
        (pd.Series([None, None]), "void", [None, None]),
        (pd.Series([Decimal("10.25"), None]), "decimal(4,2)", [Decimal("10.25"), None]),
        (pd.Series([NOON.date(), None]), "date", [NOON.date(), None]),
        (pd.Series([NOON, None], dtype="datetime64[ns]"), "timestamp", [NOON, None]),
        (pd.Series([NOON], dtype="datetime64[s]"), "timestamp", [NOON]),
        (pd.Series([NOON]).dt.tz_localize("Europe/Paris"), "timestamp", [NOON.replace(hour=10)]),
        (pd.Series([dt.timedelta(1), None]), "interval day to second", [dt.timedelta(1), None]),
        (pd.Series([[1], None]), "array<bigint>", [[1], None]),
        (pd.Series([{"x": 1}, None]), "struct<x:bigint>", [(1,), None]),
    ],
)
def test_a_column_gets_pysparks_type(spark, column, data_type, values):
    frame = spark.createDataFrame(pd.DataFrame({"v": column}))
    assert frame.dtypes == [("v", data_type)]
    assert [row.v for row in frame.collect()] == values


@pytest.mark.parametrize(
    ("column", "data_type", "values"),
    [
        ([1.0, np.nan], "int", [1, None]),
        ([1, 2], "double", [1.0, 2.0]),
        ([1, 2], "string", ["1", "2"]),
        (pd.Categorical(["a", None]), "string", ["a", None]),
        ([NOON], "date", [NOON.date()]),
        ([NOON], "timestamp_ntz", [NOON]),
        ([None], "timestamp", [None]),
        ([np.nan], "string", [None]),
        ([np.nan], "date", [None]),
        ([[NOON]], "array<timestamp>", [[NOON]]),
        ([{"a": 1}, {"b": 2}], "map<string,int>", [{"a": 1}, {"b": 2}]),
        ([{"y": 1, "x": 2}], "struct<x:int,y:int>", [(2, 1)]),
    ],
)
def test_a_schema_converts_by_position(spark, column, data_type, values):
    frame = spark.createDataFrame(pd.DataFrame({"other": column}), f"v {data_type}")
    assert frame.dtypes == [("v", data_type)]
    assert [row.v for row in frame.collect()] == values


@pytest.mark.parametrize(
    ("column", "schema", "condition"),
    [
        ([1.5], "a int", "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME"),
        (["x"], "a int", "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME"),
        ([300], "a byte", "VALUE_OUT_OF_BOUNDS"),
        ([1], "a int, b int", "FIELD_STRUCT_LENGTH_MISMATCH"),
        (["a", None], "a string not null", "FIELD_NOT_NULLABLE_WITH_NAME"),
        (pd.period_range("2020", periods=1, freq="M"), None, "UNSUPPORTED_DATA_TYPE"),
        ([], None, "CANNOT_INFER_EMPTY_SCHEMA"),
    ],
)
def test_values_that_do_not_fit_are_refused(spark, column, schema, condition):
    with pytest.raises(PySparkException) as caught:
        spark.createDataFrame(pd.DataFrame({"a": column}), schema)
    assert caught.value.getCondition() == condition


def test_labels_become_text_and_the_index_is_dropped(spark):
    table = pd.DataFrame([[1, 2, 3]], columns=[0, "a", "a"], index=["row"])
    assert spark.createDataFrame(table).toPandas().columns.tolist() == ["0", "a", "a"]
    assert spark.createDataFrame(table, ["x", "y", "z"]).first().asDict() == {
        "x": 1,
        "y": 2,
        "z": 3,
    }
    assert spark.createDataFrame(table[[]]).toPandas().shape == (1, 0)


@pytest.mark.parametrize(
    ("data_type", "value", "dtype", "dtype_with_null"),
    [
        ("tinyint", 1, "int8", "float64"),
        ("int", 1, "int32", "float64"),
        ("bigint", 1, "int64", "float64"),
        ("float", 1.5, "float32", "float32"),
        ("boolean", True, "bool", "object"),
        ("string", "é", TEXT, TEXT),
        ("binary", b"a", "object", "object"),
        ("decimal(5,2)", Decimal("1.50"), "object", "object"),
        ("date", NOON.date(), "object", "object"),
        ("time", NOON.time(), "object", "object"),
        ("timestamp", NOON, *[f"datetime64[{UNIT}]"] * 2),
        ("timestamp_ntz", NOON, *[f"datetime64[{UNIT}]"] * 2),
        ("interval day to second", dt.timedelta(1), *[f"timedelta64[{UNIT}]"] * 2),
        ("map<string,int>", {"a": 1}, "object", "object"),
        ("struct<at:timestamp>", {"at": NOON}, "object", "object"),
    ],
)
def test_a_result_gets_pysparks_dtype(spark, data_type, value, dtype, dtype_with_null):
    frame = spark.createDataFrame([(1, value), (2, None)], f"n int, v {data_type}")
    both, first, empty = (frame.where(f"n <= {n}").toPandas().v for n in (2, 1, 0))
    assert (both.dtype, first.dtype, empty.dtype) == (dtype_with_null, dtype, dtype)
    assert both[0] == first[0] == value
    assert both.isna().tolist() == [False, True]


def test_arrays_become_numpy_arrays(spark):
    frame = spark.createDataFrame([([1, 2], [NOON], [{"a": 1}])], ["n", "at", "maps"])
    row = frame.toPandas().iloc[0]
    assert [type(value) for value in row] == [np.ndarray] * 3
    assert [value.tolist() for value in row] == [[1, 2], [pd.Timestamp(NOON)], [{"a": 1}]]


def test_an_empty_map_of_no_type_is_a_dict(spark):
    assert spark.sql("SELECT map() AS v").toPandas().v.tolist() == [{}]


def test_naive_timestamps_are_on_the_sessions_clock(spark):
    spark.conf.set("spark.sql.session.timeZone", "America/New_York")
    repeated = dt.datetime(2024, 11, 3, 1, 30)
    table = pd.DataFrame({"at": [NOON, repeated], "list": [[NOON], None]})
    for schema in (None, "at timestamp, list array<timestamp>"):
        frame = spark.createDataFrame(table, schema)
        in_utc = NOON.replace(hour=16)
        assert frame.collect() == [(in_utc, [in_utc]), (repeated.replace(hour=6), None)]
        back = frame.toPandas()
        assert back["at"].tolist() == [NOON, repeated]
        assert back["list"][0].tolist() == [NOON]


def test_a_large_frame_comes_back_equal(spark):
    rng = np.random.default_rng(5)
    rows = 30_000
    table = pd.DataFrame(
        {
            "n": np.arange(rows),
            "x": np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows)),
            "text": rng.choice(["", "short", "a text that is longer than a view"], rows),
            "flag": rng.random(rows) < 0.5,
            "at": pd.date_range("2020", periods=rows, freq="min", unit=UNIT),
        }
    )
    frame = spark.createDataFrame(table)
    pd.testing.assert_frame_equal(frame.toPandas(), table)
    thirds = table[::3].reset_index(drop=True)
    pd.testing.assert_frame_equal(frame.where("n % 3 = 0").toPandas(), thirds)
    pd.testing.assert_frame_equal(spark.createDataFrame(table[::3]).toPandas(), thirds)
