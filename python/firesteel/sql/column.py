"""`Column`: an expression over the columns of a DataFrame, and the ways to make one."""

from __future__ import annotations

from enum import Enum

from firesteel._native import Expression
from firesteel.errors import PySparkAttributeError, PySparkTypeError, PySparkValueError
from firesteel.sql.arguments import checked, wrong_type
from firesteel.sql.types import DataType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn, TypeAlias

    from firesteel.sql.window import WindowSpec

    ColumnOrName: TypeAlias = "Column | str"

__all__ = ["Column"]


def column_expression(col: object) -> Expression:
    """The expression of an argument where a string is a column's name."""
    if isinstance(col, Column):
        return col._expression
    if isinstance(col, str):
        return Expression.column(col)
    raise wrong_type("col", "Column or str", col)


def value_expression(value: object) -> Expression:
    """The expression of an argument where anything but a Column is a literal."""
    if isinstance(value, Column):
        return value._expression
    if isinstance(value, Enum):
        return value_expression(value.value)
    if isinstance(value, list):
        return Expression.call("array", [value_expression(item) for item in value])
    return Expression.literal(value)


def call(name: str, *arguments: Expression, distinct: bool = False) -> Column:
    """A call of the engine's function or operator `name`."""
    return Column(Expression.call(name, arguments, distinct))


def metadata_json(metadata: object) -> str:
    """A column's metadata, as the engine carries it."""
    import json

    return json.dumps(checked("metadata", metadata, dict))


def _operator(name: str, doc: str | None = None) -> Callable[[Column, Any], Column]:
    def method(self: Column, other: Any) -> Column:
        return Column(Expression.call(name, (self._expression, value_expression(other))))

    method.__doc__ = doc
    return method


def _reflected(name: str) -> Callable[[Column, Any], Column]:
    def method(self: Column, other: Any) -> Column:
        return call(name, value_expression(other), self._expression)

    return method


def _unary(name: str, doc: str | None = None) -> Callable[[Column], Column]:
    def method(self: Column) -> Column:
        return call(name, self._expression)

    method.__doc__ = doc
    return method


def _ordering(*, descending: bool, nulls_first: bool) -> Callable[[Column], Column]:
    def method(self: Column) -> Column:
        return Column(self._expression.ordered(descending, nulls_first))

    direction = "descending" if descending else "ascending"
    method.__doc__ = f"A {direction} sort key, with nulls {'first' if nulls_first else 'last'}."
    return method


