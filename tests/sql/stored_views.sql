CREATE DATABASE of_views;
USE of_views;
CREATE TABLE t (a INT COMMENT 'first', b STRING) USING parquet;
INSERT INTO t VALUES (1, 'x'), (2, 'y');
CREATE VIEW v (n COMMENT 'own', s) COMMENT 'a view' TBLPROPERTIES (p = 'q') AS SELECT * FROM t WHERE a > 1;
SELECT of_views.v.n, s FROM v;
--: n: int | s: string
--> 2 | 'y'
SHOW CREATE TABLE v;
--: createtab_stmt: string
--> "CREATE VIEW of_views.v (\n  n COMMENT 'own',\n  s)\nCOMMENT 'a view'\nTBLPROPERTIES (\n  'p' = 'q')\nWITH SCHEMA COMPENSATION\nAS SELECT * FROM t WHERE a > 1\n"
CREATE VIEW v AS SELECT 1;
--! TABLE_OR_VIEW_ALREADY_EXISTS
CREATE VIEW IF NOT EXISTS v AS SELECT 1;
CREATE OR REPLACE VIEW IF NOT EXISTS v AS SELECT 1;
--! CREATE_VIEW_WITH_IF_NOT_EXISTS_AND_REPLACE
CREATE OR REPLACE VIEW t AS SELECT 1;
--! EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE
CREATE VIEW nowhere.w AS SELECT 1;
--! SCHEMA_NOT_FOUND
CREATE VIEW w (a) AS SELECT 1, 2;
--! CREATE_VIEW_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS
CREATE VIEW w AS SELECT 1 AS a, 2 AS A;
--! COLUMN_ALREADY_EXISTS
CREATE VIEW w COMMENT 'a' COMMENT 'b' AS SELECT 1;
--! DUPLICATE_CLAUSES
INSERT INTO v VALUES (1, 'x');
--! EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE

-- A computed column needs a name.
CREATE VIEW w AS SELECT * FROM (SELECT a + 1 FROM t);
--! CREATE_PERMANENT_VIEW_WITHOUT_ALIAS
CREATE VIEW w AS SELECT count(*) FROM t;
--! CREATE_PERMANENT_VIEW_WITHOUT_ALIAS
CREATE VIEW w AS SELECT 1, CAST(a AS STRING), (SELECT max(a) + 1 FROM t) AS most FROM t;
SELECT * FROM w;
--: 1: int | a: string | most: int
--> 1 | '1' | 3
--> 1 | '2' | 3

-- Nothing temporary can be used, or can hide what the view reads.
CREATE TEMPORARY VIEW t AS SELECT 9 AS a, 'z' AS b;
CREATE GLOBAL TEMPORARY VIEW of_views_global AS SELECT 1 AS a;
CREATE TEMPORARY FUNCTION twice(x INT) RETURNS INT RETURN 2 * x;
DECLARE amount INT DEFAULT 1;
CREATE VIEW bad AS SELECT * FROM t;
--! INVALID_TEMP_OBJ_REFERENCE
CREATE VIEW bad AS SELECT (SELECT a FROM global_temp.of_views_global) AS a;
--! INVALID_TEMP_OBJ_REFERENCE
CREATE VIEW bad AS SELECT twice(1) AS a;
--! INVALID_TEMP_OBJ_REFERENCE
CREATE VIEW bad AS SELECT amount;
--! INVALID_TEMP_OBJ_REFERENCE
SELECT * FROM v;
--: n: int | s: string
--> 2 | 'y'
DROP VIEW t;
DROP VIEW global_temp.of_views_global;

-- A view keeps its database and its settings.
SET spark.sql.ansi.enabled = false;
--: key: string | value: string
--> 'spark.sql.ansi.enabled' | 'false'
SET TIME ZONE 'Asia/Tokyo';
--: key: string | value: string
--> 'spark.sql.session.timeZone' | 'Asia/Tokyo'
CREATE VIEW lenient AS SELECT a / 0 AS q, hour(timestamp_seconds(0)) AS h FROM t;
SET spark.sql.ansi.enabled = true;
--: key: string | value: string
--> 'spark.sql.ansi.enabled' | 'true'
SET TIME ZONE 'UTC';
--: key: string | value: string
--> 'spark.sql.session.timeZone' | 'UTC'
CREATE TEMPORARY VIEW over_t AS SELECT a FROM t;
USE default;
SELECT * FROM of_views.lenient;
--: q: double | h: int
--> NULL | 9
--> NULL | 9
SELECT * FROM over_t;
--: a: int
--> 1
--> 2
USE of_views;

