"""How the generated functions turn their arguments into expressions."""

from __future__ import annotations

from firesteel._unimplemented import not_implemented
from firesteel.sql.column import column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeAlias

    from firesteel._native import Expression
    from firesteel.sql.column import ColumnOrName

    ColumnsOrNames: TypeAlias = ColumnOrName | Sequence[ColumnOrName]


def column_or_value(argument: object) -> Expression:
    """The expression of an argument where a string is a column's name and a number is itself."""
    return column_expression(argument) if isinstance(argument, str) else value_expression(argument)


def value_or_array(argument: object) -> Expression:
    """The expression of an argument where a tuple, like a list, is an array."""
    return value_expression(list(argument) if isinstance(argument, tuple) else argument)


def optional(**arguments: tuple[Callable[[object], Expression], object]) -> list[Expression]:
    """The expressions of the arguments that are not `None`, each made by its own function."""
    expressions = []
    absent = None
    for name, (convert, argument) in arguments.items():
        if argument is None:
            absent = name
        elif absent is None:
            expressions.append(convert(argument))
        else:
            raise not_implemented(f"Passing `{name}` without `{absent}`")
    return expressions
