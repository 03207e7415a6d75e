"""The methods of `DataFrame` that drop, fill and replace values, and `DataFrame.na`."""

from __future__ import annotations

from firesteel._native import Expression
from firesteel.errors import PySparkTypeError, PySparkValueError
from firesteel.sql.arguments import NO_VALUE, checked, strings, wrong_type
from firesteel.sql.dataframe.base import Base

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self, TypeAlias

    from firesteel.sql.dataframe import DataFrame

    Scalar: TypeAlias = bool | float | str
    Subset: TypeAlias = str | list[str] | tuple[str, ...] | None

_SCALARS = (bool, int, float, str)


def _names(subset: Subset) -> list[str] | None:
    return None if subset is None else strings("subset", subset)


def _filler(value: object) -> Expression:
    if not isinstance(value, _SCALARS):
        raise wrong_type("value", "bool, dict, float, int or str", value)
    return Expression.literal(value)


def _kind(value: object) -> type | None:
    """Which values can replace each other: booleans, strings, or numbers of any type."""
    if isinstance(value, (bool, str)):
        return bool if isinstance(value, bool) else str
    return float if isinstance(value, (int, float)) else None


def _replacements(old: object, new: object) -> dict[object, object]:
    """The arguments of `replace`, as a dict."""
    if isinstance(old, dict):
        return old
    if new is NO_VALUE:
        raise PySparkTypeError(
            errorClass="ARGUMENT_REQUIRED",
            messageParameters={"arg_name": "value", "condition": "`to_replace` is no dict"},
        )
    if isinstance(old, _SCALARS):
        old = [old]
    if not isinstance(old, (list, tuple)):
        raise wrong_type("to_replace", "bool, dict, float, int, str or tuple", old)
    if new is None or isinstance(new, _SCALARS):
        return dict.fromkeys(old, new)
    if not isinstance(new, (list, tuple)):
        raise wrong_type("value", "bool, float, int, list, None, str or tuple", new)
    if len(old) != len(new):
        raise PySparkValueError(
            errorClass="LENGTH_SHOULD_BE_THE_SAME",
            messageParameters={
                "arg1": "to_replace",
                "arg2": "value",
                "arg1_length": str(len(old)),
                "arg2_length": str(len(new)),
            },
        )
    return dict(zip(old, new, strict=True))


class Missing(Base):
    def dropna(self, how: str = "any", thresh: int | None = None, subset: Subset = None) -> Self:
        """Drops rows where `any` or `all` of `subset` is null or NaN.

        With `thresh`, it keeps the rows that have at least that many values instead.
        """
        if how not in ("any", "all", None):
            raise PySparkValueError(
                errorClass="VALUE_NOT_ALLOWED",
                messageParameters={"arg_name": "how", "allowed_values": "['any', 'all']"},
            )
        names = _names(subset)
        if thresh is None:
            thresh = len(self.columns if names is None else names) if how == "any" else 1
        return self._derive(self._frame.drop_missing(checked("thresh", thresh, int), names))

    def fillna(self, value: Scalar | dict[str, Any], subset: Subset = None) -> Self:
        """Fills nulls and NaNs: in the columns of the value's kind, or by a dict of columns."""
        # PySpark fills with a float, whose cast leaves an integer column nullable.
        if type(value) is int and float(value) == value:
            value = float(value)
        if not isinstance(value, dict):
            return self._derive(self._frame.fill_missing(_filler(value), _names(subset)))
        values = [(checked("value", name, str), _filler(each)) for name, each in value.items()]
        return self._derive(self._frame.fill_columns(values))

    def replace(self, to_replace: Any, value: Any = NO_VALUE, subset: Subset = None) -> Self:
        """Replaces a value, a list of values or a dict's keys, in the columns of their kind."""
        pairs = _replacements(to_replace, value)
        values = [*pairs, *(new for new in pairs.values() if new is not None)]
        kinds = {_kind(each) for each in values}
        if len(kinds) > 1 or None in kinds:
            raise PySparkValueError(errorClass="MIXED_TYPE_REPLACEMENT", messageParameters={})
        literals = [
            (Expression.literal(old), Expression.literal(new)) for old, new in pairs.items()
        ]
        return self._derive(self._frame.replace(literals, _names(subset)))


class DataFrameNaFunctions:
    """What `DataFrame.na` gives."""

    __module__ = "firesteel.sql.dataframe"

    def __init__(self, df: DataFrame) -> None:
        self.df = df

    def drop(self, how: str = "any", thresh: int | None = None, subset: Subset = None) -> DataFrame:
        """See `DataFrame.dropna`."""
        return self.df.dropna(how, thresh, subset)

    def fill(self, value: Scalar | dict[str, Any], subset: Subset = None) -> DataFrame:
        """See `DataFrame.fillna`."""
        return self.df.fillna(value, subset)

    def replace(self, to_replace: Any, value: Any = NO_VALUE, subset: Subset = None) -> DataFrame:
        """See `DataFrame.replace`."""
        return self.df.replace(to_replace, value, subset)
