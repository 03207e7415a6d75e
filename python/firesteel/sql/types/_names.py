"""Atomic types by the names that they have in JSON."""

from firesteel.errors import PySparkValueError
from firesteel.sql.types import _atomic as atomic
from firesteel.sql.types._base import DataType
from firesteel.sql.types._spatial import GeographyType, GeometryType

_PLAIN: dict[str, type[DataType]] = {
    kind.typeName(): kind
    for kind in (
        atomic.BinaryType,
        atomic.BooleanType,
        atomic.ByteType,
        atomic.CalendarIntervalType,
        atomic.DateType,
        atomic.DecimalType,
        atomic.DoubleType,
        atomic.FloatType,
        atomic.IntegerType,
        atomic.LongType,
        atomic.NullType,
        atomic.ShortType,
        atomic.StringType,
        atomic.TimestampNTZType,
        atomic.TimestampType,
        atomic.VariantType,
    )
}


def atomic_type_named(name: str) -> DataType:
    match name.replace("(", " ").replace(",", " ").replace(")", " ").split():
        case [word] if word in _PLAIN:
            return _PLAIN[word]()
        case ["decimal", precision, scale] if (precision + scale.removeprefix("-")).isdecimal():
            return atomic.DecimalType(int(precision), int(scale))
        case ["time", digits] if digits.isdecimal():
            return atomic.TimeType(int(digits))
        case ["geometry", crs]:
            return GeometryType._from_crs(crs)
        case ["geography", crs, algorithm]:
            return GeographyType._from_crs(crs, algorithm)
        case ["char", length] if length.isdecimal():
            return atomic.CharType(int(length))
        case ["varchar", length] if length.isdecimal():
            return atomic.VarcharType(int(length))
        case ["string", "collate", collation]:
            return atomic.StringType(collation)
        case ["interval", first as last] | ["interval", first, "to", last]:
            for kind in (atomic.DayTimeIntervalType, atomic.YearMonthIntervalType):
                if first in kind._units and last in kind._units:
                    return kind(kind._units.index(first), kind._units.index(last))
    raise PySparkValueError(errorClass="CANNOT_PARSE_DATATYPE", messageParameters={"msg": name})
