"""`DataFrame`: a lazy query. Each module of this package holds one group of its methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, overload

from firesteel._unimplemented import lacks
from firesteel.errors import PySparkAssertionError, PySparkAttributeError, PySparkIndexError
from firesteel.sql.arguments import checked, unpacked, wrong_type
from firesteel.sql.column import Column, column_expression
from firesteel.sql.dataframe.actions import Actions
from firesteel.sql.dataframe.combining import Combining
from firesteel.sql.dataframe.display import Display
from firesteel.sql.dataframe.mapping import Mapping
from firesteel.sql.dataframe.missing import DataFrameNaFunctions, Missing
from firesteel.sql.dataframe.reshaping import Reshaping
from firesteel.sql.dataframe.reuse import Reuse
from firesteel.sql.dataframe.rows import Rows
from firesteel.sql.dataframe.statistics import DataFrameStatFunctions, Statistics
from firesteel.sql.group import GroupedData, GroupedInSets
from firesteel.sql.observation import Observation, observe
from firesteel.sql.readwriter import DataFrameWriter, DataFrameWriterV2
from firesteel.storagelevel import StorageLevel

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from firesteel._native import Expression
    from firesteel.sql.column import ColumnOrName

__all__ = ["DataFrame", "DataFrameNaFunctions", "DataFrameStatFunctions", "StorageLevel"]


@lacks(
    """
    dropDuplicatesWithinWatermark mergeInto pandas_api
    withWatermark
    """,
    properties="executionInfo plot writeStream",
)
class DataFrame(Reshaping, Rows, Combining, Mapping, Missing, Statistics, Actions, Display, Reuse):
    """Rows under a schema. A transformation is checked at once, and runs when an action asks."""

    def groupBy(self, *cols: ColumnOrName | int | Sequence[ColumnOrName | int]) -> GroupedData:
        """Groups the rows by columns, their names, or their positions counted from one."""
        return GroupedData(self._grouping_keys(cols), self)

    groupby = groupBy

    def rollup(self, *cols: ColumnOrName | int | Sequence[ColumnOrName | int]) -> GroupedData:
        """Groups the rows by all of `cols`, by all but the last, and so on down to none."""
        return GroupedInSets(self._grouping_keys(cols), self, "Rollup")

    def cube(self, *cols: ColumnOrName | int | Sequence[ColumnOrName | int]) -> GroupedData:
        """Groups the rows by every choice among `cols`."""
        return GroupedInSets(self._grouping_keys(cols), self, "Cube")

    def groupingSets(
        self, groupingSets: Sequence[Sequence[ColumnOrName | int]], *cols: ColumnOrName | int
    ) -> GroupedData:
        """Groups the rows by each of the sets. The result starts with `cols`."""
        sets = [self._grouping_keys(keys) for keys in groupingSets]
        return GroupedInSets(self._grouping_keys(cols), self, sets)

    def observe(self, observation: Observation | str, *exprs: Column) -> DataFrame:
        """The same rows, of which `observation.get` then gives the aggregates `exprs`."""
        return self._derive(observe(self._frame, observation, exprs))

    def _grouping_keys(self, cols: Sequence[object]) -> list[Expression]:
        return [column_expression(self._at_ordinal(key)) for key in unpacked(cols)]

    def _at_ordinal(self, key: object) -> object:
        if type(key) is not int:
            return key
        if key < 1:
            raise PySparkIndexError(
                errorClass="INDEX_NOT_POSITIVE", messageParameters={"index": str(key)}
            )
        return self[key - 1]

    def agg(self, *exprs: Column | dict[str, str]) -> DataFrame:
        """Aggregates all rows as one group."""
        return self.groupBy().agg(*exprs)

    def transform(self, func: Callable[..., DataFrame], *args: Any, **kwargs: Any) -> DataFrame:
        """`func(self, *args, **kwargs)`, for use in a chain of calls."""
        result = func(self, *args, **kwargs)
        if not isinstance(result, DataFrame):
            raise PySparkAssertionError(f"The function gave a {type(result)}, not a DataFrame.")
        return result

    @property
    def na(self) -> DataFrameNaFunctions:
        """`dropna`, `fillna` and `replace` under other names."""
        return DataFrameNaFunctions(self)

    @property
    def stat(self) -> DataFrameStatFunctions:
        """The statistics of columns."""
        return DataFrameStatFunctions(self)

    @property
    def write(self) -> DataFrameWriter:
        """A new writer of this DataFrame's rows."""
        return DataFrameWriter(self)

    def writeTo(self, table: str) -> DataFrameWriterV2:
        """A new writer of this DataFrame's rows to a table."""
        return DataFrameWriterV2(self, table)

    @overload
    def __getitem__(self, item: int | str) -> Column: ...
    @overload
    def __getitem__(self, item: Column | list[Any] | tuple[Any, ...]) -> DataFrame: ...
    def __getitem__(self, item: object) -> Column | DataFrame:
        """A column by name or position, a filter by a Column, or a selection by a list."""
        if isinstance(item, str):
            return Column(self._frame.column(item))
        if isinstance(item, int):
            return Column(self._column_at(item))
        if isinstance(item, Column):
            return self.filter(item)
        if isinstance(item, (list, tuple)):
            return self.select(*item)
        raise wrong_type("item", "Column, float, integer, list or string", item)

    def metadataColumn(self, colName: str) -> Column:
        """The hidden column `_metadata` of files, even if they have a column of that name."""
        return Column(self._frame.metadata_column(checked("colName", colName, str)))

    def __getattr__(self, name: str) -> Column:
        # A copy is asked for attributes before it has a frame.
        if name == "_frame" or name not in self._frame.names():
            raise PySparkAttributeError(
                errorClass="ATTRIBUTE_NOT_SUPPORTED", messageParameters={"attr_name": name}
            )
        return Column(self._frame.column(name))

    def __dir__(self) -> list[str]:
        return sorted({*dir(type(self)), *filter(str.isidentifier, self.columns)})

    def _ipython_key_completions_(self) -> list[str]:
        return self.columns
