"""The transformations that work within each partition."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate, count
from typing import TYPE_CHECKING, Any, TypeVar

from firesteel import _native
from firesteel.core.rdd import steps
from firesteel.core.rdd.base import RDDBase, T_co

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD

U = TypeVar("U")


def _as_one_list(records: Iterable[U]) -> list[list[U]]:
    return [list(records)]


def counted(records: Iterable[Any]) -> list[int]:
    return [_native.count_records(records)]


@steps.by_record
def _keyed(key: Callable[[Any], Any], records: Iterable[U]) -> Iterator[tuple[Any, U]]:
    return ((key(record), record) for record in records)


def _numbered(
    starts: list[int] | range, step: int, index: int, records: Iterable[U]
) -> Iterator[tuple[U, int]]:
    return zip(records, count(starts[index], step), strict=False)


class Narrow(RDDBase[T_co]):
    def map(self, f: Callable[[T_co], U], preservesPartitioning: bool = False) -> RDD[U]:
        """What `f` makes of each record."""
        return self._transform(steps.map_records, f, preservesPartitioning)

    def flatMap(
        self, f: Callable[[T_co], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        """The items of what `f` makes of each record."""
        return self._transform(steps.flat_map_records, f, preservesPartitioning)

    def filter(self, f: Callable[[T_co], object]) -> RDD[T_co]:
        """The records for which `f` is true."""
        return self._transform(steps.filter_records, f, True)

    def mapPartitions(
        self, f: Callable[[Iterable[T_co]], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        """Replaces each partition by what `f` makes of an iterator over its records."""
        return self._transform(steps.call, f, preservesPartitioning)

    def mapPartitionsWithSplit(
        self, f: Callable[[int, Iterable[T_co]], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        """The former name of `mapPartitionsWithIndex`."""
        warnings.warn("Use mapPartitionsWithIndex instead.", FutureWarning, stacklevel=2)
        return self.mapPartitionsWithIndex(f, preservesPartitioning)

    def glom(self) -> RDD[list[T_co]]:
        """Each partition as one list."""
        return self.mapPartitions(_as_one_list)

    def keyBy(self, f: Callable[[T_co], U]) -> RDD[tuple[U, T_co]]:
        """Each record as `(f(record), record)`."""
        return self._transform(_keyed, f)

    def zipWithIndex(self) -> RDD[tuple[T_co, int]]:
        """Pairs each record with its position. With several partitions, a job counts them now."""
        sizes = self._run(counted) if self.getNumPartitions() > 1 else []
        return self.mapPartitionsWithIndex(partial(_numbered, [0, *accumulate(sizes)], 1))

    def zipWithUniqueId(self) -> RDD[tuple[T_co, int]]:
        """Pairs the records of partition `k` of `n` with `k`, `k + n`, `k + 2 * n` and so on."""
        partitions = self.getNumPartitions()
        return self.mapPartitionsWithIndex(partial(_numbered, range(partitions), partitions))

    def pipe(
        self, command: str, env: dict[str, str] | None = None, checkCode: bool = False
    ) -> RDD[str]:
        """The lines that `command` prints, run once for each partition with a record on each line.

        No shell sees the command, and its environment is `env` alone. With `checkCode`, a status
        other than zero fails the job.
        """
        from firesteel.core.rdd.pipe import through_command

        return self.mapPartitions(partial(through_command, command, dict(env or {}), checkCode))
