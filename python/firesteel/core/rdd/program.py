"""Runs one task of an RDD's job: a program, planned in Rust, for a stack of record streams."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from firesteel import _native
from firesteel._tasks import loads, request, within_task
from firesteel.core.rdd.steps import DEEPEST

Stream = Callable[[], Iterable[Any]]
"""Opens the records. Nothing is fetched or computed until then."""


def _read(index: int) -> Iterable[Any]:
    return _native.decode_records(request(("read", index)))


def _source(work: bytes, position: int) -> Iterable[Any]:
    read: Callable[[Any], Iterable[Any]] = loads(work)
    return iter(read(request(("argument", position))))


def _apply(work: bytes, partition: int, inputs: Sequence[Stream]) -> Iterable[Any]:
    compute: Callable[..., Iterable[Any]] = loads(work)
    return iter(compute(partition, *[stream() for stream in inputs]))


def _concatenate(inputs: Sequence[Stream]) -> Iterable[Any]:
    return chain.from_iterable(map(within_task(lambda stream: stream()), inputs))


def _keep(slot: int, stream: Stream) -> Iterable[Any]:
    encoded = _native.encode_records(stream())
    request(("keep", slot, encoded))
    return _native.decode_records(encoded)


def _build(program: Sequence[tuple[Any, ...]]) -> Stream:
    """The stream that a program leaves."""
    streams: list[Stream] = []
    depths: list[int] = []
    for name, count, depth, *details in program:
        first = len(streams) - count
        inputs = streams[first:]
        depth += max(depths[first:], default=0)
        stream: Stream
        if name == "read":
            stream = partial(_read, *details)
        elif name == "source":
            stream = partial(_source, *details)
        elif name == "apply":
            stream = partial(_apply, details[0], details[1], inputs)
        elif name == "keep":
            stream = partial(_keep, details[0], inputs[0])
        else:
            stream = partial(_concatenate, inputs)
        if depth > DEEPEST:
            stream, depth = partial(iter, list(stream())), 0
        streams[first:], depths[first:] = [stream], [depth]
    return streams.pop()


def run_task(program: Sequence[tuple[Any, ...]], purpose: str) -> bytes | None:
    """Runs instructions of the form `(name, streams taken, depth added, *details)`."""
    records = _build(program)()
    if purpose == "result":
        return _native.encode_records(records)
    if purpose == "shuffle":
        request(("finish", list(records)))
    elif purpose == "checkpoint":
        request(("finish", [(0, _native.encode_records(records))]))
    return None
