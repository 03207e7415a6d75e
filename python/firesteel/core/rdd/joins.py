"""The operations that bring together the pairs of several RDDs by key."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from firesteel import _native
from firesteel.core.rdd import spilling
from firesteel.core.rdd.base import RDDBase, T_co
from firesteel.core.rdd.partitioner import Partitioner, portable_hash

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD
    from firesteel.resultiterable import ResultIterable

K = TypeVar("K")
V = TypeVar("V")
U = TypeVar("U")

_WORTH_HOLDING = 1024
"""So few values of a key are read from disk once, and not again for each value that they meet."""


def _unmatched(left: Iterable[Any], right: Iterable[Any]) -> Iterator[Any]:
    groups = _native.group_by_key(left, right)
    return ((key, value) for key, (own, other) in groups if not other.data for value in own.data)


def _unmatched_of_key(key: Any, left: Collection[Any], right: Collection[Any]) -> Iterator[Any]:
    return ((key, value) for value in (() if right else left))


def _matches_of_key(
    keeps_left: bool, keeps_right: bool, key: Any, left: Collection[Any], right: Collection[Any]
) -> Iterator[Any]:
    lefts = left or [None] * keeps_right
    rights = right or [None] * keeps_left
    if len(rights) <= _WORTH_HOLDING:
        rights = list(rights)
    return ((key, (own, other)) for own in lefts for other in rights)


def _join(keeps_left: bool, keeps_right: bool) -> spilling.Meeting:
    return spilling.Meeting(
        partial(_native.join_by_key, keeps_left, keeps_right),
        partial(_matches_of_key, keeps_left, keeps_right),
    )


class Joins(RDDBase[T_co]):
    def _meet(
        self: RDD[Any],
        others: Sequence[RDD[Any]],
        partitions: int | None,
        combine: Callable[..., Iterable[Any]],
    ) -> RDD[Any]:
        """Partitions all alike, shuffling only those that are not yet, and combines them."""
        inputs = [self, *others]
        # PySpark groups the union of the inputs, so the default is the union's partitions.
        united = inputs[:1] if self._shares_partitioner(others) else inputs
        inherited = sum(rdd.getNumPartitions() for rdd in united)
        partitioner = Partitioner(self._reduce_partitions(partitions, inherited), portable_hash)
        shuffled = {id(rdd): rdd._partitioned(partitioner, by_index=True) for rdd in inputs}
        return self._align([shuffled[id(rdd)] for rdd in inputs], "CoGroupedRDD", combine)

    def join(
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V, U]]]:
        """`(key, (v, w))` for each `(key, v)` here and `(key, w)` in `other`."""
        return self._meet([other], numPartitions, _join(False, False))

    def leftOuterJoin(
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V, U | None]]]:
        """`join`, and `(key, (v, None))` where `other` lacks the key."""
        return self._meet([other], numPartitions, _join(True, False))

    def rightOuterJoin(
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V | None, U]]]:
        """`join`, and `(key, (None, w))` where this RDD lacks the key."""
        return self._meet([other], numPartitions, _join(False, True))

    def fullOuterJoin(
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V | None, U | None]]]:
        """`join`, and the pairs of either side that have no match, beside None."""
        return self._meet([other], numPartitions, _join(True, True))

    def cogroup(
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[ResultIterable[V], ResultIterable[U]]]]:
        """Pairs each key of either RDD with its values here and its values in `other`."""
        return self._meet([other], numPartitions, spilling.group)

    def groupWith(
        self: RDD[tuple[K, Any]], other: RDD[tuple[K, Any]], *others: RDD[tuple[K, Any]]
    ) -> RDD[tuple[K, tuple[ResultIterable[Any], ...]]]:
        """`cogroup` for any number of RDDs."""
        return self._meet([other, *others], None, spilling.group)

    def subtractByKey(
        self: RDD[tuple[K, V]], other: RDD[tuple[K, Any]], numPartitions: int | None = None
    ) -> RDD[tuple[K, V]]:
        """The pairs whose key `other` lacks."""
        return self._meet([other], numPartitions, spilling.Meeting(_unmatched, _unmatched_of_key))
