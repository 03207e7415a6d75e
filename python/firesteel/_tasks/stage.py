"""Places the tasks of a stage, retries them, and ends them all when one fails.

The calling thread runs tasks one after another. As soon as one of them goes to a worker, or the
job's inline time runs out (even in the middle of a task), helper threads take the other slots. Each
thread waits on one worker, so a handler that blocks holds up no other task.
"""

from __future__ import annotations

import _thread
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from firesteel._tasks.alarms import alarms
from firesteel._tasks.failures import (
    Abandoned,
    UserFailure,
    WorkerLost,
    job_failure,
    python_exception,
    with_source,
)
from firesteel._tasks.inline import InlineAttempt
from firesteel._tasks.status import StageRecord
from firesteel.accumulators import merge_updates
from firesteel.taskcontext import TaskFacts

if TYPE_CHECKING:
    from firesteel._tasks.attempt import Attempt
    from firesteel._tasks.job import Job
    from firesteel._tasks.task import Outcome, Task

_WORKERS_PER_TASK = 4
"""How many workers a task may lose before it is taken for the cause."""

_GRACE_SECONDS = 0.05
"""How long the other tasks of a failed stage have to end, and so keep their workers."""

_BUSY_SWITCH_INTERVAL = 0.0001
"""Beside a busy inline task, each system call of a helper waits this long for the GIL."""


