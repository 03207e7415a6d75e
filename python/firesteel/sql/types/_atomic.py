"""The types whose values have no parts."""

from typing import ClassVar, Self

from firesteel.errors import PySparkRuntimeError
from firesteel.sql.types._base import DataType


class _Singleton(DataType):
    """A type without parameters, which has one instance."""

    _instance: ClassVar[Self]

    def __new__(cls) -> Self:
        if "_instance" not in vars(cls):
            cls._instance = super().__new__(cls)
        return cls._instance


class AtomicType(DataType):
    """Any type but null, arrays, maps and structs."""


class NumericType(AtomicType):
    """Any number."""


class IntegralType(NumericType, _Singleton):
    """Any whole number."""


class FractionalType(NumericType):
    """Any number with a fraction."""


class DatetimeType(AtomicType):
    """A date, a time or a timestamp."""


class NullType(_Singleton):
    """The type of a value that is always null."""

    @classmethod
    def typeName(cls) -> str:
        return "void"


class BooleanType(AtomicType, _Singleton):
    """True or false."""


class ByteType(IntegralType):
    """An 8-bit integer."""

    def simpleString(self) -> str:
        return "tinyint"


class ShortType(IntegralType):
    """A 16-bit integer."""

    def simpleString(self) -> str:
        return "smallint"


class IntegerType(IntegralType):
    """A 32-bit integer."""

    def simpleString(self) -> str:
        return "int"


class LongType(IntegralType):
    """A 64-bit integer."""

    def simpleString(self) -> str:
        return "bigint"


class FloatType(FractionalType, _Singleton):
    """A 32-bit floating-point number."""


class DoubleType(FractionalType, _Singleton):
    """A 64-bit floating-point number."""


class DecimalType(FractionalType):
    """An exact number of ``precision`` digits (at most 38), ``scale`` of them after the point."""

    def __init__(self, precision: int = 10, scale: int = 0) -> None:
        self.precision = precision
        self.scale = scale

    def _schema_name(self) -> str:
        return f"decimal({self.precision},{self.scale})"

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"


class StringType(AtomicType):
    """Text, which is compared and sorted as its collation says."""

    def __init__(self, collation: str = "UTF8_BINARY") -> None:
        self.collation = collation

    def isUTF8BinaryCollation(self) -> bool:
        return self.collation == "UTF8_BINARY"

    def _schema_name(self) -> str:
        return "string" if self.isUTF8BinaryCollation() else f"string collate {self.collation}"

    def __repr__(self) -> str:
        return "StringType()" if self.isUTF8BinaryCollation() else f"StringType({self.collation!r})"


class _BoundedText(AtomicType):
    def __init__(self, length: int) -> None:
        self.length = length

    def _schema_name(self) -> str:
        return f"{self.typeName()}({self.length})"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.length})"


class CharType(_BoundedText):
    """Text of a fixed length. The engine does not take it."""


class VarcharType(_BoundedText):
    """Text of a limited length. The engine does not take it."""


class BinaryType(AtomicType, _Singleton):
    """Bytes."""


class VariantType(AtomicType):
    """Semi-structured values, which are `VariantVal`s in Python."""


class DateType(DatetimeType, _Singleton):
    """A day of the calendar."""


class TimeType(DatetimeType):
    """A time of day, with ``precision`` digits after the second."""

    def __init__(self, precision: int = 6) -> None:
        self.precision = precision

    def _schema_name(self) -> str:
        return f"time({self.precision})"

    def __repr__(self) -> str:
        return f"TimeType({self.precision})"


class TimestampType(DatetimeType, _Singleton):
    """An instant, to the microsecond."""


class TimestampNTZType(DatetimeType, _Singleton):
    """A date and a time on a wall clock, in no time zone."""

    @classmethod
    def typeName(cls) -> str:
        return "timestamp_ntz"


class AnsiIntervalType(AtomicType):
    """A length of time, counted in a range of units that is by default all of them."""

    _units: ClassVar[tuple[str, ...]]

    def __init__(self, startField: int | None = None, endField: int | None = None) -> None:
        known = range(len(self._units))
        if endField is None:
            startField, endField = (0, known[-1]) if startField is None else (startField,) * 2
        if startField is None or startField not in known or endField not in known:
            raise PySparkRuntimeError(
                errorClass="INVALID_INTERVAL_CASTING",
                messageParameters={"start_field": str(startField), "end_field": str(endField)},
            )
        self.startField = startField
        self.endField = endField

    def _schema_name(self) -> str:
        first, last = self._units[self.startField], self._units[self.endField]
        return f"interval {first}" if first == last else f"interval {first} to {last}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.startField}, {self.endField})"


class DayTimeIntervalType(AnsiIntervalType):
    """A length of time in days, hours, minutes and seconds."""

    _units = ("day", "hour", "minute", "second")
    DAY, HOUR, MINUTE, SECOND = range(4)


class YearMonthIntervalType(AnsiIntervalType):
    """A length of time in years and months."""

    _units = ("year", "month")
    YEAR, MONTH = range(2)


class CalendarIntervalType(_Singleton):
    """Months, days and microseconds together."""

    @classmethod
    def typeName(cls) -> str:
        return "interval"
