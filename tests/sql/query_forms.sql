-- Less common syntax.
CREATE TEMP VIEW t(a, b) AS VALUES (0, 1), (1, 2);
FROM t | WHERE a > 0 | SELECT a | b AS bits | EXTEND 1 AS z;
--: bits: int | z: int
--> 3 | 1
TABLE t |> WHERE b > 0 ORDER BY a DESC LIMIT 1;
--: a: int | b: int
--> 1 | 2
TABLE t |> EXTEND *;
--! INVALID_USAGE_OF_STAR_OR_REGEX
FROM t SELECT a ORDER BY a LIMIT 1 SELECT b;
--: a: int
--> 0
--> 1
--> 2
FROM t SELECT a, z LATERAL VIEW explode(array(1)) x AS z;
--: a: int | z: int
--> 0 | 1
--> 1 | 1
SELECT count(*) FROM t TABLESAMPLE BERNOULLI (100 PERCENT);
--: count(1): bigint
--> 2
SELECT count(*) FROM t TABLESAMPLE (-1 PERCENT);
--! INVALID_TABLESAMPLE_FRACTION
SELECT substring('abc', 1 FOR 2), builtin.abs(-1), system.builtin.abs(-2);
--: substring(abc, 1, 2): string | abs(-1): int | abs(-2): int
--> 'ab' | 1 | 2
SELECT 1 AS a -- goes on \
, 2;
--: a: int
--> 1
SELECT * FROM sql_keywords() WHERE keyword LIKE 'SEL%';
--: keyword: string | reserved: boolean
--> 'SELECT' | false
SELECT struct(1 a) AS s UNION ALL SELECT struct(2 b);
--: s: struct<a:int>
--> (1)
--> (2)
SELECT from_json('[1]', '{"type":"array","elementType":"long","containsNull":true}') AS a;
--: a: array<bigint>
--> [1]
SELECT window(b, '5 minutes').start, window_time(window(b, '5 minutes')) FROM VALUES (timestamp'2021-01-01 00:01:00') v(b);
--: window.start: timestamp | window_time(window): timestamp
--> 2021-01-01 00:00:00 | 2021-01-01 00:04:59.999999
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT (SELECT sum(n) FROM (SELECT * FROM r LIMIT 5)) a, (SELECT sum(n) FROM (SELECT * FROM r LIMIT 3)) b;
--: a: bigint | b: bigint
--> 15 | 6

-- The clock is not random.
SELECT count(*) FROM t x JOIN t y ON x.a = y.a AND current_date() > DATE'2000-01-01';
--: count(1): bigint
--> 2
SELECT count(*) FROM VALUES (current_timestamp());
--: count(1): bigint
--> 1
SELECT * FROM VALUES (rand());
--! INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE
SELECT sum(rand()) FROM t;
--! AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION
SELECT count(a) FILTER (WHERE rand() > 2) FROM t;
--! INVALID_AGGREGATE_FILTER.NON_DETERMINISTIC

-- Grouping.
SELECT * FROM t GROUP BY a, b, 1;
--! STAR_GROUP_BY_POS
SELECT a AS all, b FROM t GROUP BY all;
--! MISSING_AGGREGATION
SELECT a AS k, k + 1 FROM t GROUP BY all;
--! UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY
SELECT a FROM t GROUP BY a QUALIFY rank() OVER (ORDER BY a) = count(*);
--! QUALIFY_AGGREGATE_NOT_ALLOWED
SELECT listagg(a) WITHIN GROUP (ORDER BY a) OVER (ORDER BY a) FROM t;
--! INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC

-- Operands.
SELECT NULL / 1.5, '12:30:41' - TIME'10:00:01', TIME'12:30' + NULL, extract(SECOND FROM CAST('09:08:01.987' AS TIME(2)));
--: (NULL / 1.5): double | 12:30:41 - TIME '10:00:01': interval hour to second | TIME '12:30:00' + NULL: time(6) | extract(SECOND FROM CAST(09:08:01.987 AS TIME(2))): decimal(4,2)
--> NULL | 2:30:40 | NULL | 1.98
SELECT mask(123);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT element_at(map('1', 1), 1);
--! DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES
SELECT * FROM upper('a');
--! NOT_A_TABLE_FUNCTION
SELECT range(1);
--! NOT_A_SCALAR_FUNCTION

-- Time zones.
SET TIME ZONE INTERVAL '-8:30' HOUR TO MINUTE;
--: key: string | value: string
--> 'spark.sql.session.timeZone' | '-08:30'
SELECT current_timezone();
--: current_timezone(): string
--> '-08:30'
SET TIME ZONE INTERVAL 24 HOURS;
--! INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE
SET TIME ZONE 'UTC';
--: key: string | value: string
--> 'spark.sql.session.timeZone' | 'UTC'

-- Stars and aliases.
SELECT struct(*, 1) FROM t;
--: struct(a, b, 1): struct<a:int,b:int,col2:int>
--> (0, 1, 1)
--> (1, 2, 1)
SELECT a, sum(b) s, s + 1 FROM t GROUP BY ALL;
--! UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY
SELECT * EXCEPT (s.b) FROM (SELECT CAST(NULL AS STRUCT<a: INT, b: INT>) AS s);
--: s: struct<a:int>
--> (NULL)
SELECT * FROM t x ASOF JOIN t y MATCH_CONDITION (x.a >= y.a);
--! UNSUPPORTED_FEATURE.ASOF_JOIN
