"""A job: the stages of one action, which are placed, reported and cancelled together."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import firesteel
from firesteel._tasks.failures import job_failure
from firesteel._tasks.stage import Stage
from firesteel._tasks.status import JobRecord
from firesteel.core.job_control import is_labelled
from firesteel.taskcontext import check_on_driver

if TYPE_CHECKING:
    from firesteel._tasks.task import Task
    from firesteel.context import SparkContext

_INLINE_SECONDS = 0.03


class Job:
    """Takes its group, tags and local properties from the thread that makes it.

    The job of a `query` raises a plain `PythonException`, which is no `Py4JJavaError`. Leave its
    `with` block, or call `finish`, when it is over.
    """

    def __init__(self, context: SparkContext | None = None, *, query: bool = False) -> None:
        check_on_driver()
        context = context or firesteel.SparkContext._active
        if context is None or context._stopped:
            raise job_failure("Cannot run a job: the SparkContext was stopped.")
        self.scheduler = context._scheduler
        self.query = query
        self.properties = context._local.properties
        self.cancellation: Exception | None = None
        self.stages: list[Stage] = []
        self.inline_since: dict[object, float] = {}
        self.inline_seconds = 0.0
        self._single_tasks: Stage | None = None
        self.record = JobRecord(self.properties.get("spark.jobGroup.id"))
        # Only a process can be stopped in any state, so what may be cancelled gets a worker.
        self._prefers_pool = bool(
            is_labelled(self.properties)
            or self.scheduler.worker_variables
            or not (query or threading.current_thread() is threading.main_thread())
        )
        self.scheduler.admit(self)
        if operation := context._local.operation:
            operation.jobs.append(self)

    def run(
        self, tasks: Sequence[Task], name: str = "stage", *, barrier: bool = False
    ) -> list[Any]:
        """Runs the tasks as one stage, and gives their results in order."""
        return self.stage(name, len(tasks), barrier=barrier).run_all(tasks)

    def run_one(self, task: Task) -> Any:
        """Runs a task and gives its result. Several threads may do so at once."""
        with self.scheduler.lock:
            stage = self._single_tasks = self._single_tasks or self.stage("python", 0)
            stage.record.tasks += 1
        return stage.run(task)

    def stage(self, name: str, tasks: int, *, barrier: bool = False) -> Stage:
        """A new stage of so many tasks, for a caller that runs each with `Stage.run`."""
        stage = Stage(self, name, tasks, barrier)
        self.stages.append(stage)
        self.check()
        return stage

    def inline_time_left(self) -> float:
        """The seconds for which tasks may still start inline."""
        left = _INLINE_SECONDS - self.inline_seconds
        if self.inline_since:
            left -= time.monotonic() - min(self.inline_since.copy().values(), default=0.0)
        return left

    def runs_inline(self, large: bool = False) -> bool:
        """Whether a task that needs no worker would run inline if it started now."""
        placement = self.scheduler.placement
        if placement != "auto":
            return placement == "inline"
        return not (large or self._prefers_pool) and self.inline_time_left() > 0

    def check(self) -> None:
        """Raises if the job was cancelled."""
        if self.cancellation:
            raise self.cancellation

    def cancel(self, reason: str = "") -> None:
        """Stops the running tasks, and makes each caller that waits for one raise."""
        message = f"Job {self.record.id} cancelled {reason}".strip()
        self.cancellation = job_failure(message, "SPARK_JOB_CANCELLED", "HY008")
        for stage in self.stages.copy():
            stage.fail(self.cancellation)
            stage.stop_attempts()

    def finish(self, failed: bool = False) -> None:
        """Records the job's end."""
        self.record.status = "FAILED" if failed or self.cancellation else "SUCCEEDED"
        self.scheduler.jobs.discard(self)
        self.stages = []
        self._single_tasks = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, *exception: object) -> None:
        self.finish(failed=kind is not None)
