"""The calls of the engine that are running, which other threads can cancel."""

from __future__ import annotations

import itertools
import os

import firesteel
from firesteel.errors import from_engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firesteel._tasks.job import Job
    from firesteel.core.job_control import ThreadProperties

_running: set[Operation] = set()
_ids = itertools.count()

os.register_at_fork(after_in_child=_running.clear)


class Operation:
    """A query, statement, read or write. The engine makes it, and calls `check` as it works."""

    __slots__ = ("_cancellation", "_local", "_outer", "id", "jobs", "properties", "session")

    def __init__(self, session: int) -> None:
        self.id = next(_ids)
        self.session = session
        self.properties: dict[str, str] = {}
        self.jobs: list[Job] = []
        self._cancellation: Exception | None = None
        context = firesteel.SparkContext._active
        self._local: ThreadProperties | None = context._local if context else None
        if local := self._local:
            self.properties = local.properties
            self._outer: Operation | None = local.operation
            local.operation = self
        _running.add(self)

    def check(self) -> None:
        """Raises if it was cancelled, or if the stage that it works for has failed."""
        stage = self._local.stage if self._local else None
        if error := self._cancellation or (stage.error if stage else None):
            raise error

    def finish(self) -> None:
        _running.discard(self)
        if self._local:
            self._local.operation = self._outer


def cancel_operations(chosen: Callable[[Operation], bool], reason: str) -> list[str]:
    """Cancels the running operations that are chosen, and gives their ids."""
    operations = sorted(filter(chosen, _running.copy()), key=lambda operation: operation.id)
    for operation in operations:
        message = f"Job {operation.id} cancelled {reason}"
        operation._cancellation = from_engine("Spark", "SPARK_JOB_CANCELLED", "HY008", message, {})
        for job in operation.jobs.copy():
            job.cancel(reason)
    return [str(operation.id) for operation in operations]
