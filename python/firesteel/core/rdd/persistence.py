"""Keeps an RDD's records for later jobs: in the cache, or as a checkpoint that ends its lineage."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Self

from firesteel.core.rdd.base import RDDBase, T_co
from firesteel.errors import UnsupportedOperationException, from_engine
from firesteel.storagelevel import StorageLevel

if TYPE_CHECKING:
    from firesteel._native import Lineage


class Persistence(RDDBase[T_co]):
    def cache(self) -> Self:
        """`persist` at the level `MEMORY_ONLY`."""
        return self.persist()

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_ONLY) -> Self:
        """Keeps each partition once it is computed. One that is evicted is computed again."""
        if not isinstance(storageLevel, StorageLevel):
            raise TypeError("storageLevel must be of type pyspark.StorageLevel")
        level, wanted = self._node.level(), storageLevel._arguments()
        if level is None:
            self._node.set_level(wanted)
        elif level != wanted:
            raise UnsupportedOperationException(
                "Cannot change storage level of an RDD after it was already assigned a level"
            )
        self.is_cached = True
        return self

    def unpersist(self, blocking: bool = False) -> Self:
        """Frees what `persist` kept, at once."""
        self._node.set_level(None)
        self.is_cached = False
        return self

    def getStorageLevel(self) -> StorageLevel:
        """Where partitions are kept."""
        if level := self._node.level():
            return StorageLevel(*level)
        if self.isLocallyCheckpointed():
            return StorageLevel(*StorageLevel.MEMORY_AND_DISK_DESER._arguments())
        return StorageLevel(*StorageLevel.NONE._arguments())

    def _detach(self) -> Lineage:
        """Lets go of the pipeline's input, which a checkpoint is to free, and gives the node."""
        node = self._node
        self._pipeline = self._make = None
        vars(self).pop("_base", None)
        return node

    def checkpoint(self) -> None:
        """Has the next job save this RDD in the checkpoint folder, and forget how it came about."""
        folder = self.ctx._checkpoint_folder
        if folder is None:
            message = "Checkpoint directory has not been set in the SparkContext"
            raise from_engine("Spark", "", "", message, {})
        self._detach().request_checkpoint(os.path.join(folder, f"rdd-{self.id()}"))
        self.is_checkpointed = True

    def localCheckpoint(self) -> None:
        """As `checkpoint`, but in memory and temporary files."""
        self._detach().request_checkpoint(None)

    def isCheckpointed(self) -> bool:
        """Whether a checkpoint of either kind has been made."""
        _, is_made = self._node.checkpoint() or (None, False)
        return is_made

    def isLocallyCheckpointed(self) -> bool:
        """Whether `localCheckpoint` was called."""
        requested = self._node.checkpoint()
        return requested is not None and requested[0] is None

    def getCheckpointFile(self) -> str | None:
        """The folder of the checkpoint, once it has been made."""
        folder, is_made = self._node.checkpoint() or (None, False)
        return f"file:{folder}" if folder and is_made else None

    def cleanShuffleDependencies(self, blocking: bool = False) -> None:
        """Frees the output of the shuffles that this RDD stands on. A job may make it again."""
        self._node.forget_shuffles()
