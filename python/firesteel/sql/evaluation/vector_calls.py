"""Calls pandas and Arrow UDFs: on batches, on iterators of them, and on groups."""

from collections.abc import Callable, Iterator, Sized
from typing import Any

import pyarrow as pa

from firesteel.errors import PySparkRuntimeError, PySparkTypeError, PySparkValueError
from firesteel.sql.evaluation import conventions
from firesteel.sql.evaluation.arrow_columns import arrow_type, conformed, groups, in_zone
from firesteel.sql.evaluation.operator import Chain, Operator
from firesteel.sql.types import StructField, StructType


def call_for_batches(
    chains: list[Chain], batches: Iterator[pa.RecordBatch], operator: Operator
) -> Iterator[pa.RecordBatch]:
    calls = [
        (_ArrowCall if chain.convention in conventions.ARROW else _PandasCall)(
            chain, StructField(f"_{position}", field.dataType), operator
        )
        for position, (chain, field) in enumerate(zip(chains, operator.output, strict=True))
    ]
    names = [call.field.name for call in calls]
    if chains[0].convention in conventions.SCALAR_ITERATORS:
        yield from (pa.record_batch([result], names) for result in calls[0].iterate(batches))
        return
    run = _Call.aggregate if chains[0].convention in conventions.AGGREGATES else _Call.scalar
    for batch in batches:
        yield pa.record_batch([run(call, batch) for call in calls], names)


def _wrong_result(expected: str, actual: str) -> PySparkTypeError:
    return PySparkTypeError(None, "UDF_RETURN_TYPE", {"expected": expected, "actual": actual})


def _check_length(actual: int, expected: int) -> None:
    if actual != expected:
        lengths = {"output_length": str(actual), "input_length": str(expected)}
        raise PySparkRuntimeError(None, "RESULT_ROWS_MISMATCH", lengths)


class _Call:
    """One function, with the conversions of the library that it is written for."""

    result_name: str
    result_class: Any

    def __init__(self, chain: Chain, field: StructField, operator: Operator) -> None:
        self.function = chain.load()
        self.chain = chain
        self.field = field
        self.operator = operator

    def argument(self, array: pa.Array, field: StructField) -> Any:
        raise NotImplementedError

    def slicer(self, array: pa.Array, field: StructField) -> Callable[[int, int], Any]:
        """What gives a stretch of `array` as an aggregate's argument."""
        raise NotImplementedError

    def result(self, value: Any) -> pa.Array:
        raise NotImplementedError

    def results_of_groups(self, values: list[Any]) -> pa.Array:
        raise NotImplementedError

    def arguments(self, batch: pa.RecordBatch) -> list[Any]:
        fields = self.operator.input
        return [self.argument(batch.column(at), fields[at]) for at in self.chain.columns]

    def scalar(self, batch: pa.RecordBatch) -> pa.Array:
        value = self.function(*self.arguments(batch))
        if not isinstance(value, Sized):
            raise _wrong_result(self.result_name, type(value).__name__)
        _check_length(len(value), batch.num_rows)
        return self.result(value)

    def iterate(self, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.Array]:
        rows_in = rows_out = 0

        def arguments() -> Iterator[Any]:
            nonlocal rows_in
            for batch in batches:
                rows_in += batch.num_rows
                yield _one_or_tuple(self.arguments(batch))

        expected, inputs = f"iterator of {self.result_name}", arguments()
        values = self.function(inputs)
        if not isinstance(values, Iterator):
            raise _wrong_result(expected, type(values).__name__)
        for value in values:
            if not isinstance(value, self.result_class):
                raise _wrong_result(expected, f"iterator of {type(value).__name__}")
            rows_out += len(value)
            if rows_out > rows_in:
                raise PySparkRuntimeError(None, "OUTPUT_EXCEEDS_INPUT_ROWS", {})
            yield self.result(value)
        _check_length(rows_out, rows_in)
        if next(inputs, None) is not None:
            raise PySparkRuntimeError(None, "INPUT_NOT_FULLY_CONSUMED", {})

    def aggregate(self, batch: pa.RecordBatch) -> pa.Array:
        """A null stands for no group, as in the later rows of a window's partition."""
        (position,) = self.chain.columns
        lists = batch.column(position)
        if lists.null_count == len(lists):
            return pa.nulls(len(lists), arrow_type(self.field.dataType))
        if lists.null_count:
            present = lists.is_valid()
            results = self.aggregate(batch.filter(present))
            numbers = present.to_numpy(zero_copy_only=False).cumsum() - 1
            return results.take(pa.array(numbers, mask=lists.is_null().to_numpy(False)))
        rows, spans = groups(lists)
        fields = self.operator.input[position].dataType.elementType  # type: ignore[attr-defined]
        slicers = [self.slicer(*pair) for pair in zip(rows.columns, fields, strict=True)]
        size = self.operator.batch_rows

        def pieces(start: int, stop: int) -> Iterator[Any]:
            for first in range(start, stop, size):
                yield _one_or_tuple([cut(first, min(first + size, stop)) for cut in slicers])

        if self.chain.convention in conventions.AGGREGATE_ITERATORS:
            values = [self.function(pieces(*span)) for span in spans]
        else:
            values = [self.function(*[cut(*span) for cut in slicers]) for span in spans]
        return self.results_of_groups(values)


