"""Making RDDs from collections, and transforming them without a shuffle."""

import shlex
import sys

import pytest

from firesteel.errors import IllegalArgumentException


@pytest.mark.parametrize(
    ("items", "slices", "sizes"),
    [
        (10, 4, [2, 2, 2, 4]),
        (11, 3, [3, 3, 5]),
        (2, 5, [0, 0, 1, 0, 1]),
        (5000, 3, [1024, 2048, 1928]),
        (0, 2, [0, 0]),
    ],
)
def test_a_list_is_sliced_between_batches(spark, items, slices, sizes):
    parts = spark.sparkContext.parallelize(list(range(items)), slices).glom().collect()
    assert [len(part) for part in parts] == sizes
    assert [item for part in parts for item in part] == list(range(items))


def test_a_range_is_sliced_evenly_and_never_listed(sc):
    assert sc.range(10, 0, -2, 3).glom().collect() == [[10], [8, 6], [4, 2]]
    assert sc.range(10**15).take(2) == [0, 1]
    with pytest.raises(IllegalArgumentException):
        sc.parallelize([1], -1).collect()


def test_later_edits_of_a_collection_do_not_show(sc):
    items = [[1], [2]]
    rdd = sc.parallelize(items)
    items[0].append(9)
    items.clear()
    assert rdd.collect() == [[1], [2]]
    assert sc.parallelize(n * n for n in range(3)).collect() == [0, 1, 4]


def test_narrow_steps_keep_order_and_partitions(sc):
    words = sc.parallelize(["a b", "", "c"], 2).flatMap(str.split).filter(lambda word: word != "b")
    assert words.map(str.upper).keyBy(len).glom().collect() == [[(1, "A")], [(1, "C")]]
    assert words.mapPartitions(lambda words: [next(words)]).collect() == ["a", "c"]


@pytest.mark.parametrize("method", ["map", "flatMap", "filter", "keyBy", "foreach", "reduce"])
def test_a_stray_stop_iteration_fails_the_job(sc, method):
    with pytest.raises(Exception, match="StopIteration"):
        getattr(sc.range(4, numSlices=1), method)(lambda *_: next(iter(()))).collect()


def test_union_appends_partitions(sc):
    left, right = sc.parallelize([1, 2], 2), sc.parallelize(["a"], 1)
    assert (left + right).glom().collect() == [[1], [2], ["a"]]
    assert sc.union([right, sc.emptyRDD(), right]).glom().collect() == [["a"], ["a"]]


def test_coalesce_joins_neighbours(sc):
    rdd = sc.range(7, numSlices=7)
    assert rdd.coalesce(4).glom().collect() == [[0], [1, 2], [3, 4], [5, 6]]
    assert rdd.coalesce(9).getNumPartitions() == 7
    assert rdd.coalesce(9, shuffle=True).getNumPartitions() == 9
    assert sc.emptyRDD().coalesce(1).collect() == []


def test_cartesian_has_a_partition_for_each_pair(sc):
    pairs = sc.parallelize([1, 2], 1).cartesian(sc.parallelize("abcd", 2))
    assert pairs.map(lambda pair: f"{pair[0]}{pair[1]}").glom().collect() == [
        ["1a", "1b", "2a", "2b"],
        ["1c", "1d", "2c", "2d"],
    ]


def test_zip_needs_the_same_shape(sc):
    rdd = sc.parallelize([1, 2, 3, 4], 2)
    assert rdd.zip(rdd.map(str)).collect() == [(1, "1"), (2, "2"), (3, "3"), (4, "4")]
    with pytest.raises(ValueError, match="same number of partitions"):
        rdd.zip(rdd.coalesce(1))
    with pytest.raises(Exception, match="zip"):
        rdd.zip(rdd.filter(lambda n: n > 1)).collect()


def test_records_are_numbered(sc):
    rdd = sc.parallelize("abcde", 3)
    assert rdd.zipWithIndex().values().collect() == [0, 1, 2, 3, 4]
    assert rdd.zipWithUniqueId().values().collect() == [0, 1, 4, 2, 5]


def test_intersection_drops_duplicates_and_subtract_keeps_them(sc):
    left, right = sc.parallelize([1, 1, 2, 2, None, (3, "x")]), sc.parallelize([2, 2, (3, "x"), 9])
    assert sorted(left.intersection(right).collect(), key=repr) == [(3, "x"), 2]
    assert sorted(left.subtract(right, 3).collect(), key=repr) == [1, 1, None]


def python(code):
    return shlex.join([sys.executable, "-Sc", code])


def test_pipe_streams_more_than_a_pipe_holds(sc):
    lines = sc.range(30_000, numSlices=2).map(lambda n: f"{n} é\n").pipe("cat")
    assert lines.collect() == [f"{n} é" for n in range(30_000)]


def test_pipe_gives_no_shell_the_command(sc):
    rdd = sc.parallelize(["$HOME; `id`"], 1)
    assert rdd.pipe("cat").collect() == ["$HOME; `id`"]
    assert rdd.filter(lambda _: False).pipe("echo $X; *", {"X": "1"}).collect() == ["$X; *"]


def test_pipe_checks_the_status_only_on_request(sc):
    command = python("import os; print(input(), os.environ['X'], end=''); raise SystemExit(3)")
    rdd = sc.parallelize([1], 1)
    assert rdd.pipe(command, {"X": "y"}).collect() == ["1 y"]
    with pytest.raises(Exception, match="exited with error code 3"):
        rdd.pipe(command, {"X": "y"}, checkCode=True).collect()


def test_pipe_ends_with_its_program_or_with_an_error_before_it(sc):
    assert sc.range(10**12, numSlices=1).pipe("head -n 2").collect() == ["0", "1"]
    with pytest.raises(Exception, match="ZeroDivisionError"):
        sc.range(3, numSlices=1).map(lambda n: 1 / (2 - n)).pipe("cat").collect()


def test_barrier_tasks_exchange_messages(sc):
    def gather(records):
        from firesteel import BarrierTaskContext

        return [BarrierTaskContext.get().allGather(str(sum(records)))]

    rdd = sc.range(4, numSlices=2).barrier().mapPartitions(gather)
    assert rdd.map(",".join).collect() == ["1,5", "1,5"]


def test_what_needs_hadoop_is_refused_by_name(spark):
    with pytest.raises(NotImplementedError, match="saveAsSequenceFile"):
        spark.sparkContext.range(1).saveAsSequenceFile("unused")


def test_thousands_of_empty_partitions_change_no_result(sc):
    pairs = sc.parallelize([(1, "a"), (2, "b"), (1, "a")], 1).distinct(3000).cache()
    joined = pairs.join(pairs.mapValues(str.upper), 2999)
    assert (pairs.count(), sorted(joined.values().collect())) == (2, [("a", "A"), ("b", "B")])
    assert pairs.coalesce(70).map(len).glom().count() == 70
