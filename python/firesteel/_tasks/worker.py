"""The program of a worker process, which runs the driver's tasks one at a time."""

from __future__ import annotations

import contextlib
import fcntl
import gc
import io
import os
import signal
import sys
import threading
from typing import Any

import firesteel
from firesteel._tasks.channel import Channel, Message, Unreadable, disconnect
from firesteel._tasks.environment import Follower
from firesteel._tasks.failures import Abandoned, UserFailure, describe
from firesteel._tasks.pickling import dump_parts
from firesteel._tasks.task import execute
from firesteel.taskcontext import BarrierTaskContext, Running, TaskContext, TaskFacts

_COLLECTOR_THRESHOLDS = 2000, 10, 500
"""Full collections are rare, since they would walk a task's large tables again and again. Young
ones stay frequent, since a few objects in a cycle can hold a whole batch, as pandas' do."""


def _end_with_driver(lifeline: int) -> None:
    """Has this process group killed when the pipe closes."""
    if sys.platform == "linux":
        # The kernel sends the signal, so it comes even while a task holds the GIL.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=wait, name="firesteel-lifeline", daemon=True).start()


class _Worker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._follower = Follower()
        self._turn = threading.RLock()
        self._in_task = False
        self._output = io.TextIOWrapper(
            _Output(self), "utf-8", "backslashreplace", line_buffering=True
        )
        os.register_at_fork(after_in_child=self._disown)

    def _disown(self) -> None:
        self._turn = threading.RLock()
        self._in_task = False
        disconnect(self._channel.descriptor)

    def serve(self) -> None:
        while True:
            kind, body = self._receive()
            if kind == Message.ENVIRONMENT:
                self._follower.follow(*body)
            else:
                self._run(*body)
            del body

    def _receive(self) -> tuple[int, Any]:
        try:
            return self._channel.receive()
        except Unreadable as error:
            with contextlib.suppress(EOFError):
                report = describe(error.__cause__ or error)
                self._channel.send(Message.LAST_FAILURE, dump_parts(report))
            os._exit(1)

    def _run(self, pickled: bytes, arguments: tuple[Any, ...], facts: TaskFacts) -> None:
        context = (BarrierTaskContext if facts[-1] else TaskContext)(facts, self._ask)
        sys.stdout = sys.stderr = self._output
        Running.task, self._in_task = context, True
        try:
            last = Message.OUTCOME, execute(pickled, arguments, context)
        except UserFailure as failure:
            last = Message.FAILURE, dump_parts(str(failure))
        except Abandoned:
            last = Message.ABANDON, dump_parts(None)
        self._output.flush()
        with self._turn:
            Running.task, self._in_task = None, False
            self._channel.send(*last)

    def _ask(self, at_barrier: bool, message: Any) -> Any:
        parts = dump_parts((at_barrier, message))
        with self._turn:
            if not self._in_task:
                raise Abandoned
            self._channel.send(Message.REQUEST, parts)
            kind, reply = self._receive()
        if kind == Message.ABANDON:
            raise Abandoned
        return reply

    def print(self, data: bytes) -> None:
        """Writes to the driver's `sys.stderr`, which may be a notebook's."""
        with self._turn:
            if self._in_task:
                self._channel.send(Message.OUTPUT, dump_parts(data.decode(errors="replace")))
            else:
                os.write(2, data)


class _Output(io.BytesIO):
    """The buffer behind the tasks' `sys.stdout` and `sys.stderr`."""

    def __init__(self, worker: _Worker) -> None:
        self._worker = worker

    def write(self, data: Any) -> int:
        self._worker.print(bytes(data))
        return len(data)

    def fileno(self) -> int:
        return 2

    def close(self) -> None:
        """Stays open for the next task."""


def main() -> None:
    descriptor, lifeline = map(int, sys.argv[1:])
    del sys.argv[1:]
    os.set_inheritable(descriptor, False)
    os.set_inheritable(lifeline, False)
    _end_with_driver(lifeline)
    Running.in_worker = True
    firesteel.install()
    gc.freeze()
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    with contextlib.suppress(EOFError):
        _Worker(Channel(descriptor)).serve()


if __name__ == "__main__":
    main()
