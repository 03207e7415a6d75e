"""Arrow tables and streams, and NumPy arrays, in and out."""

import datetime as dt
import gc
from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa
import pytest

NOON = dt.datetime(2024, 7, 1, 12)
SHARED = [
    *(pa.array([1, None, 3], kind) for kind in ["int8", "int16", "int32", "int64", "f4", "f8"]),
    *(pa.array([1, None, 3], kind) for kind in ["date32", "time64[ns]", "duration[us]"]),
    pa.array([1, None, 3], pa.timestamp("us", "UTC")),
    pa.array([True, None, False]),
    pa.array([Decimal("1.5"), None], pa.decimal128(30, 2)),
    pa.array(["a", None, "a text that is longer than a view"]),
    pa.array(["a", None], pa.large_string()),
    pa.array([b"a", None]),
    pa.array([[1, 2], None, []]),
    pa.array([{"x": 1.5}, None]),
]


@pytest.mark.parametrize("array", SHARED, ids=lambda array: str(array.type))
def test_values_pass_in_and_out_in_place(spark, array):
    # A short result is copied into one piece.
    array = pa.concat_arrays([array] * 1000)
    frame = spark.createDataFrame(pa.table({"v": array}))
    result = frame.toArrow()["v"]
    assert result.to_pylist() == array.to_pylist()
    assert result.chunk(0).buffers()[-1].address == array.buffers()[-1].address


def test_a_result_outlives_its_source_and_cannot_be_written_to(spark):
    result = spark.createDataFrame(pa.table({"v": range(1000)})).toArrow()["v"].chunk(0)
    spark.stop()
    gc.collect()
    assert result.to_pylist() == list(range(len(result)))
    with pytest.raises(ValueError, match="read-only"):
        result.to_numpy()[0] = 1


@pytest.mark.parametrize(
    ("array", "data_type", "value"),
    [
        (pa.array([255], pa.uint8()), "smallint", 255),
        (pa.array([float("inf")]), "double", float("inf")),
        (pa.array(["a"], pa.string_view()), "string", "a"),
        (pa.array(["a"]).dictionary_encode(), "string", "a"),
        (pa.array([b"ab"], pa.binary(2)), "binary", b"ab"),
        (pa.array([NOON], pa.timestamp("ns")), "timestamp", NOON),
        (pa.array([NOON], pa.timestamp("ms", "Asia/Tokyo")), "timestamp", NOON),
        (pa.array([NOON.time()]), "time(6)", NOON.time()),
        (pa.array([[1, 2]], pa.list_(pa.int8(), 2)), "array<tinyint>", [1, 2]),
        (pa.array([[NOON]], pa.large_list(pa.timestamp("s"))), "array<timestamp>", [NOON]),
        (pa.array([{"a": 1}], pa.map_(pa.string(), pa.int32())), "map<string,int>", {"a": 1}),
    ],
)
def test_other_layouts_are_converted(spark, array, data_type, value):
    frame = spark.createDataFrame(pa.table({"v": array}))
    assert (frame.dtypes, frame.collect()) == ([("v", data_type)], [(value,)])


def test_to_arrow_gives_pysparks_schema(spark):
    query = "SELECT array('x') a, 1.5 d, timestamp'2020-01-01' t, cast(null AS string) s, null n"
    expected = pa.schema(
        [
            pa.field("a", pa.list_(pa.field("element", pa.string(), False)), False),
            pa.field("d", pa.decimal128(2, 1), False),
            pa.field("t", pa.timestamp("us", "UTC"), False),
            pa.field("s", pa.string()),
            pa.field("n", pa.null()),
        ]
    )
    assert spark.sql(query).toArrow().schema == expected
    assert spark.sql(query).limit(0).toArrow().schema == expected


def test_a_schema_casts_safely_and_names_rename(spark):
    table = pa.table({"a": [1, 300]})
    assert spark.createDataFrame(table, "a string").collect() == [("1",), ("300",)]
    assert spark.createDataFrame(table, ["b"]).columns == ["b"]
    with pytest.raises(ValueError, match="300"):
        spark.createDataFrame(table, "a byte")
    with pytest.raises(ValueError, match="columns"):
        spark.createDataFrame(table, "b long")


def test_streams_pass_both_ways_with_another_engine(spark):
    frame = spark.createDataFrame(duckdb.sql("SELECT range AS n, 'x' || range AS s FROM range(5)"))
    evens = frame.where("n % 2 = 0")
    assert duckdb.from_arrow(evens).aggregate("sum(n), max(s)").fetchall() == [(6, "x4")]
    wanted = pa.schema({"n": pa.int32(), "s": pa.large_string()})
    assert pa.RecordBatchReader.from_stream(evens, schema=wanted).schema == wanted


def test_chunks_keep_their_order_and_may_be_empty(spark):
    table = pa.table({"v": pa.chunked_array([[1], [], [2, 3], []], pa.int64())})
    assert spark.createDataFrame(table).collect() == [(1,), (2,), (3,)]
    assert spark.createDataFrame(table.slice(0, 0)).collect() == []


def test_numpy_arrays_are_copied(spark):
    vector, matrix = np.arange(2, dtype="int32"), np.eye(2)
    frames = spark.createDataFrame(vector), spark.createDataFrame(matrix)
    vector[0] = matrix[0, 0] = 99
    assert frames[0].dtypes == [("value", "int")]
    assert repr([frame.first() for frame in frames]) == "[Row(value=0), Row(_1=1.0, _2=0.0)]"
    with pytest.raises(ValueError, match="INVALID_NDARRAY_DIMENSION"):
        spark.createDataFrame(np.zeros((1, 1, 1)))
