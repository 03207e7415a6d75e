"""Transformations by a Python function of each partition's batches."""

from __future__ import annotations

from firesteel.sql.dataframe.base import Base

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Self

    import pandas as pd
    import pyarrow as pa

    from firesteel.sql.types import StructType


class Mapping(Base):
    def mapInPandas(
        self,
        func: Callable[[Iterator[pd.DataFrame]], Iterable[pd.DataFrame]],
        schema: StructType | str,
        barrier: bool = False,
        profile: object = None,
    ) -> Self:
        """The rows of the frames that `func` gives for each partition's iterator of frames.

        With `barrier`, all partitions run at once. A resource `profile` has no local effect.
        """
        from firesteel.sql.mapping import map_partitions

        return self._derive(map_partitions(self, func, schema, "Pandas", barrier))

    def mapInArrow(
        self,
        func: Callable[[Iterator[pa.RecordBatch]], Iterable[pa.RecordBatch]],
        schema: StructType | str,
        barrier: bool = False,
        profile: object = None,
    ) -> Self:
        """As `mapInPandas`, with Arrow batches. Their columns go by position, and are not cast."""
        from firesteel.sql.mapping import map_partitions

        return self._derive(map_partitions(self, func, schema, "Arrow", barrier))
