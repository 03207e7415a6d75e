"""Fixed costs: a tiny query, a long chain of calls, and a new process up to its first result."""

import ast
import subprocess
import sys
from functools import partial

from benchmarks.answers import Expected
from benchmarks.engines import api_of
from benchmarks.job import Job, Rows, Task
from benchmarks.small_queries import CHAIN_LENGTH, column_chain, five_rows

TITLE = "Latency"


class NewProcess:
    """Runs a process until it prints its rows. Its exit is awaited later, off the clock."""

    def __init__(self, engine: str, threads: int) -> None:
        command = [sys.executable, "-m", "benchmarks.small_queries", engine, str(threads)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.printed = self.process.stdout.readline()

    def __del__(self) -> None:
        self.process.communicate()

    def rows(self) -> Rows:
        return ast.literal_eval(self.printed)


def prepare(connection, job: Job) -> dict[str, Expected]:
    runs = tasks("duckdb", connection, job).items()
    return {name: Expected(task.answer(task.run()), keys=[0]) for name, task in runs}


def tasks(engine: str, session, job: Job) -> dict[str, Task]:
    api = api_of(engine)
    return {
        "Five rows: create, filter, group, sort, collect": Task(partial(five_rows, api, session)),
        f"{CHAIN_LENGTH} withColumn calls, then collect": Task(partial(column_chain, api, session)),
        "New process to the five rows' result": Task(
            partial(NewProcess, engine, job.threads), NewProcess.rows
        ),
    }
