CREATE TEMP VIEW pairs AS SELECT * FROM VALUES (1, 2.5), (0, NULL), (NULL, 0.5), (NULL, NULL) AS t(a, b);

SELECT coalesce(a, b, 9), nvl(a, b), ifnull(a, 0), nvl2(a, b, -1), nullif(a, 1), nullifzero(a), zeroifnull(a), if(a > 0, 'yes', 'no') FROM pairs;
--: coalesce(a, b, 9): decimal(11,1) | nvl(a, b): decimal(11,1) | ifnull(a, 0): int | nvl2(a, b, -1): decimal(11,1) | nullif(a, 1): int | nullifzero(a): int | zeroifnull(a): int | (IF((a > 0), yes, no)): string
--> 0.0 | 0.0 | 0 | NULL | 0 | NULL | 0 | 'no'
--> 0.5 | 0.5 | 0 | -1.0 | NULL | NULL | 0 | 'no'
--> 1.0 | 1.0 | 1 | 2.5 | NULL | 1 | 1 | 'yes'
--> 9.0 | NULL | 0 | -1.0 | NULL | NULL | 0 | 'no'
SELECT greatest(a, b), least(a, b, 2), greatest('a', string(a)), least(array(a), array(1)) FROM pairs;
--: greatest(a, b): decimal(11,1) | least(a, b, 2): decimal(11,1) | greatest(a, a): string | least(array(a), array(1)): array<int>
--> 0.0 | 0.0 | 'a' | [0]
--> 0.5 | 0.5 | 'a' | [NULL]
--> 2.5 | 1.0 | 'a' | [1]
--> NULL | 2.0 | 'a' | [NULL]
SELECT nanvl(double('NaN'), 1), nanvl(1F, 2F), nanvl(NULL, 1), greatest(1D, double('NaN'));
--: nanvl(NaN, 1): double | nanvl(1.0, 2.0): float | nanvl(NULL, 1): double | greatest(1.0, NaN): double
--> 1.0 | 1.0 | NULL | nan

-- Later arguments are evaluated only where they are needed.
SELECT coalesce(a, 1 / 0), nvl2(a, 1, raise_error('no')) FROM pairs WHERE a IS NOT NULL;
--: coalesce(a, (1 / 0)): double | nvl2(a, 1, raise_error(USER_RAISED_EXCEPTION, map(errorMessage, no))): int
--> 0.0 | 1
--> 1.0 | 1
SELECT raise_error('stop') FROM pairs;
--! USER_RAISED_EXCEPTION
SELECT assert_true(a > 0) FROM pairs;
--! USER_RAISED_EXCEPTION
SELECT assert_true(a >= 0), typeof(a + b) FROM pairs WHERE a IS NOT NULL;
--: assert_true((a >= 0), '(a >= 0)' is not true!): void | typeof((a + b)): string
--> NULL | 'decimal(12,1)'
--> NULL | 'decimal(12,1)'
SELECT coalesce(1, true);
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT greatest(1);
--! WRONG_NUM_ARGS.WITHOUT_SUGGESTION
SELECT greatest(1, '2');
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT if(1, 2, 3);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT nullif(id, 1) AS a, nullif(1, id) AS b, nullif(string(id), 1) AS c, nullif(id / 2, 0.5) AS d,
  nullif(NULL, id) AS e, nullif(id, NULL) AS f, nullif(struct(id AS x), struct(2L AS y)) AS g
FROM range(3) ORDER BY id;
--: a: bigint | b: int | c: string | d: double | e: void | f: bigint | g: struct<x:bigint>
--> 0 | 1 | '0' | 0.0 | NULL | 0 | (0)
--> NULL | NULL | NULL | NULL | NULL | 1 | (1)
--> 2 | 1 | '2' | 1.0 | NULL | 2 | NULL
