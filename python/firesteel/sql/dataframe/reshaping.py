"""The methods of `DataFrame` that turn columns into rows."""

from __future__ import annotations

from firesteel._native import Expression
from firesteel.errors import AnalysisException
from firesteel.sql.arguments import checked
from firesteel.sql.column import column_expression
from firesteel.sql.dataframe.columns import Columns
from firesteel.sql.interchange import collect
from firesteel.sql.types import StringType, StructField, StructType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Self

    from firesteel._native import Frame
    from firesteel.sql.column import ColumnOrName
    from firesteel.sql.types import DataType


def _expressions(columns: object) -> list[Expression]:
    return [*map(column_expression, columns if isinstance(columns, (list, tuple)) else [columns])]


class Reshaping(Columns):
    def unpivot(
        self,
        ids: ColumnOrName | Sequence[ColumnOrName],
        values: ColumnOrName | Sequence[ColumnOrName] | None,
        variableColumnName: str,
        valueColumnName: str,
    ) -> Self:
        """A row of `ids`, a name and a value for each of `values`, or of the other columns."""
        frame = self._frame.unpivot(
            _expressions(ids),
            None if values is None else _expressions(values),
            checked("variableColumnName", variableColumnName, str),
            checked("valueColumnName", valueColumnName, str),
        )
        return self._derive(frame)

    melt = unpivot

    def transpose(self, indexColumn: ColumnOrName | None = None) -> Self:
        """A column for each value of `indexColumn`, or of the first, and a row for each other."""
        index = self._column_at(0) if indexColumn is None else column_expression(indexColumn)
        others = self._derive(self._frame.drop([], [index]))
        cells = [others._column_at(position) for position in range(len(others.columns))]
        common = _common_type(others._frame) if cells else StringType()

        setting = "spark.sql.transposeMaxValues"
        most = int(str(self._session.conf.get(setting)))
        present = self._frame.filter(Expression.call("isnotnull", [index])).sort([index], True)
        items = [index.cast("string", False), *(cell.cast(common, False) for cell in cells)]
        rows = collect(present.select(items).limit(None, most + 1))
        if len(rows) > most:
            message = f"There are more than {most} rows to transpose. Raise {setting}."
            parameters = {"maxValues": str(most), "config": setting}
            raise AnalysisException(message, "TRANSPOSE_EXCEED_ROW_LIMIT", parameters)

        fields = [StructField(row[0], common) for row in rows]
        schema = StructType([StructField("key", StringType(), False), *fields])
        turned = [(name, *(row[at] for row in rows)) for at, name in enumerate(others.columns, 1)]
        return self._derive(self._session.createDataFrame(turned, schema)._frame)


def _common_type(frame: Frame) -> DataType:
    try:
        return frame.unpivot([], None, "name", "value").schema()["value"].dataType
    except AnalysisException:
        message = "The columns to transpose have no common type."
        raise AnalysisException(message, "TRANSPOSE_NO_LEAST_COMMON_TYPE", {}) from None
