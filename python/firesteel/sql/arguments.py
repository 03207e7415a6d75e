"""Checks of the arguments that the API is given, raising what PySpark raises."""

from __future__ import annotations

from collections.abc import Sequence

from firesteel.errors import PySparkTypeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    T = TypeVar("T")


class _NoValueType:
    """The default of an argument for which `None` is a meaningful value."""

    def __repr__(self) -> str:
        return "<no value>"


NO_VALUE = _NoValueType()


def wrong_type(name: str, expected: str, value: object) -> PySparkTypeError:
    """The error for an argument `name` that should have been `expected`."""
    return PySparkTypeError(
        errorClass="NOT_EXPECTED_TYPE",
        messageParameters={
            "arg_name": name,
            "expected_type": expected,
            "arg_type": type(value).__name__,
        },
    )


def checked(name: str, value: object, kind: type[T]) -> T:
    """`value`, which must be a `kind`. A bool does not pass for an int."""
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise wrong_type(name, kind.__name__, value)
    return value


def unpacked(values: Sequence[Any]) -> Sequence[Any]:
    """The items of `f(a, b)` or of `f([a, b])`, which mean the same."""
    if len(values) == 1 and not isinstance(values[0], str) and isinstance(values[0], Sequence):
        return values[0]
    return values


def strings(name: str, values: object) -> list[str]:
    """One string or a list or tuple of them, as a list."""
    if isinstance(values, str):
        return [values]
    if not isinstance(values, (list, tuple)):
        raise wrong_type(name, "list, str or tuple", values)
    return [checked(name, value, str) for value in values]


def option_text(value: object) -> str:
    """An option's or a setting's value, as the engine reads it."""
    return str(value).lower() if isinstance(value, bool) else str(value)
