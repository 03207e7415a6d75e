"""Random samples, which for one seed and one partitioning are those of PySpark."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from random import Random, randrange
from typing import TYPE_CHECKING, Any, TypeVar

from firesteel import _native
from firesteel.core.rdd.base import RDDBase, T_co

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD

U = TypeVar("U")

_LARGEST_SAMPLE = sys.maxsize - int(10 * math.sqrt(sys.maxsize))


def _fixed(seed: int | None) -> int:
    """The seed is chosen once, so that a partition that is computed again is the same."""
    return randrange(sys.maxsize) if seed is None else seed


def _generator(seed: int, partition: int) -> Random:
    generator = Random(seed ^ partition)
    # PySpark discards ten coin tosses, each of which takes a varying number of bits.
    for _ in range(10):
        generator.randrange(2)
    return generator


def _poisson(generator: Random, mean: float) -> int:
    """By multiplying uniform numbers or, where that would underflow, by adding waiting times."""
    events = 0
    if mean < 20:
        threshold, product = math.exp(-mean), generator.random()
        while product > threshold:
            events, product = events + 1, product * generator.random()
    else:
        elapsed = generator.expovariate(mean)
        while elapsed < 1:
            events, elapsed = events + 1, elapsed + generator.expovariate(mean)
    return events


def _between(low: float, high: float, seed: int, index: int, records: Iterable[U]) -> Iterator[U]:
    generator = _generator(seed, index)
    draw, stored = generator.random, _native.sample_records(records, low, high, generator.randbytes)
    return stored or (record for record in records if low <= draw() < high)


def _repeated(mean: float, seed: int, index: int, records: Iterable[U]) -> Iterator[U]:
    generator = _generator(seed, index)
    return (record for record in records for _ in range(_poisson(generator, mean)))


def _by_key(
    fractions: Mapping[Any, float], replace: bool, seed: int, index: int, pairs: Iterable[Any]
) -> Iterator[tuple[Any, Any]]:
    generator = _generator(seed, index)
    for key, value in pairs:
        fraction = fractions[key]
        for _ in range(_poisson(generator, fraction) if replace else generator.random() < fraction):
            yield key, value


def _safe_fraction(wanted: int, total: int, replace: bool) -> float:
    """A fraction that gives too few records once in 10,000 times at most."""
    share = wanted / total
    if replace:
        return share + (9 if wanted < 12 else 5) * math.sqrt(share / total)
    margin = -math.log(5e-5) / total
    return min(1, share + margin + math.sqrt(margin * margin + 2 * margin * share))


class Sampling(RDDBase[T_co]):
    def sample(self, withReplacement: bool, fraction: float, seed: int | None = None) -> RDD[T_co]:
        """Takes each record `fraction` times on average, and once at most without replacement."""
        if not fraction >= 0:
            raise ValueError("Fraction must be nonnegative.")
        choose = partial(_repeated, fraction) if withReplacement else partial(_between, 0, fraction)
        return self.mapPartitionsWithIndex(partial(choose, _fixed(seed)), True)

    def sampleByKey(
        self, withReplacement: bool, fractions: Mapping[Any, float], seed: int | None = None
    ) -> RDD[T_co]:
        """As `sample`, with a fraction for each key."""
        for fraction in fractions.values():
            if not fraction >= 0:
                raise AssertionError(f"Negative fraction value: {fraction}")
        choose: Any = partial(_by_key, fractions, withReplacement, _fixed(seed))
        return self.mapPartitionsWithIndex(choose, True)

    def randomSplit(self, weights: Sequence[float], seed: int | None = None) -> list[RDD[T_co]]:
        """Deals the records into one RDD for each weight."""
        if not all(weight >= 0 for weight in weights):
            raise ValueError("Weights must be nonnegative")
        total, seed = float(sum(weights)), _fixed(seed)
        if not total > 0:
            raise ValueError("Sum of weights must be positive")
        cuts = accumulate((weight / total for weight in weights), initial=0.0)
        parts = (partial(_between, low, high, seed) for low, high in pairwise(cuts))
        return [self.mapPartitionsWithIndex(part, True) for part in parts]

    def takeSample(
        self: RDD[T_co], withReplacement: bool, num: int, seed: int | None = None
    ) -> list[T_co]:
        """`num` records in random order, or all if there are fewer and none may repeat."""
        if num < 0:
            raise ValueError("Sample size cannot be negative.")
        if num > _LARGEST_SAMPLE:
            raise ValueError(f"Sample size cannot be greater than {_LARGEST_SAMPLE}.")
        total = self.count() if num else 0
        if total == 0:
            return []
        generator = Random(seed)
        if num >= total and not withReplacement:
            taken = self.collect()
        else:
            fraction = _safe_fraction(num, total, withReplacement)
            while len(taken := self.sample(withReplacement, fraction, seed).collect()) < num:
                seed = generator.randint(0, sys.maxsize)
        generator.shuffle(taken)
        return taken[:num]
