"""How a case is declared: Spark's SQL, and what the other engines need where they differ."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

PolarsForm = str | Callable[..., Any] | Literal[False] | None


@dataclass
class Case:
    """A query, all of whose rows are fetched as Arrow.

    `duckdb` and `polars` default to the same SQL. `polars` may be `lambda pl, tables: LazyFrame`,
    or False if Polars lacks the feature. With `frame`, a `lambda F, tables: DataFrame`, Spark's
    engines run that instead of the SQL. `ordered_by` is the position of a column whose order is
    checked too.
    """

    name: str
    sql: str
    duckdb: str | None = None
    polars: PolarsForm = None
    frame: Callable[..., Any] | None = None
    ordered_by: int | None = None


def expression(
    name: str,
    sql: str,
    duckdb: str | None = None,
    polars: PolarsForm = None,
    frame: Callable[..., Any] | None = None,
    by: str = "max",
) -> Case:
    """An expression of each row of `t`, reduced by the aggregate `by`.

    `polars` may be `lambda pl: Expr`, and `frame` is `lambda F: Column`.
    """

    def query(text):
        return text and f"select {by}({text}) from t"

    def in_polars(pl, tables):
        return tables["t"].select(getattr(polars(pl), by)())

    def in_spark(F, tables):
        return tables["t"].select(getattr(F, by)(frame(F)))

    other = in_polars if callable(polars) else query(polars)
    return Case(name, query(sql), query(duckdb), other, frame and in_spark)


def condition(name: str, sql: str, duckdb: str | None = None, polars: PolarsForm = None) -> Case:
    """The number of rows of `t` that meet a condition. `polars` may be `lambda pl: Expr`."""

    def query(text):
        return text and f"select count(*) from t where {text}"

    def in_polars(pl, tables):
        return tables["t"].filter(polars(pl)).select(pl.len())

    return Case(name, query(sql), query(duckdb), in_polars if callable(polars) else query(polars))
