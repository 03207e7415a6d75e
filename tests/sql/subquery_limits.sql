-- Where a subquery may read the outer row, and where it may stand.
CREATE TEMP VIEW t1(a, b) AS VALUES (0, 1), (1, 2);
CREATE TEMP VIEW t2(c, d) AS VALUES (0, 2), (0, 3);
CREATE TEMP VIEW t3(e, f) AS VALUES (0, 2), (1, 3);
SELECT (SELECT max(c) + a FROM t2) FROM t1;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE
SELECT (SELECT count(*) FROM t2 GROUP BY a) FROM t1;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE
SELECT (SELECT count(*) FROM t2 WHERE c = a GROUP BY d) FROM t1;
--! SCALAR_SUBQUERY_TOO_MANY_ROWS
SELECT (SELECT count(*) FROM t2 WHERE c > a GROUP BY c) FROM t1;
--: scalarsubquery(a): bigint
--> NULL
--> NULL
SELECT (SELECT d FROM t2 ORDER BY d * a, d LIMIT 1) FROM t1;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE
SELECT (SELECT d FROM t2 WHERE c = a ORDER BY d LIMIT 1 OFFSET 1) FROM t1;
--: scalarsubquery(a): int
--> 3
--> NULL
SELECT (SELECT d FROM t2 WHERE c = a ORDER BY d OFFSET 1) FROM t1;
--: scalarsubquery(a): int
--> 3
--> NULL
SELECT (SELECT (SELECT a)) FROM t1;
--! UNRESOLVED_COLUMN.WITHOUT_SUGGESTION
SELECT * FROM t1 WHERE EXISTS (SELECT 1 FROM t2 WHERE EXISTS (SELECT 1 FROM t3 WHERE e = a));
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT * FROM t1, LATERAL (SELECT * FROM t2, LATERAL (SELECT a + c));
--! UNRESOLVED_COLUMN.WITHOUT_SUGGESTION
SELECT * FROM t1 WHERE EXISTS (SELECT 1 FROM t2 LEFT JOIN (SELECT * FROM t3 WHERE e = a) ON c = e);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED
SELECT * FROM t1 WHERE EXISTS (SELECT 1 FROM (SELECT * FROM t3 WHERE e = a) LEFT JOIN t2 ON c = e);
--: a: int | b: int
--> 0 | 1
--> 1 | 2
SELECT * FROM t1 WHERE EXISTS (SELECT 1 FROM (SELECT * FROM t3 WHERE e = a) RIGHT JOIN t2 ON c = e);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED
SELECT * FROM t1 WHERE EXISTS (SELECT 1 FROM (SELECT * FROM t3 WHERE e = a) FULL JOIN t2 ON c = e);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED
SELECT * FROM t1 WHERE EXISTS (SELECT 1 FROM t2 SEMI JOIN (SELECT * FROM t3 WHERE e = a) ON c = e);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED
SELECT * FROM t1 WHERE EXISTS (SELECT 1 FROM t2 ANTI JOIN (SELECT * FROM t3 WHERE e = a) ON c = e);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED
SELECT * FROM t1 WHERE EXISTS (SELECT 1 FROM t2 LEFT JOIN t3 ON e = a);
--: a: int | b: int
--> 0 | 1
--> 1 | 2
SELECT * FROM t1 WHERE EXISTS (SELECT 1 FROM t2 FULL JOIN t3 ON e = a);
--: a: int | b: int
--> 0 | 1
--> 1 | 2
SELECT * FROM t1 WHERE b IN (SELECT sum(d + a) OVER () FROM t2);
--: a: int | b: int
SELECT * FROM t1 WHERE b IN (SELECT a + sum(d) OVER () FROM t2);
--: a: int | b: int
SELECT * FROM t1 WHERE b IN (SELECT rank() OVER (ORDER BY d) FROM t2 WHERE c = a);
--: a: int | b: int
--> 0 | 1
SELECT * FROM t1 WHERE b IN (SELECT count(*) FROM t2 WHERE c = a GROUP BY ROLLUP(d));
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED
SELECT * FROM t1 WHERE b IN (SELECT explode(array(a, b)));
--: a: int | b: int
--> 0 | 1
--> 1 | 2
SELECT * FROM t1 WHERE b IN (SELECT explode(array(c, d)) FROM t2 WHERE c = a);
--: a: int | b: int
SELECT * FROM t1 WHERE b IN (SELECT x FROM (SELECT * FROM t2 WHERE c = a) LATERAL VIEW explode(array(c, d)) v AS x);
--: a: int | b: int
SELECT * FROM t1 WHERE b IN (SELECT DISTINCT a + d FROM t2);
--: a: int | b: int
SELECT * FROM t1 WHERE b IN (SELECT a + 1 FROM t2 GROUP BY c);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE
SELECT * FROM t1 WHERE b IN (SELECT max(d) FROM t2 GROUP BY c HAVING max(d) > a);
--: a: int | b: int
SELECT * FROM t1 WHERE b IN (SELECT d FROM t2 WHERE c = a EXCEPT SELECT e FROM t3 WHERE f = b);
--: a: int | b: int
SELECT * FROM t1 WHERE EXISTS (SELECT * FROM t2 WHERE c = a AND rand() < 2);
--: a: int | b: int
--> 0 | 1
SELECT a FROM t1 GROUP BY a HAVING a < (SELECT max(d) FROM t2 WHERE c = min(a));
--: a: int
--> 0
SELECT a, EXISTS (SELECT 1 FROM t3 WHERE f = a) FROM t1 GROUP BY a;
--: a: int | exists(a): boolean
--> 0 | false
--> 1 | false
SELECT a, sum((SELECT max(d) FROM t2 WHERE c = a)) FROM t1 GROUP BY a;
--: a: int | sum(scalarsubquery(a)): bigint
--> 0 | 3
--> 1 | NULL
SELECT a FROM t1 GROUP BY a HAVING (SELECT max(d) FROM t2 WHERE c = a) > 0;
--: a: int
--> 0
SELECT a FROM t1 ORDER BY (SELECT max(d) FROM t2), a;
--: a: int
--> 0
--> 1
SELECT a, (SELECT max(d) FROM t2 WHERE c = a) m FROM t1 ORDER BY m;
--: a: int | m: int
--> 1 | NULL
--> 0 | 3
SELECT sum(b) OVER (PARTITION BY (SELECT max(d) FROM t2 WHERE c = a)), sum(b) OVER (ORDER BY a IN (SELECT c FROM t2)) FROM t1;
--: sum(b) OVER (PARTITION BY scalarsubquery(a) ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING): bigint | sum(b) OVER (ORDER BY (a IN (listquery())) ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): bigint
--> 1 | 3
--> 2 | 2
SELECT explode(array((SELECT max(d) FROM t2 WHERE c = a))) FROM t1;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY
SELECT explode(array(a IN (SELECT c FROM t2))) FROM t1;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_IN_EXISTS_SUBQUERY
SELECT * FROM explode(array((SELECT max(d) FROM t2)));
--: col: int
--> 3
SELECT * FROM t1 JOIN t2 ON b = (SELECT max(f) FROM t3 WHERE e = a);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY
SELECT * FROM t1 JOIN t2 ON b = (SELECT min(f) FROM t3);
--: a: int | b: int | c: int | d: int
--> 1 | 2 | 0 | 2
--> 1 | 2 | 0 | 3
SELECT * FROM t1 JOIN t2 ON a + c IN (SELECT e FROM t3);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION
SELECT * FROM t1 JOIN t2 ON a IN (SELECT e FROM t3 WHERE f = d);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION
SELECT * FROM t1 JOIN t2 ON a = c OR EXISTS (SELECT e FROM t3 WHERE f = d AND e = a);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION
SELECT * FROM t1 JOIN t2 ON EXISTS (SELECT e FROM t3 WHERE f = d AND e = a);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION
SELECT * FROM t1, t2 WHERE EXISTS (SELECT e FROM t3 WHERE f = d AND e = a);
--: a: int | b: int | c: int | d: int
--> 0 | 1 | 0 | 2
--> 1 | 2 | 0 | 3

