"""The aggregate functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import optional, value_or_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from firesteel.sql.column import ColumnOrName

__all__ = [
    "any_value",
    "approxCountDistinct",
    "approx_count_distinct",
    "array_agg",
    "avg",
    "bit_and",
    "bit_or",
    "bit_xor",
    "bool_and",
    "bool_or",
    "collect_list",
    "collect_set",
    "collect_union",
    "corr",
    "count",
    "count_if",
    "covar_pop",
    "covar_samp",
    "every",
    "first",
    "first_value",
    "kurtosis",
    "last",
    "last_value",
    "listagg",
    "max",
    "max_by",
    "mean",
    "median",
    "min",
    "min_by",
    "mode",
    "percentile",
    "product",
    "regr_avgx",
    "regr_avgy",
    "regr_count",
    "regr_intercept",
    "regr_r2",
    "regr_slope",
    "regr_sxx",
    "regr_sxy",
    "regr_syy",
    "skewness",
    "some",
    "std",
    "stddev",
    "stddev_pop",
    "stddev_samp",
    "string_agg",
    "sum",
    "try_avg",
    "try_sum",
    "var_pop",
    "var_samp",
    "variance",
    "vector_avg",
    "vector_sum",
]


def any_value(col: ColumnOrName, ignoreNulls: bool | Column | None = None) -> Column:
    """The value in the first row, or in the first where it is not null.

    In SQL, `first(7)` gives `7`.
    """
    return call(
        "any_value",
        column_expression(col),
        *optional(ignoreNulls=(value_expression, ignoreNulls)),
    )


def approxCountDistinct(col: ColumnOrName, rsd: float | None = None) -> Column:
    """About how many distinct values there are, with a relative deviation of 0.05 or `rsd`.

    In SQL, `approx_count_distinct('a')` gives `1`.
    """
    return call(
        "approx_count_distinct",
        column_expression(col),
        *optional(rsd=(value_expression, rsd)),
    )


def approx_count_distinct(col: ColumnOrName, rsd: float | None = None) -> Column:
    """About how many distinct values there are, with a relative deviation of 0.05 or `rsd`.

    In SQL, `approx_count_distinct('a')` gives `1`.
    """
    return call(
        "approx_count_distinct",
        column_expression(col),
        *optional(rsd=(value_expression, rsd)),
    )


def array_agg(col: ColumnOrName) -> Column:
    """The values that are not null, as an array in the order of their rows.

    In SQL, `collect_list(1)` gives `[1]`.
    """
    return call("array_agg", column_expression(col))


def avg(col: ColumnOrName) -> Column:
    """The mean of the values that are not null.

    In SQL, `avg(1.5)` gives `1.50000`.
    """
    return call("avg", column_expression(col))


def bit_and(col: ColumnOrName) -> Column:
    """The bits that are set in every value.

    In SQL, `bit_and(5)` gives `5`.
    """
    return call("bit_and", column_expression(col))


def bit_or(col: ColumnOrName) -> Column:
    """The bits that are set in some value.

    In SQL, `bit_or(5)` gives `5`.
    """
    return call("bit_or", column_expression(col))


def bit_xor(col: ColumnOrName) -> Column:
    """The bits that are set in an odd number of values.

    In SQL, `bit_xor(5)` gives `5`.
    """
    return call("bit_xor", column_expression(col))


def bool_and(col: ColumnOrName) -> Column:
    """Whether all values that are not null are true.

    In SQL, `bool_and(1 < 2)` gives `true`.
    """
    return call("bool_and", column_expression(col))


def bool_or(col: ColumnOrName) -> Column:
    """Whether any value is true.

    In SQL, `bool_or(2 < 1)` gives `false`.
    """
    return call("bool_or", column_expression(col))


def collect_list(col: ColumnOrName) -> Column:
    """The values that are not null, as an array in the order of their rows.

    In SQL, `collect_list(1)` gives `[1]`.
    """
    return call("collect_list", column_expression(col))


def collect_set(col: ColumnOrName) -> Column:
    """The distinct values that are not null, as an array.

    In SQL, `collect_set('a')` gives `[a]`.
    """
    return call("collect_set", column_expression(col))


def collect_union(col: ColumnOrName) -> Column:
    """The distinct elements of the arrays that are not null, as an array.

    In SQL, `collect_union(array(1, 1, NULL))` gives `[1]`.
    """
    return call("collect_union", column_expression(col))


def corr(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """Pearson's correlation of pairs, which is null if either side is constant.

    In SQL, `corr(1, 2) IS NULL` gives `true`.
    """
    return call("corr", column_expression(col1), column_expression(col2))


def count(col: ColumnOrName) -> Column:
    """The number of rows in which no argument is null.

    In SQL, `count(1)` gives `1`.
    """
    return call("count", column_expression(col))


def count_if(col: ColumnOrName) -> Column:
    """The number of rows in which the argument is true.

    In SQL, `count_if(2 < 1)` gives `0`.
    """
    return call("count_if", column_expression(col))


def covar_pop(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The covariance of a population of pairs.

    In SQL, `covar_pop(1, 2)` gives `0.0`.
    """
    return call("covar_pop", column_expression(col1), column_expression(col2))


