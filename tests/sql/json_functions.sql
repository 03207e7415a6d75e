SELECT from_json(j, 'a int, b array<string>, bad string', map('columnNameOfCorruptRecord', 'bad')) AS v FROM VALUES ('{"a":1,"b":["x"]}'), ('{"a":"x","b":[]}'), ('{"a":1,'), (' '), (NULL), ('[{"a":1}]'), ('null') AS t(j);
--: v: struct<a:int,b:array<string>,bad:string>
--> (1, ['x'], NULL)
--> (NULL, NULL, '[{"a":1}]')
--> (NULL, NULL, 'null')
--> (NULL, NULL, '{"a":1,')
--> (NULL, [], '{"a":"x","b":[]}')
--> NULL
--> NULL

SELECT from_json(j, 'array<struct<a:int>>') FROM VALUES ('[{"a":1},{"a":"x"}]'), ('{"a":2}'), ('[{"a":3},'), ('[]'), ('3') AS t(j);
--: from_json(j): array<struct<a:int>>
--> NULL
--> NULL
--> [(1), (NULL)]
--> [(2)]
--> []

SELECT from_json(j, 'map<string,int>') FROM VALUES ('{"a":1}'), ('{"a":1,"b":"x"}'), ('{}') AS t(j);
--: entries: map<string,int>
--> NULL
--> {'a': 1}
--> {}

SELECT from_json('{"d":"26/08/2015"}', 'd date', map('dateFormat', 'dd/MM/yyyy')), from_json('{"a":[1]}', schema_of_json('{"a":[0]}'));
--: from_json({"d":"26/08/2015"}): struct<d:date> | from_json({"a":[1]}): struct<a:array<bigint>>
--> (2015-08-26) | ([1])

SELECT from_json('{', 'a int', map('mode', 'FAILFAST'));
--! MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION

SELECT from_json('{}', 'a int', map('mode', 'DROPMALFORMED'));
--! PARSE_MODE_UNSUPPORTED

SELECT from_json('{}', 1);
--! INVALID_SCHEMA.NON_STRING_LITERAL

SELECT from_json('1', 'int');
--! DATATYPE_MISMATCH.INVALID_JSON_SCHEMA

SELECT to_json(named_struct('a', 1, 'n', NULL, 't', TIMESTAMP '2024-01-02 03:04:05')), to_json(map(struct(1, 'x'), array(1.50, NULL))), to_json(named_struct('n', NULL), map('ignoreNullFields', 'false'));
--: to_json(named_struct(a, 1, n, NULL, t, TIMESTAMP '2024-01-02 03:04:05')): string | to_json(map(struct(1, x), array(1.50, NULL))): string | to_json(named_struct(n, NULL)): string
--> '{"a":1,"t":"2024-01-02T03:04:05.000Z"}' | '{"[1,x]":[1.50,null]}' | '{"n":null}'

SELECT replace(to_json(named_struct('a', array(struct('x:{"'), NULL), 'b', map(), 'c', array()), map('pretty', 'true')), '\n', '~') AS v;
--: v: string
--> '{~  "a" : [ {~    "col1" : "x:{\\""~  }, null ],~  "b" : { },~  "c" : [ ]~}'

SELECT schema_of_json('{"b":{},"a b":[],"c":[1,2.5]}'), schema_of_json('[{}]'), schema_of_json('1');
--: schema_of_json({"b":{},"a b":[],"c":[1,2.5]}): string | schema_of_json([{}]): string | schema_of_json(1): string
--> 'STRUCT<`a b`: ARRAY<STRING>, c: ARRAY<DOUBLE>>' | 'ARRAY<STRUCT<>>' | 'BIGINT'

SELECT p, get_json_object('{"a":[{"b":1.50},{"b":"x"},{"c":[[1],[2, 3]]}],"n":null,"s":"q\\"","x y":{"k": true}}', p) AS v FROM VALUES ('$'), ('$.a[*].b'), ('$.a[1].b'), ('$.a[*].c'), ('$.a[2].c[*][*]'), ('$.a[2].c[0][*]'), ('$.n'), ('$.s'), ('$[\'x y\']'), ('$.a[9]'), ('$.*'), ('a'), (NULL) AS t(p);
--: p: string | v: string
--> "$['x y']" | '{"k":true}'
--> '$' | '{"a":[{"b":1.5},{"b":"x"},{"c":[[1],[2,3]]}],"n":null,"s":"q\\"","x y":{"k":true}}'
--> '$.*' | NULL
--> '$.a[*].b' | '[1.5,"x"]'
--> '$.a[*].c' | '[[1],[2,3]]'
--> '$.a[1].b' | 'x'
--> '$.a[2].c[*][*]' | '[1,2,3]'
--> '$.a[2].c[0][*]' | '[1]'
--> '$.a[9]' | NULL
--> '$.n' | NULL
--> '$.s' | 'q"'
--> 'a' | NULL
--> NULL | NULL

SELECT j, json_array_length(j), json_object_keys(j) FROM VALUES ('[1,[2,3]]'), ('{"a":1,"b":{"c":2}}'), ('{"a":1,"b"'), ('{"z":1}'), ('[1,'), (''), (NULL) AS t(j);
--: j: string | json_array_length(j): int | json_object_keys(j): array<string>
--> '' | NULL | NULL
--> '[1,' | NULL | NULL
--> '[1,[2,3]]' | 2 | NULL
--> '{"a":1,"b"' | NULL | NULL
--> '{"a":1,"b":{"c":2}}' | NULL | ['a', 'b']
--> '{"z":1}' | NULL | ['z']
--> NULL | NULL | NULL

SELECT to_json(from_json(j, 'a interval')) AS v FROM VALUES ('{"a":"2 months 1 days"}'), ('{"a":"soon"}') AS t(j);
--: v: string
--> '{"a":"2 months 1 days"}'
--> '{}'

-- Sorted keys.
SELECT to_json(named_struct('b', 1, 'B', map('z', 1, 'é', 2, 'a', 3), 'a', array(named_struct('y', 1, 'x', NULL))), map('sortKeys', 'true'));
--: to_json(named_struct(b, 1, B, map(z, 1, é, 2, a, 3), a, array(named_struct(y, 1, x, NULL)))): string
--> '{"B":{"a":3,"z":1,"é":2},"a":[{"y":1}],"b":1}'
SELECT to_json(map(10, 1, 9, 2, -1, 3), map('sortKeys', 'true', 'pretty', 'true'));
--: to_json(map(10, 1, 9, 2, -1, 3)): string
--> '{\n  "-1" : 3,\n  "10" : 1,\n  "9" : 2\n}'
