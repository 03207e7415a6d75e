"""Writing a DataFrame as a table of the catalog."""

from __future__ import annotations

from firesteel import _native
from firesteel.errors import AnalysisException, PySparkValueError
from firesteel.sql.arguments import checked, option_text, wrong_type
from firesteel.sql.column import column_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Self

    from firesteel._native import Expression
    from firesteel.sql.column import ColumnOrName
    from firesteel.sql.dataframe import DataFrame


class TableLayout:
    """How a new table divides its rows, and its properties. The engine reads the attributes."""

    def __init__(self) -> None:
        self.partitioning: list[Expression] = []
        self.buckets: tuple[int, list[str]] | None = None
        self.sort_by: list[str] = []
        self.cluster_by: list[str] = []
        self.properties: dict[str, str] = {}

    def partition_by(self, names: Sequence[str]) -> None:
        """A dot in a name is no separator."""
        quoted = ("`" + name.replace("`", "``") + "`" for name in names)
        self.partitioning = [column_expression(name) for name in quoted]

    def check_buckets(self, refused_by: str | None = None) -> None:
        """Refuses sorting without buckets, and buckets in an operation that has none."""
        if self.sort_by and not self.buckets:
            raise analysis_error("SORT_BY_WITHOUT_BUCKETING", "sortBy needs bucketBy.")
        if self.buckets and refused_by:
            message = f"'{refused_by}' does not support bucketBy. Use saveAsTable."
            raise analysis_error("_LEGACY_ERROR_TEMP_1312", message)


def analysis_error(condition: str, message: str) -> AnalysisException:
    """The error that Spark raises for a writer whose settings do not go together."""
    return AnalysisException(f"[{condition}] {message}", condition, {})


def column_names(col: str | Sequence[str], cols: Sequence[str]) -> list[str]:
    """The names that are given one by one, or as one list."""
    if isinstance(col, (list, tuple)):
        if cols:
            arguments = f"`col` of type {type(col).__name__} and `cols`"
            raise PySparkValueError(
                errorClass="CANNOT_SET_TOGETHER", messageParameters={"arg_list": arguments}
            )
        col, *cols = col
    if not isinstance(col, str):
        raise wrong_type("col", "list[str]", col)
    for name in cols:
        if not isinstance(name, str):
            raise wrong_type("cols", "list[str]", name)
    return [col, *cols]


class DataFrameWriterV2:
    """Creates, replaces or adds to one table. Columns are matched by name."""

    def __init__(self, df: DataFrame, table: str) -> None:
        self._df = df
        self._table = checked("table", table, str)
        self._provider: str | None = None
        self._options: dict[str, str] = {}
        self._layout = TableLayout()

    def using(self, provider: str) -> Self:
        """Chooses a new table's format."""
        self._provider = checked("provider", provider, str)
        return self

    def option(self, key: str, value: str | bool | float | None) -> Self:
        """Sets one of the format's options."""
        return self.options(**{key: value})

    def options(self, **options: str | bool | float | None) -> Self:
        """Sets several options."""
        given = ((key, value) for key, value in options.items() if value is not None)
        self._options.update((key.lower(), option_text(value)) for key, value in given)
        return self

    def tableProperty(self, property: str, value: str) -> Self:
        """Gives a new table a property."""
        self._layout.properties[property] = checked("value", value, str)
        return self

    def partitionedBy(self, col: ColumnOrName, *cols: ColumnOrName) -> Self:
        """Divides a new table by columns, and by at most one `bucket(n, column)`."""
        self._layout.partitioning = [column_expression(each) for each in (col, *cols)]
        return self

    def clusterBy(self, col: str, *cols: str) -> Self:
        """Records a new table's clustering columns."""
        self._layout.cluster_by = column_names(col, cols)
        return self

    def create(self) -> None:
        """Creates the table, which must not exist."""
        self._save("error", must_exist=False)

    def replace(self) -> None:
        """Replaces the table, which must exist, with its columns and its layout."""
        self._save("overwrite", must_exist=True)

    def createOrReplace(self) -> None:
        """Creates the table, or replaces it."""
        self._save("overwrite", must_exist=False)

    def append(self) -> None:
        """Adds the rows to the table."""
        _native.insert_into(self._df._frame, self._table, self._options, True, False, None)

    def overwrite(self, condition: ColumnOrName) -> None:
        """Puts the rows in the place of those that meet `condition`."""
        replaced = column_expression(condition)
        _native.insert_into(self._df._frame, self._table, self._options, True, True, replaced)

    def overwritePartitions(self) -> None:
        """Replaces each partition that the DataFrame has a row for."""
        options = self._options | {"partitionoverwritemode": "dynamic"}
        _native.insert_into(self._df._frame, self._table, options, True, True, None)

    def _save(self, mode: str, must_exist: bool) -> None:
        frame, table, layout = self._df._frame, self._table, self._layout
        _native.save_as_table(frame, table, self._provider, self._options, layout, mode, must_exist)
