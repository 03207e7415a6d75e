"""The generator functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "explode",
    "explode_outer",
    "inline",
    "inline_outer",
    "json_tuple",
    "posexplode",
    "posexplode_outer",
    "stack",
]


def explode(col: ColumnOrName) -> Column:
    """A row for each element of an array, or for each entry of a map.

    In SQL, `SELECT sum(col) FROM explode(array(3, 4))` gives `7`.
    """
    return call("explode", column_expression(col))


def explode_outer(col: ColumnOrName) -> Column:
    """As `explode`, with a row of nulls for an empty or null collection.

    In SQL, `SELECT count(*) FROM explode_outer(array())` gives `1`.
    """
    return call("explode_outer", column_expression(col))


def inline(col: ColumnOrName) -> Column:
    """A row for each struct of an array, with a column for each field.

    In SQL, `SELECT col2 FROM inline(array(struct(1, 'up')))` gives `up`.
    """
    return call("inline", column_expression(col))


def inline_outer(col: ColumnOrName) -> Column:
    """As `inline`, with a row of nulls for an empty or null array.

    In SQL, `SELECT col2 FROM inline_outer(array(struct(1, 'up')))` gives `up`.
    """
    return call("inline_outer", column_expression(col))


def json_tuple(col: ColumnOrName, *fields: str) -> Column:
    """One row, with the text of each of the named members of a JSON object.

    In SQL, `SELECT c1 FROM json_tuple(to_json(struct(1, 2)), 'col1', 'col2')` gives `2`.
    """
    return call("json_tuple", column_expression(col), *map(value_expression, fields))


def posexplode(col: ColumnOrName) -> Column:
    """As `explode`, with each element's position from zero.

    In SQL, `SELECT max(pos) FROM posexplode(array(3, 4))` gives `1`.
    """
    return call("posexplode", column_expression(col))


def posexplode_outer(col: ColumnOrName) -> Column:
    """As `posexplode`, with a row of nulls for an empty or null collection.

    In SQL, `SELECT pos FROM posexplode_outer(array())` gives `NULL`.
    """
    return call("posexplode_outer", column_expression(col))


def stack(*cols: ColumnOrName) -> Column:
    """Lays values out, row by row, in as many rows as the first argument says.

    In SQL, `SELECT sum(col1) FROM stack(2, 1, 2, 3, 4)` gives `6`.
    """
    return call("stack", *map(column_expression, cols))
