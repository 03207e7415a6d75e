"""RDD operations on partitions that are larger than a task's memory."""

import random
import tracemalloc
from collections import Counter, defaultdict
from operator import add

import pytest

from firesteel import SparkConf, SparkContext


@pytest.fixture
def tight(placement, tmp_path):
    conf = SparkConf().set("spark.python.worker.memory", "40k")
    with SparkContext("local[2]", conf=conf.set("spark.local.dir", str(tmp_path))) as context:
        yield context


def pairs(seed, count=3000, hot=0.6):
    """With one frequent key, and keys that are equal but of different classes."""
    draw = random.Random(seed)
    keys = [None, 1, 1.0, True, *range(2, 300), *map(str, range(300)), (1, "a"), frozenset([2])]
    return [("hot" if draw.random() < hot else draw.choice(keys), n) for n in range(count)]


def grouped(records):
    groups = defaultdict(list)
    for key, value in records:
        groups[key].append(value)
    return groups


@pytest.mark.parametrize("ascending", [True, False])
def test_a_sort_is_stable(tight, ascending):
    records = [(hash((n,)) % 97, n) for n in range(4000)]
    ordered = tight.parallelize(records, 3).sortByKey(ascending, 2, lambda key: -key).collect()
    assert ordered == sorted(records, key=lambda pair: -pair[0], reverse=not ascending)


def test_a_shuffle_keeps_its_order(tight):
    records = [(n % 7, n) for n in range(5000)]
    parts = tight.parallelize(records, 2).partitionBy(3).glom().collect()
    assert parts == [[pair for pair in records if pair[0] % 3 == part] for part in range(3)]
    dealt = tight.parallelize(range(5000), 1).repartition(4).glom().collect()
    assert sorted(dealt) == [[n for n in range(5000) if n // 10 % 4 == part] for part in range(4)]


@pytest.mark.parametrize("is_partitioned", [False, True])
def test_each_key_is_combined_once_and_in_order(tight, is_partitioned):
    rdd = tight.parallelize(records := pairs(1), 2)
    rdd = rdd.partitionBy(2) if is_partitioned else rdd
    lists = rdd.combineByKey(lambda value: [value], lambda a, b: [*a, b], add, 2).collect()
    assert (len(lists), dict(lists)) == (len(grouped(records)), grouped(records))
    assert Counter(rdd.keys().distinct(1).collect()) == Counter(grouped(records).keys())


@pytest.mark.parametrize("hot", [0, 0.6, 1])
def test_groups_are_whole_and_can_be_read_again(tight, hot):
    groups = tight.parallelize(records := pairs(2, hot=hot), 2).groupByKey(1)
    twice = groups.mapValues(lambda values: (len(values), list(values), list(values))).collect()
    expected = grouped(records)
    assert Counter(key for key, _ in twice) == Counter(expected.keys())
    assert dict(twice) == {key: (len(own), own, own) for key, own in expected.items()}
    assert {key: list(values) for key, values in groups.collect()} == expected


@pytest.mark.parametrize("right", [pairs(4, 300, 0.01), pairs(5, 600, 0), []])
def test_joins_meet_every_match(tight, right):
    left = pairs(3, 1500)
    sides, groups = [tight.parallelize(it, 2) for it in (left, right)], grouped(right)
    inner = Counter((key, (own, other)) for key, own in left for other in groups.get(key, ()))
    lonely = [(key, value) for key, value in left if key not in groups]
    keys = grouped(left)
    outer = [(key, (value, None)) for key, value in lonely]
    outer += [(key, (None, value)) for key, value in right if key not in keys]
    assert Counter(sides[0].join(sides[1], 1).collect()) == inner
    assert Counter(sides[0].fullOuterJoin(sides[1], 1).collect()) == inner + Counter(outer)
    assert Counter(sides[0].subtractByKey(sides[1], 1).collect()) == Counter(lonely)
    both = sides[1].cogroup(sides[0], 1).mapValues(lambda own: list(map(list, own))).collect()
    assert dict(both) == {key: [groups.get(key, []), keys.get(key, [])] for key in keys | groups}


def test_keys_that_hash_alike_still_end(tight):
    keys = [n * 31 * 29 * 23 * 19 * 17 * 13 for n in range(1000)]
    rdd = tight.parallelize([(key, 1) for key in keys] * 2, 1)
    assert rdd.reduceByKey(add).collectAsMap() == dict.fromkeys(keys, 2)
    assert rdd.groupByKey().mapValues(sum).collectAsMap() == dict.fromkeys(keys, 2)


def test_a_task_holds_far_less_than_its_partition(tmp_path):
    conf = SparkConf().set("spark.driver.memory", "16m").set("spark.local.dir", str(tmp_path))
    conf.set("spark.firesteel.python.placement", "inline")
    with SparkContext("local[2]", conf=conf) as sc:
        large = sc.range(4000, numSlices=1).map(lambda n: (min(n, 1000), bytes(10_000)))
        tracemalloc.start()
        try:
            grouped = large.groupByKey(1).values().map(lambda values: sum(map(len, values))).sum()
            ordered = large.sortByKey(False, 1).count()
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert (grouped, ordered) == (40_000_000, 4000)
    assert peak < 13_000_000
