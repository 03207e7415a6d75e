"""Statistics of an RDD of numbers."""

from __future__ import annotations

import functools
import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from firesteel.core.rdd.base import RDDBase, T_co
from firesteel.statcounter import StatCounter


def summarised(records: Iterable[Any]) -> list[StatCounter]:
    return [StatCounter(records)]


def merged(counters: Iterable[StatCounter]) -> StatCounter:
    return functools.reduce(StatCounter.mergeStats, counters, StatCounter())


def _present(values: Iterable[Any]) -> Iterator[Any]:
    """Without None and NaN."""
    return (value for value in values if value is not None and value == value)


def _extent(records: Iterable[Any]) -> list[Any]:
    values = _present(records)
    for low in values:
        high = low
        for value in values:
            if value < low:
                low = value
            elif value > high:
                high = value
        return [low, high]
    return []


def _counts(edges: Sequence[Any], width: Any, records: Iterable[Any]) -> list[list[int]]:
    """With a `width`, a bucket is found by division, which near an edge rounds as in PySpark."""
    low, high, counts = edges[0], edges[-1], [0] * len(edges)
    for value in records:
        if value is not None and low <= value <= high:
            counts[int((value - low) / width) if width else bisect_right(edges, value) - 1] += 1
    return [[*counts[:-2], counts[-2] + counts[-1]]]


def _even_edges(low: Any, high: Any, buckets: int) -> tuple[list[Any], Any]:
    if low == high or buckets == 1:
        return [low, high], None
    try:
        width = (high - low) / buckets
    except TypeError:
        raise TypeError("Can not generate buckets with non-number in RDD") from None
    if math.isinf(width):
        raise ValueError("Can not generate buckets with infinite value")
    if int(width) * buckets == high - low:
        width = int(width)
    return [*(bucket * width + low for bucket in range(buckets)), high], width


def _width_of(edges: Sequence[Any]) -> Any:
    """Checks `edges`, and gives their distance if it is always the same."""
    if len(edges) < 2:
        raise ValueError("buckets should have more than one value")
    if len(list(_present(edges))) < len(edges):
        raise ValueError("can not have None or NaN in buckets")
    if any(left > right for left, right in pairwise(edges)):
        raise ValueError("buckets should be sorted")
    if any(left == right for left, right in pairwise(edges)):
        raise ValueError("buckets should not contain duplicated values")
    try:
        gaps = [right - left for left, right in pairwise(edges)]
        return (edges[-1] - edges[0]) / len(gaps) if max(gaps) - min(gaps) < 1e-10 else None
    except TypeError:
        return None


class Statistics(RDDBase[T_co]):
    def stats(self) -> StatCounter:
        """The count, mean, spread and extremes, from one pass."""
        return merged(self._run(summarised))

    def mean(self) -> Any:
        """The mean."""
        return self.stats().mean()

    def variance(self) -> Any:
        """The variance of the records as a whole population."""
        return self.stats().variance()

    def stdev(self) -> Any:
        """The square root of `variance`."""
        return self.stats().stdev()

    def sampleVariance(self) -> Any:
        """The variance of the population that the records are a sample of."""
        return self.stats().sampleVariance()

    def sampleStdev(self) -> Any:
        """The square root of `sampleVariance`."""
        return self.stats().sampleStdev()

    def histogram(self, buckets: int | Sequence[Any]) -> tuple[Sequence[Any], list[int]]:
        """The edges of buckets, and how many records each has. Only the last includes its end.

        `buckets` is the edges, or how many even buckets span the records. None, NaN and records
        outside the edges are left out.
        """
        edges: Sequence[Any]
        if isinstance(buckets, (list, tuple)):
            edges, width = buckets, _width_of(buckets)
        elif not isinstance(buckets, int):
            raise TypeError("buckets should be a list or tuple or number(int or long)")
        elif buckets < 1:
            raise ValueError("number of buckets must be >= 1")
        elif extremes := self._run(_extent):
            edges, width = _even_edges(min(extremes), max(extremes), buckets)
        else:
            raise ValueError("can not generate buckets from empty RDD")
        counts = [[0] * (len(edges) - 1), *self._run(partial(_counts, edges, width))]
        return edges, [sum(bucket) for bucket in zip(*counts, strict=True)]
