"""What the command asks of an engine's process, and what comes back.

A suite is a module with a `TITLE`, `prepare(connection, job)`, which makes its data and gets the
expected answers from DuckDB, and `tasks(engine, session, job)`, which names an engine's tasks.
One that only some engines can run lists them as `ENGINES`, and one whose times add up sets
`HAS_TOTAL`. `MEGABYTES` is a memory budget at scale 1. An engine that lacks a feature leaves its
task out.
"""

import subprocess
import sysconfig
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

Rows = list[tuple[Any, ...]]


def run_program(name: str, *arguments: str | Path) -> None:
    """Runs a command that is installed beside this Python."""
    subprocess.run([Path(sysconfig.get_path("scripts"), name), *arguments], check=True)


@dataclass
class Job:
    suite: str
    scale: float
    data: str
    queries: list[int]
    runs: int
    threads: int
    only: list[str] = field(default_factory=list)
    # The engines' memory budget, or zero for their own defaults.
    megabytes: int = 0
    # Found by `prepare`, since the Python of another engine may not have the package with them.
    statements: dict[str, list[str]] = field(default_factory=dict)

    @property
    def module(self) -> ModuleType:
        return import_module(f"benchmarks.{self.suite}")

    @property
    def folder(self) -> Path:
        return Path(self.data, f"{self.suite}-sf{self.scale:g}")

    def ensure_data(self, make: Callable[["Job", Path], None]) -> None:
        """Fills the suite's folder if it is missing, so that an interruption leaves none."""
        if self.folder.exists():
            return
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.folder.parent) as scratch:
            staged = Path(scratch, "staged")
            staged.mkdir()
            make(self, staged)
            staged.rename(self.folder)


@dataclass
class Task:
    """`run` is timed. `answer` is not: it turns what `run` returned into rows to check.

    The time is divided by `shared_by`: the rows, for a time per row, or the cores.
    """

    run: Callable[[], Any]
    answer: Callable[[Any], Iterable[Iterable[Any]]] = list
    shared_by: int = 1


@dataclass
class Outcome:
    version: str = ""
    tasks: list[str] | None = None
    seconds: dict[str, float] = field(default_factory=dict)
    answers: dict[str, Rows] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    idle_bytes: int = 0
    peak_bytes: int = 0

    def lacks(self, task: str) -> bool:
        return self.tasks is not None and task not in self.tasks
