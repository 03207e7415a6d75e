"""The worker processes, which outlive applications and end with the driver.

A worker is spawned by the thread that first needs it, and reads its first task when it is ready, so
workers start side by side. Each leads a process group, out of the reach of the terminal's Ctrl-C,
and holds the reading end of a pipe, its lifeline, that closes when the driver ends in any way.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
from typing import TYPE_CHECKING, Any

import firesteel
from firesteel._tasks.attempt import Attempt
from firesteel._tasks.channel import Channel, Message, Unreadable, disconnect
from firesteel._tasks.environment import Environment, Mirror
from firesteel._tasks.failures import Abandoned, UserFailure, WorkerLost, describe
from firesteel._tasks.pickling import dump_parts

if TYPE_CHECKING:
    from firesteel._tasks.task import Outcome

_SOCKET_BUFFER = 1 << 20
_SPARE_WORKERS = 2
"""How many idle workers are kept for each slot. Chained tasks use more workers than slots."""


class Worker:
    """The driver's side of one process."""

    def __init__(self, environment: Environment) -> None:
        self.environment: Environment | None = None
        self.released_broadcasts = 0
        self.start_up = environment.start_up
        path = [*map(os.path.abspath, environment.path), os.path.dirname(firesteel.__path__[0])]
        ours, theirs = socket.socketpair()
        lifeline, self.lifeline = os.pipe()
        with ours, theirs, open(lifeline, "rb", 0):
            for end in (ours, theirs):
                end.setblocking(True)
                end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BUFFER)
            passed = theirs.fileno(), lifeline
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "firesteel._tasks.worker", *map(str, passed)],
                stdin=subprocess.DEVNULL,
                stdout=2,
                pass_fds=passed,
                env={**environment.variables, "PYTHONPATH": os.pathsep.join(path)},
                start_new_session=True,
            )
            self.channel = Channel(ours.detach())

    def kill(self) -> None:
        """Ends the process, and those that its tasks started."""
        if self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def describe_end(self) -> str:
        code = self.process.wait()
        if code >= 0:
            return f"exited with code {code}"
        hint = ", which may mean that memory ran out" if -code == signal.SIGKILL else ""
        return f"was ended by signal {-code} ({signal.strsignal(-code)}){hint}"


class _Pool:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.mirror = Mirror()
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []
        self._inherited: list[Worker] = []

    def take(self, environment: Environment) -> Worker:
        with self.lock:
            while self._idle:
                worker = self._idle.pop()
                if worker.start_up == environment.start_up and worker.process.poll() is None:
                    return worker
                self.discard(worker)
            worker = Worker(environment)
            self._workers.add(worker)
            return worker

    def give_back(self, worker: Worker, slots: int) -> None:
        if len(self._idle) < _SPARE_WORKERS * max(slots, 2):
            self._idle.append(worker)
        else:
            self.discard(worker)

    def discard(self, worker: Worker) -> None:
        worker.kill()
        worker.process.wait()
        with self.lock:
            self._workers.discard(worker)
            worker.channel.close()
            os.close(worker.lifeline)

    def shut_down(self) -> None:
        """Ends the idle workers. The lifeline ends those that another thread still uses."""
        with self.lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.kill()
        for worker in idle:
            self.discard(worker)

    def disown(self) -> None:
        """In a forked child: leaves the workers to the parent."""
        for worker in self._workers:
            disconnect(worker.channel.descriptor)
            disconnect(worker.lifeline)
            worker.process.returncode = 0
        # Closing a channel would wait for a lock that one of the parent's threads may have held.
        self._inherited += self._workers
        self._workers, self._idle, self.lock = set(), [], threading.RLock()


_pool = _Pool()
atexit.register(_pool.shut_down)
os.register_at_fork(
    before=lambda: _pool.lock.acquire(),
    after_in_parent=lambda: _pool.lock.release(),
    after_in_child=_pool.disown,
)


class PoolAttempt(Attempt):
    """It is stopped by killing its worker."""

    patience = 0.02
    _worker: Worker | None = None

    def run(self) -> Outcome:
        scheduler = self.stage.scheduler
        task = dump_parts((self.task.closure.pickled, self.task.arguments, self.stage.facts(self)))
        environment = _pool.mirror.current(scheduler)
        self._worker = worker = _pool.take(environment)
        kind = None
        try:
            if self.stopped:
                raise Abandoned
            self._update(worker, environment)
            kind, body = self._converse(worker.channel, task)
        except (EOFError, Unreadable) as error:
            # A pickle is also cut short when its sender dies.
            with contextlib.suppress(subprocess.TimeoutExpired):
                worker.process.wait(0.1)
            if isinstance(error, Unreadable) and worker.process.returncode is None:
                raise UserFailure(describe(error.__cause__ or error)) from None
            worker.kill()
            raise WorkerLost(worker.describe_end()) from None
        finally:
            with _pool.lock:
                self._worker = None
            if kind and not self.stopped and scheduler.reuses_workers:
                _pool.give_back(worker, scheduler.slots.limit)
            else:
                _pool.discard(worker)
        if kind == Message.OUTCOME:
            outcome: Outcome = body
            return outcome
        raise UserFailure(body) if kind == Message.FAILURE else Abandoned

    def _update(self, worker: Worker, environment: Environment) -> None:
        if worker.environment and worker.environment.application != environment.application:
            worker.released_broadcasts = 0
        released = self.stage.scheduler.files.released_broadcasts[worker.released_broadcasts :]
        if released or worker.environment is not environment:
            worker.channel.send(Message.ENVIRONMENT, dump_parts((environment, released)))
            worker.environment = environment
            worker.released_broadcasts += len(released)

    def _converse(self, channel: Channel, task: list[Any]) -> tuple[int, Any]:
        """Sends the task and serves it. Gives its last message."""
        # A worker that could not load a message says why before it ends.
        with contextlib.suppress(EOFError):
            channel.send(Message.TASK, task)
        while True:
            kind, body = channel.receive()
            if kind == Message.OUTPUT:
                print(body, end="", file=sys.stderr, flush=True)
            elif kind == Message.REQUEST:
                try:
                    answer = Message.REPLY, dump_parts(self.answer(*body))
                except Abandoned:
                    answer = Message.ABANDON, dump_parts(None)
                with contextlib.suppress(EOFError):
                    channel.send(*answer)
            elif kind == Message.LAST_FAILURE:
                raise UserFailure(body)
            else:
                return kind, body

    def stop(self) -> None:
        with _pool.lock:
            self.stopped = True
            if self._worker:
                self._worker.kill()
