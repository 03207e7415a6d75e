"""The methods of `DataFrame` that keep it for later queries: views and caching."""

from __future__ import annotations

from firesteel.errors import PySparkException
from firesteel.sql.arguments import checked
from firesteel.sql.dataframe.base import Base
from firesteel.sql.interchange import to_arrow
from firesteel.storagelevel import StorageLevel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self


class Reuse(Base):
    is_cached = False
    storageLevel = StorageLevel.NONE

    def createTempView(self, name: str) -> None:
        """Names this DataFrame for the session's SQL. The name must be free."""
        self._create_view(name, is_global=False, replace=False)

    def createOrReplaceTempView(self, name: str) -> None:
        """Names this DataFrame for the session's SQL."""
        self._create_view(name, is_global=False, replace=True)

    registerTempTable = createOrReplaceTempView

    def createGlobalTempView(self, name: str) -> None:
        """Names this DataFrame `global_temp.name` for every session. The name must be free."""
        self._create_view(name, is_global=True, replace=False)

    def createOrReplaceGlobalTempView(self, name: str) -> None:
        """Names this DataFrame `global_temp.name` for every session."""
        self._create_view(name, is_global=True, replace=True)

    def _create_view(self, name: str, *, is_global: bool, replace: bool) -> None:
        self._frame.create_view(checked("name", name, str), is_global, replace)

    def cache(self) -> Self:
        """As `persist`."""
        return self.persist()

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_DESER) -> Self:
        """Records the storage level. No rows are kept: each action computes them again."""
        self.storageLevel = checked("storageLevel", storageLevel, StorageLevel)
        self.is_cached = True
        return self

    def unpersist(self, blocking: bool = False) -> Self:
        """Undoes `persist`."""
        self.storageLevel, self.is_cached = StorageLevel.NONE, False
        return self

    def localCheckpoint(self, eager: bool = True, storageLevel: StorageLevel | None = None) -> Self:
        """The same rows, computed now and held in memory, under a plan that starts afresh."""
        numbered = self._frame.alias(None, [*map(str, range(len(self.columns)))])
        rows = self._session.createDataFrame(to_arrow(numbered), numbered.schema())
        return self._derive(rows._frame.alias(None, self.columns))

    def checkpoint(self, eager: bool = True) -> Self:
        """As `localCheckpoint`, once `SparkContext.setCheckpointDir` has been called."""
        if self._session.sparkContext.getCheckpointDir() is None:
            raise PySparkException("Call `SparkContext.setCheckpointDir` before `checkpoint`.")
        return self.localCheckpoint()
