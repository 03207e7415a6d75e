"""Partitions and groups as Arrow tables and batches, and their results back."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from firesteel.errors import PySparkRuntimeError
from firesteel.sql.evaluation.arrow_columns import arrow_type, in_zone
from firesteel.sql.evaluation.operator import Operator
from firesteel.sql.interchange.from_arrow import has_timestamps
from firesteel.sql.mapping.mappers import check_columns
from firesteel.sql.types import StructType


def arrow_schema(schema: StructType) -> pa.Schema:
    """The engine checks for nulls itself, so every column here may hold them."""
    return pa.schema([(field.name, arrow_type(field.dataType)) for field in schema])


def batch_in_zone(batch: pa.RecordBatch, zone: str) -> pa.RecordBatch:
    if zone == "UTC" or not any(map(has_timestamps, batch.schema.types)):
        return batch
    return pa.record_batch([in_zone(column, zone) for column in batch.columns], batch.schema.names)


_TEXT = (pa.string(), pa.large_string(), pa.string_view())
_BYTES = (pa.binary(), pa.large_binary(), pa.binary_view())


def fits(actual: pa.DataType, expected: pa.DataType) -> bool:
    """Whether two types differ only in layout, in nullability or in the label of a zone."""
    if pa.types.is_timestamp(actual) and pa.types.is_timestamp(expected):
        return actual.unit == expected.unit and (actual.tz is None) == (expected.tz is None)
    if pa.types.is_map(actual) and pa.types.is_map(expected):
        return fits(actual.key_type, expected.key_type) and fits(
            actual.item_type, expected.item_type
        )
    if pa.types.is_list(expected) and (pa.types.is_list(actual) or pa.types.is_large_list(actual)):
        return fits(actual.value_type, expected.value_type)
    if pa.types.is_struct(actual) and pa.types.is_struct(expected):
        pairs = zip(actual, expected, strict=False)
        return actual.num_fields == expected.num_fields and all(
            own.name == other.name and fits(own.type, other.type) for own, other in pairs
        )
    alike = any(actual in layouts and expected in layouts for layouts in (_TEXT, _BYTES))
    return alike or actual == expected or pa.types.is_null(actual)


def retyped(columns: Sequence[Any], schema: pa.Schema) -> list[Any]:
    """Arrays or chunked arrays in the types of `schema`, which they must fit."""
    pairs = list(zip(columns, schema, strict=True))
    mismatch = ", ".join(
        f"column '{field.name}' (expected {field.type}, actual {column.type})"
        for column, field in pairs
        if not fits(column.type, field.type)
    )
    if mismatch:
        raise PySparkRuntimeError(None, "RESULT_COLUMN_TYPES_MISMATCH", {"mismatch": mismatch})
    # pyarrow cannot cast a struct that has nulls over NOT NULL fields, even to its own type.
    return [
        column if column.type == field.type else column.cast(field.type) for column, field in pairs
    ]


class Tables:
    """The `Conversions` for pyarrow."""

    whole = pa.Table
    piece = pa.RecordBatch

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        self._schema = arrow_schema(operator.output)
        # Runs of results of one schema, which are checked and converted together.
        self._runs: list[tuple[pa.Schema, list[pa.RecordBatch]]] = []

    def piece_of(self, batch: pa.RecordBatch, schema: StructType) -> pa.RecordBatch:
        return batch_in_zone(batch, self._operator.time_zone)

    def batch_of(self, piece: pa.RecordBatch) -> pa.RecordBatch:
        """Columns go by position, and as in Spark those past the declared ones are dropped."""
        if not piece.num_rows or not self._schema:
            return piece.select([])
        columns = piece.columns[: len(self._schema)]
        check_columns(columns, self._schema.names, by_name=False)
        return pa.record_batch(retyped(columns, self._schema), schema=self._schema)

    def slicer(
        self, rows: pa.RecordBatch, schema: StructType, in_pieces: bool
    ) -> Callable[[int, int], Any]:
        rows = self.piece_of(rows, schema)
        whole = rows if in_pieces else pa.Table.from_batches([rows])
        return lambda start, stop: whole.slice(start, stop - start)

    def keys(self, column: pa.Array, schema: StructType, position: int) -> Sequence[Any]:
        return list(in_zone(column, self._operator.time_zone))

    def add(self, result: pa.Table | pa.RecordBatch) -> None:
        schema = result.schema
        if not self._runs or not schema.equals(self._runs[-1][0]):
            self._runs.append((schema, []))
        self._runs[-1][1].extend(result.to_batches() if isinstance(result, pa.Table) else [result])

    def take(self) -> Iterator[pa.RecordBatch]:
        runs, self._runs = self._runs, []
        names, by_name = self._schema.names, self._operator.assigns_columns_by_name
        for schema, batches in runs:
            table = pa.Table.from_batches(batches, schema)
            if not (table.num_columns or table.num_rows):
                continue
            check_columns(schema.names, names, by_name)
            if by_name and schema.names != names:
                table = table.select(names)
            columns = retyped(table.combine_chunks().columns, self._schema)
            yield from pa.table(columns, schema=self._schema).to_batches()
