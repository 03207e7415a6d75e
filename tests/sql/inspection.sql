CREATE DATABASE inspected COMMENT 'to look at';
USE inspected;
CREATE TABLE t (a INT COMMENT 'it\'s a', b STRING DEFAULT 'x', v VARCHAR(3), s STRUCT<x: INT COMMENT 'inner', `y y`: ARRAY<STRING>>, c STRING, d INT)
USING parquet OPTIONS (k = 'v', password = 'p') PARTITIONED BY (c, d) CLUSTERED BY (a) SORTED BY (b) INTO 2 BUCKETS
COMMENT 'a table' TBLPROPERTIES (p = 'q');
INSERT INTO t VALUES (1, 'a', 'a', NULL, 'x', 1), (2, 'a', 'a', NULL, 'y/z', NULL);
CREATE TABLE clustered (a INT, b MAP<STRING, DECIMAL(5, 2)>) USING parquet CLUSTER BY (a);
CREATE VIEW v AS SELECT a, v FROM t;
CREATE TEMPORARY VIEW Passing (x COMMENT 'own') AS SELECT 1;
CREATE FUNCTION next_one(x INT) RETURNS INT RETURN x + 1;

SHOW COLLATIONS LIKE 'utf8_l*|(';
--: NAME: string | LANGUAGE: string | COUNTRY: string | ACCENT_SENSITIVITY: string | CASE_SENSITIVITY: string | PAD_ATTRIBUTE: string | ICU_VERSION: string
--> 'UTF8_LCASE' | NULL | NULL | 'ACCENT_SENSITIVE' | 'CASE_INSENSITIVE' | 'NO_PAD' | NULL
--> 'UTF8_LCASE_RTRIM' | NULL | NULL | 'ACCENT_SENSITIVE' | 'CASE_INSENSITIVE' | 'RTRIM' | NULL
SHOW CATALOGS;
--: catalog: string
--> 'spark_catalog'
SHOW CURRENT SCHEMA;
--: catalog: string | namespace: string
--> 'spark_catalog' | 'inspected'
SHOW DATABASES LIKE 'INSPECT*|none';
--: namespace: string
--> 'inspected'
SHOW NAMESPACES IN inspected;
--: namespace: string
SHOW TABLES;
--: namespace: string | tableName: string | isTemporary: boolean
--> '' | 'passing' | true
--> 'inspected' | 'clustered' | false
--> 'inspected' | 't' | false
--> 'inspected' | 'v' | false
SHOW TABLES IN inspected LIKE '[tv]|(';
--: namespace: string | tableName: string | isTemporary: boolean
--> 'inspected' | 't' | false
--> 'inspected' | 'v' | false
SHOW TABLES IN absent;
--! SCHEMA_NOT_FOUND
SHOW TABLES LIKE 't' AS JSON;
--: json_metadata: string
--> '{"tables":[{"name":"t","namespace":["inspected"],"isTemporary":false}]}'
SHOW VIEWS;
--: namespace: string | viewName: string | isTemporary: boolean
--> '' | 'passing' | true
--> 'inspected' | 'v' | false
SHOW COLUMNS IN v;
--: col_name: string
--> 'a'
--> 'v'
SHOW COLUMNS IN t FROM inspected;
--: col_name: string
--> 'a'
--> 'b'
--> 'c'
--> 'd'
--> 's'
--> 'v'
SHOW COLUMNS IN inspected.t FROM other;
--! SHOW_COLUMNS_WITH_CONFLICT_NAMESPACE
SHOW PARTITIONS t;
--: partition: string
--> 'c=x/d=1'
--> 'c=y%2Fz/d=__HIVE_DEFAULT_PARTITION__'
SHOW PARTITIONS t PARTITION (D = '01');
--: partition: string
--> 'c=x/d=1'
SHOW PARTITIONS t PARTITION (e = 1);
--! PARTITIONS_NOT_FOUND
SHOW PARTITIONS t AS JSON;
--: json_metadata: string
--> '{"partitions":[{"c":"x","d":"1"},{"c":"y%2Fz","d":"__HIVE_DEFAULT_PARTITION__"}]}'
SHOW PARTITIONS clustered;
--! INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY
SHOW PARTITIONS v;
--! EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE
SHOW TBLPROPERTIES t;
--: key: string | value: string
--> 'option.k' | 'v'
--> 'option.password' | '*********(redacted)'
--> 'p' | 'q'
SHOW TBLPROPERTIES t (p);
--: key: string | value: string
--> 'p' | 'q'
SHOW TBLPROPERTIES t ('no.such');
--: key: string | value: string
--> 'no.such' | 'Table spark_catalog.inspected.t does not have property: no.such'
SHOW TBLPROPERTIES passing;
--: key: string | value: string
SHOW CREATE TABLE t;
--: createtab_stmt: string
--> "CREATE TABLE spark_catalog.inspected.t (\n  a INT COMMENT 'it\\'s a',\n  b STRING COLLATE UTF8_BINARY DEFAULT 'x',\n  v VARCHAR(3) COLLATE UTF8_BINARY,\n  s STRUCT<x: INT COMMENT 'inner', `y y`: ARRAY<STRING COLLATE UTF8_BINARY>>,\n  c STRING COLLATE UTF8_BINARY,\n  d INT)\nUSING parquet\nOPTIONS (\n  'k' = 'v',\n  'password' = '*********(redacted)')\nPARTITIONED BY (c, d)\nCLUSTERED BY (a)\nSORTED BY (b)\nINTO 2 BUCKETS\nCOMMENT 'a table'\nTBLPROPERTIES (\n  'p' = 'q')\n"
SHOW CREATE TABLE clustered;
--: createtab_stmt: string
--> 'CREATE TABLE spark_catalog.inspected.clustered (\n  a INT,\n  b MAP<STRING COLLATE UTF8_BINARY, DECIMAL(5,2)>)\nUSING parquet\nPARTITIONED BY (cluster_by(a))\nTBLPROPERTIES (\n  \'clusteringColumns\' = \'[["a"]]\')\n'
SHOW CREATE TABLE t AS SERDE;
--! UNSUPPORTED_SHOW_CREATE_TABLE.ON_DATA_SOURCE_TABLE_WITH_AS_SERDE
SHOW CREATE TABLE passing;
--! EXPECT_PERMANENT_VIEW_NOT_TEMP
SHOW TABLE EXTENDED LIKE 't' PARTITION (c = 'x');
--! _LEGACY_ERROR_TEMP_1232
SHOW TABLE EXTENDED LIKE 't' PARTITION (c = 'q', d = 1);
--! PARTITIONS_NOT_FOUND
SHOW USER FUNCTIONS;
--: function: string
--> 'spark_catalog.inspected.next_one'
SHOW SYSTEM FUNCTIONS LIKE 'concat*|<=*';
--: function: string
--> '<='
--> '<=>'
--> 'concat'
--> 'concat_ws'
SHOW FUNCTIONS abs;
--: function: string
--> 'abs'
SHOW OTHER FUNCTIONS;
--! INVALID_SQL_SYNTAX.SHOW_FUNCTIONS_INVALID_SCOPE

