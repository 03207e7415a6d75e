"""Arrow arrays as the pandas values that PySpark gives to functions, and their results back."""

from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from firesteel import _native
from firesteel.errors import PySparkRuntimeError, PySparkTypeError, PySparkValueError
from firesteel.sql import types
from firesteel.sql.evaluation.arrow_columns import arrow_type
from firesteel.sql.evaluation.operator import Operator
from firesteel.sql.interchange.from_arrow import has_timestamps, storage_type
from firesteel.sql.interchange.into_pandas import converted_series

_EXTENSION_INTEGERS = "spark.sql.execution.pythonUDF.pandas.preferIntExtensionDtype"
_CONVERTED = (
    types.ArrayType,
    types.MapType,
    types.StructType,
    types.VariantType,
    types.SpatialType,
    types.UserDefinedType,
)


def to_series(array: pa.Array, data_type: types.DataType, operator: Operator) -> pd.Series:
    """Structs are dicts, and timestamps are on the session's wall clock."""
    if isinstance(data_type, types.UserDefinedType):
        return converted_series(pd.Series(array.to_pylist(), dtype=object), data_type)
    if has_timestamps(array.type):
        array = pa.array(_native.retimed(array, None, operator.time_zone))
    if pa.types.is_integer(array.type) and operator.is_on(_EXTENSION_INTEGERS):
        dtype = pd.api.types.pandas_dtype(f"Int{array.type.bit_width}")
        return pd.Series(dtype.__from_arrow__(array))
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return pd.Series(array.to_numpy(zero_copy_only=False, writable=True), copy=False)
    series = array.to_pandas(coerce_temporal_nanoseconds=True, integer_object_nulls=True)
    return converted_series(series, data_type) if pa.types.is_nested(array.type) else series


def to_frame(arrays: list[pa.Array], schema: types.StructType, operator: Operator) -> pd.DataFrame:
    pairs = enumerate(zip(arrays, schema, strict=True))
    columns = {at: to_series(array, field.dataType, operator) for at, (array, field) in pairs}
    frame = pd.DataFrame(columns, copy=False)
    frame.columns = pd.Index(schema.names)
    return frame


def from_frame(frame: pd.DataFrame, schema: types.StructType, operator: Operator) -> list[pa.Array]:
    """Columns go by name if any label is a string, and otherwise by position."""
    labels = list(frame.columns)
    if not labels:
        return [pa.nulls(len(frame), arrow_type(field.dataType)) for field in schema]
    if operator.assigns_columns_by_name and any(isinstance(label, str) for label in labels):
        if missing := sorted(set(schema.names) - set(labels)):
            names = {"missing": f" Missing: {', '.join(missing)}.", "extra": ""}
            raise PySparkRuntimeError(None, "RESULT_COLUMN_NAMES_MISMATCH", names)
        columns = [frame[name] for name in schema.names]
    elif len(labels) < len(schema):
        counts = {"expected": str(len(schema)), "actual": str(len(labels))}
        raise PySparkRuntimeError(None, "RESULT_COLUMN_SCHEMA_MISMATCH", counts)
    else:
        columns = [column for _, column in frame.items()]
    return [from_series(*pair, operator) for pair in zip(columns, schema, strict=False)]


def from_series(series: pd.Series, field: types.StructField, operator: Operator) -> pa.Array:
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(object)
    target = arrow_type(field.dataType)
    try:
        array = _array(series, field, target, operator)
    except (TypeError, ValueError) as error:
        kind = PySparkTypeError if isinstance(error, TypeError) else PySparkValueError
        raise kind(
            f"The column '{field.name}' of type '{series.dtype}' cannot be converted to the "
            f"declared type '{target}': {error}"
        ) from error
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _array(
    series: pd.Series, field: types.StructField, target: pa.DataType, operator: Operator
) -> Any:
    data_type, safe = field.dataType, operator.casts_safely
    if series.dtype.kind == "f" and not pa.types.is_floating(target) and series.isna().all():
        return pa.nulls(len(series), target)
    if (
        pa.types.is_nested(target)
        or isinstance(data_type, types.UserDefinedType)
        or (pa.types.is_decimal(target) and operator.makes_decimals_of_integers)
    ):
        plain = (_plain(value, data_type, operator) for value in series.astype(object))
        series = pd.Series(np.fromiter(plain, object, len(series)), dtype=object, copy=False)
    if not has_timestamps(target):
        return _typed(series, target, safe)
    # Naive values are on the session's wall clock.
    try:
        natural = pa.array(series, from_pandas=True).type
    except pa.ArrowException:
        natural = None
    array = _typed(series, storage_type(field, natural), safe)
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    return pa.array(_native.retimed(array, data_type, operator.time_zone))


def _typed(series: pd.Series, target: pa.DataType, safe: bool) -> Any:
    try:
        return pa.array(series, type=target, from_pandas=True, safe=safe)
    except pa.ArrowInvalid:
        return pa.array(series, from_pandas=True).cast(target, safe=safe)


def _plain(value: Any, data_type: types.DataType, operator: Operator) -> Any:
    """The value in the containers that pyarrow expects for its type."""
    match data_type:
        case types.VariantType() | types.SpatialType() if hasattr(value, "__dict__"):
            return vars(value)
        case types.UserDefinedType() if pd.isna(value) is not True:
            return _plain(data_type.serialize(value), data_type.sqlType(), operator)
        case types.DecimalType() if isinstance(value, int):
            return Decimal(value)
        case types.ArrayType(elementType=element) if pd.api.types.is_list_like(value):
            if isinstance(element, _CONVERTED):
                return [_plain(item, element, operator) for item in value]
            return value if isinstance(value, (list, np.ndarray)) else list(value)
        case types.MapType(keyType=key, valueType=item) if isinstance(value, dict):
            return [(_plain(k, key, operator), _plain(v, item, operator)) for k, v in value.items()]
        case types.StructType() if isinstance(value, (dict, tuple, list)):
            values = map(value.get, data_type.names) if isinstance(value, dict) else value
            members = zip(data_type, values, strict=False)
            return {field.name: _plain(each, field.dataType, operator) for field, each in members}
    return value
