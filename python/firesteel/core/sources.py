"""The methods of `SparkContext` that make RDDs. The RDD layer is imported by the first call."""

from __future__ import annotations

import builtins
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, TypeAlias, TypeVar

    from firesteel.context import SparkContext
    from firesteel.core.file_inputs import Partition
    from firesteel.core.rdd import RDD

    T = TypeVar("T")
    Path: TypeAlias = str | os.PathLike[str]

# PySpark slices a collection between batches, which have at most this many records.
_LARGEST_BATCH = 1024
_RECORD_BYTES = 8


def _of_files(
    context: SparkContext,
    paths: Path,
    cut: Callable[[str], list[Partition]],
    read: Callable[[Partition], Iterable[T]],
    label: str,
) -> RDD[T]:
    from firesteel.core.rdd import RDD

    name = os.fspath(paths)

    def plan() -> tuple[list[Partition], list[int]]:
        partitions = cut(name)
        return partitions, [sum(piece.end - piece.start for piece in each) for each in partitions]

    return RDD._source(context, read, plan, label).setName(name)


def _reads_like_spark(context: SparkContext) -> bool:
    return context._engine.get("spark.firesteel.files.readLikeSpark").lower() == "true"


class Sources:
    def parallelize(self: SparkContext, c: Iterable[T], numSlices: int | None = None) -> RDD[T]:
        """An RDD of copies of the items of `c`. A `range` is never made into a list."""
        from firesteel.core.rdd import RDD
        from firesteel.core.rdd.combining import even_slices
        from firesteel.errors import IllegalArgumentException

        slices = self.defaultParallelism if numSlices is None else int(numSlices)
        if slices < 1:
            raise IllegalArgumentException("Positive number of partitions required")
        label = "ParallelCollectionRDD"
        if isinstance(c, builtins.range):
            ranges = [c[part.start : part.stop] for part in even_slices(len(c), slices)]
            sizes = [len(part) * _RECORD_BYTES for part in ranges]
            return RDD._source(self, iter, lambda: (ranges, sizes), label)
        items = c if isinstance(c, list) else list(c)
        batch = max(1, min(len(items) // slices, self._batchSize or _LARGEST_BATCH))
        parts = even_slices(-(-len(items) // batch), slices)
        return RDD._of_records(
            self, (items[part.start * batch : part.stop * batch] for part in parts), label
        )

    def range(
        self: SparkContext,
        start: int,
        end: int | None = None,
        step: int = 1,
        numSlices: int | None = None,
    ) -> RDD[int]:
        """An RDD of the numbers of Python's `range`."""
        if end is None:
            start, end = 0, start
        return self.parallelize(builtins.range(start, end, step), numSlices)

    def emptyRDD(self: SparkContext) -> RDD[Any]:
        """An RDD of no partitions."""
        from firesteel.core.rdd import RDD

        return RDD._of_records(self, [], "EmptyRDD")

    def union(self, rdds: Sequence[RDD[T]]) -> RDD[T]:
        """The records of all of `rdds`, with any duplicates."""
        return rdds[0]._union(rdds[1:])

    def textFile(
        self: SparkContext, name: Path, minPartitions: int | None = None, use_unicode: bool = True
    ) -> RDD[str]:
        """The lines of files, folders and globs, which commas divide. Without Unicode, as bytes."""
        from functools import partial

        from firesteel.core import file_inputs as inputs

        cut = partial(inputs.splits, least=minPartitions or self.defaultMinPartitions)
        read = partial(inputs.read_lines, bool(use_unicode), _reads_like_spark(self))
        return _of_files(self, name, cut, read, "MapPartitionsRDD")

    def wholeTextFiles(
        self: SparkContext, path: Path, minPartitions: int | None = None, use_unicode: bool = True
    ) -> RDD[tuple[str, str]]:
        """Each file's URL with its text."""
        from functools import partial

        from firesteel.core import file_inputs as inputs

        cut = partial(inputs.text_groups, least=minPartitions or self.defaultMinPartitions)
        read = partial(inputs.read_texts, bool(use_unicode), _reads_like_spark(self))
        return _of_files(self, path, cut, read, "MapPartitionsRDD")

    def binaryFiles(
        self: SparkContext, path: Path, minPartitions: int | None = None
    ) -> RDD[tuple[str, bytes]]:
        """Each file's URL with its bytes."""
        from functools import partial

        from firesteel.core import file_inputs as inputs

        cut = partial(inputs.binary_groups, least=max(minPartitions or 0, self.defaultParallelism))
        return _of_files(self, path, cut, inputs.read_contents, "BinaryFileRDD")

    def binaryRecords(self: SparkContext, path: Path, recordLength: int) -> RDD[bytes]:
        """The bytes of files, cut into records of `recordLength`."""
        from functools import partial

        from firesteel.core import file_inputs as inputs

        if recordLength < 1:
            raise ValueError(f"recordLength is {recordLength}, and must be positive.")
        cut = partial(inputs.record_splits, record_bytes=recordLength)
        read = partial(inputs.read_records, recordLength)
        return _of_files(self, path, cut, read, "MapPartitionsRDD")

    def pickleFile(self: SparkContext, name: Path, minPartitions: int | None = None) -> RDD[Any]:
        """The records that `saveAsPickleFile` wrote. Unpickling runs code: read what you trust."""
        from functools import partial

        from firesteel.core import file_inputs as inputs
        from firesteel.core.pickle_files import MARKER_INTERVAL

        least = minPartitions or self.defaultMinPartitions
        cut = partial(inputs.splits, least=least, smallest=MARKER_INTERVAL)
        return _of_files(self, name, cut, inputs.read_pickles, "MapPartitionsRDD")
