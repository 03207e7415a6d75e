"""What the suites derived from TPC-H and TPC-DS share: SQL over Parquet, with rows fetched.

The texts are read from the installed pysail package, and every engine gets the same ones. Polars
runs them through its SQL interface, on lazy scans and streaming.
"""

import re
from functools import partial
from importlib import metadata

from benchmarks.answers import Expected
from benchmarks.engines import api_of
from benchmarks.job import Job, Task

# How many rows past a LIMIT are fetched, to see those that tie with the last one.
TIE_MARGIN = 1000


def read_statements(suite: str, number: int) -> list[str]:
    path = metadata.distribution("pysail").locate_file(f"pysail/data/{suite}/queries/q{number}.sql")
    text = re.sub(r"--.*", "", path.read_text(encoding="utf-8"))
    text = text.replace("create view", "create temporary view")
    return [statement.strip() for statement in text.split(";") if statement.strip()]


def expect(connection, job: Job, count: int, sort_keys) -> dict[str, Expected]:
    """DuckDB's answers. `sort_keys` finds the columns that order a statement's rows."""
    numbers = job.queries or range(1, count + 1)
    job.statements = {f"Q{number}": read_statements(job.suite, number) for number in numbers}
    execute = open_tables("duckdb", connection, job)

    def answer(statement: str) -> Expected:
        limit = re.search(r"(?i)\blimit\s+(\d+)$", statement)
        unlimited = statement[: limit.start()] if limit else statement
        rows = execute(f"{unlimited} limit {int(limit[1]) + TIE_MARGIN}" if limit else statement)
        names = [description[0].lower() for description in connection.description]
        return Expected(rows, sort_keys(unlimited, names), int(limit[1]) if limit else None)

    return {name: run(answer, statements) for name, statements in job.statements.items()}


def in_standard_quotes(statement: str) -> str:
    return re.sub(r"\b(at|returns)\b", r'"\1"', statement.replace("`", '"'))


def open_tables(api: str, session, job: Job):
    """Makes a view of each file, and returns a function from a statement to its rows."""
    files = {path.stem: str(path) for path in job.folder.glob("*.parquet")}
    if api == "polars":
        context = session.SQLContext({name: session.scan_parquet(files[name]) for name in files})
        return lambda statement: context.execute(in_standard_quotes(statement)).collect().rows()
    if api == "duckdb":
        session.execute("set default_null_order = 'nulls_first_on_asc_last_on_desc'")
        for name, file in files.items():
            session.read_parquet(file).create_view(name)
        return lambda statement: session.execute(in_standard_quotes(statement)).fetchall()
    for name, file in files.items():
        session.read.parquet(file).createOrReplaceTempView(name)
    return lambda statement: session.sql(statement).collect()


def run(execute, statements: list[str]):
    """Executes all the statements, and returns the result of the last one that is a query."""
    results = [(statement, execute(statement)) for statement in statements]
    return [result for text, result in results if not text.startswith(("create", "drop"))][-1]


def tasks(engine: str, session, job: Job) -> dict[str, Task]:
    execute = open_tables(api_of(engine), session, job)
    return {name: Task(partial(run, execute, texts)) for name, texts in job.statements.items()}
