"""The operator functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import column_or_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "abs",
    "bit_count",
    "bit_get",
    "bitwiseNOT",
    "bitwise_not",
    "equal_null",
    "getbit",
    "isnan",
    "isnotnull",
    "isnull",
    "negate",
    "negative",
    "pmod",
    "positive",
    "shiftLeft",
    "shiftRight",
    "shiftRightUnsigned",
    "shiftleft",
    "shiftright",
    "shiftrightunsigned",
    "try_add",
    "try_divide",
    "try_mod",
    "try_multiply",
    "try_subtract",
]


def abs(col: ColumnOrName) -> Column:
    """The value without its sign.

    In SQL, `abs(-1.5)` gives `1.5`.
    """
    return call("abs", column_expression(col))


def bit_count(col: ColumnOrName) -> Column:
    """How many bits are set in an integer, taken as a bigint.

    In SQL, `bit_count(7)` gives `3`.
    """
    return call("bit_count", column_expression(col))


def bit_get(col: ColumnOrName, pos: ColumnOrName) -> Column:
    """One bit of an integer, counted from zero at the lowest.

    In SQL, `bit_get(5, 2)` gives `1`.
    """
    return call("bit_get", column_expression(col), column_expression(pos))


def bitwiseNOT(col: ColumnOrName) -> Column:
    """An integer with every bit flipped.

    In SQL, `~5` gives `-6`.
    """
    return call("~", column_expression(col))


def bitwise_not(col: ColumnOrName) -> Column:
    """An integer with every bit flipped.

    In SQL, `~5` gives `-6`.
    """
    return call("~", column_expression(col))


def equal_null(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """Whether two values are equal or both null.

    In SQL, `equal_null(NULL, NULL)` gives `true`.
    """
    return call("equal_null", column_expression(col1), column_expression(col2))


def getbit(col: ColumnOrName, pos: ColumnOrName) -> Column:
    """One bit of an integer, counted from zero at the lowest.

    In SQL, `bit_get(5, 2)` gives `1`.
    """
    return call("getbit", column_expression(col), column_expression(pos))


def isnan(col: ColumnOrName) -> Column:
    """Whether a value is NaN, which null is not.

    In SQL, `isnan(sqrt(-1))` gives `true`.
    """
    return call("isnan", column_expression(col))


def isnotnull(col: ColumnOrName) -> Column:
    """Whether a value is not null.

    In SQL, `isnotnull(0)` gives `true`.
    """
    return call("isnotnull", column_expression(col))


def isnull(col: ColumnOrName) -> Column:
    """Whether a value is null.

    In SQL, `isnull(NULL)` gives `true`.
    """
    return call("isnull", column_expression(col))


def negate(col: ColumnOrName) -> Column:
    """The value with the opposite sign.

    In SQL, `negative(3)` gives `-3`.
    """
    return call("negative", column_expression(col))


def negative(col: ColumnOrName) -> Column:
    """The value with the opposite sign.

    In SQL, `negative(3)` gives `-3`.
    """
    return call("negative", column_expression(col))


def pmod(dividend: ColumnOrName | float, divisor: ColumnOrName | float) -> Column:
    """The remainder of a division, which is not negative for a positive divisor.

    In SQL, `pmod(-7, 3)` gives `2`.
    """
    return call("pmod", column_or_value(dividend), column_or_value(divisor))


def positive(col: ColumnOrName) -> Column:
    """The value itself, as a number.

    In SQL, `positive('3')` gives `3.0`.
    """
    return call("positive", column_expression(col))


def shiftLeft(col: ColumnOrName, numBits: int) -> Column:
    """An integer with its bits moved to the left.

    In SQL, `shiftleft(3, 2)` gives `12`.
    """
    return call("shiftleft", column_expression(col), value_expression(numBits))


def shiftRight(col: ColumnOrName, numBits: int) -> Column:
    """An integer with its bits moved to the right, keeping its sign.

    In SQL, `shiftright(-12, 2)` gives `-3`.
    """
    return call("shiftright", column_expression(col), value_expression(numBits))


def shiftRightUnsigned(col: ColumnOrName, numBits: int) -> Column:
    """An integer with its bits moved to the right, and zeros moved in.

    In SQL, `shiftrightunsigned(-1, 28)` gives `15`.
    """
    return call("shiftrightunsigned", column_expression(col), value_expression(numBits))


def shiftleft(col: ColumnOrName, numBits: int) -> Column:
    """An integer with its bits moved to the left.

    In SQL, `shiftleft(3, 2)` gives `12`.
    """
    return call("shiftleft", column_expression(col), value_expression(numBits))


def shiftright(col: ColumnOrName, numBits: int) -> Column:
    """An integer with its bits moved to the right, keeping its sign.

    In SQL, `shiftright(-12, 2)` gives `-3`.
    """
    return call("shiftright", column_expression(col), value_expression(numBits))


def shiftrightunsigned(col: ColumnOrName, numBits: int) -> Column:
    """An integer with its bits moved to the right, and zeros moved in.

    In SQL, `shiftrightunsigned(-1, 28)` gives `15`.
    """
    return call("shiftrightunsigned", column_expression(col), value_expression(numBits))


def try_add(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The sum of two values, or null if it overflows.

    In SQL, `try_add(2147483647, 1)` gives `NULL`.
    """
    return call("try_add", column_expression(left), column_expression(right))


def try_divide(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The quotient of two values, or null if the divisor is zero.

    In SQL, `try_divide(1, 0)` gives `NULL`.
    """
    return call("try_divide", column_expression(left), column_expression(right))


def try_mod(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The remainder of a division, or null if the divisor is zero.

    In SQL, `try_mod(1, 0)` gives `NULL`.
    """
    return call("try_mod", column_expression(left), column_expression(right))


def try_multiply(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The product of two values, or null if it overflows.

    In SQL, `try_multiply(65536, 65536)` gives `NULL`.
    """
    return call("try_multiply", column_expression(left), column_expression(right))


def try_subtract(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The difference of two values, or null if it overflows.

    In SQL, `try_subtract(5, 7)` gives `-2`.
    """
    return call("try_subtract", column_expression(left), column_expression(right))
