"""How records are stored, cached, checkpointed and computed again, at any depth of lineage."""

import collections
import itertools
import operator
import random
import subprocess
import sys

import pytest
from scratch_files import open_files

from firesteel import SparkConf, SparkContext, StorageLevel
from firesteel.errors import PythonException, UnsupportedOperationException
from firesteel.sql import Row

Point = collections.namedtuple("Point", "x y")


def random_value(rng, depth):
    plain = [None, True, False, -0.0, float("nan"), "", "é😀", "\ud800", b"\0", "long" * 50]
    plain += [0, 127, 128, -129, 2**31, -(2**63), 2**63, Point(1, [2]), {1: (2,)}]
    plain += [Row(a=1), Row(a=[2]), Row(b=Row(a=None), c="")]
    if depth == 0 or rng.random() < 0.4:
        return rng.choice(plain)
    items = [random_value(rng, depth - 1) for _ in range(rng.choice([0, 1, 2, 2, 3]))]
    return rng.choice([list, tuple])(items)


def counting(sc, size=6, partitions=2):
    calls = sc.accumulator(0)
    return calls, sc.parallelize(range(size), partitions).map(lambda n: calls.add(1) or n)


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("seed", range(12))
def test_records_keep_their_exact_types(spark, seed):
    rng = random.Random(seed)
    shapes = [random_value(rng, rng.choice([0, 2, 9])) for _ in range(rng.choice([1, 2, 20]))]
    # Each record is built anew, since one that repeats an object is pickled whole.
    names = {"Point": Point, "Row": Row, "nan": float("nan")}
    records = [eval(repr(rng.choice(shapes)), names) for _ in range(rng.choice([1, 50, 1100]))]
    copies = spark.sparkContext.parallelize(records, 1).map(lambda record: record).collect()
    assert repr(copies) == repr(records)


def test_rows_keep_their_names_or_their_lack_of_them(sc):
    rows = [Row(a=1), Row(a=2), Row("a", "b"), Row("c", "d")(3, 4), Row(c=5, d=6), Row()]
    assert repr(sc.parallelize(rows, 1).repartition(1).collect()) == repr(rows)


def test_a_list_that_occurs_twice_or_inside_itself_stays_one_list(sc):
    shared, loop = [1], []
    loop.append(loop)
    [(first, second), copy] = sc.parallelize([(shared, shared), loop], 1).filter(bool).collect()
    assert first is second
    assert copy[0] is copy


@pytest.mark.parametrize(
    "name", ["MEMORY_ONLY", "MEMORY_AND_DISK_DESER", "DISK_ONLY_2", "OFF_HEAP"]
)
def test_a_persisted_rdd_is_computed_once_until_it_is_unpersisted(sc, name):
    calls, rdd = counting(sc)
    level = getattr(StorageLevel, name)
    assert rdd.persist(level).getStorageLevel() == level
    assert (rdd.sum(), rdd.map(str).count(), calls.value) == (15, 6, 6)
    assert rdd.unpersist().getStorageLevel() == StorageLevel.NONE
    assert (rdd.sum(), calls.value) == (15, 12)


def test_a_level_cannot_be_changed(sc):
    with pytest.raises(UnsupportedOperationException, match="Cannot change storage level"):
        sc.parallelize([1]).cache().cache().persist(StorageLevel.DISK_ONLY)


def test_two_readers_in_a_stage_see_one_computation_of_a_persisted_rdd(sc):
    drawn = sc.parallelize(range(4), 2).map(lambda _: random.random()).cache()
    assert all(itertools.starmap(operator.eq, drawn.zip(drawn).collect()))


def test_a_task_cannot_change_what_is_stored(sc):
    given = sc.parallelize([(1, [0]), (1, [1])], 1)
    for stored in (given, given.map(tuple).cache(), given.partitionBy(1)):
        stored.foreach(lambda pair: pair[1].append(9))
        stored.collect()[0][1].append(9)
        assert stored.collect() == [(1, [0]), (1, [1])]


def test_a_shuffle_is_reused_until_it_is_cleaned(sc):
    calls, rdd = counting(sc)
    distinct = rdd.distinct()
    assert (distinct.count(), distinct.sum(), calls.value) == (6, 15, 6)
    distinct.cleanShuffleDependencies()
    assert (distinct.count(), calls.value) == (6, 12)


