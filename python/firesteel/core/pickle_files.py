"""The files of `saveAsPickleFile`, laid out as Spark lays them out, so that each reads the other's.

A file is a Hadoop SequenceFile without keys. Each value is a serialised Java `byte[][]`, and each
of its arrays is a pickled list of records. Now and then the header's random marker is repeated
between two values, which is where a split may begin.
"""

from __future__ import annotations

import mmap
import os
import pickle
import struct
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from firesteel._tasks import dumps

MARKER_INTERVAL = 100 << 10

# The classes of keys and values, no compression, and no metadata.
_HEADER = (
    b"SEQ\x06\x21org.apache.hadoop.io.NullWritable\x22org.apache.hadoop.io.BytesWritable" + bytes(6)
)
_BEFORE_MARKER = b"\xff" * 4
_MARKER_BYTES = 16
# Java describes an array's class where it first occurs, and refers to that afterwards.
_OUTER_ARRAY = b"\xac\xed\x00\x05ur\x00\x03[[B\x4b\xfd\x19\x15\x67\x67\xdb\x37\x02\x00\x00xp"
_FIRST_ARRAY = b"ur\x00\x02[B\xac\xf3\x17\xf8\x06\x08\x54\xe0\x02\x00\x00xp"
_LATER_ARRAY = b"uq\x00\x7e\x00\x02"
_NUMBER = struct.Struct(">i")
# The length of a record, of its key, and of its value's bytes.
_LENGTHS = struct.Struct(">iii")


def encode(records: Iterable[Any], batch_size: int) -> Iterator[bytes]:
    """The pieces of a file."""
    marker, unmarked, rest = os.urandom(_MARKER_BYTES), 0, iter(records)
    yield _HEADER + marker
    while batch := list(islice(rest, batch_size)):
        if unmarked >= MARKER_INTERVAL:
            yield _BEFORE_MARKER + marker
            unmarked = 0
        pickled = dumps(batch)
        value = _OUTER_ARRAY + _NUMBER.pack(1) + _FIRST_ARRAY + _NUMBER.pack(len(pickled)) + pickled
        yield _LENGTHS.pack(_NUMBER.size + len(value), 0, len(value)) + value
        unmarked += len(value)


def read_batches(path: str, start: int, end: int) -> Iterator[list[Any]]:
    """The records after the markers that begin from `start` to `end`. The header counts as one."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        at = len(_HEADER) + _MARKER_BYTES
        if data[: len(_HEADER)] != _HEADER or len(data) < at:
            raise ValueError(f"{path} was not written by saveAsPickleFile, or is compressed.")
        marker = _BEFORE_MARKER + data[len(_HEADER) : at]
        if start > 0:
            at = data.find(marker, start)
        while 0 <= at < len(data):
            if data[at : at + len(marker)] == marker:
                if at >= end:
                    return
                at += len(marker)
                continue
            length = _LENGTHS.unpack_from(data, at)[2]
            at += _LENGTHS.size
            value = data[at : at + length]
            if len(value) != length or not value.startswith(_OUTER_ARRAY):
                raise ValueError(f"{path} is damaged or cut short, at byte {at}.")
            yield from map(pickle.loads, _arrays(value))
            at += length


def _arrays(value: bytes) -> Iterator[bytes]:
    at, introduction = len(_OUTER_ARRAY) + _NUMBER.size, _FIRST_ARRAY
    while at < len(value):
        start = at + len(introduction) + _NUMBER.size
        at, introduction = start + _NUMBER.unpack_from(value, start - _NUMBER.size)[0], _LATER_ARRAY
        yield value[start:at]
