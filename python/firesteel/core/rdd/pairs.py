"""The operations on one RDD of `(key, value)` pairs.

Within a partition of a result, keys are in the order that they first appear, as in PySpark, unless
it was spilled.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import repeat
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

from firesteel import _native
from firesteel.core.rdd import spilling, steps
from firesteel.core.rdd.base import RDDBase, T_co
from firesteel.core.rdd.partitioner import Partitioner, call_in_pool, portable_hash

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD
    from firesteel.resultiterable import ResultIterable

K = TypeVar("K")
V = TypeVar("V")
U = TypeVar("U")

Merge = Callable[[Any, Any], Any]


@steps.by_record
def _combined(folding: spilling.Folding, pairs: Iterable[Any]) -> Iterator[Any]:
    return folding.wholly(pairs)


@steps.by_record
def _partly_combined(folding: spilling.Folding, pairs: Iterable[Any]) -> Iterator[Any]:
    return folding.partly(pairs)


def _from_zero(zero: U, merge: Callable[[U, V], U], value: V) -> U:
    return merge(copy.deepcopy(zero), value)


@steps.by_record
def _items(index: int, records: Iterable[Any]) -> Iterator[Any]:
    return map(itemgetter(index), records)


@steps.by_record
def _mapped_values(function: Callable[[V], U], pairs: Iterable[Any]) -> Iterator[tuple[Any, U]]:
    return ((pair[0], function(pair[1])) for pair in pairs)


@steps.by_record
def _flat_mapped_values(
    function: Callable[[V], Iterable[U]], pairs: Iterable[Any]
) -> Iterator[tuple[Any, U]]:
    return ((pair[0], value) for pair in pairs for value in function(pair[1]))


def _values_of(key: object, pairs: Iterable[Any]) -> Iterator[Any]:
    return (pair[1] for pair in pairs if pair[0] == key)


@steps.by_record
def as_keys(_: None, records: Iterable[K]) -> Iterator[tuple[K, None]]:
    return zip(records, repeat(None))


class Pairs(RDDBase[T_co]):
    def keys(self: RDD[tuple[K, V]]) -> RDD[K]:
        """The key of each pair."""
        return self._transform(_items, 0)

    def values(self: RDD[tuple[K, V]]) -> RDD[V]:
        """The value of each pair."""
        return self._transform(_items, 1)

    def mapValues(self: RDD[tuple[K, V]], f: Callable[[V], U]) -> RDD[tuple[K, U]]:
        """Replaces each value by `f` of it, and keeps the partitioner."""
        return self._transform(_mapped_values, f, True)

    def flatMapValues(self: RDD[tuple[K, V]], f: Callable[[V], Iterable[U]]) -> RDD[tuple[K, U]]:
        """Pairs each key with each item of `f` of its value, and keeps the partitioner."""
        return self._transform(_flat_mapped_values, f, True)

    def _combine(
        self: RDD[Any],
        create: Callable[[Any], Any] | None,
        merge_value: Merge | None,
        merge_folds: Merge | None,
        partitions: int | None,
        choose: Callable[[Any], int] = portable_hash,
    ) -> RDD[Any]:
        folding = spilling.Folding(create, merge_value, merge_folds)
        partitioner = Partitioner(self._reduce_partitions(partitions), choose)
        if self.partitioner == partitioner:
            return self._transform(_combined, folding, True)
        shuffled = self._transform(_partly_combined, folding)._partitioned(partitioner)
        return shuffled._transform(_combined, folding.of_folds(), True)

    def combineByKey(
        self: RDD[tuple[K, V]],
        createCombiner: Callable[[V], U],
        mergeValue: Callable[[U, V], U],
        mergeCombiners: Callable[[U, U], U],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, U]]:
        """Folds each key's values within each partition, and then merges the folds."""
        return self._combine(
            steps.required(createCombiner),
            steps.required(mergeValue),
            steps.required(mergeCombiners),
            numPartitions,
            partitionFunc,
        )

    def reduceByKey(
        self: RDD[tuple[K, V]],
        func: Callable[[V, V], V],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, V]]:
        """Merges each key's values with `func`, which should be associative and commutative."""
        return self._combine(None, steps.required(func), func, numPartitions, partitionFunc)

    def aggregateByKey(
        self: RDD[tuple[K, V]],
        zeroValue: U,
        seqFunc: Callable[[U, V], U],
        combFunc: Callable[[U, U], U],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, U]]:
        """Folds each key's values into a copy of `zeroValue` per partition, and merges those."""
        create = partial(_from_zero, zeroValue, seqFunc)
        return self.combineByKey(create, seqFunc, combFunc, numPartitions, partitionFunc)

    def foldByKey(
        self: RDD[tuple[K, V]],
        zeroValue: V,
        func: Callable[[V, V], V],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, V]]:
        """`aggregateByKey` with one function for both purposes."""
        return self.aggregateByKey(zeroValue, func, func, numPartitions, partitionFunc)

    def groupByKey(
        self: RDD[tuple[K, V]],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, ResultIterable[V]]]:
        """Pairs each key with all its values, in their order."""
        shuffled = self.partitionBy(numPartitions, partitionFunc)
        return shuffled._transform(steps.call, spilling.group, True)

    def groupBy(
        self: RDD[V],
        f: Callable[[V], K],
        numPartitions: int | None = None,
        partitionFunc: Callable[[K], int] = portable_hash,
    ) -> RDD[tuple[K, ResultIterable[V]]]:
        """Pairs each result of `f` with the records that give it."""
        return self.keyBy(f).groupByKey(numPartitions, partitionFunc)

    def distinct(self: RDD[K], numPartitions: int | None = None) -> RDD[K]:
        """The first of each set of equal records."""
        pairs: RDD[Any] = self._transform(as_keys, None)
        return pairs._combine(None, None, None, numPartitions).keys()

    def lookup(self: RDD[tuple[K, V]], key: K) -> list[V]:
        """The values of `key`. With a partitioner, only the key's partition is read."""
        partitions = None
        if find := self.partitioner:
            partitions = [call_in_pool(find, key) if find._needs_pool else find(key)]
        return self._run(partial(_values_of, key), partitions)

    def collectAsMap(self: RDD[tuple[K, V]]) -> dict[K, V]:
        """The pairs as a dict, which has the last value of each key."""
        return dict(self.collect())

    def countByKey(self: RDD[tuple[K, V]]) -> dict[K, int]:
        """How many pairs each key has."""
        return self.keys().countByValue()

    def reduceByKeyLocally(self: RDD[tuple[K, V]], func: Callable[[V, V], V]) -> dict[K, V]:
        """`reduceByKey` without a shuffle, as a dict."""
        combine = partial(_native.combine_by_key, create=None, merge=steps.required(func))
        return dict(combine(self._run(combine)))
