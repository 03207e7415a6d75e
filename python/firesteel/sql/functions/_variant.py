"""The variant functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "is_valid_variant",
    "is_variant_null",
    "parse_json",
    "schema_of_variant",
    "schema_of_variant_agg",
    "to_variant_object",
    "try_parse_json",
    "try_variant_array_append",
    "try_variant_get",
    "try_variant_insert",
    "try_variant_set",
    "variant_array_append",
    "variant_delete",
    "variant_get",
    "variant_insert",
    "variant_set",
    "variant_strip_nulls",
]


def is_valid_variant(v: ColumnOrName) -> Column:
    """Whether the bytes of a variant are well formed.

    In SQL, `is_valid_variant(parse_json('[1]'))` gives `true`.
    """
    return call("is_valid_variant", column_expression(v))


def is_variant_null(v: ColumnOrName) -> Column:
    """Whether a variant holds JSON's null, which SQL's NULL does not.

    In SQL, `is_variant_null(parse_json('null'))` gives `true`.
    """
    return call("is_variant_null", column_expression(v))


def parse_json(col: ColumnOrName) -> Column:
    """A JSON document as a variant.

    In SQL, `parse_json('[1.50, null]')` gives `[1.5,null]`.
    """
    return call("parse_json", column_expression(col))


def schema_of_variant(v: ColumnOrName) -> Column:
    """The type of what a variant holds.

    In SQL, `schema_of_variant(parse_json('[1, 2]'))` gives `ARRAY<BIGINT>`.
    """
    return call("schema_of_variant", column_expression(v))


def schema_of_variant_agg(v: ColumnOrName) -> Column:
    """The type that holds what all the variants of a group hold.

    In SQL, `schema_of_variant_agg(parse_json('1.5'))` gives `DECIMAL(2,1)`.
    """
    return call("schema_of_variant_agg", column_expression(v))


def to_variant_object(col: ColumnOrName) -> Column:
    """A struct, an array or a map as a variant, in which structs and maps are objects.

    In SQL, `to_variant_object(array(map('k', 1))):[0].k` gives `1`.
    """
    return call("to_variant_object", column_expression(col))


def try_parse_json(col: ColumnOrName) -> Column:
    """As `parse_json`, but null for text that is not JSON.

    In SQL, `try_parse_json('[1,')` gives `NULL`.
    """
    return call("try_parse_json", column_expression(col))


def try_variant_array_append(v: ColumnOrName, path: Column | str, value: ColumnOrName) -> Column:
    """As `variant_array_append`, but null where the path meets another type.

    In SQL, `try_variant_array_append(parse_json('[1, 2]'), '$[0]', 7)` gives `NULL`.
    """
    return call(
        "try_variant_array_append",
        column_expression(v),
        value_expression(path),
        column_expression(value),
    )


def try_variant_get(v: ColumnOrName, path: Column | str, targetType: str) -> Column:
    """As `variant_get`, but null where the cast fails.

    In SQL, `try_variant_get(parse_json('[3, 4]'), '$[1]', 'date')` gives `NULL`.
    """
    return call(
        "try_variant_get",
        column_expression(v),
        value_expression(path),
        value_expression(targetType),
    )


def try_variant_insert(v: ColumnOrName, path: Column | str, value: ColumnOrName) -> Column:
    """As `variant_insert`, but null where the name is taken or the path does not suit.

    In SQL, `try_variant_insert(parse_json('[1, 2]'), '$.a', 7)` gives `NULL`.
    """
    return call(
        "try_variant_insert",
        column_expression(v),
        value_expression(path),
        column_expression(value),
    )


def try_variant_set(
    v: ColumnOrName,
    path: Column | str,
    value: ColumnOrName,
    create_if_missing: bool = True,
) -> Column:
    """As `variant_set`, but null where the path does not suit the variant.

    In SQL, `try_variant_set(parse_json('[1, 2]'), '$.a', 7)` gives `NULL`.
    """
    return call(
        "try_variant_set",
        column_expression(v),
        value_expression(path),
        column_expression(value),
        value_expression(create_if_missing),
    )


def variant_array_append(v: ColumnOrName, path: Column | str, value: ColumnOrName) -> Column:
    """A variant with a value added to the end of the array at a path.

    In SQL, `variant_array_append(parse_json('[1, 2]'), '$', 7)` gives `[1,2,7]`.
    """
    return call(
        "variant_array_append",
        column_expression(v),
        value_expression(path),
        column_expression(value),
    )


def variant_delete(v: ColumnOrName, *paths: Column | str) -> Column:
    """A variant without what the paths lead to, removed one path after the other.

    In SQL, `variant_delete(parse_json('[1, 2, 3]'), '$[0]', '$[0]')` gives `[3]`.
    """
    return call("variant_delete", column_expression(v), *map(value_expression, paths))


def variant_get(v: ColumnOrName, path: Column | str, targetType: str) -> Column:
    """What a path leads to in a variant, cast to a type, or null if that is nothing.

    In SQL, `variant_get(parse_json('[3, 4]'), '$[1]', 'double')` gives `4.0`.
    """
    return call(
        "variant_get",
        column_expression(v),
        value_expression(path),
        value_expression(targetType),
    )


def variant_insert(v: ColumnOrName, path: Column | str, value: ColumnOrName) -> Column:
    """A variant with a new member at a path. An array's later elements move up.

    In SQL, `variant_insert(parse_json('[1, 2]'), '$[0]', 7)` gives `[7,1,2]`.
    """
    return call(
        "variant_insert",
        column_expression(v),
        value_expression(path),
        column_expression(value),
    )


def variant_set(
    v: ColumnOrName,
    path: Column | str,
    value: ColumnOrName,
    create_if_missing: bool = True,
) -> Column:
    """A variant with a value put at a path, in the place of whatever was there.

    In SQL, `variant_set(parse_json('[1, 2]'), '$[0]', 7)` gives `[7,2]`.
    """
    return call(
        "variant_set",
        column_expression(v),
        value_expression(path),
        column_expression(value),
        value_expression(create_if_missing),
    )


def variant_strip_nulls(v: ColumnOrName, include_arrays: bool = True) -> Column:
    """A variant without the nulls in its objects and, by default, in its arrays.

    In SQL, `variant_strip_nulls(parse_json('[1, null, [null]]'))` gives `[1,[]]`.
    """
    return call("variant_strip_nulls", column_expression(v), value_expression(include_arrays))
