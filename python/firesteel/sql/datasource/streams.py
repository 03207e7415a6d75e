"""The readers and writers that a data source gives to a streaming query."""

# The optional hooks of these abstract classes do nothing by default.
# ruff: noqa: B027
from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from firesteel.errors import PySparkNotImplementedError
from firesteel.sql.streaming.datasource import ReadAllAvailable, ReadLimit

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    import pyarrow as pa

    from firesteel.sql.datasource.batch import InputPartition, WriterCommitMessage
    from firesteel.sql.types import Row

Offset = dict[Any, Any]


def not_overridden(owner: object, method: str) -> PySparkNotImplementedError:
    """The error for a method that the user's class must define for what is asked of it."""
    message = f"{type(owner).__name__} does not implement `{method}`."
    return PySparkNotImplementedError(message, "NOT_IMPLEMENTED", {"feature": method})


class DataSourceStreamReader(ABC):
    """Reads a stream in ranges of offsets, each cut into partitions."""

    def initialOffset(self) -> Offset:
        """Where a new query starts."""
        raise not_overridden(self, "initialOffset")

    def latestOffset(self, start: Offset, limit: ReadLimit) -> Offset:
        """The end of the next batch."""
        raise not_overridden(self, "latestOffset")

    def getDefaultReadLimit(self) -> ReadLimit:
        """The limit to pass to `latestOffset`."""
        return ReadAllAvailable()

    def reportLatestOffset(self) -> Offset | None:
        """The end of what has arrived, for progress reports."""
        return None

    def partitions(self, start: Offset, end: Offset) -> Sequence[InputPartition]:
        """An item for each task of a batch."""
        raise not_overridden(self, "partitions")

    @abstractmethod
    def read(self, partition: InputPartition) -> Iterator[tuple[Any, ...] | pa.RecordBatch]:
        """The partition's rows, or its Arrow batches."""

    def commit(self, end: Offset) -> None:
        """Says that nothing up to `end` will be read again."""

    def stop(self) -> None:
        """Frees what the reader holds."""


class SimpleDataSourceStreamReader:
    """Reads a stream in the driver, without partitions."""

    def initialOffset(self) -> Offset:
        """Where a new query starts."""
        raise not_overridden(self, "initialOffset")

    def read(self, start: Offset) -> tuple[Iterator[tuple[Any, ...]], Offset]:
        """The rows from `start` on, and the offset after them."""
        raise not_overridden(self, "read")

    def readBetweenOffsets(self, start: Offset, end: Offset) -> Iterator[tuple[Any, ...]]:
        """The rows of an earlier batch, once more."""
        raise not_overridden(self, "readBetweenOffsets")

    def commit(self, end: Offset) -> None:
        """Says that nothing up to `end` will be read again."""


class DataSourceStreamWriter(ABC):
    """Writes each batch of a stream."""

    @abstractmethod
    def write(self, iterator: Iterator[Row]) -> WriterCommitMessage:
        """Writes the rows of one partition."""

    def commit(self, messages: list[WriterCommitMessage | None], batchId: int) -> None:
        """Is called once every task of a batch has succeeded."""

    def abort(self, messages: list[WriterCommitMessage | None], batchId: int) -> None:
        """Is called if a task of a batch fails."""


class DataSourceStreamArrowWriter(DataSourceStreamWriter):
    """A stream writer that is given Arrow batches."""

    @abstractmethod
    def write(self, iterator: Iterator[pa.RecordBatch]) -> WriterCommitMessage:
        """Writes the batches of one partition."""
