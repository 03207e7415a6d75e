-- HyperLogLog. The bytes are Spark's.
SELECT hex(hll_sketch_agg(c)) FROM VALUES (1), (2), (NULL) t(c);
--: hex(hll_sketch_agg(c, 12)): string
--> '0201070C030002082BF2FB06862FF90D000000000000000000000000000000000000000000000000'
SELECT hex(hll_sketch_agg(id, 4)), hll_sketch_estimate(hll_sketch_agg(id, 8)) FROM range(0, 9, 1, 1);
--: hex(hll_sketch_agg(id, 4)): string | hll_sketch_estimate(hll_sketch_agg(id, 8)): bigint
--> '0A0107040000000AEC055711DF882240000000000040284000000000000000000A0000000000000000010100000103000000000202000000' | 9
SELECT hex(hll_sketch_agg(c)), hex(hll_sketch_agg(binary(c))) FROM VALUES ('é'), ('') t(c);
--: hex(hll_sketch_agg(c, 12)): string | hex(hll_sketch_agg(c, 12)): string
--> '0201070C030001088CFDE00500000000000000000000000000000000000000000000000000000000' | '0201070C030001088CFDE00500000000000000000000000000000000000000000000000000000000'
SELECT hll_sketch_estimate(hll_sketch_agg(id)), hll_sketch_estimate(hll_sketch_agg(string(id), 6)) FROM range(0, 5000, 1, 1);
--: hll_sketch_estimate(hll_sketch_agg(id, 12)): bigint | hll_sketch_estimate(hll_sketch_agg(id, 6)): bigint
--> 4944 | 4998
SELECT k, hll_sketch_estimate(hll_sketch_agg(c)) FROM VALUES (1, 1), (1, 2), (2, NULL) t(k, c) GROUP BY k;
--: k: int | hll_sketch_estimate(hll_sketch_agg(c, 12)): bigint
--> 1 | 2
--> 2 | 0
SELECT hll_sketch_estimate(hll_union_agg(s)) FROM (SELECT hll_sketch_agg(id % 7) s FROM range(20) GROUP BY id % 3);
--: hll_sketch_estimate(hll_union_agg(s, false)): bigint
--> 7
SELECT hex(hll_union_agg(CAST(NULL AS BINARY)));
--: hex(hll_union_agg(CAST(NULL AS BINARY), false)): string
--> '0201070C030400080000000000000000000000000000000000000000000000000000000000000000'
SELECT hll_sketch_estimate(hll_union(hll_sketch_agg(id), hll_sketch_agg(id + 1, 9), true)) FROM range(5);
--: hll_sketch_estimate(hll_union(hll_sketch_agg(id, 12), hll_sketch_agg((id + 1), 9), true)): bigint
--> 6
SELECT hll_sketch_estimate(hll_sketch_agg(id % 3) OVER (ORDER BY id ROWS 1 PRECEDING)) FROM range(3);
--: hll_sketch_estimate(hll_sketch_agg((id % 3), 12) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)): bigint
--> 1
--> 2
--> 2
SELECT hll_union(hll_sketch_agg(1), hll_sketch_agg(1, 5));
--! HLL_UNION_DIFFERENT_LG_K
SELECT hll_union_agg(s) FROM (SELECT hll_sketch_agg(1) s UNION ALL SELECT hll_sketch_agg(1, 5));
--! HLL_UNION_DIFFERENT_LG_K
SELECT hll_sketch_agg(1.5D);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT hll_sketch_agg(1, 3);
--! HLL_INVALID_LG_K
SELECT hll_sketch_agg(1, NULL);
--! HLL_INVALID_LG_K
SELECT hll_sketch_agg(1, int(id)) FROM range(1);
--! HLL_K_MUST_BE_CONSTANT
SELECT hll_sketch_estimate('abc');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT hll_sketch_estimate(X'0201');
--! HLL_INVALID_INPUT_SKETCH_BUFFER

