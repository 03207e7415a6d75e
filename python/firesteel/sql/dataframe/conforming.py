"""`DataFrame.to`: matches columns and fields by name, and casts them as a table's writer would."""

from __future__ import annotations

from collections.abc import Callable

from firesteel._native import Expression
from firesteel._unimplemented import not_implemented
from firesteel.errors import AnalysisException
from firesteel.sql import types
from firesteel.sql.column import metadata_json
from firesteel.sql.types import ArrayType, DataType, MapType, StructField, StructType

_DATETIMES = (types.DateType, types.TimestampType, types.TimestampNTZType)
_FAMILIES = (types.NumericType, _DATETIMES, types.DayTimeIntervalType, types.YearMonthIntervalType)


class Conforming:
    def __init__(self, case_sensitive: bool) -> None:
        self._key: Callable[[str], str] = str if case_sensitive else str.lower

    def fields(
        self,
        actual: StructType,
        wanted: StructType,
        read: Callable[[int], Expression],
        path: list[str],
    ) -> list[Expression]:
        """An expression for each `wanted` field. `read` gives an `actual` one by position."""
        positions: dict[str, list[int]] = {}
        for position, field in enumerate(actual):
            positions.setdefault(self._key(field.name), []).append(position)
        items = []
        for field in wanted:
            here, metadata = [*path, field.name], field.metadata
            match positions.get(self._key(field.name), []):
                case [] if field.nullable:
                    value = Expression.literal(None).cast(field.dataType, False)
                case []:
                    kind = "FIELD" if path else "COLUMN"
                    raise _error(f"UNRESOLVED_{kind}.WITH_SUGGESTION", here, "does not exist")
                case [position]:
                    value = self._field(read(position), actual[position], field, here)
                    metadata = actual[position].metadata | metadata
                case _:
                    raise _error("AMBIGUOUS_COLUMN_OR_FIELD", here, "is ambiguous")
            items.append(value.alias(field.name, metadata_json(metadata)))
        return items

    def _field(
        self, value: Expression, actual: StructField, wanted: StructField, path: list[str]
    ) -> Expression:
        if actual.nullable and not wanted.nullable:
            raise _error("NULLABLE_COLUMN_OR_FIELD", path, "can be null, and must not be")
        source, target = actual.dataType, wanted.dataType
        if source == target:
            return value
        if isinstance(source, StructType) and isinstance(target, StructType):

            def read(position: int) -> Expression:
                return value.extract(Expression.literal(source[position].name))

            struct = Expression.call("struct", self.fields(source, target, read, path))
            present = Expression.call("isnotnull", [value])
            return Expression.case(present, struct) if actual.nullable else struct
        if not self._is_assignable(source, target):
            problem = f"is {source.simpleString()}, which cannot become {target.simpleString()}"
            raise _error("INVALID_COLUMN_OR_FIELD_DATA_TYPE", path, problem)
        return value.cast(target, False)

    def _is_assignable(self, source: DataType, target: DataType) -> bool:
        if isinstance(source, ArrayType) and isinstance(target, ArrayType):
            return self._is_assignable(source.elementType, target.elementType)
        if isinstance(source, MapType) and isinstance(target, MapType):
            keys = self._is_assignable(source.keyType, target.keyType)
            return keys and self._is_assignable(source.valueType, target.valueType)
        if isinstance(source, StructType) and isinstance(target, StructType):
            if [*map(self._key, source.names)] != [*map(self._key, target.names)]:
                raise not_implemented("DataFrame.to with other fields inside an array or a map")
            pairs = zip(source, target, strict=True)
            return all(self._is_assignable(own.dataType, other.dataType) for own, other in pairs)
        return (
            source == target
            or isinstance(source, types.NullType)
            or (isinstance(source, types.AtomicType) and isinstance(target, types.StringType))
            or any(isinstance(source, each) and isinstance(target, each) for each in _FAMILIES)
        )


def _error(condition: str, path: list[str], problem: str) -> AnalysisException:
    name = ".".join(f"`{part}`" for part in path)
    return AnalysisException(f"The column or field {name} {problem}.", condition, {"name": name})
