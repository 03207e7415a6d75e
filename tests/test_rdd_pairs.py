"""Operations by key, against plain Python, and where real Spark puts their records."""

import collections
import dataclasses
import datetime
import decimal
import itertools
import operator
import os
import pickle
import random
import subprocess
import sys

import pytest

from firesteel.core.rdd import portable_hash
from firesteel.errors import PythonException
from firesteel.sql import Row

SEEDS = range(4)
ALPHABETS = ["ab", "aé", "a日", "a😀", "\0a", "a\ud800"]


def random_text(rng):
    return "".join(rng.choices(rng.choice(ALPHABETS), k=rng.choice([0, 1, 2, 9, 20])))


def random_key(rng, depth=0):
    makers = [
        lambda: rng.randint(-3, 3),
        lambda: float(rng.randint(-3, 3)) / 2,
        lambda: rng.choice([None, True, False, 2**61 - 1, -(2**63), 2**70, float("inf")]),
        lambda: random_text(rng),
        lambda: rng.randbytes(rng.randrange(2)),
        lambda: tuple(random_key(rng, depth + 1) for _ in range(rng.randrange(3))),
    ]
    return rng.choice(makers[: 6 - depth // 2])()


def random_pairs(rng):
    return [(random_key(rng), rng.randrange(100)) for _ in range(rng.choice([0, 30, 200]))]


def grouped(pairs):
    groups = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def in_partitions(pairs, count):
    return [[pair for pair in pairs if portable_hash(pair[0]) % count == n] for n in range(count)]


def assert_partitions(rdd, pairs):
    """The text of a key tells which of 1, 1.0 and True stands for them all."""
    assert repr(rdd.glom().collect()) == repr(in_partitions(pairs, rdd.getNumPartitions()))


def test_the_hash_is_cpythons_under_the_fixed_seed():
    rng = random.Random(1)
    keys = [random_key(rng) for _ in range(3000)]
    program = """
import functools, pickle, sys
def portable(key):
    if not isinstance(key, tuple):
        return 0 if key is None else hash(key)
    mix = lambda so_far, item: (so_far ^ portable(item)) * 1000003 & sys.maxsize
    return functools.reduce(mix, key, 0x345678) ^ len(key)
pickle.dump(list(map(portable, pickle.load(sys.stdin.buffer))), sys.stdout.buffer)
"""
    output = subprocess.check_output(
        [sys.executable, "-c", program],
        input=pickle.dumps(keys),
        env={**os.environ, "PYTHONHASHSEED": "0"},
    )
    assert list(map(portable_hash, keys)) == pickle.loads(output)


@pytest.mark.parametrize("seed", SEEDS)
def test_aggregations_agree_with_a_dict(sc, seed):
    rng = random.Random(seed)
    pairs, count = random_pairs(rng), rng.randint(1, 4)
    rdd, groups = sc.parallelize(pairs, rng.randint(1, 4)), grouped(pairs)
    sums = [(key, sum(values)) for key, values in groups.items()]
    assert_partitions(rdd.partitionBy(count), pairs)
    assert_partitions(rdd.reduceByKey(operator.add, count), sums)
    assert_partitions(rdd.partitionBy(count).foldByKey(0, operator.add), sums)
    assert_partitions(rdd.groupByKey(count).mapValues(list), list(groups.items()))
    appended = rdd.aggregateByKey([], lambda held, value: held.__iadd__([value]), operator.add)
    assert_partitions(appended, list(groups.items()))
    assert_partitions(rdd.keys().distinct(count).map(lambda key: (key,)), list(zip(groups)))
    assert rdd.reduceByKeyLocally(operator.add) == dict(sums)
    assert rdd.countByKey() == {key: len(values) for key, values in groups.items()}
    for key in list(groups)[:3]:
        assert rdd.lookup(key) == rdd.partitionBy(count).lookup(key) == groups[key]


@pytest.mark.parametrize("seed", SEEDS)
def test_joins_agree_with_nested_loops(sc, seed):
    rng = random.Random(seed)
    ours, theirs = random_pairs(rng), random_pairs(rng)
    left, right = sc.parallelize(ours, 2), sc.parallelize(theirs, 1)
    lefts, rights = grouped(ours), grouped(theirs)
    groups = [(key, (lefts.get(key, []), rights.get(key, []))) for key in lefts | rights]
    assert_partitions(left.cogroup(right).mapValues(lambda both: tuple(map(list, both))), groups)
    for join, no_left, no_right in [
        (left.join, [], []),
        (left.leftOuterJoin, [], [None]),
        (left.rightOuterJoin, [None], []),
        (left.fullOuterJoin, [None], [None]),
    ]:
        sides = [(key, vs or no_left, ws or no_right) for key, (vs, ws) in groups]
        assert_partitions(join(right), [(k, (v, w)) for k, vs, ws in sides for v in vs for w in ws])
    unmatched = [(key, value) for key, (own, other) in groups if not other for value in own]
    assert_partitions(left.subtractByKey(right), unmatched)


@pytest.mark.parametrize(
    "make_key",
    [
        lambda rng: rng.choice([rng.randint(-9, 9), rng.randint(-(2**63), 2**63 - 1)]),
        lambda rng: rng.choice([0.0, -0.0, float("-inf"), rng.uniform(-1, 1)]),
        lambda rng: "".join(rng.choices("a\0é😀", [9, 1, 1, 1], k=rng.randrange(12))),
        lambda rng: rng.choice([1, 1.0, True, 0.5, 2**70]),
        lambda rng: (rng.randrange(3), random_text(rng)),
    ],
)
@pytest.mark.parametrize("ascending", [True, False])
def test_sorting_is_stable_and_agrees_with_sorted(sc, make_key, ascending):
    rng = random.Random(5)
    pairs = [(make_key(rng), position) for position in range(300)]
    rdd, first = sc.parallelize(pairs, 3), operator.itemgetter(0)
    expected = sorted(pairs, key=first, reverse=not ascending)
    assert rdd.sortByKey(ascending).collect() == expected
    assert rdd.sortBy(first, ascending, 1).collect() == expected
    by_text = sorted(pairs, key=lambda pair: ascii(pair[0]), reverse=not ascending)
    assert rdd.sortByKey(ascending, 2, ascii).collect() == by_text


def test_sorting_computes_its_input_once_and_cuts_it_where_spark_does(sc):
    calls = sc.accumulator(0)
    pairs = sc.parallelize(range(5000), 3).map(lambda n: (n * 7919 % 5003, calls.add(1)))
    assert pairs.sortByKey(True, 5).glom().map(len).collect() == [890, 1012, 1091, 823, 1184]
    assert calls.value == 5000


def test_records_are_where_spark_puts_them(sc):
    words = sc.parallelize(["the", "quick", "brown", "fox", "é", "日本", "😀", "dog", "the"], 3)
    assert words.distinct().glom().collect() == [
        ["the", "fox", "é"],
        ["quick", "brown", "日本", "😀"],
        ["dog"],
    ]
    dealt = sc.parallelize(range(100), 2).repartition(4).map(lambda n: n // 10)
    assert dealt.glom().map(set).collect() == [{3, 8}, {0, 4, 5, 9}, {1, 6}, {2, 7}]


def test_what_is_partitioned_alike_is_not_shuffled_again(sc):
    pairs = sc.parallelize([(n % 5, n) for n in range(20)], 3)
    placed = pairs.partitionBy(2)
    assert placed.partitionBy(2) is placed
    joined = placed.mapValues(abs).reduceByKey(max).join(placed.filter(bool).groupByKey())
    assert joined.toDebugString().count(b"+-") == 1
    assert (joined.getNumPartitions(), joined.partitioner) == (2, placed.partitioner)
    assert placed.union(placed).getNumPartitions() == 2
    assert placed.join(pairs).getNumPartitions() == 5
    assert placed.map(tuple).partitioner is None


def test_keys_of_other_classes_meet_whichever_process_hashes_them(sc):
    @dataclasses.dataclass(frozen=True)
    class Place:
        name: str
        region: str | None

    class Visit:
        def __init__(self, day):
            self.day = day

        def __eq__(self, other):
            return isinstance(other, Visit) and self.day == other.day

        def __hash__(self):
            return hash((self.day, None))

    keys = [int, str, Place, len]
    for n in range(1, 9):
        keys += [Place(str(n), None), Visit(n), frozenset([str(n), None]), Row(a=str(-n))]
        keys += [("on", datetime.date(2020, 1, n)), n]
    equals = [decimal.Decimal(key) if type(key) is int else key for key in keys]
    pairs = sc.parallelize([(key, 1) for key in (keys + equals) * 3], 6)
    counts = pairs.reduceByKey(operator.add, 7)
    assert counts.values().collect() == [6] * len(keys)
    assert counts.lookup(Place("3", None)) == [6]


def test_a_partition_function_sees_the_fixed_seed(sc):
    pairs = sc.parallelize([(letter, 1) for letter in "abcdefghij"], 2)
    placed = pairs.partitionBy(5, hash)
    assert placed.glom().collect() == pairs.partitionBy(5).glom().collect()
    assert [placed.lookup(letter) for letter in "abc"] == [[1]] * 3


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (1, "cannot unpack non-iterable int object"),
        ((1, 2, 3), "too many values to unpack"),
        ((1,), "not enough values to unpack"),
        (([1], 2), "unhashable type: 'list'"),
    ],
)
def test_a_record_that_is_no_pair_fails_as_in_python(sc, record, message):
    for shuffle in (lambda rdd: rdd.reduceByKey(max), lambda rdd: rdd.groupByKey()):
        with pytest.raises(PythonException, match=message):
            shuffle(sc.parallelize([record], 1)).collect()


def test_plain_keys_stay_apart_and_still_meet_equal_keys_of_other_classes(sc):
    class Name(str):
        pass

    texts = [
        text[:at] + "b" + text[at:] for text in map("a".__mul__, range(18)) for at in range(18)
    ]
    plain = [*texts, *("\0" * length for length in range(18)), 0, -1, -2, 97, -(2**63)]
    keys = [*plain, *plain, Name("ab"), Name("b" + "a" * 17), 97.0, False, *plain]
    counts = sc.parallelize([(key, 1) for key in keys], 1).reduceByKey(operator.add)
    assert counts.collect() == list(collections.Counter(keys).items())


def test_a_value_is_folded_before_the_next_is_made(sc):
    runs = sc.parallelize("aabaaa", 1).mapPartitions(itertools.groupby)
    joined = runs.combineByKey("".join, lambda text, run: text + "".join(run), operator.add)
    assert joined.collect() == [("a", "aaaaa"), ("b", "b")]


def test_a_join_reads_only_the_first_two_items_of_a_record(sc):
    assert sc.parallelize([(1, 2, 3)]).join(sc.parallelize([[1, 9]])).collect() == [(1, (2, 9))]


def test_no_partitions_are_refused_unless_there_are_none_to_read(sc):
    with pytest.raises(ValueError, match="must be positive"):
        sc.parallelize([(1, 2)]).partitionBy(0)
    assert sc.emptyRDD().reduceByKey(max).collect() == []
    assert sc.emptyRDD().groupByKey(2).glom().collect() == [[], []]
    assert sc.emptyRDD().sortByKey().collect() == []
