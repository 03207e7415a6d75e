"""Reading CSV. Schemas and rows are Spark's, except where a test's name says otherwise."""

import csv
import datetime as dt
import gzip
import io
import random
from decimal import Decimal

import pytest

from firesteel import errors


@pytest.mark.parametrize(
    ("fields", "inferred"),
    [
        (["1", "+2", "007", ""], "int"),
        (["1", "3000000000"], "bigint"),
        (["1", "12345678901234567890"], "decimal(20,0)"),
        (["12345678901234567890", "1.5"], "double"),
        ([" 1"], "double"),
        (["1e3", "1.0d", "Inf", "NaN", ".5"], "double"),
        (["nan"], "string"),
        (['"1,000"'], "string"),
        (["TRUE", "false"], "boolean"),
        (["true", "1"], "string"),
        (["2024-01-05"], "date"),
        (["2024-1-5"], "timestamp"),
        (["2024-01-05", "2024-01-05T10:11:12Z"], "timestamp"),
        (["10:11", "10:11:12.5"], "time(6)"),
        (["1", "2024-01-05"], "string"),
        (["", '""'], "string"),
    ],
)
def test_a_columns_type_is_inferred_from_all_its_fields(spark, saved, fields, inferred):
    path = saved("".join(f"x,{field}\n" for field in fields))
    assert spark.read.csv(path, inferSchema=True).dtypes[1] == ("_c1", inferred)


def test_a_locale_groups_the_digits_of_inferred_decimals(spark, saved):
    frame = spark.read.csv(saved("1,5;1.000"), sep=";", inferSchema=True, locale="de-DE")
    assert frame.collect() == [("1,5", Decimal(1000))]


def test_empty_and_repeated_names_are_made_distinct(spark, saved):
    frame = spark.read.csv(saved('a,A,,b,""\n1,2,3,4,5\n'), header=True)
    assert frame.columns == ["a0", "A1", "_c2", "b", "_c4"]


def test_a_file_without_rows_has_its_header_or_no_columns(spark, saved):
    frame = spark.read.csv(saved("a,b\n"), header=True, inferSchema=True)
    assert (frame.dtypes, frame.count()) == ([("a", "string"), ("b", "string")], 0)
    assert spark.read.csv(saved("", "empty"), header=True).columns == []


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        ('"a\\"b\\\\c\\d",a\\"b,"x" ,"p"q', {}, [('a"b\\c\\d', 'a\\"b', "x", '"p"q')]),
        ('1,"x,2\n3,4\n5,"y",6\n', {}, [("1", "x,2"), ("3", "4"), ("5", "y")]),
        ("a,b\n1\n  \n1,2,3\n", {}, [("a", "b"), ("1", None), ("1", "2")]),
        ('NA,"NA",,""', {"nullValue": "NA"}, [(None, None, None, "")]),
        ('x,,""', {"emptyValue": "E"}, [("x", None, "E")]),
        ("#x\n1,2#3\n #z,1\n", {"comment": "#"}, [("1", "2#3"), (" #z", "1")]),
        ('1||"x||y"\n2|3||4\n', {"sep": "||"}, [("1", "x||y"), ("2|3", "4")]),
        ("1\t2", {"sep": "\\t"}, [("1", "2")]),
        (' a , "b" ,  ', {"ignoreLeadingWhiteSpace": True}, [("a ", "b", None)]),
        (' a , "b" ', {"ignoreTrailingWhiteSpace": True}, [(" a", ' "b"')]),
        ('"a","b"', {"quote": ""}, [('"a"', '"b"')]),
        ("'a,b','c\\'d'", {"quote": "'"}, [("a,b", "c'd")]),
        ('"a""b","c\\"', {"escape": '"'}, [('a"b', "c\\")]),
        ('h,i\r\n"a\r\nb",c\r\n', {"multiLine": True}, [("h", "i"), ("a\nb", "c")]),
        ("a,b|1,2|", {"lineSep": "|"}, [("a", "b"), ("1", "2")]),
        (b"caf\xe9", {"encoding": "ISO-8859-1"}, [("café",)]),
    ],
)
def test_options_say_where_fields_end_and_what_they_hold(spark, saved, text, options, rows):
    assert spark.read.csv(saved(text), **options).collect() == rows


def test_unlike_spark_a_path_may_end_in_a_backslash(spark, saved):
    frame = spark.read.csv(saved('"C:\\temp\\",1\n"D:\\",2\n'))
    assert frame.collect() == [("C:\\temp\\", "1"), ("D:\\", "2")]


