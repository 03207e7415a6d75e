"""`pandas_udf` and `arrow_udf` in each of their kinds."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from firesteel.errors import PySparkException, PythonException
from firesteel.sql import Row
from firesteel.sql import functions as F

pytestmark = pytest.mark.usefixtures("placement")


def tuples(frame):
    return list(map(tuple, frame.collect()))


def test_type_hints_choose_the_kind(spark):
    def scalar(a: pd.Series, b: pd.Series | pd.DataFrame) -> pd.Series: ...
    def iterator(a: Iterator[tuple[pd.Series, ...]]) -> Iterator[pd.DataFrame]: ...
    def aggregate(a: pd.Series) -> float: ...
    def aggregate_iterator(a: Iterator[pd.Series]) -> float: ...
    def arrow(a: pa.Array) -> pa.Array: ...
    def arrow_aggregate(a: Iterator[pa.Array]) -> int: ...
    def row(a: int) -> int: ...

    functions = [scalar, iterator, aggregate, aggregate_iterator, arrow, arrow_aggregate, row]
    kinds = [F.udf(function, "long").evalType for function in functions]
    assert kinds == [200, 204, 202, 217, 250, 254, 101]
    assert F.udf(scalar, "long", useArrow=True).evalType == 101
    assert F.pandas_udf("long", F.PandasUDFType.GROUPED_AGG)(lambda s: 1).evalType == 202
    for define, condition in [
        (lambda: F.pandas_udf(row, "long"), "UNSUPPORTED_SIGNATURE"),
        (lambda: F.pandas_udf(lambda: 1, "long"), "INVALID_PANDAS_UDF"),
        (lambda: F.arrow_udf(arrow), "CANNOT_BE_NONE"),
    ]:
        with pytest.raises(PySparkException, match=condition):
            define()


@pytest.mark.parametrize("define", [F.pandas_udf, F.arrow_udf])
def test_values_of_every_type_come_back_unchanged(spark, define):
    spark.conf.set("spark.sql.session.timeZone", "America/New_York")
    moment = dt.datetime(2020, 1, 2, 3, 4, 5, 6)
    values = {
        "boolean": True,
        "int": 5,
        "double": 1.5,
        "decimal(10,2)": Decimal("12.34"),
        "string": "text",
        "binary": b"\x00",
        "date": dt.date(1500, 1, 2),
        "timestamp": moment,
        "timestamp_ntz": moment,
        "interval day to second": dt.timedelta(days=1),
        "array<int>": [1, None],
        "array<timestamp>": [moment],
        "array<struct<a:int,b:array<string>>>": [Row(a=1, b=["x", None])],
        "map<string,array<int>>": {"k": [1]},
    }
    schema = ", ".join(f"c{at} {name}" for at, name in enumerate(values))
    rows = [tuple(values.values()), (None,) * len(values)]
    frame = spark.createDataFrame(rows, schema).coalesce(1)
    assert (
        tuples(frame.select([define(lambda x: x, f.dataType)(f.name) for f in frame.schema]))
        == rows
    )


def test_pandas_sees_the_sessions_wall_clock_and_may_change_its_input(spark):
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")

    @F.pandas_udf("long")
    def hours(times, numbers):
        numbers[0] = 100
        return times.dt.hour + numbers

    assert tuples(spark.range(1).select(hours(F.timestamp_seconds("id"), "id"), "id")) == [(109, 0)]


def test_a_struct_is_a_data_frame(spark):
    @F.pandas_udf("total long, name string")
    def summarize(pairs: pd.DataFrame, extra: pd.Series) -> pd.DataFrame:
        return pd.DataFrame({"name": pairs.b, "total": pairs.a + extra})

    rows = spark.createDataFrame([((1, "x"), 2)], "s struct<a: int, b: string>, n int")
    assert rows.select(summarize("s", extra="n")).first().asDict() == {
        "summarize(s, extra => n)": Row(total=3, name="x")
    }


def test_batches_follow_the_setting_within_each_partition(spark):
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 4)
    size = F.pandas_udf(lambda s: s * 0 + len(s), "int")
    sizes = [size for (size,) in spark.range(0, 12, 1, 2).select(size("id")).collect()]
    assert sizes == [4, 4, 4, 4, 2, 2] * 2


def test_an_iterator_may_read_ahead_and_answer_in_other_batches(spark):
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 3)

    @F.pandas_udf("long")
    def running(batches: Iterator[tuple[pd.Series, pd.Series]]) -> Iterator[pd.Series]:
        totals = pd.concat([a * b for a, b in batches]).cumsum()
        yield from (totals.iloc[:1], totals.iloc[1:])

    result = spark.range(0, 8, 1, 2).select("id", running("id", F.lit(2)))
    assert tuples(result) == list(enumerate([0, 2, 6, 12, 8, 18, 30, 44]))


def test_aggregates_get_each_group_in_the_order_of_the_keys(spark):
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 2)

    @F.pandas_udf("string")
    def described(values: pd.Series) -> str:
        return f"{values.dtype} {values.sum():g}"

    @F.pandas_udf("array<int>")
    def sizes(batches: Iterator[pd.Series]) -> list[int]:
        return [len(batch) for batch in batches]

    @F.arrow_udf("double")
    def product(a: pa.Array, b: pa.Array) -> float:
        return pc.sum(pc.multiply(a, b))

    rows = spark.createDataFrame([(2, 1), (1, 5), (2, None), (2, 3), (None, 7)], "k int, v long")
    result = rows.groupBy("k").agg(described("v"), sizes("v"), product("v", b="v") + 1)
    assert result.columns == ["k", "described(v)", "sizes(v)", "(product(v, b => v) + 1)"]
    assert tuples(result) == [
        (None, "int64 7", [1], 50.0),
        (1, "int64 5", [1], 26.0),
        (2, "float64 4", [2, 1], 11.0),
    ]
    assert tuples(rows.filter("k > 5").agg(described("v"))) == []
    spark.udf.register("product", product)
    query = "SELECT k FROM {rows} GROUP BY k HAVING product(v, v) > 20 ORDER BY product(v, 1)"
    assert tuples(spark.sql(query, rows=rows)) == [(1,), (None,)]


def test_many_groups_each_get_their_own_rows(spark):
    total = F.pandas_udf(lambda s: s.sum(), "long", F.PandasUDFType.GROUPED_AGG)
    groups = spark.range(40_000).groupBy((F.col("id") % 1000).alias("k")).agg(total("id"))
    assert sorted(tuples(groups)) == [(k, 40 * k + 780_000) for k in range(1000)]


SCALAR, ITERATOR = F.PandasUDFType.SCALAR, F.PandasUDFType.SCALAR_ITER


@pytest.mark.parametrize(
    ("function", "returns", "kind", "message"),
    [
        (lambda s: s[:1], "long", SCALAR, "RESULT_ROWS_MISMATCH"),
        (lambda s: 1, "long", SCALAR, "UDF_RETURN_TYPE"),
        (lambda s: s + 0.5, "long", SCALAR, "cannot be converted"),
        (lambda s: s, "string", SCALAR, "cannot be converted"),
        (lambda s: s, "a long", SCALAR, "pandas.DataFrame"),
        (lambda all: list(all), "long", ITERATOR, "UDF_RETURN_TYPE"),
        (lambda all: (s[:1] for s in all), "long", ITERATOR, "RESULT_ROWS_MISMATCH"),
        (lambda all: (s.repeat(2) for s in all), "long", ITERATOR, "OUTPUT_EXCEEDS_INPUT_ROWS"),
        (lambda all: iter([]), "long", ITERATOR, "INPUT_NOT_FULLY_CONSUMED"),
    ],
)
def test_a_result_of_the_wrong_length_or_type_is_an_error(spark, function, returns, kind, message):
    with pytest.raises(PythonException, match=message):
        spark.range(0, 3, 1, 1).select(F.pandas_udf(function, returns, kind)("id")).collect()
