"""The sketch functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import optional, value_or_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from firesteel.sql.column import ColumnOrName

__all__ = [
    "approx_percentile",
    "bitmap_and_agg",
    "bitmap_bit_position",
    "bitmap_bucket_number",
    "bitmap_construct_agg",
    "bitmap_count",
    "bitmap_or_agg",
    "histogram_numeric",
    "hll_sketch_agg",
    "hll_sketch_estimate",
    "hll_union",
    "hll_union_agg",
    "kll_merge_agg_bigint",
    "kll_merge_agg_double",
    "kll_merge_agg_float",
    "kll_sketch_agg_bigint",
    "kll_sketch_agg_double",
    "kll_sketch_agg_float",
    "kll_sketch_get_n_bigint",
    "kll_sketch_get_n_double",
    "kll_sketch_get_n_float",
    "kll_sketch_get_quantile_bigint",
    "kll_sketch_get_quantile_double",
    "kll_sketch_get_quantile_float",
    "kll_sketch_get_rank_bigint",
    "kll_sketch_get_rank_double",
    "kll_sketch_get_rank_float",
    "kll_sketch_merge_bigint",
    "kll_sketch_merge_double",
    "kll_sketch_merge_float",
    "kll_sketch_to_string_bigint",
    "kll_sketch_to_string_double",
    "kll_sketch_to_string_float",
    "percentile_approx",
    "theta_difference",
    "theta_intersection",
    "theta_intersection_agg",
    "theta_sketch_agg",
    "theta_sketch_estimate",
    "theta_union",
    "theta_union_agg",
    "tuple_difference_double",
    "tuple_difference_integer",
    "tuple_difference_theta_double",
    "tuple_difference_theta_integer",
    "tuple_intersection_agg_double",
    "tuple_intersection_agg_integer",
    "tuple_intersection_double",
    "tuple_intersection_integer",
    "tuple_intersection_theta_double",
    "tuple_intersection_theta_integer",
    "tuple_sketch_agg_double",
    "tuple_sketch_agg_integer",
    "tuple_sketch_estimate_double",
    "tuple_sketch_estimate_integer",
    "tuple_sketch_summary_double",
    "tuple_sketch_summary_integer",
    "tuple_sketch_theta_double",
    "tuple_sketch_theta_integer",
    "tuple_union_agg_double",
    "tuple_union_agg_integer",
    "tuple_union_double",
    "tuple_union_integer",
    "tuple_union_theta_double",
    "tuple_union_theta_integer",
]


def approx_percentile(
    col: ColumnOrName,
    percentage: Column | float | Sequence[float],
    accuracy: Column | int = 10000,
) -> Column:
    """A value whose rank is at a fraction of the values, give or take `1 / accuracy`.

    In SQL, `percentile_approx(4, 0.5)` gives `4`.
    """
    return call(
        "approx_percentile",
        column_expression(col),
        value_or_array(percentage),
        value_expression(accuracy),
    )


def bitmap_and_agg(col: ColumnOrName) -> Column:
    """The bitmap of the bits that are set in all of the bitmaps.

    In SQL, `bitmap_count(bitmap_and_agg(X'03'))` gives `2`.
    """
    return call("bitmap_and_agg", column_expression(col))


def bitmap_bit_position(col: ColumnOrName) -> Column:
    """Which bit of its bitmap stands for an integer.

    In SQL, `bitmap_bit_position(40000)` gives `7231`.
    """
    return call("bitmap_bit_position", column_expression(col))


def bitmap_bucket_number(col: ColumnOrName) -> Column:
    """Which bitmap holds the bit of an integer.

    In SQL, `bitmap_bucket_number(40000)` gives `2`.
    """
    return call("bitmap_bucket_number", column_expression(col))


def bitmap_construct_agg(col: ColumnOrName) -> Column:
    """The bitmap in which the bits at the given positions are set.

    In SQL, `bitmap_count(bitmap_construct_agg(7))` gives `1`.
    """
    return call("bitmap_construct_agg", column_expression(col))


def bitmap_count(col: ColumnOrName) -> Column:
    """How many bits of a bitmap are set.

    In SQL, `bitmap_count(X'0F01')` gives `5`.
    """
    return call("bitmap_count", column_expression(col))


def bitmap_or_agg(col: ColumnOrName) -> Column:
    """The bitmap of the bits that are set in any of the bitmaps.

    In SQL, `bitmap_count(bitmap_or_agg(X'03'))` gives `2`.
    """
    return call("bitmap_or_agg", column_expression(col))


def histogram_numeric(col: ColumnOrName, nBins: Column) -> Column:
    """An approximate histogram of uneven bins, each with its centre `x` and its height `y`.

    In SQL, `histogram_numeric(7, 2)` gives `[{7, 1.0}]`.
    """
    return call("histogram_numeric", column_expression(col), value_expression(nBins))


def hll_sketch_agg(col: ColumnOrName, lgConfigK: int | Column | None = None) -> Column:
    """A HyperLogLog sketch of the distinct values, with `2^lgConfigK` registers.

    In SQL, `hll_sketch_estimate(hll_sketch_agg('a', 10))` gives `1`.
    """
    return call(
        "hll_sketch_agg",
        column_expression(col),
        *optional(lgConfigK=(value_expression, lgConfigK)),
    )


def hll_sketch_estimate(col: ColumnOrName) -> Column:
    """About how many distinct values a HyperLogLog sketch has seen.

    In SQL, `hll_sketch_estimate(hll_sketch_agg(1))` gives `1`.
    """
    return call("hll_sketch_estimate", column_expression(col))


def hll_union(
    col1: ColumnOrName,
    col2: ColumnOrName,
    allowDifferentLgConfigK: bool | None = None,
) -> Column:
    """The union of two HyperLogLog sketches.

    In SQL, `hll_sketch_estimate(hll_union(hll_sketch_agg(1), hll_sketch_agg(2)))` gives `2`.
    """
    return call(
        "hll_union",
        column_expression(col1),
        column_expression(col2),
        *optional(allowDifferentLgConfigK=(value_expression, allowDifferentLgConfigK)),
    )


def hll_union_agg(
    col: ColumnOrName,
    allowDifferentLgConfigK: bool | Column | None = None,
) -> Column:
    """The union of HyperLogLog sketches.

    In SQL, `hll_sketch_estimate(hll_union_agg((SELECT hll_sketch_agg(1))))` gives `1`.
    """
    return call(
        "hll_union_agg",
        column_expression(col),
        *optional(allowDifferentLgConfigK=(value_expression, allowDifferentLgConfigK)),
    )


def kll_merge_agg_bigint(col: ColumnOrName, k: int | Column | None = None) -> Column:
    """The KLL sketch of the numbers of all the sketches.

    In SQL, `kll_sketch_get_n_bigint(kll_merge_agg_bigint((SELECT kll_sketch_agg_bigint(7))))` gives
    `1`.
    """
    return call("kll_merge_agg_bigint", column_expression(col), *optional(k=(value_expression, k)))


def kll_merge_agg_double(col: ColumnOrName, k: int | Column | None = None) -> Column:
    """The KLL sketch of the numbers of all the sketches.

    In SQL, `kll_sketch_get_n_double(kll_merge_agg_double((SELECT kll_sketch_agg_double(7D))))`
    gives `1`.
    """
    return call("kll_merge_agg_double", column_expression(col), *optional(k=(value_expression, k)))


def kll_merge_agg_float(col: ColumnOrName, k: int | Column | None = None) -> Column:
    """The KLL sketch of the numbers of all the sketches.

    In SQL, `kll_sketch_get_n_float(kll_merge_agg_float((SELECT kll_sketch_agg_float(7F))))` gives
    `1`.
    """
    return call("kll_merge_agg_float", column_expression(col), *optional(k=(value_expression, k)))


def kll_sketch_agg_bigint(col: ColumnOrName, k: int | Column | None = None) -> Column:
    """A KLL sketch of the numbers' quantiles, which is more exact for a greater `k`.

    In SQL, `kll_sketch_get_n_bigint(kll_sketch_agg_bigint(bigint(7)))` gives `1`.
    """
    return call("kll_sketch_agg_bigint", column_expression(col), *optional(k=(value_expression, k)))


def kll_sketch_agg_double(col: ColumnOrName, k: int | Column | None = None) -> Column:
    """A KLL sketch of the numbers' quantiles, which is more exact for a greater `k`.

    In SQL, `kll_sketch_get_n_double(kll_sketch_agg_double(double(7)))` gives `1`.
    """
    return call("kll_sketch_agg_double", column_expression(col), *optional(k=(value_expression, k)))


def kll_sketch_agg_float(col: ColumnOrName, k: int | Column | None = None) -> Column:
    """A KLL sketch of the numbers' quantiles, which is more exact for a greater `k`.

    In SQL, `kll_sketch_get_n_float(kll_sketch_agg_float(float(7)))` gives `1`.
    """
    return call("kll_sketch_agg_float", column_expression(col), *optional(k=(value_expression, k)))


def kll_sketch_get_n_bigint(col: ColumnOrName) -> Column:
    """How many numbers a KLL sketch has seen.

    In SQL, `kll_sketch_get_n_bigint(kll_sketch_agg_bigint(7))` gives `1`.
    """
    return call("kll_sketch_get_n_bigint", column_expression(col))


def kll_sketch_get_n_double(col: ColumnOrName) -> Column:
    """How many numbers a KLL sketch has seen.

    In SQL, `kll_sketch_get_n_double(kll_sketch_agg_double(7D))` gives `1`.
    """
    return call("kll_sketch_get_n_double", column_expression(col))


def kll_sketch_get_n_float(col: ColumnOrName) -> Column:
    """How many numbers a KLL sketch has seen.

    In SQL, `kll_sketch_get_n_float(kll_sketch_agg_float(7F))` gives `1`.
    """
    return call("kll_sketch_get_n_float", column_expression(col))


def kll_sketch_get_quantile_bigint(sketch: ColumnOrName, rank: ColumnOrName) -> Column:
    """The number at about a rank from 0 to 1 in a KLL sketch, or one for each rank.

    In SQL, `kll_sketch_get_quantile_bigint(kll_sketch_agg_bigint(7), 0.5) = 7` gives `true`.
    """
    return call(
        "kll_sketch_get_quantile_bigint",
        column_expression(sketch),
        column_expression(rank),
    )


def kll_sketch_get_quantile_double(sketch: ColumnOrName, rank: ColumnOrName) -> Column:
    """The number at about a rank from 0 to 1 in a KLL sketch, or one for each rank.

    In SQL, `kll_sketch_get_quantile_double(kll_sketch_agg_double(7D), 0.5) = 7` gives `true`.
    """
    return call(
        "kll_sketch_get_quantile_double",
        column_expression(sketch),
        column_expression(rank),
    )


def kll_sketch_get_quantile_float(sketch: ColumnOrName, rank: ColumnOrName) -> Column:
    """The number at about a rank from 0 to 1 in a KLL sketch, or one for each rank.

    In SQL, `kll_sketch_get_quantile_float(kll_sketch_agg_float(7F), 0.5) = 7` gives `true`.
    """
    return call("kll_sketch_get_quantile_float", column_expression(sketch), column_expression(rank))


def kll_sketch_get_rank_bigint(sketch: ColumnOrName, quantile: ColumnOrName) -> Column:
    """About what fraction of a KLL sketch does not exceed a number, or each of several.

    In SQL, `kll_sketch_get_rank_bigint(kll_sketch_agg_bigint(7), 8)` gives `1.0`.
    """
    return call(
        "kll_sketch_get_rank_bigint",
        column_expression(sketch),
        column_expression(quantile),
    )


def kll_sketch_get_rank_double(sketch: ColumnOrName, quantile: ColumnOrName) -> Column:
    """About what fraction of a KLL sketch does not exceed a number, or each of several.

    In SQL, `kll_sketch_get_rank_double(kll_sketch_agg_double(7D), 8)` gives `1.0`.
    """
    return call(
        "kll_sketch_get_rank_double",
        column_expression(sketch),
        column_expression(quantile),
    )


def kll_sketch_get_rank_float(sketch: ColumnOrName, quantile: ColumnOrName) -> Column:
    """About what fraction of a KLL sketch does not exceed a number, or each of several.

    In SQL, `kll_sketch_get_rank_float(kll_sketch_agg_float(7F), 8)` gives `1.0`.
    """
    return call("kll_sketch_get_rank_float", column_expression(sketch), column_expression(quantile))


def kll_sketch_merge_bigint(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The KLL sketch of the numbers of two sketches.

    In SQL, `kll_sketch_get_n_bigint(kll_sketch_merge_bigint(kll_sketch_agg_bigint(7),
    kll_sketch_agg_bigint(7)))` gives `2`.
    """
    return call("kll_sketch_merge_bigint", column_expression(left), column_expression(right))