class Stage:
    """Tasks of one job that do not depend on each other."""

    def __init__(self, job: Job, name: str, tasks: int, barrier: bool) -> None:
        self.job = job
        self.scheduler = job.scheduler
        self.record = StageRecord(next(self.scheduler.stage_ids), name, tasks)
        job.record.stages.append(self.record)
        self.error: BaseException | None = None
        self._barrier = barrier
        self._meeting: threading.Barrier | None = None
        self._messages: dict[int, str] = {}
        self._attempts: set[Attempt] = set()
        self._pending: deque[tuple[int, Task]] = deque()
        self._results: list[Any] = []
        self._helpers: list[_thread.LockType] | None = None
        self._round = 0
        self._switch_interval = 0.0
        if barrier:
            self._check_barrier_fits()

    def _check_barrier_fits(self) -> None:
        if self.record.tasks > self.scheduler.slots.limit:
            raise job_failure(
                f"A barrier stage runs its {self.record.tasks} tasks at once, and the master "
                f"allows {self.scheduler.slots.limit}. Use fewer partitions, or a larger local[N]."
            )

    def facts(self, attempt: Attempt) -> TaskFacts:
        """What the attempt's `TaskContext` tells."""
        return (
            self.record.id,
            attempt.task.partition,
            attempt.number + self._round,
            next(self.scheduler.attempt_ids),
            self.job.properties,
            self.scheduler.cpus_per_task,
            self.record.tasks if self._barrier else 0,
        )

    def run_all(self, tasks: Sequence[Task]) -> list[Any]:
        """The results of the tasks, in order. The first error is raised once all have ended."""
        self._results = results = [None] * len(tasks)
        self._pending = deque(enumerate(tasks))
        if self._barrier:
            self._meeting = threading.Barrier(max(len(tasks), 1), self._gather)
        elif len(tasks) > 1 and self.scheduler.placement == "auto":
            alarms.set(self._overrun, self.job.inline_time_left())
        try:
            self._drain()
            self._join()
        except BaseException as error:
            self.fail(error)
            self.stop_attempts()
            self._join()
            raise
        finally:
            alarms.clear(self._overrun)
            if self._switch_interval:
                sys.setswitchinterval(self._switch_interval)
            self._results = []
        if self._barrier and isinstance(self.error, WorkerLost):
            # The tasks of a barrier stage have seen each other, so they start again together.
            self.error, self._helpers = self.job.cancellation, None
            self._round += 1
            self.record.completed = 0
            return self.run_all(tasks)
        if self.error:
            raise self.error
        return results

    def _drain(self) -> None:
        while not self.error:
            try:
                index, task = self._pending.popleft()
            except IndexError:
                return
            # An inline task would hold the GIL against the threads that serve workers.
            may_be_inline = self._helpers is None or self.scheduler.placement == "inline"
            inline = may_be_inline and self._is_inline(task)
            if not inline:
                self._spread()
            try:
                self._results[index] = self._run(task, inline)
            except Exception as error:
                self.fail(error)

    def _overrun(self) -> None:
        """Starts the remaining tasks in workers while an inline one is still running."""
        with self.scheduler.lock:
            if self._helpers is None and self._pending:
                if (interval := sys.getswitchinterval()) > 2 * _BUSY_SWITCH_INTERVAL:
                    self._switch_interval = interval
                    sys.setswitchinterval(_BUSY_SWITCH_INTERVAL)
                self._spread()

    def _spread(self) -> None:
        with self.scheduler.lock:
            if self._helpers is not None:
                return
            self._helpers = []
            for _ in range(min(self.scheduler.slots.limit - 1, len(self._pending))):
                done = _thread.allocate_lock()
                done.acquire()
                # `threading.Thread` would wait for the thread to start.
                _thread.start_new_thread(self._help, (done,))
                self._helpers.append(done)

    def _help(self, done: _thread.LockType) -> None:
        try:
            self.scheduler.local.properties = self.job.properties
            self.scheduler.local.stage = self
            self._drain()
        except BaseException as error:
            self.fail(error)
        finally:
            done.release()

    def _join(self) -> None:
        with self.scheduler.lock:
            self._helpers = self._helpers or []
        for done in self._helpers:
            with done:
                pass

    def _is_inline(self, task: Task) -> bool:
        return not (task.pool or self._barrier) and self.job.runs_inline(task.large)

    def run(self, task: Task) -> Any:
        """Runs one task and gives its result. Several threads may do so at once."""
        return self._run(task, self._is_inline(task))

    def _run(self, task: Task, inline: bool) -> Any:
        kind: type[Attempt] = InlineAttempt
        if not inline:
            from firesteel._tasks.pool import PoolAttempt

            kind = PoolAttempt
        failures = 0
        losses = self._round
        while True:
            try:
                result, updates = self._attempt(kind(self, task, failures + losses - self._round))
            except UserFailure as failure:
                failures += 1
                if failures < self.scheduler.allowed_failures and not self._barrier:
                    continue
                summary = f"{self._name(task)} raised an exception."
                traceback = with_source(str(failure))
                error: Exception = python_exception(summary, traceback, self.job.query)
            except WorkerLost as loss:
                losses += 1
                if losses < _WORKERS_PER_TASK:
                    if self._barrier:
                        raise
                    continue
                error = job_failure(
                    f"Python worker exited unexpectedly (crashed). {self._name(task)} lost its "
                    f"worker {losses} times, and the last one {loss}."
                )
            else:
                if updates:
                    with self.scheduler.lock:
                        merge_updates(updates)
                return result
            raise error

    def _name(self, task: Task) -> str:
        return f"Task {task.partition} of stage {self.record.id} ({self.record.name})"

    def _attempt(self, attempt: Attempt) -> Outcome:
        job, slots = self.job, self.scheduler.slots
        outcome = None
        try:
            self._attempts.add(attempt)
            slots.take(attempt)
            if type(attempt) is InlineAttempt:
                job.inline_since[attempt] = time.monotonic()
            outcome = attempt.run()
        except (Abandoned, UserFailure, WorkerLost):
            if not (attempt.handler_error or self.error):
                raise
        finally:
            slots.give_back(attempt, succeeded=outcome is not None)
            self._attempts.discard(attempt)
            if started := job.inline_since.pop(attempt, None):
                job.inline_seconds += time.monotonic() - started
        if self.error or attempt.handler_error or outcome is None:
            raise self.error or attempt.handler_error or job_failure("The task was stopped.")
        return outcome

    def fail(self, error: BaseException) -> None:
        """Starts no more tasks, and soon stops those that run. The first error is kept."""
        with self.scheduler.lock:
            self.error = self.error or error
        if self._meeting:
            self._meeting.abort()
        if self._attempts:
            attempts = self._attempts.copy()
            alarms.set(lambda: _stop(attempts), _GRACE_SECONDS)

    def stop_attempts(self) -> None:
        """Stops the running tasks now."""
        _stop(self._attempts.copy())

    def meet(self, partition: int, message: str) -> list[str]:
        """Waits for all the tasks of a barrier stage, and gives their messages."""
        self._messages[partition] = message
        if self._meeting:
            self._meeting.wait()
        return self._gathered

    def _gather(self) -> None:
        self._gathered = [message for _, message in sorted(self._messages.items())]


def _stop(attempts: set[Attempt]) -> None:
    for attempt in attempts:
        attempt.stop()
