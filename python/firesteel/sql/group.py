"""`GroupedData`: rows in groups, waiting for their aggregates."""

from __future__ import annotations

from firesteel._native import Expression
from firesteel._unimplemented import lacks
from firesteel.errors import (
    AnalysisException,
    PySparkAssertionError,
    PySparkTypeError,
    UnsupportedOperationException,
)
from firesteel.sql.arguments import checked
from firesteel.sql.column import Column, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from firesteel.sql.dataframe import DataFrame
    from firesteel.sql.types import StructType

__all__ = ["GroupedData", "PandasCogroupedOps"]

_OTHER_NAMES = {"average": "avg", "mean": "avg", "size": "count", "std": "stddev"}


@lacks(
    """
    applyInPandasWithState transformWithState transformWithStateInPandas
    """
)
class GroupedData:
    """What `DataFrame.groupBy` gives. Each method makes a DataFrame with a row for each group."""

    def __init__(self, keys: list[Expression], df: DataFrame) -> None:
        self._keys = keys
        self._df = df

    def agg(self, *exprs: Column | dict[str, str]) -> DataFrame:
        """The keys and these aggregates: columns, or a dict of function names by column name."""
        if len(exprs) == 1 and isinstance(exprs[0], dict):
            from firesteel.sql.map_order import in_scala_order

            functions = exprs[0]
            names = in_scala_order([checked("exprs", name, str) for name in functions])
            return self._aggregate([self._named(functions[name], name) for name in names])
        items = [column._expression for column in exprs if isinstance(column, Column)]
        if not exprs or len(items) != len(exprs):
            raise PySparkAssertionError("agg takes one or more Columns, or one dict.")
        return self._aggregate(items)

    def count(self) -> DataFrame:
        """The number of rows, as the column `count`."""
        return self._aggregate([self._named("count", "*").alias("count", None)])

    def sum(self, *cols: str) -> DataFrame:
        """The sum of each named column, or of each numeric one."""
        return self._of_numbers("sum", cols)

    def avg(self, *cols: str) -> DataFrame:
        """The mean of each named column, or of each numeric one."""
        return self._of_numbers("avg", cols)

    mean = avg

    def min(self, *cols: str) -> DataFrame:
        """The least value of each named numeric column, or of each numeric one."""
        return self._of_numbers("min", cols)

    def max(self, *cols: str) -> DataFrame:
        """The greatest value of each named numeric column, or of each numeric one."""
        return self._of_numbers("max", cols)

    def pivot(self, pivot_col: str, values: Iterable[object] | None = None) -> GroupedData:
        """Gives each aggregate a column for each of `values`, or for all that `pivot_col` has."""
        if type(self) is not GroupedData:
            problem = "REPEATED_PIVOT" if isinstance(self, Pivoted) else "PIVOT_AFTER_GROUP_BY"
            raise UnsupportedOperationException(
                "`pivot` must come straight after `groupBy`.", f"UNSUPPORTED_FEATURE.{problem}", {}
            )
        column = self._df._frame.column(checked("pivot_col", pivot_col, str))
        literals = self._values_of(column) if values is None else map(value_expression, values)
        return Pivoted(self._keys, self._df, column, list(literals))

    def _values_of(self, column: Expression) -> list[Expression]:
        setting = "spark.sql.pivotMaxValues"
        most = int(str(self._df._session.conf.get(setting)))
        values = self._df._frame.select([column.alias("value", None)]).distinct(None)
        rows = values.sort([values.column("value")], True).limit(None, most + 1).literals()
        if len(rows) > most:
            message = f"The pivot column {column} has more than {most} values. Raise {setting}."
            raise AnalysisException(message, "_LEGACY_ERROR_TEMP_1324", {"maxValues": str(most)})
        return [value for [value] in rows]

    def applyInPandas(self, func: Callable[..., Any], schema: StructType | str) -> DataFrame:
        """The rows of the frames that `func(frame)` or `func(key, frame)` gives for each group.

        If its type hints say so, `func` takes and gives iterators of frames instead.
        """
        from firesteel.sql.mapping import map_groups

        return map_groups([self], func, schema, "Pandas")

    def applyInArrow(self, func: Callable[..., Any], schema: StructType | str) -> DataFrame:
        """As `applyInPandas`, with Arrow tables or iterators of batches, which are not cast."""
        from firesteel.sql.mapping import map_groups

        return map_groups([self], func, schema, "Arrow")

    def apply(self, udf: Any) -> DataFrame:
        """`applyInPandas` for a `pandas_udf` of the type `GROUPED_MAP`."""
        from firesteel.sql.evaluation.conventions import PANDAS_GROUPED_MAP

        if isinstance(udf, Column) or getattr(udf, "evalType", None) != PANDAS_GROUPED_MAP:
            wanted = {"eval_type": "SQL_GROUPED_MAP_PANDAS_UDF"}
            raise PySparkTypeError(None, "INVALID_UDF_EVAL_TYPE", wanted)
        return self.applyInPandas(udf.func, udf.returnType)

    def cogroup(self, other: GroupedData) -> PandasCogroupedOps:
        """Pairs these groups with those of `other` that have equal keys."""
        return PandasCogroupedOps(self, checked("other", other, GroupedData))

    def _named(self, function: str, column: str) -> Expression:
        function = checked("exprs", function, str).lower()
        function = _OTHER_NAMES.get(function, function)
        if (function, column) == ("count", "*"):
            return Expression.call("count", [Expression.literal(1)])
        return Expression.call(function, [self._df._frame.column(column)])

    def _of_numbers(self, function: str, names: tuple[str, ...]) -> DataFrame:
        columns = self._df._frame.numeric_columns([checked("cols", name, str) for name in names])
        return self._aggregate([Expression.call(function, [column]) for column in columns])

    def _aggregate(self, items: list[Expression]) -> DataFrame:
        return self._df._derive(self._df._frame.aggregate(self._keys, items))

    def __repr__(self) -> str:
        columns = [f"{name}: {kind}" for name, kind in self._df.dtypes]
        more = len(columns) - 2
        rest = f" ... {more} more field{'s' * (more > 1)}" if more > 0 else ""
        keys, value = ", ".join(map(str, self._keys)), ", ".join(columns[:2]) + rest
        return f"GroupedData[grouping expressions: [{keys}], value: [{value}], type: GroupBy]"


