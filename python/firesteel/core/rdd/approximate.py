"""The actions that may estimate their answer."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self, TypeVar

from firesteel.core.rdd.base import RDDBase, T_co
from firesteel.core.rdd.narrow import counted
from firesteel.core.rdd.statistics import merged, summarised
from firesteel.statcounter import StatCounter

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD

U = TypeVar("U")


class BoundedFloat(float):
    """An estimate, whose true value lies from `low` to `high` with the chance `confidence`."""

    confidence: float
    low: float
    high: float

    def __new__(cls, mean: float, confidence: float, low: float, high: float) -> Self:
        estimate = super().__new__(cls, mean)
        estimate.confidence, estimate.low, estimate.high = confidence, low, high
        return estimate

    def __reduce__(self) -> tuple[Any, ...]:
        return BoundedFloat, (float(self), self.confidence, self.low, self.high)


def _total(records: Iterable[Any]) -> list[float]:
    return [float(sum(records))]


def _summarised_as_floats(records: Iterable[Any]) -> list[StatCounter]:
    return summarised(map(float, records))


def _exactly(value: float) -> BoundedFloat:
    return BoundedFloat(value, 1.0, value, value)


def _estimate(sample: StatCounter, scale: int, confidence: float) -> BoundedFloat:
    """`scale` times the mean of the population of `sample`, with a normal interval."""
    from statistics import NormalDist

    margin, value = math.inf, scale * sample.mean()
    if sample.count() > 1 and confidence < 1:
        error = math.sqrt(sample.sampleVariance() / sample.count())
        margin = scale * error * NormalDist().inv_cdf((1 + confidence) / 2)
    return BoundedFloat(value, confidence, value - margin, value + margin)


class Approximate(RDDBase[T_co]):
    def countApprox(self, timeout: int, confidence: float = 0.95) -> int:
        """The count, estimated from the partitions begun within `timeout` milliseconds."""
        return int(self._sum_within(counted, timeout, confidence))

    def sumApprox(self, timeout: int, confidence: float = 0.95) -> BoundedFloat:
        """The sum, estimated as by `countApprox`."""
        return self._sum_within(_total, timeout, confidence)

    def meanApprox(self, timeout: int, confidence: float = 0.95) -> BoundedFloat:
        """The mean, estimated as by `countApprox`."""
        parts = self._run_within(_summarised_as_floats, timeout, confidence)
        if len(parts) == self.getNumPartitions():
            return _exactly(merged(parts).mean())
        return _estimate(merged(parts), 1, confidence)

    def countApproxDistinct(self: RDD[T_co], relativeSD: float = 0.05) -> int:
        """How many different records there are. It is exact, which meets every `relativeSD`."""
        if relativeSD < 0.000017:
            raise ValueError("relativeSD should be greater than 0.000017")
        return self.distinct().count()

    def _sum_within(
        self, total: Callable[[Iterable[Any]], Iterable[float]], timeout: int, confidence: float
    ) -> BoundedFloat:
        parts, partitions = self._run_within(total, timeout, confidence), self.getNumPartitions()
        if len(parts) == partitions:
            return _exactly(sum(parts))
        return _estimate(StatCounter(parts), partitions, confidence)

    def _run_within(
        self, summarise: Callable[[Iterable[Any]], Iterable[U]], timeout: int, confidence: float
    ) -> list[U]:
        """One value for each of the first partitions, run in waves until the time is up."""
        if not 0 <= confidence <= 1:
            raise ValueError(f"confidence ({confidence}) must be in [0,1]")
        deadline, wave = time.monotonic() + timeout / 1000, self.ctx.defaultParallelism
        partitions = range(self.getNumPartitions())
        parts: list[U] = []
        for start in partitions[::wave]:
            parts += self._run(summarise, partitions[start : start + wave])
            if time.monotonic() >= deadline:
                break
        return parts
