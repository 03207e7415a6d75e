SELECT id, row_number() OVER (ORDER BY id DESC), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, ntile(2) OVER (ORDER BY id) FROM range(5) WINDOW w AS (ORDER BY id DIV 2) ORDER BY id;
--: id: bigint | row_number() OVER (ORDER BY id DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | RANK() OVER (ORDER BY (id div 2) ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | DENSE_RANK() OVER (ORDER BY (id div 2) ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | PERCENT_RANK() OVER (ORDER BY (id div 2) ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): double | cume_dist() OVER (ORDER BY (id div 2) ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): double | ntile(2) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int
--> 0 | 5 | 1 | 1 | 0.0 | 0.4 | 1
--> 1 | 4 | 1 | 1 | 0.0 | 0.4 | 1
--> 2 | 3 | 3 | 2 | 0.5 | 0.8 | 1
--> 3 | 2 | 3 | 2 | 0.5 | 0.8 | 2
--> 4 | 1 | 5 | 3 | 1.0 | 1.0 | 2

SELECT k, lag(v) OVER w, lead(v, 2, k) OVER w, lag(v, -1, 2.5) IGNORE NULLS OVER w, lag(v) IGNORE NULLS OVER w, nth_value(v, 2) IGNORE NULLS OVER w, last(v, true) OVER w, first(v) OVER w FROM VALUES (1, NULL), (2, 20), (3, NULL), (4, 40) t(k, v) WINDOW w AS (ORDER BY k) ORDER BY k;
--: k: int | lag(v, 1, NULL) OVER (ORDER BY k ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING): int | lead(v, 2, k) OVER (ORDER BY k ASC NULLS FIRST ROWS BETWEEN 2 FOLLOWING AND 2 FOLLOWING): int | lag(v, -1, 2.5) OVER (ORDER BY k ASC NULLS FIRST ROWS BETWEEN 1 FOLLOWING AND 1 FOLLOWING): int | lag(v, 1, NULL) OVER (ORDER BY k ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING): int | nth_value(v, 2) ignore nulls OVER (ORDER BY k ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | last(v) OVER (ORDER BY k ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | first(v) OVER (ORDER BY k ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int
--> 1 | NULL | NULL | 20 | NULL | NULL | NULL | NULL
--> 2 | NULL | 40 | 40 | NULL | NULL | 20 | NULL
--> 3 | 20 | 3 | 40 | 20 | NULL | 20 | NULL
--> 4 | NULL | 4 | 2 | 20 | 40 | 40 | NULL

SELECT id, sum(id) OVER (), count(*) OVER (PARTITION BY id % 2), collect_list(id) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING), sum(id * 6) FILTER (WHERE id > 0) OVER (ORDER BY id) FROM range(4) ORDER BY id;
--: id: bigint | sum(id) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING): bigint | count(1) OVER (PARTITION BY (id % 2) ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING): bigint | collect_list(id) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING): array<bigint> | sum((id * 6)) FILTER (WHERE (id > 0)) OVER (ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): bigint
--> 0 | 6 | 2 | [1, 2] | NULL
--> 1 | 6 | 2 | [2, 3] | 6
--> 2 | 6 | 2 | [3] | 18
--> 3 | 6 | 2 | [] | 36

SELECT k, count(*) OVER (ORDER BY k RANGE 1 PRECEDING), sum(k) OVER (ORDER BY k DESC NULLS FIRST RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING) FROM VALUES (1.5), (NULL), (2.5), (2.6), (NULL), (9.9) t(k) ORDER BY k;
--: k: decimal(2,1) | count(1) OVER (ORDER BY k ASC NULLS FIRST RANGE BETWEEN (- 1) FOLLOWING AND CURRENT ROW): bigint | sum(k) OVER (ORDER BY k DESC NULLS FIRST RANGE BETWEEN (- 1) FOLLOWING AND 2 FOLLOWING): decimal(12,1)
--> NULL | 2 | NULL
--> NULL | 2 | NULL
--> 1.5 | 1 | 4.0
--> 2.5 | 2 | 6.6
--> 2.6 | 2 | 6.6
--> 9.9 | 1 | 9.9

SELECT d, count(*) OVER (ORDER BY d RANGE 2 PRECEDING), count(*) OVER (ORDER BY d RANGE INTERVAL 1 MONTH PRECEDING), count(*) OVER (ORDER BY timestamp(d) DESC RANGE INTERVAL 48 HOURS PRECEDING) AS hours FROM VALUES (DATE '2024-01-31'), (DATE '2024-02-28'), (DATE '2024-03-01') t(d) ORDER BY d;
--: d: date | count(1) OVER (ORDER BY d ASC NULLS FIRST RANGE BETWEEN 2 PRECEDING AND CURRENT ROW): bigint | count(1) OVER (ORDER BY d ASC NULLS FIRST RANGE BETWEEN INTERVAL '1' MONTH PRECEDING AND CURRENT ROW): bigint | hours: bigint
--> 2024-01-31 | 1 | 1 | 1
--> 2024-02-28 | 1 | 2 | 2
--> 2024-03-01 | 2 | 2 | 1

SELECT id % 3 AS k, sum(sum(id)) OVER (ORDER BY min(id)) AS running, rank() OVER (ORDER BY max(id) DESC) + min(id) AS r FROM range(9) GROUP BY id % 3 HAVING min(id) > 0 ORDER BY k;
--: k: bigint | running: bigint | r: bigint
--> 1 | 12 | 3
--> 2 | 27 | 3

SELECT a, b, rank() OVER (PARTITION BY grouping(a) + grouping(b) ORDER BY count(*) DESC) AS r FROM VALUES (1, 1), (1, 1), (2, 1) t(a, b) GROUP BY ROLLUP (a, b) ORDER BY 1, 2;
--: a: int | b: int | r: int
--> NULL | NULL | 1
--> 1 | NULL | 1
--> 1 | 1 | 1
--> 2 | NULL | 2
--> 2 | 1 | 2

SELECT id, row_number() OVER (ORDER BY id DESC) AS n, n * 2 AS twice, sum(rank() OVER (ORDER BY id)) OVER () AS nested FROM range(3) ORDER BY id;
--: id: bigint | n: int | twice: int | nested: bigint
--> 0 | 3 | 6 | 6
--> 1 | 2 | 4 | 6
--> 2 | 1 | 2 | 6

SELECT id * 2 AS twice FROM range(6) QUALIFY row_number() OVER (PARTITION BY id % 2 ORDER BY twice DESC) = 1 ORDER BY 1;
--: twice: bigint
--> 8
--> 10

SELECT * FROM (SELECT k, v, count(*) OVER (PARTITION BY k) AS n FROM VALUES (1, 1), (1, 2), (2, 3) t(k, v)) WHERE k = 1 AND v = 2;
--: k: int | v: int | n: bigint
--> 1 | 2 | 2

SELECT id, (SELECT max(n) FROM (SELECT row_number() OVER (ORDER BY v) AS n FROM VALUES (1, 1), (1, 2), (2, 3) t(k, v) WHERE k = id)) AS most FROM range(3) ORDER BY id;
--: id: bigint | most: int
--> 0 | NULL
--> 1 | 2
--> 2 | 1

SELECT rank() OVER (ORDER BY id) AS r FROM range(0);
--: r: int

SELECT rank() FROM range(1);
--! WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE

SELECT rank() OVER () FROM range(1);
--! WINDOW_FUNCTION_FRAME_NOT_ORDERED

SELECT abs(id) OVER () FROM range(1);
--! UNSUPPORTED_EXPR_FOR_WINDOW

SELECT count(DISTINCT id) OVER () FROM range(1);
--! DISTINCT_WINDOW_FUNCTION_UNSUPPORTED

SELECT sum(id) OVER w FROM range(1);
--! MISSING_WINDOW_SPECIFICATION

SELECT sum(id) OVER (RANGE 1 PRECEDING) FROM range(1);
--! DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER

SELECT sum(id) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 1 FOLLOWING) FROM range(1);
--! DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON

SELECT ntile(0) OVER (ORDER BY id) FROM range(1);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE

SELECT id FROM range(1) WHERE rank() OVER (ORDER BY id) = 1;
--! WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE

SELECT id FROM range(1) ORDER BY rank() OVER (ORDER BY id);
--! UNSUPPORTED_EXPR_FOR_OPERATOR

SELECT id FROM range(1) QUALIFY id = 0;
--! QUALIFY_REQUIRES_WINDOW_FUNCTION

SELECT id AS x, sum(x) OVER () FROM range(1);
--! UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW

SELECT id, (SELECT sum(x) FROM (SELECT x FROM VALUES (1, 5), (1, 6), (1, 7), (1, 8), (2, 1) t(k, x) WHERE k = id ORDER BY x DESC LIMIT 2 OFFSET 1)) AS s FROM range(3) ORDER BY id;
--: id: bigint | s: bigint
--> 0 | NULL
--> 1 | 13
--> 2 | NULL

SELECT avg(t) OVER () AS mean FROM VALUES (TIMESTAMP '2020-01-01 00:00:00') t(t);
--: mean: double
--> 1577836800.0

SELECT sum(id) IGNORE NULLS OVER () FROM range(1);
--! INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX
