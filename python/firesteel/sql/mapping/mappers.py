"""Calls a function for a partition or for each group, in either library's values."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from firesteel.errors import PySparkRuntimeError, PySparkTypeError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    import pyarrow as pa

    from firesteel.sql.evaluation.operator import Operator
    from firesteel.sql.types import StructType


class Conversions(Protocol):
    """How one library's values are made of the engine's batches, and batches of them."""

    whole: type
    """The class of a group."""
    piece: type
    """The class of an iterator's items."""

    def piece_of(self, batch: pa.RecordBatch, schema: StructType) -> Any: ...

    def batch_of(self, piece: Any) -> pa.RecordBatch:
        """Converts what a function of partitions yielded."""

    def slicer(
        self, rows: pa.RecordBatch, schema: StructType, in_pieces: bool
    ) -> Callable[[int, int], Any]:
        """What gives the rows from a start to a stop, as if they had been converted alone."""

    def keys(self, column: pa.Array, schema: StructType, position: int) -> Sequence[Any]: ...

    def add(self, result: Any) -> None:
        """Checks and keeps what a function of groups gave."""

    def take(self) -> Iterator[pa.RecordBatch]:
        """What was added since the last time."""


def _conversions(is_pandas: bool, operator: Operator) -> Conversions:
    if is_pandas:
        from firesteel.sql.mapping.frames import Frames

        return Frames(operator)
    from firesteel.sql.mapping.tables import Tables

    return Tables(operator)


def check_columns(actual: Sequence[Any], expected: Sequence[str], by_name: bool) -> None:
    """Fails unless a result has the declared columns, in any order or under any names."""
    if not by_name:
        if len(actual) != len(expected):
            counts = {"expected": str(len(expected)), "actual": str(len(actual))}
            raise PySparkRuntimeError(None, "RESULT_COLUMN_SCHEMA_MISMATCH", counts)
    elif set(actual) != set(expected):
        missing = ", ".join(sorted(set(expected).difference(actual)))
        extra = ", ".join(sorted(map(str, set(actual).difference(expected))))
        names = {
            "missing": missing and f" Missing: {missing}.",
            "extra": extra and f" Unexpected: {extra}.",
        }
        raise PySparkRuntimeError(None, "RESULT_COLUMN_NAMES_MISMATCH", names)


def _wrong_result(expected: type, actual: str, prefix: str = "") -> PySparkTypeError:
    name = f"{prefix}{expected.__module__.partition('.')[0]}.{expected.__name__}"
    return PySparkTypeError(None, "UDF_RETURN_TYPE", {"expected": name, "actual": actual})


def _pieces(results: object, expected: type) -> Iterator[Any]:
    if not isinstance(results, Iterable):
        raise _wrong_result(expected, type(results).__name__, "iterator of ")
    for piece in results:
        if not isinstance(piece, expected):
            raise _wrong_result(expected, f"iterator of {type(piece).__name__}", "iterator of ")
        yield piece


class PartitionMapper(NamedTuple):
    """The task of `mapInPandas` or `mapInArrow`."""

    function: Callable[..., Any]
    is_pandas: bool

    def __call__(
        self, batches: Iterator[pa.RecordBatch], operator: Operator
    ) -> Iterator[pa.RecordBatch]:
        library = _conversions(self.is_pandas, operator)
        results = self.function(library.piece_of(batch, operator.input) for batch in batches)
        for piece in _pieces(results, library.piece):
            yield library.batch_of(piece)


class GroupMapper(NamedTuple):
    """The task of `applyInPandas` or `applyInArrow`. A batch of groups is converted at once."""

    function: Callable[..., Any]
    is_pandas: bool
    inputs: int
    takes_key: bool
    iterates: bool

    def __call__(
        self, batches: Iterator[pa.RecordBatch], operator: Operator
    ) -> Iterator[pa.RecordBatch]:
        library = _conversions(self.is_pandas, operator)
        for batch in batches:
            rows = 0
            for result in self._results(batch, library, operator):
                library.add(result)
                rows += len(result)
                if rows >= _HELD_ROWS:
                    yield from library.take()
                    rows = 0
            yield from library.take()

    def _results(
        self, batch: pa.RecordBatch, library: Conversions, operator: Operator
    ) -> Iterator[Any]:
        width, schema = batch.num_columns - self.inputs, operator.input
        sides = range(width, batch.num_columns)
        arguments = [self._groups(batch.column(at), at, library, operator) for at in sides]
        if self.takes_key:
            columns = [library.keys(batch.column(at), schema, at) for at in range(width)]
            arguments.insert(0, zip(*columns, strict=True) if columns else iter([()]))
        for group in zip(*arguments, strict=True):
            result = self.function(*group)
            if self.iterates:
                yield from _pieces(result, library.piece)
            elif isinstance(result, library.whole):
                yield result
            else:
                raise _wrong_result(library.whole, type(result).__name__)

    def _groups(
        self, lists: pa.ListArray, position: int, library: Conversions, operator: Operator
    ) -> Iterator[Any]:
        from firesteel.sql.evaluation.arrow_columns import groups

        rows, spans = groups(lists)
        list_type: Any = operator.input[position].dataType
        cut, size = library.slicer(rows, list_type.elementType, self.iterates), operator.batch_rows

        def pieces(start: int, stop: int) -> Iterator[Any]:
            return (cut(first, min(first + size, stop)) for first in range(start, stop, size))

        group = pieces if self.iterates else cut
        return (group(start, stop) for start, stop in spans)


_HELD_ROWS = 1 << 16
"""Small results are gathered into batches of about this many rows."""
