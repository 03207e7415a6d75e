"""The functions that are not plain calls: columns, literals, branches, sort keys and the like."""

from __future__ import annotations

from firesteel._native import Expression
from firesteel.sql.arguments import checked
from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import column_or_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firesteel.sql.column import ColumnOrName
    from firesteel.sql.dataframe import DataFrame

__all__ = [
    "asc",
    "asc_nulls_first",
    "asc_nulls_last",
    "broadcast",
    "call_function",
    "col",
    "column",
    "countDistinct",
    "count_distinct",
    "desc",
    "desc_nulls_first",
    "desc_nulls_last",
    "expr",
    "grouping",
    "grouping_id",
    "lit",
    "log",
    "sumDistinct",
    "sum_distinct",
    "when",
]


def col(col: str) -> Column:
    """The column of this name. A dot reaches into a struct or an alias, and `*` is every column."""
    return Column(Expression.column(checked("col", col, str)))


column = col


def lit(col: Any) -> Column:
    """A Python value as a constant column. A list becomes an array."""
    return col if isinstance(col, Column) else Column(value_expression(col))


def expr(str: str) -> Column:
    """The column that a SQL expression stands for."""
    from firesteel.sql.session import SparkSession

    session = SparkSession.getActiveSession()
    return Column(Expression.parse(session._engine.substitute(str) if session else str))


def when(condition: Column, value: Any) -> Column:
    """`value` where `condition` is true. Go on with `.when` and `.otherwise`; the rest is null."""
    test = column_expression(checked("condition", condition, Column))
    return Column(Expression.case(test, value_expression(value)))


def call_function(funcName: str, *cols: ColumnOrName) -> Column:
    """A call of the SQL function of this name."""
    return call(funcName, *map(column_expression, cols))


def log(arg1: ColumnOrName | float, arg2: ColumnOrName | None = None) -> Column:
    """The natural logarithm of one column, or the logarithm of the second to the first as base."""
    if arg2 is None:
        return call("ln", column_expression(arg1))
    return call("log", column_or_value(arg1), column_expression(arg2))


def count_distinct(col: ColumnOrName, *cols: ColumnOrName) -> Column:
    """How many different values, or combinations of values, have no null in them."""
    return call("count", *map(column_expression, (col, *cols)), distinct=True)


countDistinct = count_distinct


def sum_distinct(col: ColumnOrName) -> Column:
    """The sum of the different values."""
    return call("sum", column_expression(col), distinct=True)


sumDistinct = sum_distinct


def broadcast(df: DataFrame) -> DataFrame:
    """The same rows. The hint is not needed, since every thread shares a join's smaller side."""
    from firesteel.sql.dataframe import DataFrame

    return checked("df", df, DataFrame)


def asc(col: ColumnOrName) -> Column:
    """An ascending sort key, with nulls first."""
    return Column(column_expression(col)).asc()


def asc_nulls_first(col: ColumnOrName) -> Column:
    """An ascending sort key, with nulls first."""
    return asc(col)


def asc_nulls_last(col: ColumnOrName) -> Column:
    """An ascending sort key, with nulls last."""
    return Column(column_expression(col)).asc_nulls_last()


def desc(col: ColumnOrName) -> Column:
    """A descending sort key, with nulls last."""
    return Column(column_expression(col)).desc()


def desc_nulls_first(col: ColumnOrName) -> Column:
    """A descending sort key, with nulls first."""
    return Column(column_expression(col)).desc_nulls_first()


def desc_nulls_last(col: ColumnOrName) -> Column:
    """A descending sort key, with nulls last."""
    return desc(col)


def grouping(col: ColumnOrName) -> Column:
    """After `rollup`, `cube` or `groupingSets`: 0 if the row is grouped by `col`, and else 1."""
    return call("grouping", column_expression(col))


def grouping_id(*cols: ColumnOrName) -> Column:
    """A number whose bits are `grouping` of each key. If given, `cols` must be all the keys."""
    return call("grouping_id", *map(column_expression, cols))
