CREATE TEMP VIEW things AS SELECT * FROM VALUES
  (1, array(3, NULL, 1, 3), array('b', 'a'), map('a', 1, 'b', NULL)),
  (2, array(), array('c'), map()),
  (0, array(5, 0), NULL, map('c', 2, 'a', 7)),
  (4, NULL, array(), NULL) AS t(id, list, words, lookup);

SELECT transform(list, x -> x + id), transform(list, (x, i) -> x * i) a, transform(list, 1), transform(words, w -> id) b FROM things;
--: transform(list, lambdafunction((namedlambdavariable() + id), namedlambdavariable())): array<int> | a: array<int> | transform(list, lambdafunction(1, namedlambdavariable())): array<int> | b: array<int>
--> NULL | NULL | NULL | []
--> [4, NULL, 2, 4] | [0, NULL, 2, 9] | [1, 1, 1, 1] | [1, 1]
--> [5, 0] | [0, 0] | [1, 1] | NULL
--> [] | [] | [] | [2]
SELECT filter(list, x -> x > id) a, filter(list, (x, i) -> i % 2 = 0) b, filter(list, x -> NULL) c FROM things;
--: a: array<int> | b: array<int> | c: array<int>
--> NULL | NULL | NULL
--> [3, 3] | [3, 1] | []
--> [5] | [5] | []
--> [] | [] | []
SELECT exists(list, x -> x = 1) a, exists(list, x -> x = 5) b, forall(list, x -> x > 0) c, forall(list, x -> x > 1) d FROM things;
--: a: boolean | b: boolean | c: boolean | d: boolean
--> NULL | NULL | NULL | NULL
--> false | false | true | true
--> false | true | false | false
--> true | NULL | NULL | false
SELECT aggregate(list, id, (a, x) -> a * 2 + coalesce(x, 0)), reduce(words, '', (a, w) -> w || a, a -> length(a) + id) b FROM things;
--: aggregate(list, id, lambdafunction(((namedlambdavariable() * 2) + coalesce(namedlambdavariable(), 0)), namedlambdavariable(), namedlambdavariable()), lambdafunction(namedlambdavariable(), namedlambdavariable())): int | b: int
--> 10 | NULL
--> 2 | 3
--> 45 | 3
--> NULL | 4
SELECT aggregate(list, struct(0 n, array(0) seen), (a, x) -> struct(a.n + 1, array_append(a.seen, x)), a -> a.seen) a FROM things;
--: a: array<int>
--> NULL
--> [0, 3, NULL, 1, 3]
--> [0, 5, 0]
--> [0]
SELECT zip_with(list, words, (x, w) -> concat(coalesce(w, '-'), x, id)) a FROM things;
--: a: array<string>
--> NULL
--> NULL
--> ['b31', NULL, '-11', '-31']
--> [NULL]
SELECT array_sort(list), array_sort(list, (a, b) -> coalesce(b, id) - coalesce(a, id)) b, array_sort(words, (a, b) -> 0) c FROM things;
--: array_sort(list, lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())): array<int> | b: array<int> | c: array<string>
--> NULL | NULL | []
--> [0, 5] | [5, 0] | NULL
--> [1, 3, 3, NULL] | [3, 3, NULL, 1] | ['b', 'a']
--> [] | [] | ['c']
SELECT array_sort(array('bb', 'a', 'cc', 'd', 'aa'), (a, b) -> if(length(a) < length(b), -1, 1)) a;
--: a: array<string>
--> ['a', 'd', 'bb', 'cc', 'aa']
SELECT map_filter(lookup, (k, v) -> v > id) a, transform_keys(lookup, (k, v) -> k || id) b, transform_values(lookup, (k, v) -> k || v) c FROM things;
--: a: map<string,int> | b: map<string,int> | c: map<string,string>
--> NULL | NULL | NULL
--> {'a': 7, 'c': 2} | {'a0': 7, 'c0': 2} | {'a': 'a7', 'c': 'c2'}
--> {} | {'a1': 1, 'b1': NULL} | {'a': 'a1', 'b': NULL}
--> {} | {} | {}
SELECT map_zip_with(lookup, map('z', 0L, 'a', id), (k, v, w) -> struct(k, v, w)) a FROM things;
--: a: map<string,struct<k:string,v:int,w:bigint>>
--> NULL
--> {'a': ('a', 1, 1), 'b': ('b', NULL, NULL), 'z': ('z', NULL, 0)}
--> {'a': ('a', 7, 0), 'c': ('c', 2, NULL), 'z': ('z', NULL, 0)}
--> {'a': ('a', NULL, 2), 'z': ('z', NULL, 0)}

