"""What the jobs of one application share: its settings, its slots and its record of jobs."""

from __future__ import annotations

import itertools
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from firesteel._tasks.slots import Slots
from firesteel.errors import IllegalArgumentException

if TYPE_CHECKING:
    from firesteel._tasks.job import Job
    from firesteel._tasks.status import JobRecord
    from firesteel.context import SparkContext

PLACEMENT = "spark.firesteel.python.placement"
_PLACEMENTS = ("auto", "inline", "pool")
_VARIABLE_PREFIX = "spark.executorEnv."
_REMEMBERED_JOBS = 1000

_schedulers: weakref.WeakSet[Scheduler] = weakref.WeakSet()
_serials = itertools.count()


class Scheduler:
    """Made when an application runs its first Python task."""

    def __init__(self, context: SparkContext) -> None:
        from firesteel import _native

        options = context._options
        self.placement = options.get(PLACEMENT, "auto").lower()
        if self.placement not in _PLACEMENTS:
            raise IllegalArgumentException(
                f"{PLACEMENT} is {self.placement!r}, and should be one of {_PLACEMENTS}."
            )
        # The context's own parallelism may have been set to something else.
        cores = _native.Session({"spark.master": context.master}).parallelism()
        failures = context.master.removesuffix("]").partition(",")[2]
        self.cpus_per_task = max(int(float(options.get("spark.task.cpus", "1"))), 1)
        self.slots = Slots(max(cores // self.cpus_per_task, 1))
        self.allowed_failures = int(failures or 1)
        self.reuses_workers = options.get("spark.python.worker.reuse", "true").lower() != "false"
        self.worker_variables = {
            key.removeprefix(_VARIABLE_PREFIX): value
            for key, value in options.items()
            if key.startswith(_VARIABLE_PREFIX)
        }
        self.serial = next(_serials)
        self.local = context._local
        self.files = context._files
        self.lock = threading.RLock()
        self.jobs: set[Job] = set()
        self.history: deque[JobRecord] = deque(maxlen=_REMEMBERED_JOBS)
        self._job_ids = itertools.count()
        self.stage_ids = itertools.count()
        self.attempt_ids = itertools.count()
        _schedulers.add(self)

    def admit(self, job: Job) -> None:
        """Numbers a new job, and makes it known."""
        job.record.id = next(self._job_ids)
        self.history.append(job.record)
        self.jobs.add(job)

    def cancel(self, chosen: Callable[[Job], bool], reason: str) -> None:
        """Cancels the running jobs that are chosen."""
        for job in filter(chosen, self.jobs.copy()):
            job.cancel(reason)


def _forget_the_parents_jobs() -> None:
    for scheduler in _schedulers:
        scheduler.lock = threading.RLock()
        scheduler.slots = Slots(scheduler.slots.limit)
        scheduler.jobs = set()


os.register_at_fork(after_in_child=_forget_the_parents_jobs)