def kll_sketch_merge_double(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The KLL sketch of the numbers of two sketches.

    In SQL, `kll_sketch_get_n_double(kll_sketch_merge_double(kll_sketch_agg_double(7D),
    kll_sketch_agg_double(7D)))` gives `2`.
    """
    return call("kll_sketch_merge_double", column_expression(left), column_expression(right))


def kll_sketch_merge_float(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The KLL sketch of the numbers of two sketches.

    In SQL, `kll_sketch_get_n_float(kll_sketch_merge_float(kll_sketch_agg_float(7F),
    kll_sketch_agg_float(7F)))` gives `2`.
    """
    return call("kll_sketch_merge_float", column_expression(left), column_expression(right))


def kll_sketch_to_string_bigint(col: ColumnOrName) -> Column:
    """A description of a KLL sketch, for people to read.

    In SQL, `kll_sketch_to_string_bigint(kll_sketch_agg_bigint(7)) LIKE '%Summary%'` gives `true`.
    """
    return call("kll_sketch_to_string_bigint", column_expression(col))


def kll_sketch_to_string_double(col: ColumnOrName) -> Column:
    """A description of a KLL sketch, for people to read.

    In SQL, `kll_sketch_to_string_double(kll_sketch_agg_double(7D)) LIKE '%Summary%'` gives `true`.
    """
    return call("kll_sketch_to_string_double", column_expression(col))


def kll_sketch_to_string_float(col: ColumnOrName) -> Column:
    """A description of a KLL sketch, for people to read.

    In SQL, `kll_sketch_to_string_float(kll_sketch_agg_float(7F)) LIKE '%Summary%'` gives `true`.
    """
    return call("kll_sketch_to_string_float", column_expression(col))


def percentile_approx(
    col: ColumnOrName,
    percentage: Column | float | Sequence[float],
    accuracy: Column | int = 10000,
) -> Column:
    """A value whose rank is at a fraction of the values, give or take `1 / accuracy`.

    In SQL, `percentile_approx(4, 0.5)` gives `4`.
    """
    return call(
        "percentile_approx",
        column_expression(col),
        value_or_array(percentage),
        value_expression(accuracy),
    )


def theta_difference(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """A theta sketch without the values of another.

    In SQL, `theta_sketch_estimate(theta_difference(theta_sketch_agg(1), theta_sketch_agg(2)))`
    gives `1`.
    """
    return call("theta_difference", column_expression(col1), column_expression(col2))


def theta_intersection(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The intersection of two theta sketches.

    In SQL, `theta_sketch_estimate(theta_intersection(theta_sketch_agg(1), theta_sketch_agg(2)))`
    gives `0`.
    """
    return call("theta_intersection", column_expression(col1), column_expression(col2))


def theta_intersection_agg(col: ColumnOrName) -> Column:
    """The intersection of theta sketches.

    In SQL, `theta_sketch_estimate(theta_intersection_agg((SELECT theta_sketch_agg(1))))` gives `1`.
    """
    return call("theta_intersection_agg", column_expression(col))


def theta_sketch_agg(col: ColumnOrName, lgNomEntries: int | Column | None = None) -> Column:
    """A theta sketch of the distinct values, which keeps `2^lgNomEntries` of their hashes.

    In SQL, `theta_sketch_estimate(theta_sketch_agg('a', 10))` gives `1`.
    """
    return call(
        "theta_sketch_agg",
        column_expression(col),
        *optional(lgNomEntries=(value_expression, lgNomEntries)),
    )


def theta_sketch_estimate(col: ColumnOrName) -> Column:
    """About how many distinct values a theta sketch has seen.

    In SQL, `theta_sketch_estimate(theta_sketch_agg(1))` gives `1`.
    """
    return call("theta_sketch_estimate", column_expression(col))


def theta_union(
    col1: ColumnOrName,
    col2: ColumnOrName,
    lgNomEntries: int | Column | None = None,
) -> Column:
    """The union of two theta sketches.

    In SQL, `theta_sketch_estimate(theta_union(theta_sketch_agg(1), theta_sketch_agg(2)))` gives
    `2`.
    """
    return call(
        "theta_union",
        column_expression(col1),
        column_expression(col2),
        *optional(lgNomEntries=(value_expression, lgNomEntries)),
    )


def theta_union_agg(col: ColumnOrName, lgNomEntries: int | Column | None = None) -> Column:
    """The union of theta sketches.

    In SQL, `theta_sketch_estimate(theta_union_agg((SELECT theta_sketch_agg(1))))` gives `1`.
    """
    return call(
        "theta_union_agg",
        column_expression(col),
        *optional(lgNomEntries=(value_expression, lgNomEntries)),
    )


def tuple_difference_double(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """A tuple sketch without the keys of another.

    In SQL, `tuple_sketch_estimate_double(tuple_difference_double(tuple_sketch_agg_double(1, 5),
    tuple_sketch_agg_double(1, 5)))` gives `0.0`.
    """
    return call("tuple_difference_double", column_expression(col1), column_expression(col2))


def tuple_difference_integer(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """A tuple sketch without the keys of another.

    In SQL, `tuple_sketch_estimate_integer(tuple_difference_integer(tuple_sketch_agg_integer(1, 5),
    tuple_sketch_agg_integer(1, 5)))` gives `0.0`.
    """
    return call("tuple_difference_integer", column_expression(col1), column_expression(col2))


def tuple_difference_theta_double(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """A tuple sketch without the keys of a theta sketch.

    In SQL, `tuple_sketch_estimate_double(tuple_difference_theta_double(tuple_sketch_agg_double(1,
    5), theta_sketch_agg(2)))` gives `1.0`.
    """
    return call("tuple_difference_theta_double", column_expression(col1), column_expression(col2))


def tuple_difference_theta_integer(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """A tuple sketch without the keys of a theta sketch.

    In SQL,
    `tuple_sketch_estimate_integer(tuple_difference_theta_integer(tuple_sketch_agg_integer(1, 5),
    theta_sketch_agg(2)))` gives `1.0`.
    """
    return call("tuple_difference_theta_integer", column_expression(col1), column_expression(col2))


def tuple_intersection_agg_double(col: ColumnOrName, mode: str | Column | None = None) -> Column:
    """The intersection of tuple sketches.

    In SQL, `tuple_sketch_estimate_double(tuple_intersection_agg_double((SELECT
    tuple_sketch_agg_double(1, 5))))` gives `1.0`.
    """
    return call(
        "tuple_intersection_agg_double",
        column_expression(col),
        *optional(mode=(value_expression, mode)),
    )


def tuple_intersection_agg_integer(col: ColumnOrName, mode: str | Column | None = None) -> Column:
    """The intersection of tuple sketches.

    In SQL, `tuple_sketch_estimate_integer(tuple_intersection_agg_integer((SELECT
    tuple_sketch_agg_integer(1, 5))))` gives `1.0`.
    """
    return call(
        "tuple_intersection_agg_integer",
        column_expression(col),
        *optional(mode=(value_expression, mode)),
    )


def tuple_intersection_double(
    col1: ColumnOrName,
    col2: ColumnOrName,
    mode: str | Column | None = None,
) -> Column:
    """The intersection of two tuple sketches.

    In SQL, `tuple_sketch_estimate_double(tuple_intersection_double(tuple_sketch_agg_double(1, 5),
    tuple_sketch_agg_double(1, 5)))` gives `1.0`.
    """
    return call(
        "tuple_intersection_double",
        column_expression(col1),
        column_expression(col2),
        *optional(mode=(value_expression, mode)),
    )


def tuple_intersection_integer(
    col1: ColumnOrName,
    col2: ColumnOrName,
    mode: str | Column | None = None,
) -> Column:
    """The intersection of two tuple sketches.

    In SQL, `tuple_sketch_estimate_integer(tuple_intersection_integer(tuple_sketch_agg_integer(1,
    5), tuple_sketch_agg_integer(1, 5)))` gives `1.0`.
    """
    return call(
        "tuple_intersection_integer",
        column_expression(col1),
        column_expression(col2),
        *optional(mode=(value_expression, mode)),
    )


def tuple_intersection_theta_double(
    col1: ColumnOrName,
    col2: ColumnOrName,
    mode: str | Column | None = None,
) -> Column:
    """The intersection of a tuple sketch and a theta sketch.

    In SQL, `tuple_sketch_estimate_double(tuple_intersection_theta_double(tuple_sketch_agg_double(1,
    5), theta_sketch_agg(2)))` gives `0.0`.
    """
    return call(
        "tuple_intersection_theta_double",
        column_expression(col1),
        column_expression(col2),
        *optional(mode=(value_expression, mode)),
    )


def tuple_intersection_theta_integer(
    col1: ColumnOrName,
    col2: ColumnOrName,
    mode: str | Column | None = None,
) -> Column:
    """The intersection of a tuple sketch and a theta sketch.

    In SQL,
    `tuple_sketch_estimate_integer(tuple_intersection_theta_integer(tuple_sketch_agg_integer(1, 5),
    theta_sketch_agg(2)))` gives `0.0`.
    """
    return call(
        "tuple_intersection_theta_integer",
        column_expression(col1),
        column_expression(col2),
        *optional(mode=(value_expression, mode)),
    )


def tuple_sketch_agg_double(
    key: ColumnOrName,
    summary: ColumnOrName,
    lgNomEntries: int | Column | None = None,
    mode: str | Column | None = None,
) -> Column:
    """A tuple sketch of the distinct keys, each with its numbers combined by `mode`.

    In SQL, `tuple_sketch_estimate_double(tuple_sketch_agg_double('a', 5))` gives `1.0`.
    """
    return call(
        "tuple_sketch_agg_double",
        column_expression(key),
        column_expression(summary),
        value_expression(12) if lgNomEntries is None else value_expression(lgNomEntries),
        value_expression("sum") if mode is None else value_expression(mode),
    )


def tuple_sketch_agg_integer(
    key: ColumnOrName,
    summary: ColumnOrName,
    lgNomEntries: int | Column | None = None,
    mode: str | Column | None = None,
) -> Column:
    """A tuple sketch of the distinct keys, each with its numbers combined by `mode`.

    In SQL, `tuple_sketch_estimate_integer(tuple_sketch_agg_integer('a', 5))` gives `1.0`.
    """
    return call(
        "tuple_sketch_agg_integer",
        column_expression(key),
        column_expression(summary),
        value_expression(12) if lgNomEntries is None else value_expression(lgNomEntries),
        value_expression("sum") if mode is None else value_expression(mode),
    )


def tuple_sketch_estimate_double(col: ColumnOrName) -> Column:
    """About how many distinct keys a tuple sketch has seen.

    In SQL, `tuple_sketch_estimate_double(tuple_sketch_agg_double(1, 5))` gives `1.0`.
    """
    return call("tuple_sketch_estimate_double", column_expression(col))


def tuple_sketch_estimate_integer(col: ColumnOrName) -> Column:
    """About how many distinct keys a tuple sketch has seen.

    In SQL, `tuple_sketch_estimate_integer(tuple_sketch_agg_integer(1, 5))` gives `1.0`.
    """
    return call("tuple_sketch_estimate_integer", column_expression(col))


def tuple_sketch_summary_double(col: ColumnOrName, mode: str | Column | None = None) -> Column:
    """The numbers of the keys that a tuple sketch keeps, combined by `mode`.

    In SQL, `tuple_sketch_summary_double(tuple_sketch_agg_double(1, 5))` gives `5.0`.
    """
    return call(
        "tuple_sketch_summary_double",
        column_expression(col),
        *optional(mode=(value_expression, mode)),
    )


def tuple_sketch_summary_integer(col: ColumnOrName, mode: str | Column | None = None) -> Column:
    """The numbers of the keys that a tuple sketch keeps, combined by `mode`.

    In SQL, `tuple_sketch_summary_integer(tuple_sketch_agg_integer(1, 5))` gives `5`.
    """
    return call(
        "tuple_sketch_summary_integer",
        column_expression(col),
        *optional(mode=(value_expression, mode)),
    )


def tuple_sketch_theta_double(col: ColumnOrName) -> Column:
    """The fraction of all keys that a tuple sketch keeps.

    In SQL, `tuple_sketch_theta_double(tuple_sketch_agg_double(1, 5))` gives `1.0`.
    """
    return call("tuple_sketch_theta_double", column_expression(col))


def tuple_sketch_theta_integer(col: ColumnOrName) -> Column:
    """The fraction of all keys that a tuple sketch keeps.

    In SQL, `tuple_sketch_theta_integer(tuple_sketch_agg_integer(1, 5))` gives `1.0`.
    """
    return call("tuple_sketch_theta_integer", column_expression(col))


def tuple_union_agg_double(
    col: ColumnOrName,
    lgNomEntries: int | Column | None = None,
    mode: str | Column | None = None,
) -> Column:
    """The union of tuple sketches.

    In SQL, `tuple_sketch_estimate_double(tuple_union_agg_double((SELECT tuple_sketch_agg_double(1,
    5))))` gives `1.0`.
    """
    return call(
        "tuple_union_agg_double",
        column_expression(col),
        value_expression(12) if lgNomEntries is None else value_expression(lgNomEntries),
        value_expression("sum") if mode is None else value_expression(mode),
    )


def tuple_union_agg_integer(
    col: ColumnOrName,
    lgNomEntries: int | Column | None = None,
    mode: str | Column | None = None,
) -> Column:
    """The union of tuple sketches.

    In SQL, `tuple_sketch_estimate_integer(tuple_union_agg_integer((SELECT
    tuple_sketch_agg_integer(1, 5))))` gives `1.0`.
    """
    return call(
        "tuple_union_agg_integer",
        column_expression(col),
        value_expression(12) if lgNomEntries is None else value_expression(lgNomEntries),
        value_expression("sum") if mode is None else value_expression(mode),
    )


def tuple_union_double(
    col1: ColumnOrName,
    col2: ColumnOrName,
    lgNomEntries: int | Column | None = None,
    mode: str | Column | None = None,
) -> Column:
    """The union of two tuple sketches.

    In SQL, `tuple_sketch_estimate_double(tuple_union_double(tuple_sketch_agg_double(1, 5),
    tuple_sketch_agg_double(1, 5)))` gives `1.0`.
    """
    return call(
        "tuple_union_double",
        column_expression(col1),
        column_expression(col2),
        value_expression(12) if lgNomEntries is None else value_expression(lgNomEntries),
        value_expression("sum") if mode is None else value_expression(mode),
    )


def tuple_union_integer(
    col1: ColumnOrName,
    col2: ColumnOrName,
    lgNomEntries: int | Column | None = None,
    mode: str | Column | None = None,
) -> Column:
    """The union of two tuple sketches.

    In SQL, `tuple_sketch_estimate_integer(tuple_union_integer(tuple_sketch_agg_integer(1, 5),
    tuple_sketch_agg_integer(1, 5)))` gives `1.0`.
    """
    return call(
        "tuple_union_integer",
        column_expression(col1),
        column_expression(col2),
        value_expression(12) if lgNomEntries is None else value_expression(lgNomEntries),
        value_expression("sum") if mode is None else value_expression(mode),
    )


def tuple_union_theta_double(
    col1: ColumnOrName,
    col2: ColumnOrName,
    lgNomEntries: int | Column | None = None,
    mode: str | Column | None = None,
) -> Column:
    """The union of a tuple sketch and a theta sketch.

    In SQL, `tuple_sketch_estimate_double(tuple_union_theta_double(tuple_sketch_agg_double(1, 5),
    theta_sketch_agg(2)))` gives `2.0`.
    """
    return call(
        "tuple_union_theta_double",
        column_expression(col1),
        column_expression(col2),
        value_expression(12) if lgNomEntries is None else value_expression(lgNomEntries),
        value_expression("sum") if mode is None else value_expression(mode),
    )


def tuple_union_theta_integer(
    col1: ColumnOrName,
    col2: ColumnOrName,
    lgNomEntries: int | Column | None = None,
    mode: str | Column | None = None,
) -> Column:
    """The union of a tuple sketch and a theta sketch.

    In SQL, `tuple_sketch_estimate_integer(tuple_union_theta_integer(tuple_sketch_agg_integer(1, 5),
    theta_sketch_agg(2)))` gives `2.0`.
    """
    return call(
        "tuple_union_theta_integer",
        column_expression(col1),
        column_expression(col2),
        value_expression(12) if lgNomEntries is None else value_expression(lgNomEntries),
        value_expression("sum") if mode is None else value_expression(mode),
    )
