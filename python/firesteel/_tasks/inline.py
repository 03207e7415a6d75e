"""Runs a task on the calling thread of the driver."""

from __future__ import annotations

import os
import sys
import threading
from typing import Any, TextIO, cast

from firesteel._tasks.attempt import Attempt
from firesteel._tasks.failures import Abandoned
from firesteel._tasks.pickling import loads
from firesteel._tasks.task import Outcome, execute
from firesteel.taskcontext import TaskContext, running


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

    def run(self) -> Outcome:
        self._lock = threading.Lock()
        context = TaskContext(self.stage.facts(self), self._ask)
        with _diversion:
            try:
                self._enter_task()
                parts = execute(self.task.closure.pickled, self.task.arguments, context)
            finally:
                self._leave_task()
        outcome: Outcome = loads(b"".join(parts))
        return outcome

    def _enter_task(self) -> None:
        self._thread = threading.get_ident()
        if self.stopped:
            raise Abandoned

    def _leave_task(self) -> None:
        running.task = None
        with self._lock:
            self._thread = None

    def _ask(self, at_barrier: bool, message: Any) -> Any:
        context = running.task
        is_own_thread = threading.get_ident() == self._thread
        if is_own_thread:
            self._leave_task()
        running.task = None
        try:
            return self.answer(at_barrier, message)
        finally:
            running.task = context
            if is_own_thread:
                self._enter_task()

    def stop(self) -> None:
        import ctypes

        self.stopped = True
        if self._thread is None:
            return
        with self._lock:
            thread, self._thread = self._thread, None
            if thread is not None:
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(thread), ctypes.py_object(Abandoned))
