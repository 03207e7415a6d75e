"""`mapInPandas`, `mapInArrow`, `applyInPandas`, `applyInArrow` and `cogroup`."""

import random
import warnings
from collections.abc import Iterator
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from firesteel import BarrierTaskContext, TaskContext
from firesteel.errors import (
    IllegalArgumentException,
    PySparkTypeError,
    PySparkValueError,
    PythonException,
)
from firesteel.sql import functions as F
from firesteel.sql.pandas.utils import require_minimum_pyarrow_version

pytestmark = pytest.mark.usefixtures("placement")


def readings(spark):
    return spark.createDataFrame([(1, 1.0), (None, 2.0), (2, 3.0), (1, 4.0)], "id long, v double")


def rows(frame):
    return sorted(map(tuple, frame.collect()), key=repr)


def said(value):
    return pd.DataFrame({"said": [str(value)]})


def failure(frame):
    with pytest.raises(PythonException) as caught:
        frame.collect()
    return str(caught.value)


def test_each_partition_is_one_call_with_batches_of_the_set_size(spark):
    def sizes(frames):
        yield said((TaskContext.get().partitionId(), [len(frame) for frame in frames]))

    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", "2")
    result = spark.range(0, 7, 1, 2).mapInPandas(sizes, "said string")
    assert rows(result) == [("(0, [2, 1])",), ("(1, [2, 2])",)]
    with_empty = spark.range(0, 2, 1, 4).mapInPandas(sizes, "said string")
    assert rows(with_empty) == [("(0, [])",), ("(1, [1])",), ("(2, [])",), ("(3, [1])",)]


def test_partition_results_go_by_name_or_position_and_are_cast(spark):
    def mapped(result, schema):
        return spark.range(0, 1, 1, 1).mapInPandas(lambda _: [result], schema)

    schema = "a int, b string"
    assert rows(mapped(pd.DataFrame({"b": ["x"], "a": [1.0], "c": [0]}), schema)) == [(1, "x")]
    assert rows(mapped(pd.DataFrame([(1, "x")]), schema)) == [(1, "x")]
    assert rows(mapped(pd.DataFrame(), schema)) == []
    assert "Missing: b. Unexpected: c." in failure(mapped(pd.DataFrame({"a": [], "c": []}), schema))
    assert "RESULT_COLUMN_SCHEMA_MISMATCH" in failure(mapped(pd.DataFrame([(1,)]), schema))
    assert "PySparkValueError" in failure(mapped(pd.DataFrame({"a": [1.5]}), "a int"))
    assert "iterator of int" in failure(mapped(1, schema))


def test_arrow_partition_results_go_by_position(spark):
    renamed = readings(spark).mapInArrow(lambda batches: batches, "key long")
    assert renamed.columns == ["key"]
    assert rows(renamed) == [(1,), (1,), (2,), (None,)]
    with pytest.raises(Exception, match=r"getInt|RESULT_COLUMN_TYPES_MISMATCH"):
        readings(spark).mapInArrow(lambda batches: batches, "id int, v double").collect()


def test_a_limit_ends_an_endless_function(spark):
    def endless(_):
        while True:
            yield pd.DataFrame({"n": [1, 2]})

    assert spark.range(0, 1, 1, 1).mapInPandas(endless, "n long").take(3) == [(1,), (2,), (1,)]


def test_partitions_meet_at_a_barrier(spark):
    def gathered(frames):
        total = sum(int(frame.id.sum()) for frame in frames)
        yield said(BarrierTaskContext.get().allGather(str(total)))

    result = spark.range(0, 4, 1, 2).mapInPandas(gathered, "said string", barrier=True)
    assert rows(result) == [("['1', '5']",)] * 2


def test_a_group_has_the_dtypes_of_its_own_values(spark):
    def describe(key, group):
        return said(f"{key[0]} {type(key[0]).__name__} {group.id.dtype} {list(group.index)}")

    assert rows(readings(spark).groupBy("id").applyInPandas(describe, "said string")) == [
        ("1 int64 int64 [0, 1]",),
        ("2 int64 int64 [0]",),
        ("nan float64 float64 [0]",),
    ]


