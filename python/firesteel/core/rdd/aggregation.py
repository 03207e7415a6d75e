"""The actions that fold all records into one value."""

from __future__ import annotations

import builtins
import functools
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from firesteel.core.rdd.base import RDDBase, T_co

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD

U = TypeVar("U")
Merge = Callable[[Any, Any], Any]


def _reduced(merge: Merge, records: Iterable[U]) -> Iterator[U]:
    rest = iter(records)
    for first in rest:
        yield functools.reduce(merge, rest, first)


def _folded(zero: U, add: Merge, records: Iterable[Any]) -> Iterator[U]:
    yield functools.reduce(add, records, zero)


def _summed(records: Iterable[Any]) -> list[Any]:
    return [sum(records)]


def _extreme(choose: Callable[..., U], key: Any, records: Iterable[U]) -> Iterator[U]:
    nothing = object()
    if (chosen := choose(records, key=key, default=nothing)) is not nothing:
        yield chosen


def _dealt(groups: int, index: int, records: Iterable[U]) -> Iterator[tuple[int, U]]:
    return ((index % groups, record) for record in records)


def _merged_as_tree(parts: RDD[U], merge: Merge, depth: int) -> list[U]:
    """Merges in rounds of shuffles for as long as a round saves more than it costs."""
    if depth < 1:
        raise ValueError(f"Depth cannot be smaller than 1 but got {depth}.")
    width: float = parts.getNumPartitions()
    fan_in = max(math.ceil(width ** (1 / depth)), 2)
    while width > fan_in + width / fan_in:
        width /= fan_in
        dealt = parts.mapPartitionsWithIndex(partial(_dealt, int(width)))
        parts = dealt.reduceByKey(merge, int(width)).values()
    return list(_reduced(merge, parts._run(partial(_reduced, merge))))


class Aggregation(RDDBase[T_co]):
    def reduce(self, f: Callable[[T_co, T_co], T_co]) -> T_co:
        """Merges the records by `f`, which must be associative and commutative."""
        return self._twice(partial(_reduced, f))

    def _twice(self, condense: Callable[[Iterable[Any]], Iterable[T_co]]) -> T_co:
        """Condenses each partition into one value or none, and then those."""
        for result in condense(self._run(condense)):
            return result
        raise ValueError("Can not reduce() empty RDD")

    def fold(self, zeroValue: U, op: Callable[[U, U], U]) -> U:
        """As `reduce`, starting from `zeroValue` in each partition and again between them."""
        return self.aggregate(zeroValue, op, op)

    def aggregate(
        self, zeroValue: U, seqOp: Callable[[U, Any], U], combOp: Callable[[U, U], U]
    ) -> U:
        """Folds each partition by `seqOp` and the results by `combOp`, each from `zeroValue`."""
        return functools.reduce(combOp, self._run(partial(_folded, zeroValue, seqOp)), zeroValue)

    def treeReduce(self: RDD[T_co], f: Callable[[T_co, T_co], T_co], depth: int = 2) -> T_co:
        """As `reduce`, merging the partitions' results in about `depth` rounds."""
        parts: RDD[T_co] = self.mapPartitions(partial(_reduced, f))
        for result in _merged_as_tree(parts, f, depth):
            return result
        raise ValueError("Cannot reduce empty RDD.")

    def treeAggregate(
        self: RDD[T_co],
        zeroValue: U,
        seqOp: Callable[[U, T_co], U],
        combOp: Callable[[U, U], U],
        depth: int = 2,
    ) -> U:
        """As `aggregate`, merging the partitions' results in about `depth` rounds."""
        parts: RDD[U] = self.mapPartitions(partial(_folded, zeroValue, seqOp))
        return next(iter(_merged_as_tree(parts, combOp, depth)), zeroValue)

    def max(self, key: Callable[[T_co], Any] | None = None) -> T_co:
        """The first of the largest records."""
        return self._twice(partial(_extreme, builtins.max, key))

    def min(self, key: Callable[[T_co], Any] | None = None) -> T_co:
        """The first of the smallest records."""
        return self._twice(partial(_extreme, builtins.min, key))

    def sum(self) -> Any:
        """The sum of the records."""
        return functools.reduce(operator.add, self._run(_summed), 0)
