"""The nested functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.arguments import unpacked
from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import column_or_value, optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firesteel.sql.column import ColumnOrName
    from firesteel.sql.functions._arguments import ColumnsOrNames

__all__ = [
    "array",
    "array_append",
    "array_compact",
    "array_contains",
    "array_distinct",
    "array_except",
    "array_insert",
    "array_intersect",
    "array_max",
    "array_min",
    "array_position",
    "array_prepend",
    "array_remove",
    "array_repeat",
    "array_size",
    "array_union",
    "arrays_overlap",
    "arrays_zip",
    "cardinality",
    "create_map",
    "element_at",
    "flatten",
    "get",
    "map_concat",
    "map_contains_key",
    "map_entries",
    "map_from_arrays",
    "map_from_entries",
    "map_keys",
    "map_values",
    "named_struct",
    "sequence",
    "shuffle",
    "size",
    "slice",
    "sort_array",
    "str_to_map",
    "struct",
    "try_element_at",
    "vector_cosine_similarity",
    "vector_inner_product",
    "vector_l2_distance",
    "vector_norm",
    "vector_normalize",
]


def array(*cols: ColumnsOrNames) -> Column:
    """An array of some values.

    In SQL, `array(1, NULL, 2.5)` gives `[1.0, null, 2.5]`.
    """
    return call("array", *map(column_expression, unpacked(cols)))


def array_append(col: ColumnOrName, value: Any) -> Column:
    """An array with a value added at its end.

    In SQL, `array_append(array(1), 2)` gives `[1, 2]`.
    """
    return call("array_append", column_expression(col), value_expression(value))


def array_compact(col: ColumnOrName) -> Column:
    """An array without its nulls.

    In SQL, `array_compact(array(1, NULL))` gives `[1]`.
    """
    return call("array_compact", column_expression(col))


def array_contains(col: ColumnOrName, value: Any) -> Column:
    """Whether an array has a value, or null if that depends on a null element.

    In SQL, `array_contains(array(1, 2), 2)` gives `true`.
    """
    return call("array_contains", column_expression(col), value_expression(value))


def array_distinct(col: ColumnOrName) -> Column:
    """An array without the elements that equal an earlier one.

    In SQL, `array_distinct(array(2, 1, 2))` gives `[2, 1]`.
    """
    return call("array_distinct", column_expression(col))


def array_except(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The different elements of one array that are not in another.

    In SQL, `array_except(array(1, 2), array(2, 3))` gives `[1]`.
    """
    return call("array_except", column_expression(col1), column_expression(col2))


def array_insert(arr: ColumnOrName, pos: ColumnOrName | int, value: Any) -> Column:
    """An array with a value at a position from 1 or back from -1. Nulls fill any gap.

    In SQL, `array_insert(array(1), 3, 2)` gives `[1, null, 2]`.
    """
    return call(
        "array_insert",
        column_expression(arr),
        column_or_value(pos),
        value_expression(value),
    )


