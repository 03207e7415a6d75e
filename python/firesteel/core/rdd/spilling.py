"""Sorts, combines, groups and joins the records of a partition that may not fit in memory.

Each reads a portion that fits. If that is all, the answer is that of the loop in Rust. Otherwise a
sort merges sorted runs from disk, and the others scatter the records into buckets on disk by the
hashes of their keys, and take one bucket after another in the same way. A key with most of a
portion's records gets runs of its own, which are read but never held.
"""

from __future__ import annotations

import heapq
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from firesteel import _native
from firesteel.core.rdd.partitioner import hash_keys
from firesteel.resultiterable import ResultIterable
from firesteel.taskcontext import running

_BUCKET_COUNTS = 31, 29, 23, 19, 17, 13
"""For each round of scattering. They are primes, so that no round repeats an earlier one's cut."""

_PIECES_IN_MEMORY = 64
"""How many runs can be read at once, with a piece of each in memory."""

_WEIGHED_ITEMS = 12
_WEIGHED_DEPTH = 5
_WORTH_REMEMBERING = 1024
_KEYS_TO_COUNT = 1024


class Room(NamedTuple):
    """How many bytes of objects a task may hold, and where it keeps the rest."""

    bytes: int
    folder: str


class _Scale:
    """Estimates the memory of records. A large object that the last one had too weighs nothing."""

    def __init__(self) -> None:
        self._large: dict[int, object] = {}

    def __call__(self, *parts: object) -> int:
        self._known, self._large = self._large, {}
        return sum(self._weigh(part, _WEIGHED_DEPTH) for part in parts)

    def _weigh(self, value: Any, depth: int) -> int:
        if id(value) in self._known:
            self._large[id(value)] = value
            return 0
        size, kind = sys.getsizeof(value, 0), type(value)
        if depth and kind not in (int, float, str):
            if issubclass(kind, dict):
                items, count = chain.from_iterable(dict.items(value)), 2 * dict.__len__(value)
            elif issubclass(kind, (tuple, list, set, frozenset)):
                items, count = chain(value), len(value)
            else:
                items, count = chain([vars(value)] if kind.__dictoffset__ else ()), 1
            weights = [self._weigh(item, depth - 1) for item in islice(items, _WEIGHED_ITEMS)]
            size += sum(weights) * count // max(len(weights), 1)
        if size >= _WORTH_REMEMBERING:
            self._large[id(value)] = value
        return size


def _room() -> Room:
    assert running.task
    return Room(*running.task._room)


def portions(records: Iterable[Any], bytes: int | None = None) -> _native.Portions:
    """Streams of about `bytes` of the records each, by default as many as the task may hold."""
    return _native.Portions(records, _room().bytes if bytes is None else bytes, _Scale())


class _Run:
    """Records on disk, which can be counted and read any number of times."""

    def __init__(self, disk: _native.Disk) -> None:
        self._disk = disk
        self._pieces: list[_native.Extent] = []
        self._count = 0

    def add(self, encoded: bytes) -> None:
        self._count += _native.count_records(_native.decode_records(encoded))
        self._pieces.append(self._disk.write(encoded))

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(_native.decode_records(piece.read()) for piece in self._pieces)

    def __contains__(self, record: object) -> bool:
        return record in iter(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)


