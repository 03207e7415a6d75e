CREATE OR REPLACE TEMPORARY VIEW staff AS SELECT * FROM VALUES
  ('Ada', 'lab', 50), ('Bo', 'lab', 30), ('Cy', 'shop', 20) AS t(name, team, pay);

-- A name means the innermost table that has it, even where both read one view.
SELECT name FROM staff s WHERE pay = (SELECT max(pay) FROM staff WHERE team = s.team);
--: name: string
--> 'Ada'
--> 'Cy'
SELECT name, (SELECT count(*) FROM staff WHERE pay > s.pay), (SELECT 1) FROM staff s;
--: name: string | scalarsubquery(pay): bigint | scalarsubquery(): int
--> 'Ada' | 0 | 1
--> 'Bo' | 1 | 1
--> 'Cy' | 2 | 1
SELECT name, EXISTS (SELECT 1 FROM staff WHERE pay > s.pay), pay IN (SELECT 20L) FROM staff s;
--: name: string | exists(pay): boolean | (pay IN (listquery())): boolean
--> 'Ada' | false | false
--> 'Bo' | true | false
--> 'Cy' | true | true
SELECT name FROM staff WHERE (team, pay) IN (SELECT team, min(pay) FROM staff GROUP BY team);
--: name: string
--> 'Bo'
--> 'Cy'
SELECT (SELECT s.pay), (SELECT pay + 1) FROM staff s;
--: scalarsubquery(pay): int | scalarsubquery(pay): int
--> 20 | 21
--> 30 | 31
--> 50 | 51
SELECT name FROM staff WHERE (SELECT max(pay) FROM staff) BETWEEN pay AND pay + 20;
--: name: string
--> 'Ada'
--> 'Bo'
-- Over groups, a subquery can read the keys and aggregate the rows.
SELECT team FROM staff s GROUP BY team
HAVING max(pay) > (SELECT min(pay) FROM staff WHERE team = s.team);
--: team: string
--> 'lab'
SELECT team FROM staff s GROUP BY team
HAVING EXISTS (SELECT 1 FROM staff WHERE pay > max(s.pay));
--: team: string
--> 'shop'

WITH rich AS (SELECT * FROM staff WHERE pay > 25)
SELECT a.name, b.name FROM rich a JOIN rich b ON a.pay > b.pay;
--: name: string | name: string
--> 'Ada' | 'Bo'
WITH a(n) AS (SELECT 1), b AS (SELECT n + 1 AS n FROM a) SELECT * FROM a, b;
--: n: int | n: int
--> 1 | 2
WITH staff AS (SELECT upper(name) AS name FROM staff) SELECT * FROM staff;
--: name: string
--> 'ADA'
--> 'BO'
--> 'CY'
WITH a AS (SELECT 1 AS n) SELECT * FROM (WITH a AS (SELECT n + 1 AS n FROM a) SELECT * FROM a), a;
--: n: int | n: int
--> 2 | 1
SELECT name FROM staff s WHERE EXISTS (
  WITH peers AS (SELECT * FROM staff WHERE team = s.team) SELECT 1 FROM peers WHERE name <> 'Cy');
--: name: string
--> 'Ada'
--> 'Bo'

SELECT (SELECT name, pay FROM staff);
--! INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN
SELECT 1 IN (SELECT name, pay FROM staff);
--! DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH
SELECT array(1) IN (SELECT pay FROM staff);
--! DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH
SELECT * FROM staff s, (SELECT s.pay);
--! UNRESOLVED_COLUMN.WITHOUT_SUGGESTION
WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT * FROM a;
--! TABLE_OR_VIEW_NOT_FOUND
