"""The actions of RDDs: taking, folding, statistics and estimates."""

import math
import random
import statistics
from operator import add

import pytest


def test_take_computes_only_what_it_needs(sc):
    calls = sc.accumulator(0)
    rdd = sc.range(1000, numSlices=10).map(lambda n: calls.add(1) or n)
    assert (rdd.take(3), rdd.first(), rdd.isEmpty(), rdd.take(0)) == ([0, 1, 2], 0, False, [])
    assert calls.value == 5
    assert rdd.filter(lambda n: n > 996).take(5) == [997, 998, 999]


def test_a_local_iterator_computes_a_partition_at_a_time(sc):
    calls = sc.accumulator(0)
    records = sc.range(9, numSlices=3).map(lambda n: calls.add(1) or n).toLocalIterator()
    assert (next(records), calls.value) == (0, 3)
    assert list(records) == list(range(1, 9))


@pytest.mark.parametrize("action", ["first", "max", "min"])
def test_an_empty_rdd_has_no_record_to_give(spark, action):
    with pytest.raises(ValueError, match="empty"):
        getattr(spark.sparkContext.parallelize([], 2), action)()


def test_the_zero_is_used_in_each_partition_and_between_them(sc):
    rdd = sc.parallelize([1, 2, 3], 2)
    assert rdd.fold(10, add) == 36
    assert rdd.treeAggregate(10, add, add) == 26
    assert rdd.aggregate([], lambda seen, n: seen.append(n) or seen, add) == [1, 2, 3]
    assert sc.emptyRDD().treeAggregate(10, add, add) == 10


@pytest.mark.parametrize("depth", [1, 2, 5])
def test_a_tree_merges_every_partition(sc, depth):
    assert sc.parallelize(range(12), 20).treeReduce(add, depth) == 66


def test_ties_go_to_the_earlier_record(sc):
    rdd = sc.parallelize(["bb", "a", "cc", "d", "eee", "fff"], 3)
    assert (rdd.max(len), rdd.min(len)) == ("eee", "a")
    assert rdd.top(3, len) == ["eee", "fff", "bb"]
    assert rdd.takeOrdered(3, len) == ["a", "d", "bb"]


def test_values_are_counted_in_the_order_that_they_first_occur(sc):
    counts = sc.parallelize("banana", 2).countByValue()
    assert (list(counts.items()), counts["z"]) == ([("b", 1), ("a", 3), ("n", 2)], 0)


def test_foreach_partition_runs_a_generator_to_its_end(sc):
    total = sc.accumulator(0)
    sc.range(5).foreachPartition(lambda records: (total.add(n) for n in records))
    sc.range(5).foreach(total.add)
    assert total.value == 20


def test_statistics_agree_with_the_standard_library(sc):
    generator = random.Random(1)
    values = [generator.gauss(1e6, 3) for _ in range(200)]
    stats = (sc.parallelize(values[:3], 2) + sc.parallelize(values[3:], 2)).stats()
    assert (stats.count(), stats.min(), stats.max()) == (200, min(values), max(values))
    assert stats.mean() == pytest.approx(statistics.mean(values), abs=1e-8)
    assert stats.variance() == pytest.approx(statistics.pvariance(values))
    assert stats.sampleStdev() == pytest.approx(statistics.stdev(values))
    assert math.isnan(sc.parallelize([]).stdev())


def test_statistics_round_as_in_spark(sc):
    stats = sc.parallelize([1.5, 2, 7, -3, 11.25], 2).stats()
    assert repr(stats) == "(count: 5, mean: 3.75, stdev: 4.909175083453431, max: 11.25, min: -3.0)"


def test_statistics_of_arrays_go_element_by_element(sc):
    import numpy as np

    stats = sc.parallelize([np.array([1.0, 4.0]), np.array([3.0, 0.0])], 2).stats()
    assert [list(each) for each in (stats.mean(), stats.max(), stats.stdev())] == [
        [2, 2],
        [3, 4],
        [1, 2],
    ]


@pytest.mark.parametrize(
    ("values", "buckets", "expected"),
    [
        (range(11), 2, ([0, 5, 10], [5, 6])),
        ([1, 2, None, math.nan], 2, ([1.0, 1.5, 2], [1, 1])),
        ([4, 4], 3, ([4, 4], [2])),
        ([-1, 0, 1, 9, 10, 11], [0, 1, 10], ([0, 1, 10], [1, 3])),
        ([1, math.inf], [-math.inf, 0, math.inf], ([-math.inf, 0, math.inf], [0, 2])),
        (["ab", "b", "z"], ("a", "b", "c"), (("a", "b", "c"), [1, 1])),
    ],
)
def test_histogram(spark, values, buckets, expected):
    assert spark.sparkContext.parallelize(values).histogram(buckets) == expected


@pytest.mark.parametrize("buckets", [0, [1], [2, 1], [1, 1], [1, None]])
def test_histogram_refuses_edges_that_make_no_buckets(spark, buckets):
    with pytest.raises(ValueError, match="buckets"):
        spark.sparkContext.range(3).histogram(buckets)


def test_estimates_are_exact_given_time(sc):
    rdd = sc.range(100, numSlices=5)
    total = rdd.sumApprox(600_000)
    assert (total, total.low, total.high, total.confidence) == (4950, 4950, 4950, 1)
    assert (rdd.countApprox(600_000), rdd.meanApprox(600_000)) == (100, 49.5)
    assert rdd.map(lambda n: n % 7).countApproxDistinct() == 7


def test_without_time_the_first_partitions_stand_for_all(sc):
    total = sc.parallelize([1, 3, 0, 0, 0, 0], 6).sumApprox(0, 0.95)
    assert (total, total.confidence) == (12, 0.95)
    assert total.high - total == total - total.low == pytest.approx(6 * 1.96, abs=0.01)
