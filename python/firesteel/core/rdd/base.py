"""The primitives that every RDD operation stands on: sources, narrow steps and jobs.

Narrow steps collect in Python, as a pipeline on top of a node of the lineage graph. The pipeline
becomes a node itself, and is pickled, when a job, a shuffle or `persist` first needs one. PySpark
pickles at the same moments, which decides the values that a function sees in its variables.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar, cast

from firesteel import _native
from firesteel._native import Lineage
from firesteel._tasks import Closure
from firesteel.core.rdd import steps
from firesteel.core.rdd.jobs import Work, block_store, run_job
from firesteel.errors import PySparkRuntimeError

if TYPE_CHECKING:
    from firesteel.context import SparkContext
    from firesteel.core.rdd import RDD
    from firesteel.core.rdd.partitioner import Partitioner

    # The earlier steps, and the last. Pipelines share their beginnings, so a step costs the same
    # however long they grow.
    Pipeline = tuple["Pipeline | None", steps.Step]

T_co = TypeVar("T_co", covariant=True)
U = TypeVar("U")


def labelled(kind: str) -> str:
    """`kind`, with the method that the user is calling and the place of the call."""
    frame, method = sys._getframe(1), ""
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("firesteel."):
        frame, method = frame.f_back, frame.f_code.co_name
    return f"{kind} at {method} at {os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"


class RDDBase(Generic[T_co]):
    """Mixins derive from this, and annotate `self` as `RDD` to reach each other."""

    partitioner: Partitioner | None = None
    is_cached = False
    is_checkpointed = False

    _name: str | None = None
    _made: Lineage | None = None
    _pipeline: Pipeline | None = None
    _base: RDDBase[Any]
    """What the pipeline reads, if there is one."""
    _is_stored = False
    """Reading the records again costs no more than decoding them."""

    def __init__(self, context: SparkContext, node: Lineage | Callable[[], Lineage] | None) -> None:
        self.ctx = context
        if isinstance(node, Lineage):
            self._made = node
        else:
            self._make = node

    @classmethod
    def _of_records(
        cls, context: SparkContext, partitions: Iterable[Iterable[U]], label: str
    ) -> RDD[U]:
        """An RDD of copies, made now, of the records of each of `partitions`."""
        encoded = map(_native.encode_records, partitions)
        rdd = cls(context, Lineage.blocks(labelled(label), block_store(context), encoded))
        rdd._is_stored = True
        return cast("RDD[U]", rdd)

    @classmethod
    def _source(
        cls,
        context: SparkContext,
        read: Callable[[Any], Iterable[U]],
        plan: Callable[[], tuple[Sequence[Any], Iterable[int]]],
        label: str,
    ) -> RDD[U]:
        """An RDD whose partition `i` is `read(arguments[i])`, called in a task.

        `plan` is called when the partitions are first needed. It gives `arguments`, which is
        indexed in the driver and may be lazy, and a guess at each partition's bytes, which decides
        where its task runs. An argument must be picklable, and `read` must not change it. `label`
        names the class in `toDebugString`.
        """
        label = labelled(label)

        def make() -> Lineage:
            arguments, sizes = plan()
            estimates = [min(size, sys.maxsize) for size in sizes]
            return Lineage.source(label, Work(Closure(read), arguments=arguments), estimates)

        return cast("RDD[U]", cls(context, make))

    def _of_node(self, node: Lineage | None, partitioner: Partitioner | None = None) -> RDD[Any]:
        rdd = type(self)(self.ctx, node)
        rdd.partitioner = partitioner
        return cast("RDD[Any]", rdd)

    def _derive(
        self,
        parents: Sequence[RDDBase[Any]],
        reads: Sequence[Sequence[tuple[int, int]]],
        label: str,
        combine: Callable[..., Iterable[U]] | None = None,
    ) -> RDD[U]:
        """An RDD whose partition `i` reads each `(index into parents, partition)` of `reads[i]`.

        `combine` is given one lazy iterator for each. Without it they are concatenated. It must
        make no records of none.
        """
        work = combine and Work(Closure(partial(steps.run_combination, combine)), is_by_record=True)
        nodes = [parent._node for parent in parents]
        return self._of_node(Lineage.reads(labelled(label), nodes, reads, work))

    def _align(
        self, parents: Sequence[RDDBase[Any]], label: str, combine: Callable[..., Any] | None = None
    ) -> RDD[Any]:
        """As `_derive`, for `parents` that are partitioned alike, and partition by partition."""
        partitions = range(parents[0].getNumPartitions())
        reads = [[(parent, index) for parent in range(len(parents))] for index in partitions]
        aligned = self._derive(parents, reads, label, combine)
        aligned.partitioner = parents[0].partitioner
        return aligned

    def _shares_partitioner(self, others: Sequence[RDDBase[Any]]) -> bool:
        return bool(self.partitioner) and all(self.partitioner == it.partitioner for it in others)

    def _union(self, others: Sequence[RDD[Any]]) -> RDD[Any]:
        """This RDD's partitions and then those of `others`; merged if all are partitioned alike."""
        if self._shares_partitioner(others):
            return self._align([self, *others], "PartitionerAwareUnionRDD")
        nodes = [self._node, *(other._node for other in others)]
        return self._of_node(Lineage.union(labelled("UnionRDD"), nodes))

    def _extend(self, step: steps.Step, preserves_partitioning: bool) -> RDD[Any]:
        rdd = self._of_node(None, self.partitioner if preserves_partitioning else None)
        if self._pipeline is None:
            rdd._base, rdd._pipeline = self, (None, step)
        elif self.is_cached:
            rdd._base, rdd._pipeline = self._of_node(self._node), (None, step)
        else:
            rdd._base, rdd._pipeline = self._base, (self._pipeline, step)
        return rdd

    def mapPartitionsWithIndex(
        self, f: Callable[[int, Iterable[T_co]], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        """Replaces each partition by what `f` makes of its index and its records."""
        return self._extend(steps.Step(None, f), preservesPartitioning)

    def _transform(
        self,
        apply: Callable[[Any, Iterable[Any]], Iterable[U]],
        function: Any,
        preservesPartitioning: bool = False,
    ) -> RDD[U]:
        """Replaces each partition by `apply(function, records)`."""
        return self._extend(steps.Step(apply, function), preservesPartitioning)

    @property
    def _node(self) -> Lineage:
        if self._made is None:
            node = self._make() if self._make else self._pickle_pipeline()
            node.set_name(self._name)
            self._made = self._made or node
        return self._made

    def _pickle_pipeline(self) -> Lineage:
        chain, earlier = [], self._pipeline
        while earlier:
            earlier, step = earlier
            chain.append(step)
        work = Work(
            Closure(partial(steps.run_pipeline, [step[:2] for step in reversed(chain)])),
            depth=min(len(chain), steps.DEEPEST),
            needs_pool=any(step.needs_pool for step in chain),
            is_barrier=any(step.is_barrier for step in chain),
            is_by_record=all(map(steps.is_by_record, chain)),
        )
        return Lineage.narrow(labelled("PythonRDD"), self._base._node, work)

    def _run(
        self,
        function: Callable[[Iterable[T_co]], Iterable[U]] | None = None,
        partitions: Iterable[int] | None = None,
    ) -> list[U]:
        """Runs a job, and concatenates what `function` makes of each of `partitions`.

        By default that is the records themselves, of all partitions.
        """
        node = (self if function is None else self._transform(steps.call, function))._node
        wanted = range(node.partitions()) if partitions is None else partitions
        return run_job(self.ctx, node, list(wanted), labelled("").removeprefix(" at "))

    @property
    def context(self) -> SparkContext:
        """The context that this RDD was made in."""
        return self.ctx

    def getNumPartitions(self) -> int:
        """How many partitions there are."""
        return (self._base if self._pipeline else self)._node.partitions()

    def id(self) -> int:
        """A number that no other RDD has."""
        return self._node.id()

    def name(self) -> str | None:
        """The name that `setName` gave."""
        return self._name or None

    def setName(self, name: str) -> RDD[T_co]:
        """Names this RDD, for `toDebugString`."""
        self._name = name
        if self._made:
            self._made.set_name(name)
        return cast("RDD[T_co]", self)

    def toDebugString(self) -> bytes | None:
        """The lineage, a line for each RDD and indented at each shuffle."""
        return self._node.describe().encode()

    def __repr__(self) -> str:
        return repr(self._node)

    def __reduce__(self) -> NoReturn:
        raise PySparkRuntimeError(
            errorClass="RDD_TRANSFORM_ONLY_VALID_ON_DRIVER", messageParameters={}
        )
