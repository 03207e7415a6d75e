-- Integers take the narrowest of INT, BIGINT and DECIMAL, and the minus sign is part of them.
SELECT 1, 007, 2147483647, 2147483648, -2147483648, -2147483649, - 5;
--: 1: int | 7: int | 2147483647: int | 2147483648: bigint | -2147483648: int | -2147483649: bigint | -5: int
--> 1 | 7 | 2147483647 | 2147483648 | -2147483648 | -2147483649 | -5
SELECT 9223372036854775807, -9223372036854775808, 9223372036854775808;
--: 9223372036854775807: bigint | -9223372036854775808: bigint | 9223372036854775808: decimal(19,0)
--> 9223372036854775807 | -9223372036854775808 | 9223372036854775808
SELECT 123456789012345678901234567890123456789;
--! DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION

-- Suffixes.
SELECT 1Y, -128y, 1S, 1L, 1l, 1F, 1D, 1BD, 1.5f, 1.5D, 1.50bd;
--: 1: tinyint | -128: tinyint | 1: smallint | 1: bigint | 1: bigint | 1.0: float | 1.0: double | 1: decimal(1,0) | 1.5: float | 1.5: double | 1.50: decimal(3,2)
--> 1 | -128 | 1 | 1 | 1 | 1.0 | 1.0 | 1 | 1.5 | 1.5 | 1.50
SELECT 128Y;
--! INVALID_NUMERIC_LITERAL_RANGE
SELECT -32769S;
--! INVALID_NUMERIC_LITERAL_RANGE
SELECT 9223372036854775808L;
--! INVALID_NUMERIC_LITERAL_RANGE

-- A point makes a decimal, and an exponent a double.
SELECT 1., .5, 0.00, 00.10, 0.001, -0.0, 123.450;
--: 1: decimal(1,0) | 0.5: decimal(1,1) | 0.00: decimal(2,2) | 0.10: decimal(2,2) | 0.001: decimal(3,3) | 0.0: decimal(1,1) | 123.450: decimal(6,3)
--> 1 | 0.5 | 0.00 | 0.10 | 0.001 | 0.0 | 123.450
SELECT 1e2, 1E-2, 1.5e+3, .5e1, 1.e2, 1e2F, 1e2D, -0.0D, 1e-400;
--: 100.0: double | 0.01: double | 1500.0: double | 5.0: double | 100.0: double | 100.0: float | 100.0: double | -0.0: double | 0.0: double
--> 100.0 | 0.01 | 1500.0 | 5.0 | 100.0 | 100.0 | 100.0 | -0.0 | 0.0
SELECT 1.0e2BD, 1e-2BD, 1.25e1BD, 0e5BD;
--: 100: decimal(3,0) | 0.01: decimal(2,2) | 12.5: decimal(3,1) | 0: decimal(6,0)
--> 100 | 0.01 | 12.5 | 0
SELECT 1e400;
--! INVALID_NUMERIC_LITERAL_RANGE
SELECT 1e39F;
--! INVALID_NUMERIC_LITERAL_RANGE
SELECT 1e50BD;
--! DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION

SELECT NULL, TRUE, false;
--: NULL: void | true: boolean | false: boolean
--> NULL | true | false

-- Strings.
SELECT 'one', "two", '', 'it''s', "a ""b""", 'a""b', 'jo' "in" 'ed', 'é😀';
--: one: string | two: string | : string | it's: string | a "b": string | a""b: string | joined: string | é😀: string
--> 'one' | 'two' | '' | "it's" | 'a "b"' | 'a""b' | 'joined' | 'é😀'
SELECT 'a\tb' AS tab, '\n\r\b\0\Z' AS controls, '\'\"\\' AS quotes, '\%\_' AS wild, '\q\f' AS other;
--: tab: string | controls: string | quotes: string | wild: string | other: string
--> 'a\tb' | '\n\r\x08\x00\x1a' | '\'"\\' | '\\%\\_' | 'qf'
SELECT '\u0041\101\U0001F600' AS codes, '\uD83D\uDE00' AS pair, '\uD83D' AS half, '\u00 \200' AS short;
--: codes: string | pair: string | half: string | short: string
--> 'AA😀' | '😀' | '?' | 'u00 200'
SELECT r'\n' AS a, R"\d+'" AS b, r'\' AS c, r'' AS d;
--: a: string | b: string | c: string | d: string
--> '\\n' | "\\d+'" | '\\' | ''
SELECT '-- no comment' AS a, '/* nor this */' AS b;
--: a: string | b: string
--> '-- no comment' | '/* nor this */'