-- Theta sketches.
SELECT hex(theta_sketch_agg(c)), hex(theta_sketch_agg(1)), hex(theta_sketch_agg(NULL)) FROM VALUES (1), (2) t(c);
--: hex(theta_sketch_agg(c, 12)): string | hex(theta_sketch_agg(1, 12)): string | hex(theta_sketch_agg(NULL, 12)): string
--> '0104033D011ACC93022D0C35EE5BEFC8AE3EFA70D1DFA7AB80' | '01030300003ACC9315F97DCBBD86A105' | '01030300001E0000'
SELECT hex(theta_sketch_agg(id, 4)), theta_sketch_estimate(theta_sketch_agg(id, 4)) FROM range(0, 40, 1, 1);
--: hex(theta_sketch_agg(id, 4)): string | theta_sketch_estimate(theta_sketch_agg(id, 4)): bigint
--> '0204033C011ACC93B6F28E894F5F72211018F2413897938FB32FC6BA1656A1E70E29BF02BAE1E3329C550C15B0E52B0198CEEB08AAD29865304281678B950FDD6FB49D486933122150157D952C0D2A2A137EDD10D62AA91E67239FD10E42FB6CEC94EB41B3598DDBC8B71E03C0A3656E5EE560D78C99255F0D600CF83AEB605C6C2071EEA6B57B4E59' | 61
SELECT hex(theta_sketch_agg(array(1, NULL))), hex(theta_sketch_agg(array(2L))), hex(theta_sketch_agg(-0F)), hex(theta_sketch_agg(double('NaN'))), hex(theta_sketch_agg(''));
--: hex(theta_sketch_agg(array(1, NULL), 12)): string | hex(theta_sketch_agg(array(2), 12)): string | hex(theta_sketch_agg(-0.0, 12)): string | hex(theta_sketch_agg(NaN, 12)): string | hex(theta_sketch_agg(, 12)): string
--> '01030300003ACC9315F97DCBBD86A105' | '01030300003ACC93C397FC1281709D1E' | '01030300003ACC93E56B61EEC8804420' | '01030300003ACC93F5985ED64444880A' | '01030300001E0000'
SELECT hex(theta_union(a, b)), hex(theta_intersection(a, b)), hex(theta_difference(a, b)), hex(theta_difference(a, a)), hex(theta_intersection(a, c))
FROM (SELECT theta_sketch_agg(id) a, theta_sketch_agg(id + 2) b, theta_sketch_agg(id + 9) c FROM range(3));
--: hex(theta_union(a, b, 12)): string | hex(theta_intersection(a, b)): string | hex(theta_difference(a, b)): string | hex(theta_difference(a, a)): string | hex(theta_intersection(a, c)): string
--> '0104033E011ACC930516861AF72DF7E45429C550C15B0E52B597E52DCC736E60C1A71047DB64D422F49218474D475354' | '01030300003ACC93C397FC1281709D1E' | '0104033D011ACC93022D0C35EE5BEFC8AEA8BE82C8B8DCB400' | '01030300001E0000' | '01030300001E0000'
SELECT theta_sketch_estimate(theta_union(a, b, 5)), theta_sketch_estimate(theta_intersection(a, b)), theta_sketch_estimate(theta_difference(a, b))
FROM (SELECT theta_sketch_agg(id, 6) a, theta_sketch_agg(id + 500, 6) b FROM range(0, 1000, 1, 1));
--: theta_sketch_estimate(theta_union(a, b, 5)): bigint | theta_sketch_estimate(theta_intersection(a, b)): bigint | theta_sketch_estimate(theta_difference(a, b)): bigint
--> 1891 | 466 | 497
SELECT theta_sketch_estimate(theta_union_agg(s)), theta_sketch_estimate(theta_intersection_agg(s))
FROM (SELECT theta_sketch_agg(id % 4 + id div 4) s FROM range(8) GROUP BY id div 4 UNION ALL SELECT NULL);
--: theta_sketch_estimate(theta_union_agg(s, 12)): bigint | theta_sketch_estimate(theta_intersection_agg(s)): bigint
--> 5 | 3
SELECT hex(theta_intersection_agg(CAST(NULL AS BINARY))), theta_union(NULL, theta_sketch_agg(1));
--: hex(theta_intersection_agg(CAST(NULL AS BINARY))): string | theta_union(NULL, theta_sketch_agg(1, 12), 12): binary
--> '01030300001E0000' | NULL
SELECT theta_sketch_agg(1.5);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT theta_sketch_agg(1, 27);
--! SKETCH_INVALID_LG_NOM_ENTRIES
SELECT theta_sketch_agg(1, '5');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT theta_sketch_agg(1, int(id)) FROM range(1);
--! THETA_LG_NOM_ENTRIES_MUST_BE_CONSTANT
SELECT theta_union(theta_sketch_agg(1), theta_sketch_agg(1), 3);
--! SKETCH_INVALID_LG_NOM_ENTRIES
SELECT theta_union_agg('a');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT theta_sketch_estimate(X'0102');
--! THETA_INVALID_INPUT_SKETCH_BUFFER
SELECT theta_sketch_estimate(hll_sketch_agg(1));
--! THETA_INVALID_INPUT_SKETCH_BUFFER_FAMILY

