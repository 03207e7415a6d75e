-- Calls that are named after what they stand for.
CREATE TEMP VIEW t(a, b) AS VALUES (1, 2);
SELECT (a, b), (1 AS x, a + 1, t.b), (a, b) IN ((1, 2)) FROM t;
--: named_struct(a, a, b, b): struct<a:int,b:int> | named_struct(x, 1 AS x, col2, (a + 1), b, b): struct<x:int,col2:int,b:int> | (named_struct(a, a, b, b) IN (named_struct(col1, 1, col2, 2))): boolean
--> (1, 2) | (1, 2, 2) | true
SELECT 'a' LIKE ANY ('a', 'b'), 'a' NOT LIKE ALL ('a', 'b'), 'a' ILIKE ALL ('A');
--: likeany(a): boolean | notlikeall(a): boolean | likeall(lower(a)): boolean
--> true | false | true
SELECT 1 > 0.5, 1 >= 0.5, 0.5 < 1, 1 <= -1.5, a < 2.50, 1.5 >= a, 1.5 > 0.5 FROM t;
--: (1 > 0): boolean | (1 >= 1): boolean | (0 < 1): boolean | (1 <= -2): boolean | (a < 3): boolean | (1 >= a): boolean | (1.5 > 0.5): boolean
--> true | true | true | false | true | true | true
SELECT lpad(x'aa', 3), lpad('a', 3), to_char(date'2020-01-01', 'y'), to_char(x'aa', 'hex'), to_varchar(x'aa', 'base64');
--: lpad(X'AA', 3, X'00'): binary | lpad(a, 3,  ): string | date_format(DATE '2020-01-01', y): string | hex(X'AA'): string | to_varchar(X'AA'): string
--> X'0000AA' | '  a' | '2020' | 'AA' | 'qg=='
SELECT make_timestamp_ltz(DATE'2014-12-28', TIME'6:30:45'), try_make_timestamp_ntz(DATE'2014-12-28', TIME'6:30:45');
--: make_timestamp(DATE '2014-12-28', TIME '06:30:45'): timestamp | try_make_timestamp_ntz(make_timestamp_ntz(DATE '2014-12-28', TIME '06:30:45')): timestamp_ntz
--> 2014-12-28 06:30:45 | 2014-12-28 06:30:45
SELECT first_value(a) IGNORE NULLS, first_value(a), collect_list(nullif(a, 1)) RESPECT NULLS, array_agg(a) IGNORE NULLS FROM t;
--: first(a): int | first_value(a): int | collect_list(nullif(a, 1)) RESPECT NULLS: array<int> | collect_list(a): array<int>
--> 1 | 1 | [NULL] | [1]
SELECT (s).z FROM (SELECT named_struct('z', 1) s);
--: z: int
--> 1