-- Binary.
SELECT X'', x'1', X'aBcD', x "ff", X'123';
--: X'': binary | X'01': binary | X'ABCD': binary | X'FF': binary | X'0123': binary
--> X'' | X'01' | X'ABCD' | X'FF' | X'0123'
SELECT X'zz';
--! INVALID_TYPED_LITERAL

-- Dates and times.
SELECT DATE '2024-02-29', date'2024-1-5', DATE '2024', DATE '2024-03-04 junk', DATE 'epoch';
--: DATE '2024-02-29': date | DATE '2024-01-05': date | DATE '2024-01-01': date | DATE '2024-03-04': date | DATE '1970-01-01': date
--> 2024-02-29 | 2024-01-05 | 2024-01-01 | 2024-03-04 | 1970-01-01
SELECT DATE 'tomorrow' - DATE 'yesterday' AS days;
--: days: interval day
--> 2 days, 0:00:00
SELECT DATE '2023-02-29';
--! INVALID_TYPED_LITERAL
SELECT TIME '12:34:56.5', TIME '1:2';
--: TIME '12:34:56.5': time(6) | TIME '01:02:00': time(6)
--> 12:34:56.500000 | 01:02:00
SELECT TIME '25:00';
--! INVALID_TYPED_LITERAL
SELECT TIMESTAMP '2024-01-31 10:20:30.123456', TIMESTAMP '2024-01-31', TIMESTAMP 'epoch';
--: TIMESTAMP '2024-01-31 10:20:30.123456': timestamp | TIMESTAMP '2024-01-31 00:00:00': timestamp | TIMESTAMP '1970-01-01 00:00:00': timestamp
--> 2024-01-31 10:20:30.123456 | 2024-01-31 00:00:00 | 1970-01-01 00:00:00
SELECT TIMESTAMP '2024-01-31T10:00:00+02:00', TIMESTAMP_LTZ '2024-01-31 10:00:00 Asia/Tokyo';
--: TIMESTAMP '2024-01-31 08:00:00': timestamp | TIMESTAMP '2024-01-31 01:00:00': timestamp
--> 2024-01-31 08:00:00 | 2024-01-31 01:00:00
SELECT TIMESTAMP_NTZ '2024-01-31 10:00:00', TIMESTAMP_NTZ '2024-01-31 10:00:00Z';
--: TIMESTAMP_NTZ '2024-01-31 10:00:00': timestamp_ntz | TIMESTAMP_NTZ '2024-01-31 10:00:00': timestamp_ntz
--> 2024-01-31 10:00:00 | 2024-01-31 10:00:00
SELECT TIMESTAMP 'soon';
--! INVALID_TYPED_LITERAL
SELECT colour 'red';
--! UNSUPPORTED_TYPED_LITERAL

