"""`RDDBarrier`: steps whose stage runs all its tasks at once, under a `BarrierTaskContext`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Generic, TypeVar

from firesteel.core.rdd import steps
from firesteel.core.rdd.base import T_co

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD

U = TypeVar("U")


class RDDBarrier(Generic[T_co]):
    """What `RDD.barrier` gives."""

    def __init__(self, rdd: RDD[T_co]) -> None:
        self.rdd = rdd

    def mapPartitions(
        self, f: Callable[[Iterable[T_co]], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        """`RDD.mapPartitions`, in a barrier stage."""
        return self.rdd._extend(steps.Step(steps.call, f, is_barrier=True), preservesPartitioning)

    def mapPartitionsWithIndex(
        self, f: Callable[[int, Iterable[T_co]], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        """`RDD.mapPartitionsWithIndex`, in a barrier stage."""
        return self.rdd._extend(steps.Step(None, f, is_barrier=True), preservesPartitioning)
