"""DataFrames from pandas, with the types that PySpark gives them through Arrow."""

import numpy as np
import pandas as pd
import pyarrow as pa

from firesteel import _native
from firesteel.errors import PySparkTypeError
from firesteel.sql.interchange import copy_on_write
from firesteel.sql.interchange.from_arrow import has_timestamps, storage_type
from firesteel.sql.types import DataType, StructField, StructType


def frame_from_pandas(
    session: _native.Session,
    frame: pd.DataFrame,
    schema: DataType | None,
    names: list[str],
    verify: bool,
    through_arrow: bool,
) -> _native.Frame:
    if any(isinstance(dtype, pd.PeriodDtype) for dtype in frame.dtypes):
        # Arrow would pass on its bare ordinals.
        raise PySparkTypeError(None, "UNSUPPORTED_DATA_TYPE", {"data_type": "pandas.Period"})
    names = names or [str(name) for name in frame.columns]
    if through_arrow and len(frame) and (schema is None or isinstance(schema, StructType)):
        table = _table(frame, schema, names)
        if table is not None:
            return _native.frame_from_arrow(session, table, schema)
    # What Arrow cannot hold, such as a column of both numbers and text, PySpark takes as rows.
    columns = [_objects(column) for _, column in frame.items()]
    rows = list(zip(*columns, strict=True))
    names = names if schema is None else []
    return _native.frame_from_rows(session, rows, schema, names, verify, in_session_zone=True)


def _table(frame: pd.DataFrame, schema: StructType | None, names: list[str]) -> pa.Table | None:
    fields: list[StructField | None] = [None] * len(names) if schema is None else list(schema)
    if schema is not None and len(schema) > frame.shape[1]:
        return None
    unchanging = copy_on_write.freeze_columns(frame)
    arrays = []
    try:
        for position, ((_, column), field) in enumerate(zip(frame.items(), fields, strict=False)):
            # pyarrow makes its own buffers for objects, and would share any other NumPy memory.
            is_safe = (
                position in unchanging
                or column.dtype == object
                or isinstance(column.array, pd.arrays.ArrowExtensionArray)
            )
            arrays.append(_array(column if is_safe else column.copy(), field))
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        return None
    if not arrays:
        return pa.table([pa.nulls(len(frame))], names=["rows"]).select([])
    return pa.table(arrays, names=(names if schema is None else schema.names)[: len(arrays)])


def _array(column: pd.Series, field: StructField | None) -> pa.Array | pa.ChunkedArray:
    if field is None:
        array = pa.array(column)
        return array.cast(pa.int64()) if pa.types.is_unsigned_integer(array.type) else array
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    target = storage_type(field, None)
    if column.dtype.kind == "f" and not pa.types.is_floating(target) and column.isna().all():
        # How pandas reads a column that is blank, whatever it was meant to hold.
        return pa.nulls(len(column), target)
    if has_timestamps(target):
        natural = pa.array(column)
        if pa.types.is_timestamp(natural.type) and pa.types.is_timestamp(target):
            return natural
        target = storage_type(field, natural.type)
    return pa.array(column, type=target)


def _objects(column: pd.Series) -> list[object]:
    return [
        None if value is pd.NaT or value is pd.NA else _listed(value) for value in column.tolist()
    ]


def _listed(value: object) -> object:
    """`toPandas` gives an array of variants or of a user-defined type as one of objects."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        return [_listed(item) for item in value]
    return value
