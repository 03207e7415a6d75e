"""Partitions and groups as pandas frames, and their results back.

A conversion costs far more than a slice, so groups are cut from a frame of many, and their results
are joined before they are converted.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from firesteel.errors import PySparkException
from firesteel.sql.evaluation.operator import Operator
from firesteel.sql.evaluation.pandas_columns import from_frame, to_frame, to_series
from firesteel.sql.interchange.copy_on_write import PANDAS_MAJOR
from firesteel.sql.mapping.mappers import check_columns
from firesteel.sql.types import StructType

_Columns = list[Any]
"""The NumPy or extension arrays of one result."""


def _changes_with_nulls(array: pa.Array) -> bool:
    """Whether the array's nulls give it another dtype than it would have without them."""
    kind = array.type
    return bool(array.null_count and (pa.types.is_integer(kind) or pa.types.is_boolean(kind)))


def _changes_within(array: pa.Array) -> bool:
    """The same of anything nested in it."""
    if not pa.types.is_nested(array.type):
        return False
    parts = array.flatten() if pa.types.is_struct(array.type) else [array.values]
    return any(_changes_with_nulls(part) or _changes_within(part) for part in parts)


def _without_nulls(array: pa.Array) -> pa.Array:
    return array.fill_null(pa.scalar(0).cast(array.type)) if _changes_with_nulls(array) else array


def _joined(arrays: Sequence[Any]) -> Any:
    first = arrays[0]
    return np.concatenate(arrays) if type(first) is np.ndarray else first._concat_same_type(arrays)


class Frames:
    """The `Conversions` for pandas."""

    whole = piece = pd.DataFrame

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        self._names = operator.output.names
        # Runs of results with the same labels and dtypes.
        self._runs: list[tuple[tuple[list[Any], list[Any]], list[_Columns]]] = []

    def piece_of(self, batch: pa.RecordBatch, schema: StructType) -> pd.DataFrame:
        if not schema:
            return pd.DataFrame(index=pd.RangeIndex(batch.num_rows))
        return to_frame(batch.columns, schema, self._operator)

    def batch_of(self, piece: pd.DataFrame) -> pa.RecordBatch:
        """As in Spark, columns past the declared ones are dropped."""
        if labels := piece.columns.tolist():
            self._check(labels[: len(self._names)], by_name=True)
        return self._converted(piece)

    def _check(self, labels: list[Any], by_name: bool) -> None:
        by_name = by_name and any(isinstance(label, str) for label in labels)
        check_columns(labels, self._names, by_name)

    def _converted(self, frame: pd.DataFrame) -> pa.RecordBatch:
        if not (self._names and len(frame)):
            return pa.record_batch([pa.nulls(len(frame))], ["rows"]).select([])
        if frame.columns.tolist() == self._names:
            # By position is the same as by name, and serves names that repeat too.
            frame = frame.set_axis(range(len(self._names)), axis=1)
        arrays = from_frame(frame, self._operator.output, self._operator)
        return pa.record_batch(arrays, self._names)

    def slicer(
        self, rows: pa.RecordBatch, schema: StructType, in_pieces: bool
    ) -> Callable[[int, int], pd.DataFrame]:
        def alone(start: int, stop: int) -> pd.DataFrame:
            return self.piece_of(rows.slice(start, stop - start), schema)

        if not schema or any(map(_changes_within, rows.columns)):
            return alone
        nulls_before = [
            [0, *np.cumsum(column.is_null().to_numpy(zero_copy_only=False)).tolist()]
            for column in rows.columns
            if _changes_with_nulls(column)
        ]
        index_of = cache(pd.RangeIndex)

        @cache
        def whole(with_nulls: bool) -> pd.DataFrame:
            columns = rows.columns if with_nulls else list(map(_without_nulls, rows.columns))
            # The copy puts columns of one dtype in one block, which is then sliced once.
            return to_frame(columns, schema, self._operator).copy()

        def cut(start: int, stop: int) -> pd.DataFrame:
            has_nulls = {before[start] < before[stop] for before in nulls_before}
            if len(has_nulls) > 1 or stop - start == rows.num_rows:
                return alone(start, stop)
            group = whole(True in has_nulls).iloc[start:stop]
            if PANDAS_MAJOR < 3:
                # Otherwise pandas warns when a column is assigned.
                group = group.copy(deep=False)
            group.index, group.columns = index_of(stop - start).view(), group.columns.view()
            return group

        return cut

    def keys(self, column: pa.Array, schema: StructType, position: int) -> Sequence[Any]:
        convert = partial(to_series, data_type=schema[position].dataType, operator=self._operator)
        if _changes_within(column):
            return [convert(column.slice(row, 1)).array[0] for row in range(len(column))]
        whole = convert(_without_nulls(column)).array
        keys = [whole[row] for row in range(len(column))]
        if _changes_with_nulls(column):
            null = convert(pa.nulls(1, column.type)).array[0]
            for row in np.flatnonzero(column.is_null().to_numpy(zero_copy_only=False)):
                keys[row] = null
        return keys

    def add(self, result: pd.DataFrame) -> None:
        labels = result.columns.tolist()
        if labels:
            # The function may go on to change the frame. The public ways to its arrays would cost
            # more than most functions do.
            arrays = [array.copy() for array in result._iter_column_arrays()]
        else:
            labels, arrays = self._names, [np.full(len(result), None)] * len(self._names)
        form = labels, [array.dtype for array in arrays]
        if not self._runs or form != self._runs[-1][0]:
            self._check(labels, self._operator.assigns_columns_by_name)
            self._runs.append((form, []))
        self._runs[-1][1].append(arrays)

    def take(self) -> Iterator[pa.RecordBatch]:
        runs, self._runs = self._runs, []
        for (labels, _), results in runs:
            try:
                batches = [self._converted(_frame(labels, results))]
            except PySparkException:
                # Objects of different classes may each have a cast, and none together.
                batches = [self._converted(_frame(labels, [result])) for result in results]
            yield from batches


def _frame(labels: list[Any], results: list[_Columns]) -> pd.DataFrame:
    arrays = map(_joined, zip(*results, strict=True))
    columns = {at: pd.Series(array, dtype=array.dtype) for at, array in enumerate(arrays)}
    return pd.DataFrame(columns, copy=False).set_axis(labels, axis=1)
