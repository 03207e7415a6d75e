CREATE OR REPLACE TEMPORARY VIEW birds AS SELECT * FROM VALUES
  (1, 'wren', named_struct('span', 15, 'Mass', 9), array(3, 4), map('uk', 11)),
  (2, 'kite', named_struct('span', 180, 'Mass', 1000), array(5), map('es', 2))
  AS t(id, name, body, clutches, pairs);

-- A name keeps the letter case that the query gave it, and loses its qualifier.
SELECT ID, Birds.Name, body.mass, birds.BODY.span FROM birds;
--: ID: int | Name: string | mass: int | span: int
--> 1 | 'wren' | 9 | 15
--> 2 | 'kite' | 1000 | 180
SELECT birds.ID + 1, body.span * 2, clutches[0], pairs['uk'], pairs.es FROM birds;
--: (ID + 1): int | (body.span * 2): int | clutches[0]: int | pairs[uk]: int | es: int
--> 2 | 30 | 3 | 11 | NULL
--> 3 | 360 | 5 | NULL | 2
SELECT array(body).span, named_struct('a', id).a FROM birds;
--: array(body).span: array<int> | named_struct(a, id).a: int
--> [15] | 1
--> [180] | 2

-- A cast of a column keeps its name. Casts that only make types agree do not show.
SELECT CAST(id AS STRING), CAST(id + 1 AS STRING), TRY_CAST(name AS INT), id + 1.5 FROM birds;
--: id: string | CAST((id + 1) AS STRING): string | name: int | (id + 1.5): decimal(12,1)
--> '1' | '2' | NULL | 2.5
--> '2' | '3' | NULL | 3.5
SELECT CASE WHEN id = 1 THEN 'one' ELSE name END, id > 1 AND NOT id = 3 OR NULL FROM birds;
--: CASE WHEN (id = 1) THEN one ELSE name END: string | (((id > 1) AND (NOT (id = 3))) OR NULL): boolean
--> 'kite' | true
--> 'one' | NULL
SELECT 1L, 2.50, 1e10, 'text', true, NULL, X'0aff', DATE '2024-02-29', INTERVAL 2 DAYS;
--: 1: bigint | 2.50: decimal(3,2) | 1.0E10: double | text: string | true: boolean | NULL: void | X'0AFF': binary | DATE '2024-02-29': date | INTERVAL '2' DAY: interval day
--> 1 | 2.50 | 10000000000.0 | 'text' | true | NULL | X'0AFF' | 2024-02-29 | 2 days, 0:00:00
SELECT TIMESTAMP '2024-02-29 10:00:00.5', TIMESTAMP_NTZ '2024-02-29', DATE 'epoch';
--: TIMESTAMP '2024-02-29 10:00:00.5': timestamp | TIMESTAMP_NTZ '2024-02-29 00:00:00': timestamp_ntz | DATE '1970-01-01': date
--> 2024-02-29 10:00:00.500000 | 2024-02-29 00:00:00 | 1970-01-01

-- A bare integer beside a decimal has as few digits as it can.
SELECT 1.5 * 2, 1.5 * 200, 1.5 * (1 + 1), 1.5 * CAST(2 AS INT);
--: (1.5 * 2): decimal(4,1) | (1.5 * 200): decimal(6,1) | (1.5 * (1 + 1)): decimal(13,1) | (1.5 * CAST(2 AS INT)): decimal(13,1)
--> 3.0 | 300.0 | 3.0 | 3.0

SELECT body.*, b.* EXCEPT (body, clutches, pairs) FROM birds b;
--: span: int | Mass: int | id: int | name: string
--> 15 | 9 | 1 | 'wren'
--> 180 | 1000 | 2 | 'kite'
SELECT * EXCEPT (body.span, name, clutches, pairs) FROM birds;
--: id: int | body: struct<Mass:int>
--> 1 | (9)
--> 2 | (1000)
SELECT struct(id, body.span, id + 1, name AS called), struct(body.*) FROM birds;
--: struct(id, body.span, (id + 1), name AS called): struct<id:int,span:int,col3:int,called:string> | struct(body.span AS span, body.Mass AS Mass): struct<span:int,Mass:int>
--> (1, 15, 2, 'wren') | (15, 9)
--> (2, 180, 3, 'kite') | (180, 1000)
SELECT * FROM (SELECT id, name FROM birds) AS renamed(a, b) WHERE renamed.a = 2;
--: a: int | b: string
--> 2 | 'kite'

