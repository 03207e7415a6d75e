CREATE OR REPLACE TEMPORARY VIEW l (a, b) AS VALUES (1, 10), (1, 11), (2, 20), (3, NULL), (NULL, 50), (6, 60);
CREATE OR REPLACE TEMPORARY VIEW r (c, d) AS VALUES (1, 10), (2, 21), (2, 22), (3, NULL), (NULL, 50), (7, 70);

-- Scalar subqueries that do not read the outer row.
SELECT a, (SELECT max(d) FROM r) AS most FROM l;
--: a: int | most: int
--> 1 | 70
--> 1 | 70
--> 2 | 70
--> 3 | 70
--> 6 | 70
--> NULL | 70
SELECT (SELECT d FROM r WHERE c = 1) AS one, (SELECT d FROM r WHERE c = 99) AS none;
--: one: int | none: int
--> 10 | NULL
SELECT (SELECT d FROM r WHERE c = 2) AS two;
--! SCALAR_SUBQUERY_TOO_MANY_ROWS
SELECT a FROM l WHERE b BETWEEN (SELECT min(d) FROM r) + 1 AND (SELECT avg(d) FROM r);
--: a: int
--> 1
--> 2
SELECT (SELECT min(c) FROM r) BETWEEN 0 AND 1 AS inside;
--: inside: boolean
--> true
SELECT a, sum(b) AS total FROM l GROUP BY a HAVING sum(b) > (SELECT min(d) * 2 FROM r);
--: a: int | total: bigint
--> 1 | 21
--> 6 | 60
--> NULL | 50
SELECT sum(b * (SELECT count(*) FROM r)) AS total FROM l;
--: total: bigint
--> 906
SELECT (SELECT (SELECT max(c) FROM r) + min(a) FROM l) AS nested;
--: nested: int
--> 8

-- An aggregate of no rows is still a row.
SELECT a, (SELECT count(*) FROM r WHERE c = a) AS n FROM l;
--: a: int | n: bigint
--> 1 | 1
--> 1 | 1
--> 2 | 2
--> 3 | 1
--> 6 | 0
--> NULL | 0
SELECT a FROM l WHERE (SELECT count(d) FROM r WHERE c = a) = 0;
--: a: int
--> 3
--> 6
--> NULL
SELECT a, (SELECT coalesce(sum(d), -1) + count(*) FROM r WHERE c = a) AS n FROM l;
--: a: int | n: bigint
--> 1 | 11
--> 1 | 11
--> 2 | 45
--> 3 | 0
--> 6 | -1
--> NULL | -1
SELECT a, (SELECT count(*) FROM r WHERE c = a HAVING count(*) < 2) AS n FROM l;
--: a: int | n: bigint
--> 1 | 1
--> 1 | 1
--> 2 | NULL
--> 3 | 1
--> 6 | 0
--> NULL | 0
SELECT a, (SELECT count(*) FROM r WHERE c = a GROUP BY c) AS n FROM l;
--: a: int | n: bigint
--> 1 | 1
--> 1 | 1
--> 2 | 2
--> 3 | 1
--> 6 | NULL
--> NULL | NULL
SELECT a, (SELECT size(collect_list(d)) FROM r WHERE c = a) AS n FROM l;
--: a: int | n: int
--> 1 | 1
--> 1 | 1
--> 2 | 2
--> 3 | 0
--> 6 | 0
--> NULL | 0
SELECT a, (SELECT count(DISTINCT d) FROM r WHERE c <=> a) AS n FROM l;
--: a: int | n: bigint
--> 1 | 1
--> 1 | 1
--> 2 | 2
--> 3 | 0
--> 6 | 0
--> NULL | 1
SELECT a, (SELECT count(*) FROM r WHERE c < a) AS n FROM l;
--: a: int | n: bigint
--> 1 | 0
--> 1 | 0
--> 2 | 1
--> 3 | 3
--> 6 | 4
--> NULL | 0
SELECT a, b, (SELECT max(d) FROM r WHERE c = a OR d = b) AS n FROM l;
--: a: int | b: int | n: int
--> 1 | 10 | 10
--> 1 | 11 | 10
--> 2 | 20 | 22
--> 3 | NULL | NULL
--> 6 | 60 | NULL
--> NULL | 50 | 50
SELECT a, (SELECT count(*) FROM r WHERE a > 2) AS n FROM l;
--: a: int | n: bigint
--> 1 | 0
--> 1 | 0
--> 2 | 0
--> 3 | 6
--> 6 | 6
--> NULL | 0