CREATE VIEW above AS SELECT n FROM v;
CREATE OR REPLACE VIEW v AS SELECT * FROM above;
--! RECURSIVE_VIEW
ALTER VIEW v AS SELECT * FROM above;
--! RECURSIVE_VIEW
ALTER VIEW v AS SELECT a * 10 AS n FROM t;
SELECT * FROM above;
--: n: int
--> 10
--> 20
ALTER VIEW v SET TBLPROPERTIES (r = 's');
ALTER VIEW v UNSET TBLPROPERTIES (p, absent);
SHOW TBLPROPERTIES v;
--: key: string | value: string
--> 'r' | 's'
ALTER VIEW v RENAME TO t;
--! TABLE_OR_VIEW_ALREADY_EXISTS
ALTER VIEW v RENAME TO renamed;
SELECT * FROM above;
--! TABLE_OR_VIEW_NOT_FOUND
ALTER VIEW t AS SELECT 1;
--! EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE
ALTER VIEW t SET TBLPROPERTIES (r = 's');
--! EXPECT_VIEW_NOT_TABLE.USE_ALTER_TABLE
ALTER VIEW over_t SET TBLPROPERTIES (r = 's');
--! EXPECT_PERMANENT_VIEW_NOT_TEMP
ALTER VIEW over_t WITH SCHEMA BINDING;
--! UNSUPPORTED_FEATURE.TEMPORARY_VIEW_WITH_SCHEMA_BINDING_MODE
ALTER VIEW over_t AS SELECT 5 AS five;
SELECT * FROM over_t;
--: five: int
--> 5
DROP VIEW t;
--! WRONG_COMMAND_FOR_OBJECT_TYPE
DROP VIEW absent;
--! TABLE_OR_VIEW_NOT_FOUND
DROP VIEW IF EXISTS absent;

-- What each mode makes of a table that changes.
CREATE TABLE changing (a INT, b INT) USING parquet;
CREATE VIEW bound WITH SCHEMA BINDING AS SELECT * FROM changing;
CREATE VIEW compensating AS SELECT * FROM changing;
CREATE VIEW retyping WITH SCHEMA TYPE EVOLUTION AS SELECT * FROM changing;
CREATE VIEW evolving WITH SCHEMA EVOLUTION AS SELECT * FROM changing;
DROP TABLE changing;
CREATE TABLE changing USING parquet AS SELECT 1S AS b, '7' AS a, 2 AS c;
SELECT * FROM bound;
--! CANNOT_UP_CAST_DATATYPE
SELECT * FROM compensating;
--: a: int | b: int
--> 7 | 1
SELECT * FROM retyping;
--: a: string | b: smallint
--> '7' | 1
SELECT * FROM evolving;
--: b: smallint | a: string | c: int
--> 1 | '7' | 2
DESCRIBE evolving;
--: col_name: string | data_type: string | comment: string
--> 'a' | 'string' | NULL
--> 'b' | 'smallint' | NULL
--> 'c' | 'int' | NULL
ALTER VIEW bound WITH SCHEMA COMPENSATION;
SELECT * FROM bound;
--: a: int | b: int
--> 7 | 1
DROP TABLE changing;
CREATE TABLE changing USING parquet AS SELECT 'seven' AS a, 1 AS b;
SELECT * FROM compensating;
--! CAST_INVALID_INPUT
DROP TABLE changing;
CREATE TABLE changing (a INT) USING parquet;
SELECT * FROM compensating;
--! INCOMPATIBLE_VIEW_SCHEMA_CHANGE
SELECT * FROM evolving;
--: a: int
CREATE TEMPORARY VIEW bad WITH SCHEMA BINDING AS SELECT 1;
--! UNSUPPORTED_FEATURE.TEMPORARY_VIEW_WITH_SCHEMA_BINDING_MODE

SET spark.sql.legacy.viewSchemaCompensation = false;
--: key: string | value: string
--> 'spark.sql.legacy.viewSchemaCompensation' | 'false'
CREATE VIEW strict AS SELECT 1 AS a;
SHOW CREATE TABLE strict;
--: createtab_stmt: string
--> 'CREATE VIEW of_views.strict (\n  a)\nWITH SCHEMA BINDING\nAS SELECT 1 AS a\n'
SET spark.sql.legacy.viewSchemaBindingMode = false;
--: key: string | value: string
--> 'spark.sql.legacy.viewSchemaBindingMode' | 'false'
SHOW CREATE TABLE strict;
--: createtab_stmt: string
--> 'CREATE VIEW of_views.strict (\n  a)\nAS SELECT 1 AS a\n'
ALTER VIEW strict WITH SCHEMA EVOLUTION;
--! FEATURE_NOT_ENABLED
SET spark.sql.legacy.allowAutoGeneratedAliasForView = true;
--: key: string | value: string
--> 'spark.sql.legacy.allowAutoGeneratedAliasForView' | 'true'
CREATE VIEW unnamed AS SELECT 1 + 1;

-- Caching by name.
CACHE TABLE drawn AS SELECT id FROM range(3);
CACHE TABLE drawn AS SELECT 1;
--! TEMP_TABLE_OR_VIEW_ALREADY_EXISTS
CACHE TABLE of_views.drawn AS SELECT 1;
--! _LEGACY_ERROR_TEMP_0037
CACHE LAZY TABLE total OPTIONS ('storageLevel' 'disk_only') SELECT sum(a) AS a FROM t;
SELECT * FROM total;
--: a: bigint
--> 3
INSERT INTO t VALUES (10, 'z');
SELECT * FROM total;
--: a: bigint
--> 13
CACHE TABLE absent;
--! TABLE_OR_VIEW_NOT_FOUND
UNCACHE TABLE absent;
--! TABLE_OR_VIEW_NOT_FOUND
UNCACHE TABLE IF EXISTS absent;
UNCACHE TABLE total;
DROP VIEW drawn;
USE default;
DROP DATABASE of_views CASCADE;