@pytest.mark.parametrize(
    ("field", "declared", "options", "value"),
    [
        ('"1,234.5"', "decimal(8,2)", {}, Decimal("1234.50")),
        ('"1.234,5"', "decimal(8,2)", {"locale": "de-DE"}, Decimal("1234.50")),
        ("1.5", "decimal(3,0)", {}, Decimal(2)),
        ("300", "byte", {}, None),
        (" 1", "int", {}, None),
        (" true", "boolean", {}, None),
        ("-", "double", {"negativeInf": "-"}, float("-inf")),
        ("ab", "binary", {}, b"ab"),
        ("2024-01-05 10:00:00", "date", {}, dt.date(2024, 1, 5)),
        ("05/01/2024", "date", {"dateFormat": "dd/MM/yyyy"}, dt.date(2024, 1, 5)),
        ("2024-01-05", "date", {"dateFormat": "dd/MM/yyyy"}, None),
        ("5.1.24 10", "timestamp", {"timestampFormat": "d.M.yy H"}, dt.datetime(2024, 1, 5, 10)),
        ("2024-01-05 10:00", "timestamp", {"timeZone": "Asia/Tokyo"}, dt.datetime(2024, 1, 5, 1)),
        ("2024-01-05T01:02:03+01:00", "timestamp_ntz", {}, None),
    ],
)
def test_a_field_is_read_as_its_declared_type(spark, saved, field, declared, options, value):
    frame = spark.read.options(**options).csv(saved(field), f"a {declared}")
    assert frame.collect() == [(value,)]


RAGGED = "1,2\n1\n1,2,3\nx,2\n"


def test_a_malformed_record_is_kept_beside_what_could_be_read(spark, saved):
    frame = spark.read.csv(
        saved(RAGGED), "a int, bad string, b int", columnNameOfCorruptRecord="bad"
    )
    assert frame.collect() == [(1, None, 2), (1, "1", None), (1, "1,2,3", 2), (None, "x,2", 2)]
    with pytest.raises(errors.AnalysisException, match="QUERY_ONLY_CORRUPT_RECORD_COLUMN"):
        frame.select("bad").collect()


def test_only_the_columns_in_use_make_a_record_malformed(spark, saved):
    frame = spark.read.csv(saved(RAGGED), "a int, b int", mode="DROPMALFORMED")
    assert frame.collect() == [(1, 2)]
    assert frame.select("a").collect() == [(1,), (1,), (1,)]


def test_failing_fast_names_the_file_and_the_record(spark, saved):
    frame = spark.read.csv(saved("1,2\nx,3\n", "sales.csv"), "a int, b int", mode="FAILFAST")
    with pytest.raises(errors.PySparkException, match=r"sales\.csv.*MALFORMED_RECORD.*x,3"):
        frame.collect()


def test_a_header_can_be_checked_against_the_schema(spark, saved):
    options = {"header": True, "enforceSchema": False}
    assert spark.read.csv(saved("a,B\n1,2\n"), "a int, b int", **options).collect() == [(1, 2)]
    with pytest.raises(errors.PySparkException, match="header does not conform"):
        spark.read.csv(saved("a,b\n1,2\n"), "b int, a int", **options).collect()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"schema": "a array<int>"}, "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"),
        ({"schema": "a int, A int"}, "COLUMN_ALREADY_EXISTS"),
        ({"schema": "a int, _corrupt_record int"}, "INVALID_CORRUPT_RECORD_TYPE"),
        ({"quote": "ab"}, "OPTION_VALUE_EXCEEDS_ONE_CHARACTER"),
        ({"sep": ""}, "`sep`"),
        ({"header": "yes"}, "`header`.*true or false"),
        ({"encoding": "nope"}, "INVALID_PARAMETER_VALUE.CHARSET"),
        (
            {"unescapedQuoteHandling": "BACK_TO_DELIMITER"},
            "NOT_IMPLEMENTED.*unescapedQuoteHandling",
        ),
    ],
)
def test_a_bad_option_or_schema_is_refused_at_the_call(spark, saved, options, message):
    with pytest.raises(errors.PySparkException, match=message):
        spark.read.csv(saved("1\n"), **options)


def test_a_damaged_gzip_file_is_named(spark, saved):
    path = saved(gzip.compress(b"1,2\n" * 1000)[:-12], "cut.csv.gz")
    with pytest.raises(errors.PySparkException, match=r"FAILED_READ_FILE.*cut\.csv\.gz"):
        spark.read.csv(path).collect()


def random_table(rng, rows):
    pieces = ["a", "é", "long enough ", ",", '"', "\n", "\r\n", ";", "7,x\n"]
    return [
        (row, *("".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(2)))
        for row in range(rows)
    ]


def as_csv(table):
    text = io.StringIO()
    csv.writer(text).writerows([("id", "a", "b"), *table])
    return text.getvalue()


@pytest.mark.parametrize("seed", range(12))
def test_splits_of_any_size_give_the_same_rows(spark, saved, seed):
    rng = random.Random(seed)
    table = random_table(rng, 60)
    spark.conf.set("spark.sql.files.maxPartitionBytes", rng.choice([1, 5, 33, 200]))
    frame = spark.read.csv(saved(as_csv(table)), header=True, inferSchema=True)
    assert frame.collect() == table
    assert frame.where("id % 7 = 3").select("b").collect() == [row[2:] for row in table[3::7]]


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("plain.csv", str.encode),
        ("wide.csv", lambda text: text.encode("utf-16")),
        ("packed.csv.gz", lambda text: gzip.compress(text.encode(), 1)),
    ],
)
def test_a_file_of_several_morsels_with_a_field_longer_than_one(spark, saved, name, encode):
    table = [(row, a, b + "x" * 1500) for row, a, b in random_table(random.Random(0), 2000)]
    table.insert(1800, (-1, f'line,"quoted" {"x" * 1000}\n' * 2500, "x"))
    frame = spark.read.csv(saved(encode(as_csv(table)), name), header=True, inferSchema=True)
    assert frame.collect() == table