-- Intervals of amounts and units.
SELECT INTERVAL 1 YEAR, INTERVAL 14 MONTHS, INTERVAL 1 YEAR -2 MONTH, INTERVAL '3' YEAR;
--: INTERVAL '1' YEAR: interval year | INTERVAL '14' MONTH: interval month | INTERVAL '0-10' YEAR TO MONTH: interval year to month | INTERVAL '3' YEAR: interval year
--> "INTERVAL '1' YEAR" | "INTERVAL '14' MONTH" | "INTERVAL '0-10' YEAR TO MONTH" | "INTERVAL '3' YEAR"
SELECT INTERVAL 1 DAY, INTERVAL 2 WEEKS, INTERVAL -'1' DAY, INTERVAL -'-1' HOUR, INTERVAL +5 MINUTES;
--: INTERVAL '1' DAY: interval day | INTERVAL '14' DAY: interval day | INTERVAL '-1' DAY: interval day | INTERVAL '01' HOUR: interval hour | INTERVAL '05' MINUTE: interval minute
--> 1 day, 0:00:00 | 14 days, 0:00:00 | -1 day, 0:00:00 | 1:00:00 | 0:05:00
SELECT INTERVAL 1 DAY 2 HOURS, INTERVAL 1.5 SECONDS, INTERVAL 3 MILLISECONDS 4 MICROSECONDS;
--: INTERVAL '1 02' DAY TO HOUR: interval day to hour | INTERVAL '01.5' SECOND: interval second | INTERVAL '00.003004' SECOND: interval second
--> 1 day, 2:00:00 | 0:00:01.500000 | 0:00:00.003004
SELECT INTERVAL 1 DAY - INTERVAL 1 HOUR AS difference, INTERVAL 1 DAY * 2 AS product;
--: difference: interval day to hour | product: interval day to second
--> 23:00:00 | 2 days, 0:00:00
SELECT INTERVAL 1 YEAR 2 DAYS;
--! _LEGACY_ERROR_TEMP_0029
SELECT INTERVAL 1.5 DAY;
--! INVALID_INTERVAL_FORMAT.INVALID_FRACTION
SELECT INTERVAL 'x' DAY;
--! _LEGACY_ERROR_TEMP_0026
SELECT INTERVAL 1 NANOSECOND;
--! INVALID_INTERVAL_FORMAT.INVALID_UNIT
SELECT INTERVAL 200000000 DAYS;
--! INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION

-- Intervals from one field to another.
SELECT INTERVAL '1-2' YEAR TO MONTH, INTERVAL -'1-2' YEAR TO MONTH, INTERVAL -'-1-2' YEAR TO MONTH;
--: INTERVAL '1-2' YEAR TO MONTH: interval year to month | INTERVAL '-1-2' YEAR TO MONTH: interval year to month | INTERVAL '1-2' YEAR TO MONTH: interval year to month
--> "INTERVAL '1-2' YEAR TO MONTH" | "INTERVAL '-1-2' YEAR TO MONTH" | "INTERVAL '1-2' YEAR TO MONTH"
SELECT INTERVAL '1 2' DAY TO HOUR, INTERVAL '1 2:03:04.5' DAY TO SECOND, INTERVAL '-10:30' HOUR TO MINUTE;
--: INTERVAL '1 02' DAY TO HOUR: interval day to hour | INTERVAL '1 02:03:04.5' DAY TO SECOND: interval day to second | INTERVAL '-10:30' HOUR TO MINUTE: interval hour to minute
--> 1 day, 2:00:00 | 1 day, 2:03:04.500000 | -1 day, 13:30:00
SELECT INTERVAL '1 x' DAY TO HOUR;
--! INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING_WITH_NOTICE
SELECT INTERVAL '1' DAY TO YEAR;
--! INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION
SELECT INTERVAL 1 DAY TO HOUR;
--! _LEGACY_ERROR_TEMP_0027
SELECT INTERVAL '1 2' DAY TO HOUR 3 MINUTES;
--! _LEGACY_ERROR_TEMP_0024

-- Intervals in one string.
SELECT INTERVAL '1 day 2 hours', INTERVAL 'interval 3 months', INTERVAL '-1 week';
--: INTERVAL '1 02' DAY TO HOUR: interval day to hour | INTERVAL '3' MONTH: interval month | INTERVAL '-7' DAY: interval day
--> 1 day, 2:00:00 | "INTERVAL '3' MONTH" | -7 days, 0:00:00
SELECT INTERVAL '1 year 2 days';
--! _LEGACY_ERROR_TEMP_0029
SELECT INTERVAL 'x';
--! INVALID_TYPED_LITERAL

-- A timestamp without a zone is in the session's.
SET spark.sql.session.timeZone=America/Los_Angeles;
--: key: string | value: string
--> 'spark.sql.session.timeZone' | 'America/Los_Angeles'
SELECT TIMESTAMP '2024-07-01 00:00:00', TIMESTAMP '2024-07-01 00:00:00Z', TIMESTAMP_NTZ '2024-07-01';
--: TIMESTAMP '2024-07-01 00:00:00': timestamp | TIMESTAMP '2024-06-30 17:00:00': timestamp | TIMESTAMP_NTZ '2024-07-01 00:00:00': timestamp_ntz
--> 2024-07-01 07:00:00 | 2024-07-01 00:00:00 | 2024-07-01 00:00:00
