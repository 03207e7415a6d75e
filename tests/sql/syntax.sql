CREATE OR REPLACE TEMPORARY VIEW t (id, name) AS VALUES (1, 'ann'), (2, 'bob'), (3, NULL);

-- The forms of a query.
TABLE t;
--: id: int | name: string
--> 1 | 'ann'
--> 2 | 'bob'
--> 3 | NULL
FROM t;
--: id: int | name: string
--> 1 | 'ann'
--> 2 | 'bob'
--> 3 | NULL
FROM t SELECT name WHERE id = 2;
--: name: string
--> 'bob'
VALUES 1, 2;
--: col1: int
--> 1
--> 2
VALUES (1, 'a'), (2, 'b') AS v(n, s) ORDER BY n DESC;
--: n: int | s: string
--> 2 | 'b'
--> 1 | 'a'
SELECT * FROM VALUES (1) + 1, (3) * 2, -(1) v(n);
--: n: int
--> -1
--> 2
--> 6
((SELECT ALL id FROM ((t)) WHERE id = 1));
--: id: int
--> 1
WITH a(n) AS (SELECT 1), b (SELECT n + 1 AS m FROM a) SELECT * FROM a, b;
--: n: int | m: int
--> 1 | 2
WITH a AS (SELECT 1), A AS (SELECT 2) SELECT * FROM a;
--! DUPLICATED_CTE_NAMES
SELECT 1;;
--: 1: int
--> 1
select Id FrOm T wHeRe iD = 1;
--: Id: int
--> 1
SELECT id FROM t ORDER BY name DESC NULLS FIRST, 1 ASC LIMIT ALL OFFSET 1;
--: id: int
--> 2
--> 1
SELECT id FROM t ORDER BY 1 LIMIT 1 + 1;
--: id: int
--> 1
--> 2
SELECT id FROM t DISTRIBUTE BY name SORT BY id;
--: id: int
--> 1
--> 2
--> 3
SELECT id FROM t CLUSTER BY id;
--: id: int
--> 1
--> 2
--> 3
SELECT id FROM t ORDER BY id SORT BY id;
--! UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES
SELECT count(*) FROM t HAVING count(*) > 1;
--: count(1): bigint
--> 3
SELECT id % 2 AS odd, count(*) FROM t GROUP BY ALL;
--: odd: int | count(1): bigint
--> 0 | 1
--> 1 | 2
SELECT * EXCEPT (name), t.* FROM t WHERE id = 1;
--: id: int | id: int | name: string
--> 1 | 1 | 'ann'
SELECT * FROM t NATURAL CROSS JOIN t;
--! INCOMPATIBLE_JOIN_TYPES
SELECT t.id FROM (SELECT * FROM t);
--! UNRESOLVED_COLUMN.WITH_SUGGESTION

-- Parentheses around a query, or around an expression that starts with one.
SELECT ((SELECT 1) + 1) AS a, (((SELECT 2))) AS b, ((SELECT 3) UNION (SELECT 3)) AS c;
--: a: int | b: int | c: int
--> 2 | 2 | 3
SELECT id FROM t WHERE id IN ((SELECT 1), 2);
--: id: int
--> 1
--> 2
SELECT id FROM t WHERE id IN ((SELECT 1) UNION (SELECT 3));
--: id: int
--> 1
--> 3
SELECT id FROM t WHERE (id, name) IN (SELECT 2, 'bob');
--: id: int
--> 2
SELECT * FROM ((SELECT 1 AS a) x JOIN (SELECT 2 AS b) y);
--: a: int | b: int
--> 1 | 2
SELECT * FROM ((SELECT 1 AS a) UNION ALL (SELECT 2)) u;
--: a: int
--> 1
--> 2

-- Comments and hints.
SELECT /* a /* nested */ comment */ 1 -- to the end of the line
  + 2 AS n;
