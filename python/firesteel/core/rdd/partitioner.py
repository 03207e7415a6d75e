"""Says which partition a key belongs to, the same in every process.

Rust hashes the built-in types. Any other key is hashed in a worker, since workers share a hash seed
that the driver lacks.
"""

from __future__ import annotations

import builtins
from builtins import hash as _python_hash
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from firesteel import _native
from firesteel._tasks import Closure, Job, Task, in_worker, request
from firesteel.taskcontext import TaskContext

T = TypeVar("T")
U = TypeVar("U")

_HASH_OF_NONE = 0xFCA86420
"""As from Python 3.12 on. Before, it comes from an address."""


class _Hashed(int):
    """Stands in a container for an item of this hash."""

    __hash__ = int.__int__


def _steady_hash(value: Any) -> int:
    """Python's hash, but free of addresses, which differ from one worker to the next."""
    method: object = type(value).__hash__
    if value is None:
        return _HASH_OF_NONE
    if method is tuple.__hash__ or method is frozenset.__hash__:
        items = map(_Hashed, map(_steady_hash, value))
        return _python_hash(tuple(items) if method is tuple.__hash__ else frozenset(items))
    if method is object.__hash__ or type(value) is type(len):
        return _python_hash(getattr(value, "__qualname__", type(value).__qualname__))
    return _python_hash(value)


def call_in_pool(function: Callable[[T], U], argument: T) -> U:
    """`function(argument)` under the workers' hash seed."""
    result: U
    if in_worker():
        result = function(argument)
    elif TaskContext.get():
        result = request(("call in pool", function, argument))
    else:
        with Job() as job:
            result = job.run([Task(Closure(function), (argument,), pool=True)], "hash")[0]
    return result


def _hash_in_worker(keys: list[Any]) -> list[Any]:
    # A `__hash__`, a dataclass's too, is as a rule `hash` of a tuple of fields, which may be None.
    outer, builtins.hash = builtins.hash, _steady_hash
    try:
        return [_native.portable_hash(key, _steady_hash) for key in keys]
    finally:
        builtins.hash = outer


def hash_keys(keys: list[Any]) -> list[int]:
    """The portable hashes of keys of any class."""
    return call_in_pool(_hash_in_worker, keys)


def portable_hash(x: Hashable) -> int:
    """A hash that is the same in every process, and is PySpark's."""
    known = _native.portable_hash(x)
    if known is not None:
        return known
    _python_hash(x)
    return hash_keys([x])[0]


class Partitioner:
    """A key's partition is `partitionFunc(key) % numPartitions`."""

    def __init__(self, numPartitions: int, partitionFunc: Callable[[Any], int]) -> None:
        self.numPartitions = numPartitions
        self.partitionFunc = partitionFunc

    @property
    def _needs_pool(self) -> bool:
        """A function of the user's may well call `hash`."""
        return self.partitionFunc is not portable_hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Partitioner) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return self.numPartitions

    def __call__(self, k: Any) -> int:
        return self.partitionFunc(k) % self.numPartitions


class RangePartitioner(Partitioner):
    """One whose function compares keys, and does not hash them."""

    _needs_pool = False
