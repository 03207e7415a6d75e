"""Members that PySpark's classes have and ours lack, which raise an error that names them."""

from __future__ import annotations

from firesteel.errors import PySparkNotImplementedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn, TypeVar

    Class = TypeVar("Class", bound=type)


def not_implemented(feature: str) -> PySparkNotImplementedError:
    """The error for something that PySpark does and firesteel does not."""
    return PySparkNotImplementedError(
        errorClass="NOT_IMPLEMENTED", messageParameters={"feature": feature}
    )


def refusal(feature: str) -> Callable[..., NoReturn]:
    """A function that raises the error for `feature` when it is called."""

    def refuse(*args: object, **kwargs: object) -> NoReturn:
        """Not implemented in firesteel."""
        raise not_implemented(feature)

    return refuse


def lacks(methods: str = "", properties: str = "") -> Callable[[Class], Class]:
    """Gives a class members, named in words, that raise when they are called or read."""

    def decorate(cls: Class) -> Class:
        for name in methods.split():
            setattr(cls, name, refusal(f"{cls.__name__}.{name}"))
        for name in properties.split():
            setattr(cls, name, property(refusal(f"{cls.__name__}.{name}")))
        return cls

    return decorate


class _Lacking(type):
    def __call__(cls, *args: object, **kwargs: object) -> NoReturn:
        raise not_implemented(cls.__name__)

    def __getattr__(cls, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise not_implemented(f"{cls.__name__}.{name}")


def lacking_class(name: str) -> type:
    """A class that raises when it is called or when a public member of it is read."""
    return _Lacking(name, (), {})