DESCRIBE t;
--: col_name: string | data_type: string | comment: string
--> '# Column Default Values' | '' | ''
--> '# Partition Information' | '' | ''
--> '# col_name' | 'data_type' | 'comment'
--> '' | '' | ''
--> 'a' | 'int' | "it's a"
--> 'b' | 'string' | "'x'"
--> 'b' | 'string' | NULL
--> 'c' | 'string' | NULL
--> 'c' | 'string' | NULL
--> 'd' | 'int' | NULL
--> 'd' | 'int' | NULL
--> 's' | 'struct<x:int,y y:array<string>>' | NULL
--> 'v' | 'varchar(3)' | NULL
DESC TABLE t PARTITION (c = 'x', d = 1);
--: col_name: string | data_type: string | comment: string
--> '# Column Default Values' | '' | ''
--> '# Partition Information' | '' | ''
--> '# col_name' | 'data_type' | 'comment'
--> '' | '' | ''
--> 'a' | 'int' | "it's a"
--> 'b' | 'string' | "'x'"
--> 'b' | 'string' | NULL
--> 'c' | 'string' | NULL
--> 'c' | 'string' | NULL
--> 'd' | 'int' | NULL
--> 'd' | 'int' | NULL
--> 's' | 'struct<x:int,y y:array<string>>' | NULL
--> 'v' | 'varchar(3)' | NULL
DESCRIBE clustered;
--: col_name: string | data_type: string | comment: string
--> '# Clustering Information' | '' | ''
--> '# col_name' | 'data_type' | 'comment'
--> 'a' | 'int' | NULL
--> 'a' | 'int' | NULL
--> 'b' | 'map<string,decimal(5,2)>' | NULL
DESCRIBE v;
--: col_name: string | data_type: string | comment: string
--> 'a' | 'int' | "it's a"
--> 'v' | 'varchar(3)' | NULL
DESCRIBE EXTENDED passing;
--: col_name: string | data_type: string | comment: string
--> 'x' | 'int' | 'own'
DESCRIBE t t.V;
--: info_name: string | info_value: string
--> 'col_name' | 'V'
--> 'comment' | 'NULL'
--> 'data_type' | 'varchar(3)'
DESCRIBE t s.x;
--! _LEGACY_ERROR_TEMP_1060
DESCRIBE t absent;
--! COLUMN_NOT_FOUND
DESCRIBE absent;
--! TABLE_OR_VIEW_NOT_FOUND
DESCRIBE t PARTITION (c = 'q', d = 1);
--! PARTITIONS_NOT_FOUND
DESCRIBE t PARTITION (c, d = 1);
--! INVALID_SQL_SYNTAX.EMPTY_PARTITION_VALUE
DESCRIBE v PARTITION (c = 1);
--! FORBIDDEN_OPERATION
DESCRIBE t PARTITION (c = 'x', d = 1) a;
--! UNSUPPORTED_FEATURE.DESC_TABLE_COLUMN_PARTITION
DESCRIBE t AS JSON;
--! DESCRIBE_JSON_NOT_EXTENDED
DESCRIBE EXTENDED t a AS JSON;
--! UNSUPPORTED_FEATURE.DESC_TABLE_COLUMN_JSON
DESCRIBE SELECT a, v, a + 1 AS b FROM t;
--: col_name: string | data_type: string | comment: string
--> 'a' | 'int' | "it's a"
--> 'b' | 'int' | NULL
--> 'v' | 'string' | NULL
DESCRIBE QUERY TABLE v;
--: col_name: string | data_type: string | comment: string
--> 'a' | 'int' | "it's a"
--> 'v' | 'string' | NULL
DESCRIBE (VALUES (1, 'a'));
--: col_name: string | data_type: string | comment: string
--> 'col1' | 'int' | NULL
--> 'col2' | 'string' | NULL
DESCRIBE DATABASE absent;
--! SCHEMA_NOT_FOUND
DESCRIBE FUNCTION next_one;
--: function_desc: string
--> 'Function: spark_catalog.inspected.next_one'
--> 'Input:    x INT'
--> 'Returns:  INT'
--> 'Type:     SCALAR'
DESCRIBE FUNCTION absent;
--! UNRESOLVED_ROUTINE
REFRESH FUNCTION abs;
--! _LEGACY_ERROR_TEMP_1256
REFRESH FUNCTION absent;
--! ROUTINE_NOT_FOUND

