"""The conditional functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "coalesce",
    "greatest",
    "ifnull",
    "least",
    "nanvl",
    "nullif",
    "nullifzero",
    "nvl",
    "nvl2",
    "zeroifnull",
]


def coalesce(*cols: ColumnOrName) -> Column:
    """The first value that is not null.

    In SQL, `coalesce(NULL, 2, 3)` gives `2`.
    """
    return call("coalesce", *map(column_expression, cols))


def greatest(*cols: ColumnOrName) -> Column:
    """The greatest of the values that are not null.

    In SQL, `greatest(1, NULL, 3)` gives `3`.
    """
    return call("greatest", *map(column_expression, cols))


def ifnull(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The first value, or the second if the first is null.

    In SQL, `nvl(NULL, 'none')` gives `none`.
    """
    return call("ifnull", column_expression(col1), column_expression(col2))


def least(*cols: ColumnOrName) -> Column:
    """The least of the values that are not null.

    In SQL, `least('pear', 'fig')` gives `fig`.
    """
    return call("least", *map(column_expression, cols))


def nanvl(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The first number, or the second if the first is NaN.

    In SQL, `nanvl(sqrt(-1), 0)` gives `0.0`.
    """
    return call("nanvl", column_expression(col1), column_expression(col2))


def nullif(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The first value, or null if it equals the second.

    In SQL, `nullif(3, 3)` gives `NULL`.
    """
    return call("nullif", column_expression(col1), column_expression(col2))


def nullifzero(col: ColumnOrName) -> Column:
    """The value, or null if it is zero.

    In SQL, `nullifzero(0)` gives `NULL`.
    """
    return call("nullifzero", column_expression(col))


def nvl(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The first value, or the second if the first is null.

    In SQL, `nvl(NULL, 'none')` gives `none`.
    """
    return call("nvl", column_expression(col1), column_expression(col2))


def nvl2(col1: ColumnOrName, col2: ColumnOrName, col3: ColumnOrName) -> Column:
    """The second value if the first is not null, and otherwise the third.

    In SQL, `nvl2(NULL, 1, 2)` gives `2`.
    """
    return call("nvl2", column_expression(col1), column_expression(col2), column_expression(col3))


def zeroifnull(col: ColumnOrName) -> Column:
    """The value, or zero if it is null.

    In SQL, `zeroifnull(NULL)` gives `0`.
    """
    return call("zeroifnull", column_expression(col))
