"""Runs a task on the calling thread of the driver."""

from __future__ import annotations

import os
import sys
import threading
from typing import TYPE_CHECKING, Any, TextIO, cast

from firesteel._tasks.alarms import alarms
from firesteel._tasks.attempt import Attempt
from firesteel._tasks.failures import Abandoned
from firesteel._tasks.pickling import loads
from firesteel._tasks.task import Outcome, Task, execute
from firesteel.taskcontext import TaskContext, running

if TYPE_CHECKING:
    from firesteel._tasks.stage import Stage

_SECONDS_BETWEEN_STRIKES = 0.5


class _Output:
    """Stands for `sys.stdout` while tasks run, and sends what they print to standard error."""

    def __init__(self, stdout: TextIO) -> None:
        self.stdout = stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if running.task else self.stdout, name)


class _Diversion:
    """Keeps `_Output` in place from the first of the running tasks to the last."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tasks = 0
        # `print` only borrows `sys.stdout`, so the stand-in must outlive other threads' calls.
        self._output = _Output(sys.stdout)

    def __enter__(self) -> None:
        with self._lock:
            self._tasks += 1
            if not isinstance(sys.stdout, _Output) and self._tasks == 1:
                if self._output.stdout is not sys.stdout:
                    self._output = _Output(sys.stdout)
                sys.stdout = cast("TextIO", self._output)

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._tasks -= 1
            if not self._tasks and isinstance(sys.stdout, _Output):
                sys.stdout = sys.stdout.stdout


_diversion = _Diversion()
os.register_at_fork(after_in_child=lambda: _Diversion.__init__(_diversion))


class InlineAttempt(Attempt):
    """It is stopped by an exception raised in its thread, and only while the task's code runs."""

    _thread: int | None = None

    def __init__(self, stage: Stage, task: Task, number: int) -> None:
        super().__init__(stage, task, number)
        self._striking = threading.Lock()

    def run(self) -> Outcome:
        context = TaskContext(self.stage.facts(self), self._ask)
        with _diversion:
            try:
                self._enter_task()
                parts = execute(self.task.closure.pickled, self.task.arguments, context)
            finally:
                # Nothing can interrupt plain assignments, so these come before any call.
                self._thread = running.task = None
                self._await_strike()
        outcome: Outcome = loads(b"".join(parts))
        return outcome

    def _enter_task(self) -> None:
        self._thread = threading.get_ident()
        if self.stopped:
            raise Abandoned

    def _await_strike(self) -> None:
        """Lets an exception that is on its way arrive here, and not in the driver's code."""
        if self.stopped:
            with self._striking:
                pass

    def _ask(self, at_barrier: bool, message: Any) -> Any:
        context = running.task
        is_own_thread = threading.get_ident() == self._thread
        try:
            running.task = None
            if is_own_thread:
                self._thread = None
                self._await_strike()
            return self.answer(at_barrier, message)
        finally:
            running.task = context
            if is_own_thread:
                self._enter_task()

    def stop(self) -> None:
        if not self.stopped:
            self.stopped = True
            self._strike()

    def _strike(self) -> None:
        import ctypes

        with self._striking:
            if thread := self._thread:
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(thread), ctypes.py_object(Abandoned))
                # A bare `except`, or a finalizer that happened to be running, may swallow it.
                alarms.set(self._strike, _SECONDS_BETWEEN_STRIKES)
