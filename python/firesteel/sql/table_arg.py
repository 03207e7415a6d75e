"""A DataFrame as an argument of a table function."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from firesteel.errors import IllegalArgumentException
from firesteel.sql.arguments import unpacked
from firesteel.sql.column import column_expression

if TYPE_CHECKING:
    from collections.abc import Sequence

    from firesteel._native import Expression, Frame
    from firesteel.sql.column import ColumnOrName

__all__ = ["TableArg"]


@dataclass(frozen=True)
class TableArg:
    """What `DataFrame.asTable` gives. The function's `eval` gets each row of it."""

    _frame: Frame
    _single: bool = False
    _keys: Sequence[Expression] = ()
    _order: Sequence[Expression] = ()

    def partitionBy(self, *cols: ColumnOrName) -> TableArg:
        """Gives the rows of each value of `cols` to an instance of the function of their own."""
        self._check_unpartitioned("partitionBy")
        return replace(self, _keys=[column_expression(col) for col in unpacked(cols)])

    def withSinglePartition(self) -> TableArg:
        """Gives all rows to one instance of the function."""
        self._check_unpartitioned("withSinglePartition")
        return replace(self, _single=True)

    def orderBy(self, *cols: ColumnOrName) -> TableArg:
        """Orders the rows of each partition."""
        if not (self._single or self._keys):
            raise IllegalArgumentException(
                "Please call partitionBy() or withSinglePartition() before orderBy()."
            )
        return replace(self, _order=[*self._order, *map(column_expression, unpacked(cols))])

    def _check_unpartitioned(self, method: str) -> None:
        if self._single or self._keys:
            raise IllegalArgumentException(
                f"Cannot call {method}() after partitionBy() or withSinglePartition()."
            )

    def _expression(self) -> Expression:
        return self._frame.table_argument(self._single, self._keys, self._order)
