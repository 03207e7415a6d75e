"""The functions that PySpark has and firesteel lacks."""

from firesteel._unimplemented import refusal

_NAMES = """
    aes_decrypt aes_encrypt bitmap_and_agg bitmap_bit_position bitmap_bucket_number
    bitmap_construct_agg bitmap_count bitmap_or_agg collate collation collect_union
    count_min_sketch counter_diff current_path from_base32 histogram_numeric hll_sketch_agg
    hll_sketch_estimate hll_union hll_union_agg hmac jaro_winkler_similarity java_method
    kll_merge_agg_bigint kll_merge_agg_double kll_merge_agg_float kll_sketch_agg_bigint
    kll_sketch_agg_double kll_sketch_agg_float kll_sketch_get_n_bigint kll_sketch_get_n_double
    kll_sketch_get_n_float kll_sketch_get_quantile_bigint kll_sketch_get_quantile_double
    kll_sketch_get_quantile_float kll_sketch_get_rank_bigint kll_sketch_get_rank_double
    kll_sketch_get_rank_float kll_sketch_merge_bigint kll_sketch_merge_double kll_sketch_merge_float
    kll_sketch_to_string_bigint kll_sketch_to_string_double kll_sketch_to_string_float
    reflect session_window theta_difference theta_intersection theta_intersection_agg
    theta_sketch_agg theta_sketch_estimate theta_union theta_union_agg time_bucket timestamp_nanos
    to_base32 try_aes_decrypt try_reflect tuple_difference_double tuple_difference_integer
    tuple_difference_theta_double tuple_difference_theta_integer tuple_intersection_agg_double
    tuple_intersection_agg_integer tuple_intersection_double tuple_intersection_integer
    tuple_intersection_theta_double tuple_intersection_theta_integer tuple_sketch_agg_double
    tuple_sketch_agg_integer tuple_sketch_estimate_double tuple_sketch_estimate_integer
    tuple_sketch_summary_double tuple_sketch_summary_integer tuple_sketch_theta_double
    tuple_sketch_theta_integer tuple_union_agg_double tuple_union_agg_integer tuple_union_double
    tuple_union_integer tuple_union_theta_double tuple_union_theta_integer unix_nanos
"""


def refusals(defined: dict[str, object]) -> dict[str, object]:
    """For each name that is not `defined`, a function that raises an error naming it."""
    return {name: refusal(f"functions.{name}") for name in _NAMES.split() if name not in defined}
