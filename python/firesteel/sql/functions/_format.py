"""The format functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = ["get_json_object", "json_array_length", "json_object_keys"]


def get_json_object(col: ColumnOrName, path: str) -> Column:
    """The text of what a path selects in a JSON document, or null if that is nothing.

    In SQL, `get_json_object('[3, 4]', '$[1]')` gives `4`.
    """
    return call("get_json_object", column_expression(col), value_expression(path))


def json_array_length(col: ColumnOrName) -> Column:
    """The number of elements of a JSON array, or null for any other text.

    In SQL, `json_array_length('[1, [2, 3]]')` gives `2`.
    """
    return call("json_array_length", column_expression(col))


def json_object_keys(col: ColumnOrName) -> Column:
    """The names at the top of a JSON object, or null for any other text.

    In SQL, `json_object_keys('{}')` gives `[]`.
    """
    return call("json_object_keys", column_expression(col))
