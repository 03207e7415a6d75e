CREATE TEMP VIEW things AS SELECT * FROM VALUES
  (1, array(3, NULL, 1), 'a:1,b,,c:1:2', map('a', 1, 'b', NULL), array(1F, 2F)),
  (2, array(), '', map(), array(0.5F, -3F)),
  (-2, array(5, 2), 'k=v', map('b', NULL, 'a', 1), array(1F, NULL)),
  (NULL, NULL, NULL, NULL, NULL) AS t(id, list, text, lookup, point);

SELECT sequence(0, id), sequence(id, 5L, 3), sequence(1Y, 1Y, 0Y) FROM things;
--: sequence(0, id): array<int> | sequence(id, 5, 3): array<bigint> | sequence(1, 1, 0): array<tinyint>
--> NULL | NULL | [1]
--> [0, -1, -2] | [-2, 1, 4] | [1]
--> [0, 1, 2] | [2, 5] | [1]
--> [0, 1] | [1, 4] | [1]
SELECT sequence(9223372036854775806L, 9223372036854775807L) a;
--: a: array<bigint>
--> [9223372036854775806, 9223372036854775807]
SELECT sequence(DATE '2020-01-31', DATE '2020-04-30', INTERVAL 1 MONTH) a, sequence(DATE '2020-03-01', DATE '2020-02-28') b;
--: a: array<date> | b: array<date>
--> [2020-01-31, 2020-02-29, 2020-03-31, 2020-04-30] | [2020-03-01, 2020-02-29, 2020-02-28]
SELECT sequence(DATE '2020-01-31', DATE '2020-02-04', INTERVAL 36 HOURS) a, sequence(DATE '2021-03-01', DATE '2021-01-01', make_interval(0, -1, 0, 1)) b;
--: a: array<date> | b: array<date>
--> [2020-01-31, 2020-02-01, 2020-02-03] | [2021-03-01, 2021-02-02, 2021-01-03]
SELECT sequence(TIMESTAMP '2020-01-01 01:00', DATE '2020-01-01', INTERVAL -25 MINUTES) a, sequence(TIMESTAMP_NTZ '2020-01-01 01:00', TIMESTAMP_NTZ '2020-01-03 00:00') b;
--: a: array<timestamp> | b: array<timestamp_ntz>
--> [2020-01-01 01:00:00, 2020-01-01 00:35:00, 2020-01-01 00:10:00] | [2020-01-01 01:00:00, 2020-01-02 01:00:00]
SELECT sequence(1, 3.0);
--! DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES
SELECT sequence(1, 3000000000);
--! COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER
SELECT array_insert(list, id, 9L), array_insert(list, -5, id), array_insert(list, 5, NULL), array_repeat(text, id), array_repeat(list, 2) FROM things;
--: array_insert(list, id, 9): array<bigint> | array_insert(list, -5, id): array<int> | array_insert(list, 5, NULL): array<int> | array_repeat(text, id): array<string> | array_repeat(list, 2): array<array<int>>
--> NULL | NULL | NULL | NULL | [NULL, NULL]
--> [5, 9, 2] | [-2, NULL, NULL, 5, 2] | [5, 2, NULL, NULL, NULL] | [] | [[5, 2], [5, 2]]
--> [9, 3, NULL, 1] | [1, NULL, 3, NULL, 1] | [3, NULL, 1, NULL, NULL] | ['a:1,b,,c:1:2'] | [[3, NULL, 1], [3, NULL, 1]]
--> [NULL, 9] | [2, NULL, NULL, NULL, NULL] | [NULL, NULL, NULL, NULL, NULL] | ['', ''] | [[], []]
SELECT array_insert(list, 0, 1) FROM things;
--! INVALID_INDEX_OF_ZERO
SELECT array_insert(list, 1, 'a') FROM things;
--! DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT arrays_overlap(list, array(1)), arrays_overlap(list, array(2, NULL)), arrays_overlap(list, array(7)) FROM things;
--: arrays_overlap(list, array(1)): boolean | arrays_overlap(list, array(2, NULL)): boolean | arrays_overlap(list, array(7)): boolean
--> NULL | NULL | NULL
--> false | false | false
--> false | true | false
--> true | NULL | NULL
SELECT arrays_zip(list, array('a', 'b'), point), arrays_zip() FROM things;
--: arrays_zip(list, array(a, b), point): array<struct<list:int,1:string,point:float>> | arrays_zip(): array<struct<>>
--> NULL | []
--> [(3, 'a', 1.0), (NULL, 'b', 2.0), (1, NULL, NULL)] | []
--> [(5, 'a', 1.0), (2, 'b', NULL)] | []
--> [(NULL, 'a', 0.5), (NULL, 'b', -3.0)] | []
SELECT shuffle(sequence(1, 9), 7), sort_array(shuffle(sequence(1, 3))) a;
--: shuffle(sequence(1, 9)): array<int> | a: array<int>
--> [7, 2, 5, 8, 4, 3, 9, 6, 1] | [1, 2, 3]

