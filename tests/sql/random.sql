SELECT rand(1), randn(1L), rand(NULL), random(3), uuid(5), rand(1 + 1);
--: rand(1): double | randn(1): double | rand(NULL): double | rand(3): double | uuid(): string | rand((1 + 1)): double
--> 0.636378761525 | 1.68456112544 | 0.760495375829 | 0.25738143506 | '99b370cd-2be6-4419-b53a-bf23bbe7c58b' | 0.531120722466

SELECT id, rand(7), randn(-7), uuid(7), monotonically_increasing_id() FROM range(0, 6, 1, 2) ORDER BY id;
--: id: bigint | rand(7): double | randn(-7): double | uuid(): string | monotonically_increasing_id(): bigint
--> 0 | 0.281881214849 | 0.46197265168 | 'cee40aac-b68a-440d-b75a-41718652cb36' | 0
--> 1 | 0.459988190351 | -1.05032691184 | '50fe06d6-e030-43ea-9ff6-ff3a773b207a' | 1
--> 2 | 0.769097166603 | -0.955938814349 | '9bf20e3c-97d1-45bc-8959-2e07ee8cb0f7' | 2
--> 3 | 0.483650854393 | -0.923962676302 | '6c186627-616a-45dd-85c2-ac0fd2cf712d' | 8589934592
--> 4 | 0.734216416644 | -0.565918856361 | '57eb05c8-7dfb-4f3c-8c90-54cb6d4902b1' | 8589934593
--> 5 | 0.253306793224 | 0.509697974185 | 'e593bb6b-070f-48c1-b5d1-2fe7477a08e6' | 8589934594

SELECT max(n), min(n), count(DISTINCT u), max(u), sum(hash(r, n)) FROM (
  SELECT rand(11) AS r, randn(11) AS n, uuid(11) AS u FROM range(0, 40000, 1, 3));
--: max(n): double | min(n): double | count(DISTINCT u): bigint | max(u): string | sum(hash(r, n)): bigint
--> 4.64114593224 | -4.3102738994 | 40000 | 'fffc0062-c1e5-458c-9988-35989db675f0' | -19475228911

SELECT id, CASE WHEN id % 2 = 0 THEN rand(1) END AS even, rand(1) + rand(1) AS twice
FROM range(0, 4, 1, 1) ORDER BY id;
--: id: bigint | even: double | twice: double
--> 0 | 0.636378761525 | 1.27275752305
--> 1 | NULL | 1.1987693068
--> 2 | 0.599384653402 | 0.269685420025
--> 3 | NULL | 0.153683278109

SELECT id FROM range(0, 20, 1, 2) WHERE id < 3 OR rand(1) < 0.5 ORDER BY id;
--: id: bigint
--> 0
--> 1
--> 2
--> 5
--> 6
--> 9
--> 11
--> 12
--> 13
--> 15
--> 16
--> 17
--> 19

SELECT id FROM range(0, 20, 1, 2) WHERE rand(1) BETWEEN 0.2 AND 0.7 ORDER BY id;
--: id: bigint
--> 0
--> 1
--> 6
--> 8
--> 9
--> 10
--> 11
--> 12
--> 13
--> 15
--> 16
--> 17

SELECT id FROM range(0, 20, 1, 2) ORDER BY rand(3) LIMIT 5;
--: id: bigint
--> 14
--> 11
--> 18
--> 4
--> 12

SELECT monotonically_increasing_id() AS m, spark_partition_id() AS p FROM range(0, 2, 1, 2)
UNION ALL SELECT monotonically_increasing_id(), spark_partition_id() FROM range(0, 2, 1, 2) ORDER BY m;
--: m: bigint | p: int
--> 0 | 0
--> 0 | 0
--> 8589934592 | 1
--> 8589934592 | 1

SELECT * FROM (SELECT * FROM range(0, 20, 1, 2)) TABLESAMPLE (50 PERCENT) REPEATABLE (3) ORDER BY id;
--: id: bigint
--> 0
--> 4
--> 5
--> 8
--> 11
--> 12
--> 13
--> 14
--> 15
--> 16
--> 18

SELECT * FROM (SELECT * FROM range(0, 20, 1, 2)) TABLESAMPLE (BUCKET 1 OUT OF 4) REPEATABLE (3) t ORDER BY t.id;
--: id: bigint
--> 4
--> 5
--> 11
--> 12
--> 14
--> 18

SELECT count(*) FROM (SELECT * FROM range(20)) TABLESAMPLE (3 ROWS);
--: count(1): bigint
--> 3

SELECT * FROM (SELECT * FROM range(20)) TABLESAMPLE (150 PERCENT);
--! INVALID_TABLESAMPLE_FRACTION

SELECT rand(id) FROM range(2);
--! SEED_EXPRESSION_IS_UNFOLDABLE

SELECT rand('1');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT * FROM range(3) a JOIN range(3) b ON rand(1) < 0.5;
--! INVALID_NON_DETERMINISTIC_EXPRESSIONS
