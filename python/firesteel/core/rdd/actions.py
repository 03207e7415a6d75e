"""The actions that hand records to the driver, or to a function."""

from __future__ import annotations

import heapq
import warnings
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from firesteel import _native
from firesteel.core.rdd import steps
from firesteel.core.rdd.base import RDDBase, T_co

U = TypeVar("U")

_GROUP_PROPERTIES = ("spark.jobGroup.id", "spark.job.description", "spark.job.interruptOnCancel")


def _head(count: int, records: Iterable[U]) -> Iterator[U]:
    return islice(records, count)


@steps.by_record
def _counted(_: None, records: Iterable[Any]) -> list[int]:
    return [_native.count_records(records)]


def _for_each(function: Callable[[Any], object], records: Iterable[Any]) -> list[None]:
    deque(steps.map_records(function, records), maxlen=0)
    return []


def _for_all(function: Callable[[Iterable[Any]], object], records: Iterable[Any]) -> list[None]:
    # A generator function does its work only as it is iterated.
    if isinstance(result := function(records), Iterable):
        deque(result, maxlen=0)
    return []


def _tally(records: Iterable[U]) -> list[Counter[U]]:
    return [Counter(iter(records))]


def _next_round(scanned: int, found: int, wanted: int) -> int:
    """How many more partitions `take` tries: half again as many as seem needed, within bounds."""
    most = max(4 * scanned, 1)
    return min(max(int(1.5 * wanted * scanned / found) - scanned, 1), most) if found else most


class Actions(RDDBase[T_co]):
    def collect(self) -> list[T_co]:
        """All records."""
        return self._run()

    def collectWithJobGroup(
        self, groupId: str, description: str, interruptOnCancel: bool = False
    ) -> list[T_co]:
        """As `collect`, in a job group of its own."""
        warnings.warn("Use SparkContext.setJobGroup instead.", FutureWarning, stacklevel=2)
        before = {name: self.ctx.getLocalProperty(name) for name in _GROUP_PROPERTIES}
        self.ctx.setJobGroup(groupId, description, interruptOnCancel)
        try:
            return self.collect()
        finally:
            for name, value in before.items():
                self.ctx.setLocalProperty(name, value)

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[T_co]:
        """All records, computed a partition at a time, or two with `prefetchPartitions`."""
        partitions, step = range(self.getNumPartitions()), 2 if prefetchPartitions else 1
        for start in partitions[::step]:
            yield from self._run(None, partitions[start : start + step])

    def count(self) -> int:
        """How many records there are."""
        return sum(self._transform(_counted, None)._run())

    def countByValue(self) -> dict[T_co, int]:
        """How often each record occurs."""
        totals: dict[T_co, int] = defaultdict(int)
        for tally in self._run(_tally):
            for record, times in tally.items():
                totals[record] += times
        return totals

    def take(self, num: int) -> list[T_co]:
        """The first `num` records. It computes few partitions, and each only as far as needed."""
        taken: list[T_co] = []
        partitions, scanned = range(self.getNumPartitions()), 0
        while len(taken) < num and scanned < len(partitions):
            end = scanned + _next_round(scanned, len(taken), num)
            taken += self._run(partial(_head, num - len(taken)), partitions[scanned:end])
            scanned = end
        return taken[:num]

    def first(self) -> T_co:
        """The first record, which there must be."""
        for record in self.take(1):
            return record
        raise ValueError("RDD is empty")

    def isEmpty(self) -> bool:
        """Whether there is no record."""
        return not self.take(1)

    def top(self, num: int, key: Callable[[T_co], Any] | None = None) -> list[T_co]:
        """The `num` largest records, largest first."""
        return self._best(partial(heapq.nlargest, num, key=key))

    def takeOrdered(self, num: int, key: Callable[[T_co], Any] | None = None) -> list[T_co]:
        """The `num` smallest records, smallest first."""
        if num < 0:
            raise ValueError("top N cannot be negative.")
        return self._best(partial(heapq.nsmallest, num, key=key)) if num else []

    def _best(self, choose: Callable[[Iterable[Any]], list[Any]]) -> list[T_co]:
        return choose(self._run(choose))

    def foreach(self, f: Callable[[T_co], object]) -> None:
        """Calls `f` with each record."""
        self._run(partial(_for_each, f))

    def foreachPartition(self, f: Callable[[Iterable[T_co]], object]) -> None:
        """Calls `f` with an iterator over each partition."""
        self._run(partial(_for_all, f))
