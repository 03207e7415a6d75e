"""Cuts files into partitions as Hadoop does, and reads those partitions in tasks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from firesteel import _native
from firesteel.core import pickle_files

#: The block size of Hadoop's local file system, which no split exceeds.
BLOCK_BYTES = 32 << 20
#: What Spark charges for opening a file, and the most that it puts in a partition of binary files.
_OPEN_COST = 4 << 20
_LARGEST_GROUP = 128 << 20


class Piece(NamedTuple):
    """A range of a file's bytes. It holds the records that begin in it."""

    path: str
    file_bytes: int
    start: int
    end: int


Partition = list[Piece]


def splits(paths: str, least: int, smallest: int = 1) -> list[Partition]:
    """A partition for each split. There are about `least`, or more of large or many files."""
    files = _native.input_files(paths, skips_folders=False)
    share = sum(size for _, size, _ in files) // max(least, 1)
    step = max(smallest, min(share, BLOCK_BYTES))
    partitions = []
    for path, size, splittable in files:
        start = 0
        while start < size:
            # The last split may be a tenth longer.
            end = start + step if splittable and (size - start) / step > 1.1 else size
            partitions.append([Piece(path, size, start, end)])
            start = end
    return partitions


def record_splits(paths: str, record_bytes: int) -> list[Partition]:
    """Splits that hold whole records."""
    step = max(BLOCK_BYTES // record_bytes, 1) * record_bytes
    return [
        [Piece(path, size, start, min(start + step, size))]
        for path, size, _ in _native.input_files(paths, skips_folders=False)
        for start in range(0, size, step)
    ]


def text_groups(paths: str, least: int) -> list[Partition]:
    files = _whole_files(paths)
    return _grouped(files, -(-sum(file.end for file in files) // max(least, 1)))


def binary_groups(paths: str, least: int) -> list[Partition]:
    files = _whole_files(paths)
    share = sum(file.end + _OPEN_COST for file in files) // max(least, 1)
    return _grouped(files, min(max(share, _OPEN_COST), _LARGEST_GROUP))


def _whole_files(paths: str) -> list[Piece]:
    files = _native.input_files(paths, skips_folders=True)
    return [Piece(path, size, 0, size) for path, size, _ in files]


def _grouped(files: list[Piece], enough: int) -> list[Partition]:
    """A group ends with the file that brings it to `enough` bytes."""
    groups: list[Partition] = []
    held = 0
    for file in files:
        if not groups or held >= enough > 0:
            groups.append([])
            held = 0
        groups[-1].append(file)
        held += file.end
    return groups


def _lines(piece: Piece, whole: bool, as_text: bool, like_spark: bool) -> Iterator[Any]:
    return chain.from_iterable(_native.Lines(*piece, whole, as_text, like_spark))


def read_lines(as_text: bool, like_spark: bool, partition: Partition) -> Iterator[Any]:
    (piece,) = partition
    return _lines(piece, False, as_text, like_spark)


def read_texts(as_text: bool, like_spark: bool, partition: Partition) -> Iterator[tuple[Any, Any]]:
    for piece in partition:
        name = f"file:{piece.path}"
        text = next(_lines(piece, True, as_text, like_spark), "" if as_text else b"")
        yield name if as_text else name.encode(), text


def read_contents(partition: Partition) -> Iterator[tuple[str, bytes]]:
    return ((f"file:{piece.path}", Path(piece.path).read_bytes()) for piece in partition)


def read_records(record_bytes: int, partition: Partition) -> Iterator[bytes]:
    ((path, _, start, end),) = partition
    with open(path, "rb") as file:
        file.seek(start)
        for _ in range(start, end, record_bytes):
            if len(record := file.read(record_bytes)) < record_bytes:
                raise EOFError(f"{path} ends within a record of {record_bytes} bytes.")
            yield record


def read_pickles(partition: Partition) -> Iterable[Any]:
    ((path, _, start, end),) = partition
    return chain.from_iterable(pickle_files.read_batches(path, start, end))