def test_what_does_not_fit_is_spilled_or_computed_again_and_leaves_no_file(placement, tmp_path):
    conf = SparkConf().set("spark.driver.memory", "1m").set("spark.local.dir", str(tmp_path))
    with SparkContext("local[2]", conf=conf) as sc:
        calls, numbers = counting(sc, 8, 8)
        large = numbers.map(lambda n: (n, bytes([n]) * 200_000)).cache()
        assert (large.count(), large.count(), open_files(tmp_path)) == (8, 8, [])
        assert 8 < calls.value <= 16
        shuffled = large.partitionBy(3).mapValues(sum)
        assert shuffled.collectAsMap() == {n: n * 200_000 for n in range(8)}
        assert {file.st_mode & 0o077 for file in open_files(tmp_path)} == {0}
        del shuffled
        assert open_files(tmp_path) == []
        assert numbers.persist(StorageLevel.DISK_ONLY).count() == 8
        assert len(open_files(tmp_path)) == 1
    assert list(tmp_path.iterdir()) == []


def test_files_go_when_a_program_ends_without_stopping(tmp_path):
    program = f"""
from firesteel import SparkConf, SparkContext, StorageLevel
sc = SparkContext(conf=SparkConf().set("spark.local.dir", {str(tmp_path)!r}))
rdd = sc.parallelize([1]).persist(StorageLevel.DISK_ONLY)
rdd.count()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert list(tmp_path.iterdir()) == []


def test_a_checkpoint_takes_the_place_of_the_lineage(sc, tmp_path):
    calls, rdd = counting(sc)
    with pytest.raises(Exception, match="Checkpoint directory has not been set"):
        rdd.checkpoint()
    sc.setCheckpointDir(str(tmp_path))
    rdd.checkpoint()
    assert (rdd.isCheckpointed(), rdd.getCheckpointFile()) == (False, None)
    assert (rdd.first(), rdd.isCheckpointed(), rdd.sum(), calls.value) == (0, True, 15, 6)
    assert {f"file:{path.parent}" for path in files_in(tmp_path)} == {rdd.getCheckpointFile()}
    assert b"ParallelCollectionRDD" not in rdd.map(str).toDebugString()


def test_a_local_checkpoint_needs_no_folder(sc):
    calls, rdd = counting(sc)
    rdd.localCheckpoint()
    assert (rdd.isLocallyCheckpointed(), rdd.isCheckpointed()) == (True, False)
    assert (rdd.sum(), rdd.sum(), calls.value, rdd.isCheckpointed()) == (15, 15, 6, True)


def test_the_debug_string_indents_at_shuffles(sc):
    rdd = sc.parallelize([(1, 2)], 3).reduceByKey(max, 2).setName("largest").cache()
    assert [line.partition("[")[0] for line in rdd.toDebugString().decode().splitlines()] == [
        "(2) largest PythonRDD",
        " |  ShuffledRDD",
        " +-(3) PythonRDD",
        "    |  ParallelCollectionRDD",
    ]
    rdd.count()
    assert b"CachedPartitions: 2" in rdd.toDebugString()


def test_functions_are_copied_when_spark_copies_them(sc):
    narrow, wide = sc.parallelize([0]), sc.parallelize([(0, 0)])
    for step in range(3):
        narrow = narrow.map(lambda n: n + step)  # noqa: B023
        wide = wide.mapValues(lambda n: n + step).reduceByKey(max, 2 + step)  # noqa: B023
    assert (narrow.collect(), wide.collect()) == ([6], [(0, 3)])


def test_partitions_are_lazy(sc):
    endless = sc.parallelize([0, 1], 2).flatMap(itertools.count).filter(bool).map(str)
    assert endless.coalesce(1).take(2) == ["1", "2"]


@pytest.mark.parametrize("method", ["map", "filter", "flatMap", "mapValues", "sortBy"])
def test_a_stray_stop_iteration_fails_the_task(sc, method):
    with pytest.raises(PythonException, match="StopIteration"):
        getattr(sc.parallelize([(1, 2)], 1), method)(lambda _: next(iter(()))).collect()


def test_ten_thousand_narrow_steps(sc):
    rdd = sc.parallelize([(0, 0)], 1)
    for step in range(10_000):
        rdd = rdd.mapValues(lambda n: n + 1)
        if step >= 5000:
            rdd = rdd.coalesce(1)
    assert rdd.collect() == [(0, 10_000)]


@pytest.mark.parametrize("placement", ["inline"], indirect=True)
def test_ten_thousand_steps_with_shuffles(sc):
    rdd = sc.parallelize([0], 1)
    for _ in range(5000):
        rdd = rdd.map(lambda n: n + 1).repartition(1)
    assert rdd.collect() == [5000]
