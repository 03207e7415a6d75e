CREATE TEMP VIEW pairs AS SELECT * FROM VALUES (7, 2), (-7, 2), (7, -2), (0, 5), (NULL, 0), (3, NULL) AS t(a, b);

-- A null dividend hides a divisor of zero.
SELECT a, b, a + b, a - b, a * b, a / b, a div b, a % b, mod(a, b), pmod(a, b) FROM pairs;
--: a: int | b: int | (a + b): int | (a - b): int | (a * b): int | (a / b): double | (a div b): bigint | (a % b): int | mod(a, b): int | pmod(a, b): int
--> -7 | 2 | -5 | -9 | -14 | -3.5 | -3 | -1 | -1 | 1
--> 0 | 5 | 5 | -5 | 0 | 0.0 | 0 | 0 | 0 | 0
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 7 | -2 | 5 | 9 | -14 | -3.5 | -3 | 1 | 1 | 1
--> 7 | 2 | 9 | 5 | 14 | 3.5 | 3 | 1 | 1 | 1
--> NULL | 0 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT 10 - a, a * 1.5D, a + 1L, a + 1.0F, a % 2.5D, pmod(a, 2.5D), -a, +a, abs(a), negative(a) FROM pairs;
--: (10 - a): int | (a * 1.5): double | (a + 1): bigint | (a + 1.0): double | (a % 2.5): double | pmod(a, 2.5): double | (- a): int | (+ a): int | abs(a): int | negative(a): int
--> 10 | 0.0 | 1 | 1.0 | 0.0 | 0.0 | 0 | 0 | 0 | 0
--> 17 | -10.5 | -6 | -6.0 | -2.0 | 0.5 | 7 | -7 | 7 | 7
--> 3 | 10.5 | 8 | 8.0 | 2.0 | 2.0 | -7 | 7 | 7 | -7
--> 3 | 10.5 | 8 | 8.0 | 2.0 | 2.0 | -7 | 7 | 7 | -7
--> 7 | 4.5 | 4 | 4.0 | 0.5 | 0.5 | -3 | 3 | 3 | -3
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT 1Y + 1Y, 1Y * 1S, 1.5F * 2F, 1F / 2F, 1 + '2', '1.5' * 2.0, NULL + 1, NULL * NULL, -'1';
--: (1 + 1): tinyint | (1 * 1): smallint | (1.5 * 2.0): float | (1.0 / 2.0): double | (1 + 2): bigint | (1.5 * 2.0): double | (NULL + 1): int | (NULL * NULL): double | (- 1): double
--> 2 | 1 | 3.0 | 0.5 | 3 | 3.0 | NULL | NULL | -1.0
SELECT 1 + true;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT '1' + '2';
--! DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE
SELECT 5D div 2;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES

-- Overflow and zero divisors raise in ANSI mode, but only on rows that get there.
SELECT a + 2147483647 FROM pairs;
--! ARITHMETIC_OVERFLOW
SELECT a + 2147483647 FROM pairs WHERE a <= 0;
--: (a + 2147483647): int
--> 2147483640
--> 2147483647
SELECT 127Y + 1Y;
--! BINARY_ARITHMETIC_OVERFLOW
SELECT 4294967296 * 4294967296;
--! ARITHMETIC_OVERFLOW
SELECT -9223372036854775808 div -1;
--! ARITHMETIC_OVERFLOW
SELECT -9223372036854775808 % -1, 3037000499 * 3037000499, -9223372036854775807 - 1;
--: (-9223372036854775808 % -1): bigint | (3037000499 * 3037000499): bigint | (-9223372036854775807 - 1): bigint
--> 0 | 9223372030926249001 | -9223372036854775808
SELECT abs(-2147483648);
--! ARITHMETIC_OVERFLOW
SELECT b / a FROM pairs;
--! DIVIDE_BY_ZERO
SELECT b % a FROM pairs;
--! REMAINDER_BY_ZERO
SELECT if(a = 0, NULL, b / a) FROM pairs;
--: (IF((a = 0), NULL, (b / a))): double
--> -0.285714285714
--> -0.285714285714
--> 0.285714285714
--> NULL
--> NULL
--> NULL
SELECT try_add(a, 2147483647), try_subtract(a, 2147483647), try_multiply(a, 1000000000), try_divide(b, a), try_mod(b, a) FROM pairs;
--: try_add(a, 2147483647): int | try_subtract(a, 2147483647): int | try_multiply(a, 1000000000): int | try_divide(b, a): double | try_mod(b, a): int
--> 2147483640 | NULL | NULL | -0.285714285714 | 2
--> 2147483647 | -2147483647 | 0 | NULL | NULL
--> NULL | -2147483640 | NULL | -0.285714285714 | -2
--> NULL | -2147483640 | NULL | 0.285714285714 | 2
--> NULL | -2147483644 | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL

-- Bits.
SELECT a & b, a | b, a ^ 1L, ~a, a << b, a >> 1, a >>> 28, shiftleft(1L, a), bit_count(a), bit_get(a, 1) FROM pairs;
--: (a & b): int | (a | b): int | (a ^ 1): bigint | ~a: int | (a << b): int | (a >> 1): int | (a >>> 28): int | shiftleft(1, a): bigint | bit_count(a): int | bit_get(a, 1): tinyint
--> 0 | -5 | -8 | 6 | -28 | -4 | 15 | 144115188075855872 | 62 | 0
--> 0 | 5 | 1 | -1 | 0 | 0 | 0 | 1 | 0 | 0
--> 2 | 7 | 6 | -8 | 28 | 3 | 0 | 128 | 3 | 1
--> 6 | -1 | 6 | -8 | -1073741824 | 3 | 0 | 128 | 3 | 1
--> NULL | NULL | 2 | -4 | NULL | 1 | 0 | 8 | 2 | 1
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT 1.5 & 1;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT bit_get(1, 32);
--! INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE

-- With ANSI mode off, integers wrap around and a zero divisor gives null.
CREATE TEMP VIEW extremes AS SELECT * FROM VALUES (2147483647, 0), (-2147483648, -1) AS t(a, b);
SET spark.sql.ansi.enabled = false;
--: key: string | value: string
--> 'spark.sql.ansi.enabled' | 'false'
SELECT a + 1, a * 2, -a, abs(a), a / b, a % b, a div b, '1' + '2' FROM extremes;
--: (a + 1): int | (a * 2): int | (- a): int | abs(a): int | (a / b): double | (a % b): int | (a div b): bigint | (1 + 2): double
--> -2147483647 | 0 | -2147483648 | -2147483648 | 2147483648.0 | 0 | 2147483648 | 3.0
--> -2147483648 | -2 | -2147483647 | 2147483647 | NULL | NULL | NULL | 3.0

-- A string that is no number gives null too.
SELECT try_add(1, 'a'), try_mod('a,b', 2.0), try_multiply('3', 2), try_divide('', 2);
--: try_add(1, a): double | try_mod(a,b, 2.0): double | try_multiply(3, 2): double | try_divide(, 2): double
--> NULL | NULL | 6.0 | NULL
