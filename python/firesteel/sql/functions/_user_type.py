"""The user_type functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = ["unwrap_udt"]


def unwrap_udt(col: ColumnOrName) -> Column:
    """A value of a user-defined type as the type that it is stored in.

    In SQL, `unwrap_udt(NULL)` gives `NULL`.
    """
    return call("unwrap_udt", column_expression(col))