-- Tuple sketches.
SELECT hex(tuple_sketch_agg_integer(1, c)), hex(tuple_sketch_agg_double('a', c, 5, 'MIN')), hex(tuple_sketch_agg_double(NULL, c)), hex(tuple_sketch_agg_integer(true, c, 4, 'alwaysone'))
FROM VALUES (3), (4), (NULL) t(c);
--: hex(tuple_sketch_agg_integer(1, c, 12, sum)): string | hex(tuple_sketch_agg_double(a, c, 5, MIN)): string | hex(tuple_sketch_agg_double(NULL, c, 12, sum)): string | hex(tuple_sketch_agg_integer(true, c, 4, alwaysone)): string
--> '01030901000ACC9315F97DCBBD86A1050700000000' | '01030901000ACC9317C11D528507017B000000000000084001' | '01030901000ECC93' | '01030901000ACC93A1E77FAC5ED7023C0100000003'
SELECT tuple_sketch_summary_double(s), tuple_sketch_summary_double(s, 'min'), tuple_sketch_summary_double(s, 'max'), tuple_sketch_summary_double(s, 'alwaysone'), tuple_sketch_estimate_double(s), tuple_sketch_theta_double(s)
FROM (SELECT tuple_sketch_agg_double(id % 3, id) s FROM range(7));
--: tuple_sketch_summary_double(s, sum): double | tuple_sketch_summary_double(s, min): double | tuple_sketch_summary_double(s, max): double | tuple_sketch_summary_double(s, alwaysone): double | tuple_sketch_estimate_double(s): double | tuple_sketch_theta_double(s): double
--> 21.0 | 5.0 | 9.0 | 3.0 | 3.0 | 1.0
SELECT tuple_sketch_summary_integer(tuple_sketch_agg_integer(id, 2147483647)), tuple_sketch_summary_integer(tuple_sketch_agg_integer(NULL, 1), 'min') FROM range(3);
--: tuple_sketch_summary_integer(tuple_sketch_agg_integer(id, 2147483647, 12, sum), sum): bigint | tuple_sketch_summary_integer(tuple_sketch_agg_integer(NULL, 1, 12, sum), min): bigint
--> 6442450941 | 0
SELECT tuple_sketch_estimate_integer(s), tuple_sketch_theta_integer(s) FROM (SELECT tuple_sketch_agg_integer(id, 1, 4) s FROM range(0, 40, 1, 2));
--: tuple_sketch_estimate_integer(s): double | tuple_sketch_theta_integer(s): double
--> 61.2316284761 | 0.261302865826
SELECT tuple_sketch_summary_double(tuple_union_double(a, b)), tuple_sketch_summary_double(tuple_union_double(a, b, 5, 'max')), hex(tuple_intersection_double(a, b)), hex(tuple_difference_double(a, b)),
  tuple_sketch_summary_double(tuple_union_theta_double(a, t, 12, 'min')), hex(tuple_intersection_theta_double(a, t, 'alwaysone')), hex(tuple_difference_theta_double(a, t))
