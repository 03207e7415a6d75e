CREATE OR REPLACE TEMP VIEW m AS SELECT * FROM VALUES (1, 1, 1.25, 2.0D, 'pear', true), (1, 4, 2.50, 3.0D, 'a rather long apple', false), (1, NULL, NULL, NULL, NULL, NULL), (1, 9, -0.10, 14.0D, 'fig', true), (2, 7, 9.99, 5.0D, 'kiwi', true), (3, NULL, NULL, NULL, NULL, NULL) AS m(k, i, d, x, s, b);

SELECT k, count(*), count(i), count(i, s), count_if(b), count(DISTINCT b) FROM m GROUP BY k;
--: k: int | count(1): bigint | count(i): bigint | count(i, s): bigint | count_if(b): bigint | count(DISTINCT b): bigint
--> 1 | 4 | 3 | 3 | 2 | 2
--> 2 | 1 | 1 | 1 | 1 | 1
--> 3 | 1 | 0 | 0 | 0 | 0

SELECT k, sum(i), sum(d), sum(x), avg(i), avg(d), avg(x) FROM m GROUP BY k;
--: k: int | sum(i): bigint | sum(d): decimal(13,2) | sum(x): double | avg(i): double | avg(d): decimal(7,6) | avg(x): double
--> 1 | 14 | 3.65 | 19.0 | 4.66666666667 | 1.216667 | 6.33333333333
--> 2 | 7 | 9.99 | 5.0 | 7.0 | 9.990000 | 5.0
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL

SELECT count(*), sum(i), avg(d), min(s), first(i), collect_list(i), percentile(i, 0.5), stddev(x) FROM m WHERE k > 3;
--: count(1): bigint | sum(i): bigint | avg(d): decimal(7,6) | min(s): string | first(i): int | collect_list(i): array<int> | percentile(i, 0.5, 1): double | stddev(x): double
--> 0 | NULL | NULL | NULL | NULL | [] | NULL | NULL

SELECT k, min(i), max(d), min(x), min(s), max(s), bool_and(b), bool_or(b), min_by(s, x), max_by(s, d) FROM m GROUP BY k;
--: k: int | min(i): int | max(d): decimal(3,2) | min(x): double | min(s): string | max(s): string | bool_and(b): boolean | bool_or(b): boolean | min_by(s, x): string | max_by(s, d): string
--> 1 | 1 | 2.50 | 2.0 | 'a rather long apple' | 'pear' | false | true | 'pear' | 'a rather long apple'
--> 2 | 7 | 9.99 | 5.0 | 'kiwi' | 'kiwi' | true | true | 'kiwi' | 'kiwi'
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT min(x), max(x), sum(x) FROM VALUES (double('NaN')), (1D), (double('-Infinity')) AS t(x);
--: min(x): double | max(x): double | sum(x): double
--> -inf | nan | nan

SELECT min(a), max(struct(a, 1 AS n)) FROM VALUES (array(1, 2)), (array(1)), (array(0, 5)) AS t(a);
--: min(a): array<int> | max(struct(a, 1 AS n)): struct<a:array<int>,n:int>
--> [0, 5] | ([1, 2], 1)

SELECT first(i), first(i, true), last(i), last(i, true), collect_list(i), sort_array(collect_set(i)) FROM VALUES (NULL), (3), (1), (3), (NULL) AS t(i);
--: first(i): int | first(i): int | last(i): int | last(i): int | collect_list(i): array<int> | sort_array(collect_set(i), true): array<int>
--> NULL | 3 | NULL | 3 | [3, 1, 3] | [1, 3]

SELECT k, round(stddev(x), 9), round(var_pop(x), 9), round(skewness(x), 9), round(kurtosis(x), 9), round(corr(i, x), 9), round(covar_samp(i, x), 9) FROM m GROUP BY k;
--: k: int | round(stddev(x), 9): double | round(var_pop(x), 9): double | round(skewness(x), 9): double | round(kurtosis(x), 9): double | round(corr(i, x), 9): double | round(covar_samp(i, x), 9): double
--> 1 | 6.658328118 | 29.555555556 | 0.689205498 | -1.5 | 0.953820966 | 25.666666667
--> 2 | NULL | 0.0 | NULL | NULL | NULL | NULL
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL

SELECT k, median(i), percentile(x, array(0, 0.3, 1)), percentile_approx(d, 0.5), percentile_approx(i, array(0.25, 0.75)) FROM m GROUP BY k;
--: k: int | median(i): double | percentile(x, array(0, 0.3, 1), 1): array<double> | percentile_approx(d, 0.5, 10000): decimal(3,2) | percentile_approx(i, array(0.25, 0.75), 10000): array<int>
--> 1 | 4.0 | [2.0, 2.6, 14.0] | 1.25 | [1, 9]
--> 2 | 7.0 | [5.0, 5.0, 5.0] | 9.99 | [7, 7]
--> 3 | NULL | NULL | NULL | NULL

SELECT percentile(i, 2) FROM m;
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE

SELECT avg(d), avg(-d) FROM VALUES (0.01), (0.01), (0.00) AS t(d);
--: avg(d): decimal(6,6) | avg((- d)): decimal(6,6)
--> 0.006667 | -0.006667

SELECT avg(d) FROM VALUES (99999999999999999999999999999999.99), (99999999999999999999999999999999.98) AS t(d);
--: avg(d): decimal(38,6)
--> 99999999999999999999999999999999.985000

SELECT sum(v), avg(v) FROM VALUES (INTERVAL 1 DAY), (INTERVAL 2 DAY) AS t(v);
--: sum(v): interval day | avg(v): interval day to second
--> 3 days, 0:00:00 | 1 day, 12:00:00

SELECT sum(n) FROM VALUES (9223372036854775807), (1) AS t(n);
--! ARITHMETIC_OVERFLOW

SELECT try_sum(n), avg(n) FROM VALUES (9223372036854775807), (1) AS t(n);
--: try_sum(n): bigint | avg(n): double
--> NULL | 4.61168601843e+18

SELECT sum(n) FROM VALUES (99999999999999999999999999999999999999), (1) AS t(n);
--! ARITHMETIC_OVERFLOW

SELECT sum(b) FROM m;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT x, count(*) FROM VALUES (-0.0D), (0.0D), (double('NaN')), (double('NaN')) AS t(x) GROUP BY x;
--: x: double | count(1): bigint
--> 0.0 | 2
--> nan | 2

SELECT hash(sum(x), avg(x), stddev(x), kurtosis(x), corr(x, id)) AS last_digits
FROM (SELECT id, id * id / 7 % 10 + 0.1 AS x FROM range(0, 100, 1, 4));
--: last_digits: int
--> 1513520857
