"""Types that a program defines, by saying how their values are stored."""

import sys
from typing import Any

from firesteel.errors import PySparkNotImplementedError, PySparkValueError
from firesteel.sql.types._base import DataType

#: What the engine carries: the stored type, and the Python, the Scala and the pickled class.
_Identity = tuple[DataType, str, str | None, str | None]

#: The types that this process has given to the engine, by the names of their classes.
_GIVEN: dict[str, tuple["UserDefinedType", _Identity]] = {}


def _undefined(method: str) -> PySparkNotImplementedError:
    return PySparkNotImplementedError(None, "NOT_IMPLEMENTED", {"feature": f"{method}()"})


class UserDefinedType(DataType):
    """The base of a type of the program's own. A value names its type in `__UDT__`."""

    @classmethod
    def typeName(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    def sqlType(cls) -> DataType:
        """The type that values are stored as."""
        raise _undefined("sqlType")

    @classmethod
    def module(cls) -> str:
        """The module that defines this class."""
        raise _undefined("module")

    @classmethod
    def scalaUDT(cls) -> str:
        """The class that stands for this one on the JVM, if there is one."""
        return ""

    def serialize(self, obj: Any) -> Any:
        """A value as one of `sqlType`."""
        raise _undefined("serialize")

    def deserialize(self, datum: Any) -> Any:
        """The value that one of `sqlType` stands for."""
        raise _undefined("deserialize")

    def needConversion(self) -> bool:
        return True

    def simpleString(self) -> str:
        return "udt"

    def jsonValue(self) -> dict[str, Any]:
        stored, name, scala, pickled = self._identity()
        classes = {"class": scala, "pyClass": name, "serializedClass": pickled}
        present = {key: text for key, text in classes.items() if text}
        return {"type": "udt", **present, "sqlType": stored.jsonValue()}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> "UserDefinedType":
        """Finds the class among the modules that are loaded, and imports or unpickles nothing."""
        from firesteel.sql.types._nested import _parse_datatype_json_value

        stored = _parse_datatype_json_value(json["sqlType"])
        name, scala, pickled = json["pyClass"], json.get("class"), json.get("serializedClass")
        return cls._identified_by(stored, name, scala, pickled)

    def _schema_name(self) -> str:
        scala = self._identity()[2]
        return (
            scala.rpartition(".")[2].lower().removesuffix("udt") if scala else "pythonuserdefined"
        )

    def _identity(self) -> _Identity:
        name = f"{self.module()}.{type(self).__name__}"
        if name not in _GIVEN or type(_GIVEN[name][0]) is not type(self):
            import base64

            import cloudpickle

            scala = self.scalaUDT() or None
            pickled = None if scala else base64.b64encode(cloudpickle.dumps(type(self))).decode()
            _GIVEN[name] = self, (self.sqlType(), name, scala, pickled)
        return _GIVEN[name][1]

    @staticmethod
    def _identified_by(
        stored: DataType, name: str, scala: str | None, pickled: str | None
    ) -> "UserDefinedType":
        if name in _GIVEN:
            return _GIVEN[name][0]
        module, _, class_name = name.rpartition(".")
        found = getattr(sys.modules.get(module), "__dict__", {}).get(class_name)
        if isinstance(found, type) and issubclass(found, UserDefinedType):
            return found()
        return _UnloadedType((stored, name, scala, pickled))

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other)

    def __hash__(self) -> int:
        return hash(type(self).__name__)


class _UnloadedType(UserDefinedType):
    """A type that a schema names and the program has not loaded. Queries can still carry it."""

    def __init__(self, identity: _Identity) -> None:
        self.identity = identity

    def _identity(self) -> _Identity:
        return self.identity

    def deserialize(self, datum: Any) -> Any:
        raise PySparkValueError(
            f"The type {self.identity[1]} is not loaded. Import its module first, "
            "or read the stored values with `unwrap_udt`."
        )

    def serialize(self, obj: Any) -> Any:
        return self.deserialize(obj)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _UnloadedType) and self.identity[1] == other.identity[1]

    __hash__ = UserDefinedType.__hash__

    def __repr__(self) -> str:
        return f"UserDefinedType({self.identity[1]!r})"
