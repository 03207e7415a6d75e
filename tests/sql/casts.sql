CREATE TEMP VIEW texts AS SELECT * FROM VALUES ('1'), (' -12 '), ('+7'), ('300'), ('1.5'), ('-.5'), ('1.'), ('1e2'), ('2.5d'), ('9223372036854775808'), ('0.005'), ('NaN'), ('-inf'), ('yes'), ('F'), (''), ('x'), (NULL) AS t(s);
CREATE TEMP VIEW doubles AS SELECT * FROM VALUES (0D), (-0D), (1.5D), (-127.9D), (128D), (0.001D), (0.00099D), (9999999D), (1e7D), (1.25e21D), (4.9e-324D), (CAST('NaN' AS DOUBLE)), (CAST('-Infinity' AS DOUBLE)), (NULL) AS t(d);
CREATE TEMP VIEW decimals AS SELECT CAST(s AS DECIMAL(30, 8)) AS m FROM VALUES ('0'), ('0.00000001'), ('-0.005'), ('99.995'), ('-128.9'), ('123456789012345678901.5'), (NULL) AS t(s);

SELECT s, try_cast(s AS TINYINT) a, try_cast(s AS BIGINT) b, try_cast(s AS FLOAT) c, try_cast(s AS DOUBLE) d, try_cast(s AS DECIMAL(5, 2)) e, try_cast(s AS BOOLEAN) f FROM texts;
--: s: string | a: tinyint | b: bigint | c: float | d: double | e: decimal(5,2) | f: boolean
--> ' -12 ' | -12 | -12 | -12.0 | -12.0 | -12.00 | NULL
--> '' | NULL | NULL | NULL | NULL | NULL | NULL
--> '+7' | 7 | 7 | 7.0 | 7.0 | 7.00 | NULL
--> '-.5' | NULL | NULL | -0.5 | -0.5 | -0.50 | NULL
--> '-inf' | NULL | NULL | -inf | -inf | NULL | NULL
--> '0.005' | NULL | NULL | 0.00499999988824 | 0.005 | 0.01 | NULL
--> '1' | 1 | 1 | 1.0 | 1.0 | 1.00 | true
--> '1.' | NULL | NULL | 1.0 | 1.0 | 1.00 | NULL
--> '1.5' | NULL | NULL | 1.5 | 1.5 | 1.50 | NULL
--> '1e2' | NULL | NULL | 100.0 | 100.0 | 100.00 | NULL
--> '2.5d' | NULL | NULL | 2.5 | 2.5 | NULL | NULL
--> '300' | NULL | 300 | 300.0 | 300.0 | 300.00 | NULL
--> '9223372036854775808' | NULL | NULL | 9.22337203685e+18 | 9.22337203685e+18 | NULL | NULL
--> 'F' | NULL | NULL | NULL | NULL | NULL | false
--> 'NaN' | NULL | NULL | nan | nan | NULL | NULL
--> 'x' | NULL | NULL | NULL | NULL | NULL | NULL
--> 'yes' | NULL | NULL | NULL | NULL | NULL | true
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT string(d) a, string(float(d)) b, try_cast(d AS TINYINT) c, try_cast(d AS BIGINT) e, try_cast(d AS DECIMAL(10, 3)) f, boolean(d) g, string(try_cast(d AS TIMESTAMP)) h FROM doubles;
--: a: string | b: string | c: tinyint | e: bigint | f: decimal(10,3) | g: boolean | h: string
--> '-0.0' | '-0.0' | 0 | 0 | 0.000 | false | '1970-01-01 00:00:00'
--> '-127.9' | '-127.9' | -127 | -127 | -127.900 | true | '1969-12-31 23:57:52.1'
--> '-Infinity' | '-Infinity' | NULL | NULL | NULL | true | NULL
--> '0.0' | '0.0' | 0 | 0 | 0.000 | false | '1970-01-01 00:00:00'
--> '0.001' | '0.001' | 0 | 0 | 0.001 | true | '1970-01-01 00:00:00.001'
--> '1.0E7' | '1.0E7' | NULL | 10000000 | NULL | true | '1970-04-26 17:46:40'
--> '1.25E21' | '1.25E21' | NULL | NULL | NULL | true | NULL
--> '1.5' | '1.5' | 1 | 1 | 1.500 | true | '1970-01-01 00:00:01.5'
--> '128.0' | '128.0' | NULL | 128 | 128.000 | true | '1970-01-01 00:02:08'
--> '4.9E-324' | '0.0' | 0 | 0 | 0.000 | true | '1970-01-01 00:00:00'
--> '9.9E-4' | '9.9E-4' | 0 | 0 | 0.001 | true | '1970-01-01 00:00:00.00099'
--> '9999999.0' | '9999999.0' | NULL | 9999999 | 9999999.000 | true | '1970-04-26 17:46:39'
--> 'NaN' | 'NaN' | NULL | NULL | NULL | true | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT string(m) a, try_cast(m AS TINYINT) b, try_cast(m AS BIGINT) c, string(double(m)) d, string(float(m)) e, try_cast(m AS DECIMAL(4, 2)) f, try_cast(m AS DECIMAL(38, 17)) g, boolean(m) h FROM decimals;
--: a: string | b: tinyint | c: bigint | d: string | e: string | f: decimal(4,2) | g: decimal(38,17) | h: boolean
--> '-0.00500000' | 0 | 0 | '-0.005' | '-0.005' | -0.01 | -0.00500000000000000 | true
--> '-128.90000000' | -128 | -128 | '-128.9' | '-128.9' | NULL | -128.90000000000000000 | true
--> '0.00000000' | 0 | 0 | '0.0' | '0.0' | 0.00 | 0.00000000000000000 | false
--> '0.00000001' | 0 | 0 | '1.0E-8' | '1.0E-8' | 0.00 | 0.00000001000000000 | true
--> '123456789012345678901.50000000' | NULL | NULL | '1.2345678901234568E20' | '1.2345679E20' | NULL | 123456789012345678901.50000000000000000 | true
--> '99.99500000' | 99 | 99 | '99.995' | '99.995' | NULL | 99.99500000000000000 | true
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT CAST(true AS INT), CAST(false AS DOUBLE), CAST(true AS DECIMAL(3, 2)), CAST(7 AS DECIMAL(38, 30)), CAST(9223372036854775807 AS DECIMAL(19, 0)), CAST(16777217 AS FLOAT);
--: CAST(true AS INT): int | CAST(false AS DOUBLE): double | CAST(true AS DECIMAL(3,2)): decimal(3,2) | CAST(7 AS DECIMAL(38,30)): decimal(38,30) | CAST(9223372036854775807 AS DECIMAL(19,0)): decimal(19,0) | CAST(16777217 AS FLOAT): float
--> 1 | 0.0 | 1.00 | 7.000000000000000000000000000000 | 9223372036854775807 | 16777216.0
SELECT CAST('é' AS BINARY), CAST(X'C3A9' AS STRING), CAST(NULL AS DATE), CAST(NULL AS ARRAY<INT>);
--: CAST(é AS BINARY): binary | CAST(X'C3A9' AS STRING): string | CAST(NULL AS DATE): date | NULL: array<int>
--> X'C3A9' | 'é' | NULL | NULL