-- Other correlated scalar subqueries.
SELECT a, (SELECT d FROM r WHERE c = a AND c <> 2) AS d FROM l;
--: a: int | d: int
--> 1 | 10
--> 1 | 10
--> 2 | NULL
--> 3 | NULL
--> 6 | NULL
--> NULL | NULL
SELECT a, (SELECT d FROM r WHERE c = a) AS d FROM l;
--! SCALAR_SUBQUERY_TOO_MANY_ROWS
SELECT a, (SELECT d FROM r WHERE c = a) AS d FROM l WHERE a <> 2;
--: a: int | d: int
--> 1 | 10
--> 1 | 10
--> 3 | NULL
--> 6 | NULL
SELECT a, (SELECT 'found' FROM r WHERE c = a AND d = b) AS found FROM l;
--: a: int | found: string
--> 1 | 'found'
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 6 | NULL
--> NULL | NULL
SELECT a, (SELECT a + 1) AS next FROM l;
--: a: int | next: int
--> 1 | 2
--> 1 | 2
--> 2 | 3
--> 3 | 4
--> 6 | 7
--> NULL | NULL
SELECT a, (SELECT d FROM r WHERE c = a ORDER BY d DESC LIMIT 1) AS latest FROM l;
--: a: int | latest: int
--> 1 | 10
--> 1 | 10
--> 2 | 22
--> 3 | NULL
--> 6 | NULL
--> NULL | NULL
SELECT a, (SELECT d FROM r WHERE c > a ORDER BY c, d LIMIT 1) AS next FROM l;
--: a: int | next: int
--> 1 | 21
--> 1 | 21
--> 2 | NULL
--> 3 | 70
--> 6 | 70
--> NULL | NULL
SELECT a, (SELECT sum(d) FROM (SELECT d FROM r WHERE c = a UNION ALL SELECT d FROM r WHERE c > a)) AS n FROM l;
--: a: int | n: bigint
--> 1 | 123
--> 1 | 123
--> 2 | 113
--> 3 | 70
--> 6 | 70
--> NULL | NULL

-- EXISTS
SELECT * FROM l WHERE EXISTS (SELECT 1 FROM r WHERE c = a);
--: a: int | b: int
--> 1 | 10
--> 1 | 11
--> 2 | 20
--> 3 | NULL
SELECT * FROM l WHERE NOT EXISTS (SELECT 1 FROM r WHERE c = a);
--: a: int | b: int
--> 6 | 60
--> NULL | 50
SELECT * FROM l WHERE EXISTS (SELECT 1 FROM r WHERE c = a AND d <> b);
--: a: int | b: int
--> 1 | 11
--> 2 | 20
SELECT * FROM l WHERE NOT EXISTS (SELECT 1 FROM r WHERE c > a AND d < 60);
--: a: int | b: int
--> 2 | 20
--> 3 | NULL
--> 6 | 60
--> NULL | 50
SELECT * FROM l WHERE EXISTS (SELECT 1 FROM r WHERE c = 99) OR a = 6;
--: a: int | b: int
--> 6 | 60
SELECT a, EXISTS (SELECT 1 FROM r WHERE c = a LIMIT 1) AS found FROM l;
--: a: int | found: boolean
--> 1 | true
--> 1 | true
--> 2 | true
--> 3 | true
--> 6 | false
--> NULL | false
SELECT * FROM l WHERE EXISTS (SELECT c FROM r WHERE c = a GROUP BY c HAVING count(*) > 1);
--: a: int | b: int
--> 2 | 20
SELECT * FROM l WHERE EXISTS (SELECT max(d) FROM r WHERE c = a);
--: a: int | b: int
--> 1 | 10
--> 1 | 11
--> 2 | 20
--> 3 | NULL
--> 6 | 60
--> NULL | 50
SELECT * FROM l WHERE EXISTS (SELECT 1 FROM r WHERE c = a AND EXISTS (SELECT 1 FROM l WHERE b = d));
--: a: int | b: int
--> 1 | 10
--> 1 | 11
SELECT * FROM l WHERE EXISTS (SELECT 1 FROM r LEFT JOIN (SELECT 2 AS e) ON c = e WHERE c = a AND e IS NULL);
--: a: int | b: int
--> 1 | 10
--> 1 | 11
--> 3 | NULL

