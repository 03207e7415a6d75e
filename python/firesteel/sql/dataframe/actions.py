"""The methods of `DataFrame` that run it and hand over the result."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING, overload

from firesteel import _native
from firesteel.sql import interchange
from firesteel.sql.arguments import checked
from firesteel.sql.dataframe.base import Base

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    import pandas
    import pyarrow

    from firesteel.core.rdd import RDD
    from firesteel.sql.types import Row


class Actions(Base):
    _rdd: RDD[Row] | None = None

    @property
    def rdd(self) -> RDD[Row]:
        """The rows as an RDD with the same partitions."""
        if self._rdd is None:
            from firesteel.sql.interchange.rdds import rdd_of_frame

            self._rdd = rdd_of_frame(self)
        return self._rdd

    def toJSON(self, use_unicode: bool = True) -> RDD[str]:
        """An RDD of each row as a JSON object. Without Unicode, as bytes."""
        from firesteel.sql.interchange.rdds import json_rdd

        return json_rdd(self, use_unicode)

    def foreach(self, f: Callable[[Row], object]) -> None:
        """Calls `f` with each row, in tasks."""
        self.rdd.foreach(f)

    def foreachPartition(self, f: Callable[[Iterable[Row]], object]) -> None:
        """Calls `f` with an iterator over each partition's rows, in tasks."""
        self.rdd.foreachPartition(f)

    def count(self) -> int:
        """The number of rows."""
        return self._frame.count()

    def isEmpty(self) -> bool:
        """Whether there is no row."""
        return self._frame.limit(None, 1).count() == 0

    def collect(self) -> list[Row]:
        """All rows."""
        return interchange.collect(self._frame)

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Row]:
        """All rows, one by one, computed as they are read."""
        return chain.from_iterable(iter(_native.Cursor(self._frame).rows, []))

    def take(self, num: int) -> list[Row]:
        """The first `num` rows."""
        return interchange.collect(self._frame.limit(None, checked("num", num, int)))

    @overload
    def head(self) -> Row | None: ...
    @overload
    def head(self, n: int) -> list[Row]: ...
    def head(self, n: int | None = None) -> list[Row] | Row | None:
        """As `take(n)` or, without `n`, as `first()`."""
        return self.first() if n is None else self.take(n)

    def first(self) -> Row | None:
        """The first row, if there is one."""
        return next(iter(self.take(1)), None)

    def tail(self, num: int) -> list[Row]:
        """The last `num` rows."""
        skipped = max(self.count() - checked("num", num, int), 0)
        return interchange.collect(self._frame.limit(skipped, None))

    def toPandas(self) -> pandas.DataFrame:
        """All rows, as a pandas frame."""
        return interchange.to_pandas(self._session._engine, self._frame)

    def toArrow(self) -> pyarrow.Table:
        """All rows, as an Arrow table."""
        return interchange.to_arrow(self._frame)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """All rows, for any library that takes Arrow's C stream interface."""
        return interchange.arrow_c_stream(self._frame, requested_schema)
