"""A value that every task can read, and that each process loads once.

The value is pickled into a file when it is broadcast, and a closure carries only the file's path.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import pickle
import weakref
from typing import IO, TYPE_CHECKING, Any, Generic, TypeVar

from firesteel._tasks.failures import job_failure
from firesteel._tasks.pickling import dump_parts, pickling, without_collector
from firesteel.errors import PySparkRuntimeError
from firesteel.taskcontext import running

if TYPE_CHECKING:
    from firesteel.context import SparkContext

__all__ = ["Broadcast"]

T = TypeVar("T")

_ids = itertools.count()
_copies: dict[str, Any] = {}
"""The values that this process's tasks share, by path."""
_originals: weakref.WeakValueDictionary[str, Broadcast[Any]] = weakref.WeakValueDictionary()


def drop_copies(paths: list[str] | None) -> None:
    """Frees the tasks' copies of these broadcasts, or of all."""
    for path in list(_copies) if paths is None else paths:
        _copies.pop(path, None)


def _destroyed(path: str) -> Exception:
    return job_failure(
        f"Attempted to use Broadcast({os.path.basename(path)}) after it was destroyed.",
        "INTERNAL_ERROR_BROADCAST",
        "XX000",
    )


class _File:
    """What has to be cleaned up after a broadcast."""

    def __init__(self, path: str, released: list[str]) -> None:
        self.path = path
        self.is_kept = False
        self._released = released
        self._process = os.getpid()

    def release(self) -> None:
        _copies.pop(self.path, None)
        self._released.append(self.path)

    def remove(self) -> None:
        self.release()
        if not self.is_kept and self._process == os.getpid():
            with contextlib.suppress(FileNotFoundError):
                os.remove(self.path)


class Broadcast(Generic[T]):
    """Made by `SparkContext.broadcast`. It holds the value as it was then."""

    def __init__(self, sc: SparkContext, value: T) -> None:
        # A forked child shares the application's folder, and counts from the same id.
        self._path = os.path.join(sc._files.subfolder(f"broadcasts-{os.getpid()}"), str(next(_ids)))
        self._file = _File(self._path, sc._files.released_broadcasts)
        self._is_destroyed = False
        weakref.finalize(self, self._file.remove)
        with open(self._path, "wb") as file:
            self.dump(value, file)
        _originals[self._path] = self

    def dump(self, value: T, f: IO[bytes]) -> None:
        """Pickles a value into a file, and closes it."""
        with f:
            f.writelines(dump_parts(value, "broadcast"))

    def load(self, file: IO[bytes]) -> T:
        """The value that is pickled in an open file."""
        value: T = without_collector(pickle.load, file)
        return value

    def load_from_path(self, path: str) -> T:
        """The value that is pickled in a file."""
        with open(path, "rb") as file:
            return self.load(file)

    def _read(self) -> T:
        if not os.path.exists(self._path):
            raise _destroyed(self._path)
        return self.load_from_path(self._path)

    def _copy_for_tasks(self) -> T:
        if self._path not in _copies:
            _copies[self._path] = self._read()
        value: T = _copies[self._path]
        return value

    @functools.cached_property
    def _value(self) -> T:
        return self._read()

    @property
    def value(self) -> T:
        """The value. The driver's copy is its own, so no task can change it."""
        return self._copy_for_tasks() if running.task else self._value

    def _check_usable(self, operation: str) -> None:
        if running.task or isinstance(self, _Handle):
            raise PySparkRuntimeError(
                errorClass="BROADCAST_ONLY_VALID_ON_DRIVER",
                messageParameters={"operation": operation},
            )
        if self._is_destroyed:
            raise _destroyed(self._path)

    def unpersist(self, blocking: bool = False) -> None:
        """Frees the tasks' copies. A task that needs the value later loads it again."""
        self._check_usable("unpersist")
        self._file.release()

    def destroy(self, blocking: bool = False) -> None:
        """Frees everything. The broadcast cannot be used again."""
        self._check_usable("destroy")
        self._is_destroyed = True
        self._file.is_kept = False
        self._file.remove()

    def _keep(self) -> None:
        """Leaves the file in place when this object goes, for a pickle that we cannot follow."""
        self._file.is_kept = True

    def __reduce__(self) -> tuple[object, ...]:
        if original := _originals.get(self._path):
            if pickling.broadcasts is None:
                original._keep()
            else:
                pickling.broadcasts.append(original)
        return _load, (self._path,)


class _Handle(Broadcast[T]):
    """A broadcast as a task sees it. After the first use, `value` is a plain attribute."""

    def __init__(self, path: str) -> None:
        self._path = path

    @functools.cached_property
    def value(self) -> T:
        return self._copy_for_tasks()


def _load(path: str) -> Broadcast[Any]:
    return (running.task is None and _originals.get(path)) or _Handle(path)