def test_many_groups_are_each_as_if_converted_alone(spark):
    generator = random.Random(7)

    def maybe(value):
        return value if generator.random() < 0.8 else None

    data = [(generator.randrange(150), maybe(n), maybe(n % 2 == 0), maybe("s")) for n in range(400)]

    def describe(key, group):
        return said((int(key[0]), str(group.n.dtype), str(group.even.dtype), int(group.n.sum())))

    expected = []
    for key in {row[0] for row in data}:
        _, numbers, evens, _ = zip(*(row for row in data if row[0] == key), strict=True)
        dtypes = "float64" if None in numbers else "int64", "object" if None in evens else "bool"
        expected.append((str((key, *dtypes, sum(filter(None, numbers)))),))
    groups = spark.createDataFrame(data, "k int, n long, even boolean, s string").groupBy("k")
    assert rows(groups.applyInPandas(describe, "said string")) == sorted(expected, key=repr)
    same = groups.applyInPandas(lambda group: group, "k int, n long, even boolean, s string")
    assert rows(same) == sorted(data, key=repr)


def test_a_function_may_change_its_group_and_reuse_its_result(spark):
    reused = pd.DataFrame({"total": [0]})

    def total(group):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            group["twice"] = group.id * 2
            group.loc[0, "id"] = -1
        reused.loc[0, "total"] = group.twice.sum()
        return reused

    result = spark.range(200).groupBy(F.col("id") % 100).applyInPandas(total, "total long")
    assert sorted(result.collect()) == [(4 * n + 200,) for n in range(100)]


