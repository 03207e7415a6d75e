"""Runs a suite on one engine in a process of its own, so that its peak memory is its alone."""

import os
import pickle
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

from benchmarks import engines
from benchmarks.answers import Expected
from benchmarks.job import Job, Outcome, Task

# A quick task is repeated until it has run this long, to steady its median.
LEAST_SECONDS = 0.2


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def prepare(job: Job) -> tuple[Job, dict[str, Expected]]:
    """Makes the suite's data if it is missing, and gets DuckDB's answers."""
    prepared = run_child(sys.executable, job, None)
    if prepared is None:
        sys.exit(f"The {job.suite} suite could not be prepared.")
    return prepared


def measure(job: Job, engine: str, python: str) -> Outcome:
    print(f"Running {job.suite} on {engine}...", file=sys.stderr)
    return run_child(python, job, engine) or Outcome()


def run_child(python: str, job: Job, engine: str | None) -> Any:
    """What the child saved last, which survives a crash, or None."""
    with tempfile.TemporaryDirectory() as scratch:
        saved = Path(scratch, "saved")
        search_path = [str(Path(__file__).parents[1]), *filter(None, [os.getenv("PYTHONPATH")])]
        subprocess.run(
            [python, "-m", "benchmarks.worker", saved],
            input=pickle.dumps((job, engine)),
            stdout=sys.stderr,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path), "TMPDIR": scratch},
            check=False,
        )
        return pickle.loads(saved.read_bytes()) if saved.exists() else None


def time_task(task: Task, runs: int) -> tuple[float, list[tuple[Any, ...]]]:
    """The median time, and the answer of the warm-up."""
    answer = [tuple(row) for row in task.answer(task.run())]
    times: list[float] = []
    while len(times) < runs or sum(times) < LEAST_SECONDS:
        start = time.perf_counter()
        result = task.run()
        times.append(time.perf_counter() - start)
        del result
    return statistics.median(times) / task.shared_by, answer


def peak_bytes(whose: int) -> int:
    return resource.getrusage(whose).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def version_of(engine: str) -> str:
    try:
        return metadata.version(engines.DISTRIBUTIONS.get(engine, engine))
    except metadata.PackageNotFoundError:
        return ""  # It runs from its source folder.


def run_suite(job: Job, engine: str, save: Callable[[Outcome], object]) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, usable_cores()[: job.threads])
    session = engines.start(engine, job.threads, job.megabytes)
    idle_bytes = peak_bytes(resource.RUSAGE_SELF)
    tasks = job.module.tasks(engine, session, job)
    outcome = Outcome(version=version_of(engine), tasks=list(tasks), idle_bytes=idle_bytes)
    for name, task in tasks.items():
        try:
            outcome.seconds[name], outcome.answers[name] = time_task(task, job.runs)
        except Exception as error:
            outcome.errors[name] = f"{type(error).__name__}: {error}".strip().split("\n")[0]
        save(outcome)
    engines.stop(engine, session)
    outcome.peak_bytes = peak_bytes(resource.RUSAGE_SELF)
    if engine == "spark":
        outcome.peak_bytes += peak_bytes(resource.RUSAGE_CHILDREN)
    save(outcome)


def main() -> None:
    job, engine = pickle.load(sys.stdin.buffer)

    def save(result: object) -> None:
        Path(sys.argv[1]).write_bytes(pickle.dumps(result))

    if engine:
        run_suite(job, engine, save)
    else:
        save((job, job.module.prepare(engines.start("duckdb", job.threads), job)))


if __name__ == "__main__":
    main()
