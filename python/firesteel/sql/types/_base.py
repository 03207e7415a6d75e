"""What every data type can do."""

from typing import Any

from firesteel._unimplemented import lacks


@lacks("fromInternal needConversion toInternal")
class DataType:
    """The base of Spark's data types. Two types are equal when their parameters are."""

    @classmethod
    def typeName(cls) -> str:
        """The name of the kind of type, such as ``integer`` or ``array``."""
        return cls.__name__.removesuffix("Type").lower()

    @classmethod
    def fromDDL(cls, ddl: str) -> "DataType":
        """Parses a type, such as ``array<int>``, or a schema, such as ``a int, b string``."""
        from firesteel._native import parse_ddl

        return parse_ddl(ddl)

    def simpleString(self) -> str:
        """The short spelling, such as ``array<int>``."""
        return self._schema_name()

    def jsonValue(self) -> str | dict[str, Any]:
        """What :meth:`json` writes."""
        return self._schema_name()

    def json(self) -> str:
        """The type in Spark's JSON form."""
        import json

        return json.dumps(self.jsonValue(), separators=(",", ":"), sort_keys=True)

    def _schema_name(self) -> str:
        """The name in JSON and in ``printSchema``."""
        return self.typeName()

    def _branches(self) -> "list[tuple[str, DataType, str]]":
        """For each type directly inside this one: its label in a tree, itself, and a remark."""
        return []

    def _as_nullable(self) -> "DataType":
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