def test_results_of_groups_may_differ_in_form(spark):
    forms = [
        pd.DataFrame({"b": ["x"], "a": [1]}),
        pd.DataFrame([(2.0, None)]),
        pd.DataFrame(),
        pd.DataFrame({"a": [], "b": []}),
        pd.DataFrame({"a": pd.array([None], "Int64"), "b": pd.Categorical(["y"])}),
    ]
    groups = spark.range(100).groupBy("id")
    result = groups.applyInPandas(lambda key, _: forms[key[0] // 2 % 5], "a int, b string")
    assert rows(result) == [(1, "x")] * 20 + [(2, None)] * 20 + [(None, "y")] * 20


def test_wrong_results_of_groups_are_named(spark):
    groups = readings(spark).groupBy("id")
    assert "Unexpected: v." in failure(groups.applyInPandas(lambda group: group, "id long"))
    assert "UDF_RETURN_TYPE" in failure(groups.applyInPandas(lambda group: group.v, "v double"))
    assert "Missing: w. Unexpected: v." in failure(
        groups.applyInArrow(lambda group: group, "id long, w double")
    )
    assert "column 'id' (expected int32, actual int64)" in failure(
        groups.applyInArrow(lambda group: group, "id int, v double")
    )


def test_mistakes_raise_at_the_call(spark):
    groups = readings(spark).groupBy("id")
    with pytest.raises(PySparkTypeError, match="INVALID_RETURN_TYPE_FOR_PANDAS_UDF"):
        groups.applyInPandas(lambda group: group, "long")
    with pytest.raises(PySparkValueError, match="INVALID_PANDAS_UDF"):
        groups.applyInArrow(lambda a, b, c: a, "id long")
    with pytest.raises(PySparkTypeError, match="INVALID_UDF_EVAL_TYPE"):
        groups.apply(F.udf(lambda group: group))
    with pytest.raises(IllegalArgumentException, match="1 != 2"):
        groups.cogroup(readings(spark).groupBy("id", "v")).applyInPandas(lambda a, b: a, "id long")


def test_without_keys_all_rows_are_one_group_if_there_are_any(spark):
    def count(frame):
        return frame.groupBy().applyInPandas(lambda key, all: said((key, len(all))), "said string")

    assert rows(count(readings(spark))) == [("((), 4)",)]
    assert rows(count(readings(spark).limit(0))) == []


def test_arrow_groups_have_scalar_keys_and_results_by_name(spark):
    def summary(key, group):
        return pa.table({"rows": [group.num_rows], "id": pa.array([key[0].as_py()], pa.int64())})

    result = readings(spark).groupBy("id").applyInArrow(summary, "id long, rows long")
    assert rows(result) == [(1, 2), (2, 1), (None, 1)]


def test_type_hints_ask_for_a_group_in_pieces(spark):
    def of_frames(key: tuple, frames: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for frame in frames:
            yield pd.DataFrame({"key": [key[0]], "rows": [len(frame)]})

    def of_batches(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"rows": [next(batches).num_rows]})

    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", "2")
    groups = spark.range(5).groupBy(F.col("id") % 2)
    assert rows(groups.applyInPandas(of_frames, "key int, rows int")) == [(0, 1), (0, 2), (1, 2)]
    assert rows(groups.applyInArrow(of_batches, "rows long")) == [(2,), (2,)]


def test_cogroups_pair_null_keys_and_have_empty_sides(spark):
    names = spark.createDataFrame([(1, "a"), (3, "b"), (None, "c")], "id int, name string")
    pairs = readings(spark).groupBy("id").cogroup(names.groupBy("id"))

    def describe(key, left, right):
        return said(f"{key[0]} {len(left)} {len(right)} {list(right)} {right.id.dtype}")

    assert rows(pairs.applyInPandas(describe, "said string")) == [
        ("1 2 1 ['id', 'name'] int32",),
        ("2 1 0 ['id', 'name'] int32",),
        ("3 0 1 ['id', 'name'] int32",),
        ("nan 1 1 ['id', 'name'] float64",),
    ]
    sizes = pairs.applyInArrow(lambda a, b: pa.table({"n": [10 * len(a) + len(b)]}), "n long")
    assert sorted(sizes.collect()) == [(1,), (10,), (11,), (21,)]


def test_a_frame_can_be_cogrouped_with_itself(spark):
    frame = spark.range(4)
    pairs = frame.groupBy(frame.id).cogroup(frame.groupBy(frame.id + 1))
    result = pairs.applyInPandas(lambda a, b: said((a.id.tolist(), b.id.tolist())), "said string")
    texts = ["([0], [])", "([1], [0])", "([2], [1])", "([3], [2])", "([], [3])"]
    assert rows(result) == [(text,) for text in texts]


def test_timestamps_are_in_the_session_zone(spark):
    spark.conf.set("spark.sql.session.timeZone", "America/New_York")
    frame = spark.sql("SELECT TIMESTAMP '2024-07-01 08:00:00' AS t")

    def later(key, group):
        return pd.DataFrame({"t": group.t + pd.Timedelta(hours=1), "key": str(key[0])})

    result = frame.groupBy("t").applyInPandas(later, "t timestamp, key string")
    assert rows(result.selectExpr("string(t)", "key")) == [
        ("2024-07-01 09:00:00", "2024-07-01 08:00:00")
    ]

    def hours(batches):
        for batch in batches:
            yield pa.record_batch({"t": batch["t"], "hour": [batch["t"][0].as_py().hour]})

    assert frame.select(F.arrow_udf(lambda t: pc.hour(t), "long")("t")).collect() == [(8,)]
    result = frame.mapInArrow(hours, "t timestamp, hour long")
    assert rows(result.selectExpr("string(t)", "hour")) == [("2024-07-01 08:00:00", 8)]


def test_nested_and_exact_values_survive_a_round_trip(spark):
    schema = "k int, a array<int>, m map<string,int>, s struct<x:int>, d decimal(5,2), b binary"
    data = [(1, [1], {"a": 1}, (1,), Decimal("1.50"), b"x"), (2, None, None, None, None, None)]
    frame = spark.createDataFrame([*data, (3, [None, 2], {}, (None,), None, b"")], schema)
    groups = frame.groupBy("k")
    for same in (
        frame.mapInPandas(lambda frames: frames, schema),
        groups.applyInPandas(lambda group: group, schema),
        groups.applyInArrow(lambda group: group, schema),
    ):
        assert rows(same) == rows(frame)


def test_an_old_library_is_refused_on_request(monkeypatch):
    require_minimum_pyarrow_version()
    monkeypatch.setattr(pa, "__version__", "9.0.0")
    with pytest.raises(ImportError, match="UNSUPPORTED_PACKAGE_VERSION"):
        require_minimum_pyarrow_version()
