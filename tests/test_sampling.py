"""Random values, row ids and samples. The expected rows are Spark's, with two cores."""

import pandas as pd
import pytest

from firesteel.errors import IllegalArgumentException, PySparkTypeError, PySparkValueError
from firesteel.sql import functions as F

SECOND_PARTITION = 2**33


def firsts(frame):
    return [row[0] for row in frame.collect()]


@pytest.fixture
def twenty(spark):
    return spark.range(0, 20, 1, 2)


@pytest.mark.parametrize("draw", [F.rand, F.randn, F.uuid, lambda: F.expr("rand()")])
def test_every_action_sees_the_same_unseeded_values(twenty, draw):
    frame = twenty.select(draw(), draw())
    assert frame.collect() == frame.collect()
    assert len({value for row in frame.collect() for value in row}) == 40


def test_an_rdd_sees_the_same_values_each_time_it_is_read(twenty):
    frame = twenty.select(F.rand(), F.monotonically_increasing_id())
    assert frame.rdd.collect() == frame.rdd.collect() == frame.collect()


def test_opposite_filters_divide_the_rows_of_many_morsels(spark):
    frame = spark.range(0, 600_000, 1, 2).withColumn("r", F.rand())
    parts = [frame.filter(test).agg(F.sum("id")).first()[0] for test in ("r < .8", "r >= .8")]
    assert sum(parts) == sum(range(600_000))


def test_ids_follow_the_order_of_rows_on_any_number_of_threads(spark):
    frame = spark.range(600_000, numPartitions=1).withColumn("m", F.monotonically_increasing_id())
    assert frame.filter("m != id").count() == 0


def test_a_limit_ends_a_partition_early(spark):
    assert firsts(spark.range(10**13).select(F.rand(1)).limit(1)) == [0.6363787615254752]


def test_ids_are_of_the_partitions_where_they_are_made(spark):
    frame, ids = spark.range(0, 4, 1, 2), F.monotonically_increasing_id()
    assert firsts(frame.select(ids).coalesce(1)) == [0, 1, SECOND_PARTITION, SECOND_PARTITION + 1]
    assert firsts(frame.union(frame).coalesce(1).select(ids)) == list(range(8))


@pytest.mark.parametrize(("rows", "in_second"), [(5, 3), (7, 4), (3000, 1976), (5000, 2952)])
def test_a_list_is_partitioned_in_whole_batches(spark, rows, in_second):
    frame = spark.createDataFrame([(row,) for row in range(rows)])
    assert frame.filter(F.spark_partition_id() == 1).count() == in_second


def test_a_pandas_frame_is_numbered_whole_and_sampled_by_partition(spark):
    frame = spark.createDataFrame(pd.DataFrame({"a": range(10)}))
    assert firsts(frame.select(F.monotonically_increasing_id())) == list(range(10))
    assert firsts(frame.sample(0.5, 7)) == [0, 1, 5, 7, 8]


def test_a_sample_has_sparks_rows(twenty):
    expected = [0, 1, 6, 8, 10, 12, 13, 15, 17, 18]
    assert firsts(twenty.sample(0.5, 7)) == expected
    assert firsts(twenty.sample(False, 0.5, 7)) == expected
    assert firsts(twenty.sample(fraction=0.5, seed=7)) == expected
    assert firsts(twenty.sample(0.5, seed=7)) == expected


def test_a_sample_with_replacement_has_sparks_rows(twenty):
    assert firsts(twenty.sample(True, 0.4, 7)) == [0, 3, 7, 8, 11, 11, 15, 16, 18]
    assert twenty.sample(True, 0.0).count() == 0
    assert twenty.sample(True, 1000.0, 7).count() == pytest.approx(20_000, rel=0.05)


def test_a_split_sorts_each_partition_first(twenty):
    parts = twenty.select(-F.col("id")).randomSplit([1.0, 3.0], 7)
    assert [firsts(part) for part in parts] == [
        [-1, -12],
        [-9, -8, -7, -6, -5, -4, -3, -2, 0, -19, -18, -17, -16, -15, -14, -13, -11, -10],
    ]


def test_a_stratum_without_a_fraction_is_left_out(twenty):
    frame = twenty.withColumn("k", F.col("id") % 3)
    assert firsts(frame.stat.sampleBy("k", {0: 0.5, 1: 0.9}, 3)) == [
        0,
        1,
        4,
        7,
        12,
        13,
        15,
        16,
        18,
        19,
    ]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda frame: frame.sample(), PySparkTypeError),
        (lambda frame: frame.sample(1.5), IllegalArgumentException),
        (lambda frame: frame.sample(True, -1.0), IllegalArgumentException),
        (lambda frame: frame.randomSplit([-1.0, 2.0]), PySparkValueError),
        (lambda frame: frame.randomSplit([0.0]), IllegalArgumentException),
        (lambda frame: frame.sampleBy("id", {1: 2.0}), IllegalArgumentException),
    ],
)
def test_a_bad_fraction_is_refused(twenty, call, error):
    with pytest.raises(error):
        call(twenty)