SELECT map_concat(lookup, map('z', 2L)), map_concat(), map_from_entries(array(struct(1, id), if(id = 2, NULL, struct(2, id)))) a FROM things;
--: map_concat(lookup, map(z, 2)): map<string,bigint> | map_concat(): map<string,string> | a: map<int,int>
--> NULL | {} | {1: NULL, 2: NULL}
--> {'a': 1, 'b': NULL, 'z': 2} | {} | {1: -2, 2: -2}
--> {'a': 1, 'b': NULL, 'z': 2} | {} | {1: 1, 2: 1}
--> {'z': 2} | {} | NULL
SELECT map_concat(lookup, lookup) FROM things;
--! DUPLICATED_MAP_KEY
SELECT map_concat(lookup, list) FROM things;
--! DATATYPE_MISMATCH.MAP_CONCAT_DIFF_TYPES
SELECT map_from_entries(list) FROM things;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT str_to_map(text), str_to_map(text, ';', '[=:]'), str_to_map('a1b2c', ';', string(id)) a FROM things;
--: str_to_map(text, ,, :): map<string,string> | str_to_map(text, ;, [=:]): map<string,string> | a: map<string,string>
--> NULL | NULL | NULL
--> {'': NULL, 'a': '1', 'b': NULL, 'c': '1:2'} | {'a': '1,b,,c:1:2'} | {'a': 'b2c'}
--> {'': NULL} | {'': NULL} | {'a1b': 'c'}
--> {'k=v': NULL} | {'k': 'v'} | {'a1b2c': NULL}
SELECT size(lookup), count(*) FROM things GROUP BY lookup;
--: size(lookup): int | count(1): bigint
--> 0 | 1
--> 2 | 2
--> NULL | 1
SELECT count(*) FROM things GROUP BY struct(array(lookup));
--: count(1): bigint
--> 1
--> 1
--> 2
SELECT count(DISTINCT lookup) FROM things;
--: count(DISTINCT lookup): bigint
--> 2

SELECT vector_inner_product(point, array(2F, 3F)) a, vector_l2_distance(point, array(2F, 3F)) b, vector_cosine_similarity(point, array(2F, 3F)) c FROM things;
--: a: float | b: float | c: float
--> -8.0 | 6.18465852737 | -0.729537189007
--> 8.0 | 1.41421353817 | 0.992277860641
--> NULL | NULL | NULL
--> NULL | NULL | NULL
SELECT vector_norm(point), vector_norm(point, 1F), vector_norm(point, float('inf')) a, vector_normalize(point), vector_normalize(array(0F)) FROM things;
--: vector_norm(point, 2.0): float | vector_norm(point, 1.0): float | a: float | vector_normalize(point, 2.0): array<float> | vector_normalize(array(0.0), 2.0): array<float>
--> 2.23606801033 | 3.0 | 2.0 | [0.447213590145, 0.89442718029] | NULL
--> 3.0413813591 | 3.5 | 3.0 | [0.164398983121, -0.986393928528] | NULL
--> NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL
SELECT vector_sum(point), vector_avg(point) FROM things;
--: vector_sum(point): array<float> | vector_avg(point): array<float>
--> [1.5, -1.0] | [0.75, -0.5]
SELECT id, vector_sum(point) FROM things GROUP BY id;
--: id: int | vector_sum(point): array<float>
--> -2 | NULL
--> 1 | [1.0, 2.0]
--> 2 | [0.5, -3.0]
--> NULL | NULL
SELECT vector_inner_product(point, array(1F)) FROM things;
--! VECTOR_DIMENSION_MISMATCH
SELECT vector_norm(point, 3F) FROM things;
--! INVALID_VECTOR_NORM_DEGREE
SELECT vector_norm(list) FROM things;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SET spark.sql.mapKeyDedupPolicy=LAST_WIN;
--: key: string | value: string
--> 'spark.sql.mapKeyDedupPolicy' | 'LAST_WIN'
SELECT map(1, 'a', 2, 'b', 1, 'c', 1, text) a, map_concat(lookup, map('a', 9)) b, transform_keys(lookup, (k, v) -> 0) c, str_to_map('a:1,a:2') d FROM things;
--: a: map<int,string> | b: map<string,int> | c: map<int,int> | d: map<string,string>
--> {1: '', 2: 'b'} | {'a': 9} | {} | {'a': '2'}
--> {1: 'a:1,b,,c:1:2', 2: 'b'} | {'a': 9, 'b': NULL} | {0: NULL} | {'a': '2'}
--> {1: 'k=v', 2: 'b'} | {'a': 9, 'b': NULL} | {0: 1} | {'a': '2'}
--> {1: NULL, 2: 'b'} | NULL | NULL | {'a': '2'}
RESET spark.sql.mapKeyDedupPolicy;

SET spark.sql.session.timeZone=America/New_York;
--: key: string | value: string
--> 'spark.sql.session.timeZone' | 'America/New_York'
SELECT string(sequence(TIMESTAMP '2021-03-13 12:00', TIMESTAMP '2021-03-15 12:00')) a, string(sequence(TIMESTAMP '2021-11-07 00:00', TIMESTAMP '2021-11-07 02:00', INTERVAL 1 HOUR)) b;
--: a: string | b: string
--> '[2021-03-13 12:00:00, 2021-03-14 12:00:00, 2021-03-15 12:00:00]' | '[2021-11-07 00:00:00, 2021-11-07 01:00:00, 2021-11-07 01:00:00, 2021-11-07 02:00:00]'
SELECT string(sequence(TIMESTAMP '2021-03-13 12:00', TIMESTAMP '2021-03-15 12:00', INTERVAL 1 DAY)) a, sequence(DATE '2021-03-13', DATE '2021-03-16') b;
--: a: string | b: array<date>
--> '[2021-03-13 12:00:00, 2021-03-14 12:00:00, 2021-03-15 12:00:00]' | [2021-03-13, 2021-03-14, 2021-03-15, 2021-03-16]
SET spark.sql.session.timeZone=UTC;
--: key: string | value: string
--> 'spark.sql.session.timeZone' | 'UTC'
