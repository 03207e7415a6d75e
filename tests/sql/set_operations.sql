CREATE OR REPLACE TEMPORARY VIEW few AS SELECT * FROM VALUES (1), (1), (2), (NULL) AS t(n);

SELECT n FROM few UNION ALL SELECT n FROM few;
--: n: int
--> 1
--> 1
--> 1
--> 1
--> 2
--> 2
--> NULL
--> NULL
SELECT n FROM few UNION SELECT 3 AS other ORDER BY n DESC;
--: n: int
--> 3
--> 2
--> 1
--> NULL
SELECT n FROM few INTERSECT SELECT 1;
--: n: int
--> 1
SELECT n FROM few INTERSECT ALL SELECT n FROM few;
--: n: int
--> 1
--> 1
--> 2
--> NULL
SELECT n FROM few EXCEPT SELECT 2;
--: n: int
--> 1
--> NULL
SELECT n FROM few EXCEPT ALL SELECT 1;
--: n: int
--> 1
--> 2
--> NULL

-- Columns widen to one type.
SELECT 1 AS a, NULL AS b UNION ALL SELECT 2.5, 'x' UNION ALL SELECT 3L, 'y';
--: a: decimal(21,1) | b: string
--> 1.0 | NULL
--> 2.5 | 'x'
--> 3.0 | 'y'
SELECT n, n FROM few UNION SELECT 5, 6L;
--: n: int | n: bigint
--> 1 | 1
--> 2 | 2
--> 5 | 6
--> NULL | NULL
SELECT array(1) AS a UNION ALL SELECT array(2L, NULL);
--: a: array<bigint>
--> [1]
--> [2, NULL]
VALUES (1, 'a'), (2.5, NULL);
--: col1: decimal(11,1) | col2: string
--> 1.0 | 'a'
--> 2.5 | NULL
SELECT * FROM range(10, 0, -4);
--: id: bigint
--> 10
--> 2
--> 6

SELECT 1, 2 UNION SELECT 1;
--! NUM_COLUMNS_MISMATCH
SELECT 1 UNION SELECT array(1);
--! INCOMPATIBLE_COLUMN_TYPE
SELECT map(1, 2) INTERSECT SELECT map(1, 2);
--! UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE
