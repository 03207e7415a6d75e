"""What a row UDF's result becomes when its class is not that of the declared type.

Each function here takes a type, and gives the function that turns any value into `None` or into a
value of that type's own class. The engine loads plain values itself, and the parts of containers
one by one.
"""

from __future__ import annotations

import array
import decimal
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from firesteel.errors import PySparkTypeError
from firesteel.sql import types

if TYPE_CHECKING:
    from firesteel.sql.evaluation.operator import Operator

Adapter = Callable[[Any], Any]

_BITS: dict[type, int] = {
    types.ByteType: 8,
    types.ShortType: 16,
    types.IntegerType: 32,
    types.LongType: 64,
}
_EXACT_IN_A_FLOAT = 1 << 24


def _refuse(value: object, data_type: types.DataType) -> Any:
    raise PySparkTypeError(
        f"A UDF of the type {data_type.simpleString()} returned {value!r}, "
        f"which is a {type(value).__name__}."
    )


def through_arrow(data_type: types.DataType, operator: Operator, casts: bool = True) -> Adapter:
    """With Arrow, numbers convert into each other, and a value that does not fit is an error."""
    match data_type:
        case types.StringType():
            return str
        case types.DecimalType():
            return _rounding(data_type, operator.makes_decimals_of_integers)
        case types.ArrayType():
            return lambda v: _refuse(v, data_type) if isinstance(v, (str, dict)) else _items(v)
        case types.StructType():
            return lambda v: v if hasattr(v, "__dict__") else _refuse(v, data_type)
        case (
            types.MapType() | types.BinaryType() | types.TimestampType() | types.TimestampNTZType()
        ):
            return lambda value: _refuse(value, data_type)
    is_floating = isinstance(data_type, (types.DoubleType, types.FloatType))
    bound = 1 << _BITS[type(data_type)] - 1 if type(data_type) in _BITS else 0

    def convert(value: Any) -> Any:
        if is_floating and (
            isinstance(value, float) or (type(value) is int and abs(value) <= _EXACT_IN_A_FLOAT)
        ):
            return float(value)
        is_number = isinstance(value, float) or (
            hasattr(value, "__index__") and not isinstance(value, bool)
        )
        if bound and is_number and -bound <= value < bound:
            return int(value)
        return _as_pyarrow_does(value, data_type, operator.casts_safely, casts)

    return convert


def _items(values: Any) -> Any:
    return values.tolist() if hasattr(values, "tolist") else list(values)


def _as_pyarrow_does(value: object, data_type: types.DataType, safe: bool, casts: bool) -> Any:
    import pyarrow as pa

    from firesteel.sql.evaluation.arrow_columns import arrow_type

    target = arrow_type(data_type)
    try:
        return pa.array([value], target)[0].as_py()
    except pa.ArrowInvalid:
        if not casts:
            raise
        return pa.array([value]).cast(target, safe=safe)[0].as_py()


def _rounding(data_type: types.DecimalType, takes_integers: bool) -> Adapter:
    unit = decimal.Decimal(1).scaleb(-data_type.scale)
    context = decimal.Context(data_type.precision, decimal.ROUND_HALF_EVEN)
    accepted = (decimal.Decimal, int) if takes_integers else (decimal.Decimal,)

    def convert(value: Any) -> Any:
        if not isinstance(value, accepted):
            _refuse(value, data_type)
        return decimal.Decimal(value).quantize(unit, context=context)

    return convert


def through_pickle(data_type: types.DataType) -> Adapter:
    """Without Arrow, integers wrap around, and most other values that do not fit are null."""
    match data_type:
        case types.StringType():
            return _java_text
        case types.DoubleType() | types.FloatType():
            return lambda value: float(value) if isinstance(value, float) else None
        case types.DecimalType():
            return lambda value: value if isinstance(value, decimal.Decimal) else None
        case types.BinaryType():
            return lambda value: value.encode() if isinstance(value, str) else None
        case types.ArrayType():
            sequences = (tuple, array.array, bytes, bytearray)
            return lambda value: list(value) if isinstance(value, sequences) else None
        case types.StructType():
            return lambda value: value
        case types.DateType() | types.TimestampType() | types.TimestampNTZType():
            return lambda value: _refuse(value, data_type)
    if type(data_type) not in _BITS:
        return lambda value: None
    half = 1 << _BITS[type(data_type)] - 1

    def wrap(value: Any) -> int | None:
        is_long = isinstance(value, int) and -1 << 63 <= value < 1 << 63
        return (value + half) % (2 * half) - half if is_long and type(value) is not bool else None

    return wrap


def _java_text(value: object) -> str:
    """The value as Java's `toString` shows it."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case float():
            return _java_double(value)
        case list() | set():
            return f"[{', '.join(map(_java_text, value))}]"
        case dict():
            pairs = (f"{_java_text(key)}={_java_text(item)}" for key, item in value.items())
            return "{" + ", ".join(pairs) + "}"
    return str(value)


def _java_double(value: float) -> str:
    exact = decimal.Decimal(repr(float(value)))
    if not value or 1e-3 <= abs(value) < 1e7 or not exact.is_finite():
        return str(exact)
    mantissa, exponent = f"{exact.normalize():E}".split("E")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}"