FROM (SELECT tuple_sketch_agg_double(c, 2, 12, 'min') a, tuple_sketch_agg_double(1, 3) b, theta_sketch_agg(c + 1) t FROM VALUES (1), (2) t(c));
--: tuple_sketch_summary_double(tuple_union_double(a, b, 12, sum), sum): double | tuple_sketch_summary_double(tuple_union_double(a, b, 5, max), sum): double | hex(tuple_intersection_double(a, b, sum)): string | hex(tuple_difference_double(a, b)): string | tuple_sketch_summary_double(tuple_union_theta_double(a, t, 12, min), sum): double | hex(tuple_intersection_theta_double(a, t, alwaysone)): string | hex(tuple_difference_theta_double(a, t)): string
--> 10.0 | 8.0 | '01030901000ACC9315F97DCBBD86A105000000000000204000' | '01030901000ACC93C397FC1281709D1E000000000000004001' | inf | '01030901000ACC93C397FC1281709D1E000000000000F03F03' | '01030901000ACC9315F97DCBBD86A105000000000000004001'
SELECT tuple_sketch_summary_integer(tuple_union_agg_integer(s)), tuple_sketch_summary_integer(tuple_intersection_agg_integer(s, 'max'))
FROM (SELECT tuple_sketch_agg_integer(id % 4 + id div 4, id) s FROM range(8) GROUP BY id div 4);
--: tuple_sketch_summary_integer(tuple_union_agg_integer(s, 12, sum), sum): bigint | tuple_sketch_summary_integer(tuple_intersection_agg_integer(s, max), sum): bigint
--> 28 | 15
SELECT tuple_sketch_estimate_double(tuple_sketch_agg_double(key => 1, summary => 2, mode => 'max'));
--: tuple_sketch_estimate_double(tuple_sketch_agg_double(1, 2, 12, max)): double
--> 1.0
SELECT tuple_sketch_agg_double(1, 1, 12, 'x');
--! DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT
SELECT tuple_sketch_agg_double(1, 1, 3);
--! DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT
SELECT tuple_sketch_agg_double(1, 1, NULL);
--! DATATYPE_MISMATCH.UNEXPECTED_NULL
SELECT tuple_sketch_agg_double(array('a'), 1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT tuple_sketch_estimate_double(tuple_sketch_agg_integer(1, 1));
--! TUPLE_INVALID_INPUT_SKETCH_BUFFER
SELECT tuple_sketch_estimate_integer(theta_sketch_agg(1));
--! TUPLE_INVALID_INPUT_SKETCH_BUFFER_FAMILY
SELECT tuple_union_theta_integer(tuple_sketch_agg_integer(1, 1), tuple_sketch_agg_integer(1, 1));
--! THETA_INVALID_INPUT_SKETCH_BUFFER_FAMILY

-- KLL sketches.
SELECT hex(kll_sketch_agg_bigint(7Y)), hex(kll_sketch_agg_float(1F, 9)), hex(kll_sketch_agg_double(double('NaN')));
--: hex(kll_sketch_agg_bigint(7)): string | hex(kll_sketch_agg_float(1.0, 9)): string | hex(kll_sketch_agg_double(NaN)): string
--> '02020F04C80008000700000000000000' | '02020F04090008000000803F' | '02010F01C8000800'
SELECT kll_sketch_get_n_bigint(s), kll_sketch_get_quantile_bigint(s, 0.5), kll_sketch_get_quantile_bigint(s, array(0, 0.34, 1)), kll_sketch_get_rank_bigint(s, 1), kll_sketch_get_rank_bigint(s, array(0, 2, 9)), kll_sketch_get_quantile_bigint(s, NULL)
FROM (SELECT kll_sketch_agg_bigint(c) s FROM VALUES (1), (3), (2), (NULL) t(c));
--: kll_sketch_get_n_bigint(s): bigint | kll_sketch_get_quantile_bigint(s, 0.5): bigint | kll_sketch_get_quantile_bigint(s, array(0, 0.34, 1)): array<bigint> | kll_sketch_get_rank_bigint(s, 1): double | kll_sketch_get_rank_bigint(s, array(0, 2, 9)): array<double> | kll_sketch_get_quantile_bigint(s, NULL): bigint
--> 3 | 2 | [1, 2, 3] | 0.333333333333 | [0.0, 0.666666666667, 1.0] | NULL
SELECT kll_sketch_get_quantile_double(kll_sketch_merge_double(s, s), 0.75), kll_sketch_get_rank_double(s, 1.5) FROM (SELECT kll_sketch_agg_double(float(id)) s FROM range(4));
--: kll_sketch_get_quantile_double(kll_sketch_merge_double(s, s), 0.75): double | kll_sketch_get_rank_double(s, 1.5): double
--> 2.0 | 0.5
SELECT kll_sketch_get_n_float(kll_merge_agg_float(s)), kll_sketch_get_quantile_float(kll_merge_agg_float(s, 50), 0.5) FROM (SELECT kll_sketch_agg_float(float(id)) s FROM range(9) GROUP BY id % 2);
--: kll_sketch_get_n_float(kll_merge_agg_float(s)): bigint | kll_sketch_get_quantile_float(kll_merge_agg_float(s, 50), 0.5): float
--> 9 | 4.0
SELECT kll_sketch_to_string_bigint(kll_sketch_agg_bigint(id, 8)) FROM range(0, 20, 1, 1);
--: kll_sketch_to_string_bigint(kll_sketch_agg_bigint(id, 8)): string
--> '\n### KllKllLongsSketch Summary:\n   K                      : 8\n   Dynamic min K          : 8\n   M                      : 8\n   N                      : 20\n   Epsilon                : 30.402%\n   Epsilon PMF            : 34.401%\n   Empty                  : false\n   Estimation Mode        : true\n   Levels                 : 2\n   Level 0 Sorted         : false\n   Capacity Items         : 16\n   Retained Items         : 16\n   Free Space             : 0\n   ReadOnly               : false\n   Updatable Storage Bytes: 176\n   Compact Storage Bytes  : 172\n   Min Item               : 0\n   Max Item               : 19\n### End sketch summary\n'
SELECT kll_sketch_to_string_float(kll_sketch_agg_float(NULL)), kll_sketch_to_string_double(kll_sketch_agg_double(1.5D));
--: kll_sketch_to_string_float(kll_sketch_agg_float(NULL)): string | kll_sketch_to_string_double(kll_sketch_agg_double(1.5)): string
--> '\n### KllKllFloatsSketch Summary:\n   K                      : 200\n   Dynamic min K          : 200\n   M                      : 8\n   N                      : 0\n   Epsilon                : 1.329%\n   Epsilon PMF            : 1.652%\n   Empty                  : true\n   Estimation Mode        : false\n   Levels                 : 1\n   Level 0 Sorted         : false\n   Capacity Items         : 200\n   Retained Items         : 0\n   Free Space             : 200\n   ReadOnly               : false\n   Updatable Storage Bytes: 836\n   Compact Storage Bytes  : 8\n   Min Item               : NaN\n   Max Item               : NaN\n### End sketch summary\n' | '\n### KllKllDoublesSketch Summary:\n   K                      : 200\n   Dynamic min K          : 200\n   M                      : 8\n   N                      : 1\n   Epsilon                : 1.329%\n   Epsilon PMF            : 1.652%\n   Empty                  : false\n   Estimation Mode        : false\n   Levels                 : 1\n   Level 0 Sorted         : false\n   Capacity Items         : 200\n   Retained Items         : 1\n   Free Space             : 199\n   ReadOnly               : false\n   Updatable Storage Bytes: 1644\n   Compact Storage Bytes  : 16\n   Min Item               : 1.5\n   Max Item               : 1.5\n### End sketch summary\n'
SELECT kll_sketch_get_quantile_double(kll_sketch_agg_double(NULL), 0.5);
--! KLL_INVALID_INPUT_SKETCH_BUFFER
SELECT kll_sketch_get_quantile_double(kll_sketch_agg_double(1D), 1.5);
--! KLL_SKETCH_INVALID_QUANTILE_RANGE
SELECT kll_sketch_get_quantile_double(kll_sketch_agg_double(1D), id) FROM range(1) GROUP BY id;
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT kll_sketch_get_n_bigint(kll_sketch_agg_float(float(id))) FROM range(3);
--! KLL_INVALID_INPUT_SKETCH_BUFFER
SELECT kll_sketch_agg_float(1D);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT kll_sketch_agg_bigint(1, 7);
--! DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT
SELECT kll_sketch_agg_bigint(1, NULL);
--! DATATYPE_MISMATCH.UNEXPECTED_NULL
SELECT kll_sketch_agg_bigint(1, int(id)) FROM range(1);
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT kll_merge_agg_bigint('a');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- The commonest values.
SELECT approx_top_k(c), approx_top_k(c, 2, 10) FROM VALUES (0), (0), (1), (1), (2), (3), (4), (4), (NULL), (NULL) t(c);
--: approx_top_k(c, 5, 10000): array<struct<item:int,count:bigint>> | approx_top_k(c, 2, 10): array<struct<item:int,count:bigint>>
--> [(0, 2), (4, 2), (1, 2), (NULL, 2), (2, 1)] | [(0, 2), (4, 2)]
SELECT approx_top_k(string(c)), approx_top_k(c > 1), approx_top_k(c * 1.5), approx_top_k(-c * 1e20BD), approx_top_k(float(c)), approx_top_k(c * 1D), approx_top_k(tinyint(-c)), approx_top_k(date_from_unix_date(c))
FROM VALUES (1), (2), (2) t(c);
--: approx_top_k(c, 5, 10000): array<struct<item:string,count:bigint>> | approx_top_k((c > 1), 5, 10000): array<struct<item:boolean,count:bigint>> | approx_top_k((c * 1.5), 5, 10000): array<struct<item:decimal(13,1),count:bigint>> | approx_top_k(((- c) * 100000000000000000000), 5, 10000): array<struct<item:decimal(32,0),count:bigint>> | approx_top_k(c, 5, 10000): array<struct<item:float,count:bigint>> | approx_top_k((c * 1.0), 5, 10000): array<struct<item:double,count:bigint>> | approx_top_k((- c), 5, 10000): array<struct<item:tinyint,count:bigint>> | approx_top_k(date_from_unix_date(c), 5, 10000): array<struct<item:date,count:bigint>>
--> [('2', 2), ('1', 1)] | [(true, 2), (false, 1)] | [(3.0, 2), (1.5, 1)] | [(-200000000000000000000, 2), (-100000000000000000000, 1)] | [(2.0, 2), (1.0, 1)] | [(2.0, 2), (1.0, 1)] | [(-2, 2), (-1, 1)] | [(1970-01-03, 2), (1970-01-02, 1)]
SELECT hex(a.sketch), a.maxItemsTracked, a.itemDataType, a.itemDataTypeDDL FROM (SELECT approx_top_k_accumulate(c, 7) a FROM VALUES (1S), (1S), (NULL) t(c));
--: hex(a.sketch): string | maxItemsTracked: int | itemDataType: smallint | itemDataTypeDDL: string
--> '04010A040300000001000000000000000200000000000000000000000000000002000000000000000301000000000000000001' | 7 | NULL | 'item SMALLINT NOT NULL'
SELECT hex(approx_top_k_accumulate('é').sketch), hex(approx_top_k_accumulate(true).sketch), hex(approx_top_k_accumulate(-1e20BD).sketch), hex(approx_top_k_accumulate(1234567890.5).sketch);
--: hex(approx_top_k_accumulate(é, 10000).sketch): string | hex(approx_top_k_accumulate(true, 10000).sketch): string | hex(approx_top_k_accumulate(-100000000000000000000, 10000).sketch): string | hex(approx_top_k_accumulate(1234567890.5, 10000).sketch): string
--> '04010A0E03000000010000000000000001000000000000000000000000000000010000000000000002000000C3A90000000000000000' | '04010A0E030000000100000000000000010000000000000000000000000000000100000000000000010000000000000000' | '04010A0E03000000010000000000000001000000000000000000000000000000010000000000000009000000FA9438A1D29CF000000000000000000000' | '04010A0E030000000100000000000000010000000000000000000000000000000100000000000000391CDCDF020000000000000000000000'
SELECT approx_top_k_estimate(approx_top_k_combine(s), 2) FROM (SELECT approx_top_k_accumulate(int(sqrt(id)), 20) s FROM range(9) GROUP BY id % 2);
--: approx_top_k_estimate(approx_top_k_combine(s, -1), 2): array<struct<item:int,count:bigint>>
--> [(2, 5), (1, 3)]
SELECT approx_top_k(id) FROM range(0);
--: approx_top_k(id, 5, 10000): array<struct<item:bigint,count:bigint>>
--> []
SELECT approx_top_k_combine(s) FROM (SELECT approx_top_k_accumulate(1, 5) s UNION ALL SELECT approx_top_k_accumulate(1, 6));
--! APPROX_TOP_K_SKETCH_SIZE_NOT_MATCH
SELECT approx_top_k_combine(s, 9) FROM (SELECT approx_top_k_accumulate(1) s UNION ALL SELECT approx_top_k_accumulate(1L));
--! APPROX_TOP_K_SKETCH_TYPE_NOT_MATCH
SELECT approx_top_k_estimate(approx_top_k_accumulate(1, 3), 4);
--! APPROX_TOP_K_MAX_ITEMS_TRACKED_LESS_THAN_K
SELECT approx_top_k(array(1));
--! DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT
SELECT approx_top_k(1, 0);
--! APPROX_TOP_K_NON_POSITIVE_ARG
SELECT approx_top_k(1, NULL);
--! APPROX_TOP_K_NULL_ARG
SELECT approx_top_k(1, 5, 1000001);
--! APPROX_TOP_K_MAX_ITEMS_TRACKED_EXCEEDS_LIMIT
SELECT approx_top_k(1, id) FROM range(1);
--! DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT

-- Count-min sketches, histograms and bitmaps.
SELECT hex(count_min_sketch(c, 0.5D, 0.9D, 1)), hex(count_min_sketch('abcde' || c, 0.7D, 0.8D, -7L)) FROM VALUES (1), (-2), (1), (NULL) t(c);
--: hex(count_min_sketch(c, 0.5, 0.9, 1)): string | hex(count_min_sketch(concat(abcde, c), 0.7, 0.8, -7)): string
--> '0000000100000000000000030000000400000004000000005D8D6AB9000000000CDC4E6C00000000347D8737000000003426FCC90000000000000000000000000000000300000000000000000000000000000000000000000000000200000000000000000000000000000000000000000000000100000000000000000000000000000001000000000000000000000000000000020000000000000000000000000000000300000000000000000000000000000000' | '0000000100000000000000030000000300000003000000002272954600000000736445C100000000562ACD16000000000000000000000000000000010000000000000002000000000000000100000000000000020000000000000000000000000000000000000000000000030000000000000000'
SELECT count_min_sketch(1, 0.5, 0.5D, 1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT count_min_sketch(1, 0D, 0.5D, 1);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT count_min_sketch(1, 0.5D, NULL, 1);
--! DATATYPE_MISMATCH.UNEXPECTED_NULL
SELECT histogram_numeric(id, 5), histogram_numeric(id * 1.5, 3), histogram_numeric(date_from_unix_date(int(id)), 2), histogram_numeric(NULL, 2) FROM range(0, 100, 1, 1);
--: histogram_numeric(id, 5): array<struct<x:bigint,y:double>> | histogram_numeric((id * 1.5), 3): array<struct<x:decimal(23,1),y:double>> | histogram_numeric(date_from_unix_date(id), 2): array<struct<x:date,y:double>> | histogram_numeric(NULL, 2): array<struct<x:double,y:double>>
--> [(11, 25.0), (36, 24.0), (59, 23.0), (84, 25.0), (98, 3.0)] | [(27.8, 38.0), (84.8, 38.0), (131.2, 24.0)] | [(1970-01-02, 3.0), (1970-02-21, 97.0)] | NULL
SELECT histogram_numeric(1, 1);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT c, bitmap_bucket_number(c), bitmap_bit_position(c) FROM VALUES (0), (1), (32768), (32769), (-1), (-32768), (-9223372036854775808) t(c);
--: c: bigint | bitmap_bucket_number(c): bigint | bitmap_bit_position(c): bigint
--> -1 | 0 | 1
--> -32768 | -1 | 0
--> -9223372036854775808 | -281474976710656 | 0
--> 0 | 0 | 0
--> 1 | 1 | 0
--> 32768 | 1 | 32767
--> 32769 | 2 | 0
SELECT bitmap_count(bitmap_construct_agg(id * 3)), hex(substr(bitmap_construct_agg(id * 3), 1, 3)), length(bitmap_construct_agg(NULL)) FROM range(5);
--: bitmap_count(bitmap_construct_agg((id * 3))): bigint | hex(substr(bitmap_construct_agg((id * 3)), 1, 3)): string | length(bitmap_construct_agg(NULL)): int
--> 5 | '491200' | 4096
SELECT hex(substr(bitmap_or_agg(c), 1, 3)), hex(substr(bitmap_and_agg(c), 1, 3)) FROM VALUES (X'F1'), (X'3301'), (NULL) t(c);
--: hex(substr(bitmap_or_agg(c), 1, 3)): string | hex(substr(bitmap_and_agg(c), 1, 3)): string
--> 'F30100' | '310000'
SELECT bitmap_construct_agg(32768);
--! INVALID_BITMAP_POSITION
SELECT bitmap_count('a');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Approximate percentiles are Spark's where it has one partition.
SELECT percentile_approx(id * 7919 % 1000, array(0, 0.1, 0.25, 0.5, 0.999), 10), approx_percentile(id * 7919 % 1000, 0.5, 100) FROM range(0, 1000, 1, 1);
--: percentile_approx(((id * 7919) % 1000), array(0, 0.1, 0.25, 0.5, 0.999), 10): array<bigint> | approx_percentile(((id * 7919) % 1000), 0.5, 100): bigint
--> [0, 0, 155, 412, 999] | 497
SELECT percentile_approx(id * 1.25, 0.5), percentile_approx(float(id), 0.3), percentile_approx(timestamp_micros(id), 0.9), percentile_approx(make_ym_interval(0, int(id)), 0.5), percentile_approx(tinyint(-id), 0.5) FROM range(10);
--: percentile_approx((id * 1.25), 0.5, 10000): decimal(24,2) | percentile_approx(id, 0.3, 10000): float | percentile_approx(timestamp_micros(id), 0.9, 10000): timestamp | percentile_approx(make_ym_interval(0, id), 0.5, 10000): interval year to month | percentile_approx((- id), 0.5, 10000): tinyint
--> 5.00 | 2.0 | 1970-01-01 00:00:00.000008 | "INTERVAL '0-4' YEAR TO MONTH" | -5
SELECT percentile_approx(c, array(0, 0.5, 1)) FROM VALUES (double('inf')), (-1D), (double('-inf')), (NULL) t(c);
--: percentile_approx(c, array(0, 0.5, 1), 10000): array<double>
--> [-inf, -1.0, inf]
SELECT percentile_approx(id, 0.5), percentile_approx(id, array(0.5)) FROM range(0);
--: percentile_approx(id, 0.5, 10000): bigint | percentile_approx(id, array(0.5), 10000): array<bigint>
--> NULL | NULL
SELECT percentile_approx(id, 0.5) OVER (ORDER BY id) FROM range(4);
--: percentile_approx(id, 0.5, 10000) OVER (ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): bigint
--> 0
--> 0
--> 1
--> 1
SELECT percentile_approx(1, 0.5, 0);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT percentile_approx(1, 0.5, NULL);
--! DATATYPE_MISMATCH.UNEXPECTED_NULL
SELECT percentile_approx(1, 0.5, 10.5);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT percentile_approx(1, '0.5', '10');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
