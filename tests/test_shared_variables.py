"""Broadcasts and accumulators."""

import gc
import os
import pickle
import threading

import pytest

from firesteel import AccumulatorParam
from firesteel.errors import PythonException, SparkException


class Concatenation(AccumulatorParam):
    def zero(self, value):
        return []

    def addInPlace(self, value1, value2):
        value1.extend(value2)
        return value1


def test_a_broadcast_holds_the_value_as_it_was_and_tasks_cannot_change_the_drivers(sc):
    numbers = [1]
    shared = sc.broadcast(numbers)
    numbers.append(2)
    assert sc.parallelize([0], 1).map(lambda _: shared.value.pop()).collect() == [1]
    assert shared.value == [1]


def test_each_process_loads_a_broadcast_once_until_it_is_unpersisted(sc, tmp_path):
    def note_load():
        with open(tmp_path / "loads", "a") as file:
            print(os.getpid(), file=file)

    class Noisy:
        def __reduce__(self):
            return note_load, ()

    shared = sc.broadcast(Noisy())
    readers = sc.parallelize(range(8), 8).map(lambda _: shared.value or str(os.getpid()))
    before = {*readers.collect(), *readers.collect()}
    shared.unpersist()
    after = set(readers.collect())
    assert sorted((tmp_path / "loads").read_text().split()) == sorted([*before, *after])


def test_a_destroyed_broadcast_cannot_be_used(sc):
    shared = sc.broadcast(1)
    reading = sc.parallelize([0]).map(lambda _: shared.value)
    assert reading.collect() == [1]
    shared.destroy()
    for use in (reading.collect, shared.unpersist, shared.destroy, lambda: shared.value):
        with pytest.raises(SparkException, match="after it was destroyed"):
            use()


def test_a_broadcast_that_nothing_refers_to_is_freed(sc):
    def use():
        shared = sc.broadcast(1)
        assert sc.parallelize([1]).map(lambda number: number + shared.value).collect() == [2]
        return shared._path

    path = use()
    gc.collect()
    assert not os.path.exists(path)


def test_an_rdd_keeps_its_broadcast(sc):
    def shifted():
        shared = sc.broadcast(1)
        return sc.parallelize([1]).map(lambda number: number + shared.value)

    numbers = shifted()
    for _ in range(2):
        gc.collect()
        assert numbers.collect() == [2]


def test_what_cannot_be_broadcast_is_named(sc):
    with pytest.raises(pickle.PicklingError, match=r"Could not serialize broadcast.*lock"):
        sc.broadcast(threading.Lock())


def test_accumulators_add_to_their_first_value_once(sc):
    total, seen = sc.accumulator(100), sc.accumulator(["first"], Concatenation())

    def note(number):
        nonlocal total
        total += number
        seen.add([str(number)])

    sc.parallelize(range(4), 3).foreach(note)
    assert (total.value, sorted(seen.value)) == (106, ["0", "1", "2", "3", "first"])


def test_variables_that_a_class_refers_to_act_as_those_of_a_closure(sc):
    total, shared = sc.accumulator(0), sc.broadcast([])

    class Counter:
        def count(self, number):
            total.add(number)
            shared.value.append(number)
            return self

    counters = sc.parallelize([1, 2], 2).map(Counter().count).collect()
    assert ([type(each) for each in counters], total.value, shared.value) == ([Counter] * 2, 3, [])


def test_a_failed_task_adds_nothing(sc):
    total = sc.accumulator(0)
    with pytest.raises(PythonException, match="ZeroDivisionError"):
        sc.parallelize([1, 0], 1).foreach(lambda number: total.add(1 // number))
    assert total.value == 0


def test_tasks_cannot_read_an_accumulator(sc):
    total = sc.accumulator(0)
    with pytest.raises(PythonException, match="VALUE_NOT_ACCESSIBLE"):
        sc.parallelize([1]).map(lambda _: total.value).collect()


def test_only_numbers_have_a_default_parameter(spark):
    with pytest.raises(TypeError, match="No default accumulator param"):
        spark.sparkContext.accumulator("text")
