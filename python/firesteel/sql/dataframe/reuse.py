"""The methods of `DataFrame` that keep it for later queries: views and caching."""

from __future__ import annotations

import os

from firesteel import _native
from firesteel.errors import PySparkException
from firesteel.sql.arguments import checked
from firesteel.sql.dataframe.base import Base
from firesteel.storagelevel import StorageLevel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self


class Reuse(Base):
    is_cached = False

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
        """`persist` at the level of the setting `spark.sql.defaultCacheStorageLevel`."""
        _native.persist(self._frame, None)
        self.is_cached = True
        return self

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_DESER) -> Self:
        """Has the first action that needs these rows keep them, for every equal query after it."""
        level = checked("storageLevel", storageLevel, StorageLevel)
        _native.persist(self._frame, level._arguments())
        self.is_cached = True
        return self

    def unpersist(self, blocking: bool = False) -> Self:
        """Frees what `persist` kept. What was cached of later queries stays."""
        _native.unpersist(self._frame)
        self.is_cached = False
        return self

    @property
    def storageLevel(self) -> StorageLevel:
        """The level at which this query, or an equal one, is cached."""
        return StorageLevel(*_native.persisted_level(self._frame) or StorageLevel.NONE._arguments())

    def localCheckpoint(self, eager: bool = True, storageLevel: StorageLevel | None = None) -> Self:
        """The same rows, computed now and kept as cached rows are, under a fresh plan."""
        level = None
        if storageLevel is not None:
            level = checked("storageLevel", storageLevel, StorageLevel)._arguments()
        return self._derive(_native.checkpoint(self._frame, None, level))

    def checkpoint(self, eager: bool = True) -> Self:
        """As `localCheckpoint`, in files under the folder of `SparkContext.setCheckpointDir`."""
        context = self._session.sparkContext
        if context._checkpoint_folder is None:
            raise PySparkException("Call `SparkContext.setCheckpointDir` before `checkpoint`.")
        folder = os.path.join(context._checkpoint_folder, f"frame-{os.urandom(8).hex()}")
        return self._derive(_native.checkpoint(self._frame, folder, None))
