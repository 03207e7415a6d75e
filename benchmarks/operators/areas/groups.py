"""Aggregation, by the shape of its keys and by its functions."""

from benchmarks.operators.case import Case

TABLES = {"few_rows": "SELECT tiny, code, measure, price FROM t LIMIT 20000"}


def grouped(name, keys, *values, table="t", **others):
    aggregates = ", ".join(f"{value} as a{at}" for at, value in enumerate(values))
    return Case(name, f"select {keys}, {aggregates} from {table} group by {keys}", **others)


def lists_in_polars(pl, tables):
    return tables["t"].group_by("dense").agg(pl.col("tiny"))


def sets_in_polars(pl, tables):
    return tables["t"].group_by("tiny").agg(pl.col("code").unique().len())


def latest_in_polars(pl, tables):
    return tables["t"].group_by("dense").agg(pl.col("measure").get(pl.col("moment").arg_max()))


CASES = [
    Case("no keys", "select sum(tiny), avg(measure), min(day), max(price), count(nullable) from t"),
    grouped("two groups", "flag", "sum(price)", "avg(measure)", "count(*)"),
    grouped("few strings", "category", "sum(dense)", "count(*)"),
    grouped("short strings", "code", "avg(measure)"),
    grouped("millions of long strings", "email", "count(*)"),
    grouped("millions of integers", "sparse", "sum(measure)", "count(*)"),
    grouped("unique ascending integers", "id", "sum(tiny)"),
    grouped("skewed keys", "skewed", "sum(measure)", "max(tiny)"),
    grouped("null keys and values", "nullable, tiny", "sum(nullable)", "count(*)"),
    grouped("double keys", "measure", "count(*)"),
    grouped("decimal keys and sums", "rate", "sum(price)", "min(price)"),
    grouped("mixed keys", "category, day, flag", "sum(dense)"),
    grouped("least and greatest strings", "dense", "min(email)", "max(code)"),
    grouped("medians", "nullable", "median(measure)"),
    grouped("deviations", "day", "stddev(measure)", "variance(dense)"),
    grouped("distinct counts", "tiny", "count(distinct dense)"),
    grouped("a small input", "code", "sum(price)", "avg(measure)", table="few_rows"),
    Case("one median", "select median(measure) from t"),
    Case("distinct rows", "select distinct code, tiny from t"),
    Case("count of distinct strings", "select count(distinct email) from t"),
    Case("two distinct counts", "select count(distinct code), count(distinct sparse) from t"),
    Case(
        "rollup",
        "select category, tiny, day, sum(dense) from t group by rollup (category, tiny, day)",
        polars=False,
    ),
    Case(
        "max_by",
        "select dense, max_by(measure, moment) from t group by dense",
        polars=latest_in_polars,
    ),
    Case(
        "collect_list",
        "select dense, collect_list(tiny) from t group by dense",
        "select dense, list(tiny) from t group by dense",
        lists_in_polars,
    ),
    Case(
        "collect_set",
        "select tiny, size(collect_set(code)) from t group by tiny",
        "select tiny, len(list(distinct code)) from t group by tiny",
        sets_in_polars,
    ),
]
