"""The math functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import column_or_value, optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bround",
    "cbrt",
    "ceil",
    "ceiling",
    "conv",
    "cos",
    "cosh",
    "cot",
    "csc",
    "degrees",
    "e",
    "exp",
    "expm1",
    "factorial",
    "floor",
    "hypot",
    "ln",
    "log1p",
    "log2",
    "log10",
    "pi",
    "pow",
    "power",
    "radians",
    "rint",
    "round",
    "sec",
    "sign",
    "signum",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "toDegrees",
    "toRadians",
    "width_bucket",
]


def acos(col: ColumnOrName) -> Column:
    """The angle in radians that has this cosine.

    In SQL, `acos(1)` gives `0.0`.
    """
    return call("acos", column_expression(col))


def acosh(col: ColumnOrName) -> Column:
    """The inverse of the hyperbolic cosine.

    In SQL, `acosh(1)` gives `0.0`.
    """
    return call("acosh", column_expression(col))


def asin(col: ColumnOrName) -> Column:
    """The angle in radians that has this sine.

    In SQL, `asin(0)` gives `0.0`.
    """
    return call("asin", column_expression(col))


def asinh(col: ColumnOrName) -> Column:
    """The inverse of the hyperbolic sine.

    In SQL, `asinh(0)` gives `0.0`.
    """
    return call("asinh", column_expression(col))


def atan(col: ColumnOrName) -> Column:
    """The angle in radians that has this tangent.

    In SQL, `atan(0)` gives `0.0`.
    """
    return call("atan", column_expression(col))


def atan2(col1: ColumnOrName | float, col2: ColumnOrName | float) -> Column:
    """The angle in radians of the point at y and x.

    In SQL, `atan2(0, 1)` gives `0.0`.
    """
    return call("atan2", column_or_value(col1), column_or_value(col2))


def atanh(col: ColumnOrName) -> Column:
    """The inverse of the hyperbolic tangent.

    In SQL, `atanh(0)` gives `0.0`.
    """
    return call("atanh", column_expression(col))


def bround(col: ColumnOrName, scale: Column | int | None = None) -> Column:
    """A number rounded to some decimal places, with ties to the even digit.

    In SQL, `bround(2.5)` gives `2`.
    """
    return call("bround", column_expression(col), *optional(scale=(value_expression, scale)))


def cbrt(col: ColumnOrName) -> Column:
    """The cube root.

    In SQL, `cbrt(27)` gives `3.0`.
    """
    return call("cbrt", column_expression(col))


def ceil(col: ColumnOrName, scale: Column | int | None = None) -> Column:
    """A number rounded up, to an integer or to some decimal places.

    In SQL, `ceil(-1.5)` gives `-1`.
    """
    return call("ceil", column_expression(col), *optional(scale=(value_expression, scale)))


def ceiling(col: ColumnOrName, scale: Column | int | None = None) -> Column:
    """A number rounded up, to an integer or to some decimal places.

    In SQL, `ceil(-1.5)` gives `-1`.
    """
    return call("ceiling", column_expression(col), *optional(scale=(value_expression, scale)))


def conv(col: ColumnOrName, fromBase: int, toBase: int) -> Column:
    """A 64-bit number's digits in another base, with a sign only if that base is negative.

    In SQL, `conv('ff', 16, 2)` gives `11111111`.
    """
    return call(
        "conv",
        column_expression(col),
        value_expression(fromBase),
        value_expression(toBase),
    )


def cos(col: ColumnOrName) -> Column:
    """The cosine of an angle in radians.

    In SQL, `cos(0)` gives `1.0`.
    """
    return call("cos", column_expression(col))


def cosh(col: ColumnOrName) -> Column:
    """The hyperbolic cosine.

    In SQL, `cosh(0)` gives `1.0`.
    """
    return call("cosh", column_expression(col))


def cot(col: ColumnOrName) -> Column:
    """The cotangent of an angle.

    In SQL, `cot(0)` gives `Infinity`.
    """
    return call("cot", column_expression(col))


def csc(col: ColumnOrName) -> Column:
    """The cosecant of an angle.

    In SQL, `csc(0)` gives `Infinity`.
    """
    return call("csc", column_expression(col))


def degrees(col: ColumnOrName) -> Column:
    """An angle in radians, as degrees.

    In SQL, `degrees(pi())` gives `180.0`.
    """
    return call("degrees", column_expression(col))


def e() -> Column:
    """The base of natural logarithms.

    In SQL, `e()` gives `2.718281828459045`.
    """
    return call("e")


def exp(col: ColumnOrName) -> Column:
    """e to the power of a number.

    In SQL, `exp(0)` gives `1.0`.
    """
    return call("exp", column_expression(col))


def expm1(col: ColumnOrName) -> Column:
    """e to the power of a number, minus one.

    In SQL, `expm1(0)` gives `0.0`.
    """
    return call("expm1", column_expression(col))


def factorial(col: ColumnOrName) -> Column:
    """The product of the integers up to one from 0 to 20, and null for any other.

    In SQL, `factorial(5)` gives `120`.
    """
    return call("factorial", column_expression(col))


def floor(col: ColumnOrName, scale: Column | int | None = None) -> Column:
    """A number rounded down, to an integer or to some decimal places.

    In SQL, `floor(3.19, 1)` gives `3.1`.
    """
    return call("floor", column_expression(col), *optional(scale=(value_expression, scale)))


def hypot(col1: ColumnOrName | float, col2: ColumnOrName | float) -> Column:
    """The length of the hypotenuse between two legs.

    In SQL, `hypot(3, 4)` gives `5.0`.
    """
    return call("hypot", column_or_value(col1), column_or_value(col2))


def ln(col: ColumnOrName) -> Column:
    """The natural logarithm, or null at zero and below.

    In SQL, `ln(1)` gives `0.0`.
    """
    return call("ln", column_expression(col))


def log1p(col: ColumnOrName) -> Column:
    """The natural logarithm of a number plus one.

    In SQL, `log1p(0)` gives `0.0`.
    """
    return call("log1p", column_expression(col))


def log2(col: ColumnOrName) -> Column:
    """The logarithm to base 2.

    In SQL, `log2(8)` gives `3.0`.
    """
    return call("log2", column_expression(col))


def log10(col: ColumnOrName) -> Column:
    """The logarithm to base 10.

    In SQL, `log10(100)` gives `2.0`.
    """
    return call("log10", column_expression(col))


def pi() -> Column:
    """A circle's circumference over its diameter.

    In SQL, `pi()` gives `3.141592653589793`.
    """
    return call("pi")


def pow(col1: ColumnOrName | float, col2: ColumnOrName | float) -> Column:
    """The first number to the power of the second.

    In SQL, `pow(2, 10)` gives `1024.0`.
    """
    return call("power", column_or_value(col1), column_or_value(col2))


def power(col1: ColumnOrName | float, col2: ColumnOrName | float) -> Column:
    """The first number to the power of the second.

    In SQL, `pow(2, 10)` gives `1024.0`.
    """
    return call("power", column_or_value(col1), column_or_value(col2))


def radians(col: ColumnOrName) -> Column:
    """An angle in degrees, as radians.

    In SQL, `radians(0)` gives `0.0`.
    """
    return call("radians", column_expression(col))


def rint(col: ColumnOrName) -> Column:
    """The nearest whole double, or the even one.

    In SQL, `rint(2.5)` gives `2.0`.
    """
    return call("rint", column_expression(col))


def round(col: ColumnOrName, scale: Column | int | None = None) -> Column:
    """A number rounded to some decimal places, with ties away from zero.

    In SQL, `round(2.675D, 2)` gives `2.68`.
    """
    return call("round", column_expression(col), *optional(scale=(value_expression, scale)))


def sec(col: ColumnOrName) -> Column:
    """The secant of an angle.

    In SQL, `sec(0)` gives `1.0`.
    """
    return call("sec", column_expression(col))


def sign(col: ColumnOrName) -> Column:
    """-1, 0 or 1, as a number or an interval is negative, zero or positive.

    In SQL, `signum(-7)` gives `-1.0`.
    """
    return call("sign", column_expression(col))


def signum(col: ColumnOrName) -> Column:
    """-1, 0 or 1, as a number or an interval is negative, zero or positive.

    In SQL, `signum(-7)` gives `-1.0`.
    """
    return call("signum", column_expression(col))


def sin(col: ColumnOrName) -> Column:
    """The sine of an angle in radians.

    In SQL, `sin(0)` gives `0.0`.
    """
    return call("sin", column_expression(col))


def sinh(col: ColumnOrName) -> Column:
    """The hyperbolic sine.

    In SQL, `sinh(0)` gives `0.0`.
    """
    return call("sinh", column_expression(col))


def sqrt(col: ColumnOrName) -> Column:
    """The square root.

    In SQL, `sqrt(16)` gives `4.0`.
    """
    return call("sqrt", column_expression(col))


def tan(col: ColumnOrName) -> Column:
    """The tangent of an angle in radians.

    In SQL, `tan(0)` gives `0.0`.
    """
    return call("tan", column_expression(col))


def tanh(col: ColumnOrName) -> Column:
    """The hyperbolic tangent.

    In SQL, `tanh(0)` gives `0.0`.
    """
    return call("tanh", column_expression(col))


def toDegrees(col: ColumnOrName) -> Column:
    """An angle in radians, as degrees.

    In SQL, `degrees(pi())` gives `180.0`.
    """
    return call("degrees", column_expression(col))


def toRadians(col: ColumnOrName) -> Column:
    """An angle in degrees, as radians.

    In SQL, `radians(0)` gives `0.0`.
    """
    return call("radians", column_expression(col))


def width_bucket(
    v: ColumnOrName,
    min: ColumnOrName,
    max: ColumnOrName,
    numBucket: ColumnOrName | int,
) -> Column:
    """Which of some equal buckets between two bounds a value is in, counted from 1.

    In SQL, `width_bucket(5, 0, 10, 4)` gives `3`.
    """
    return call(
        "width_bucket",
        column_expression(v),
        column_expression(min),
        column_expression(max),
        column_or_value(numBucket),
    )
