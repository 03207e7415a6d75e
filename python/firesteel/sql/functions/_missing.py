"""The functions that PySpark has and firesteel lacks."""

from firesteel._unimplemented import refusal

_NAMES = """
    aes_decrypt aes_encrypt bitmap_and_agg bitmap_bit_position bitmap_bucket_number
    bitmap_construct_agg bitmap_count bitmap_or_agg bucket collate collation collect_union
    count_min_sketch counter_diff current_path days from_base32 from_xml histogram_numeric
    hll_sketch_agg hll_sketch_estimate hll_union hll_union_agg hmac hours input_file_block_length
    input_file_block_start input_file_name is_valid_variant is_variant_null jaro_winkler_similarity
    java_method kll_merge_agg_bigint kll_merge_agg_double kll_merge_agg_float kll_sketch_agg_bigint
    kll_sketch_agg_double kll_sketch_agg_float kll_sketch_get_n_bigint kll_sketch_get_n_double
    kll_sketch_get_n_float kll_sketch_get_quantile_bigint kll_sketch_get_quantile_double
    kll_sketch_get_quantile_float kll_sketch_get_rank_bigint kll_sketch_get_rank_double
    kll_sketch_get_rank_float kll_sketch_merge_bigint kll_sketch_merge_double kll_sketch_merge_float
    kll_sketch_to_string_bigint kll_sketch_to_string_double kll_sketch_to_string_float months
    parse_json reflect schema_of_variant schema_of_variant_agg schema_of_xml session_window
    st_asbinary st_geogfromwkb st_geomfromwkb st_setsrid st_srid theta_difference theta_intersection
    theta_intersection_agg theta_sketch_agg theta_sketch_estimate theta_union theta_union_agg
    time_bucket timestamp_nanos to_base32 to_variant_object to_xml try_aes_decrypt try_parse_json
    try_reflect try_variant_array_append try_variant_get try_variant_insert try_variant_set
    tuple_difference_double tuple_difference_integer tuple_difference_theta_double
    tuple_difference_theta_integer tuple_intersection_agg_double tuple_intersection_agg_integer
    tuple_intersection_double tuple_intersection_integer tuple_intersection_theta_double
    tuple_intersection_theta_integer tuple_sketch_agg_double tuple_sketch_agg_integer
    tuple_sketch_estimate_double tuple_sketch_estimate_integer tuple_sketch_summary_double
    tuple_sketch_summary_integer tuple_sketch_theta_double tuple_sketch_theta_integer
    tuple_union_agg_double tuple_union_agg_integer tuple_union_double tuple_union_integer
    tuple_union_theta_double tuple_union_theta_integer unix_nanos unwrap_udt variant_array_append
    variant_delete variant_get variant_insert variant_set variant_strip_nulls xpath
    xpath_boolean xpath_double xpath_float xpath_int xpath_long xpath_number xpath_short
    xpath_string years
"""


def refusals(defined: dict[str, object]) -> dict[str, object]:
    """For each name that is not `defined`, a function that raises an error naming it."""
    return {name: refusal(f"functions.{name}") for name in _NAMES.split() if name not in defined}
