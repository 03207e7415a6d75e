-- Variants: parsing, paths, casts, schemas, changes and refusals.

SELECT to_json(parse_json('[1.10, 1e2, 1E400, -0, -0.0, 100.00, 12345678901234567890, "a\\u00e9\\n"]'));
--: to_json(parse_json([1.10, 1e2, 1E400, -0, -0.0, 100.00, 12345678901234567890, "a\\u00e9\\n"])): string
--> '[1.1,100.0,"Infinity",0,0,100,12345678901234567890,"aé\\n"]'

SELECT to_json(try_parse_json(j)) FROM VALUES ('1 2'), ('{}x'), ('1x'), ('truex'), (''), (' 1.5 '), ('{"a":1,"a":2}'), ('NaN'), ('{\'a\':1}'), ('[1,]'), ('01'), ('{"b":{"b":1},"a":[]}'), (NULL) t(j);
--: to_json(try_parse_json(j)): string
--> '1'
--> '1.5'
--> '{"a":[],"b":{"b":1}}'
--> '{}'
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL

SELECT parse_json(1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT schema_of_variant(parse_json(j)) FROM VALUES ('[1.10,100]'), ('100.00'), ('0.001'), ('0.00'), ('[1,"a"]'), ('[1e0,1.5]'), ('{"a b":[]}'), ('[{"a":1},{"b":null},null,{"a":2.5}]'), ('[[1],{}]'), ('[0.1234567890123456789012,1]') t(j);
--: schema_of_variant(parse_json(j)): string
--> 'ARRAY<DECIMAL(21,1)>'
--> 'ARRAY<DOUBLE>'
--> 'ARRAY<DOUBLE>'
--> 'ARRAY<OBJECT<a: DECIMAL(21,1), b: VOID>>'
--> 'ARRAY<VARIANT>'
--> 'ARRAY<VARIANT>'
--> 'DECIMAL(1,0)'
--> 'DECIMAL(3,0)'
--> 'DECIMAL(3,3)'
--> 'OBJECT<`a b`: ARRAY<VOID>>'

SELECT k, schema_of_variant_agg(v) FROM VALUES (1, 1f::variant), (1, 1::variant), (2, 1f::variant), (2, 1.5::variant), (3, date'2020-01-01'::variant), (3, timestamp_ntz'2020-01-01'::variant), (4, NULL), (5, true::variant), (5, X'01'::variant) t(k, v) GROUP BY k ORDER BY k;
--: k: int | schema_of_variant_agg(v): string
--> 1 | 'FLOAT'
--> 2 | 'DOUBLE'
--> 3 | 'TIMESTAMP_NTZ'
--> 4 | 'VOID'
--> 5 | 'VARIANT'

SELECT schema_of_variant_agg(parse_json(concat('{"k', id DIV 40000, '":[', id, '.5],"n":null,"m":', if(id = 99999, '1', '{}'), '}'))) AS s FROM range(100000);
--: s: string
--> 'OBJECT<k0: ARRAY<DECIMAL(6,1)>, k1: ARRAY<DECIMAL(6,1)>, k2: ARRAY<DECIMAL(6,1)>, m: VARIANT, n: VOID>'

SELECT try_cast(v AS int) i, try_cast(v AS double) d, try_cast(v AS decimal(4, 1)) n, try_cast(v AS boolean) b, v::string s, try_cast(v AS date) e, try_cast(v AS timestamp) t, try_cast(v AS binary) y FROM (SELECT parse_json(j) v FROM VALUES ('1'), ('1.750'), ('2e0'), ('true'), ('"7"'), ('"2020-01-02"'), ('null'), ('[1]'), ('{"a":"b"}'), ('99999999999999999'), (NULL) t(j));
--: i: int | d: double | n: decimal(4,1) | b: boolean | s: string | e: date | t: timestamp | y: binary
--> 1 | 1.0 | 1.0 | true | '1' | NULL | 1970-01-01 00:00:01 | NULL
--> 1 | 1.0 | 1.0 | true | 'true' | NULL | NULL | NULL
--> 1 | 1.75 | 1.8 | true | '1.75' | NULL | 1970-01-01 00:00:01.750000 | NULL
--> 2 | 2.0 | 2.0 | true | '2.0' | NULL | 1970-01-01 00:00:02 | NULL
--> 7 | 7.0 | 7.0 | NULL | '7' | NULL | NULL | X'37'
--> NULL | 1e+17 | NULL | true | '99999999999999999' | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | '2020-01-02' | 2020-01-02 | 2020-01-02 00:00:00 | X'323032302D30312D3032'
--> NULL | NULL | NULL | NULL | '[1]' | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | '{"a":"b"}' | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT to_json(array(1Y::variant, 1.50::variant, 1.1f::variant, double('nan')::variant, 'a'::variant, X'01'::variant, date'2020-01-01'::variant, timestamp'2020-01-01 01:02:03.5'::variant, timestamp_ntz'2020-01-01 01:02:03'::variant, array(1, NULL)::variant)) AS j;
--: j: string
--> '[1,1.5,1.1,"NaN","a","AQ==","2020-01-01","2020-01-01 01:02:03.5+00:00","2020-01-01 01:02:03",[1,null]]'

SELECT try_cast(parse_json('[1,"a",null]') AS array<int>) a, to_json(parse_json('{"A":1,"b":null}')::struct<a int, b variant>) s, parse_json('{"b":1,"a":[2]}')::map<string, string> m;
--: a: array<int> | s: string | m: map<string,string>
--> [1, NULL, NULL] | '{"b":null}' | {'a': '[2]', 'b': '1'}

SELECT parse_json('[1,"a"]')::array<int>;
--! INVALID_VARIANT_CAST

SELECT parse_json('"1.5"')::int;
--! INVALID_VARIANT_CAST

SELECT parse_json('1')::interval day;
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION

SELECT cast(struct(1) AS variant);
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION

SELECT to_json(to_variant_object(named_struct('b', map('k', array(1.0, NULL)), 'a', parse_json('{"z":1}'), 'c', NULL::int))) AS j;
--: j: string
--> '{"a":{"z":1},"b":{"k":[1,null]},"c":null}'

SELECT to_variant_object(struct(1 a, 2 a));
--! VARIANT_DUPLICATE_KEY

SELECT to_variant_object(map(1, 1));
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION

SELECT p, variant_get(parse_json('{"a":[1,{"b c":2}],"":3,"A":4}'), p, 'string') AS v FROM VALUES ('$'), ('$.a[1].b c'), ('$.a[2]'), ('$[""]'), ('$[\'a\'][0]'), ('$.A'), ('$[0]'), ('$.a.b'), (NULL) t(p);
--: p: string | v: string
--> "$['a'][0]" | '1'
--> '$' | '{"":3,"A":4,"a":[1,{"b c":2}]}'
--> '$.A' | '4'
--> '$.a.b' | NULL
--> '$.a[1].b c' | '2'
--> '$.a[2]' | NULL
--> '$[""]' | '3'
--> '$[0]' | NULL
--> NULL | NULL

SELECT try_variant_get(parse_json('1'), '$[-1]');
--! INVALID_VARIANT_GET_PATH

SELECT variant_get('1', '$');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT v:a[0].B::int, v:['a.b']::string, v:a[0].B::int + 1, v:missing IS NULL FROM (SELECT parse_json('{"a":[{"B":1}],"a.b":"x"}') v);
--: B: int | a.b: string | (CAST(variant_get(v, $.a[0].B) AS B AS INT) + 1): int | (variant_get(v, $.missing) AS missing IS NULL): boolean
--> 1 | 'x' | 2 | true

SELECT v:a FROM (SELECT '{}' v);
--! COLUMN_IS_NOT_VARIANT_TYPE

SELECT is_variant_null(v), is_valid_variant(v), upper(v) FROM VALUES (parse_json('null')), (parse_json('"null"')), (NULL) t(v);
--: is_variant_null(v): boolean | is_valid_variant(v): boolean | upper(v): string
--> false | NULL | NULL
--> false | true | 'NULL'
--> true | true | NULL

SELECT id, pos, key, to_json(value) FROM VALUES (1, parse_json('{"b":[1],"a":null}')), (2, parse_json('[7]')), (3, parse_json('1')), (4, NULL) t(id, v), LATERAL variant_explode_outer(v) ORDER BY id, pos;
--: id: int | pos: int | key: string | to_json(value): string
--> 1 | 0 | 'a' | 'null'
--> 1 | 1 | 'b' | '[1]'
--> 2 | 0 | NULL | '7'
--> 3 | NULL | NULL | NULL
--> 4 | NULL | NULL | NULL

SELECT p, to_json(try_variant_set(v, p, 9)) s, to_json(try_variant_set(v, p, 9, false)) k, to_json(try_variant_insert(v, p, array(9))) i, to_json(try_variant_array_append(v, p, 'z')) a, to_json(variant_delete(v, p, '$.n')) d FROM (SELECT parse_json('{"a":[1,[2]],"n":null}') v), VALUES ('$.a'), ('$.a[0]'), ('$.a[1]'), ('$.a[4]'), ('$.b[1].c'), ('$.n.x'), ('$[0]'), (NULL) t(p) ORDER BY p;
--: p: string | s: string | k: string | i: string | a: string | d: string
--> NULL | NULL | NULL | NULL | NULL | '{"a":[1,[2]]}'
--> '$.a' | '{"a":9,"n":null}' | '{"a":9,"n":null}' | NULL | '{"a":[1,[2],"z"],"n":null}' | '{}'
--> '$.a[0]' | '{"a":[9,[2]],"n":null}' | '{"a":[9,[2]],"n":null}' | '{"a":[[9],1,[2]],"n":null}' | NULL | '{"a":[[2]]}'
--> '$.a[1]' | '{"a":[1,9],"n":null}' | '{"a":[1,9],"n":null}' | '{"a":[1,[9],[2]],"n":null}' | '{"a":[1,[2,"z"]],"n":null}' | '{"a":[1]}'
--> '$.a[4]' | '{"a":[1,[2],null,null,9],"n":null}' | '{"a":[1,[2]],"n":null}' | '{"a":[1,[2],null,null,[9]],"n":null}' | '{"a":[1,[2]],"n":null}' | '{"a":[1,[2]]}'
--> '$.b[1].c' | '{"a":[1,[2]],"b":[null,{"c":9}],"n":null}' | '{"a":[1,[2]],"n":null}' | '{"a":[1,[2]],"b":[null,{"c":[9]}],"n":null}' | '{"a":[1,[2]],"n":null}' | '{"a":[1,[2]]}'
--> '$.n.x' | NULL | NULL | NULL | NULL | '{"a":[1,[2]]}'
--> '$[0]' | NULL | NULL | NULL | NULL | '{"a":[1,[2]]}'

SELECT variant_set(parse_json('{}'), '$', 1);
--! INVALID_VARIANT_PATH

SELECT variant_set(parse_json('{}'), '$[0]', 1);
--! VARIANT_PATH_TYPE_MISMATCH

SELECT variant_insert(parse_json('{"a":1}'), '$.a', 1);
--! VARIANT_DUPLICATE_KEY

SELECT to_json(variant_strip_nulls(v)) a, to_json(variant_strip_nulls(v, false)) b FROM (SELECT parse_json('{"a":[null,{"b":null}],"c":null}') v);
--: a: string | b: string
--> '{"a":[{}]}' | '{"a":[null,{}]}'

SELECT to_json(from_json(j, 'variant')) w, to_json(from_json(j, 'a variant')) f, to_json(from_json(j, 'v variant', map('singleVariantColumn', 'v'))) s FROM VALUES ('{"a":null}'), ('{\'a\':[NaN]}'), ('{'), ('{"b":1}'), (NULL) t(j);
--: w: string | f: string | s: string
--> '{"a":["NaN"]}' | '{"a":["NaN"]}' | '{"v":{"a":["NaN"]}}'
--> '{"a":null}' | '{"a":null}' | '{"v":{"a":null}}'
--> '{"b":1}' | '{}' | '{"v":{"b":1}}'
--> NULL | '{}' | '{}'
--> NULL | NULL | NULL

SELECT to_json(from_csv('1,1.50,true,2020-01-01,x,,1e3,2020-01-01 01:02:03', 'a variant, b variant, c variant, d variant, e variant, f variant, g variant, h variant')) f, to_json(from_csv('1,a', 'v variant', map('singleVariantColumn', 'v'))) s;
--: f: string | s: string
--> '{"a":1,"b":1.5,"c":true,"d":"2020-01-01","e":"x","f":null,"g":1000,"h":"2020-01-01 01:02:03+00:00"}' | '{"v":{"_c0":1,"_c1":"a"}}'

SELECT to_csv(struct(parse_json('1')));
--! DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE

SELECT parse_json('1') = parse_json('1');
--! DATATYPE_MISMATCH.INVALID_ORDERING_TYPE

SELECT 1 FROM (SELECT array(parse_json('1')) v) GROUP BY v;
--! GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE

SELECT DISTINCT parse_json('1') v;
--! UNSUPPORTED_FEATURE.SET_OPERATION_ON_VARIANT_TYPE

SELECT parse_json('1') v INTERSECT SELECT parse_json('1');
--! UNSUPPORTED_FEATURE.SET_OPERATION_ON_VARIANT_TYPE

SELECT parse_json('1') v ORDER BY v;
--! DATATYPE_MISMATCH.INVALID_ORDERING_TYPE

SELECT parse_json('1') v DISTRIBUTE BY v;
--! UNSUPPORTED_FEATURE.PARTITION_BY_VARIANT

SELECT hash(parse_json('1'));
--! DATATYPE_MISMATCH.HASH_VARIANT_TYPE

SELECT map(parse_json('1'), 1);
--! DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE

SELECT to_json(first(v)) f, to_json(collect_list(v)) l, count(v) c, to_json(max_by(v, id)) m FROM (SELECT id, CASE WHEN id > 0 THEN parse_json(concat('[', id, ']')) END v FROM range(0, 3, 1, 1));
--: f: string | l: string | c: bigint | m: string
--> NULL | '[[1],[2]]' | 2 | '[2]'

SELECT id, to_json(lag(v) OVER (ORDER BY id)) p, to_json(coalesce(v:[1], 'none')) c FROM (SELECT id, parse_json(concat('[', id, ']')) v FROM range(3)) ORDER BY id;
--: id: bigint | p: string | c: string
--> 0 | NULL | '"none"'
--> 1 | '[0]' | '"none"'
--> 2 | '[1]' | '"none"'

SELECT to_json(from_json('{"a":{"x":1,"x":2},"b":1}', 'a variant, b int')) f, to_json(parse_json('{"～":2,"😀":1}')) o, try_parse_json('true_') IS NULL t;
--: f: string | o: string | t: boolean
--> '{"b":1}' | '{"😀":1,"～":2}' | true

SELECT try_cast(v:a AS int) i, v:a::string s, try_cast(v:a AS array<int>) l FROM (SELECT parse_json(j) v FROM VALUES ('{"a":1}'), ('{"a":[2]}'), ('{"a":null}'), ('{}') t(j));
--: i: int | s: string | l: array<int>
--> 1 | '1' | NULL
--> NULL | '[2]' | [2]
--> NULL | NULL | NULL
--> NULL | NULL | NULL

SELECT v:a::int FROM (SELECT parse_json(concat('{"a":"x', id, '"}')) v FROM range(1));
--! INVALID_VARIANT_CAST

SELECT (v:a)::int, (v:a::int) + 1 AS n, to_json((v:a)) AS j FROM (SELECT parse_json('{"a":1}') v) WHERE (v:a) IS NOT NULL;
--: a: int | n: int | j: string
--> 1 | 2 | '1'
