"""The random functions. A call without a seed gets one at once, so its Column has fixed values."""

from __future__ import annotations

import os

from firesteel.sql.column import Column, call, value_expression

__all__ = ["rand", "randn", "random", "randstr", "uniform", "uuid"]


def _seeded(name: str, seed: Column | int | None, *before: object) -> Column:
    # Not from `random`, which programs seed for other purposes.
    chosen = int.from_bytes(os.urandom(8), signed=True) if seed is None else seed
    return call(name, *map(value_expression, (*before, chosen)))


def rand(seed: int | None = None) -> Column:
    """A random number from 0 up to 1, all equally likely."""
    return _seeded("rand", seed)


def random(seed: int | None = None) -> Column:
    """As `rand`."""
    return _seeded("rand", seed)


def randn(seed: int | None = None) -> Column:
    """A random number from the standard normal distribution."""
    return _seeded("randn", seed)


def uuid(seed: Column | int | None = None) -> Column:
    """A random identifier in the form of a version 4 UUID, which is not fit for secrets."""
    return _seeded("uuid", seed)


def randstr(length: Column | int, seed: Column | int | None = None) -> Column:
    """A random string of some letters and digits, which is not fit for secrets."""
    return _seeded("randstr", seed, length)


def uniform(min: Column | float, max: Column | float, seed: Column | int | None = None) -> Column:
    """A random number from one constant up to another, which is whole if both are."""
    return _seeded("uniform", seed, min, max)