def array_intersect(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The different elements of one array that are also in another.

    In SQL, `array_intersect(array(1, 2), array(2, 3))` gives `[2]`.
    """
    return call("array_intersect", column_expression(col1), column_expression(col2))


def array_max(col: ColumnOrName) -> Column:
    """The greatest element of an array that is not null.

    In SQL, `array_max(array(2, NULL, 1))` gives `2`.
    """
    return call("array_max", column_expression(col))


def array_min(col: ColumnOrName) -> Column:
    """The least element of an array that is not null.

    In SQL, `array_min(array(2, NULL, 1))` gives `1`.
    """
    return call("array_min", column_expression(col))


def array_position(col: ColumnOrName, value: Any) -> Column:
    """Where a value first occurs in an array, counted from 1, or 0 if it does not.

    In SQL, `array_position(array('a', 'b'), 'b')` gives `2`.
    """
    return call("array_position", column_expression(col), value_expression(value))


def array_prepend(col: ColumnOrName, value: Any) -> Column:
    """An array with a value added at its start.

    In SQL, `array_prepend(array(1), 2)` gives `[2, 1]`.
    """
    return call("array_prepend", column_expression(col), value_expression(value))


def array_remove(col: ColumnOrName, element: Any) -> Column:
    """An array without the elements that equal a value.

    In SQL, `array_remove(array(1, 2, 1), 1)` gives `[2]`.
    """
    return call("array_remove", column_expression(col), value_expression(element))


def array_repeat(col: ColumnOrName, count: ColumnOrName | int) -> Column:
    """An array of a value some number of times.

    In SQL, `array_repeat('a', 2)` gives `[a, a]`.
    """
    return call("array_repeat", column_expression(col), column_or_value(count))


def array_size(col: ColumnOrName) -> Column:
    """How many elements an array has.

    In SQL, `array_size(array())` gives `0`.
    """
    return call("array_size", column_expression(col))


def array_union(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """The different elements that are in either of two arrays.

    In SQL, `array_union(array(1, 2), array(2, 3))` gives `[1, 2, 3]`.
    """
    return call("array_union", column_expression(col1), column_expression(col2))


def arrays_overlap(a1: ColumnOrName, a2: ColumnOrName) -> Column:
    """Whether two arrays share an element, or null if that depends on a null element.

    In SQL, `arrays_overlap(array(1, 2), array(2, 3))` gives `true`.
    """
    return call("arrays_overlap", column_expression(a1), column_expression(a2))


def arrays_zip(*cols: ColumnsOrNames) -> Column:
    """An array with a struct of the elements that some arrays have at each position.

    In SQL, `arrays_zip(array(1, 2), array('a'))` gives `[{1, a}, {2, null}]`.
    """
    return call("arrays_zip", *map(column_expression, unpacked(cols)))


def cardinality(col: ColumnOrName) -> Column:
    """How many elements an array or a map has. With ANSI mode off, null has -1.

    In SQL, `size(array(7, 8))` gives `2`.
    """
    return call("cardinality", column_expression(col))


def create_map(*cols: ColumnsOrNames) -> Column:
    """A map from alternating keys and values.

    In SQL, `map('a', 1, 'b', 2)` gives `{a -> 1, b -> 2}`.
    """
    return call("map", *map(column_expression, unpacked(cols)))


def element_at(col: ColumnOrName, extraction: Any) -> Column:
    """The value of a key in a map, or an array's element counted from 1 or back from -1.

    In SQL, `element_at(array(7, 8), -1)` gives `8`.
    """
    return call("element_at", column_expression(col), value_expression(extraction))


def flatten(col: ColumnOrName) -> Column:
    """The elements of an array of arrays as one array, or null if one of those is null.

    In SQL, `flatten(array(array(1), array(2, 3)))` gives `[1, 2, 3]`.
    """
    return call("flatten", column_expression(col))


def get(col: ColumnOrName, index: ColumnOrName | int) -> Column:
    """An element of an array, counted from zero, or null past either end.

    In SQL, `get(array(7, 8), 2)` gives `NULL`.
    """
    return call("get", column_expression(col), column_or_value(index))


def map_concat(*cols: ColumnsOrNames) -> Column:
    """One map with the entries of several.

    In SQL, `map_concat(map(1, 'a'), map(2, 'b'))` gives `{1 -> a, 2 -> b}`.
    """
    return call("map_concat", *map(column_expression, unpacked(cols)))


def map_contains_key(col: ColumnOrName, value: Any) -> Column:
    """Whether a map has a key.

    In SQL, `map_contains_key(map('a', 1), 'b')` gives `false`.
    """
    return call("map_contains_key", column_expression(col), value_expression(value))


def map_entries(col: ColumnOrName) -> Column:
    """The keys and values of a map, as an array of structs.

    In SQL, `map_entries(map('a', 1))` gives `[{a, 1}]`.
    """
    return call("map_entries", column_expression(col))


def map_from_arrays(col1: ColumnOrName, col2: ColumnOrName) -> Column:
    """A map from an array of keys and an array of values.

    In SQL, `map_from_arrays(array(1), array('a'))` gives `{1 -> a}`.
    """
    return call("map_from_arrays", column_expression(col1), column_expression(col2))


def map_from_entries(col: ColumnOrName) -> Column:
    """A map from an array of structs of a key and a value, or null if one of those is.

    In SQL, `map_from_entries(array(struct(1, 'a')))` gives `{1 -> a}`.
    """
    return call("map_from_entries", column_expression(col))


def map_keys(col: ColumnOrName) -> Column:
    """The keys of a map, as an array.

    In SQL, `map_keys(map('a', 1))` gives `[a]`.
    """
    return call("map_keys", column_expression(col))


def map_values(col: ColumnOrName) -> Column:
    """The values of a map, as an array.

    In SQL, `map_values(map('a', 1))` gives `[1]`.
    """
    return call("map_values", column_expression(col))


def named_struct(*cols: ColumnOrName) -> Column:
    """A struct from alternating field names and values.

    In SQL, `named_struct('x', 1, 'y', 'up').y` gives `up`.
    """
    return call("named_struct", *map(column_expression, cols))


def sequence(start: ColumnOrName, stop: ColumnOrName, step: ColumnOrName | None = None) -> Column:
    """The integers, dates or timestamps from one to another, by steps of 1 or a day by default.

    In SQL, `sequence(5, 1, -2)` gives `[5, 3, 1]`.
    """
    return call(
        "sequence",
        column_expression(start),
        column_expression(stop),
        *optional(step=(column_expression, step)),
    )


def shuffle(col: ColumnOrName, seed: Column | int | None = None) -> Column:
    """The elements of an array in a random order.

    In SQL, `shuffle(array(1, 2, 3, 4, 5), 1)` gives `[2, 1, 5, 4, 3]`.
    """
    return call("shuffle", column_expression(col), *optional(seed=(value_expression, seed)))


def size(col: ColumnOrName) -> Column:
    """How many elements an array or a map has. With ANSI mode off, null has -1.

    In SQL, `size(array(7, 8))` gives `2`.
    """
    return call("size", column_expression(col))


def slice(x: ColumnOrName, start: ColumnOrName | int, length: ColumnOrName | int) -> Column:
    """Some elements of an array, from a start counted from 1 or back from -1.

    In SQL, `slice(array(1, 2, 3, 4), 2, 2)` gives `[2, 3]`.
    """
    return call("slice", column_expression(x), column_or_value(start), column_or_value(length))


def sort_array(col: ColumnOrName, asc: bool = True) -> Column:
    """An array in ascending or descending order, where null is the least.

    In SQL, `sort_array(array(2, NULL, 1))` gives `[null, 1, 2]`.
    """
    return call("sort_array", column_expression(col), value_expression(asc))


def str_to_map(
    text: ColumnOrName,
    pairDelim: ColumnOrName | None = None,
    keyValueDelim: ColumnOrName | None = None,
) -> Column:
    """A map from text, split by two regular expressions that default to `,` and `:`.

    In SQL, `str_to_map('a:1,b')` gives `{a -> 1, b -> null}`.
    """
    return call(
        "str_to_map",
        column_expression(text),
        *optional(
            pairDelim=(column_expression, pairDelim),
            keyValueDelim=(column_expression, keyValueDelim),
        ),
    )


def struct(*cols: ColumnsOrNames) -> Column:
    """A struct of some values, with fields named after their columns.

    In SQL, `struct(1, 'up')` gives `{1, up}`.
    """
    return call("struct", *map(column_expression, unpacked(cols)))


def try_element_at(col: ColumnOrName, extraction: ColumnOrName) -> Column:
    """As `element_at`, but null past either end of an array.

    In SQL, `try_element_at(array(7, 8), 3)` gives `NULL`.
    """
    return call("try_element_at", column_expression(col), column_expression(extraction))


def vector_cosine_similarity(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The cosine of the angle between two arrays of floats, or null if one has no length.

    In SQL, `vector_cosine_similarity(array(1F, 0F), array(3F, 4F))` gives `0.6`.
    """
    return call("vector_cosine_similarity", column_expression(left), column_expression(right))


def vector_inner_product(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The dot product of two arrays of floats.

    In SQL, `vector_inner_product(array(1F, 2F), array(3F, 4F))` gives `11.0`.
    """
    return call("vector_inner_product", column_expression(left), column_expression(right))


def vector_l2_distance(left: ColumnOrName, right: ColumnOrName) -> Column:
    """The Euclidean distance between two arrays of floats.

    In SQL, `vector_l2_distance(array(0F, 0F), array(3F, 4F))` gives `5.0`.
    """
    return call("vector_l2_distance", column_expression(left), column_expression(right))


def vector_norm(vector: ColumnOrName, degree: ColumnOrName | None = None) -> Column:
    """The norm of an array of floats, of the degree 1, 2 or infinity.

    In SQL, `vector_norm(array(3F, 4F))` gives `5.0`.
    """
    return call(
        "vector_norm",
        column_expression(vector),
        *optional(degree=(column_expression, degree)),
    )


def vector_normalize(vector: ColumnOrName, degree: ColumnOrName | None = None) -> Column:
    """An array of floats divided by its norm, or null if that is zero.

    In SQL, `vector_normalize(array(3F, 4F))` gives `[0.6, 0.8]`.
    """
    return call(
        "vector_normalize",
        column_expression(vector),
        *optional(degree=(column_expression, degree)),
    )
