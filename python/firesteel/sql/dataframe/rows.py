"""The methods of `DataFrame` that choose, order and partition rows."""

from __future__ import annotations

from collections.abc import Iterable

from firesteel._native import Expression
from firesteel.errors import PySparkIndexError, PySparkValueError
from firesteel.sql.arguments import checked, unpacked, wrong_type
from firesteel.sql.column import Column, column_expression
from firesteel.sql.dataframe.base import Base

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Self, TypeAlias

    from firesteel.sql.column import ColumnOrName

    SortKey: TypeAlias = ColumnOrName | int


class Rows(Base):
    def filter(self, condition: Column | str) -> Self:
        """The rows for which a Column or an SQL expression is true."""
        if isinstance(condition, Column):
            return self._derive(self._frame.filter(condition._expression))
        if isinstance(condition, str):
            return self._derive(self._frame.filter(self._parse(condition)))
        raise wrong_type("condition", "Column or str", condition)

    where = filter

    def limit(self, num: int) -> Self:
        """The first `num` rows."""
        return self._derive(self._frame.limit(None, checked("num", num, int)))

    def offset(self, num: int) -> Self:
        """All but the first `num` rows."""
        return self._derive(self._frame.limit(checked("num", num, int), None))

    def distinct(self) -> Self:
        """One of each set of equal rows."""
        return self._derive(self._frame.distinct(None))

    def dropDuplicates(self, subset: Iterable[str] | None = None) -> Self:
        """One row for each value of the columns of `subset`, or of all columns."""
        if subset is None:
            return self.distinct()
        if isinstance(subset, str) or not isinstance(subset, Iterable):
            raise wrong_type("subset", "list or tuple", subset)
        return self._derive(self._frame.distinct([checked("subset", name, str) for name in subset]))

    drop_duplicates = dropDuplicates

    def sort(self, *cols: SortKey | Sequence[SortKey], **kwargs: Any) -> Self:
        """Orders the rows by columns, names, or positions from one, which descend if negative.

        `ascending=` is one bool, or a list with one for each key.
        """
        return self._derive(self._frame.sort(self._sort_keys(cols, kwargs), True))

    orderBy = sort

    def sortWithinPartitions(self, *cols: SortKey | Sequence[SortKey], **kwargs: Any) -> Self:
        """As `sort`, for each partition by itself."""
        return self._derive(self._frame.sort(self._sort_keys(cols, kwargs), False))

    def _sort_keys(self, cols: Sequence[object], options: dict[str, Any]) -> list[Expression]:
        if not cols:
            raise PySparkValueError(
                errorClass="CANNOT_BE_EMPTY", messageParameters={"item": "cols"}
            )
        keys = [self._sort_key(col) for col in unpacked(cols)]
        ascending = options.get("ascending", True)
        if isinstance(ascending, int):
            ascending = [ascending] * len(keys)
        elif not isinstance(ascending, list):
            raise wrong_type("ascending", "Column, int or str", ascending)
        # As in PySpark, a key for which the list has no entry is left out.
        pairs = zip(keys, ascending, strict=False)
        return [key if ascends else key.ordered(True, False) for key, ascends in pairs]

    def _sort_key(self, col: object) -> Expression:
        if isinstance(col, (Column, str)):
            return column_expression(col)
        if type(col) is not int:
            raise wrong_type("col", "Column, int or str", col)
        if col == 0:
            raise PySparkIndexError(errorClass="ZERO_INDEX", messageParameters={})
        return self._column_at(abs(col) - 1).ordered(col < 0, col > 0)

    def repartition(self, numPartitions: int | ColumnOrName, *cols: ColumnOrName) -> Self:
        """Spreads the rows over partitions, evenly or by the hash of `cols`."""
        if not isinstance(numPartitions, (int, str, Column)):
            raise wrong_type("numPartitions", "Column or str", numPartitions)
        if isinstance(numPartitions, int):
            count, keys = numPartitions, unpacked(cols)
        else:
            count, keys = None, (numPartitions, *cols)
        return self._derive(self._frame.repartition(count, [*map(column_expression, keys)]))

    def repartitionByRange(self, numPartitions: int | ColumnOrName, *cols: ColumnOrName) -> Self:
        """Cuts the rows, in the order of `cols`, into even partitions. Equal keys stay together."""
        if isinstance(numPartitions, int):
            count, keys = numPartitions, unpacked(cols)
        else:
            count = int(str(self._session.conf.get("spark.sql.shuffle.partitions")))
            keys = (numPartitions, *cols)
        rank = Column(Expression.call("rank", []).over([], self._sort_keys(keys, {}), None))
        rows = Column(Expression.call("count", [Expression.literal(1)]).over([], [], None))
        share = ((rank.cast("long") - 1) * count / rows).cast("int")
        # A name longer than any column's is none of theirs.
        name = "_" * (1 + max(map(len, self.columns), default=0))
        numbered = self._frame.with_columns([(name, share._expression)])
        return self._derive(
            numbered.repartition_by_id(count, numbered.column(name)).drop([name], [])
        )

    def repartitionById(self, numPartitions: int, partitionIdCol: ColumnOrName) -> Self:
        """Sends each row to the partition that an INT column numbers, modulo `numPartitions`."""
        count, number = (
            checked("numPartitions", numPartitions, int),
            column_expression(partitionIdCol),
        )
        return self._derive(self._frame.repartition_by_id(count, number))

    def coalesce(self, numPartitions: int) -> Self:
        """Joins neighbouring partitions until there are at most `numPartitions`."""
        return self._derive(self._frame.coalesce(checked("numPartitions", numPartitions, int)))

    def hint(self, name: str, *parameters: Any) -> Self:
        """Follows `repartition` and `coalesce`. For a join, the optimizer makes its own choice."""
        name = checked("name", name, str).lower()
        if name == "repartition" and parameters:
            return self.repartition(*unpacked(parameters))
        if name == "coalesce":
            return self.coalesce(*unpacked(parameters))
        return self._derive(self._frame)