@lacks("apply applyInArrow applyInPandas cogroup")
class GroupedInSets(GroupedData):
    """What `rollup`, `cube` and `groupingSets` give."""

    def __init__(
        self, keys: list[Expression], df: DataFrame, sets: str | list[list[Expression]]
    ) -> None:
        super().__init__(keys, df)
        self._sets = sets

    def _aggregate(self, items: list[Expression]) -> DataFrame:
        keys, frame = [*self._keys], self._df._frame
        if isinstance(self._sets, str):
            return self._df._derive(frame.aggregate_sets(keys, len(keys), self._sets, items))
        positions = []
        for members in self._sets:
            positions.append(range(len(keys), len(keys) + len(members)))
            keys += members
        return self._df._derive(frame.aggregate_sets(keys, len(self._keys), positions, items))


@lacks("apply applyInArrow applyInPandas cogroup")
class Pivoted(GroupedData):
    """What `GroupedData.pivot` gives."""

    def __init__(
        self, keys: list[Expression], df: DataFrame, column: Expression, values: list[Expression]
    ) -> None:
        super().__init__(keys, df)
        self._column = column
        self._values = values

    def _aggregate(self, items: list[Expression]) -> DataFrame:
        return self._df._derive(
            self._df._frame.pivot(self._keys, self._column, self._values, items)
        )


class PandasCogroupedOps:
    """The groups of two DataFrames, paired by key. A key may have no rows on one side."""

    def __init__(self, gd1: GroupedData, gd2: GroupedData) -> None:
        self._sides = [gd1, gd2]

    def applyInPandas(self, func: Callable[..., Any], schema: StructType | str) -> DataFrame:
        """The rows that `func(left, right)` or `func(key, left, right)` gives for each pair."""
        from firesteel.sql.mapping import map_groups

        return map_groups(self._sides, func, schema, "Pandas")

    def applyInArrow(self, func: Callable[..., Any], schema: StructType | str) -> DataFrame:
        """As `applyInPandas`, with Arrow tables."""
        from firesteel.sql.mapping import map_groups

        return map_groups(self._sides, func, schema, "Arrow")
