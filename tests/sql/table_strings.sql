-- CHAR(n) and VARCHAR(n) columns.
CREATE DATABASE table_strings;
USE table_strings;
CREATE TABLE t (c CHAR(3), v VARCHAR(3), w CHAR(5), s STRING);
INSERT INTO t VALUES ('ab', 'ab ', 'ab', 'ab'), ('é     ', 'éèê   ', 'x', 'é  '), (NULL, NULL, NULL, NULL);
INSERT INTO t (c, v) VALUES (12, 345);
SELECT c, v, w, length(c) FROM t;
--: c: string | v: string | w: string | length(c): int
--> '12 ' | '345' | NULL | 3
--> 'ab ' | 'ab ' | 'ab   ' | 3
--> 'é  ' | 'éèê' | 'x    ' | 3
--> NULL | NULL | NULL | NULL
INSERT INTO t (c) VALUES ('abcd');
--! EXCEED_LIMIT_LENGTH
INSERT INTO t (v) VALUES ('abc d');
--! EXCEED_LIMIT_LENGTH
INSERT INTO t (v) VALUES (1234);
--! EXCEED_LIMIT_LENGTH
SELECT c, c = 'ab', 'ab      ' = c, c != 'ab', c <=> 'ab', c < 'ab', c >= 'ab     ' FROM t;
--: c: string | (c = ab): boolean | (ab       = c): boolean | (NOT (c = ab)): boolean | (c <=> ab): boolean | (c < ab): boolean | (c >= ab     ): boolean
--> '12 ' | false | false | true | false | true | false
--> 'ab ' | true | true | false | true | false | true
--> 'é  ' | false | false | true | false | false | true
--> NULL | NULL | NULL | NULL | false | NULL | NULL
SELECT c, c IN ('ab', 'é      '), c NOT IN ('ab', NULL), c LIKE 'ab', c BETWEEN 'aa' AND 'ab' FROM t;
--: c: string | (c IN (ab, é      )): boolean | (NOT (c IN (ab, NULL))): boolean | c LIKE ab: boolean | between(c, aa, ab): boolean
--> '12 ' | false | NULL | false | false
--> 'ab ' | true | NULL | false | false
--> 'é  ' | true | NULL | false | false
--> NULL | NULL | NULL | NULL | NULL
SELECT c, c = w, c = s, v = 'ab', upper(c) = 'AB', CASE c WHEN 'ab' THEN 1 END AS chosen FROM t;
--: c: string | (c = w): boolean | (c = s): boolean | (v = ab): boolean | (upper(c) = AB): boolean | chosen: int
--> '12 ' | NULL | NULL | false | false | NULL
--> 'ab ' | true | false | false | false | 1
--> 'é  ' | false | true | false | false | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL
SELECT s FROM t WHERE c = 'ab';
--: s: string
--> 'ab'
SELECT x FROM (SELECT c AS x FROM t) WHERE x = 'ab';
--: x: string
--> 'ab '
SELECT l.s FROM t l JOIN t r ON l.c = r.w;
--: s: string
--> 'ab'
SELECT s FROM t WHERE EXISTS (SELECT 1 FROM t r WHERE r.w = t.c);
--: s: string
--> 'ab'
SELECT count(*) FROM t GROUP BY c HAVING c = 'ab';
--: count(1): bigint
--> 1

-- A copy keeps the lengths.
CREATE TABLE copy AS SELECT c, c || '' AS plain FROM t;
INSERT INTO copy VALUES ('z', 'longer than three');
INSERT INTO copy VALUES ('longer than three', 'z');
--! EXCEED_LIMIT_LENGTH
SELECT * FROM copy;
--: c: string | plain: string
--> '12 ' | '12 '
--> 'ab ' | 'ab '
--> 'z  ' | 'longer than three'
--> 'é  ' | 'é  '
--> NULL | NULL

CREATE TABLE nested (a ARRAY<CHAR(2)>, m MAP<VARCHAR(1), CHAR(3)>, s STRUCT<x: STRING, i: INT, y: CHAR(2)>);
INSERT INTO nested VALUES (array('a', NULL), map('k  ', 'v'), struct('free text', 1, 'y')), (NULL, NULL, NULL);
SELECT * FROM nested;
--: a: array<string> | m: map<string,string> | s: struct<x:string,i:int,y:string>
--> NULL | NULL | NULL
--> ['a ', NULL] | {'k': 'v  '} | ('free text', 1, 'y ')
INSERT INTO nested (a) VALUES (array('abc'));
--! EXCEED_LIMIT_LENGTH
INSERT INTO nested (m) VALUES (map('kk', 'v'));
--! EXCEED_LIMIT_LENGTH
INSERT INTO nested (s) SELECT struct('x', 1, 'yyy');
--! EXCEED_LIMIT_LENGTH

CREATE TABLE p (a INT, c CHAR(3), v VARCHAR(2)) PARTITIONED BY (c, v);
INSERT INTO p VALUES (1, 'a', 'b  ');
INSERT INTO p PARTITION (c = 'b', v = 'c') VALUES (2);
INSERT INTO p PARTITION (c = 'b', v = 'ccc') VALUES (3);
--! EXCEED_LIMIT_LENGTH
SELECT * FROM p WHERE c IN ('a', 'b');
--: a: int | c: string | v: string
--> 1 | 'a  ' | 'b '
--> 2 | 'b  ' | 'c'
ALTER TABLE p DROP PARTITION (c = 'b', v = 'c');
SELECT * FROM p;
--: a: int | c: string | v: string
--> 1 | 'a  ' | 'b '
ALTER TABLE t ALTER COLUMN c TYPE CHAR(5);
--! NOT_SUPPORTED_CHANGE_COLUMN
CREATE TABLE r (c CHAR(2) DEFAULT 'abc');
--! EXCEED_LIMIT_LENGTH
SELECT CAST('abcd' AS CHAR(2)) AS kept;
--: kept: string
--> 'abcd'

USE default;
DROP DATABASE table_strings CASCADE;
