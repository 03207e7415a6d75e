CREATE OR REPLACE TEMPORARY VIEW teams AS SELECT * FROM VALUES
  (1, array('a', 'b')), (2, array()), (null, null), (1, array('c')) AS t(id, tags);

CREATE OR REPLACE TEMPORARY VIEW scores AS SELECT * FROM VALUES (1, 5), (1, 7), (3, 9) AS t(team, points);

SELECT id, b FROM teams, LATERAL (SELECT id + 1 AS a), LATERAL (SELECT a * 2 AS b);
--: id: int | b: int
--> 1 | 4
--> 1 | 4
--> 2 | 6
--> NULL | NULL

SELECT id, points FROM teams JOIN LATERAL (SELECT points FROM scores WHERE team = id) ON points > 5 ORDER BY ALL;
--: id: int | points: int
--> 1 | 7
--> 1 | 7

SELECT id, one FROM teams LEFT JOIN LATERAL (SELECT 1 AS one FROM scores WHERE team = id) ORDER BY ALL;
--: id: int | one: int
--> NULL | NULL
--> 1 | 1
--> 1 | 1
--> 1 | 1
--> 1 | 1
--> 2 | NULL

SELECT id, n FROM teams, LATERAL (SELECT count(*) AS n FROM scores WHERE team = id) ORDER BY ALL;
--: id: int | n: bigint
--> NULL | 0
--> 1 | 2
--> 1 | 2
--> 2 | 0

SELECT id, points FROM teams, LATERAL (SELECT points FROM scores WHERE team >= id ORDER BY points DESC LIMIT 1) ORDER BY ALL;
--: id: int | points: int
--> 1 | 9
--> 1 | 9
--> 2 | 9

SELECT id, points FROM teams, LATERAL (SELECT points FROM scores WHERE team >= id ORDER BY -points LIMIT 2) ORDER BY ALL;
--: id: int | points: int
--> 1 | 7
--> 1 | 7
--> 1 | 9
--> 1 | 9
--> 2 | 9

SELECT id, points FROM teams, LATERAL (SELECT points FROM scores WHERE team >= id ORDER BY team DESC, points LIMIT 1 OFFSET 1) ORDER BY ALL;
--: id: int | points: int
--> 1 | 5
--> 1 | 5

SELECT id, pos, col FROM teams, LATERAL posexplode(tags);
--: id: int | pos: int | col: string
--> 1 | 0 | 'a'
--> 1 | 0 | 'c'
--> 1 | 1 | 'b'

SELECT id, tag FROM teams LEFT JOIN LATERAL explode(tags) AS t(tag);
--: id: int | tag: string
--> 1 | 'a'
--> 1 | 'b'
--> 1 | 'c'

SELECT id, tag FROM teams LEFT JOIN LATERAL explode(tags) AS t(tag) ON true ORDER BY ALL;
--: id: int | tag: string
--> NULL | NULL
--> 1 | 'a'
--> 1 | 'b'
--> 1 | 'c'
--> 2 | NULL

SELECT id, tag FROM teams LEFT JOIN LATERAL explode(tags) AS t(tag) ON tag > 'a' ORDER BY ALL;
--: id: int | tag: string
--> NULL | NULL
--> 1 | 'b'
--> 1 | 'c'
--> 2 | NULL

SELECT id, col FROM teams LEFT JOIN LATERAL (SELECT id AS col WHERE id > 1) ORDER BY ALL;
--: id: int | col: int
--> NULL | NULL
--> 1 | NULL
--> 1 | NULL
--> 2 | 2

SELECT id, s.* FROM teams, LATERAL (SELECT teams.*) s(a, b) WHERE a = 2;
--: id: int | a: int | b: array<string>
--> 2 | 2 | []

SELECT id, col FROM teams, LATERAL (SELECT explode(array(points, team)) FROM scores WHERE team > id) ORDER BY ALL;
--: id: int | col: int
--> 1 | 3
--> 1 | 3
--> 1 | 9
--> 1 | 9
--> 2 | 3
--> 2 | 9

SELECT id, col1 FROM teams, LATERAL (VALUES (id), (id + 10));
--! INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE

SELECT * FROM teams, (SELECT id);
--! UNRESOLVED_COLUMN.WITHOUT_SUGGESTION

SELECT * FROM teams, LATERAL scores;
--! INVALID_SQL_SYNTAX.LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC

SELECT * FROM teams RIGHT JOIN LATERAL (SELECT id);
--! INVALID_LATERAL_JOIN_TYPE

SELECT * FROM teams JOIN LATERAL (SELECT id) USING (id);
--! UNSUPPORTED_FEATURE.LATERAL_JOIN_USING

SELECT * FROM teams NATURAL JOIN LATERAL (SELECT id);
--! INCOMPATIBLE_JOIN_TYPES
