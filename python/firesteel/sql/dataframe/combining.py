"""The methods of `DataFrame` that combine two: joins, set operations and subqueries."""

from __future__ import annotations

from firesteel.sql.arguments import checked, unpacked, wrong_type
from firesteel.sql.column import Column
from firesteel.sql.dataframe.base import Base

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from firesteel._native import Frame
    from firesteel.sql.table_arg import TableArg


def _frame_of(other: object) -> Frame:
    if not isinstance(other, Base):
        raise wrong_type("other", "DataFrame", other)
    return other._frame


class Combining(Base):
    def join(
        self,
        other: Self,
        on: str | list[str] | Column | list[Column] | None = None,
        how: str | None = None,
    ) -> Self:
        """Pairs rows on conditions, or on equal columns of the given names, which appear once.

        `how` is `inner`, `left`, `right`, `full`, `semi`, `anti` or `cross`.
        """
        how = "inner" if how is None else checked("how", how, str)
        terms = [] if on is None else unpacked([on])
        if all(isinstance(term, str) for term in terms):
            return self._derive(self._frame.join(_frame_of(other), how, list(terms)))
        condition, *others = (checked("on", term, Column)._expression for term in terms)
        for term in others:
            condition = condition.both(term)
        return self._derive(self._frame.join(_frame_of(other), how, condition))

    def lateralJoin(self, other: Self, on: Column | None = None, how: str | None = None) -> Self:
        """Pairs each row with the rows of `other`, which reads it through `Column.outer`.

        `how` is `inner`, `left` or `cross`.
        """
        how = "inner" if how is None else checked("how", how, str)
        condition = None if on is None else checked("on", on, Column)._expression
        return self._derive(self._frame.lateral_join(_frame_of(other), how, condition))

    def nearestByJoin(
        self,
        other: Self,
        rankingExpression: Column,
        numResults: int,
        mode: str,
        direction: str,
        *,
        joinType: str = "inner",
    ) -> Self:
        """Pairs each row with the `numResults` rows of `other` that rank best for it.

        The least `distance` or the greatest `similarity` is best, as `direction` says. Every pair
        is ranked, whether `mode` is `exact` or `approx`. `joinType` is `inner` or `leftouter`.
        """
        ranking = checked("rankingExpression", rankingExpression, Column)._expression
        words = (joinType, mode, direction)
        return self._derive(self._frame.nearest_join(_frame_of(other), words, ranking, numResults))

    def zip(self, other: Self) -> Self:
        """The columns of both side by side. Both must only select from the same rows."""
        return self._derive(self._frame.zip(_frame_of(other)))

    def crossJoin(self, other: Self) -> Self:
        """Pairs every row with every row of `other`."""
        return self.join(other)

    def union(self, other: Self) -> Self:
        """The rows of both, with columns matched by position. Equal rows are all kept."""
        return self._derive(self._frame.union(_frame_of(other)))

    unionAll = union

    def unionByName(self, other: Self, allowMissingColumns: bool = False) -> Self:
        """As `union`, with columns matched by name and, if allowed, filled with nulls."""
        return self._derive(self._frame.union_by_name(_frame_of(other), bool(allowMissingColumns)))

    def intersect(self, other: Self) -> Self:
        """The distinct rows that both have."""
        return self._derive(self._frame.intersect(_frame_of(other), False))

    def intersectAll(self, other: Self) -> Self:
        """Each row as many times as both have it."""
        return self._derive(self._frame.intersect(_frame_of(other), True))

    def subtract(self, other: Self) -> Self:
        """The distinct rows that `other` lacks."""
        return self._derive(self._frame.subtract(_frame_of(other), False))

    def exceptAll(self, other: Self) -> Self:
        """Each row as many times as this has it more often than `other`."""
        return self._derive(self._frame.subtract(_frame_of(other), True))

    def asTable(self) -> TableArg:
        """This DataFrame as an argument of a table function."""
        from firesteel.sql.table_arg import TableArg

        return TableArg(self._frame)

    def scalar(self) -> Column:
        """The one value of this DataFrame, as a subquery in another."""
        return Column(self._frame.subquery(False))

    def exists(self) -> Column:
        """Whether this DataFrame has a row, as a subquery in another."""
        return Column(self._frame.subquery(True))