-- Values that do not fit.
SELECT CAST('1.5' AS INT);
--! CAST_INVALID_INPUT
SELECT CAST('maybe' AS BOOLEAN);
--! CAST_INVALID_INPUT
SELECT CAST(128 AS TINYINT);
--! CAST_OVERFLOW
SELECT CAST(3e9D AS INT);
--! CAST_OVERFLOW
SELECT CAST(99.995 AS DECIMAL(4, 2));
--! NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT CAST('1e40' AS DECIMAL(4, 2));
--! NUMERIC_OUT_OF_SUPPORTED_RANGE
SELECT CAST(double('NaN') AS TIMESTAMP);
--! CAST_INVALID_INPUT
SELECT CAST(double('NaN') AS DECIMAL(4, 2));
--: CAST(NaN AS DECIMAL(4,2)): decimal(4,2)
--> NULL

-- Rows that a filter or a branch leaves out do not raise.
SELECT CAST(s AS INT) FROM texts WHERE s IN ('1', '300');
--: s: int
--> 1
--> 300
SELECT sum(CASE WHEN s RLIKE '^[0-9]{1,3}$' THEN CAST(s AS INT) END) AS total FROM texts;
--: total: bigint
--> 301

-- Casts that are not allowed.
SELECT CAST(DATE '2024-01-01' AS INT);
--! DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION
SELECT CAST(1 AS BINARY);
--! DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION
SELECT CAST(array(1) AS INT);
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
SELECT CAST(named_struct('a', 1) AS STRUCT<a: INT, b: INT>);
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION

-- Nested values.
SELECT CAST(array('1', NULL) AS ARRAY<INT>), try_cast(array('1', 'x') AS ARRAY<INT>), CAST(map('1', 2) AS MAP<INT, STRING>), CAST(named_struct('a', '1') AS STRUCT<b: DOUBLE>);
--: array(1, NULL): array<int> | array(1, x): array<int> | map(1, 2): map<int,string> | named_struct(a, 1): struct<b:double>
--> [1, NULL] | [1, NULL] | {1: '2'} | (1.0)
SELECT string(named_struct('a', array(1, NULL), 'b', map('k', NULL), 'c', NULL, 'd', X'41')) AS text;
--: text: string
--> '{[1, null], {k -> null}, null, A}'
SELECT CAST(array('1', 'x') AS ARRAY<INT>);
--! CAST_INVALID_INPUT
SELECT CAST(IF(s = '1', array(s), NULL) AS ARRAY<INT>) a, CAST(IF(s = '1', struct(s), NULL) AS STRUCT<n: INT>) b FROM texts WHERE length(s) = 1;
--: a: array<int> | b: struct<n:int>
--> NULL | NULL
--> NULL | NULL
--> [1] | (1)

-- Dates, times and timestamps.
SELECT s, string(try_cast(s AS DATE)) a, string(try_cast(s AS TIMESTAMP)) b, string(try_cast(s AS TIMESTAMP_NTZ)) c FROM VALUES
  ('2024'), ('2024-3'), (' 2024-3-9 '), ('2024-03-09T'), ('2024-03-09 later'), ('2024-03 1'), ('2023-02-29'), ('24-03-09'), ('20240309'), ('2024/03/09'),
  ('2024-03-09 7'), ('2024-03-09T7:5'), ('2024-03-09 07:05Z'), ('2024-03-09 07:05:03.'), ('2024-03-09 07:05:03.1234567'), ('2024-03-09 24:00:00'),
  ('2024-03-09T07:05:03Z'), ('2024-03-09 07:05:03+5:30'), ('2024-03-09 07:05:03-0800'), ('2024-03-09 07:05:03 GMT+1'), ('2024-03-09 07:05:03 PST'),
  ('2024-03-10 02:30:00 America/New_York'), ('2024-11-03 01:30:00 America/New_York'), ('2024-03-09 07:05:03 europe/paris'), ('2024-03-09 07:05:03+19'),
  ('1800-01-01 00:00:00 Europe/Paris'), ('+20000-07-01 00:00:00 Europe/Paris'), ('-0044-03-15'), ('0000-02-29'), ('1582-10-10'), ('+300000-01-01') AS t(s);
