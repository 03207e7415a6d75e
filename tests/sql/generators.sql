CREATE OR REPLACE TEMPORARY VIEW baskets AS SELECT * FROM VALUES
  (1, array(10, null, 30), map('a', 1, 'b', null), array(named_struct('x', 1, 'y', 'p'), null)),
  (2, array(), map(), array()),
  (3, null, null, null),
  (4, array(40), map('c', 3), array(named_struct('x', 2, 'y', 'q'))) AS t(id, items, prices, pairs);

SELECT id, explode(items) FROM baskets;
--: id: int | col: int
--> 1 | 10
--> 1 | 30
--> 1 | NULL
--> 4 | 40

SELECT id, explode_outer(items) AS item FROM baskets;
--: id: int | item: int
--> 1 | 10
--> 1 | 30
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | 40

SELECT id, posexplode(prices) FROM baskets;
--: id: int | pos: int | key: string | value: int
--> 1 | 0 | 'a' | 1
--> 1 | 1 | 'b' | NULL
--> 4 | 0 | 'c' | 3

SELECT posexplode_outer(prices) AS (place, name, price), id FROM baskets;
--: place: int | name: string | price: int | id: int
--> 0 | 'a' | 1 | 1
--> 0 | 'c' | 3 | 4
--> 1 | 'b' | NULL | 1
--> NULL | NULL | NULL | 2
--> NULL | NULL | NULL | 3

SELECT id, inline(pairs) FROM baskets;
--: id: int | x: int | y: string
--> 1 | 1 | 'p'
--> 1 | NULL | NULL
--> 4 | 2 | 'q'

SELECT id, inline_outer(pairs) FROM baskets;
--: id: int | x: int | y: string
--> 1 | 1 | 'p'
--> 1 | NULL | NULL
--> 2 | NULL | NULL
--> 3 | NULL | NULL
--> 4 | 2 | 'q'

SELECT id, explode_outer(items) FROM baskets WHERE id IN (2, 3);
--: id: int | col: int
--> 2 | NULL
--> 3 | NULL

SELECT explode(array(1, 2)), explode(array('a', 'b'));
--: col: int | col: string
--> 1 | 'a'
--> 1 | 'b'
--> 2 | 'a'
--> 2 | 'b'

SELECT explode(array(array(1, 2), array(3))) AS inner_list, explode(inner_list) AS item;
--: inner_list: array<int> | item: int
--> [1, 2] | 1
--> [1, 2] | 2
--> [3] | 3

SELECT explode(items) AS item FROM baskets ORDER BY id DESC, item;
--: item: int
--> 40
--> NULL
--> 10
--> 30

SELECT count(*), explode(array(min(id), max(id))) AS bound FROM baskets;
--: count(1): bigint | bound: int
--> 4 | 1
--> 4 | 4

SELECT id % 2 AS odd, explode(array(min(id), max(id))) AS bound FROM baskets GROUP BY id % 2 ORDER BY odd, bound;
--: odd: int | bound: int
--> 0 | 2
--> 0 | 4
--> 1 | 1
--> 1 | 3

SELECT explode(array(id, 0)) AS n, count(*) FROM baskets WHERE id > 2 GROUP BY ALL ORDER BY ALL;
--: n: int | count(1): bigint
--> 0 | 1
--> 0 | 1
--> 3 | 1
--> 4 | 1

SELECT id, explode(items) AS item, count(*) OVER () AS n FROM baskets ORDER BY ALL;
--: id: int | item: int | n: bigint
--> 1 | NULL | 4
--> 1 | 10 | 4
--> 1 | 30 | 4
--> 4 | 40 | 4

SELECT explode(transform(items, x -> x + id)) FROM baskets;
--: col: int
--> 11
--> 31
--> 44
--> NULL

SELECT count(*) FROM (SELECT posexplode(items) FROM baskets);
--: count(1): bigint
--> 4

SELECT * FROM (SELECT id, explode(items) AS item FROM baskets) WHERE id > 0 AND item > 10;
--: id: int | item: int
--> 1 | 30
--> 4 | 40

SELECT * FROM (SELECT explode(items) AS item FROM baskets) JOIN (SELECT id * 10 AS item FROM baskets) USING (item) ORDER BY ALL;
--: item: int
--> 10
--> 30
--> 40

SELECT id, stack(2, id, 'a', null, 'b') FROM baskets WHERE id < 3;
--: id: int | col0: int | col1: string
--> 1 | 1 | 'a'
--> 1 | NULL | 'b'
--> 2 | 2 | 'a'
--> 2 | NULL | 'b'

SELECT stack(3, 1, 2);
--: col0: int
--> 1
--> 2
--> NULL

SELECT json_tuple('{"a":null,"b":[1, 2.50],"c":"x","c":1.0e2,"d":1,"d":null}', 'a', 'b', 'c', CAST(NULL AS STRING), 'b', 'd');
--: c0: string | c1: string | c2: string | c3: string | c4: string | c5: string
--> NULL | '[1,2.5]' | '100.0' | NULL | '[1,2.5]' | '1'

SELECT t.* FROM VALUES ('{"a":"x"}', 'a'), ('{"a":1,', 'a'), ('[1]', 'a'), (null, 'a'), ('{"b":true}', 'b') AS d(doc, name) LATERAL VIEW json_tuple(doc, name, 'a') t;
--: c0: string | c1: string
--> 'true' | NULL
--> 'x' | 'x'
--> NULL | NULL
--> NULL | NULL
--> NULL | NULL

SELECT id, i.item, p.* FROM baskets LATERAL VIEW explode(items) i AS item LATERAL VIEW explode(prices) p;
--: id: int | item: int | key: string | value: int
--> 1 | 10 | 'a' | 1
--> 1 | 10 | 'b' | NULL
--> 1 | 30 | 'a' | 1
--> 1 | 30 | 'b' | NULL
--> 1 | NULL | 'a' | 1
--> 1 | NULL | 'b' | NULL
--> 4 | 40 | 'c' | 3

SELECT id, place, item FROM baskets LATERAL VIEW OUTER posexplode(items) i place, item WHERE id > 1;
--: id: int | place: int | item: int
--> 2 | NULL | NULL
--> 3 | NULL | NULL
--> 4 | 0 | 40

SELECT id, item FROM baskets LATERAL VIEW explode(items) AS item;
--: id: int | item: int
--> 1 | 10
--> 1 | 30
--> 1 | NULL
--> 4 | 40

SELECT * FROM explode(collection => map(1, 'a')) AS t(k, v);
--: k: int | v: string
--> 1 | 'a'

SELECT id FROM baskets WHERE EXISTS (SELECT 1 FROM explode(items) WHERE col > 30);
--: id: int
--> 4

SELECT id, (SELECT sum(col) FROM explode(items)) AS total FROM baskets ORDER BY id;
--: id: int | total: bigint
--> 1 | 40
--> 2 | NULL
--> 3 | NULL
--> 4 | 40

SELECT explode(1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT inline(array(1));
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT explode(array(1)) + 1;
--! UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS

SELECT 1 FROM baskets WHERE explode(array(true));
--! UNSUPPORTED_GENERATOR.OUTSIDE_SELECT

SELECT explode(prices) AS entry FROM baskets;
--! UDTF_ALIAS_NUMBER_MISMATCH

SELECT 1 AS (a, b);
--! MULTI_ALIAS_WITHOUT_GENERATOR

SELECT * FROM explode(array(1)) AS t(a, b);
--! NUM_TABLE_VALUE_ALIASES_MISMATCH

SELECT * FROM explode(list => array(1));
--! UNRECOGNIZED_PARAMETER_NAME

SELECT * FROM baskets LATERAL VIEW upper('a') t;
--! UNSUPPORTED_GENERATOR.NOT_GENERATOR

SELECT stack(2, 1, 'a');
--! DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES

SELECT stack(0, 1);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE

SELECT json_tuple('{}', 1);
--! DATATYPE_MISMATCH.NON_STRING_TYPE