-- One subquery in both SELECT and GROUP BY.
SELECT (SELECT max(d) FROM t2 WHERE c = a), count(*) FROM t1 GROUP BY (select max(d)  from t2 where c = a);
--: scalarsubquery(a): int | count(1): bigint
--> 3 | 1
--> NULL | 1
SELECT a IN (SELECT c FROM t2), count(*) FROM t1 GROUP BY a IN (SELECT c FROM t2);
--: (a IN (listquery())): boolean | count(1): bigint
--> false | 1
--> true | 1
SELECT (SELECT max(d) FROM t2 WHERE c = a), count(*) FROM t1 GROUP BY a;
--! SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION
SELECT * FROM VALUES ((SELECT 1));
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.SCALAR_SUBQUERY_IN_VALUES

-- An IN that a null leaves undecided.
CREATE TEMP VIEW x(x1, x2) AS VALUES (1, 1), (2, 2), (null, 3), (3, -1);
CREATE TEMP VIEW y(y1, y2) AS VALUES (2, 0), (3, -1), (2, null);
SELECT x1, x1 IN (SELECT y2 FROM y) a, x1 NOT IN (SELECT y2 FROM y) b, x1 NOT IN (SELECT y1 FROM y) c FROM x;
--: x1: int | a: boolean | b: boolean | c: boolean
--> 1 | false | false | true
--> 2 | false | false | false
--> 3 | false | false | false
--> NULL | false | false | false
SELECT x1, (x1, x2) IN (SELECT * FROM y) a, (x1, x2) NOT IN (SELECT * FROM y) b FROM x;
--: x1: int | a: boolean | b: boolean
--> 1 | false | true
--> 2 | false | false
--> 3 | true | false
--> NULL | false | false
SELECT x1, x2 NOT IN (SELECT y2 FROM y WHERE y1 = x1) a, x2 IN (SELECT y2 FROM y WHERE y1 = x1) b FROM x;
--: x1: int | a: boolean | b: boolean
--> 1 | true | false
--> 2 | false | false
--> 3 | false | true
--> NULL | true | false
SELECT x1, NOT (x2 > 1 AND x1 IN (SELECT y1 FROM y)) a, NOT NOT x1 IN (SELECT y1 FROM y) b FROM x;
--: x1: int | a: boolean | b: boolean
--> 1 | true | false
--> 2 | false | true
--> 3 | true | true
--> NULL | false | false
SELECT x1, (x1 IN (SELECT y1 FROM y)) = false a, (x1 IN (SELECT y1 FROM y)) IS FALSE b, (x1 IN (SELECT y1 FROM y)) IS NOT TRUE c, (x1 IN (SELECT y1 FROM y)) IS NULL d FROM x;
--: x1: int | a: boolean | b: boolean | c: boolean | d: boolean
--> 1 | true | true | true | false
--> 2 | false | false | false | false
--> 3 | false | false | false | false
--> NULL | false | true | true | false
SELECT x1 FROM x WHERE (x1 IN (SELECT y1 FROM y)) = false;
--: x1: int
--> 1
SELECT x1 FROM x WHERE x2 = 1 OR x1 NOT IN (SELECT y1 FROM y);
--: x1: int
--> 1
SELECT x1 FROM (SELECT x1, x1 IN (SELECT y1 FROM y) e FROM x) WHERE NOT e;
--: x1: int
--> 1
WITH c AS (SELECT x1, x1 IN (SELECT y1 FROM y) e FROM x) SELECT x1 FROM c WHERE NOT e;
--: x1: int
--> 1