--: s: string | a: string | b: string | c: string
--> ' 2024-3-9 ' | '2024-03-09' | '2024-03-09 00:00:00' | '2024-03-09 00:00:00'
--> '+20000-07-01 00:00:00 Europe/Paris' | '+20000-07-01' | '+20000-06-30 22:00:00' | '+20000-07-01 00:00:00'
--> '+300000-01-01' | '+300000-01-01' | NULL | NULL
--> '-0044-03-15' | '-0044-03-15' | '-0044-03-15 00:00:00' | '-0044-03-15 00:00:00'
--> '0000-02-29' | '0000-02-29' | '0000-02-29 00:00:00' | '0000-02-29 00:00:00'
--> '1582-10-10' | '1582-10-10' | '1582-10-10 00:00:00' | '1582-10-10 00:00:00'
--> '1800-01-01 00:00:00 Europe/Paris' | '1800-01-01' | '1799-12-31 23:50:39' | '1800-01-01 00:00:00'
--> '2023-02-29' | NULL | NULL | NULL
--> '2024' | '2024-01-01' | '2024-01-01 00:00:00' | '2024-01-01 00:00:00'
--> '2024-03 1' | NULL | NULL | NULL
--> '2024-03-09 07:05:03 GMT+1' | '2024-03-09' | '2024-03-09 06:05:03' | '2024-03-09 07:05:03'
--> '2024-03-09 07:05:03 PST' | '2024-03-09' | '2024-03-09 15:05:03' | '2024-03-09 07:05:03'
--> '2024-03-09 07:05:03 europe/paris' | '2024-03-09' | NULL | NULL
--> '2024-03-09 07:05:03+19' | '2024-03-09' | NULL | NULL
--> '2024-03-09 07:05:03+5:30' | '2024-03-09' | '2024-03-09 01:35:03' | '2024-03-09 07:05:03'
--> '2024-03-09 07:05:03-0800' | '2024-03-09' | '2024-03-09 15:05:03' | '2024-03-09 07:05:03'
--> '2024-03-09 07:05:03.' | '2024-03-09' | '2024-03-09 07:05:03' | '2024-03-09 07:05:03'
--> '2024-03-09 07:05:03.1234567' | '2024-03-09' | '2024-03-09 07:05:03.123456' | '2024-03-09 07:05:03.123456'
--> '2024-03-09 07:05Z' | '2024-03-09' | NULL | NULL
--> '2024-03-09 24:00:00' | '2024-03-09' | NULL | NULL
--> '2024-03-09 7' | '2024-03-09' | '2024-03-09 07:00:00' | '2024-03-09 07:00:00'
--> '2024-03-09 later' | '2024-03-09' | NULL | NULL
--> '2024-03-09T' | '2024-03-09' | NULL | NULL
--> '2024-03-09T07:05:03Z' | '2024-03-09' | '2024-03-09 07:05:03' | '2024-03-09 07:05:03'
--> '2024-03-09T7:5' | '2024-03-09' | '2024-03-09 07:05:00' | '2024-03-09 07:05:00'
--> '2024-03-10 02:30:00 America/New_York' | '2024-03-10' | '2024-03-10 07:30:00' | '2024-03-10 02:30:00'
--> '2024-11-03 01:30:00 America/New_York' | '2024-11-03' | '2024-11-03 05:30:00' | '2024-11-03 01:30:00'
--> '2024-3' | '2024-03-01' | '2024-03-01 00:00:00' | '2024-03-01 00:00:00'
--> '2024/03/09' | NULL | NULL | NULL
--> '20240309' | NULL | NULL | NULL
--> '24-03-09' | NULL | NULL | NULL
SELECT CAST(TIMESTAMP '1969-12-31 23:59:59.5' AS BIGINT) a, CAST(TIMESTAMP '1969-12-31 23:59:59.5' AS DOUBLE) b, CAST(TIMESTAMP '1969-12-31 23:59:59.5' AS DATE) c, CAST(1.5 AS TIMESTAMP) d, CAST(-1 AS TIMESTAMP) e;
--: a: bigint | b: double | c: date | d: timestamp | e: timestamp
--> -1 | -0.5 | 1969-12-31 | 1970-01-01 00:00:01.500000 | 1969-12-31 23:59:59
SELECT CAST(TIMESTAMP '2024-01-01 00:00:00' AS SMALLINT);
--! CAST_OVERFLOW

-- Intervals.
SELECT CAST('-1-2' AS INTERVAL YEAR TO MONTH) a, CAST('1 2:3:4.5' AS INTERVAL DAY TO SECOND) b, CAST("interval -'90' minute" AS INTERVAL MINUTE) c, try_cast('1:60' AS INTERVAL HOUR TO MINUTE) d;
--: a: interval year to month | b: interval day to second | c: interval minute | d: interval hour to minute
--> "INTERVAL '-1-2' YEAR TO MONTH" | 1 day, 2:03:04.500000 | -1 day, 22:30:00 | NULL
SELECT string(INTERVAL '-100:03.25' MINUTE TO SECOND) a, string(INTERVAL 5 HOUR) b, string(CAST(INTERVAL '1 23:59' DAY TO MINUTE AS INTERVAL HOUR)) c, string(CAST('1 week -1.5 seconds' AS INTERVAL)) d;
--: a: string | b: string | c: string | d: string
--> "INTERVAL '-100:03.25' MINUTE TO SECOND" | "INTERVAL '05' HOUR" | "INTERVAL '47' HOUR" | '7 days -1.5 seconds'
SELECT CAST(INTERVAL '1-6' YEAR TO MONTH AS INT) a, CAST(INTERVAL '1.55' SECOND AS DECIMAL(3, 1)) b, CAST(14 AS INTERVAL YEAR TO MONTH) c, CAST(1.5 AS INTERVAL HOUR) d;
--: a: int | b: decimal(3,1) | c: interval year to month | d: interval hour
--> 18 | 1.6 | "INTERVAL '1-2' YEAR TO MONTH" | 1:30:00
SELECT CAST('1' AS INTERVAL YEAR TO MONTH);
--! INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING
SELECT CAST(2147483647 AS INTERVAL YEAR);
--! CAST_OVERFLOW

