"""`spark.tvf`: the built-in table functions, as DataFrames."""

from __future__ import annotations

from firesteel._unimplemented import lacks
from firesteel.errors import PySparkValueError
from firesteel.sql.column import column_expression
from firesteel.sql.dataframe import DataFrame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import Column
    from firesteel.sql.session import SparkSession

__all__ = ["TableValuedFunction"]


@lacks("python_worker_logs")
class TableValuedFunction:
    """Calls table functions. In a `lateralJoin`, their arguments may use `Column.outer`."""

    def __init__(self, sparkSession: SparkSession) -> None:
        self._session = sparkSession

    def range(
        self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None
    ) -> DataFrame:
        """As `SparkSession.range`."""
        return self._session.range(start, end, step, numPartitions)

    def explode(self, collection: Column) -> DataFrame:
        """A row for each element of an array, or for each entry of a map."""
        return self._call("explode", collection)

    def explode_outer(self, collection: Column) -> DataFrame:
        """As `explode`, with a row of nulls for an empty or null collection."""
        return self._call("explode_outer", collection)

    def posexplode(self, collection: Column) -> DataFrame:
        """As `explode`, with each element's position from zero."""
        return self._call("posexplode", collection)

    def posexplode_outer(self, collection: Column) -> DataFrame:
        """As `posexplode`, with a row of nulls for an empty or null collection."""
        return self._call("posexplode_outer", collection)

    def inline(self, input: Column) -> DataFrame:
        """A row for each struct of an array, with a column for each field."""
        return self._call("inline", input)

    def inline_outer(self, input: Column) -> DataFrame:
        """As `inline`, with a row of nulls for an empty or null array."""
        return self._call("inline_outer", input)

    def json_tuple(self, input: Column, *fields: Column) -> DataFrame:
        """One row, with the text of each of a JSON object's `fields`."""
        if not fields:
            raise PySparkValueError(
                errorClass="CANNOT_BE_EMPTY", messageParameters={"item": "field"}
            )
        return self._call("json_tuple", input, *fields)

    def stack(self, n: Column, *fields: Column) -> DataFrame:
        """Lays `fields` out, row by row, in `n` rows."""
        return self._call("stack", n, *fields)

    def variant_explode(self, input: Column) -> DataFrame:
        """A row for each member of a variant that is an object or an array."""
        return self._call("variant_explode", input)

    def variant_explode_outer(self, input: Column) -> DataFrame:
        """As `variant_explode`, with a row of nulls for a variant without members."""
        return self._call("variant_explode_outer", input)

    def collations(self) -> DataFrame:
        """A row for each collation."""
        return self._call("collations")

    def sql_keywords(self) -> DataFrame:
        """A row for each keyword of Spark's SQL."""
        return self._call("sql_keywords")

    def _call(self, name: str, *arguments: Column) -> DataFrame:
        expressions = [column_expression(argument) for argument in arguments]
        return DataFrame(self._session._engine.table_function(name, expressions), self._session)