-- A variable hides columns and outer variables, and nothing else.
SELECT transform(list, id -> id + things.id) a, transform(list, x -> transform(list, (y, i) -> x * 10 + y + i + id)) b FROM things;
--: a: array<int> | b: array<array<int>>
--> NULL | NULL
--> [4, NULL, 2, 4] | [[34, NULL, 34, 37], [NULL, NULL, NULL, NULL], [14, NULL, 14, 17], [34, NULL, 34, 37]]
--> [5, 0] | [[55, 51], [5, 1]]
--> [] | []
SELECT transform(array(list), x -> filter(x, x -> x > 1)) a, transform(list, X -> exists(words, w -> x > length(w))) b FROM things;
--: a: array<array<int>> | b: array<boolean>
--> [NULL] | NULL
--> [[3, 3]] | [true, NULL, false, true]
--> [[5]] | [NULL, NULL]
--> [[]] | []
SELECT transform(array(struct(id a, lookup m)), s -> s.a + s.m.a), transform(list, x -> id + 1) a, id + 1 b FROM things;
--: transform(array(struct(id AS a, lookup AS m)), lambdafunction((namedlambdavariable().a + namedlambdavariable().m[a]), namedlambdavariable())): array<int> | a: array<int> | b: int
--> [2] | [2, 2, 2, 2] | 2
--> [7] | [1, 1] | 1
--> [NULL] | NULL | 5
--> [NULL] | [] | 3
SELECT transform(list, x -> transform(list, y -> x)) a, transform(list, x -> transform(list, y -> y)) b FROM things;
--: a: array<array<int>> | b: array<array<int>>
--> NULL | NULL
--> [[3, 3, 3, 3], [NULL, NULL, NULL, NULL], [1, 1, 1, 1], [3, 3, 3, 3]] | [[3, NULL, 1, 3], [3, NULL, 1, 3], [3, NULL, 1, 3], [3, NULL, 1, 3]]
--> [[5, 5], [0, 0]] | [[5, 0], [5, 0]]
--> [] | []
SELECT transform(list, x -> x + total) a FROM (SELECT list, aggregate(list, 0, (x, y) -> x + nvl(y, 0)) total FROM things);
--: a: array<int>
--> NULL
--> [10, 5]
--> [10, NULL, 8, 10]
--> []
SELECT transform(list, (x, i) -> list[size(list) - 1 - i]) a, filter(words, w -> lookup[w] > 0) b, transform(list, (x, i) -> slice(list, 1, i)) c FROM things;
--: a: array<int> | b: array<string> | c: array<array<int>>
--> NULL | [] | NULL
--> [0, 5] | NULL | [[], [5]]
--> [3, 1, NULL, 3] | ['a'] | [[], [3], [3, NULL], [3, NULL, 1]]
--> [] | [] | []
SELECT filter(list, y -> y > 1) a, count(*) FROM things GROUP BY filter(list, x -> x > 1);
--: a: array<int> | count(1): bigint
--> NULL | 1
--> [3, 3] | 1
--> [5] | 1
--> [] | 1
SELECT transform(array(1, 2), x -> x * sum(id)) a FROM things;
--: a: array<bigint>
--> [7, 14]
SELECT a.id, b.id FROM things a JOIN things b ON exists(a.list, x -> x = b.id);
--: id: int | id: int
--> 0 | 0
--> 1 | 1
SELECT id FROM things a WHERE EXISTS (SELECT 1 FROM things b WHERE exists(b.list, x -> x = a.id));
--: id: int
--> 0
--> 1
SELECT transform(array(1, 2), x -> rand(1)) a;
--: a: array<double>
--> [0.636378761525, 0.599384653402]

