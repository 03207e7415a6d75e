"""Reading JSON. Schemas and rows are Spark's, except where a test's name says otherwise."""

import datetime as dt
import gzip
import json
import random
from decimal import Decimal

import pytest

from firesteel import errors


@pytest.mark.parametrize(
    ("values", "options", "inferred"),
    [
        (["1", "null", '""'], {}, "bigint"),
        (["1", "2.5", "NaN"], {}, "double"),
        (["1", "12345678901234567890"], {}, "decimal(20,0)"),
        (["true", "1"], {}, "string"),
        (["null"], {}, "string"),
        (["[]"], {}, "array<string>"),
        (["[[1], [2.5]]", "[]"], {}, "array<array<double>>"),
        (['[{"y": 1}, {"x": true}]'], {}, "array<struct<x:boolean,y:bigint>>"),
        (['{"b": 1, "C": 2, "e": {}}'], {}, "struct<C:bigint,b:bigint>"),
        (['{"x": 1}', '[{"x": 1}]'], {}, "string"),
        (['"2024-01-05 10:11:12"'], {}, "string"),
        (['"2024-01-05 10:11:12"'], {"inferTimestamp": True}, "timestamp"),
        (["[1, true]"], {"primitivesAsString": True}, "array<string>"),
        (["1.50", "100"], {"prefersDecimal": True}, "decimal(22,2)"),
        (['{"b": null, "c": [], "d": 1}'], {"dropFieldIfAllNull": True}, "struct<d:bigint>"),
    ],
)
def test_a_fields_type_is_inferred_from_all_its_values(spark, saved, values, options, inferred):
    path = saved("".join(f'{{"a": {value}}}\n' for value in values))
    assert spark.read.options(**options).json(path).dtypes == [("a", inferred)]


@pytest.mark.parametrize(
    ("text", "declared", "value"),
    [
        ('{"x": 1.50, "y":"\\u00e9"}', "string", '{"x": 1.50, "y":"\\u00e9"}'),
        ('"\\ud83d\\ude00\\n\\/"', "string", "😀\n/"),
        ("'single'", "string", "single"),
        ('"1"', "int", None),
        ("1.5", "int", None),
        ("3000000000", "int", None),
        ('"-Infinity"', "double", float("-inf")),
        ('"1,234.5"', "decimal(8,2)", Decimal("1234.50")),
        ('"aGk="', "binary", b"hi"),
        ('"2024-01-05"', "date", dt.date(2024, 1, 5)),
        ("5", "timestamp", dt.datetime(1970, 1, 1, 0, 0, 5)),
        ('[1, "x"]', "array<int>", None),
        ('{"k": 1, "l": null}', "map<string,int>", {"k": 1, "l": None}),
        ('{"k": 1, "l": "x"}', "map<string,int>", None),
        ('[{"x": "q", "y": 1}, {"x": 1}]', "array<struct<x:int,y:int>>", [(None, 1), (1, None)]),
    ],
)
def test_a_value_is_read_as_its_declared_type(spark, saved, text, declared, value):
    path = saved(f'{{"a": {text}, "other": [{{}}], "b": 7}}\n{{"b": 8}}')
    assert spark.read.json(path, f"a {declared}, b int").collect() == [(value, 7), (None, 8)]


BROKEN = ['{"a":8,}', '{"a":9,"b":', "5", "null", "[1]", "{a:1}", '{"c":007}', '{"d":"\\q"}']


def test_a_broken_record_is_kept_as_text_and_adds_no_field(spark, saved):
    frame = spark.read.json(saved("\n".join(['[{"a":1},{"a":2}]', "[]", "  ", *BROKEN])))
    assert frame.columns == ["_corrupt_record", "a"]
    assert frame.collect() == [(None, 1), (None, 2), *((line, None) for line in BROKEN)]
    with pytest.raises(errors.AnalysisException, match="QUERY_ONLY_CORRUPT_RECORD_COLUMN"):
        frame.select("_corrupt_record").collect()


def test_a_broken_first_line_does_not_swallow_the_rest(spark, saved):
    frame = spark.read.json(saved('{"a":\n{"a":1}\n{"a":2}\n'))
    assert frame.collect() == [('{"a":', None), (None, 1), (None, 2)]


def test_the_other_modes_drop_a_malformed_record_or_fail(spark, saved):
    path = saved('{"a":1}\nx\n{"a":"y"}', "events.json")
    assert spark.read.json(path, "a int", mode="DROPMALFORMED").collect() == [(1,)]
    with pytest.raises(errors.PySparkException, match=r"events\.json.*MALFORMED_RECORD"):
        spark.read.json(path, mode="FAILFAST")
    with pytest.raises(errors.PySparkException, match=r"events\.json.*MALFORMED_RECORD"):
        spark.read.json(path, "a int", mode="FAILFAST").collect()


def test_options_allow_a_wider_syntax(spark, saved):
    frame = spark.read.json(
        saved('{a:1,/*x*/"b":007,"c":"\\q","d":"\t"} //z'),
        allowComments=True,
        allowUnquotedFieldNames=True,
        allowNumericLeadingZero=True,
        allowBackslashEscapingAnyCharacter=True,
        allowUnquotedControlChars=True,
    )
    assert frame.collect() == [(1, 7, "q", "\t")]


def test_with_multi_line_a_file_is_one_object_or_an_array(spark, saved):
    assert spark.read.json(saved('{\n"a":1}\n{"a":2}'), multiLine=True).collect() == [(1,)]
    array = saved('[\n{"a":1},\n{"a":2,"b":{"c":[1,\n2]}}\n]')
    assert spark.read.json(array, multiLine=True).collect() == [(1, None), (2, ([1, 2],))]


def test_names_that_differ_only_in_case_are_refused(spark, saved):
    with pytest.raises(errors.AnalysisException, match="COLUMN_ALREADY_EXISTS"):
        spark.read.json(saved('{"a":{"x":1,"X":2}}'))


def test_a_record_nested_too_deep_is_malformed(spark, saved):
    deep = '{"a":' + "[" * 100_000 + "]" * 100_000 + "}"
    assert spark.read.json(saved('{"b":1}\n' + deep)).collect() == [(None, 1), (deep, None)]


def random_records(rng, count):
    def text():
        return "".join(rng.choices(["a", "é", "😀", '"', "\\", "\n", "},{", "]"], k=4))

    def record(number):
        fields = [("id", number), ("tags", [text()] * rng.randint(0, 2)), ("at", {"x": text()})]
        return dict(rng.sample(fields, len(fields)))

    return [record(number) for number in range(count)]


LAYOUTS = {
    "lines": lambda records: "\r\n".join(json.dumps(it, ensure_ascii=False) for it in records),
    "pretty": lambda records: json.dumps(records, indent=1),
    "one line": json.dumps,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("count", "split_bytes"), [(20, 1), (50, 37), (2000, 5000)])
def test_splits_of_any_size_give_the_same_rows(spark, saved, layout, count, split_bytes):
    records = random_records(random.Random(count), count)
    spark.conf.set("spark.sql.files.maxPartitionBytes", split_bytes)
    frame = spark.read.json(saved(LAYOUTS[layout](records)))
    assert [row.asDict(recursive=True) for row in frame.collect()] == records


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_compressed_file_of_several_chunks(spark, saved, layout):
    records = [{"id": number, "padding": "x" * 100} for number in range(25_000)]
    path = saved(gzip.compress(LAYOUTS[layout](records).encode(), 1), "records.json.gz")
    assert spark.read.json(path).select("id").collect() == [(it,) for it in range(25_000)]
