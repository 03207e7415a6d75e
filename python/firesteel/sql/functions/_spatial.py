"""The spatial functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import column_or_value, optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = ["st_asbinary", "st_geogfromwkb", "st_geomfromwkb", "st_setsrid", "st_srid"]


def st_asbinary(geo: ColumnOrName, endianness: Column | str | None = None) -> Column:
    """A spatial value as Well-Known Binary: little-endian (`NDR`) or big-endian (`XDR`).

    In SQL, `length(st_asbinary(st_geomfromwkb(X'010200000000000000')))` gives `9`.
    """
    return call(
        "st_asbinary",
        column_expression(geo),
        *optional(endianness=(value_expression, endianness)),
    )


def st_geogfromwkb(wkb: ColumnOrName) -> Column:
    """The geography that Well-Known Binary describes in degrees.

    In SQL, `typeof(st_geogfromwkb(X'010200000000000000'))` gives `geography(4326)`.
    """
    return call("st_geogfromwkb", column_expression(wkb))


def st_geomfromwkb(wkb: ColumnOrName, srid: ColumnOrName | int | None = None) -> Column:
    """The geometry that Well-Known Binary describes, with an SRID that is 0 by default.

    In SQL, `typeof(st_geomfromwkb(X'010200000000000000'))` gives `geometry(0)`.
    """
    return call("st_geomfromwkb", column_expression(wkb), *optional(srid=(column_or_value, srid)))


def st_setsrid(geo: ColumnOrName, srid: ColumnOrName | int) -> Column:
    """A spatial value with the same coordinates in another reference system.

    In SQL, `st_srid(st_setsrid(st_geomfromwkb(X'010200000000000000'), 3857))` gives `3857`.
    """
    return call("st_setsrid", column_expression(geo), column_or_value(srid))


def st_srid(geo: ColumnOrName) -> Column:
    """The number of a spatial value's reference system.

    In SQL, `st_srid(st_geogfromwkb(X'010200000000000000'))` gives `4326`.
    """
    return call("st_srid", column_expression(geo))
