"""`RDD`, put together from a mixin for each family of operations."""

from firesteel._unimplemented import lacks
from firesteel.core.rdd.actions import Actions
from firesteel.core.rdd.aggregation import Aggregation
from firesteel.core.rdd.approximate import Approximate, BoundedFloat
from firesteel.core.rdd.barrier import RDDBarrier
from firesteel.core.rdd.base import T_co
from firesteel.core.rdd.combining import Combining
from firesteel.core.rdd.frames import Frames
from firesteel.core.rdd.joins import Joins
from firesteel.core.rdd.narrow import Narrow
from firesteel.core.rdd.pairs import Pairs
from firesteel.core.rdd.partitioner import Partitioner, portable_hash
from firesteel.core.rdd.persistence import Persistence
from firesteel.core.rdd.sampling import Sampling
from firesteel.core.rdd.saving import Saving
from firesteel.core.rdd.shuffling import Shuffling
from firesteel.core.rdd.sorting import Sorting
from firesteel.core.rdd.statistics import Statistics

__all__ = ["RDD", "BoundedFloat", "Partitioner", "RDDBarrier", "portable_hash"]


@lacks(
    """
    saveAsHadoopDataset saveAsHadoopFile saveAsNewAPIHadoopDataset saveAsNewAPIHadoopFile
    saveAsSequenceFile withResources
    """
)
class RDD(
    Actions[T_co],
    Aggregation[T_co],
    Approximate[T_co],
    Combining[T_co],
    Frames[T_co],
    Joins[T_co],
    Narrow[T_co],
    Pairs[T_co],
    Persistence[T_co],
    Sampling[T_co],
    Saving[T_co],
    Shuffling[T_co],
    Sorting[T_co],
    Statistics[T_co],
):
    """An immutable collection of Python objects, in partitions that are computed when needed."""

    def barrier(self) -> RDDBarrier[T_co]:
        """For a step whose tasks all run at once, and can wait for each other."""
        return RDDBarrier(self)

    def getResourceProfile(self) -> None:
        """None, since every task runs with the application's resources."""