--: n: int
--> 3
SELECT /*+ BROADCAST(b), MERGE(a) UNKNOWN */ a.id FROM t a JOIN t b USING (id);
--: id: int
--> 1
--> 2
--> 3
SELECT /*+ REPARTITION(3, id) */ /*+ COALESCE(1) */ id FROM t;
--: id: int
--> 1
--> 2
--> 3
SELECT 1 /* never closed;
--! UNCLOSED_BRACKETED_COMMENT

-- Keywords are names wherever nothing else fits.
CREATE TEMP VIEW words AS SELECT 1 from, 2 to, 3 end, 4 order, 5 group, 6 date, 7 interval, 8 values, 9 left, 10 all, 11 case, 12 limit, 13 table, 14 filter;
SELECT from, to, end, order, group, date, interval, values, left, all, case, limit, table, filter FROM words;
--: from: int | to: int | end: int | order: int | group: int | date: int | interval: int | values: int | left: int | all: int | case: int | limit: int | table: int | filter: int
--> 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11 | 12 | 13 | 14
SELECT from FROM words WHERE order = 4 AND (values + 1) = 9 AND interval - 1 = 6 ORDER BY order, limit;
--: from: int
SELECT CASE WHEN to > 1 THEN end ELSE date END end, max(all) FROM words GROUP BY 1;
--: end: int | max(all): int
--> 3 | 10
SELECT DISTINCT from, to FROM words WHERE (from IS NOT NULL) AND (table NOT IN (1));
--: from: int | to: int
--> 1 | 2
SELECT count(*) offset FROM words order;
--: offset: bigint
--> 1
SELECT 1 true, 2 null, 3 AS select, 4 div, 5 over;
--: true: int | null: int | select: int | div: int | over: int
--> 1 | 2 | 3 | 4 | 5
SELECT * FROM t AS left;
--! PARSE_SYNTAX_ERROR

-- Names.
SELECT 1 AS `a b`, 2 AS `a``b`, 3 AS `é`, 4 AS 1st, 5 AS _x, 6 AS 0x1F, 7 AS ``;
--: a b: int | a`b: int | é: int | 1st: int | _x: int | 0x1F: int | : int
--> 1 | 2 | 3 | 4 | 5 | 6 | 7
SELECT v.1st, 1st, v.`x.y` FROM (SELECT 1 AS 1st, 2 AS `x.y`) v;
--: 1st: int | 1st: int | x.y: int
--> 1 | 1 | 2
SELECT array(named_struct('_1', 5))[0]._1 AS a, (named_struct('_2', 6))._2 AS b;
--: a: int | b: int
--> 5 | 6
SELECT é;
--! INVALID_IDENTIFIER
SELECT * FROM my-table;
--! INVALID_IDENTIFIER
SELECT 1 AS 'one';
--! PARSE_SYNTAX_ERROR

-- Calls with keywords.
SELECT trim(BOTH 'x' FROM 'xax'), trim(LEADING FROM ' a '), trim('x' FROM 'xa'), trim(TRAILING 'x' FROM 'xax');
--: TRIM(BOTH x FROM xax): string | ltrim( a ): string | TRIM(BOTH x FROM xa): string | TRIM(TRAILING x FROM xax): string
--> 'a' | 'a ' | 'a' | 'xa'
SELECT position('b' IN 'abc'), substring('abcd' FROM 2 FOR 2), substr('abcd' FROM 3), substr('abcd', 2, 1);
--: locate(b, abc, 1): int | substring(abcd, 2, 2): string | substring(abcd, 3, 2147483647): string | substr(abcd, 2, 1): string
--> 2 | 'bc' | 'cd' | 'b'
SELECT overlay('abcd' PLACING 'x' FROM 2 FOR 2), extract(YEAR FROM DATE '2024-05-06');
--: overlay(abcd, x, 2, 2): string | extract(YEAR FROM DATE '2024-05-06'): int
--> 'axd' | 2024
SELECT timestampadd(HOUR, 1, TIMESTAMP '2024-01-01'), datediff(day, DATE '2024-01-01', DATE '2024-01-03');
--: timestampadd(HOUR, 1, TIMESTAMP '2024-01-01 00:00:00'): timestamp | timestampdiff(day, DATE '2024-01-01', DATE '2024-01-03'): bigint
--> 2024-01-01 01:00:00 | 2
SELECT timestampadd('day', 1, TIMESTAMP '2024-01-01');
--! INVALID_PARAMETER_VALUE.DATETIME_UNIT
SELECT count(DISTINCT name), count(ALL id), sum(id) FILTER (WHERE id > 1) FROM t;
--: count(DISTINCT name): bigint | count(id): bigint | sum(id) FILTER (WHERE (id > 1)): bigint
--> 2 | 3 | 5
SELECT last(name IGNORE NULLS) AS a, last(name) RESPECT NULLS AS b FROM t;
--: a: string | b: string
--> 'bob' | NULL
SELECT CASE id WHEN 1 THEN 'one' WHEN 2 THEN 'two' END FROM t;
--: CASE WHEN (id = 1) THEN one WHEN (id = 2) THEN two END: string
--> 'one'
--> 'two'
--> NULL
SELECT struct(1 AS a, 2) AS s, (1 AS a, id) AS r FROM t WHERE id = 1;
--: s: struct<a:int,col2:int> | r: struct<a:int,id:int>
--> (1, 2) | (1, 1)
SELECT name LIKE ANY ('a%', 'z%') AS a, name NOT LIKE ALL ('a%', 'z%') AS b, name ILIKE SOME ('B%') AS c FROM t;
--: a: boolean | b: boolean | c: boolean
--> NULL | NULL | NULL
--> false | true | true
--> true | false | false
SELECT 'a%' LIKE 'a!%' ESCAPE '!' AS escaped;
--: escaped: boolean
--> true
SELECT 'a' LIKE 'a' ESCAPE 'ab';
--! INVALID_ESC
SELECT 'a' LIKE ANY ();
--! INVALID_SQL_SYNTAX.EMPTY_QUANTIFIED_PATTERN
SELECT 1 IN ();
--! INVALID_SQL_SYNTAX.EMPTY_IN_PREDICATE
SELECT 1 ! IN (2);
--! SYNTAX_DISCONTINUED.BANG_EQUALS_NOT

-- Types.
SELECT 1::byte a, 1::short b, 1::integer c, 1::long d, 1::real e, 1::dec f, 1::numeric(5) g, 1::decimal(5, 2) h;
--: a: tinyint | b: smallint | c: int | d: bigint | e: float | f: decimal(10,0) | g: decimal(5,0) | h: decimal(5,2)
--> 1 | 1 | 1 | 1 | 1.0 | 1 | 1 | 1.00
SELECT CAST('abc' AS VARCHAR(2)) a, CAST('a' AS CHAR(3)) b, TRY_CAST('x' AS INT) c, NULL::void d;
--: a: string | b: string | c: int | d: void
--> 'abc' | 'a' | NULL | NULL
SELECT NULL::timestamp without time zone a, NULL::timestamp_ltz b, NULL::time(3) c, NULL::interval day to minute d;
--: a: timestamp_ntz | b: timestamp | c: time(3) | d: interval day to minute
--> NULL | NULL | NULL | NULL
SELECT NULL::array<array<int>> a, NULL::map<string, array<map<int, int>>> b, NULL::struct<x: int, `y z` string> c, NULL::struct<> d;
--: a: array<array<int>> | b: map<string,array<map<int,int>>> | c: struct<x:int,y z:string> | d: struct<>
--> NULL | NULL | NULL | NULL
SELECT CAST(1 AS number);
--! UNSUPPORTED_DATATYPE
SELECT CAST(1 AS INT(3));
--! UNSUPPORTED_DATATYPE
SELECT CAST(1 AS VARCHAR);
--! DATATYPE_MISSING_SIZE
SELECT CAST(1 AS DECIMAL(39, 0));
--! DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION
SELECT CAST(1 AS DECIMAL(3, 5));
--! DECIMAL_SCALE_EXCEEDS_PRECISION
SELECT CAST(NULL AS ARRAY);
--! INCOMPLETE_TYPE_DEFINITION.ARRAY
SELECT CAST(NULL AS INTERVAL MONTH TO YEAR);
--! PARSE_SYNTAX_ERROR

-- Mistakes.
;
--! PARSE_EMPTY_STATEMENT
SELEC 1;
--! PARSE_SYNTAX_ERROR
SELECT 1 +;
--! PARSE_SYNTAX_ERROR
SELECT (1;
--! PARSE_SYNTAX_ERROR
SELECT 1);
--! PARSE_SYNTAX_ERROR
SELECT 'never closed;
--! PARSE_SYNTAX_ERROR
SELECT id, FROM t;
--! TRAILING_COMMA_IN_SELECT
SELECT * FORM t;
--! PARSE_SYNTAX_ERROR
SELECT * FROM t WHERE id = = 1;
--! PARSE_SYNTAX_ERROR
SELECT * FROM t ORDER id;
--! PARSE_SYNTAX_ERROR
SELECT CASE WHEN true THEN 1;
--! PARSE_SYNTAX_ERROR
SELECT 1; SELECT 2;
--! PARSE_SYNTAX_ERROR

-- Commands.
SET my.key = some value, with 'quotes;
--: key: string | value: string
--> 'my.key' | "some value, with 'quotes"
SET my.key;
--: key: string | value: string
--> 'my.key' | "some value, with 'quotes"
SET `odd key`=`a;b`;
--: key: string | value: string
--> 'odd key' | 'a;b'
SET two words;
--! INVALID_SET_SYNTAX
RESET my.key;
RESET two words;
--! INVALID_RESET_COMMAND_FORMAT
CREATE TEMP VIEW a.b AS SELECT 1;
--! INVALID_TEMP_OBJ_QUALIFIER
DROP VIEW words;
DROP VIEW IF EXISTS words;
SELECT * FROM words;
--! TABLE_OR_VIEW_NOT_FOUND
