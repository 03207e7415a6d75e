"""Arrays, maps and structs, and reading any type back from JSON."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, overload

from firesteel.errors import PySparkIndexError, PySparkKeyError, PySparkTypeError, PySparkValueError
from firesteel.sql.types._atomic import StringType
from firesteel.sql.types._base import DataType
from firesteel.sql.types._names import atomic_type_named
from firesteel.sql.types._user import UserDefinedType

_Branches = list[tuple[str, DataType, str]]
_COLLATIONS = "__COLLATIONS"
_ESCAPES = str.maketrans(dict(zip("\n\r\t\f\b\v\a", [rf"\{c}" for c in "nrtfbva"], strict=True)))


def _require(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        # The class that PySpark raises.
        raise AssertionError(f"{name} {value!r} should be an instance of {kind.__name__}")


def _remark(name: str, flag: bool) -> str:
    return f" ({name} = {str(flag).lower()})"


class ArrayType(DataType):
    """A list of values of one type."""

    def __init__(self, elementType: DataType, containsNull: bool = True) -> None:
        _require("elementType", elementType, DataType)
        self.elementType = elementType
        self.containsNull = containsNull

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> Self:
        return cls(_parse_datatype_json_value(json["elementType"]), json["containsNull"])

    def simpleString(self) -> str:
        return f"array<{self.elementType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        element = self.elementType.jsonValue()
        return {"type": "array", "elementType": element, "containsNull": self.containsNull}

    def toNullable(self) -> "ArrayType":
        """This type with nulls allowed at every depth."""
        return ArrayType(self.elementType._as_nullable())

    _as_nullable = toNullable

    def _branches(self) -> _Branches:
        return [("element", self.elementType, _remark("containsNull", self.containsNull))]

    def __repr__(self) -> str:
        return f"ArrayType({self.elementType}, {self.containsNull})"


class MapType(DataType):
    """Values by key. A key is never null."""

    def __init__(
        self, keyType: DataType, valueType: DataType, valueContainsNull: bool = True
    ) -> None:
        _require("keyType", keyType, DataType)
        _require("valueType", valueType, DataType)
        self.keyType = keyType
        self.valueType = valueType
        self.valueContainsNull = valueContainsNull

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> Self:
        key, value = map(_parse_datatype_json_value, (json["keyType"], json["valueType"]))
        return cls(key, value, json["valueContainsNull"])

    def simpleString(self) -> str:
        return f"map<{self.keyType.simpleString()},{self.valueType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        return {
            "type": "map",
            "keyType": self.keyType.jsonValue(),
            "valueType": self.valueType.jsonValue(),
            "valueContainsNull": self.valueContainsNull,
        }

    def toNullable(self) -> "MapType":
        """This type with nulls allowed at every depth."""
        return MapType(self.keyType._as_nullable(), self.valueType._as_nullable())

    _as_nullable = toNullable

    def _branches(self) -> _Branches:
        remark = _remark("valueContainsNull", self.valueContainsNull)
        return [("key", self.keyType, ""), ("value", self.valueType, remark)]

    def __repr__(self) -> str:
        return f"MapType({self.keyType}, {self.valueType}, {self.valueContainsNull})"


def _map_strings(
    kind: DataType, path: str, change: Callable[[StringType, str], StringType]
) -> DataType:
    """Changes the strings of one field, each of which has a path in that field's metadata."""
    if isinstance(kind, ArrayType):
        element = _map_strings(kind.elementType, f"{path}.element", change)
        return ArrayType(element, kind.containsNull)
    if isinstance(kind, MapType):
        key = _map_strings(kind.keyType, f"{path}.key", change)
        value = _map_strings(kind.valueType, f"{path}.value", change)
        return MapType(key, value, kind.valueContainsNull)
    return change(kind, path) if isinstance(kind, StringType) else kind


