"""JSON text, variants, arrays, maps, structs and lambdas."""

from benchmarks.operators.case import condition, expression


def age_in_polars(pl):
    return pl.col("document").str.json_path_match("$.user.age").cast(pl.Int32)


def decoded_in_polars(pl):
    fields = pl.col("document").str.json_decode(pl.Struct({"id": pl.Int64, "kind": pl.String}))
    return fields.struct.field("kind")


CASES = [
    expression(
        "get_json_object",
        "get_json_object(document, '$.user.name')",
        "document ->> '$.user.name'",
        lambda pl: pl.col("document").str.json_path_match("$.user.name"),
    ),
    expression(
        "from_json",
        "from_json(document, 'id bigint, kind string').kind",
        """from_json(document, '{"id": "bigint", "kind": "varchar"}').kind""",
        decoded_in_polars,
    ),
    expression(
        "to_json",
        "to_json(struct(id, code, tiny))",
        "to_json({id: id, code: code, tiny: tiny})::varchar",
        lambda pl: pl.struct("id", "code", "tiny").struct.json_encode(),
    ),
    expression(
        "parse_json and variant_get",
        "variant_get(parse_json(document), '$.user.age', 'int')",
        "(document::json -> '$.user.age')::int",
        age_in_polars,
        by="sum",
    ),
    condition("array_contains", "array_contains(numbers, 7)"),
    expression("an element", "numbers[0]", "numbers[1]", "numbers[1]", by="sum"),
    expression("array_max", "array_max(numbers)", "list_max(numbers)", "array_upper(numbers)"),
    expression(
        "sort_array",
        "sort_array(numbers)[0]",
        "list_sort(numbers)[1]",
        lambda pl: pl.col("numbers").list.sort().list.first(),
        by="sum",
    ),
    expression(
        "array_distinct",
        "size(array_distinct(words))",
        "len(list_distinct(words))",
        lambda pl: pl.col("words").list.unique().list.len(),
        by="sum",
    ),
    expression(
        "array_join",
        "array_join(words, '-')",
        "array_to_string(words, '-')",
        lambda pl: pl.col("words").list.join("-"),
    ),
    expression(
        "transform",
        "array_max(transform(numbers, x -> x * 2 + tiny))",
        "list_max(list_transform(numbers, lambda x: x * 2 + tiny))",
        lambda pl: (pl.col("numbers") * 2 + pl.col("tiny")).list.max(),
        by="sum",
    ),
    expression(
        "filter, as a DataFrame",
        "size(filter(numbers, x -> x > 500))",
        "len(list_filter(numbers, lambda x: x > 500))",
        lambda pl: pl.col("numbers").list.filter(pl.element() > 500).list.len(),
        lambda F: F.size(F.filter("numbers", lambda x: x > 500)),
        by="sum",
    ),
    expression(
        "aggregate",
        "aggregate(numbers, 0, (total, x) -> total + x)",
        "list_reduce(numbers, lambda total, x: total + x)",
        False,
    ),
    expression(
        "making an array",
        "array_max(array(tiny, dense, nullable))",
        "list_max([tiny, dense, nullable])",
        lambda pl: pl.concat_list("tiny", "dense", "nullable").list.max(),
    ),
    expression(
        "a map's value",
        "map('a', tiny, 'b', dense)[if(flag, 'a', 'b')]",
        "map {'a': tiny, 'b': dense}[if(flag, 'a', 'b')]",
        False,
        by="sum",
    ),
    expression("a struct's fields", "point.x * point.y", by="sum"),
]
