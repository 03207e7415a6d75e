"""Moves records between partitions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from firesteel import _native
from firesteel.core.rdd.base import RDDBase, T_co, labelled
from firesteel.core.rdd.partitioner import Partitioner, hash_keys, portable_hash
from firesteel.core.rdd.spilling import portions
from firesteel.core.rdd.steps import Step, by_record

if TYPE_CHECKING:
    from firesteel.core.rdd import RDD

_MOST_PARTITIONS = 2**31 - 1

Buckets = list[tuple[int, bytes]]


@by_record
def _bucket_by_key(
    count: int, by_index: bool, choose: Callable[[Any], int], records: Iterable[Any]
) -> Iterator[Buckets]:
    chosen = None if choose is portable_hash else choose
    for portion in portions(records):
        yield _native.partition_by_key(portion, count, chosen, hash_keys, by_index)


def _bucket_in_turn(count: int, partition: int, records: Iterable[Any]) -> Iterator[Buckets]:
    dealt = 0
    for portion in portions(records):
        yield (buckets := _native.partition_in_turn(portion, count, partition, dealt))
        dealt += sum(_native.count_records(_native.decode_records(part)) for _, part in buckets)


class Shuffling(RDDBase[T_co]):
    def _reduce_partitions(self, given: int | None, inherited: int | None = None) -> int:
        """How many partitions a shuffle makes: `given`, or the setting, or as many as it reads."""
        if given is not None:
            return operator.index(given)
        if "spark.default.parallelism" in self.ctx._options:
            return self.ctx.defaultParallelism
        return self.getNumPartitions() if inherited is None else inherited

    def _shuffle(self, step: Step, count: int, partitioner: Partitioner | None) -> RDD[Any]:
        """`step` encodes each portion as numbered buckets, of which there may be `count`."""
        if not min(self.getNumPartitions(), 1) <= count <= _MOST_PARTITIONS:
            raise ValueError(f"Number of partitions must be positive and 32-bit, not {count}.")
        buckets = self._extend(step, False)._node
        node = _native.Lineage.shuffle(labelled("ShuffledRDD"), buckets, count)
        shuffled = self._of_node(node, partitioner)
        shuffled._is_stored = True
        return shuffled

    def _partitioned(self: RDD[Any], partitioner: Partitioner, by_index: bool = False) -> RDD[Any]:
        """With `by_index`, a record may have items after its key and value, which are dropped."""
        if self.partitioner == partitioner:
            return self
        count = partitioner.numPartitions
        bucket = partial(_bucket_by_key, count, by_index)
        step = Step(bucket, partitioner.partitionFunc, needs_pool=partitioner._needs_pool)
        return self._shuffle(step, count, partitioner)

    def partitionBy(
        self: RDD[T_co],
        numPartitions: int | None,
        partitionFunc: Callable[[Any], int] = portable_hash,
    ) -> RDD[T_co]:
        """Moves each pair to the partition `partitionFunc(key) % numPartitions`."""
        return self._partitioned(Partitioner(self._reduce_partitions(numPartitions), partitionFunc))

    def repartition(self, numPartitions: int) -> RDD[T_co]:
        """Deals the records to `numPartitions` partitions, ten at a time."""
        if not numPartitions > 0:
            raise ValueError("Number of partitions must be positive.")
        count = operator.index(numPartitions)
        return self._shuffle(Step(None, partial(_bucket_in_turn, count)), count, None)
