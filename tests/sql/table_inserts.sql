-- INSERT: how a query's columns are matched with a table's, and cast.
CREATE DATABASE table_inserts;
USE table_inserts;
CREATE TABLE p (k INT, a INT, j STRING, b STRING DEFAULT 'x') PARTITIONED BY (k, j);
SELECT * FROM p;
--: a: int | b: string | k: int | j: string
INSERT INTO p VALUES (1, 'b', 2, 'J');
INSERT INTO p VALUES (1);
--! INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS
INSERT INTO p VALUES (1, 2, 3, 4, 5);
--! INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS
INSERT INTO nowhere VALUES (1);
--! TABLE_OR_VIEW_NOT_FOUND

-- Static and dynamic partitions.
INSERT INTO p PARTITION (k = '01', j = NULL) VALUES (2, 'b');
INSERT INTO TABLE p PARTITION (K = -5, j = DATE '2020-01-01') VALUES (3, 'b');
INSERT INTO p PARTITION (j, k = 2) VALUES (4, 'b', '../a=b/%c'), (5, 'b', ''), (6, 'b', NULL);
INSERT INTO p PARTITION (k = 1) VALUES (1, 'b');
--! INSERT_PARTITION_COLUMN_ARITY_MISMATCH
INSERT INTO p PARTITION (k = 1, j = '') VALUES (1, 'b');
--! INVALID_PARTITION_SPEC
INSERT INTO p PARTITION (k = 'x', j = 'a') VALUES (1, 'b');
--! CAST_INVALID_INPUT
INSERT INTO p PARTITION (k, j = 'a') VALUES (1, 'b', 3);
--! _LEGACY_ERROR_TEMP_1147
INSERT INTO p PARTITION (j = 'z') VALUES (1, 'b', 3);
--! _LEGACY_ERROR_TEMP_1169
INSERT INTO p PARTITION (a = 1) VALUES (1, 'b', 3);
--! PARTITIONS_NOT_FOUND
INSERT INTO p PARTITION (k = 1, k = 2) VALUES (1, 'b', 3);
--! DUPLICATE_KEY
INSERT INTO p PARTITION (k = 1 + 1, j = 'a') VALUES (1, 'b');
--! PARSE_SYNTAX_ERROR
SELECT * FROM p;
--: a: int | b: string | k: int | j: string
--> 1 | 'b' | 2 | 'J'
--> 2 | 'b' | 1 | NULL
--> 3 | 'b' | -5 | '2020-01-01'
--> 4 | 'b' | 2 | '../a=b/%c'
--> 5 | 'b' | 2 | NULL
--> 6 | 'b' | 2 | NULL
INSERT OVERWRITE p PARTITION (k = 2, j = 'J') IF NOT EXISTS VALUES (7, 'not written');
INSERT OVERWRITE p PARTITION (k = 3, j = 'J') IF NOT EXISTS VALUES (8, 'written');
INSERT OVERWRITE p PARTITION (k = 2, j) IF NOT EXISTS VALUES (9, 'n', 'J');
--! _LEGACY_ERROR_TEMP_0035
INSERT INTO p PARTITION (k = 2, j = 'J') IF NOT EXISTS VALUES (9, 'n');
--! INVALID_STATEMENT_OR_CLAUSE
SELECT * FROM p WHERE j = 'J';
--: a: int | b: string | k: int | j: string
--> 1 | 'b' | 2 | 'J'
--> 8 | 'written' | 3 | 'J'
INSERT OVERWRITE p PARTITION (k = 2, j) VALUES (10, 'b', 'only');
SELECT * FROM p;
--: a: int | b: string | k: int | j: string
--> 10 | 'b' | 2 | 'only'
--> 2 | 'b' | 1 | NULL
--> 3 | 'b' | -5 | '2020-01-01'
--> 8 | 'written' | 3 | 'J'
SET spark.sql.sources.partitionOverwriteMode = dynamic;
--: key: string | value: string
--> 'spark.sql.sources.partitionOverwriteMode' | 'dynamic'
INSERT OVERWRITE p VALUES (11, 'b', 3, 'J'), (12, 'b', 4, 'J');
SELECT * FROM p;
--: a: int | b: string | k: int | j: string
--> 10 | 'b' | 2 | 'only'
--> 11 | 'b' | 3 | 'J'
--> 12 | 'b' | 4 | 'J'
--> 2 | 'b' | 1 | NULL
--> 3 | 'b' | -5 | '2020-01-01'
SET spark.sql.sources.partitionOverwriteMode = static;
--: key: string | value: string
--> 'spark.sql.sources.partitionOverwriteMode' | 'static'
INSERT OVERWRITE TABLE p PARTITION (k = 3, j = 'J') SELECT 1, 'b' WHERE false;
SELECT * FROM p;
--: a: int | b: string | k: int | j: string
--> 10 | 'b' | 2 | 'only'
--> 12 | 'b' | 4 | 'J'
--> 2 | 'b' | 1 | NULL
--> 3 | 'b' | -5 | '2020-01-01'
INSERT OVERWRITE p VALUES (13, 'b', 9, 'z');
SELECT * FROM p;
--: a: int | b: string | k: int | j: string
--> 13 | 'b' | 9 | 'z'

-- Column lists, BY NAME and DEFAULT.
CREATE TABLE d (a INT, b STRING DEFAULT 'x' NOT NULL, c DATE DEFAULT '2020-01-01', e BIGINT DEFAULT 1 + 1);
INSERT INTO d (e, A) VALUES (5, 1);
INSERT INTO d BY NAME SELECT 'named' AS B, 2 AS a;
INSERT INTO d VALUES (3, DEFAULT, DEFAULT, 7), (DEFAULT, 'y', DATE '2021-01-01', DEFAULT);
INSERT INTO d SELECT 4, default, NULL, default;
INSERT INTO d (b) SELECT default FROM VALUES ('a column') AS t(default);
INSERT INTO d (a) (SELECT 6);
SELECT * FROM d;
--: a: int | b: string | c: date | e: bigint
--> 1 | 'x' | 2020-01-01 | 5
--> 2 | 'named' | 2020-01-01 | 2
--> 3 | 'x' | 2020-01-01 | 7
--> 4 | 'x' | NULL | 2
--> 6 | 'x' | 2020-01-01 | 2
--> NULL | 'a column' | 2020-01-01 | 2
--> NULL | 'y' | 2021-01-01 | 2
INSERT INTO d (a) VALUES (DEFAULT + 1);
--! DEFAULT_PLACEMENT_INVALID
INSERT INTO d (a, a) VALUES (1, 2);
--! COLUMN_ALREADY_EXISTS
INSERT INTO d (a, z) VALUES (1, 2);
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
INSERT INTO d (a, b) VALUES (1);
--! INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS
INSERT INTO d BY NAME SELECT 1 a, 2 z;
--! INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS
INSERT INTO d BY NAME SELECT 1 a, 2 a;
--! INCOMPATIBLE_DATA_FOR_TABLE.AMBIGUOUS_COLUMN_NAME
INSERT INTO p PARTITION (k = 1) (a, k) VALUES (1, 2);
--! INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS
INSERT INTO p PARTITION (k = 1, j) (j, a) VALUES ('listed', 2);
INSERT INTO p PARTITION (k = 1, j = 'named') BY NAME SELECT 3 a;
SELECT * FROM p;
--: a: int | b: string | k: int | j: string
--> 13 | 'b' | 9 | 'z'
--> 2 | 'x' | 1 | 'listed'
--> 3 | 'x' | 1 | 'named'
CREATE TABLE stamped (n INT, day DATE DEFAULT current_date(), at TIMESTAMP DEFAULT current_timestamp);
INSERT INTO stamped (n) VALUES (1);
SELECT day = date(at) AS is_same_day, at <= now() AS is_past FROM stamped;
--: is_same_day: boolean | is_past: boolean
--> true | true

-- Store assignment.
CREATE TABLE t (b BOOLEAN, i INT, t TIMESTAMP, x BINARY, d DATE, s STRING, n DECIMAL(3, 1), f FLOAT) USING json;
INSERT INTO t (b) VALUES (1);
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (i) VALUES (true);
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (i) VALUES ('1');
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (i) VALUES (10000000000);
--! CAST_OVERFLOW_IN_TABLE_INSERT
INSERT INTO t (i) VALUES (double('nan'));
--! CAST_OVERFLOW_IN_TABLE_INSERT
INSERT INTO t (i) SELECT id * 10000000000 FROM range(2);
--! CAST_OVERFLOW_IN_TABLE_INSERT
INSERT INTO t (t) VALUES ('2020-01-01');
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (x) VALUES ('a');
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (s) VALUES (array(1));
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (n) VALUES (1000);
--! CAST_OVERFLOW_IN_TABLE_INSERT
INSERT INTO t (i, t, d, s, n, f) VALUES (2.7, DATE '2020-01-01', TIMESTAMP '2020-01-02 03:00:00', 1.50, 1.25, 1.5D);
SET spark.sql.ansi.enabled = false;
--: key: string | value: string
--> 'spark.sql.ansi.enabled' | 'false'
INSERT INTO t (i) VALUES (10000000000);
--! CAST_OVERFLOW_IN_TABLE_INSERT
SET spark.sql.storeAssignmentPolicy = LEGACY;
--: key: string | value: string
--> 'spark.sql.storeAssignmentPolicy' | 'LEGACY'
INSERT INTO t (i, b) VALUES ('1', 1), ('x', 0);
SET spark.sql.storeAssignmentPolicy = STRICT;
--: key: string | value: string
--> 'spark.sql.storeAssignmentPolicy' | 'STRICT'
INSERT INTO t (i) VALUES (1L);
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (i, s) VALUES (3Y, 4);
RESET spark.sql.storeAssignmentPolicy;
RESET spark.sql.ansi.enabled;
SELECT * FROM t;
--: b: boolean | i: int | t: timestamp | x: binary | d: date | s: string | n: decimal(3,1) | f: float
--> NULL | 2 | 2020-01-01 00:00:00 | NULL | 2020-01-02 | '1.50' | 1.3 | 1.5
--> NULL | 3 | NULL | NULL | NULL | '4' | NULL | NULL
--> false | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> true | 1 | NULL | NULL | NULL | NULL | NULL | NULL

