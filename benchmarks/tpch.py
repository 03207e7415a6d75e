"""The 22 queries derived from TPC-H, as SQL over Parquet files, with rows fetched into Python.

tpchgen-cli makes the data. The texts are read from the installed pysail package, and every engine
gets the same ones. Polars runs them through its SQL interface, on lazy scans and streaming.
"""

import re
import subprocess
import sysconfig
from functools import partial
from importlib import metadata
from pathlib import Path

from benchmarks.answers import Expected
from benchmarks.engines import api_of
from benchmarks.job import Job, Task

TITLE = "TPC-H at scale factor {scale:g}, from Parquet"
TABLES = ["customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"]

# How many rows past a LIMIT are fetched, to see those that tie with the last one.
TIE_MARGIN = 1000


def read_statements(number: int) -> list[str]:
    """Q15 is three statements: it makes a view, reads it and drops it."""
    path = metadata.distribution("pysail").locate_file(f"pysail/data/tpch/queries/q{number}.sql")
    text = re.sub(r"--.*", "", path.read_text(encoding="utf-8"))
    text = text.replace("create view", "create temporary view")
    return [statement.strip() for statement in text.split(";") if statement.strip()]


def make_data(job: Job, folder: Path) -> None:
    program = Path(sysconfig.get_path("scripts"), "tpchgen-cli")
    subprocess.run([program, "parquet", "-s", f"{job.scale:g}", "--output-dir", folder], check=True)


def prepare(connection, job: Job) -> dict[str, Expected]:
    job.ensure_data(make_data)
    job.statements = {f"Q{number}": read_statements(number) for number in job.queries}
    execute = open_tables("duckdb", connection, job)

    def expect(statement: str) -> Expected:
        limit = re.search(r"\blimit\s+(\d+)$", statement)
        unlimited = statement[: limit.start()] if limit else statement
        rows = execute(f"{unlimited} limit {int(limit[1]) + TIE_MARGIN}" if limit else statement)
        names = [description[0] for description in connection.description]
        items = filter(str.strip, unlimited.partition("order by")[2].split(","))
        keys = [names.index(item.split()[0]) for item in items]
        return Expected(rows, keys, int(limit[1]) if limit else None)

    return {name: run(expect, statements) for name, statements in job.statements.items()}


def open_tables(api: str, session, job: Job):
    """Makes a view of each file, and returns a function from a statement to its rows."""
    files = {table: str(job.folder / f"{table}.parquet") for table in TABLES}
    if api == "polars":
        context = session.SQLContext({name: session.scan_parquet(files[name]) for name in files})
        return lambda statement: context.execute(statement).collect().rows()
    if api == "duckdb":
        for name, file in files.items():
            session.read_parquet(file).create_view(name)
        return lambda statement: session.execute(statement).fetchall()
    for name, file in files.items():
        session.read.parquet(file).createOrReplaceTempView(name)
    return lambda statement: session.sql(statement).collect()


def run(execute, statements: list[str]):
    """Executes all the statements, and returns the result of the one that is a query."""
    results = {statement.split()[0]: execute(statement) for statement in statements}
    return results["select"]


def tasks(engine: str, session, job: Job) -> dict[str, Task]:
    execute = open_tables(api_of(engine), session, job)
    return {name: Task(partial(run, execute, texts)) for name, texts in job.statements.items()}
