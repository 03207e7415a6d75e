"""Spark's data types, and Row."""

from firesteel.sql.types._atomic import (
    AnsiIntervalType,
    AtomicType,
    BinaryType,
    BooleanType,
    ByteType,
    CalendarIntervalType,
    CharType,
    DatetimeType,
    DateType,
    DayTimeIntervalType,
    DecimalType,
    DoubleType,
    FloatType,
    FractionalType,
    IntegerType,
    IntegralType,
    LongType,
    NullType,
    NumericType,
    ShortType,
    StringType,
    TimestampNTZType,
    TimestampType,
    TimeType,
    VarcharType,
    VariantType,
    YearMonthIntervalType,
)
from firesteel.sql.types._base import DataType
from firesteel.sql.types._nested import ArrayType, MapType, StructField, StructType
from firesteel.sql.types._nested import _parse_datatype_json_string as _parse_datatype_json_string
from firesteel.sql.types._row import Row
from firesteel.sql.types._spatial import (
    Geography,
    GeographyType,
    Geometry,
    GeometryType,
    SpatialType,
)
from firesteel.sql.types._user import UserDefinedType
from firesteel.sql.types._variant import VariantVal

__all__ = [
    "AnsiIntervalType",
    "ArrayType",
    "AtomicType",
    "BinaryType",
    "BooleanType",
    "ByteType",
    "CalendarIntervalType",
    "CharType",
    "DataType",
    "DateType",
    "DatetimeType",
    "DayTimeIntervalType",
    "DecimalType",
    "DoubleType",
    "FloatType",
    "FractionalType",
    "Geography",
    "GeographyType",
    "Geometry",
    "GeometryType",
    "IntegerType",
    "IntegralType",
    "LongType",
    "MapType",
    "NullType",
    "NumericType",
    "Row",
    "ShortType",
    "SpatialType",
    "StringType",
    "StructField",
    "StructType",
    "TimeType",
    "TimestampNTZType",
    "TimestampType",
    "UserDefinedType",
    "VarcharType",
    "VariantType",
    "VariantVal",
    "YearMonthIntervalType",
]

# Private in PySpark, and yet what programs written before Spark 4 parse schemas with.
_parse_datatype_string = DataType.fromDDL