def _one_or_tuple(arguments: list[Any]) -> Any:
    return arguments[0] if len(arguments) == 1 else tuple(arguments)


class _ArrowCall(_Call):
    result_name = "pyarrow.Array"
    result_class = pa.Array

    def argument(self, array: pa.Array, field: StructField) -> Any:
        return in_zone(array, self.operator.time_zone)

    def slicer(self, array: pa.Array, field: StructField) -> Callable[[int, int], Any]:
        whole = self.argument(array, field)
        return lambda start, stop: whole.slice(start, stop - start)

    def result(self, value: Any) -> pa.Array:
        return conformed(value, arrow_type(self.field.dataType), self.field.name)

    def results_of_groups(self, values: list[Any]) -> pa.Array:
        target = arrow_type(self.field.dataType)
        return pa.concat_arrays([conformed([value], target, self.field.name) for value in values])


class _PandasCall(_Call):
    def __init__(self, chain: Chain, field: StructField, operator: Operator) -> None:
        import pandas as pd

        from firesteel.sql.evaluation import pandas_columns

        super().__init__(chain, field, operator)
        self.pandas, self.columns = pd, pandas_columns
        self.result_class = pd.DataFrame if isinstance(field.dataType, StructType) else pd.Series
        self.result_name = f"pandas.{self.result_class.__name__}"

    def argument(self, array: pa.Array, field: StructField) -> Any:
        if isinstance(field.dataType, StructType):
            return self.columns.to_frame(array.flatten(), field.dataType, self.operator)
        return self._series(array, field)

    def _series(self, array: pa.Array, field: StructField) -> Any:
        series = self.columns.to_series(array, field.dataType, self.operator)
        series.name = field.name
        return series

    def slicer(self, array: pa.Array, field: StructField) -> Callable[[int, int], Any]:
        if array.null_count or pa.types.is_nested(array.type):
            # A group's dtype depends on whether that group has a null.
            return lambda start, stop: self._series(array.slice(start, stop - start), field)
        whole, series = self._series(array, field), self.pandas.Series
        values, dtype = whole.values, whole.dtype
        return lambda start, stop: series(values[start:stop], None, dtype, field.name, False)

    def result(self, value: Any) -> pa.Array:
        data_type = self.field.dataType
        if isinstance(data_type, StructType):
            if not isinstance(value, self.pandas.DataFrame):
                raise PySparkValueError("A UDF that gives a struct must return a pandas.DataFrame.")
            members = self.columns.from_frame(value, data_type, self.operator)
            return pa.StructArray.from_arrays(members, fields=list(arrow_type(data_type)))
        if isinstance(value, self.pandas.DataFrame) or not hasattr(value, "dtype"):
            raise _wrong_result(self.result_name, type(value).__name__)
        series = value if isinstance(value, self.pandas.Series) else self.pandas.Series(value)
        return self.columns.from_series(series, self.field, self.operator)

    def results_of_groups(self, values: list[Any]) -> pa.Array:
        # Among values of other classes, pandas would make floats of integers.
        alike = len(set(map(type, values))) == 1
        parts = [values] if alike else [[value] for value in values]
        convert, series = self.columns.from_series, self.pandas.Series
        return pa.concat_arrays(
            [convert(series(part), self.field, self.operator) for part in parts]
        )
