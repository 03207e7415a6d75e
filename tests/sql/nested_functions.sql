CREATE TEMP VIEW things AS SELECT * FROM VALUES
  (1, array(3, NULL, 1, 3), map('a', 1, 'b', NULL), named_struct('x', 1, 'y', 'up')),
  (2, array(), map(), named_struct('x', NULL, 'y', 'down')),
  (3, NULL, NULL, NULL) AS t(id, list, lookup, point);

SELECT struct(id, point.y, 1), named_struct('n', id), array(id, NULL, 2.5), map(id, 'a', 9, NULL), map_from_arrays(array(id), array(list)) FROM things;
--: struct(id, point.y, 1): struct<id:int,y:string,col3:int> | named_struct(n, id): struct<n:int> | array(id, NULL, 2.5): array<decimal(11,1)> | map(id, a, 9, NULL): map<int,string> | map_from_arrays(array(id), array(list)): map<int,array<int>>
--> (1, 'up', 1) | (1) | [1.0, NULL, 2.5] | {1: 'a', 9: NULL} | {1: [3, NULL, 1, 3]}
--> (2, 'down', 1) | (2) | [2.0, NULL, 2.5] | {2: 'a', 9: NULL} | {2: []}
--> (3, NULL, 1) | (3) | [3.0, NULL, 2.5] | {3: 'a', 9: NULL} | {3: NULL}
SELECT point.x, array(point, point).y, lookup['a'], element_at(lookup, 'b'), get(list, 0), get(list, -1), try_element_at(list, -1), try_element_at(list, id) FROM things;
--: x: int | array(point, point).y: array<string> | lookup[a]: int | element_at(lookup, b): int | get(list, 0): int | get(list, -1): int | try_element_at(list, -1): int | try_element_at(list, id): int
--> 1 | ['up', 'up'] | 1 | NULL | 3 | NULL | 3 | 3
--> NULL | ['down', 'down'] | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | [NULL, NULL] | NULL | NULL | NULL | NULL | NULL | NULL
SELECT list[2], element_at(list, -2), element_at(list, 2) FROM things WHERE id <> 2;
--: list[2]: int | element_at(list, -2): int | element_at(list, 2): int
--> 1 | 1 | NULL
--> NULL | NULL | NULL
SELECT list[0] FROM things;
--! INVALID_ARRAY_INDEX
SELECT element_at(list, 5) FROM things;
--! INVALID_ARRAY_INDEX_IN_ELEMENT_AT
SELECT try_element_at(list, 0) FROM things;
--! INVALID_INDEX_OF_ZERO

SELECT size(list), size(lookup), array_size(list), array_contains(list, 1), array_contains(list, 2), array_position(list, 1), array_min(list), array_max(list) FROM things;
--: size(list): int | size(lookup): int | array_size(list): int | array_contains(list, 1): boolean | array_contains(list, 2): boolean | array_position(list, 1): bigint | array_min(list): int | array_max(list): int
--> 0 | 0 | 0 | false | false | 0 | NULL | NULL
--> 4 | 2 | 4 | true | NULL | 3 | 1 | 3
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT sort_array(list), sort_array(list, false), array_distinct(list), array_compact(list), array_remove(list, 3), reverse(list), slice(list, 2, 2), slice(list, -2, 5), slice(list, -9, 2) FROM things;
--: sort_array(list, true): array<int> | sort_array(list, false): array<int> | array_distinct(list): array<int> | array_compact(list): array<int> | array_remove(list, 3): array<int> | reverse(list): array<int> | slice(list, 2, 2): array<int> | slice(list, -2, 5): array<int> | slice(list, -9, 2): array<int>
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> [NULL, 1, 3, 3] | [3, 3, 1, NULL] | [3, NULL, 1] | [3, 1, 3] | [NULL, 1] | [3, 1, NULL, 3] | [NULL, 1] | [1, 3] | []
--> [] | [] | [] | [] | [] | [] | [] | [] | []
SELECT concat(list, array(id)), flatten(array(list, array(0))), array_append(list, id), array_prepend(list, NULL), array_union(list, array(7L)), array_intersect(list, array(NULL, 3)), array_except(list, array(1)) FROM things;
--: concat(list, array(id)): array<int> | flatten(array(list, array(0))): array<int> | array_append(list, id): array<int> | array_prepend(list, NULL): array<int> | array_union(list, array(7)): array<bigint> | array_intersect(list, array(NULL, 3)): array<int> | array_except(list, array(1)): array<int>
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> [2] | [0] | [2] | [NULL] | [7] | [] | []
--> [3, NULL, 1, 3, 1] | [3, NULL, 1, 3, 0] | [3, NULL, 1, 3, 1] | [NULL, 3, NULL, 1, 3] | [3, NULL, 1, 7] | [3, NULL] | [3, NULL]
SELECT map_keys(lookup), map_values(lookup), map_entries(lookup), map_contains_key(lookup, 'b') FROM things;
--: map_keys(lookup): array<string> | map_values(lookup): array<int> | map_entries(lookup): array<struct<key:string,value:int>> | map_contains_key(lookup, b): boolean
--> NULL | NULL | NULL | NULL
--> ['a', 'b'] | [1, NULL] | [('a', 1), ('b', NULL)] | true
--> [] | [] | [] | false
SELECT array(), map(), size(NULL), sort_array(array('b', 'a')), sort_array(array(struct(2, 'a'), struct(1, 'b'))), map(1, 'a')[1L];
--: array(): array<void> | map(): map<void,void> | size(NULL): int | sort_array(array(b, a), true): array<string> | sort_array(array(struct(2, a), struct(1, b)), true): array<struct<col1:int,col2:string>> | map(1, a)[1]: string
--> [] | {} | NULL | ['a', 'b'] | [(1, 'b'), (2, 'a')] | 'a'

SELECT map(1, 'a', id, 'b') FROM things;
--! DUPLICATED_MAP_KEY
SELECT map(NULL, 1);
--! NULL_MAP_KEY
SELECT map(1);
--! WRONG_NUM_ARGS.WITHOUT_SUGGESTION
SELECT map(map(1, 2), 3);
--! DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE
SELECT named_struct(1, 2);
--! DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING
SELECT array(1, true);
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT array_contains(array(1), 'a');
--! DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT slice(array(1), 0, 1);
--! INVALID_PARAMETER_VALUE.START
SELECT size(1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
