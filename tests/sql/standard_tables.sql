-- UNNEST and JSON_TABLE.
CREATE TEMP VIEW t AS SELECT * FROM VALUES (1, array(1,2), array('a'), '[{"a":1,"b":"x","c":[1]},{"a":"z"},null,{"a":null}]'), (2, null, array(), null) t(i, a, b, j);
SELECT * FROM unnest(array(1, 2), array('a')) WITH ORDINALITY;
--: col0: int | col1: string | ordinality: bigint
--> 1 | 'a' | 1
--> 2 | NULL | 2
SELECT * FROM unnest(array(struct(1, 2)));
--: col: struct<col1:int,col2:int>
--> (1, 2)
SELECT * FROM unnest(array(1, 2)) WITH ORDINALITY AS u(x, n);
--: x: int | n: bigint
--> 1 | 1
--> 2 | 2
SELECT * FROM unnest(array(1, 2)) AS u(x, n);
--! ASSIGNMENT_ARITY_MISMATCH
SELECT * FROM unnest();
--! UNRESOLVABLE_TABLE_VALUED_FUNCTION
SELECT * FROM unnest(CAST(NULL AS ARRAY<INT>), array(1));
--: col0: int | col1: int
--> NULL | 1
SELECT i, u.* FROM t, LATERAL unnest(a, b) u;
--: i: int | col0: int | col1: string
--> 1 | 1 | 'a'
--> 1 | 2 | NULL
SELECT i, u.* FROM t, unnest(a) u;
--! UNRESOLVED_COLUMN.WITHOUT_SUGGESTION
SELECT i, u.* FROM t LEFT JOIN LATERAL unnest(a) u ON true;
--: i: int | col: int
--> 1 | 1
--> 1 | 2
--> 2 | NULL
SELECT unnest(array(1));
--! UNRESOLVED_ROUTINE
SELECT * FROM `unnest`(array(1));
--! UNRESOLVABLE_TABLE_VALUED_FUNCTION
SELECT i, x.* FROM t, LATERAL json_table(j, '$[*]' COLUMNS (n FOR ORDINALITY, a INT PATH '$.a', b STRING, e BOOLEAN EXISTS PATH '$.a', c STRING PATH '$.c', w STRING PATH '$')) x;
--! CAST_INVALID_INPUT
SELECT * FROM json_table('{"a":1,"B":{"x":[5,6]}}', '$' COLUMNS (a INT, b STRING, B2 STRING PATH '$.B.x[1]', e INT EXISTS, f STRING EXISTS PATH '$.a'));
--: a: int | b: string | B2: string | e: int | f: string
--> 1 | NULL | '6' | 0 | 'true'
SELECT * FROM json_table('{"a":[1,2]}', '$.a' COLUMNS (v STRING PATH '$'));
--: v: string
--> '[1,2]'
SELECT * FROM json_table('{"a":1}', '$.a[*]' COLUMNS (v STRING PATH '$'));
--: v: string
SELECT * FROM json_table('{"a":1}', '$.b' COLUMNS (v STRING PATH '$'));
--: v: string
SELECT * FROM json_table('{"a":null}', '$.a' COLUMNS (v STRING PATH '$'));
--: v: string
--> NULL
SELECT * FROM json_table('{"a":1}', '$.a[*]' COLUMNS (v STRING PATH '$') ERROR ON ERROR);
--! MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION
SELECT * FROM json_table('{bad', '$' COLUMNS (v STRING PATH '$'));
--: v: string
SELECT * FROM json_table('{bad', '$' COLUMNS (v STRING PATH '$') ERROR ON ERROR);
--! MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION
SELECT * FROM json_table('[{"a":"z"}]', '$[*]' COLUMNS (a INT) NULL ON ERROR);
--! CAST_INVALID_INPUT
SELECT * FROM json_table('[[1]]', '$[*][*]' COLUMNS (v STRING PATH '$'));
--! DATATYPE_MISMATCH.INVALID_JSON_TABLE_PATH
SELECT * FROM json_table('[[1]]', '$[*]' COLUMNS (v STRING PATH '$[*]'));
--! DATATYPE_MISMATCH.INVALID_JSON_TABLE_PATH
SELECT * FROM json_table('[[1]]', 'x' COLUMNS (v STRING));
--! DATATYPE_MISMATCH.INVALID_JSON_TABLE_PATH
SELECT * FROM json_table('[[1]]', '$[*]' COLUMNS (v ARRAY<INT> PATH '$'));
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
SELECT * FROM json_table('[1]', '$[*]' COLUMNS (v INT, v INT));
--! INVALID_SQL_SYNTAX.DUPLICATE_JSON_TABLE_COLUMN
SELECT * FROM json_table(1, '$' COLUMNS (v INT PATH '$'));
--: v: int
--> 1
SELECT * FROM json_table(NULL, '$' COLUMNS (v INT PATH '$'));
--: v: int
SELECT * FROM json_table('[{"a.b":1}]', '$[*]' COLUMNS (`a.b` INT)) x(z);
--: z: int
--> 1
SELECT i, x.* FROM t, LATERAL json_table(j, '$[*]' COLUMNS (n FOR ORDINALITY, a STRING PATH '$.a', b STRING, e BOOLEAN EXISTS PATH '$.a', c STRING PATH '$.c', w STRING PATH '$')) x;
--: i: int | n: bigint | a: string | b: string | e: boolean | c: string | w: string
--> 1 | 1 | '1' | 'x' | true | '[1]' | '{"a":1,"b":"x","c":[1]}'
--> 1 | 2 | 'z' | NULL | true | NULL | '{"a":"z"}'
--> 1 | 3 | NULL | NULL | false | NULL | NULL
--> 1 | 4 | NULL | NULL | true | NULL | '{"a":null}'
SELECT * FROM json_table('[1] x', '$[*]' COLUMNS (v INT PATH '$'));
--: v: int
SELECT * FROM json_table('{"a":null}', '$.a[*]' COLUMNS (v INT PATH '$') ERROR ON ERROR);
--! MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION
SELECT * FROM json_table('{"a":1}', '$.b[*]' COLUMNS (v INT PATH '$') ERROR ON ERROR);
--: v: int
SELECT * FROM json_table('[{"a":12345678901234567890.12}]', '$[*]' COLUMNS (a DECIMAL(30,2), col INT, pos FOR ORDINALITY));
--: a: decimal(30,2) | col: int | pos: bigint
--> 12345678901234567890.12 | NULL | 1
SELECT * FROM unnest(array(1), array(2), array(3)) WITH ORDINALITY u WHERE u.col2 = 3;
--: col0: int | col1: int | col2: int | ordinality: bigint
--> 1 | 2 | 3 | 1