-- A table's column wins over a struct's field.
SELECT body.span FROM (SELECT body, 0 AS span FROM birds) AS body;
--: span: int
--> 0
--> 0

-- An item can use the aliases to its left, unless a column has the name.
SELECT id + 1 AS a, a * 10 AS b, a + b FROM birds;
--: a: int | b: int | (lateralAliasReference(a) + lateralAliasReference(b)): int
--> 2 | 20 | 22
--> 3 | 30 | 33
SELECT 7 AS id, id + 1 AS next FROM birds;
--: id: int | next: int
--> 7 | 2
--> 7 | 3

-- ORDER BY tries the select list, and then what the select list read.
SELECT -id AS id FROM birds ORDER BY id;
--: id: int
--> -2
--> -1
SELECT name FROM birds ORDER BY body.span DESC;
--: name: string
--> 'kite'
--> 'wren'
SELECT name AS id FROM birds ORDER BY birds.id;
--: id: string
--> 'wren'
--> 'kite'
SELECT name, id FROM birds ORDER BY 2 DESC;
--: name: string | id: int
--> 'kite' | 2
--> 'wren' | 1
SELECT name, id FROM birds ORDER BY ALL;
--: name: string | id: int
--> 'kite' | 2
--> 'wren' | 1
SELECT DISTINCT b.name FROM birds b ORDER BY b.name;
--: name: string
--> 'kite'
--> 'wren'
SELECT name FROM birds ORDER BY id LIMIT 2 - 1 OFFSET 1;
--: name: string
--> 'kite'

-- It also passes over a name that is ambiguous there, or lacks the field.
SELECT -id AS id, id FROM birds ORDER BY id;
--: id: int | id: int
--> -1 | 1
--> -2 | 2
SELECT -body.span AS body FROM birds ORDER BY body.span;
--: body: int
--> -15
--> -180

-- Structs are compared by position, whatever their fields are called.
SELECT id FROM birds WHERE (id, name) IN ((1, 'wren'), (2, 'owl')) OR (id, name) = (2, 'kite');
--: id: int
--> 1
--> 2

SELECT count(birds.*) FROM birds;
--! INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT
SELECT nmae FROM birds;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT birds.id FROM birds AS b;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT id FROM birds a, birds b;
--! AMBIGUOUS_REFERENCE
SELECT body.beak FROM birds;
--! FIELD_NOT_FOUND
SELECT id.part FROM birds;
--! INVALID_EXTRACT_BASE_FIELD_TYPE
SELECT nests.* FROM birds;
--! CANNOT_RESOLVE_STAR_EXPAND
SELECT * FROM (SELECT name FROM birds) WHERE id = 1;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT DISTINCT name FROM birds ORDER BY id;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT name FROM birds ORDER BY 2;
--! ORDER_BY_POS_OUT_OF_RANGE
SELECT name FROM birds ORDER BY pairs;
--! DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
SELECT 1 AS a, 2 AS a, a + 1;
--! AMBIGUOUS_LATERAL_COLUMN_ALIAS
SELECT * FROM birds AS b(only_one);
--! ASSIGNMENT_ARITY_MISMATCH
SELECT * FROM bird;
--! TABLE_OR_VIEW_NOT_FOUND
SELECT shout(name) FROM birds;
--! UNRESOLVED_ROUTINE
SELECT * FROM birds WHERE id;
--! DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN
SELECT id AND true FROM birds;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT CASE WHEN id = 1 THEN id ELSE body END FROM birds;
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT * FROM birds LIMIT -1;
--! INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE
