"""The methods of `DataFrame` that choose, compute and name columns."""

from __future__ import annotations

from firesteel._native import Expression
from firesteel.sql.arguments import checked, unpacked, wrong_type
from firesteel.sql.column import Column, column_expression, metadata_json
from firesteel.sql.dataframe.base import Base
from firesteel.sql.types import StructType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Self

    from firesteel.sql.column import ColumnOrName


class Columns(Base):
    def select(self, *cols: ColumnOrName | Sequence[ColumnOrName]) -> Self:
        """These columns. `"*"` stands for all."""
        return self._derive(self._frame.select([column_expression(col) for col in unpacked(cols)]))

    def selectExpr(self, *expr: str | list[str]) -> Self:
        """As `select`, with expressions written in SQL."""
        items = [self._parse(checked("expr", text, str)) for text in unpacked(expr)]
        return self._derive(self._frame.select(items))

    def withColumn(self, colName: str, col: Column) -> Self:
        """Replaces the column of this name, or adds it at the end."""
        column = checked("colName", colName, str), checked("col", col, Column)._expression
        return self._derive(self._frame.with_columns([column]))

    def withColumns(self, colsMap: dict[str, Column], /) -> Self:
        """As `withColumn`, for several columns at once."""
        columns = [
            (checked("colsMap", name, str), column_expression(col))
            for name, col in checked("colsMap", colsMap, dict).items()
        ]
        return self._derive(self._frame.with_columns(columns))

    def withColumnRenamed(self, existing: str, new: str) -> Self:
        """Renames a column, if there is one of that name."""
        rename = checked("existing", existing, str), checked("new", new, str)
        return self._derive(self._frame.rename([rename]))

    def withColumnsRenamed(self, colsMap: dict[str, str]) -> Self:
        """As `withColumnRenamed`, for each entry in turn."""
        renames = [
            (checked("colsMap", existing, str), checked("colsMap", new, str))
            for existing, new in checked("colsMap", colsMap, dict).items()
        ]
        return self._derive(self._frame.rename(renames))

    def withMetadata(self, columnName: str, metadata: dict[str, Any]) -> Self:
        """Replaces a column's metadata."""
        column = self._frame.column(columnName).alias(columnName, metadata_json(metadata))
        return self._derive(self._frame.with_columns([(columnName, column)]))

    def drop(self, *cols: ColumnOrName) -> Self:
        """All columns but these. One that does not exist is passed over."""
        for col in cols:
            if not isinstance(col, (str, Column)):
                raise wrong_type("col", "Column or str", col)
        names = [col for col in cols if isinstance(col, str)]
        columns = [col._expression for col in cols if isinstance(col, Column)]
        return self._derive(self._frame.drop(names, columns))

    def colRegex(self, colName: str) -> Column:
        """The columns whose whole names match a pattern in backticks, for use in `select`."""
        import re

        quoted = re.fullmatch("`(.+)`", checked("colName", colName, str))
        if quoted is None:
            return Column(self._frame.column(colName))
        pattern = re.compile(quoted[1], 0 if self._is_case_sensitive() else re.IGNORECASE)
        others = [name for name in self.columns if not pattern.fullmatch(name)]
        return Column(self._frame.drop(others, []).column("*"))

    def to(self, schema: StructType) -> Self:
        """The columns and fields that `schema` names, in its order and cast to its types."""
        from firesteel.sql.dataframe.conforming import Conforming

        fields = Conforming(self._is_case_sensitive()).fields(
            self.schema, checked("schema", schema, StructType), self._column_at, []
        )
        return self._derive(self._frame.select(fields))

    def zipWithIndex(self, indexColName: str = "index") -> Self:
        """Adds a last column that counts the rows from zero. The result has one partition."""
        name = checked("indexColName", indexColName, str)
        index = Expression.call("monotonically_increasing_id", []).alias(name, None)
        return self._derive(self._frame.coalesce(1).select([Expression.column("*"), index]))

    def _is_case_sensitive(self) -> bool:
        return str(self._session.conf.get("spark.sql.caseSensitive")).strip().lower() == "true"

    def toDF(self, *cols: str) -> Self:
        """Gives every column a new name."""
        for name in cols:
            if not isinstance(name, str):
                raise wrong_type("cols", "list[str]", name)
        return self._derive(self._frame.alias(None, cols))

    def alias(self, alias: str) -> Self:
        """Names the DataFrame, so that `"alias.column"` finds its columns after a join."""
        return self._derive(self._frame.alias(checked("alias", alias, str), ()))
