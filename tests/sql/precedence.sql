-- Column names show how an expression was grouped.
CREATE TEMP VIEW t AS SELECT 7 AS a, 3 AS b, 2 AS c, true AS p, false AS q, 'x' AS s;

SELECT a + b * c, a * b + c, a - b - c, a / b / c, a % b * c, a DIV b * c, (a + b) * c FROM t;
--: (a + (b * c)): int | ((a * b) + c): int | ((a - b) - c): int | ((a / b) / c): double | ((a % b) * c): int | ((a div b) * c): bigint | ((a + b) * c): int
--> 13 | 23 | 2 | 1.16666666667 | 2 | 4 | 20
SELECT -a + b, - -a, -(1), - - 1, +a, ~a + b, a - -1, a -1, a*-b FROM t;
--: ((- a) + b): int | (- (- a)): int | (- 1): int | (- -1): int | (+ a): int | (~a + b): int | (a - -1): int | (a - 1): int | (a * (- b)): int
--> -4 | 7 | -1 | 1 | 7 | -5 | 8 | 6 | -21
SELECT a | b & c, a ^ b | c, a & b ^ c, a & b + c, a | b = c FROM t;
--: (a | (b & c)): int | ((a ^ b) | c): int | ((a & b) ^ c): int | (a & (b + c)): int | ((a | b) = c): boolean
--> 7 | 6 | 1 | 5 | false
SELECT a << b + c, a >> 1 & b, -a >>> 28, a << 1 > b FROM t;
--: (a << (b + c)): int | ((a >> 1) & b): int | ((- a) >>> 28): int | ((a << 1) > b): boolean
--> 224 | 3 | 15 | true
SELECT a + b || s, s || a * b, s || s = s FROM t;
--: concat((a + b), s): string | concat(s, (a * b)): string | (concat(s, s) = s): boolean
--> '10x' | 'x21' | false
SELECT a = b, a == b, a != b, a <> b, a <=> b, a !> b, a !< b, a<-b, a>=-b FROM t;
--: (a = b): boolean | (a = b): boolean | (NOT (a = b)): boolean | (NOT (a = b)): boolean | (a <=> b): boolean | (a <= b): boolean | (a >= b): boolean | (a < (- b)): boolean | (a >= (- b)): boolean
--> false | false | true | true | false | false | true | false | true
SELECT a > b = p, p = q = q FROM t;
--: ((a > b) = p): boolean | ((p = q) = q): boolean
--> true | true
SELECT p OR q AND q, p AND q OR p, NOT p AND q, NOT a = b, NOT NOT p, !p, !!p FROM t;
--: (p OR (q AND q)): boolean | ((p AND q) OR p): boolean | ((NOT p) AND q): boolean | (NOT (a = b)): boolean | (NOT (NOT p)): boolean | (NOT p): boolean | (NOT (NOT p)): boolean
--> true | true | false | true | true | false | true
SELECT p OR q OR p, p AND q AND p AND q, p OR q OR p OR q OR p FROM t;
--: ((p OR q) OR p): boolean | ((p AND q) AND (p AND q)): boolean | (((p OR q) OR p) OR (q OR p)): boolean
--> true | false | true
SELECT a BETWEEN b AND a + 1 AND q, a NOT BETWEEN 1 AND 2, NOT a BETWEEN 1 AND 2 FROM t;
--: (between(a, b, (a + 1)) AND q): boolean | (NOT between(a, 1, 2)): boolean | (NOT between(a, 1, 2)): boolean
--> false | true | true
SELECT a + 1 IN (8), NOT a IN (1, 2), a NOT IN (1, b), a = b IS NULL, NOT a IS NOT NULL FROM t;
--: ((a + 1) IN (8)): boolean | (NOT (a IN (1, 2))): boolean | (NOT (a IN (1, b))): boolean | ((a = b) IS NULL): boolean | (NOT (a IS NOT NULL)): boolean
--> true | true | true | false | false
SELECT p IS TRUE, p IS NOT FALSE, p IS UNKNOWN, p IS NOT UNKNOWN FROM t;
--: (p <=> true): boolean | (NOT (p <=> false)): boolean | (p IS NULL): boolean | (p IS NOT NULL): boolean
--> true | true | false | true
SELECT a IS DISTINCT FROM b + 4, a IS NOT DISTINCT FROM NULL FROM t;
--: (NOT (a <=> (b + 4))): boolean | (a <=> NULL): boolean
--> false | false
SELECT s LIKE s || '%', s NOT LIKE 'y', s ILIKE 'X', s RLIKE '^x', s NOT REGEXP 'y' FROM t;
--: s LIKE concat(s, %): boolean | (NOT s LIKE y): boolean | ilike(s, X): boolean | RLIKE(s, ^x): boolean | (NOT RLIKE(s, y)): boolean
--> true | true | true | true | true
SELECT -a::double, -1::string, (a + b)::string::int, a + b::double FROM t;
--: (- CAST(a AS DOUBLE)): double | CAST(-1 AS STRING): string | CAST(CAST((a + b) AS STRING) AS INT): int | (a + CAST(b AS DOUBLE)): double
--> -7.0 | '-1' | 10 | 10.0
SELECT array(a, b)[1] * c AS product, -named_struct('n', a).n AS negated FROM t;
--: product: int | negated: int
--> 6 | -7
SELECT a IS NULL IS NULL FROM t;
--! PARSE_SYNTAX_ERROR

-- INTERSECT binds more tightly than UNION and EXCEPT, which go from left to right.
SELECT 1 AS n UNION SELECT 2 INTERSECT SELECT 3;
--: n: int
--> 1
(SELECT 1 AS n UNION SELECT 2) INTERSECT SELECT 2;
--: n: int
--> 2
SELECT 1 AS n EXCEPT SELECT 1 UNION SELECT 1;
--: n: int
--> 1
SELECT 1 AS n UNION ALL SELECT 1 MINUS SELECT 2;
--: n: int
--> 1
SELECT 1 AS n UNION DISTINCT SELECT 1 UNION ALL SELECT 1;
--: n: int
--> 1
--> 1

-- ORDER BY and LIMIT apply to the whole set operation.
SELECT 1 AS n UNION ALL SELECT 3 UNION ALL SELECT 2 ORDER BY n DESC LIMIT 2;
--: n: int
--> 3
--> 2
(SELECT id FROM range(5) ORDER BY id DESC LIMIT 1) UNION ALL (SELECT 9);
--: id: bigint
--> 4
--> 9

-- A comma binds as tightly as JOIN, so the right join keeps no row of the first table.
SELECT * FROM VALUES 1, 2 AS x(a), VALUES 3 AS y(b) RIGHT JOIN VALUES 4 AS z(c) ON b = c;
--: a: int | b: int | c: int
--> NULL | NULL | 4
SELECT * FROM VALUES 1, 2 AS x(a), (VALUES 3 AS y(b) RIGHT JOIN VALUES 4 AS z(c) ON b = c);
--: a: int | b: int | c: int
--> 1 | NULL | 4
--> 2 | NULL | 4
