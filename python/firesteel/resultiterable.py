"""`ResultIterable`: the values of one key, after `groupByKey` or `cogroup`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

__all__ = ["ResultIterable"]

T = TypeVar("T")


class ResultIterable(Iterable[T]):
    """Values that can be counted, and iterated any number of times."""

    index = 0

    def __init__(self, data: Collection[T]) -> None:
        self.data = data

    @property
    def maxindex(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[T]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)