def covar_samp(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The covariance of a sample of pairs, which is null for one pair.

    In SQL, `covar_samp(1, 2) IS NULL` gives `true`.
    """
    return call("covar_samp", column_expression(col1), column_expression(col2))


def every(col: ColumnOrName) -> Column:
    """Whether all values that are not null are true.

    In SQL, `bool_and(1 < 2)` gives `true`.
    """
    return call("every", column_expression(col))


def first(col: ColumnOrName, ignorenulls: bool = False) -> Column:
    """The value in the first row, or in the first where it is not null.

    In SQL, `first(7)` gives `7`.
    """
    return call("first", column_expression(col), value_expression(ignorenulls))


def first_value(col: ColumnOrName, ignoreNulls: bool | Column | None = None) -> Column:
    """The value in the first row, or in the first where it is not null.

    In SQL, `first(7)` gives `7`.
    """
    return call(
        "first_value",
        column_expression(col),
        *optional(ignoreNulls=(value_expression, ignoreNulls)),
    )


def kurtosis(col: ColumnOrName) -> Column:
    """The excess kurtosis of a population, which is null if all values are equal.

    In SQL, `kurtosis(1) IS NULL` gives `true`.
    """
    return call("kurtosis", column_expression(col))


def last(col: ColumnOrName, ignorenulls: bool = False) -> Column:
    """The value in the last row, or in the last where it is not null.

    In SQL, `last(7, true)` gives `7`.
    """
    return call("last", column_expression(col), value_expression(ignorenulls))


def last_value(col: ColumnOrName, ignoreNulls: bool | Column | None = None) -> Column:
    """The value in the last row, or in the last where it is not null.

    In SQL, `last(7, true)` gives `7`.
    """
    return call(
        "last_value",
        column_expression(col),
        *optional(ignoreNulls=(value_expression, ignoreNulls)),
    )


def listagg(col: ColumnOrName, delimiter: Column | str | bytes | None = None) -> Column:
    """The values that are not null, joined by a delimiter.

    In SQL, `listagg('a', ',')` gives `a`.
    """
    return call(
        "listagg",
        column_expression(col),
        *optional(delimiter=(value_expression, delimiter)),
    )


def max(col: ColumnOrName) -> Column:
    """The greatest value that is not null.

    In SQL, `max(3)` gives `3`.
    """
    return call("max", column_expression(col))


def max_by(col: ColumnOrName, ord: ColumnOrName, k: int | None = None) -> Column:
    """The value in the row where the second argument is greatest.

    In SQL, `max_by('a', 1)` gives `a`.
    """
    return call(
        "max_by",
        column_expression(col),
        column_expression(ord),
        *optional(k=(value_expression, k)),
    )


def mean(col: ColumnOrName) -> Column:
    """The mean of the values that are not null.

    In SQL, `avg(1.5)` gives `1.50000`.
    """
    return call("avg", column_expression(col))


def median(col: ColumnOrName) -> Column:
    """The middle value, or the mean of the middle two.

    In SQL, `median(4)` gives `4.0`.
    """
    return call("median", column_expression(col))


def min(col: ColumnOrName) -> Column:
    """The least value that is not null.

    In SQL, `min('a')` gives `a`.
    """
    return call("min", column_expression(col))


def min_by(col: ColumnOrName, ord: ColumnOrName, k: int | None = None) -> Column:
    """The value in the row where the second argument is least.

    In SQL, `min_by('a', 1)` gives `a`.
    """
    return call(
        "min_by",
        column_expression(col),
        column_expression(ord),
        *optional(k=(value_expression, k)),
    )


def mode(col: ColumnOrName, deterministic: bool = False) -> Column:
    """The most frequent value, and the least of those that tie.

    In SQL, `mode('a')` gives `a`.
    """
    return call("mode", column_expression(col), value_expression(deterministic))


def percentile(
    col: ColumnOrName,
    percentage: Column | float | Sequence[float],
    frequency: Column | int = 1,
) -> Column:
    """The value at a fraction of the way through the sorted values, interpolated.

    In SQL, `percentile(4, array(0.25, 0.5))` gives `[4.0, 4.0]`.
    """
    return call(
        "percentile",
        column_expression(col),
        value_or_array(percentage),
        value_expression(frequency),
    )


def product(col: ColumnOrName) -> Column:
    """The product of the values, as a double.

    In SQL, `product(3)` gives `3.0`.
    """
    return call("product", column_expression(col))


def regr_avgx(y: ColumnOrName, x: ColumnOrName) -> Column:
    """The mean of `x` in the pairs.

    In SQL, `regr_avgx(1, 2)` gives `2.0`.
    """
    return call("regr_avgx", column_expression(y), column_expression(x))


def regr_avgy(y: ColumnOrName, x: ColumnOrName) -> Column:
    """The mean of `y` in the pairs.

    In SQL, `regr_avgy(1, 2)` gives `1.0`.
    """
    return call("regr_avgy", column_expression(y), column_expression(x))


def regr_count(y: ColumnOrName, x: ColumnOrName) -> Column:
    """The number of pairs without a null.

    In SQL, `regr_count(1, 2)` gives `1`.
    """
    return call("regr_count", column_expression(y), column_expression(x))


def regr_intercept(y: ColumnOrName, x: ColumnOrName) -> Column:
    """The line's `y` where `x` is zero.

    In SQL, `regr_intercept(1, 2)` gives `NULL`.
    """
    return call("regr_intercept", column_expression(y), column_expression(x))


def regr_r2(y: ColumnOrName, x: ColumnOrName) -> Column:
    """The share of the variance of `y` that the line explains.

    In SQL, `regr_r2(1, 2)` gives `NULL`.
    """
    return call("regr_r2", column_expression(y), column_expression(x))


def regr_slope(y: ColumnOrName, x: ColumnOrName) -> Column:
    """The slope of the line, which is null if `x` is constant.

    In SQL, `regr_slope(1, 2)` gives `NULL`.
    """
    return call("regr_slope", column_expression(y), column_expression(x))


def regr_sxx(y: ColumnOrName, x: ColumnOrName) -> Column:
    """The sum of the squared deviations of `x`.

    In SQL, `regr_sxx(1, 2)` gives `0.0`.
    """
    return call("regr_sxx", column_expression(y), column_expression(x))


def regr_sxy(y: ColumnOrName, x: ColumnOrName) -> Column:
    """The sum of the products of the deviations of `y` and `x`.

    In SQL, `regr_sxy(1, 2)` gives `0.0`.
    """
    return call("regr_sxy", column_expression(y), column_expression(x))


def regr_syy(y: ColumnOrName, x: ColumnOrName) -> Column:
    """The sum of the squared deviations of `y`.

    In SQL, `regr_syy(1, 2)` gives `0.0`.
    """
    return call("regr_syy", column_expression(y), column_expression(x))


def skewness(col: ColumnOrName) -> Column:
    """The skewness of a population, which is null if all values are equal.

    In SQL, `skewness(1) IS NULL` gives `true`.
    """
    return call("skewness", column_expression(col))


def some(col: ColumnOrName) -> Column:
    """Whether any value is true.

    In SQL, `bool_or(2 < 1)` gives `false`.
    """
    return call("some", column_expression(col))


def std(col: ColumnOrName) -> Column:
    """The standard deviation of a sample, which is null for one value.

    In SQL, `stddev_samp(1) IS NULL` gives `true`.
    """
    return call("std", column_expression(col))


def stddev(col: ColumnOrName) -> Column:
    """The standard deviation of a sample, which is null for one value.

    In SQL, `stddev_samp(1) IS NULL` gives `true`.
    """
    return call("stddev", column_expression(col))


def stddev_pop(col: ColumnOrName) -> Column:
    """The standard deviation of a population.

    In SQL, `stddev_pop(1)` gives `0.0`.
    """
    return call("stddev_pop", column_expression(col))


def stddev_samp(col: ColumnOrName) -> Column:
    """The standard deviation of a sample, which is null for one value.

    In SQL, `stddev_samp(1) IS NULL` gives `true`.
    """
    return call("stddev_samp", column_expression(col))


def string_agg(col: ColumnOrName, delimiter: Column | str | bytes | None = None) -> Column:
    """The values that are not null, joined by a delimiter.

    In SQL, `listagg('a', ',')` gives `a`.
    """
    return call(
        "string_agg",
        column_expression(col),
        *optional(delimiter=(value_expression, delimiter)),
    )


def sum(col: ColumnOrName) -> Column:
    """The sum of the values that are not null.

    In SQL, `sum(1.5)` gives `1.5`.
    """
    return call("sum", column_expression(col))


def try_avg(col: ColumnOrName) -> Column:
    """Like `avg`, but null if the sum overflows.

    In SQL, `try_avg(2)` gives `2.0`.
    """
    return call("try_avg", column_expression(col))


def try_sum(col: ColumnOrName) -> Column:
    """Like `sum`, but null if the sum overflows.

    In SQL, `try_sum(2)` gives `2`.
    """
    return call("try_sum", column_expression(col))


def var_pop(col: ColumnOrName) -> Column:
    """The variance of a population.

    In SQL, `var_pop(1)` gives `0.0`.
    """
    return call("var_pop", column_expression(col))


def var_samp(col: ColumnOrName) -> Column:
    """The variance of a sample, which is null for one value.

    In SQL, `var_samp(1) IS NULL` gives `true`.
    """
    return call("var_samp", column_expression(col))


def variance(col: ColumnOrName) -> Column:
    """The variance of a sample, which is null for one value.

    In SQL, `var_samp(1) IS NULL` gives `true`.
    """
    return call("variance", column_expression(col))


def vector_avg(col: ColumnOrName) -> Column:
    """The mean at each position of the arrays of floats that have no null.

    In SQL, `vector_avg(array(1F, 2F))` gives `[1.0, 2.0]`.
    """
    return call("vector_avg", column_expression(col))


def vector_sum(col: ColumnOrName) -> Column:
    """The sum at each position of the arrays of floats that have no null.

    In SQL, `vector_sum(array(1F, 2F))` gives `[1.0, 2.0]`.
    """
    return call("vector_sum", column_expression(col))