-- Only the items that Spark reaches can raise.
SELECT transform(list, x -> 6 div x) a FROM things WHERE id > 0;
--: a: array<bigint>
--> NULL
--> [2, NULL, 6, 2]
--> []
SELECT transform(list, x -> 6 div x) a FROM things;
--! DIVIDE_BY_ZERO
SELECT exists(list, x -> 10 div x = 2) a, forall(list, x -> 10 div x <> 2) b, transform(words, w -> 1 div id) c FROM things;
--: a: boolean | b: boolean | c: array<bigint>
--> NULL | NULL | [1, 1]
--> NULL | NULL | []
--> false | true | [0]
--> true | false | NULL
SELECT aggregate(list, 0, (a, x) -> a, a -> 1 div (id - 4)) a FROM things;
--: a: bigint
--> 0
--> 0
--> 0
--> NULL

SELECT transform(id, x -> x) FROM things;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT transform(list, (x, X) -> x) FROM things;
--! INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES
SELECT exists(list, (x, i) -> true) FROM things;
--! INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH
SELECT transform(list) FROM things;
--! WRONG_NUM_ARGS.WITHOUT_SUGGESTION
SELECT filter(list, x -> x) FROM things;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT abs(x -> x);
--! INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION
SELECT aggregate(list, 0L, (a, x) -> x) FROM things;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_sort(list, (a, b) -> 1L) FROM things;
--! DATATYPE_MISMATCH.UNEXPECTED_RETURN_TYPE
SELECT transform(list, x -> (SELECT 1)) FROM things;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION
SELECT transform_keys(lookup, (k, v) -> 1) FROM things WHERE id = 0;
--! DUPLICATED_MAP_KEY
SELECT transform_keys(lookup, (k, v) -> v) FROM things;
--! NULL_MAP_KEY
SELECT map_zip_with(lookup, map(1, 1), (k, v, w) -> k) FROM things;
--! DATATYPE_MISMATCH.MAP_ZIP_WITH_DIFF_TYPES

SELECT explode(transform(list, x -> x + id)) a FROM things;
--: a: int
--> 0
--> 2
--> 4
--> 4
--> 5
--> NULL
SELECT aggregate(collect_list(id) OVER (ORDER BY id), 0, (a, x) -> a * 10 + x) a, transform(array(1), x -> x + max(id) OVER ()) b FROM things;
--: a: int | b: array<int>
--> 0 | [5]
--> 1 | [5]
--> 12 | [5]
--> 124 | [5]
SELECT id FROM things GROUP BY id HAVING exists(array(1, 2), x -> x = id) ORDER BY transform(array(1), x -> x - id);
--: id: int
--> 2
--> 1
SELECT id + 1 n, transform(list, x -> x + n) a, CASE WHEN id > 0 THEN transform(list, x -> x div id) END b FROM things;
--: n: int | a: array<int> | b: array<bigint>
--> 1 | [6, 1] | NULL
--> 2 | [5, NULL, 3, 5] | [3, NULL, 1, 3]
--> 3 | [] | []
--> 5 | NULL | NULL
SELECT b.a FROM things LEFT JOIN (SELECT id, transform(array(1), x -> x + 1) a FROM things WHERE id > 1) b USING (id);
--: a: array<int>
--> NULL
--> NULL
--> [2]
--> [2]
SELECT aggregate(list, 0BD, (a, x) -> cast(a + 1 AS DECIMAL(1, 0))) a, aggregate(words, map('z', 0), (m, w) -> map_concat(m, map(w, size(m)))) b, transform(list, x -> NULL) c FROM things;
--: a: decimal(1,0) | b: map<string,int> | c: array<void>
--> 0 | {'c': 1, 'z': 0} | []
--> 2 | NULL | [NULL, NULL]
--> 4 | {'a': 2, 'b': 1, 'z': 0} | [NULL, NULL, NULL, NULL]
--> NULL | {'z': 0} | NULL
SELECT aggregate(words, NULL, (a, w) -> a) a, zip_with(array(), list, (x, y) -> x) b, map_zip_with(map(), lookup, (k, v, w) -> w) c FROM things;
--: a: void | b: array<void> | c: map<string,int>
--> NULL | NULL | NULL
--> NULL | [NULL, NULL, NULL, NULL] | {'a': 1, 'b': NULL}
--> NULL | [NULL, NULL] | {'a': 7, 'c': 2}
--> NULL | [] | {}
