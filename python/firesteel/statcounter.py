"""`StatCounter`: the count, mean, variance and extremes of numbers, in one pass."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable
from typing import Any, Self

__all__ = ["StatCounter"]


def _larger(known: Any, value: Any) -> Any:
    """NumPy's `maximum`, where NaN wins and arrays go element by element."""
    if isinstance(known, float) and isinstance(value, (int, float)):
        return known if known >= value or math.isnan(known) else float(value)
    import numpy as np

    return np.maximum(known, value)


def _smaller(known: Any, value: Any) -> Any:
    if isinstance(known, float) and isinstance(value, (int, float)):
        return known if known <= value or math.isnan(known) else float(value)
    import numpy as np

    return np.minimum(known, value)


def _root(value: Any) -> Any:
    return math.sqrt(value) if isinstance(value, float) else value**0.5


class StatCounter:
    """Summarises numbers, or NumPy arrays element by element.

    It follows Welford's method within a partition and Chan's between them, rounding as Spark does.
    """

    def __init__(self, values: Iterable[Any] | None = None) -> None:
        self.n = 0
        self.mu: Any = 0.0
        self.m2: Any = 0.0
        self.maxValue: Any = -math.inf
        self.minValue: Any = math.inf
        if values is not None:
            self._add(values)

    def _add(self, values: Iterable[Any]) -> None:
        count, mean, squares, high, low = self.n, self.mu, self.m2, self.maxValue, self.minValue
        for value in values:
            count += 1
            step = value - mean
            mean = mean + step / count
            squares = squares + step * (value - mean)
            if type(step) is not float or not low <= value <= high:
                high, low = _larger(high, value), _smaller(low, value)
        self.n, self.mu, self.m2, self.maxValue, self.minValue = count, mean, squares, high, low

    def merge(self, value: Any) -> Self:
        """Adds one value."""
        self._add([value])
        return self

    def mergeStats(self, other: StatCounter) -> Self:
        """Adds the values of another counter."""
        if not isinstance(other, StatCounter):
            raise TypeError(f"Can only merge StatCounter but got {type(other)}")
        mine, theirs, total = self.n, other.n, self.n + other.n
        if mine == 0:
            vars(self).update(vars(other))
        elif theirs > 0:
            gap = other.mu - self.mu
            # Starting from a much larger side loses fewer digits.
            if mine > 10 * theirs:
                self.mu = self.mu + gap * theirs / total
            elif theirs > 10 * mine:
                self.mu = other.mu - gap * mine / total
            else:
                self.mu = (self.mu * mine + other.mu * theirs) / total
            self.n = total
            self.m2 = self.m2 + (other.m2 + gap * gap * mine * theirs / total)
            self.maxValue = _larger(self.maxValue, other.maxValue)
            self.minValue = _smaller(self.minValue, other.minValue)
        return self

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def count(self) -> int:
        return self.n

    def mean(self) -> Any:
        return self.mu

    def sum(self) -> Any:
        return self.n * self.mu

    def min(self) -> Any:
        return self.minValue

    def max(self) -> Any:
        return self.maxValue

    def variance(self) -> Any:
        """The variance of the values as a whole population."""
        return self.m2 / self.n if self.n > 0 else math.nan

    def sampleVariance(self) -> Any:
        """The variance of the population that the values are a sample of."""
        return self.m2 / (self.n - 1) if self.n > 1 else math.nan

    def stdev(self) -> Any:
        return _root(self.variance())

    def sampleStdev(self) -> Any:
        return _root(self.sampleVariance())

    def asDict(self, sample: bool = False) -> dict[str, Any]:
        """Every statistic by name. As in PySpark, `sample=True` gives the population's spread."""
        variance = self.variance() if sample else self.sampleVariance()
        totals = {"count": self.n, "mean": self.mu, "sum": self.sum()}
        extremes = {"min": self.minValue, "max": self.maxValue}
        return totals | extremes | {"stdev": _root(variance), "variance": variance}

    def __repr__(self) -> str:
        spread = f"stdev: {self.stdev()}, max: {self.maxValue}, min: {self.minValue}"
        return f"(count: {self.n}, mean: {self.mu}, {spread})"
