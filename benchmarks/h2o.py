"""The group-by and join questions of h2o's db-benchmark, from Parquet to a result in memory.

Spark's engines and Polars use their DataFrame APIs, and DuckDB uses SQL. falsa makes the group-by
table, of ten million rows at any scale. Its left join table has only ten rows, so the join tables
are made here, in the benchmark's proportions. An answer is checked by its rows and its sums.
"""

from functools import partial
from pathlib import Path

from benchmarks.answers import Expected, summary
from benchmarks.engines import api_of
from benchmarks.job import Job, Task, run_program

TITLE = "h2o group-by and join, on ten million rows of Parquet"
HAS_TOTAL = True
ROWS = 10_000_000
ALL_KEYS = [f"id{number}" for number in range(1, 7)]

# Each question's keys, and its aggregates in SQL that DuckDB and Spark both read.
GROUPS = {
    "sum by id1": (["id1"], ["sum(v1)"]),
    "sum by id1, id2": (["id1", "id2"], ["sum(v1)"]),
    "sum, mean by id3": (["id3"], ["sum(v1)", "avg(v3)"]),
    "three means by id4": (["id4"], ["avg(v1)", "avg(v2)", "avg(v3)"]),
    "three sums by id6": (["id6"], ["sum(v1)", "sum(v2)", "sum(v3)"]),
    "median, deviation by id4, id5": (["id4", "id5"], ["median(v3)", "stddev(v3)"]),
    "max - min by id3": (["id3"], ["max(v1) - min(v2)"]),
    "correlation by id2, id4": (["id2", "id4"], ["pow(corr(v1, v2), 2)"]),
    "sum, count by six keys": (ALL_KEYS, ["sum(v3)", "count(*)"]),
}
TOP_TWO = "largest two by id6"
# Each table's rows, and how many of the three keys it has.
JOIN_TABLES = {"left": (ROWS, 3), "small": (10, 1), "medium": (ROWS // 1000, 2), "big": (ROWS, 3)}
JOINS = {
    "small inner join on integers": ("small", "id1", "inner"),
    "medium inner join on integers": ("medium", "id2", "inner"),
    "medium left join on integers": ("medium", "id2", "left"),
    "medium inner join on strings": ("medium", "id5", "inner"),
    "big inner join on integers": ("big", "id3", "inner"),
}


def make_data(job: Job, folder: Path) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    run_program("falsa", "groupby", f"--path-prefix={folder}", "--data-format=PARQUET")
    next(folder.iterdir()).rename(folder / "groups.parquet")
    random = np.random.default_rng(1)
    pools = [random.permutation(size * 11 // 10) for size in (10, ROWS // 1000, ROWS)]
    for name, (rows, depth) in JOIN_TABLES.items():
        # Each side lacks a tenth of the other's keys.
        own = [pool if name == "left" else pool[::-1] for pool in pools[:depth]]
        own = [pool[: len(pool) * 10 // 11] for pool in own]
        keys = [pa.array(random.permutation(np.resize(each, rows))) for each in own]
        labels = [pc.binary_join_element_wise("id", key.cast("string"), "") for key in keys]
        value = "v1" if name == "left" else "v2"
        names = [*ALL_KEYS[:depth], *ALL_KEYS[3 : 3 + depth], value]
        table = pa.table([*keys, *labels, random.uniform(1, 100, rows).round(6)], names)
        pq.write_table(table, folder / f"{name}.parquet")


def prepare(connection, job: Job) -> dict[str, Expected]:
    job.ensure_data(make_data)
    runs = tasks("duckdb", connection, job).items()
    return {name: Expected(task.answer(task.run())) for name, task in runs}


def duckdb_questions(connection, files):
    for name, file in files.items():
        connection.read_parquet(file).create_view(f"t_{name}")
    texts = {
        name: f"select {', '.join(keys + values)} from t_groups group by all"
        for name, (keys, values) in GROUPS.items()
    }
    texts[TOP_TWO] = "select id6, unnest(max(v3, 2)) from t_groups group by id6"
    for name, (table, key, how) in JOINS.items():
        texts[name] = f"select * from t_left {how} join t_{table} using ({key})"
    return {
        name: partial(lambda text: connection.sql(text).to_arrow_table(), text)
        for name, text in texts.items()
    }


def polars_questions(pl, files):
    tables = {name: pl.scan_parquet(file) for name, file in files.items()}
    frames = {}
    for name, (keys, values) in GROUPS.items():
        aggregates = [pl.sql_expr(value).alias(f"a{at}") for at, value in enumerate(values)]
        frames[name] = tables["groups"].group_by(keys).agg(aggregates)
    frames[TOP_TWO] = tables["groups"].group_by("id6").agg(pl.col("v3").top_k(2)).explode("v3")
    for name, (table, key, how) in JOINS.items():
        frames[name] = tables["left"].join(tables[table], on=key, how=how)
    return {name: frame.collect for name, frame in frames.items()}


def spark_questions(spark, files):
    from pyspark.sql import Window
    from pyspark.sql import functions as F

    # Under ANSI, the correlation of a constant raises.
    spark.conf.set("spark.sql.ansi.enabled", "false")
    tables = {name: spark.read.parquet(file) for name, file in files.items()}
    frames = {
        name: tables["groups"].groupBy(*keys).agg(*map(F.expr, values))
        for name, (keys, values) in GROUPS.items()
    }
    place = F.row_number().over(Window.partitionBy("id6").orderBy(F.desc("v3")))
    frames[TOP_TWO] = (
        tables["groups"].select("id6", "v3", place.alias("n")).where("n <= 2").drop("n")
    )
    for name, (table, key, how) in JOINS.items():
        frames[name] = tables["left"].join(tables[table], key, how)
    return {name: frame.toArrow for name, frame in frames.items()}


def tasks(engine: str, session, job: Job) -> dict[str, Task]:
    files = {path.stem: str(path) for path in job.folder.glob("*.parquet")}
    questions = {"duckdb": duckdb_questions, "polars": polars_questions, "spark": spark_questions}
    return {
        name: Task(run, summary) for name, run in questions[api_of(engine)](session, files).items()
    }
