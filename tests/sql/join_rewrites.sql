CREATE OR REPLACE TEMPORARY VIEW l (a, b) AS VALUES (1, 10), (1, 11), (2, 0), (3, NULL), (NULL, 50), (6, 60);
CREATE OR REPLACE TEMPORARY VIEW r (c, d) AS VALUES (1, 10), (2, 21), (2, 22), (3, NULL), (NULL, 50), (7, 0);

-- A predicate means one thing in ON and another in WHERE.
SELECT * FROM l LEFT JOIN r ON a = c AND b > 10;
--: a: int | b: int | c: int | d: int
--> 1 | 10 | NULL | NULL
--> 1 | 11 | 1 | 10
--> 2 | 0 | NULL | NULL
--> 3 | NULL | NULL | NULL
--> 6 | 60 | NULL | NULL
--> NULL | 50 | NULL | NULL
SELECT * FROM l LEFT JOIN r ON a = c AND d > 10;
--: a: int | b: int | c: int | d: int
--> 1 | 10 | NULL | NULL
--> 1 | 11 | NULL | NULL
--> 2 | 0 | 2 | 21
--> 2 | 0 | 2 | 22
--> 3 | NULL | NULL | NULL
--> 6 | 60 | NULL | NULL
--> NULL | 50 | NULL | NULL
SELECT * FROM l LEFT JOIN r ON a = c WHERE d > 10;
--: a: int | b: int | c: int | d: int
--> 2 | 0 | 2 | 21
--> 2 | 0 | 2 | 22
SELECT * FROM l LEFT JOIN r ON a = c WHERE d IS NULL;
--: a: int | b: int | c: int | d: int
--> 3 | NULL | 3 | NULL
--> 6 | 60 | NULL | NULL
--> NULL | 50 | NULL | NULL
SELECT * FROM l LEFT JOIN r ON a = c WHERE coalesce(d, 0) = 0;
--: a: int | b: int | c: int | d: int
--> 3 | NULL | 3 | NULL
--> 6 | 60 | NULL | NULL
--> NULL | 50 | NULL | NULL
SELECT * FROM l LEFT JOIN r ON a = c WHERE d = 10 OR b = 60;
--: a: int | b: int | c: int | d: int
--> 1 | 10 | 1 | 10
--> 1 | 11 | 1 | 10
--> 6 | 60 | NULL | NULL
SELECT * FROM l RIGHT JOIN r ON a = c AND c = 2;
--: a: int | b: int | c: int | d: int
--> 2 | 0 | 2 | 21
--> 2 | 0 | 2 | 22
--> NULL | NULL | 1 | 10
--> NULL | NULL | 3 | NULL
--> NULL | NULL | 7 | 0
--> NULL | NULL | NULL | 50
SELECT * FROM l FULL JOIN r ON a = c WHERE d > 10;
--: a: int | b: int | c: int | d: int
--> 2 | 0 | 2 | 21
--> 2 | 0 | 2 | 22
--> NULL | NULL | NULL | 50
SELECT * FROM l FULL JOIN r ON a = c AND a = 1;
--: a: int | b: int | c: int | d: int
--> 1 | 10 | 1 | 10
--> 1 | 11 | 1 | 10
--> 2 | 0 | NULL | NULL
--> 3 | NULL | NULL | NULL
--> 6 | 60 | NULL | NULL
--> NULL | 50 | NULL | NULL
--> NULL | NULL | 2 | 21
--> NULL | NULL | 2 | 22
--> NULL | NULL | 3 | NULL
--> NULL | NULL | 7 | 0
--> NULL | NULL | NULL | 50
SELECT * FROM l FULL JOIN r ON a > c + 3;
--: a: int | b: int | c: int | d: int
--> 1 | 10 | NULL | NULL
--> 1 | 11 | NULL | NULL
--> 2 | 0 | NULL | NULL
--> 3 | NULL | NULL | NULL
--> 6 | 60 | 1 | 10
--> 6 | 60 | 2 | 21
--> 6 | 60 | 2 | 22
--> NULL | 50 | NULL | NULL
--> NULL | NULL | 3 | NULL
--> NULL | NULL | 7 | 0
--> NULL | NULL | NULL | 50
SELECT * FROM l LEFT ANTI JOIN r ON a = c AND b > 10;
--: a: int | b: int
--> 1 | 10
--> 2 | 0
--> 3 | NULL
--> 6 | 60
--> NULL | 50
SELECT * FROM l LEFT SEMI JOIN r ON a <=> c AND b >= d;
--: a: int | b: int
--> 1 | 10
--> 1 | 11
--> NULL | 50
SELECT * FROM l LEFT JOIN r ON false;
--: a: int | b: int | c: int | d: int
--> 1 | 10 | NULL | NULL
--> 1 | 11 | NULL | NULL
--> 2 | 0 | NULL | NULL
--> 3 | NULL | NULL | NULL
--> 6 | 60 | NULL | NULL
--> NULL | 50 | NULL | NULL
SELECT * FROM l LEFT JOIN (SELECT c, 1 AS one FROM r) ON a = c WHERE one IS NULL;
--: a: int | b: int | c: int | one: int
--> 6 | 60 | NULL | NULL
--> NULL | 50 | NULL | NULL
SELECT * FROM l JOIN r ON (a = c AND b = 10) OR (a = c AND d = 22);
--: a: int | b: int | c: int | d: int
--> 1 | 10 | 1 | 10
--> 2 | 0 | 2 | 22
SELECT * FROM l, r WHERE (a = 1 AND c = 2) OR (a = 6 AND c = 7);
--: a: int | b: int | c: int | d: int
--> 1 | 10 | 2 | 21
--> 1 | 10 | 2 | 22
--> 1 | 11 | 2 | 21
--> 1 | 11 | 2 | 22
--> 6 | 60 | 7 | 0