-- Widening.
SELECT typeof(coalesce(1Y, 1S)) a, typeof(coalesce(1, 1F)) b, typeof(coalesce(1L, 1.25)) c, typeof(coalesce('1', 1)) d, typeof(coalesce('1', 1.5)) e, typeof(coalesce(DATE '2024-01-01', TIMESTAMP_NTZ '2024-01-01')) f, typeof(coalesce(array(1), array(1.5D))) g, typeof(coalesce(CAST(1 AS DECIMAL(38, 2)), CAST(1 AS DECIMAL(20, 10)))) h;
--: a: string | b: string | c: string | d: string | e: string | f: string | g: string | h: string
--> 'smallint' | 'double' | 'decimal(22,2)' | 'bigint' | 'double' | 'timestamp_ntz' | 'array<double>' | 'decimal(38,2)'
SELECT coalesce(1, true);
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES

SET spark.sql.ansi.enabled = false;
--: key: string | value: string
--> 'spark.sql.ansi.enabled' | 'false'
SELECT s, tinyint(s) a, bigint(s) b, CAST(s AS DECIMAL(3, 1)) c, boolean(s) d FROM texts;
--: s: string | a: tinyint | b: bigint | c: decimal(3,1) | d: boolean
--> ' -12 ' | -12 | -12 | -12.0 | NULL
--> '' | NULL | NULL | NULL | NULL
--> '+7' | 7 | 7 | 7.0 | NULL
--> '-.5' | 0 | 0 | -0.5 | NULL
--> '-inf' | NULL | NULL | NULL | NULL
--> '0.005' | 0 | 0 | 0.0 | NULL
--> '1' | 1 | 1 | 1.0 | true
--> '1.' | 1 | 1 | 1.0 | NULL
--> '1.5' | 1 | 1 | 1.5 | NULL
--> '1e2' | NULL | NULL | NULL | NULL
--> '2.5d' | NULL | NULL | NULL | NULL
--> '300' | NULL | 300 | NULL | NULL
--> '9223372036854775808' | NULL | NULL | NULL | NULL
--> 'F' | NULL | NULL | NULL | false
--> 'NaN' | NULL | NULL | NULL | NULL
--> 'x' | NULL | NULL | NULL | NULL
--> 'yes' | NULL | NULL | NULL | true
--> NULL | NULL | NULL | NULL | NULL
SELECT tinyint(d) a, int(d) b, bigint(d) c, CAST(d AS DECIMAL(3, 1)) e FROM doubles;
--: a: tinyint | b: int | c: bigint | e: decimal(3,1)
--> -1 | 2147483647 | 9223372036854775807 | NULL
--> -127 | -127 | -127 | NULL
--> -128 | 10000000 | 10000000 | NULL
--> -128 | 128 | 128 | NULL
--> 0 | -2147483648 | -9223372036854775808 | NULL
--> 0 | 0 | 0 | 0.0
--> 0 | 0 | 0 | 0.0
--> 0 | 0 | 0 | 0.0
--> 0 | 0 | 0 | 0.0
--> 0 | 0 | 0 | 0.0
--> 0 | 0 | 0 | NULL
--> 1 | 1 | 1 | 1.5
--> 127 | 9999999 | 9999999 | NULL
--> NULL | NULL | NULL | NULL
SELECT string(m) a, tinyint(m) b, bigint(m) c FROM decimals;
--: a: string | b: tinyint | c: bigint
--> '-0.00500000' | 0 | 0
--> '-128.90000000' | -128 | -128
--> '0E-8' | 0 | 0
--> '123456789012345678901.50000000' | 53 | -5670419503621182411
--> '1E-8' | 0 | 0
--> '99.99500000' | 99 | 99
--> NULL | NULL | NULL
SELECT tinyint(200), binary(258S), int(DATE '2024-01-01'), smallint(TIMESTAMP '2024-01-01'), timestamp(true), date('x');
--: 200: tinyint | 258: binary | DATE '2024-01-01': int | TIMESTAMP '2024-01-01 00:00:00': smallint | true: timestamp | x: date
--> -56 | X'0102' | NULL | NULL | 1970-01-01 00:00:00.000001 | NULL
SELECT typeof(coalesce('1', 1)) a, typeof(coalesce(1, 1F)) b, '1.5' = 1 c, '1.5' > 1.2 d, DATE '2024-01-01' < '2024-1-2' e;
--: a: string | b: string | c: boolean | d: boolean | e: boolean
--> 'string' | 'float' | true | true | true
SET spark.sql.ansi.enabled = true;
--: key: string | value: string
--> 'spark.sql.ansi.enabled' | 'true'
