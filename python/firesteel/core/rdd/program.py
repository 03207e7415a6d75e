"""Runs one task of an RDD's job: a program, planned in Rust, for a stack of record streams."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from firesteel import _native
from firesteel._tasks import loads, request, within_task
from firesteel.core.rdd.steps import DEEPEST
from firesteel.taskcontext import running

Stream = Callable[[], Iterable[Any]]
"""Opens the records. Nothing is fetched or computed until then."""


class Flowing(NamedTuple):
    """A reply that stands for an iterator in the driver, whose items come one for each request."""

    number: int

    def fetch(self) -> Iterable[Any]:
        return iter(partial(within_task(request), ("next", self.number)), None)


def _read(index: int) -> Iterable[Any]:
    reply = request(("read", index))
    if isinstance(reply, Flowing):
        return chain.from_iterable(map(_native.decode_records, reply.fetch()))
    return _native.decode_records(reply)


def _source(work: bytes, position: int) -> Iterable[Any]:
    read: Callable[[Any], Iterable[Any]] = loads(work)
    reply = request(("argument", position))
    return iter(read(reply.fetch() if isinstance(reply, Flowing) else reply))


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


def run_task(
    program: Sequence[tuple[Any, ...]], purpose: str, room: tuple[int, str]
) -> bytes | None:
    """Runs instructions of the form `(name, streams taken, depth added, *details)`."""
    assert running.task
    running.task._room = room
    records = _build(program)()
    if purpose == "result":
        return _native.encode_records(records)
    if purpose == "shuffle":
        last: list[tuple[int, bytes]] = []
        for buckets in records:
            if last:
                request(("store", last))
            last = buckets
        request(("finish", last))
    elif purpose == "checkpoint":
        request(("finish", [(0, _native.encode_records(records))]))
    return None