-- Nothing fails on a row that an earlier filter or join removed.
SELECT 100 div b AS q FROM l WHERE b <> 0 AND 100 div b > 1;
--: q: bigint
--> 10
--> 2
--> 9
SELECT q FROM (SELECT 100 div b AS q FROM l WHERE b <> 0) WHERE q > 1;
--: q: bigint
--> 10
--> 2
--> 9
SELECT CASE WHEN a > 99 THEN 1 div 0 ELSE a END AS a FROM l;
--: a: bigint
--> 1
--> 1
--> 2
--> 3
--> 6
--> NULL

-- Enough rows for the joins to be reordered, filtered at run time and aggregated early.
CREATE OR REPLACE TEMPORARY VIEW facts AS SELECT id, int(id % 1000) AS k, id % 7 AS j, int(id % 13) AS v FROM range(20000);
SELECT count(*) AS n, sum(f.id) AS total FROM l, range(1000) m, facts f WHERE a = m.id AND m.id = k AND b < 50;
--: n: bigint | total: bigint
--> 60 | 570080
SELECT count(*) AS n, sum(f.id) AS total FROM l, r, facts f WHERE a = k AND c = j;
--: n: bigint | total: bigint
--> 55 | 503150
SELECT a, count(v) AS n, count(*) AS all, sum(v) AS total, max(v) AS most FROM l LEFT JOIN facts ON a * 200 = k GROUP BY a;
--: a: int | n: bigint | all: bigint | total: bigint | most: int
--> 1 | 40 | 40 | 210 | 12
--> 2 | 20 | 20 | 127 | 12
--> 3 | 20 | 20 | 123 | 12
--> 6 | 0 | 1 | NULL | NULL
--> NULL | 0 | 1 | NULL | NULL
SELECT * FROM l WHERE EXISTS (SELECT 1 FROM facts WHERE k = a AND id > b * 1000);
--: a: int | b: int
--> 1 | 10
--> 1 | 11
--> 2 | 0
SELECT * FROM l WHERE NOT EXISTS (SELECT 1 FROM facts WHERE k = a AND id > b * 1000);
--: a: int | b: int
--> 3 | NULL
--> 6 | 60
--> NULL | 50
SELECT a, (SELECT avg(id) FROM facts WHERE k = a) AS mean FROM l;
--: a: int | mean: double
--> 1 | 9501.0
--> 1 | 9501.0
--> 2 | 9502.0
--> 3 | 9503.0
--> 6 | 9506.0
--> NULL | NULL
SELECT count(*) AS n, count(a) AS matched, count(id) AS facts FROM l FULL JOIN facts ON a = id;
--: n: bigint | matched: bigint | facts: bigint
--> 20002 | 5 | 20001
SELECT count(*) AS n FROM (SELECT * FROM range(20000) LIMIT 2) JOIN l ON id = a;
--: n: bigint
--> 2

-- Keys of different widths.
SELECT count(*) AS n FROM facts JOIN VALUES (5L), (4294967301L) AS wide (w) ON k = w;
--: n: bigint
--> 20
