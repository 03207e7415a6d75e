"""The state of the driver's process that a worker mirrors."""

from __future__ import annotations

import importlib
import os
import sys
import time
from typing import TYPE_CHECKING, NamedTuple

from firesteel._tasks.pickling import is_installed
from firesteel.core import broadcast
from firesteel.core.files import SparkFiles

if TYPE_CHECKING:
    from firesteel._tasks.scheduler import Scheduler

_THREAD_COUNTS = (
    "MKL_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "OMP_NUM_THREADS",  # Arrow follows this one too.
    "OPENBLAS_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Environment(NamedTuple):
    application: int
    path: list[str]
    folder: str | None
    variables: dict[str, str]
    files: str
    file_count: int
    start_up: tuple[int, dict[str, str]]
    """The settings that libraries read only as they load, so that a change needs new workers."""


def _current_folder() -> str | None:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return None


class Mirror:
    """Gives the same `Environment` object for as long as the driver's state is the same."""

    def __init__(self) -> None:
        self._last: tuple[object, Environment] | None = None

    def current(self, scheduler: Scheduler) -> Environment:
        # Decoding every variable would cost more than a task.
        encoded = vars(os.environ).get("_data", os.environ)
        folder, count = _current_folder(), scheduler.files.count
        last = self._last
        if last and last[0] == (scheduler.serial, count, folder, sys.path, encoded):
            return last[1]
        state = scheduler.serial, count, folder, sys.path.copy(), encoded.copy()
        variables = {
            **dict.fromkeys(
                _THREAD_COUNTS, os.getenv("OMP_NUM_THREADS", f"{scheduler.cpus_per_task}")
            ),
            **os.environ,
            **scheduler.worker_variables,
            "PYTHONHASHSEED": "0",
        }
        path = [entry for entry in sys.path if isinstance(entry, str)]
        extra = scheduler.worker_variables.get("PYTHONPATH", "").split(os.pathsep)
        path += filter(None, extra)
        start_up = scheduler.cpus_per_task, scheduler.worker_variables
        environment = Environment(
            scheduler.serial, path, folder, variables, scheduler.files.root, count, start_up
        )
        self._last = state, environment
        return environment


def _user_modules() -> dict[str, str]:
    """The source files of the imported modules that are not installed, by module name."""
    specs = {name: getattr(module, "__spec__", None) for name, module in sys.modules.copy().items()}
    return {
        name: origin
        for name, spec in specs.items()
        if isinstance(origin := getattr(spec, "origin", None), str)
        and origin.endswith(".py")
        and not is_installed(origin)
    }


def _forget_stale_modules(old: Environment, new: Environment, since: float) -> None:
    """Drops the user's modules once one of them was edited, or its folder left the path."""
    left = tuple(os.path.join(entry, "") for entry in set(old.path) - set(new.path) if entry)
    if old.folder and old.folder != new.folder and "" in old.path:
        left += (os.path.join(old.folder, ""),)
    modules = _user_modules()
    if any(
        origin.startswith(left) or (os.path.exists(origin) and os.path.getctime(origin) > since)
        for origin in modules.values()
    ):
        for name in modules:
            del sys.modules[name]


class Follower:
    """Brings a worker into the driver's state."""

    def __init__(self) -> None:
        self._environment: Environment | None = None
        self._since = time.time()

    def follow(self, new: Environment, released_broadcasts: list[str]) -> None:
        old, self._environment = self._environment, new
        broadcast.drop_copies(released_broadcasts)
        if old == new:
            return
        if old:
            if old.application != new.application:
                broadcast.drop_copies(None)
            _forget_stale_modules(old, new, self._since)
        self._since = time.time()
        sys.path[:] = new.path
        importlib.invalidate_caches()
        if new.folder and os.path.isdir(new.folder):
            os.chdir(new.folder)
        for name in os.environ.keys() - new.variables.keys():
            del os.environ[name]
        os.environ.update(new.variables.items() - os.environ.items())
        time.tzset()
        SparkFiles._worker_root = new.files
