"""Compares schemas."""

from __future__ import annotations

import difflib

from firesteel.errors import PySparkAssertionError
from firesteel.sql.arguments import checked
from firesteel.sql.types import ArrayType, DataType, MapType, StructField, StructType


def assertSchemaEqual(
    actual: StructType,
    expected: StructType,
    ignoreNullable: bool = True,
    ignoreColumnOrder: bool = False,
    ignoreColumnName: bool = False,
) -> None:
    """Raises `DIFFERENT_SCHEMA` unless the columns have the same names and types.

    Without `ignoreNullable`, their nullability and metadata must agree too.
    """

    def comparable(schema: StructType) -> list[StructField]:
        fields = sorted(schema, key=lambda own: own.name) if ignoreColumnOrder else schema.fields
        if ignoreColumnName:
            fields = [StructField(str(at), f.dataType, f.nullable) for at, f in enumerate(fields)]
        return [*map(_loosened_field, fields)] if ignoreNullable else fields

    left = comparable(checked("actual", actual, StructType))
    right = comparable(checked("expected", expected, StructType))
    if left != right:
        lines = difflib.ndiff([*map(repr, left)], [*map(repr, right)])
        raise PySparkAssertionError(None, "DIFFERENT_SCHEMA", {"error_msg": "\n".join(lines)})


def _loosened_field(field: StructField) -> StructField:
    return StructField(field.name, _loosened(field.dataType))


def _loosened(data_type: DataType) -> DataType:
    """The type with everything in it nullable."""
    if isinstance(data_type, StructType):
        return StructType([*map(_loosened_field, data_type)])
    if isinstance(data_type, ArrayType):
        return ArrayType(_loosened(data_type.elementType))
    if isinstance(data_type, MapType):
        return MapType(_loosened(data_type.keyType), _loosened(data_type.valueType))
    return data_type