class StructField(DataType):
    """A column of a schema, or a member of a struct."""

    def __init__(
        self,
        name: str,
        dataType: DataType,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        _require("dataType", dataType, DataType)
        _require("field name", name, str)
        self.name = name
        self.dataType = dataType
        self.nullable = nullable
        self.metadata = metadata or {}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> Self:
        metadata = dict(json.get("metadata") or {})
        recorded = metadata.pop(_COLLATIONS, {})

        def collate(text: StringType, path: str) -> StringType:
            return StringType(recorded[path].split(".")[-1]) if path in recorded else text

        data_type = _map_strings(_parse_datatype_json_value(json["type"]), json["name"], collate)
        return cls(json["name"], data_type, json.get("nullable", True), metadata)

    @classmethod
    def typeName(cls) -> str:
        raise PySparkTypeError(errorClass="INVALID_TYPENAME_CALL", messageParameters={})

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> dict[str, Any]:
        recorded = {}

        def record(text: StringType, path: str) -> StringType:
            if not text.isUTF8BinaryCollation():
                provider = "spark" if text.collation.upper().startswith("UTF8") else "icu"
                recorded[path] = f"{provider}.{text.collation}"
            return StringType()

        return {
            "name": self.name,
            "type": _map_strings(self.dataType, self.name, record).jsonValue(),
            "nullable": self.nullable,
            "metadata": self.metadata | {_COLLATIONS: recorded} if recorded else self.metadata,
        }

    def _as_nullable(self) -> "StructField":
        return StructField(self.name, self.dataType._as_nullable(), True, self.metadata)

    def __repr__(self) -> str:
        return f"StructField('{self.name}', {self.dataType}, {self.nullable})"


class StructType(DataType):
    """A schema, or the type of a struct: fields in order, found by name or by position."""

    def __init__(self, fields: Iterable[StructField] | None = None) -> None:
        self.fields = list(fields or ())
        for field in self.fields:
            _require("field", field, StructField)

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> Self:
        return cls(map(StructField.fromJson, json["fields"]))

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def fieldNames(self) -> list[str]:
        return self.names

    def add(
        self,
        field: str | StructField,
        data_type: str | DataType | None = None,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> Self:
        """Appends a field, given whole or as its parts, and returns this same schema."""
        if not isinstance(field, StructField):
            if data_type is None:
                raise PySparkValueError(
                    errorClass="ARGUMENT_REQUIRED",
                    messageParameters={"arg_name": "data_type", "condition": "adding by name"},
                )
            if isinstance(data_type, str):
                data_type = atomic_type_named(data_type)
            field = StructField(field, data_type, nullable, metadata)
        self.fields.append(field)
        return self

    def simpleString(self) -> str:
        return f"struct<{','.join(field.simpleString() for field in self)}>"

    def jsonValue(self) -> dict[str, Any]:
        return {"type": "struct", "fields": [field.jsonValue() for field in self]}

    def toDDL(self) -> str:
        """The columns as SQL declares them, which :meth:`fromDDL` reads back."""
        from firesteel._native import column_ddl

        return ",".join(column_ddl(field, field.metadata.get("comment")) for field in self)

    def toNullable(self) -> "StructType":
        """This type with nulls allowed at every depth."""
        return StructType(field._as_nullable() for field in self)

    _as_nullable = toNullable

    def treeString(self, maxDepth: int = 2**31 - 1) -> str:
        """What ``printSchema`` prints, down to ``maxDepth`` levels if that is positive."""

        def lines(parent: DataType, depth: int) -> Iterator[str]:
            for label, child, remark in parent._branches():
                yield f" {'|    ' * (depth - 1)}|-- {label}: {child._schema_name()}{remark}\n"
                if depth != maxDepth:
                    yield from lines(child, depth + 1)

        return "root\n" + "".join(lines(self, 1))

    def _branches(self) -> _Branches:
        return [
            (field.name.translate(_ESCAPES), field.dataType, _remark("nullable", field.nullable))
            for field in self
        ]

    @overload
    def __getitem__(self, key: str | int) -> StructField: ...
    @overload
    def __getitem__(self, key: slice) -> "StructType": ...
    def __getitem__(self, key: str | int | slice) -> "StructField | StructType":
        match key:
            case slice():
                return StructType(self.fields[key])
            case int() if -len(self) <= key < len(self):
                return self.fields[key]
            case int():
                parameters = {"arg_name": "StructType", "index": str(key)}
                raise PySparkIndexError(None, "INDEX_OUT_OF_RANGE", parameters)
            case str():
                if found := next((field for field in self if field.name == key), None):
                    return found
                raise PySparkKeyError(None, "KEY_NOT_EXISTS", {"key": key})
        expected = {"expected_type": "int, slice or str", "arg_type": type(key).__name__}
        raise PySparkTypeError(None, "NOT_EXPECTED_TYPE", {"arg_name": "key", **expected})

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __repr__(self) -> str:
        return f"StructType({self.fields})"


def _parse_datatype_json_value(value: str | dict[str, Any]) -> DataType:
    if isinstance(value, str):
        return atomic_type_named(value)
    if value["type"] == "udt":
        return UserDefinedType.fromJson(value)
    for nested in (ArrayType, MapType, StructType):
        if value["type"] == nested.typeName():
            return nested.fromJson(value)
    raise PySparkValueError(None, "UNSUPPORTED_DATA_TYPE", {"data_type": str(value["type"])})


def _parse_datatype_json_string(text: str) -> DataType:
    import json

    return _parse_datatype_json_value(json.loads(text))
