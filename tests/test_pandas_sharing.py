"""Memory is shared with pandas where that is safe, and no edit shows on the other side.

These run under pandas 2 and 3.
"""

import contextlib
import gc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

PANDAS_3 = int(pd.__version__.split(".")[0]) >= 3
ROWS = 20_000
NUMPY_TYPES = [
    "int8",
    "int16",
    "int32",
    "int64",
    "float32",
    "float64",
    "datetime64[us]",
    "timedelta64[us]",
]
ARROW_BACKED = ["string[pyarrow]", "int64[pyarrow]", "double[pyarrow]", "timestamp[us][pyarrow]"]


def numbers(dtype):
    return (np.arange(ROWS) % 100).astype(dtype)


def table_of(dtype):
    if dtype in NUMPY_TYPES:
        return pd.DataFrame({"v": numbers(dtype)})
    if dtype == "zoned":
        return pd.DataFrame({"v": pd.date_range("2020", periods=ROWS, unit="us", tz="Asia/Tokyo")})
    plain = {"timestamp": "datetime64[us]", "string": "str"}.get(dtype.split("[")[0], "int64")
    return pd.DataFrame({"v": pd.array(numbers(plain).tolist(), dtype=dtype)})


def address(column):
    """Where the values of a pandas or Arrow column start."""
    array = pa.array(column) if isinstance(column, pd.Series) else column
    first = array.chunk(0) if isinstance(array, pa.ChunkedArray) else array
    return first.buffers()[-1].address


def write_through_loc(table):
    table.loc[0, "v"] = table.v[1]


def write_in_place(table):
    table.replace({"v": {table.v[0]: table.v[1]}}, inplace=True)


def write_through_array(table):
    table["v"].array[0] = table.v[1]


def write_through_values(table):
    table["v"].values[0] = table["v"].values[1]


EDITS = [write_through_loc, write_in_place]
RAW_WRITES = [write_through_array, write_through_values]


def attempt(edit, table):
    """pandas' own edits must work. Under pandas 3, a write that goes round it may be refused."""
    may_be_refused = PANDAS_3 and edit in RAW_WRITES
    with contextlib.suppress(ValueError) if may_be_refused else contextlib.nullcontext():
        edit(table)
    assert edit in RAW_WRITES or table.v[0] == table.v[1]


@pytest.mark.parametrize("dtype", [*NUMPY_TYPES, "zoned", *ARROW_BACKED])
def test_the_engine_reads_a_column_in_place(spark, dtype):
    table = table_of(dtype)
    for _ in range(2):
        ours = spark.createDataFrame(table).toArrow()["v"]
        assert (address(ours) == address(table.v)) == (PANDAS_3 or dtype in ARROW_BACKED)


@pytest.mark.parametrize("edit", EDITS + RAW_WRITES)
@pytest.mark.parametrize("dtype", [*NUMPY_TYPES, "zoned", *ARROW_BACKED, "Int64", "category"])
@pytest.mark.filterwarnings("ignore:The behavior of Series.replace", "ignore:Series.values")
def test_editing_the_input_leaves_the_dataframe_alone(spark, dtype, edit):
    table = table_of(dtype)
    frame = spark.createDataFrame(table)
    before = frame.take(2)
    attempt(edit, table)
    assert frame.take(2) == before


def test_memory_that_the_user_can_still_reach_is_copied(spark):
    own = numbers("int64")
    over_own = pd.DataFrame({"v": own}, copy=False)
    over_view = pd.DataFrame({"v": own[:]}, copy=False)
    raw = bytearray(own.tobytes())
    over_bytes = pd.DataFrame({"v": np.frombuffer(raw, "int64")}, copy=False)
    exposed = table_of("int64")
    handle = exposed["v"].array
    frames = [spark.createDataFrame(t) for t in (over_own, over_view, over_bytes, exposed)]
    own[0] = raw[0] = handle[0] = 99
    assert [frame.first().v for frame in frames] == [0] * 4


def test_a_view_of_a_shared_frame_stays_editable_when_all_else_is_gone(spark):
    table = table_of("int64")
    spark.createDataFrame(table)
    view = table[:10]
    del table
    gc.collect()
    view.loc[0, "v"] = 7
    assert view.v[0] == 7


@pytest.mark.parametrize("dtype", [*NUMPY_TYPES, "str"])
def test_a_column_that_passes_through_reaches_pandas_in_place(spark, dtype):
    source = pa.table({"v": numbers(dtype), "n": numbers("int64")})
    result = spark.createDataFrame(source).selectExpr("v", "n + 1").toPandas()
    assert (address(result.v) == address(source["v"])) == PANDAS_3


@pytest.mark.parametrize("edit", EDITS + RAW_WRITES)
@pytest.mark.parametrize("dtype", [*NUMPY_TYPES, "str"])
def test_editing_a_result_leaves_later_results_alone(spark, dtype, edit):
    frame = spark.createDataFrame(pa.table({"v": numbers(dtype)}))
    before, other = frame.take(2), frame.toPandas()
    attempt(edit, frame.toPandas())
    assert frame.take(2) == before
    assert other.v[0] != other.v[1]


def test_computed_columns_are_pandas_own(spark):
    result = spark.range(ROWS).selectExpr("id * 2 AS v", "id * 2 AS twin").toPandas()
    write_through_array(result)
    assert (result.v[0], result.twin[0]) == (2, 0)


def test_editing_an_array_in_a_result_leaves_the_source_alone(spark):
    frame = spark.createDataFrame(pa.table({"v": [[1, 2]]}))
    with contextlib.suppress(ValueError):
        frame.toPandas().v[0][0] = 99
    assert frame.first().v == [1, 2]
