"""The transformations that put partitions together, of one RDD or of two."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, repeat
from typing import TYPE_CHECKING, Any, TypeVar

from firesteel.core.rdd.base import RDDBase, T_co
from firesteel.core.rdd.pairs import as_keys

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD

U = TypeVar("U")


def even_slices(items: int, slices: int) -> list[range]:
    """Cuts `range(items)` as Spark does."""
    cuts = (position * items // slices for position in range(slices + 1))
    return [range(start, end) for start, end in pairwise(cuts)]


def _product(left: Iterable[Any], right: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    held = list(right)
    return chain.from_iterable(zip(repeat(record), held) for record in left)


def _side_by_side(left: Iterable[Any], right: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    return zip(left, right, strict=True)


def _on_both_sides(groups: Iterable[tuple[U, Any]]) -> Iterator[U]:
    return (key for key, (left, right) in groups if left and right)


def _on_the_left_only(groups: Iterable[tuple[U, Any]]) -> Iterator[U]:
    return (key for key, (left, right) in groups if not right for _ in left)


class Combining(RDDBase[T_co]):
    def union(self, other: RDD[U]) -> RDD[T_co | U]:
        """The records of both, with any duplicates."""
        return self._union([other])

    def __add__(self, other: RDD[U]) -> RDD[T_co | U]:
        return self.union(other) if isinstance(other, RDDBase) else NotImplemented

    def coalesce(self: RDD[T_co], numPartitions: int, shuffle: bool = False) -> RDD[T_co]:
        """Joins neighbouring partitions into at most `numPartitions`, or else repartitions."""
        if not numPartitions > 0:
            raise ValueError("Number of partitions must be positive.")
        if shuffle:
            return self.repartition(numPartitions)
        before = self.getNumPartitions()
        groups = even_slices(before, min(before, numPartitions)) if before else []
        reads = [[(0, partition) for partition in group] for group in groups]
        return self._derive([self], reads, "CoalescedRDD")

    def cartesian(self: RDD[T_co], other: RDD[U]) -> RDD[tuple[T_co, U]]:
        """Every pair of a record of this RDD and one of `other`."""
        lefts, rights = range(self.getNumPartitions()), range(other.getNumPartitions())
        reads = [[(0, left), (1, right)] for left in lefts for right in rights]
        return self._derive([self, other], reads, "CartesianRDD", _product)

    def zip(self: RDD[T_co], other: RDD[U]) -> RDD[tuple[T_co, U]]:
        """Pairs records by position. Both need as many partitions, and as many records in each."""
        partitions = self.getNumPartitions()
        if partitions != other.getNumPartitions():
            raise ValueError("Can only zip with RDD which has the same number of partitions")
        reads = [[(0, partition), (1, partition)] for partition in range(partitions)]
        return self._derive([self, other], reads, "ZippedPartitionsRDD2", _side_by_side)

    def intersection(self: RDD[T_co], other: RDD[T_co]) -> RDD[T_co]:
        """The records that both have, once each."""
        groups = self._transform(as_keys, None).cogroup(other._transform(as_keys, None))
        return groups.mapPartitions(_on_both_sides)

    def subtract(self: RDD[T_co], other: RDD[T_co], numPartitions: int | None = None) -> RDD[T_co]:
        """The records that `other` lacks, as often as they occur."""
        groups = self._transform(as_keys, None).cogroup(
            other._transform(as_keys, None), numPartitions
        )
        return groups.mapPartitions(_on_the_left_only)