class Column:
    """An expression, such as `df.price * 2`. It is resolved when a DataFrame method takes it."""

    def __init__(self, expression: Expression) -> None:
        self._expression = expression

    # Spark puts the column first in `1 + a` and `2 * a`, which shows in the result's name.
    __add__ = __radd__ = _operator("+")
    __mul__ = __rmul__ = _operator("*")
    __sub__ = _operator("-")
    __rsub__ = _reflected("-")
    __truediv__ = _operator("/")
    __rtruediv__ = _reflected("/")
    __mod__ = _operator("%")
    __rmod__ = _reflected("%")
    __pow__ = _operator("power")
    __rpow__ = _reflected("power")
    __neg__ = _unary("negative")
    __invert__ = _unary("not")
    __lt__ = _operator("<")
    __le__ = _operator("<=")
    __gt__ = _operator(">")
    __ge__ = _operator(">=")

    def __eq__(self, other: Any) -> Column:  # type: ignore[override]
        return call("=", self._expression, value_expression(other))

    def __ne__(self, other: Any) -> Column:  # type: ignore[override]
        return call("not", self.__eq__(other)._expression)

    def __and__(self, other: Any) -> Column:
        return Column(self._expression.both(value_expression(other)))

    def __or__(self, other: Any) -> Column:
        return Column(self._expression.either(value_expression(other)))

    __rand__ = __and__
    __ror__ = __or__

    eqNullSafe = _operator("<=>", "Equality under which null equals null.")
    bitwiseAND = _operator("&", "The bits that are set in both integers.")
    bitwiseOR = _operator("|", "The bits that are set in either integer.")
    bitwiseXOR = _operator("^", "The bits that are set in just one of the integers.")
    contains = _operator("contains", "Whether the string holds `other`.")
    startswith = _operator("startswith", "Whether the string begins with `other`.")
    endswith = _operator("endswith", "Whether the string ends with `other`.")
    like = _operator("like", "Whether the string matches a pattern of `%` and `_`.")
    ilike = _operator("ilike", "As `like`, ignoring case.")
    rlike = _operator("rlike", "Whether a Java regular expression is found in the string.")
    isNull = _unary("isnull", "Whether the value is null.")
    isNotNull = _unary("isnotnull", "Whether the value is not null.")
    isNaN = _unary("isnan", "Whether the value is NaN.")

    asc = asc_nulls_first = _ordering(descending=False, nulls_first=True)
    asc_nulls_last = _ordering(descending=False, nulls_first=False)
    desc = desc_nulls_last = _ordering(descending=True, nulls_first=False)
    desc_nulls_first = _ordering(descending=True, nulls_first=True)

    def between(self, lowerBound: Any, upperBound: Any) -> Column:
        """Whether the value lies between the bounds, both included."""
        return self.__ge__(lowerBound) & self.__le__(upperBound)

    def isin(self, *cols: Any) -> Column:
        """Whether the value is among those given, in a list, or in a DataFrame's column."""
        from firesteel.sql.dataframe import DataFrame

        if len(cols) == 1 and isinstance(cols[0], DataFrame):
            return Column(cols[0]._frame.contains(self._expression))
        values = cols[0] if len(cols) == 1 and isinstance(cols[0], (list, set)) else cols
        return call("in", self._expression, *map(value_expression, values))

    def substr(self, startPos: int | Column, length: int | Column) -> Column:
        """`length` characters from `startPos`, which counts from one."""
        if type(startPos) is not type(length):
            raise PySparkTypeError(
                errorClass="NOT_SAME_TYPE",
                messageParameters={
                    "arg_name1": "startPos",
                    "arg_name2": "length",
                    "arg_type1": type(startPos).__name__,
                    "arg_type2": type(length).__name__,
                },
            )
        if not isinstance(startPos, (int, Column, Enum)):
            raise wrong_type("startPos", "Column or int", startPos)
        return call("substr", *map(value_expression, (self, startPos, length)))

    def getItem(self, key: Any) -> Column:
        """An array's element, counted from zero, or a map's value."""
        return self[key]

    def getField(self, name: Any) -> Column:
        """A struct's field."""
        return self[name]

    def withField(self, fieldName: str, col: Column) -> Column:
        """This struct with a field replaced or added. A dot in the name reaches a nested one."""
        path = Expression.column(checked("fieldName", fieldName, str))
        return call("update_field", self._expression, path, checked("col", col, Column)._expression)

    def dropFields(self, *fieldNames: str) -> Column:
        """This struct without the fields of these names, where it has them."""
        struct = self
        for name in fieldNames:
            path = Expression.column(checked("fieldName", name, str))
            struct = call("drop_field", struct._expression, path)
        return struct

    def alias(self, *alias: str, **kwargs: Any) -> Column:
        """This column under another name and, with `metadata=`, with other metadata."""
        metadata = kwargs.pop("metadata", None)
        if kwargs:
            raise TypeError(f"alias() got unexpected keyword arguments: {', '.join(kwargs)}")
        if len(alias) != 1:
            if metadata is not None:
                raise PySparkValueError(
                    errorClass="ONLY_ALLOWED_FOR_SINGLE_COLUMN",
                    messageParameters={"arg_name": "metadata"},
                )
            return Column(self._expression.aliases([checked("alias", own, str) for own in alias]))
        text = None if metadata is None else metadata_json(metadata)
        return Column(self._expression.alias(checked("alias", alias[0], str), text))

    name = alias

    def outer(self) -> Column:
        """This column, which may be one of the query around a subquery or a lateral join."""
        return Column(self._expression.outer())

    def cast(self, dataType: DataType | str) -> Column:
        """The value as another type. In ANSI mode, a value that does not fit raises."""
        return self._cast(dataType, try_cast=False)

    astype = cast

    def try_cast(self, dataType: DataType | str) -> Column:
        """The value as another type, or null if it does not fit."""
        return self._cast(dataType, try_cast=True)

    def _cast(self, dataType: object, *, try_cast: bool) -> Column:
        if not isinstance(dataType, (str, DataType)):
            raise wrong_type("dataType", "DataType or str", dataType)
        return Column(self._expression.cast(dataType, try_cast))

    def when(self, condition: Column, value: Any) -> Column:
        """Adds a branch to what `functions.when` began."""
        test = checked("condition", condition, Column)._expression
        return Column(self._expression.when(test, value_expression(value)))

    def otherwise(self, value: Any) -> Column:
        """The value for the rows that no `when` took."""
        return Column(self._expression.otherwise(value_expression(value)))

    def over(self, window: WindowSpec) -> Column:
        """This aggregate or window function, computed for each row over its `window`."""
        from firesteel.sql.window import WindowSpec

        checked("window", window, WindowSpec)
        return Column(self._expression.over(window._partition, window._order, window._frame))

    def transform(self, f: Callable[[Column], Column]) -> Column:
        """`f(self)`, for use in a chain of calls."""
        return f(self)

    def __getitem__(self, k: Any) -> Column:
        if not isinstance(k, slice):
            return Column(self._expression.extract(value_expression(k)))
        if k.step is not None:
            raise PySparkValueError(errorClass="SLICE_WITH_STEP", messageParameters={})
        return self.substr(k.start, k.stop)

    def __getattr__(self, item: str) -> Column:
        if item.startswith("__"):
            raise PySparkAttributeError(errorClass="CANNOT_ACCESS_TO_DUNDER", messageParameters={})
        return self[item]

    def __contains__(self, item: object) -> NoReturn:
        raise PySparkValueError(errorClass="CANNOT_APPLY_IN_FOR_COLUMN", messageParameters={})

    def __iter__(self) -> NoReturn:
        raise PySparkTypeError(
            errorClass="NOT_ITERABLE", messageParameters={"objectName": "Column"}
        )

    def __bool__(self) -> NoReturn:
        raise PySparkValueError(
            errorClass="CANNOT_CONVERT_COLUMN_INTO_BOOL",
            messageParameters={"column": str(self._expression)},
        )

    def __repr__(self) -> str:
        return f"Column<'{self._expression}'>"
