"""Sorts an RDD: ranges of keys go to partitions, and each partition is sorted."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from firesteel.core.rdd import spilling, steps
from firesteel.core.rdd.base import RDDBase, T_co
from firesteel.core.rdd.partitioner import RangePartitioner, portable_hash
from firesteel.storagelevel import StorageLevel

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD

T = TypeVar("T")

KeyFunction = Callable[[Any], Any]

_SAMPLES_PER_PARTITION = 20
_SAMPLE_SEED = 1
"""These two are PySpark's, so that each partition gets the keys that it gets there."""


def _itself(key: T) -> T:
    return key


def _sorted(ascending: bool, keyfunc: KeyFunction, records: Iterable[Any]) -> Iterator[Any]:
    return spilling.sort(records, None if keyfunc is _itself else keyfunc, ascending)


def _range_of(bounds: list[Any], keyfunc: KeyFunction, ascending: bool, key: Any) -> int:
    position = bisect_left(bounds, keyfunc(key))
    return position if ascending else len(bounds) - position


class Sorting(RDDBase[T_co]):
    def _sort_partitions(self, ascending: bool, keyfunc: KeyFunction) -> RDD[T_co]:
        return self._transform(partial(_sorted, bool(ascending)), steps.required(keyfunc), True)

    def repartitionAndSortWithinPartitions(
        self: RDD[T_co],
        numPartitions: int | None = None,
        partitionFunc: Callable[[Any], int] = portable_hash,
        ascending: bool = True,
        keyfunc: KeyFunction = _itself,
    ) -> RDD[T_co]:
        """`partitionBy`, with each partition sorted by key."""
        return self.partitionBy(numPartitions, partitionFunc)._sort_partitions(ascending, keyfunc)

    def sortByKey(
        self: RDD[Any],
        ascending: bool = True,
        numPartitions: int | None = None,
        keyfunc: KeyFunction = _itself,
    ) -> RDD[T_co]:
        """Sorts pairs by `keyfunc` of their keys. Those that tie keep their order."""
        count = self._reduce_partitions(numPartitions)
        if count == 1:
            whole = self.coalesce(1) if self.getNumPartitions() > 1 else self
            return whole._sort_partitions(ascending, keyfunc)
        # The records are counted, sampled and shuffled, but computed only once.
        held = self
        if not (self._is_stored or self.is_cached):
            held = self._transform(steps.call, _itself).persist(StorageLevel.MEMORY_AND_DISK)
        size = held.count()
        if not size:
            return self
        fraction = min(max(count, 1) * _SAMPLES_PER_PARTITION / size, 1.0)
        keys = sorted(map(keyfunc, held.sample(False, fraction, _SAMPLE_SEED).keys().collect()))
        bounds = [keys[len(keys) * index // count] for index in range(1, count)]
        choose = partial(_range_of, bounds, keyfunc, ascending)
        if ascending and keyfunc is _itself:
            choose = partial(bisect_left, bounds)
        ranges = held._partitioned(RangePartitioner(count, choose))
        return ranges._sort_partitions(ascending, keyfunc)

    def sortBy(
        self: RDD[T],
        keyfunc: Callable[[T], Any],
        ascending: bool = True,
        numPartitions: int | None = None,
    ) -> RDD[T]:
        """Sorts records by `keyfunc` of them. Those that tie keep their order."""
        return self.keyBy(keyfunc).sortByKey(ascending, numPartitions).values()
