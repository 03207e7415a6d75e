"""The readers and writers that a data source gives to a batch query."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    import pyarrow as pa

    from firesteel.sql.datasource.filters import Filter
    from firesteel.sql.types import Row


class InputPartition:
    """What one task reads. It is pickled, and a subclass may hold anything in place of `value`."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __repr__(self) -> str:
        members = (f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({', '.join(members)})"


class WriterCommitMessage:
    """What one task tells `commit` or `abort` about its part of a write. It is pickled."""


class DataSourceReader(ABC):
    """Plans a read in the driver, and is then copied to a task for each partition."""

    def pushFilters(self, filters: list[Filter]) -> Iterable[Filter]:
        """Takes over some of a query's filters, and returns those that the query must still apply.

        It is called before `partitions`, if there are any filters and
        `spark.sql.python.filterPushdown.enabled` is set.
        """
        return filters

    def partitions(self) -> Sequence[InputPartition]:
        """A list with an item for each task. By default there is one."""
        return [InputPartition(None)]

    @abstractmethod
    def read(self, partition: InputPartition) -> Iterator[tuple[Any, ...] | pa.RecordBatch]:
        """The partition's rows, or its Arrow batches."""


class DataSourceWriter(ABC):
    """Is copied to a task for each partition, and then concludes the write in the driver."""

    @abstractmethod
    def write(self, iterator: Iterator[Row]) -> WriterCommitMessage:
        """Writes the rows of one partition."""

    def commit(self, messages: list[WriterCommitMessage | None]) -> None:  # noqa: B027
        """Is called once every task has succeeded, with their messages in order."""

    def abort(self, messages: list[WriterCommitMessage | None]) -> None:  # noqa: B027
        """Is called if a task or `commit` fails. A task that did not finish has `None`."""


class DataSourceArrowWriter(DataSourceWriter):
    """A writer that is given Arrow batches."""

    @abstractmethod
    def write(self, iterator: Iterator[pa.RecordBatch]) -> WriterCommitMessage:
        """Writes the batches of one partition."""