-- IN is unknown where only a null might match.
SELECT * FROM l WHERE a IN (SELECT c FROM r);
--: a: int | b: int
--> 1 | 10
--> 1 | 11
--> 2 | 20
--> 3 | NULL
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r);
--: a: int | b: int
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE c IS NOT NULL);
--: a: int | b: int
--> 6 | 60
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE c > 99);
--: a: int | b: int
--> 1 | 10
--> 1 | 11
--> 2 | 20
--> 3 | NULL
--> 6 | 60
--> NULL | 50
SELECT * FROM l WHERE b NOT IN (SELECT d FROM r WHERE c = a);
--: a: int | b: int
--> 1 | 11
--> 2 | 20
--> 6 | 60
--> NULL | 50
SELECT * FROM l WHERE (a, b) IN (SELECT c, d FROM r);
--: a: int | b: int
--> 1 | 10
SELECT * FROM l WHERE (a, b) NOT IN (SELECT c, d FROM r);
--: a: int | b: int
--> 1 | 11
--> 2 | 20
--> 6 | 60
SELECT * FROM l WHERE a NOT IN (SELECT c FROM r WHERE c < 3) OR b = 10;
--: a: int | b: int
--> 1 | 10
--> 3 | NULL
--> 6 | 60
SELECT a, a IN (SELECT c FROM r WHERE c > 99) AS found FROM l;
--: a: int | found: boolean
--> 1 | false
--> 1 | false
--> 2 | false
--> 3 | false
--> 6 | false
--> NULL | false
SELECT a FROM l WHERE b IN (SELECT max(d) FROM r WHERE c <= a);
--: a: int
--> 1
SELECT a FROM l WHERE 0 IN (SELECT count(*) FROM r WHERE c = a);
--: a: int
--> 6
--> NULL
SELECT a FROM l WHERE a IN (SELECT c FROM r ORDER BY d DESC LIMIT 4);
--: a: int
--> 2
SELECT a FROM l WHERE a IN (SELECT id FROM range(3));
--: a: int
--> 1
--> 1
--> 2

-- In the condition of a join.
SELECT a, c FROM l JOIN r ON a = c AND d > (SELECT min(b) FROM l);
--: a: int | c: int
--> 2 | 2
--> 2 | 2
SELECT a, c FROM l LEFT JOIN r ON a = c AND d IN (SELECT b FROM l);
--: a: int | c: int
--> 1 | 1
--> 1 | 1
--> 2 | NULL
--> 3 | NULL
--> 6 | NULL
--> NULL | NULL
SELECT a, c FROM l LEFT JOIN r ON a = c AND EXISTS (SELECT 1 FROM r x WHERE x.d = b);
--: a: int | c: int
--> 1 | 1
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 6 | NULL
--> NULL | NULL

-- A common table that is used twice is computed once.
WITH t AS (SELECT c, sum(d) AS total FROM r GROUP BY c) SELECT c FROM t WHERE total = (SELECT max(total) FROM t);
--: c: int
--> 7
WITH t AS (SELECT c, count(*) AS n, max(d) AS most FROM r GROUP BY c)
SELECT x.n, y.most FROM t x, t y WHERE x.c = 1 AND y.c = 2;
--: n: bigint | most: int
--> 1 | 22
WITH t AS (SELECT rand() AS x FROM range(5)) SELECT count(*) AS n FROM t JOIN t u ON t.x = u.x;
--: n: bigint
--> 5