CREATE TABLE measured (i INT, s STRING, t TIMESTAMP, d DECIMAL(20, 2), e STRING, a ARRAY<INT>) USING parquet;
INSERT INTO measured VALUES (1, 'ab', TIMESTAMP '2020-01-01 01:02:03', 1.25, NULL, NULL), (3, 'cde', NULL, -2, NULL, NULL), (3, NULL, NULL, NULL, NULL, NULL);
DESCRIBE EXTENDED measured i;
--: info_name: string | info_value: string
--> 'avg_col_len' | 'NULL'
--> 'col_name' | 'i'
--> 'comment' | 'NULL'
--> 'data_type' | 'int'
--> 'distinct_count' | 'NULL'
--> 'histogram' | 'NULL'
--> 'max' | 'NULL'
--> 'max_col_len' | 'NULL'
--> 'min' | 'NULL'
--> 'num_nulls' | 'NULL'
ANALYZE TABLE measured COMPUTE STATISTICS FOR COLUMNS i, S, t, d, e;
DESCRIBE EXTENDED measured i;
--: info_name: string | info_value: string
--> 'avg_col_len' | '4'
--> 'col_name' | 'i'
--> 'comment' | 'NULL'
--> 'data_type' | 'int'
--> 'distinct_count' | '2'
--> 'histogram' | 'NULL'
--> 'max' | '3'
--> 'max_col_len' | '4'
--> 'min' | '1'
--> 'num_nulls' | '0'
DESCRIBE EXTENDED measured s;
--: info_name: string | info_value: string
--> 'avg_col_len' | '3'
--> 'col_name' | 's'
--> 'comment' | 'NULL'
--> 'data_type' | 'string'
--> 'distinct_count' | '2'
--> 'histogram' | 'NULL'
--> 'max' | 'NULL'
--> 'max_col_len' | '3'
--> 'min' | 'NULL'
--> 'num_nulls' | '1'
DESCRIBE EXTENDED measured t;
--: info_name: string | info_value: string
--> 'avg_col_len' | '8'
--> 'col_name' | 't'
--> 'comment' | 'NULL'
--> 'data_type' | 'timestamp'
--> 'distinct_count' | '1'
--> 'histogram' | 'NULL'
--> 'max' | '2020-01-01 01:02:03.000000 +0000'
--> 'max_col_len' | '8'
--> 'min' | '2020-01-01 01:02:03.000000 +0000'
--> 'num_nulls' | '2'
DESCRIBE EXTENDED measured d;
--: info_name: string | info_value: string
--> 'avg_col_len' | '16'
--> 'col_name' | 'd'
--> 'comment' | 'NULL'
--> 'data_type' | 'decimal(20,2)'
--> 'distinct_count' | '2'
--> 'histogram' | 'NULL'
--> 'max' | '1.25'
--> 'max_col_len' | '16'
--> 'min' | '-2.00'
--> 'num_nulls' | '1'
DESCRIBE EXTENDED measured e;
--: info_name: string | info_value: string
--> 'avg_col_len' | '20'
--> 'col_name' | 'e'
--> 'comment' | 'NULL'
--> 'data_type' | 'string'
--> 'distinct_count' | '0'
--> 'histogram' | 'NULL'
--> 'max' | 'NULL'
--> 'max_col_len' | '20'
--> 'min' | 'NULL'
--> 'num_nulls' | '3'
INSERT INTO measured (i) VALUES (9);
DESCRIBE EXTENDED measured i;
--: info_name: string | info_value: string
--> 'avg_col_len' | 'NULL'
--> 'col_name' | 'i'
--> 'comment' | 'NULL'
--> 'data_type' | 'int'
--> 'distinct_count' | 'NULL'
--> 'histogram' | 'NULL'
--> 'max' | 'NULL'
--> 'max_col_len' | 'NULL'
--> 'min' | 'NULL'
--> 'num_nulls' | 'NULL'
ANALYZE TABLE measured COMPUTE STATISTICS FOR ALL COLUMNS;
--! UNSUPPORTED_FEATURE.ANALYZE_UNSUPPORTED_COLUMN_TYPE
ANALYZE TABLE measured COMPUTE STATISTICS FOR COLUMNS absent;
--! COLUMN_NOT_FOUND
ANALYZE TABLE measured COMPUTE STATISTICS QUICKLY;
--! INVALID_SQL_SYNTAX.ANALYZE_TABLE_UNEXPECTED_NOSCAN
ANALYZE TABLE v COMPUTE STATISTICS;
--! UNSUPPORTED_FEATURE.ANALYZE_VIEW
ANALYZE TABLE passing COMPUTE STATISTICS;
--! EXPECT_PERMANENT_VIEW_NOT_TEMP
ANALYZE TABLE passing COMPUTE STATISTICS FOR COLUMNS x;
--! UNSUPPORTED_FEATURE.ANALYZE_UNCACHED_TEMP_VIEW
ANALYZE TABLE t PARTITION (c, d = 1) COMPUTE STATISTICS;
--! _LEGACY_ERROR_TEMP_1237
ANALYZE TABLE t PARTITION (c = 'q') COMPUTE STATISTICS;
--! PARTITIONS_NOT_FOUND
ANALYZE TABLES IN inspected COMPUTE STATISTICS NOSCAN;

