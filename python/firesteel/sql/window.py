"""`Window` and `WindowSpec`: which rows a function that is computed over a window sees."""

from __future__ import annotations

from firesteel.sql.arguments import checked, unpacked
from firesteel.sql.column import column_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from firesteel._native import Expression
    from firesteel.sql.column import ColumnOrName

__all__ = ["Window", "WindowSpec"]

_UNBOUNDED = (1 << 63) - 1


class WindowSpec:
    """A partitioning, an order and a frame, for `Column.over`. `Window` starts one."""

    def __init__(
        self,
        partition: Sequence[Expression] = (),
        order: Sequence[Expression] = (),
        frame: tuple[bool, int | None, int | None] | None = None,
    ) -> None:
        self._partition, self._order, self._frame = partition, order, frame

    def partitionBy(self, *cols: ColumnOrName | Sequence[ColumnOrName]) -> WindowSpec:
        """A row sees only the rows that agree with it in these columns."""
        keys = [column_expression(col) for col in unpacked(cols)]
        return WindowSpec(keys, self._order, self._frame)

    def orderBy(self, *cols: ColumnOrName | Sequence[ColumnOrName]) -> WindowSpec:
        """Orders each partition. Without a frame, a row then sees those up to its last tie."""
        keys = [column_expression(col) for col in unpacked(cols)]
        return WindowSpec(self._partition, keys, self._frame)

    def rowsBetween(self, start: int, end: int) -> WindowSpec:
        """A row sees those from `start` to `end` rows after it. Negative numbers look back."""
        return self._framed(start, end, is_range=False)

    def rangeBetween(self, start: int, end: int) -> WindowSpec:
        """A row sees those whose sort key is from `start` to `end` further on than its own."""
        return self._framed(start, end, is_range=True)

    def _framed(self, start: int, end: int, *, is_range: bool) -> WindowSpec:
        first = None if start <= -_UNBOUNDED else checked("start", start, int)
        last = None if end >= _UNBOUNDED else checked("end", end, int)
        return WindowSpec(self._partition, self._order, (is_range, first, last))


class Window:
    """Starts a `WindowSpec`, as in `Window.partitionBy("shop").orderBy("day")`."""

    unboundedPreceding: int = -_UNBOUNDED - 1
    unboundedFollowing: int = _UNBOUNDED
    currentRow: int = 0

    partitionBy = staticmethod(WindowSpec().partitionBy)
    orderBy = staticmethod(WindowSpec().orderBy)
    rowsBetween = staticmethod(WindowSpec().rowsBetween)
    rangeBetween = staticmethod(WindowSpec().rangeBetween)
