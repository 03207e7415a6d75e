"""What a running task can learn about itself."""

from __future__ import annotations

from _thread import _local

from firesteel.errors import PySparkRuntimeError, PySparkTypeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from decimal import Decimal
    from typing import Any

__all__ = ["BarrierTaskContext", "BarrierTaskInfo", "TaskContext"]

TaskFacts = tuple[int, int, int, int, dict[str, str], int, int]
"""Stage, partition, attempt number and id, local properties, cores, and tasks at its barrier."""


class Running(_local):
    """This thread's task. A worker sets the class's own attributes, which all its threads see."""

    task: TaskContext | None = None
    in_worker = False


running = Running()


def check_on_driver() -> None:
    """Refuses what only the driver's own code may do."""
    if running.task or running.in_worker:
        raise PySparkRuntimeError(errorClass="CONTEXT_ONLY_VALID_ON_DRIVER", messageParameters={})


class TaskContext:
    """The task that is running. Get it with `TaskContext.get()`."""

    _room: tuple[int, str]
    """How many bytes of objects an RDD's task may hold, and the folder to which it spills."""

    def __init__(self, facts: TaskFacts, ask: Callable[[bool, Any], Any]) -> None:
        (
            self._stage,
            self._partition,
            self._attempt_number,
            self._attempt_id,
            self._properties,
            self._cpus,
            self._peers,
        ) = facts
        self._ask = ask
        self._updates: dict[int, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A copy tells the same facts, and is cut off from the driver."""
        return {name: fact for name, fact in vars(self).items() if name not in ("_ask", "_updates")}

    @classmethod
    def get(cls) -> TaskContext | None:
        """The running task's context, or None in the driver's own code."""
        return running.task

    def stageId(self) -> int:
        return self._stage

    def partitionId(self) -> int:
        return self._partition

    def attemptNumber(self) -> int:
        """How many times this task was tried before."""
        return self._attempt_number

    def taskAttemptId(self) -> int:
        """A number that no other attempt of the application has."""
        return self._attempt_id

    def getLocalProperty(self, key: str) -> str | None:
        """A local property of the thread that started the job."""
        return self._properties.get(key)

    def cpus(self) -> int:
        """The cores that the task may use: `spark.task.cpus`."""
        return self._cpus

    def cpuAmount(self) -> Decimal:
        """The same as `cpus`, as a decimal."""
        from decimal import Decimal

        return Decimal(self._cpus)

    def resources(self) -> dict[str, Any]:
        """The devices set aside for the task. There are none."""
        return {}


class BarrierTaskInfo:
    """Where a task of a barrier stage runs, as `host:port`. No task listens, so the port is 0."""

    def __init__(self, address: str) -> None:
        self.address = address


class BarrierTaskContext(TaskContext):
    """The context of a task whose stage runs all its tasks at once."""

    @classmethod
    def get(cls) -> BarrierTaskContext:
        """The running task's context. Raises outside a barrier stage."""
        if not isinstance(running.task, BarrierTaskContext):
            raise PySparkRuntimeError(errorClass="NOT_IN_BARRIER_STAGE", messageParameters={})
        return running.task

    def barrier(self) -> None:
        """Waits until every task of the stage has called this."""
        self._ask(True, "")

    def allGather(self, message: str = "") -> list[str]:
        """Waits as `barrier` does, and gives every task's message, by partition."""
        if not isinstance(message, str):
            raise PySparkTypeError(
                errorClass="NOT_EXPECTED_TYPE",
                messageParameters={
                    "arg_name": "message",
                    "expected_type": "str",
                    "arg_type": type(message).__name__,
                },
            )
        messages: list[str] = self._ask(True, message)
        return messages

    def getTaskInfos(self) -> list[BarrierTaskInfo]:
        """One entry for each task of the stage, by partition."""
        return [BarrierTaskInfo("localhost:0") for _ in range(self._peers)]
