"""Window functions through the DataFrame API, and random frames beside DuckDB."""

import itertools
import random

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

from firesteel.errors import PySparkTypeError
from firesteel.sql import Window
from firesteel.sql import functions as F


def column(frame):
    return [row[-1] for row in frame.orderBy("id").collect()]


def test_a_specification_gives_partitions_order_and_frame(spark):
    window = Window.partitionBy(F.col("id") % 2).orderBy(F.desc("id"))
    rows = spark.range(6)
    assert column(rows.withColumn("x", F.row_number().over(window))) == [3, 3, 2, 2, 1, 1]
    assert column(rows.withColumn("x", F.lag("id", 1, -1).over(window))) == [2, 3, 4, 5, -1, -1]
    ahead = window.rowsBetween(Window.currentRow, Window.unboundedFollowing)
    assert column(rows.withColumn("x", F.sum("id").over(ahead))) == [0, 1, 2, 4, 6, 9]
    near = F.count("*").over(Window.orderBy(["id"]).rangeBetween(-2, 0))
    assert column(rows.withColumn("x", near)) == [1, 2, 3, 3, 3, 3]
    assert rows.select(near).columns == [
        "count(1) OVER (ORDER BY id ASC NULLS FIRST RANGE BETWEEN -2 FOLLOWING AND CURRENT ROW)"
    ]


def test_over_takes_only_a_specification():
    with pytest.raises(PySparkTypeError):
        F.rank().over(Window)


def test_successive_columns_share_a_sort_and_unused_ones_are_dropped(spark, capsys):
    window = Window.partitionBy("k").orderBy("id")
    rows = spark.range(9).withColumn("k", F.col("id") % 3).withColumn("a", F.rank().over(window))
    rows = rows.withColumn("unused", F.max("id").over(Window.orderBy("k")))
    rows.withColumn("b", F.sum("id").over(window)).drop("unused").explain()
    assert capsys.readouterr().out.count("Window") == 1


def test_only_filters_on_partition_keys_go_below_a_window(spark, capsys):
    rows = spark.range(9).withColumn("k", F.col("id") % 3)
    rows = rows.withColumn("n", F.count("*").over(Window.partitionBy("k")))
    rows.where("k = 1 AND id > 4").explain()
    above, below = capsys.readouterr().out.split("Window")
    assert "> 4" in above
    assert "= 1" in below


def test_a_running_sum_of_doubles_adds_in_row_order(spark):
    rows = spark.range(20_000).withColumn("v", 1 / (F.col("id") + 1))
    sums = column(rows.withColumn("x", F.sum("v").over(Window.orderBy("id"))))
    assert sums == list(itertools.accumulate(1 / (at + 1) for at in range(20_000)))


def test_a_random_sort_key_is_drawn_once_for_a_range(spark):
    own = F.expr("count(*) OVER (ORDER BY rand() RANGE BETWEEN 0 PRECEDING AND 0 FOLLOWING)")
    assert column(spark.range(50).withColumn("x", own)) == [1] * 50


def test_wide_frames_collect_in_order(spark):
    lists = F.collect_list("id").over(Window.orderBy("id").rowsBetween(-70, 0))
    expected = F.sequence(F.greatest(F.col("id") - 70, F.lit(0)), F.col("id"))
    assert spark.range(17_000).select((lists == expected).alias("x")).where("x").count() == 17_000


def test_aggregate_udfs_see_each_frame(spark):
    total = F.pandas_udf(lambda values: values.sum(), "long", F.PandasUDFType.GROUPED_AGG)

    @F.arrow_udf("long")
    def size(values: pa.Array) -> int:
        return len(values)

    rows, window = spark.range(5), Window.orderBy("id")
    assert column(rows.withColumn("x", total("id").over(window))) == [0, 1, 3, 6, 10]
    ahead = size("id").over(window.rowsBetween(1, 2))
    assert column(rows.withColumn("x", ahead)) == [2, 2, 2, 1, 0]


def test_an_aggregate_udf_is_called_once_for_a_whole_partition(spark):
    calls = spark.sparkContext.accumulator(0)

    @F.pandas_udf("double")
    def mean(values: pd.Series) -> float:
        calls.add(1)
        return values.mean()

    means = mean("id").over(Window.partitionBy(F.col("id") % 2))
    assert column(spark.range(20_000).withColumn("x", means)) == [9_999.0, 10_000.0] * 10_000
    assert calls.value == 2


def random_frame(draw):
    def bound(offset):
        return f"{abs(offset)} {'PRECEDING' if offset < 0 else 'FOLLOWING'}"

    reach = draw.choice([3, 400])
    start, end = sorted(draw.randint(-reach, reach) for _ in range(2))
    first = draw.choice(["UNBOUNDED PRECEDING", bound(start), bound(start)])
    last = draw.choice(["UNBOUNDED FOLLOWING", bound(end), bound(end)])
    return draw.choice([f"{first} AND {last}"] * 3 + ["UNBOUNDED PRECEDING AND CURRENT ROW"])


@pytest.mark.parametrize("seed", range(12))
def test_random_frames_agree_with_duckdb(spark, seed):
    draw = random.Random(seed)
    count, partitions = [(200, 5), (18_000, 1), (18_000, 3), (18_000, 4_000)][seed % 4]

    def numbers(limit):
        values = [None if draw.random() < 0.1 else draw.randrange(limit) for _ in range(count)]
        return pa.array(values, pa.int64())

    table = pa.table(
        {"id": range(count), "p": numbers(partitions), "k": numbers(count // 4), "v": numbers(99)}
    )
    key = f"k {draw.choice(['ASC', 'DESC'])} NULLS {draw.choice(['FIRST', 'LAST'])}"
    ties, total = f"PARTITION BY p ORDER BY {key}", f"PARTITION BY p ORDER BY {key}, id"
    calls = [f"{name}() OVER ({ties})" for name in ("rank", "dense_rank", "cume_dist")]
    calls += [f"ntile(7) OVER ({total})", f"lag(v, 2, id) OVER ({total})"]
    for call in ("sum(v)", "min(v)", "count(v) FILTER (WHERE id % 3 = 0)", "sum(v::DOUBLE)"):
        calls.append(f"{call} OVER ({total} ROWS BETWEEN {random_frame(draw)})")
        calls.append(f"{call} OVER ({ties} RANGE BETWEEN {random_frame(draw)})")
    for call in ("last_value(v IGNORE NULLS)", "nth_value(v, 3)"):
        calls.append(f"{call} OVER ({total} ROWS BETWEEN {random_frame(draw)})")
    query = f"SELECT {', '.join(calls)} FROM random_rows ORDER BY id"
    spark.createDataFrame(table).createOrReplaceTempView("random_rows")
    expected = duckdb.from_arrow(table).query("random_rows", query).fetchall()
    found = spark.sql(query).collect()
    for at, call in enumerate(calls):
        assert [row[at] for row in found] == [row[at] for row in expected], call
