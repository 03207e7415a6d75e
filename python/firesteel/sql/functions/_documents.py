"""The JSON, CSV and XML functions that take a schema or options."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.types import DataType, StructField, StructType
from firesteel.sql.types._nested import _parse_datatype_json_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from firesteel._native import Expression
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "from_csv",
    "from_json",
    "from_xml",
    "schema_of_csv",
    "schema_of_json",
    "schema_of_xml",
    "to_csv",
    "to_json",
    "to_xml",
]


def _with_options(
    name: str, options: Mapping[str, object] | None, *arguments: Expression
) -> Column:
    texts = [
        value_expression(str(part).lower() if isinstance(part, bool) else str(part))
        for option in (options or {}).items()
        if option[1] is not None
        for part in option
    ]
    if not texts:
        return call(name, *arguments)
    return call(name, *arguments, column_expression(call("map", *texts)))


def _schema(schema: DataType | Column | str) -> Expression:
    if isinstance(schema, str) and schema.lstrip().startswith("{"):
        schema = _parse_datatype_json_string(schema)
    if isinstance(schema, DataType) and '"type":"udt"' in schema.json():
        # DDL has no way to name a user-defined type.
        schema = schema.json()
    elif isinstance(schema, DataType):
        schema = StructType([StructField("value", schema)]).toDDL().removeprefix("value ")
    return value_expression(schema)


def from_json(
    col: ColumnOrName, schema: DataType | Column | str, options: Mapping[str, str] | None = None
) -> Column:
    """A JSON document as a struct, an array or a map, read with the options of JSON files."""
    return _with_options("from_json", options, column_expression(col), _schema(schema))


def from_csv(
    col: ColumnOrName, schema: Column | str, options: Mapping[str, str] | None = None
) -> Column:
    """A CSV record as a struct, read with the options of CSV files."""
    return _with_options("from_csv", options, column_expression(col), _schema(schema))


def to_json(col: ColumnOrName, options: Mapping[str, str] | None = None) -> Column:
    """A struct, an array or a map as JSON, written with the options of JSON files."""
    return _with_options("to_json", options, column_expression(col))


def to_csv(col: ColumnOrName, options: Mapping[str, str] | None = None) -> Column:
    """A struct as a CSV record, written with the options of CSV files."""
    return _with_options("to_csv", options, column_expression(col))


def schema_of_json(json: Column | str, options: Mapping[str, str] | None = None) -> Column:
    """The type of a constant JSON document, as text that `from_json` takes."""
    return _with_options("schema_of_json", options, value_expression(json))


def schema_of_csv(csv: Column | str, options: Mapping[str, str] | None = None) -> Column:
    """The type of a constant CSV record, as text that `from_csv` takes."""
    return _with_options("schema_of_csv", options, value_expression(csv))


def from_xml(
    col: ColumnOrName, schema: StructType | Column | str, options: Mapping[str, str] | None = None
) -> Column:
    """An XML document as a struct, read with the options of XML files."""
    return _with_options("from_xml", options, column_expression(col), _schema(schema))


def to_xml(col: ColumnOrName, options: Mapping[str, str] | None = None) -> Column:
    """A struct as an XML document, written with the options of XML files."""
    return _with_options("to_xml", options, column_expression(col))


def schema_of_xml(xml: Column | str, options: Mapping[str, str] | None = None) -> Column:
    """The type of a constant XML document, as text that `from_xml` takes."""
    return _with_options("schema_of_xml", options, value_expression(xml))
