"""DataFrames from Arrow streams and NumPy arrays."""

from typing import Any

import pyarrow as pa

from firesteel import _native
from firesteel.errors import PySparkValueError
from firesteel.sql.types import DataType, StructField, StructType


def has_timestamps(arrow_type: pa.DataType) -> bool:
    return any(map(pa.types.is_timestamp, _leaves(arrow_type)))


def storage_type(field: StructField, natural: pa.DataType | None) -> pa.DataType:
    """The Arrow type for ``field``. Timestamps stay naive if they ``natural``-ly are, since the
    engine is what reads them in the session's zone."""
    leaves = [] if natural is None else _leaves(natural)
    zoned = any(pa.types.is_timestamp(leaf) and leaf.tz for leaf in leaves)
    return pa.schema(_native.arrow_schema_of(StructType([field]), zoned)).types[0]


def _leaves(arrow_type: pa.DataType) -> list[pa.DataType]:
    if pa.types.is_dictionary(arrow_type):
        return _leaves(arrow_type.value_type)
    children = [arrow_type.field(position).type for position in range(arrow_type.num_fields)]
    return [leaf for child in children for leaf in _leaves(child)] if children else [arrow_type]


def _cast(column: pa.ChunkedArray, field: StructField) -> pa.ChunkedArray:
    target = storage_type(field, column.type)
    if pa.types.is_timestamp(column.type) and pa.types.is_timestamp(target):
        # The engine rounds nanoseconds down, where pyarrow would refuse them.
        return column
    return column.cast(target)


def frame_from_stream(
    session: _native.Session, stream: object, schema: DataType | None, names: list[str]
) -> _native.Frame:
    table = pa.table(stream)
    if isinstance(schema, StructType):
        if table.column_names != schema.names:
            raise PySparkValueError(
                f"The schema has the columns {schema.names}, and the table {table.column_names}."
            )
        if schema:
            table = pa.table(list(map(_cast, table.columns, schema)), names=schema.names)
        return _native.frame_from_arrow(session, table, schema)
    return _native.frame_from_arrow(session, table.rename_columns(names) if names else table, None)


def frame_from_numpy(
    session: _native.Session, array: Any, schema: DataType | None, names: list[str]
) -> _native.Frame:
    if array.ndim not in (1, 2):
        raise PySparkValueError(None, "INVALID_NDARRAY_DIMENSION", {"dimensions": "1 or 2"})
    # The array stays the user's to change, so each column is copied.
    columns = [pa.array(column.copy()) for column in (array.T if array.ndim == 2 else [array])]
    if isinstance(schema, StructType):
        names = schema.names
    elif not names:
        names = ["value"] if len(columns) == 1 else [f"_{n + 1}" for n in range(len(columns))]
    return frame_from_stream(session, pa.table(columns, names=names), schema, [])
