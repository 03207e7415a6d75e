"""Functions that read and write Avro messages."""

from __future__ import annotations

from firesteel.sql.arguments import checked
from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._documents import _with_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = ["from_avro", "to_avro"]


def from_avro(
    data: ColumnOrName, jsonFormatSchema: str, options: dict[str, str] | None = None
) -> Column:
    """The value in each message. A malformed one is an error, unless `mode` is `PERMISSIVE`."""
    schema = value_expression(checked("jsonFormatSchema", jsonFormatSchema, str))
    options = None if options is None else checked("options", options, dict)
    return _with_options("from_avro", options, column_expression(data), schema)


def to_avro(data: ColumnOrName, jsonFormatSchema: str = "") -> Column:
    """Each value as a message, of the given schema or else of the one that its type implies."""
    schema = value_expression(checked("jsonFormatSchema", jsonFormatSchema, str))
    return call("to_avro", column_expression(data), schema)
