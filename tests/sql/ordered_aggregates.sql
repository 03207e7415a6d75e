CREATE OR REPLACE TEMPORARY VIEW readings AS SELECT * FROM VALUES (1, 1, 'b', 2), (1, 1, 'a', 0), (1, 3, 'c', 1), (1, 3, 'a', 3), (1, NULL, 'd', 1), (2, 6, NULL, NULL), (3, NULL, NULL, 1) AS t(g, n, s, f);

SELECT g, mode(s), mode(n, true), mode() WITHIN GROUP (ORDER BY n DESC) FROM readings GROUP BY g ORDER BY g;
--: g: int | mode(s): string | mode() WITHIN GROUP (ORDER BY n DESC): int | mode() WITHIN GROUP (ORDER BY n): int
--> 1 | 'a' | 1 | 3
--> 2 | NULL | 6 | 6
--> 3 | NULL | NULL | NULL

SELECT g, listagg(g), string_agg(s, ',') WITHIN GROUP (ORDER BY n DESC NULLS FIRST, f), listagg(DISTINCT s, '-') WITHIN GROUP (ORDER BY s DESC) FROM readings GROUP BY g ORDER BY g;
--: g: int | listagg(g, NULL): string | listagg(s, ,) WITHIN GROUP (ORDER BY n DESC NULLS FIRST, f ASC NULLS FIRST): string | listagg(DISTINCT s, -) WITHIN GROUP (ORDER BY s DESC NULLS LAST): string
--> 1 | '11111' | 'd,c,a,a,b' | 'd-c-b-a'
--> 2 | '2' | NULL | NULL
--> 3 | '3' | NULL | NULL

SELECT listagg(DISTINCT s) WITHIN GROUP (ORDER BY n) FROM readings;
--! INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT

SELECT g, percentile_cont(0.4) WITHIN GROUP (ORDER BY n DESC), percentile_disc(0.5) WITHIN GROUP (ORDER BY n), percentile(n, array(0.3, 1), f), median(n * INTERVAL '1' DAY), median(n * INTERVAL '1' MONTH) FROM readings GROUP BY g ORDER BY g;
--: g: int | percentile_cont(0.4) WITHIN GROUP (ORDER BY n DESC): double | percentile_disc(0.5) WITHIN GROUP (ORDER BY n): double | percentile(n, array(0.3, 1), f): array<double> | median((INTERVAL '1' DAY * n)): interval day to second | median((INTERVAL '1' MONTH * n)): interval year to month
--> 1 | 2.6 | 1.0 | [2.0, 3.0] | 2 days, 0:00:00 | "INTERVAL '0-2' YEAR TO MONTH"
--> 2 | 6.0 | 6.0 | NULL | 6 days, 0:00:00 | "INTERVAL '0-6' YEAR TO MONTH"
--> 3 | NULL | NULL | NULL | NULL | NULL

SELECT percentile_cont(0.5) FROM readings;
--! INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING

SELECT sum(n) WITHIN GROUP (ORDER BY n) FROM readings;
--! INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX

SELECT percentile(n, 0.5, -f) FROM readings;
--! NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION

SELECT g, bit_and(n), bit_or(n), bit_xor(n), regr_count(n, f), regr_avgx(n, f), regr_avgy(n, f), regr_sxx(n, f), regr_syy(n, f), round(regr_slope(n, f), 9), round(regr_intercept(n, f), 9), round(regr_r2(n, f), 9) FROM readings GROUP BY g ORDER BY g;
--: g: int | bit_and(n): int | bit_or(n): int | bit_xor(n): int | regr_count(n, f): bigint | regr_avgx(n, f): double | regr_avgy(n, f): double | regr_sxx(n, f): double | regr_syy(n, f): double | round(regr_slope(n, f), 9): double | round(regr_intercept(n, f), 9): double | round(regr_r2(n, f), 9): double
--> 1 | 1 | 3 | 0 | 4 | 1.5 | 2.0 | 5.0 | 4.0 | 0.4 | 1.4 | 0.2
--> 2 | 6 | 6 | 6 | 0 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 3 | NULL | NULL | NULL | 0 | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT approx_count_distinct(id % 300), approx_count_distinct(string(id % 200)), approx_count_distinct(id), approx_count_distinct(id % 5000, 0.01), approx_count_distinct(NULL) FROM range(40000);
--: approx_count_distinct((id % 300)): bigint | approx_count_distinct((id % 200)): bigint | approx_count_distinct(id): bigint | approx_count_distinct((id % 5000)): bigint | approx_count_distinct(NULL): bigint
--> 296 | 202 | 39323 | 4957 | 0

SELECT approx_count_distinct(id % 500), approx_count_distinct(id % 1000), approx_count_distinct(id % 20, 0.3), approx_count_distinct(id, 0.02) FROM range(6000);
--: approx_count_distinct((id % 500)): bigint | approx_count_distinct((id % 1000)): bigint | approx_count_distinct((id % 20)): bigint | approx_count_distinct(id): bigint
--> 484 | 1026 | 19 | 5896

-- The best few rows, and collections with nulls or of arrays.
SELECT k, min_by(c, d, 2), max_by(c, d, 3) FROM VALUES (1, 'a', 3), (1, NULL, 1), (1, 'c', 2), (1, 'd', NULL), (2, 'e', NULL) t(k, c, d) GROUP BY k;
--: k: int | min_by(c, d, 2): array<string> | max_by(c, d, 3): array<string>
--> 1 | [NULL, 'c'] | ['a', 'c', NULL]
--> 2 | NULL | NULL
SELECT max_by(id, struct(id % 10, -id), 3), min_by(id, string(id), 4) FROM range(20000);
--: max_by(id, struct((id % 10), (- id)), 3): array<bigint> | min_by(id, id, 4): array<bigint>
--> [9, 19, 29] | [0, 1, 10, 100]
SELECT min_by(1, 1, 0);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT min_by(1, 1, NULL);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT min_by(1, 1, id) FROM range(1);
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT sort_array(collect_union(c)), sort_array(collect_union(c) RESPECT NULLS) FROM VALUES (array(2, 1)), (NULL), (array(NULL, 2, 3)) t(c);
--: sort_array(collect_union(c), true): array<int> | sort_array(collect_union(c) RESPECT NULLS, true): array<int>
--> [1, 2, 3] | [NULL, 1, 2, 3]
SELECT collect_union(1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT collect_list(c) RESPECT NULLS, array_agg(c) IGNORE NULLS, sort_array(collect_set(c) RESPECT NULLS) FROM VALUES (1), (NULL), (1), (NULL) t(c);
--: collect_list(c) RESPECT NULLS: array<int> | collect_list(c): array<int> | sort_array(collect_set(c) RESPECT NULLS, true): array<int>
--> [1, NULL, 1, NULL] | [1, 1] | [NULL, 1]