-- Nested values.
CREATE TABLE s (s STRUCT<a: INT, b: STRING>, l ARRAY<STRUCT<x: TINYINT>>, m MAP<STRING, DOUBLE>);
INSERT INTO s SELECT named_struct('b', 1L, 'a', 2), array(struct(1), NULL), map(1, 2);
INSERT INTO s BY NAME SELECT named_struct('b', 3, 'a', 4) s;
INSERT INTO s VALUES (CAST(NULL AS STRUCT<p: BIGINT, q: INT>), array(), map());
SELECT * FROM s;
--: s: struct<a:int,b:string> | l: array<struct<x:tinyint>> | m: map<string,double>
--> (1, '2') | [(1), NULL] | {'1': 2.0}
--> (4, '3') | NULL | NULL
--> NULL | [] | {}
INSERT INTO s SELECT named_struct('b', 1), NULL, NULL;
--! INCOMPATIBLE_DATA_FOR_TABLE.STRUCT_MISSING_FIELDS
INSERT INTO s SELECT struct(1, 2, 3), NULL, NULL;
--! INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS
INSERT INTO s SELECT struct('a', 2), NULL, NULL;
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO s SELECT NULL, array(struct(1000)), NULL;
--! CAST_OVERFLOW_IN_TABLE_INSERT
INSERT INTO s BY NAME SELECT named_struct('b', 1) s;
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_FIND_DATA

-- WITH, and several inserts from one source.
CREATE TABLE low (n INT) USING csv;
CREATE TABLE high (n INT) USING csv;
WITH numbers AS (SELECT id FROM range(3)) INSERT INTO low SELECT * FROM numbers;
FROM range(10, 14) INSERT INTO low SELECT id WHERE id < 12 INSERT OVERWRITE high SELECT max(id);
FROM high INSERT INTO low SELECT n * 2;
INSERT INTO high TABLE high;
INSERT INTO high WITH one AS (SELECT 1) SELECT * FROM one;
SELECT 'low', * FROM low UNION ALL SELECT 'high', * FROM high;
--: low: string | n: int
--> 'high' | 1
--> 'high' | 13
--> 'high' | 13
--> 'low' | 0
--> 'low' | 1
--> 'low' | 10
--> 'low' | 11
--> 'low' | 2
--> 'low' | 26
WITH added AS (INSERT INTO low VALUES (1)) SELECT * FROM added;
--! PARSE_SYNTAX_ERROR

-- Rows are not changed in place.
UPDATE low SET n = 1;
--! UNSUPPORTED_FEATURE.TABLE_OPERATION
DELETE FROM low WHERE n = 1;
--! UNSUPPORTED_FEATURE.TABLE_OPERATION
MERGE INTO low USING high ON true WHEN MATCHED THEN DELETE;
--! UNSUPPORTED_FEATURE.TABLE_OPERATION
INSERT INTO low REPLACE WHERE n = 1 VALUES (1);
--! UNSUPPORTED_FEATURE.TABLE_OPERATION
DELETE FROM nowhere;
--! TABLE_OR_VIEW_NOT_FOUND
LOAD DATA LOCAL INPATH 'nothing' INTO TABLE low;
--! _LEGACY_ERROR_TEMP_1261
CREATE TEMPORARY VIEW one AS SELECT 1;
INSERT INTO one VALUES (1);
--! EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE

USE default;
DROP DATABASE table_inserts CASCADE;