def sort(
    records: Iterable[Any], key: Callable[[Any], Any] | None, ascending: bool
) -> Iterator[Any]:
    """The pairs in the order of `key` of their keys. Those that tie keep their order."""
    room, runs = _room(), list[_Run]()
    parts, disk = portions(records), _native.Disk(room.folder)
    for part in parts:
        ordered = _native.sort_by_key(part, key, ascending)
        if not runs and not parts.has_more():
            return ordered
        runs.append(_Run(disk))
        for piece in portions(ordered, room.bytes // _PIECES_IN_MEMORY):
            runs[-1].add(_native.encode_records(piece))
    return heapq.merge(
        *runs, key=lambda pair: pair[0] if key is None else key(pair[0]), reverse=not ascending
    )


def _scatter(
    parts: Iterable[Iterable[Any]], disk: _native.Disk, level: int, by_index: bool
) -> list[_Run]:
    buckets = [_Run(disk) for _ in range(_BUCKET_COUNTS[level])]
    for part in parts:
        for at, encoded in _native.partition_by_key(part, len(buckets), None, hash_keys, by_index):
            buckets[at].add(encoded)
    return buckets


def _spent(items: list[Any]) -> Iterator[Any]:
    """Empties the list as it goes, so that each bucket's space is freed once it has been read."""
    items.reverse()
    while items:
        yield items.pop()


class Folding(NamedTuple):
    """Without `create` a value starts its fold. Without a merge, later ones are dropped."""

    create: Callable[[Any], Any] | None
    merge_value: Callable[[Any, Any], Any] | None
    merge_folds: Callable[[Any, Any], Any] | None

    def of_folds(self) -> Folding:
        return Folding(None, self.merge_folds, self.merge_folds)

    def _in_memory(self, pairs: Iterable[Any]) -> Iterator[Any]:
        return _native.combine_by_key(pairs, self.create, self.merge_value)

    def partly(self, pairs: Iterable[Any]) -> Iterator[Any]:
        """A fold for each key of each portion, which is enough before a shuffle."""
        parts = portions(pairs)
        first = self._in_memory(next(parts))
        if not parts.has_more():
            return first
        return chain.from_iterable(chain([first], map(self._in_memory, parts)))

    def wholly(
        self, pairs: Iterable[Any], room: Room | None = None, level: int = 0
    ) -> Iterator[Any]:
        """One fold for each key."""
        if level == len(_BUCKET_COUNTS):
            return self._in_memory(pairs)
        room = room or _room()
        parts = portions(pairs, room.bytes)
        first = self._in_memory(next(parts))
        if not parts.has_more():
            return first
        folds = chain([first], map(self._in_memory, parts))
        buckets = _scatter(folds, _native.Disk(room.folder), level, False)
        merge = self.of_folds().wholly
        return chain.from_iterable(merge(bucket, room, level + 1) for bucket in _spent(buckets))


class Meeting:
    """An operation on the values that each key has in one or more inputs.

    `in_memory` gives its result for whole inputs, and `of_one_key` for one key and its values.
    """

    def __init__(
        self, in_memory: Callable[..., Iterable[Any]], of_one_key: Callable[..., Iterable[Any]]
    ) -> None:
        self.in_memory, self.of_one_key = in_memory, of_one_key

    def __call__(self, *inputs: Iterable[Any]) -> Iterable[Any]:
        return self._meet(inputs, _room(), 0)

    def _meet(self, inputs: Sequence[Iterable[Any]], room: Room, level: int) -> Iterable[Any]:
        if level == len(_BUCKET_COUNTS):
            return self.in_memory(*inputs)
        bytes_each = room.bytes // len(inputs)
        rests = [portions(records, bytes_each) for records in inputs]
        heads = [rest.held() for rest in rests]
        if not any(rest.has_more() for rest in rests):
            return self.in_memory(*heads)
        hot: set[Any] = set()
        for at, rest in enumerate(rests):
            if rest.has_more():
                sample = list(islice(heads[at], _KEYS_TO_COUNT))
                ((key, count),) = Counter(pair[0] for pair in sample).most_common(1)
                hot.update([key] if 2 * count > len(sample) else ())
                heads[at] = chain(sample, heads[at])
        disk = _native.Disk(room.folder)
        groups = {key: [_Run(disk) for _ in inputs] for key in hot}
        sides = []
        for at, rest in enumerate(rests):
            parts: Iterable[Iterable[Any]] = chain([heads.pop(0)], rest)
            if hot:
                runs = {key: group[at] for key, group in groups.items()}
                parts = (_without(runs, part) for part in parts)
            sides.append(_scatter(parts, disk, level, len(inputs) > 1))
        buckets = _spent(list(zip(*sides, strict=True)))
        others = (self._meet(bucket, room, level + 1) for bucket in buckets if any(bucket))
        own = [self.of_one_key(key, *group) for key, group in groups.items()]
        return chain.from_iterable(chain(own, others))


def _without(runs: dict[Any, _Run], pairs: Iterable[Any]) -> Iterator[Any]:
    """The pairs of other keys. The values of these keys go to their runs."""
    values: dict[Any, list[Any]] = {key: [] for key in runs}
    for pair in pairs:
        if (own := values.get(pair[0])) is None:
            yield pair
        else:
            own.append(pair[1])
    for key, own in values.items():
        runs[key].add(_native.encode_records(own))


def _one_group(key: Any, *runs: _Run) -> list[Any]:
    groups = tuple(map(ResultIterable, runs))
    return [(key, groups if len(groups) > 1 else groups[0])]


group = Meeting(_native.group_by_key, _one_group)
