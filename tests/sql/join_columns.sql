CREATE OR REPLACE TEMPORARY VIEW towns AS SELECT * FROM VALUES ('Ayr', 1), ('Ely', 2) AS t(town, k);
CREATE OR REPLACE TEMPORARY VIEW rivers AS
SELECT * FROM VALUES (2L, 'Ouse'), (3L, 'Tay') AS t(k, river);

-- The keys of USING come first and once, from the side that keeps its rows.
SELECT * FROM towns JOIN rivers USING (k);
--: k: int | town: string | river: string
--> 2 | 'Ely' | 'Ouse'
SELECT * FROM towns LEFT JOIN rivers USING (K);
--: k: int | town: string | river: string
--> 1 | 'Ayr' | NULL
--> 2 | 'Ely' | 'Ouse'
SELECT * FROM towns RIGHT JOIN rivers USING (k);
--: k: bigint | town: string | river: string
--> 2 | 'Ely' | 'Ouse'
--> 3 | NULL | 'Tay'
SELECT * FROM towns FULL JOIN rivers USING (k);
--: k: bigint | town: string | river: string
--> 1 | 'Ayr' | NULL
--> 2 | 'Ely' | 'Ouse'
--> 3 | NULL | 'Tay'
SELECT * FROM towns SEMI JOIN rivers USING (k);
--: k: int | town: string
--> 2 | 'Ely'
SELECT * FROM towns ANTI JOIN rivers USING (k);
--: k: int | town: string
--> 1 | 'Ayr'
SELECT * FROM towns NATURAL JOIN rivers;
--: k: int | town: string | river: string
--> 2 | 'Ely' | 'Ouse'
SELECT * FROM towns NATURAL JOIN (SELECT 0 AS nothing_shared);
--: town: string | k: int | nothing_shared: int
--> 'Ayr' | 1 | 0
--> 'Ely' | 2 | 0

SELECT * FROM towns a JOIN towns b ON a.k = b.k NATURAL JOIN rivers;
--: k: int | town: string | town: string | k: int | river: string
--> 2 | 'Ely' | 'Ely' | 2 | 'Ouse'

-- Each side's own key can still be named.
SELECT k, towns.k, rivers.k FROM towns FULL JOIN rivers USING (k);
--: k: bigint | k: int | k: bigint
--> 1 | 1 | NULL
--> 2 | 2 | 2
--> 3 | NULL | 3
SELECT rivers.* FROM towns LEFT JOIN rivers USING (k);
--: k: bigint | river: string
--> 2 | 'Ouse'
--> NULL | NULL
SELECT town FROM towns LEFT JOIN rivers USING (k) WHERE rivers.k IS NULL;
--: town: string
--> 'Ayr'
SELECT town FROM towns LEFT JOIN rivers USING (k) ORDER BY rivers.k DESC;
--: town: string
--> 'Ely'
--> 'Ayr'
SELECT town FROM towns LEFT JOIN rivers USING (k) GROUP BY town ORDER BY count(rivers.k) DESC;
--: town: string
--> 'Ely'
--> 'Ayr'
SELECT k, b.k, c.k FROM towns a FULL JOIN rivers b USING (k) FULL JOIN towns c USING (k);
--: k: bigint | k: bigint | k: int
--> 1 | NULL | 1
--> 2 | 2 | 2
--> 3 | 3 | NULL
SELECT c.town FROM towns a JOIN rivers b USING (k) JOIN towns c ON c.k < b.k;
--: town: string
--> 'Ayr'

SELECT * FROM towns t FULL JOIN rivers r ON t.k = r.k;
--: town: string | k: int | k: bigint | river: string
--> 'Ayr' | 1 | NULL | NULL
--> 'Ely' | 2 | 2 | 'Ouse'
--> NULL | NULL | 3 | 'Tay'
SELECT a.town, b.town FROM towns a JOIN towns b ON a.k < b.k;
--: town: string | town: string
--> 'Ayr' | 'Ely'

SELECT * FROM towns JOIN rivers USING (town);
--! UNRESOLVED_USING_COLUMN_FOR_JOIN
SELECT * FROM towns JOIN rivers ON k = 2;
--! AMBIGUOUS_REFERENCE
SELECT * FROM towns JOIN rivers ON river;
--! JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE
SELECT river FROM towns SEMI JOIN rivers USING (k);
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT j.rivers.k FROM (SELECT * FROM towns JOIN rivers USING (k)) j;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION

-- The hidden keys of a USING join can be reached through later joins.
CREATE TEMPORARY VIEW k1 AS SELECT * FROM VALUES (1), (2) AS t(k);
CREATE TEMPORARY VIEW k2 AS SELECT * FROM VALUES (2), (3) AS t(k);
SELECT k, k1.k, k2.k, z FROM k1 FULL JOIN k2 USING (k) RIGHT JOIN (VALUES (3), (4)) AS t(z) ON k2.k = z CROSS JOIN range(1);
--: k: int | k: int | k: int | z: int
--> 3 | NULL | 3 | 3
--> NULL | NULL | NULL | 4
SELECT k2.*, id FROM range(2) LEFT JOIN (k1 JOIN k2 USING (k)) ON id = 1 WHERE k2.k IS NULL OR k2.k > 0 ORDER BY k2.k;
--: k: int | id: bigint
--> NULL | 0
--> 2 | 1
SELECT k, y, k2.k FROM k1 LEFT JOIN k2 USING (k), LATERAL (SELECT k2.k + 1 AS y) LEFT SEMI JOIN range(3) ON id = k;
--: k: int | y: int | k: int
--> 1 | NULL | NULL
--> 2 | 3 | 2
SELECT k, c.k, count(k2.k) FROM k1 LEFT JOIN k2 USING (k) FULL JOIN k1 AS c USING (k) GROUP BY k, c.k;
--: k: int | k: int | count(k): bigint
--> 1 | 1 | 0
--> 2 | 2 | 1
SELECT k FROM k1 LEFT JOIN k2 USING (k) JOIN range(1) ON EXISTS (SELECT 1 FROM range(3) WHERE id = k2.k);
--: k: int
--> 2
