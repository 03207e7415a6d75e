"""Queries whose time is all fixed cost, in each engine's DataFrame API.

As a program, given an engine and a number of threads, it prints the result of the first query.
"""

import sys

from benchmarks import engines

ROWS = [("a", 1), ("b", 2), ("a", 3), ("c", 4), ("b", 5)]
CHAIN_LENGTH = 200


def five_rows(api: str, session):
    """Makes a frame of five rows, then filters, groups, sorts and collects it."""
    if api == "polars":
        frame = session.LazyFrame(ROWS, schema=["key", "value"], orient="row")
        kept = frame.filter(session.col("value") > 1)
        totals = kept.group_by("key").agg(session.sum("value"))
        return totals.sort("key").collect(engine="in-memory").rows()
    if api == "duckdb":
        from duckdb import ConstantExpression

        frame = session.values(*(tuple(map(ConstantExpression, row)) for row in ROWS))
        key, value = (f'"{name}"' for name in frame.columns)
        return frame.filter(f"{value} > 1").aggregate(f"{key}, sum({value})").order(key).fetchall()
    from pyspark.sql import functions as F

    kept = session.createDataFrame(ROWS, ["key", "value"]).filter(F.col("value") > 1)
    return kept.groupBy("key").agg(F.sum("value")).sort("key").collect()


def column_chain(api: str, session):
    """Adds columns to five rows one call at a time, each computed from the first, and collects."""
    steps = range(CHAIN_LENGTH)
    if api == "polars":
        frame = session.LazyFrame({"id": range(5)})
        for step in steps:
            frame = frame.with_columns((session.col("id") + step).alias(f"c{step}"))
        return frame.collect(engine="in-memory").rows()
    if api == "duckdb":
        frame = session.sql("FROM range(5) AS numbers(id)")
        for step in steps:
            frame = frame.project(f"*, id + {step} AS c{step}")
        return frame.fetchall()
    from pyspark.sql import functions as F

    frame = session.range(5)
    for step in steps:
        frame = frame.withColumn(f"c{step}", F.col("id") + step)
    return frame.collect()


def print_first_result(engine: str, threads: int) -> None:
    session = engines.start(engine, threads)
    print([tuple(row) for row in five_rows(engines.api_of(engine), session)], flush=True)
    engines.stop(engine, session)


if __name__ == "__main__":
    print_first_result(sys.argv[1], int(sys.argv[2]))
