"""The driver's side of an RDD's job: runs its stages, and serves their tasks from the store."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from firesteel import _native
from firesteel._tasks import Closure, Job, Task, may_draw_random_numbers
from firesteel.core.rdd.partitioner import call_in_pool
from firesteel.core.rdd.program import Flowing, run_task

if TYPE_CHECKING:
    from firesteel.context import SparkContext

_LARGE_STAGE = 1 << 18
"""From this many bytes of input, a stage's tasks are worth workers."""

_WIDE_STAGE = 64
"""From this many tasks, those that would do nothing are left out."""

_ROOM_PER_PART = 8
"""A task reads its input in parts of about this fraction of the memory that it may hold."""


class Work(NamedTuple):
    """What a node of the lineage graph does."""

    closure: Closure
    depth: int = 1
    """How many levels of iterators it adds."""
    needs_pool: bool = False
    is_barrier: bool = False
    is_by_record: bool = False
    """Whether it does nothing without records."""
    arguments: Sequence[Any] = ()
    """A source's, for each partition. An iterator stays in the driver, and hands over its items."""


def block_store(context: SparkContext) -> _native.BlockStore:
    """The context's store."""
    context._assert_on_driver()
    return _native.BlockStore(context._engine)


@functools.cache
def _runner() -> Closure:
    return Closure(run_task)


class _PlannedTask:
    """A task's program in the form that travels, and the answers to its requests."""

    def __init__(
        self, stage: _native.Stage, index: int, plan: list[tuple[Any, ...]], room: int
    ) -> None:
        self._stage, self._index, self._room = stage, index, room
        self._sources: list[tuple[Work, int]] = []
        self.needs_pool = self.is_barrier = self.is_random = False
        self.program = [self._translate(instruction) for instruction in plan]

    def _translate(self, instruction: tuple[Any, ...]) -> tuple[Any, ...]:
        match instruction:
            case "read", index:
                return "read", 0, 0, index
            case "source", work, partition:
                self._sources.append((work, partition))
                return "source", 0, 0, work.closure.pickled, len(self._sources) - 1
            case "apply", work, partition, streams:
                self.needs_pool |= work.needs_pool
                self.is_barrier |= work.is_barrier
                self.is_random |= may_draw_random_numbers(work.closure.pickled)
                return "apply", streams, work.depth, work.closure.pickled, partition
            case "keep", slot:
                return "keep", 1, 1, slot
        name, streams = instruction
        return name, streams, 1

    def handler(self) -> Callable[[Any], Any]:
        return functools.partial(self._answer, [], [])

    def _answer(
        self, flows: list[Iterator[Any]], stored: list[_native.MapOutput], message: tuple[Any, ...]
    ) -> Any:
        """`flows` and `stored` are what this attempt is reading, and what it has written."""

        def lazily(reply: Any) -> Any:
            if not isinstance(reply, Iterator):
                return reply
            flows.append(reply)
            return Flowing(len(flows) - 1)

        match message:
            case "read", index:
                parts = self._stage.input(self._index, index, self._room // _ROOM_PER_PART)
                return lazily(part.read() for part in parts) if parts[1:] else parts[0].read()
            case "argument", position:
                work, partition = self._sources[position]
                return lazily(work.arguments[partition])
            case "next", number:
                return next(flows[number], None)
            case "store", parts:
                stored.append(self._stage.store(parts))
            case "keep", slot, encoded:
                self._stage.keep(self._index, slot, encoded)
            case "finish", parts:
                self._stage.finish(self._index, stored, parts)
                stored.clear()
            case "call in pool", function, argument:
                return call_in_pool(function, argument)
        return None


def _finish_if_idle(stage: _native.Stage, index: int, plan: list[tuple[Any, ...]]) -> bool:
    """Stands in for a task whose inputs are empty, unless it would do something even so."""
    for name, *details in plan:
        if name == "source" or (name == "apply" and not details[0].is_by_record):
            return False
    for name, *details in plan:
        if name == "keep":
            stage.keep(index, details[0], b"")
    if stage.purpose() in ("shuffle", "checkpoint"):
        stage.finish(index, [], [])
    return True


def _run_stage(job: Job, stage: _native.Stage, name: str, room: tuple[int, str]) -> list[Any]:
    purpose, plans = stage.purpose(), stage.tasks()
    # One task gains nothing from a worker, and neither does handing over stored bytes.
    computes = any(len(plan) > 1 or plan[0][0] != "read" for _, _, plan in plans)
    large = computes and len(plans) > 1 and sum(size for _, size, _ in plans) >= _LARGE_STAGE
    tasks, is_barrier = [], False
    for index, (partition, size, plan) in enumerate(plans):
        if not size and len(plans) >= _WIDE_STAGE and _finish_if_idle(stage, index, plan):
            continue
        planned = _PlannedTask(stage, index, plan, room[0])
        is_barrier |= planned.is_barrier
        large |= planned.is_random
        arguments, pool = (planned.program, purpose, room), planned.needs_pool
        tasks.append(
            Task(_runner(), arguments, partition, large=large, pool=pool, handler=planned.handler)
        )
    return job.run(tasks, name, barrier=is_barrier)


def run_job(
    context: SparkContext, node: _native.Lineage, partitions: list[int], name: str
) -> list[Any]:
    """The records of some of a node's partitions."""
    with Job(context) as job:
        for stage in block_store(context).stages(node, partitions):
            results = _run_stage(job, stage, name, context._engine.task_room())
    records: list[Any] = []
    results.reverse()
    while results:
        _native.append_records(records, _native.decode_records(results.pop()))
    return records
