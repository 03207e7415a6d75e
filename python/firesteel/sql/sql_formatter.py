"""Fills the `{name}` fields of SQL text with DataFrames, columns and values."""

from collections.abc import Mapping, Sequence
from string import Formatter
from typing import Any

from firesteel._native import Frame
from firesteel.errors import PySparkValueError
from firesteel.sql.column import Column
from firesteel.sql.dataframe import DataFrame


def format_sql(text: str, fields: Mapping[str, Any]) -> tuple[str, list[tuple[str, Frame]]]:
    """The filled text, and the frames that it names."""
    formatter = _SqlFormatter()
    return formatter.vformat(text, (), fields), list(formatter.frames.items())


class _SqlFormatter(Formatter):
    def __init__(self) -> None:
        self.frames: dict[str, Frame] = {}

    def get_field(
        self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> tuple[object, Any]:
        value, key = super().get_field(field_name, args, kwargs)
        return self._spell(value, field_name), key

    def _spell(self, value: object, field_name: str) -> object:
        if isinstance(value, str):
            quoted = value.replace("\\", "\\\\").replace("'", "\\'")
            # A value is data, so nothing in it is a reference to a variable.
            return "'" + quoted.replace("${", "$\\{") + "'"
        if isinstance(value, DataFrame):
            name = f"_frame_{id(value._frame):x}"
            self.frames[name] = value._frame
            return name
        if not isinstance(value, Column):
            return value
        column_name = value._expression.quoted_name()
        if column_name is None:
            raise PySparkValueError(
                errorClass="VALUE_NOT_PLAIN_COLUMN_REFERENCE",
                messageParameters={"val": str(value), "field_name": field_name},
            )
        return column_name
