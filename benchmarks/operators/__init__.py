"""Single operators and functions, each on one seeded table, from Parquet to a result in memory.

Each file in `areas` has a list `CASES`, written with `case.py` against the table `t` of
`tables.py`. It may also have `TABLES`: more tables, each a name and a DuckDB query that can read
`t` and `$rows`. `--only WORD...` keeps the cases whose "area: name" contains one of the words.
"""

import pkgutil
from functools import partial
from importlib import import_module
from types import ModuleType

from benchmarks.answers import Expected
from benchmarks.engines import api_of
from benchmarks.job import Job, Task
from benchmarks.operators import areas, tables
from benchmarks.operators.case import Case
from benchmarks.operators.digest import digest

TITLE = "Operators and functions, on {scale:g} times five million rows of Parquet"


def all_areas() -> dict[str, ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(areas.__path__)]
    return {name: import_module(f"{areas.__name__}.{name}") for name in names}


def chosen_cases(job: Job) -> dict[str, Case]:
    cases = {
        f"{area}: {case.name}": case
        for area, module in all_areas().items()
        for case in module.CASES
    }
    words = job.only or [""]
    return {name: case for name, case in cases.items() if any(word in name for word in words)}


def prepare(connection, job: Job) -> dict[str, Expected]:
    job.ensure_data(tables.make_data)
    for module in all_areas().values():
        for name, query in getattr(module, "TABLES", {}).items():
            tables.ensure_table(job, name, query)
    runs = tasks("duckdb", connection, job).items()
    return {name: Expected(task.answer(task.run())) for name, task in runs}


def duckdb_runs(connection, files, cases):
    connection.execute("set default_null_order = 'nulls_first_on_asc_last_on_desc'")
    connection.execute("set TimeZone = 'UTC'")
    for name, file in files.items():
        connection.read_parquet(file).create_view(name)

    def run(case):
        return connection.sql(case.duckdb or case.sql).to_arrow_table()

    return {name: partial(run, case) for name, case in cases.items()}


def polars_runs(pl, files, cases):
    frames = {name: pl.scan_parquet(file) for name, file in files.items()}
    context = pl.SQLContext(frames)

    def run(case):
        if callable(case.polars):
            return case.polars(pl, frames).collect()
        return context.execute(case.polars or case.sql).collect()

    return {name: partial(run, case) for name, case in cases.items() if case.polars is not False}


def spark_runs(spark, files, cases):
    from pyspark.sql import functions as F

    spark.conf.set("spark.sql.session.timeZone", "UTC")
    frames = {name: spark.read.parquet(file) for name, file in files.items()}
    for name, frame in frames.items():
        frame.createOrReplaceTempView(name)

    def run(case):
        return (case.frame(F, frames) if case.frame else spark.sql(case.sql)).toArrow()

    return {name: partial(run, case) for name, case in cases.items()}


def tasks(engine: str, session, job: Job) -> dict[str, Task]:
    files = {path.stem: str(path) for path in job.folder.glob("*.parquet")}
    cases = chosen_cases(job)
    runs = {"duckdb": duckdb_runs, "polars": polars_runs, "spark": spark_runs}[api_of(engine)]
    return {
        name: Task(run, partial(digest, ordered_by=cases[name].ordered_by))
        for name, run in runs(session, files, cases).items()
    }
