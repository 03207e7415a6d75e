"""The decorators that make a table function of a class."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firesteel.sql.types import StructType

__all__ = ["arrow_udtf", "udtf"]


def udtf(
    cls: type | None = None,
    *,
    returnType: StructType | str | None = None,
    useArrow: bool | None = None,
) -> Any:
    """A table function of a class whose `eval` yields rows, or without one a decorator.

    The columns are `returnType`, or else what the class's static `analyze` says for each call.
    With `useArrow`, a value of the wrong type is an error. Without, it becomes null.
    """
    from firesteel.sql.udtf.function import of_rows

    def decorate(cls: type) -> object:
        return of_rows(cls, returnType=returnType, useArrow=useArrow)

    return decorate if cls is None else decorate(cls)


def arrow_udtf(cls: type | None = None, *, returnType: StructType | str | None = None) -> Any:
    """As `udtf`, for a class whose `eval` takes Arrow arrays and yields tables or batches."""
    from firesteel.sql.udtf.function import of_batches

    def decorate(cls: type) -> object:
        return of_batches(cls, returnType=returnType)

    return decorate if cls is None else decorate(cls)
