"""The calls of the engine that are running, which other threads can cancel."""

from __future__ import annotations

import _thread
import atexit
import itertools
import os
import time

import firesteel
from firesteel.errors import from_engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firesteel._tasks.job import Job
    from firesteel.core.job_control import ThreadProperties

_running: set[Operation] = set()
_ids = itertools.count()
_exiting_thread: int | None = None

_EXIT_SECONDS = 2.0
"""How long the interpreter's exit waits for the operations of daemon threads to stop."""

os.register_at_fork(after_in_child=_running.clear)


class Operation:
    """A query, statement, read or write. The engine makes it, and calls `check` as it works."""

    __slots__ = ("_cancellation", "_local", "_outer", "id", "jobs", "properties", "session")

    def __init__(self, session: int) -> None:
        _end_if_exiting()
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
        _end_if_exiting()


def cancel_operations(chosen: Callable[[Operation], bool], reason: str) -> list[str]:
    """Cancels the running operations that are chosen, and gives their ids."""
    operations = sorted(filter(chosen, _running.copy()), key=lambda operation: operation.id)
    for operation in operations:
        message = f"Job {operation.id} cancelled {reason}"
        operation._cancellation = from_engine("Spark", "SPARK_JOB_CANCELLED", "HY008", message, {})
        for job in operation.jobs.copy():
            job.cancel(reason)
    return [str(operation.id) for operation in operations]


def _end_if_exiting() -> None:
    if _exiting_thread is not None and _exiting_thread != _thread.get_ident():
        raise SystemExit


@atexit.register
def _end_daemon_threads() -> None:
    """Python would end them wherever they are, which within the engine aborts the process."""
    global _exiting_thread
    _exiting_thread = _thread.get_ident()
    deadline = time.monotonic() + _EXIT_SECONDS
    while _running and time.monotonic() < deadline:
        cancel_operations(lambda _: True, "because Python is exiting")
        time.sleep(0.005)
    if _thread._count():
        # One may be on its way into the engine or out of it.
        time.sleep(0.005)