CREATE TABLE query (s STRUCT<c: CHAR(2), t: STRING>, m MAP<STRING, VARCHAR(4)>) USING parquet;
SHOW CREATE TABLE query;
--: createtab_stmt: string
--> 'CREATE TABLE spark_catalog.inspected.query (\n  s STRUCT<c: CHAR(2) COLLATE UTF8_BINARY, t: STRING COLLATE UTF8_BINARY>,\n  m MAP<STRING COLLATE UTF8_BINARY, VARCHAR(4) COLLATE UTF8_BINARY>)\nUSING parquet\n'
DESCRIBE query m;
--: info_name: string | info_value: string
--> 'col_name' | 'm'
--> 'comment' | 'NULL'
--> 'data_type' | 'map<string,varchar(4)>'
DESCRIBE SELECT a FROM t UNION SELECT 1.5;
--: col_name: string | data_type: string | comment: string
--> 'a' | 'decimal(11,1)' | NULL
CREATE FUNCTION pairs(a INT, longer STRING) RETURNS TABLE (x INT, second STRING) RETURN SELECT a, longer;
DESCRIBE FUNCTION pairs;
--: function_desc: string
--> '          longer STRING'
--> '          second STRING'
--> 'Function: spark_catalog.inspected.pairs'
--> 'Input:    a      INT   '
--> 'Returns:  x      INT   '
--> 'Type:     TABLE'

CREATE TABLE collated USING parquet AS SELECT col1 COLLATE UTF8_LCASE AS s FROM VALUES ('a'), ('A'), ('bc');
SHOW CREATE TABLE collated;
--: createtab_stmt: string
--> 'CREATE TABLE spark_catalog.inspected.collated (\n  s STRING COLLATE UTF8_LCASE)\nUSING parquet\n'
ANALYZE TABLE collated COMPUTE STATISTICS FOR ALL COLUMNS;
DESCRIBE EXTENDED collated s;
--: info_name: string | info_value: string
--> 'avg_col_len' | '2'
--> 'col_name' | 's'
--> 'comment' | 'NULL'
--> 'data_type' | 'string collate UTF8_LCASE'
--> 'distinct_count' | '2'
--> 'histogram' | 'NULL'
--> 'max' | 'NULL'
--> 'max_col_len' | '2'
--> 'min' | 'NULL'
--> 'num_nulls' | '0'

SET my.password = abc;
--: key: string | value: string
--> 'my.password' | 'abc'
SET my.password;
--: key: string | value: string
--> 'my.password' | '*********(redacted)'
USE default;
DROP DATABASE inspected CASCADE;
