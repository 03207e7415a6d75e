"""A row of a result."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from firesteel.errors import (
    PySparkAttributeError,
    PySparkKeyError,
    PySparkRuntimeError,
    PySparkTypeError,
    PySparkValueError,
)


class Row(tuple[Any, ...]):
    """A tuple whose values also have names: ``row.age``, ``row["age"]`` and ``row[1]``.

    ``Row(name="Ada", age=36)`` is a row. ``Row("name", "age")`` is a maker of rows, to be called
    with their values.
    """

    __fields__: Sequence[str]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        if args and kwargs:
            raise PySparkValueError(None, "CANNOT_SET_TOGETHER", {"arg_list": "args and kwargs"})
        row = tuple.__new__(cls, args or kwargs.values())
        if kwargs:
            vars(row)["__fields__"] = list(kwargs)
        return row

    def asDict(self, recursive: bool = False) -> dict[str, Any]:
        """The values by name. With ``recursive``, rows inside them become dicts too."""
        if "__fields__" not in vars(self):
            parameters = {"from_type": "Row", "to_type": "dict"}
            raise PySparkTypeError(
                "This Row has no field names.", "CANNOT_CONVERT_TYPE", parameters
            )
        values = map(_without_rows, self) if recursive else self
        return dict(zip(self.__fields__, values, strict=False))

    def __call__(self, *values: Any) -> "Row":
        if len(values) > len(self):
            counts = {"expected": str(len(self)), "actual": str(len(values))}
            raise PySparkValueError(None, "TOO_MANY_VALUES", {"item": "fields", **counts})
        return _create_row(self, values)

    def __contains__(self, item: object) -> bool:
        if "__fields__" in vars(self):
            return item in self.__fields__
        return tuple.__contains__(self, item)

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, (int, slice)):
            return tuple.__getitem__(self, item)
        try:
            return tuple.__getitem__(self, self.__fields__.index(item))
        except IndexError:
            raise PySparkKeyError(None, "KEY_NOT_EXISTS", {"key": str(item)}) from None
        except ValueError:
            raise PySparkValueError(str(item)) from None

    def __getattr__(self, name: str) -> Any:
        try:
            return tuple.__getitem__(self, vars(self)["__fields__"].index(name))
        except (LookupError, ValueError):
            parameters = {"attr_name": name}
            raise PySparkAttributeError(None, "ATTRIBUTE_NOT_SUPPORTED", parameters) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "__fields__":
            raise PySparkRuntimeError(None, "READ_ONLY", {"object": "Row"})
        # The rows of a result share one `__dict__`, so it is replaced and never changed.
        object.__setattr__(self, "__dict__", {name: value})

    def __reduce__(self) -> tuple[Any, ...]:
        if "__fields__" in vars(self):
            return _create_row, (self.__fields__, tuple(self))
        return Row, tuple(self)

    def __repr__(self) -> str:
        if "__fields__" not in vars(self):
            return f"<Row({', '.join(map(repr, self))})>"
        pairs = zip(self.__fields__, self, strict=False)
        return f"Row({', '.join(f'{name}={value!r}' for name, value in pairs)})"


def _create_row(fields: Sequence[str], values: Iterable[Any]) -> Row:
    row = tuple.__new__(Row, values)
    vars(row)["__fields__"] = fields
    return row


def _without_rows(value: Any) -> Any:
    match value:
        case Row():
            return value.asDict(recursive=True)
        case list():
            return [_without_rows(item) for item in value]
        case dict():
            return {key: _without_rows(item) for key, item in value.items()}
    return value
