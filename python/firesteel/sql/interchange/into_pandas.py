"""A result as a pandas frame, with the dtypes that PySpark gives it through Arrow."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from firesteel import _native
from firesteel.errors import PySparkNotImplementedError, UnsupportedOperationException
from firesteel.sql import types
from firesteel.sql.interchange import copy_on_write

_NUMPY_TYPES: dict[type, str] = {
    types.ByteType: "int8",
    types.ShortType: "int16",
    types.IntegerType: "int32",
    types.LongType: "int64",
    types.FloatType: "float32",
    types.DoubleType: "float64",
    types.TimestampType: "datetime64[us]",
    types.TimestampNTZType: "datetime64[us]",
    types.DayTimeIntervalType: "timedelta64[us]",
}
_NESTED = (types.ArrayType, types.MapType, types.StructType, types.UserDefinedType)
_Converter = Callable[[Any], Any]


def pandas_frame(frame: _native.Frame, through_arrow: bool = True) -> pd.DataFrame:
    schema = frame.schema()
    converters = [_converter(field.dataType) for field in schema]
    smallest_shared = copy_on_write.SMALLEST_SHARED if copy_on_write.AVAILABLE else None
    rows, columns = _native.pandas_columns(frame, smallest_shared)
    series = {}
    for position, (field, convert) in enumerate(zip(schema, converters, strict=True)):
        # Each column is let go once it is converted, which keeps the peak of memory down.
        column, columns[position] = columns[position], None
        dtype = _NUMPY_TYPES.get(type(field.dataType))
        if dtype:
            series[position] = _numbers(column, np.dtype(dtype))
        elif not isinstance(field.dataType, types.UserDefinedType if through_arrow else _NESTED):
            series[position] = _others(column, convert)
        else:
            values = pa.chunked_array(column).to_pylist()
            objects = _each(values, partial(_as_collected, field.dataType))
            series[position] = pd.Series(objects, dtype=object, copy=False)
    result = pd.DataFrame(series, index=pd.RangeIndex(rows), copy=False)
    result.columns = pd.Index(schema.names)
    copy_on_write.protect_read_only_columns(result)
    return result


def _numbers(column: Any, dtype: np.dtype[Any]) -> pd.Series:
    if not isinstance(column, np.ndarray):
        column = pa.chunked_array(column).chunk(0).to_numpy().view(dtype)
    if dtype.kind not in "mM":
        return pd.Series(column, copy=False)
    times = pd.Series(column.view(dtype), copy=False)
    return times if copy_on_write.PANDAS_MAJOR >= 3 else times.dt.as_unit("ns")


def _others(column: Any, convert: _Converter | None) -> pd.Series:
    return _converted(pa.chunked_array(column).to_pandas(), convert)


def converted_series(series: pd.Series, data_type: types.DataType) -> pd.Series:
    """pyarrow's nested values as PySpark's."""
    return _converted(series, _converter(data_type))


def _converted(series: pd.Series, convert: _Converter | None) -> pd.Series:
    return (
        series if convert is None else pd.Series(_each(series, convert), dtype=object, copy=False)
    )


def _each(values: Any, convert: _Converter) -> np.ndarray[Any, Any]:
    return np.fromiter(map(convert, values), dtype=object, count=len(values))


def _converter(data_type: types.DataType) -> _Converter | None:
    """What turns pyarrow's Python value into PySpark's, if they differ."""
    convert = _converter_of_present(data_type)
    return convert and (lambda value: None if value is None else convert(value))


def _converter_of_present(data_type: types.DataType) -> _Converter | None:
    match data_type:
        case types.TimestampType() | types.TimestampNTZType():
            return _timestamp
        case types.ArrayType():
            element = _converter(data_type.elementType)
            return element and (lambda items: _each(items, element))
        case types.MapType():
            key = _converter(data_type.keyType) or _same
            value = _converter(data_type.valueType) or _same
            return lambda entries: {key(k): value(v) for k, v in entries}
        case types.StructType():
            return _struct_converter(data_type)
        case types.VariantType() | types.SpatialType() | types.UserDefinedType():
            return partial(_as_collected, data_type)
        case types.YearMonthIntervalType() | types.CalendarIntervalType():
            feature = f"A Python value for {type(data_type).__name__}"
            raise PySparkNotImplementedError(None, "NOT_IMPLEMENTED", {"feature": feature})
    return None


def _struct_converter(struct: types.StructType) -> _Converter | None:
    members = {field.name: _converter(field.dataType) or _same for field in struct}
    if len(members) < len(struct):
        names = {"field_names": str(struct.names)}
        raise UnsupportedOperationException(None, "DUPLICATED_FIELD_NAME_IN_ARROW_STRUCT", names)
    if all(convert is _same for convert in members.values()):
        return None
    return lambda values: {name: convert(values[name]) for name, convert in members.items()}


def _as_collected(data_type: types.DataType, value: Any) -> Any:
    """pyarrow's Python value as `collect` gives it, which is what PySpark has without Arrow."""
    match data_type:
        case _ if value is None:
            return None
        case types.VariantType():
            return types.VariantVal(value["value"], value["metadata"])
        case types.GeometryType():
            return types.Geometry(value["wkb"], int(value["srid"]))
        case types.GeographyType():
            return types.Geography(value["wkb"], int(value["srid"]))
        case types.UserDefinedType():
            return data_type.deserialize(_as_collected(data_type._identity()[0], value))
        case types.ArrayType():
            return [_as_collected(data_type.elementType, item) for item in value]
        case types.MapType(keyType=key, valueType=item):
            return {_as_collected(key, k): _as_collected(item, v) for k, v in value}
        case types.StructType():
            members = (_as_collected(field.dataType, value[field.name]) for field in data_type)
            return types.Row(*data_type.names)(*members)
    return value


def _timestamp(value: Any) -> pd.Timestamp:
    return pd.Timestamp(value)


def _same(value: Any) -> Any:
    return value
