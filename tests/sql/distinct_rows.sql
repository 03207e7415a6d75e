CREATE OR REPLACE TEMPORARY VIEW l (k, a, b) AS
VALUES ('x', 1, 1.5), ('x', 1, 1.5), ('x', 1, 1.5), ('x', 2, NULL), ('y', NULL, 3.5), ('y', NULL, 3.5), ('y', 4, 4.5);
CREATE OR REPLACE TEMPORARY VIEW r (k, a) AS VALUES ('x', 1), ('x', 1), ('y', NULL), ('z', 9);

-- INTERSECT and EXCEPT take nulls as equal.
SELECT k, a FROM l INTERSECT SELECT k, a FROM r;
--: k: string | a: int
--> 'x' | 1
--> 'y' | NULL
SELECT k, a FROM l INTERSECT ALL SELECT k, a FROM r;
--: k: string | a: int
--> 'x' | 1
--> 'x' | 1
--> 'y' | NULL
SELECT k, a FROM l EXCEPT SELECT k, a FROM r;
--: k: string | a: int
--> 'x' | 2
--> 'y' | 4
SELECT k, a FROM l EXCEPT ALL SELECT k, a FROM r;
--: k: string | a: int
--> 'x' | 1
--> 'x' | 2
--> 'y' | 4
--> 'y' | NULL
SELECT count(*) AS n FROM (SELECT k, a FROM l EXCEPT ALL SELECT k, a FROM r);
--: n: bigint
--> 4
SELECT k FROM (SELECT k, a FROM l INTERSECT ALL SELECT k, a FROM r) WHERE a = 1;
--: k: string
--> 'x'
--> 'x'
SELECT a, a FROM l EXCEPT SELECT a, 1 FROM r;
--: a: int | a: int
--> 2 | 2
--> 4 | 4
--> NULL | NULL
SELECT a FROM l INTERSECT SELECT id FROM range(3);
--: a: bigint
--> 1
--> 2
SELECT a FROM (SELECT k, a FROM l UNION SELECT k, a FROM r) WHERE k = 'x';
--: a: int
--> 1
--> 2
SELECT * FROM (SELECT 'l' AS side, a FROM l UNION ALL SELECT 'r', a FROM r) WHERE side = 'r';
--: side: string | a: int
--> 'r' | 1
--> 'r' | 1
--> 'r' | 9
--> 'r' | NULL

-- DISTINCT aggregates.
SELECT k, count(DISTINCT a) AS n, sum(DISTINCT a) AS total FROM l GROUP BY k;
--: k: string | n: bigint | total: bigint
--> 'x' | 2 | 3
--> 'y' | 1 | 4
SELECT k, count(DISTINCT a) AS n, count(*) AS all, sum(b) AS total, min(b) AS least FROM l GROUP BY k;
--: k: string | n: bigint | all: bigint | total: decimal(12,1) | least: decimal(2,1)
--> 'x' | 2 | 4 | 4.5 | 1.5
--> 'y' | 1 | 3 | 11.5 | 3.5
SELECT k, count(DISTINCT a) AS n, avg(b) AS mean FROM l GROUP BY k;
--: k: string | n: bigint | mean: decimal(6,5)
--> 'x' | 2 | 1.50000
--> 'y' | 1 | 3.83333
SELECT count(DISTINCT a) AS as, count(DISTINCT b) AS bs, count(DISTINCT k, a) AS pairs, count(b) AS n FROM l;
--: as: bigint | bs: bigint | pairs: bigint | n: bigint
--> 3 | 3 | 3 | 6
SELECT count(DISTINCT a) AS as, count(DISTINCT b) AS bs, count(*) AS n, sum(a) AS total FROM l WHERE a > 99;
--: as: bigint | bs: bigint | n: bigint | total: bigint
--> 0 | 0 | 0 | NULL
SELECT count(DISTINCT a) AS as, count(*) AS n FROM l WHERE a > 99;
--: as: bigint | n: bigint
--> 0 | 0
SELECT count(DISTINCT 1) AS one, count(DISTINCT NULL) AS none FROM l;
--: one: bigint | none: bigint
--> 1 | 0
SELECT count(DISTINCT 1) AS none FROM l WHERE a > 99;
--: none: bigint
--> 0
SELECT a, count(DISTINCT a) AS n FROM l GROUP BY a;
--: a: int | n: bigint
--> 1 | 1
--> 2 | 1
--> 4 | 1
--> NULL | 0
SELECT count(DISTINCT a) FILTER (WHERE k = 'x') AS xs, count(DISTINCT a) AS all, max(DISTINCT a) AS most FROM l;
--: xs: bigint | all: bigint | most: int
--> 2 | 3 | 4
