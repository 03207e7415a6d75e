"""Files as people and spreadsheets save them: each reads as a clean one does, or says why not."""

import json
import random
from pathlib import Path

import pytest

from firesteel.errors import PySparkException

FOLDER = Path(__file__).parent / "files"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))["files"]


def read(spark, name, **options):
    path = str(FOLDER / name)
    if name.endswith(".csv"):
        return spark.read.csv(path, header=True, inferSchema=True, **options)
    return spark.read.json(path, **options)


@pytest.mark.parametrize("split_bytes", [1, 7, 2**20])
@pytest.mark.parametrize("name", [name for name in CASES if "rows" in CASES[name]])
def test_a_file_reads_as_a_person_would_read_it(spark, name, split_bytes):
    spark.conf.set("spark.sql.files.maxPartitionBytes", split_bytes)
    frame = read(spark, name)
    assert frame.columns == CASES[name]["columns"]
    assert json.loads(json.dumps(frame.collect(), default=str)) == CASES[name]["rows"]


@pytest.mark.parametrize("name", [name for name in CASES if "rows" not in CASES[name]])
def test_an_ambiguous_file_is_named_with_the_option_to_set(spark, name):
    with pytest.raises(PySparkException, match=f"{name}.*`{CASES[name]['error_must_name']}`"):
        read(spark, name).collect()


@pytest.mark.parametrize(
    ("name", "options", "column", "value"),
    [
        ("windows_1252.csv", {"encoding": "windows-1252"}, "city", "Málaga"),
        ("comma_decimal_or_thousands.csv", {"locale": "de-DE"}, "amount", 3.5),
        ("comma_decimal_or_thousands.csv", {"locale": "en-US"}, "amount", 3500),
    ],
)
def test_the_option_settles_an_ambiguous_file(spark, name, options, column, value):
    assert read(spark, name, **options).collect()[1][column] == value


@pytest.mark.parametrize(
    ("name", "columns", "count"),
    [
        ("semicolons.csv", ["id;name;city;amount"], 3),
        ("space_after_comma.csv", ["id", " name", " city", " amount"], 3),
        ("title_above_header.csv", ["Orders for March"], 4),
        ("sep_line.csv", ["sep=;"], 4),
        ("newline_in_quotes.csv", ["id", "name", "city", "amount"], 4),
        ("windows_1252.csv", ["id", "name", "city", "amount"], 3),
        ("pretty_array.json", ["_corrupt_record"], 20),
    ],
)
def test_one_setting_gives_sparks_reading(spark, name, columns, count):
    spark.conf.set("spark.firesteel.files.readLikeSpark", True)
    frame = read(spark, name)
    assert (frame.columns, frame.count()) == (columns, count)


@pytest.mark.parametrize(
    "text",
    [
        "Report,,\n,,\nid,name,amount\n1,Ada,1250.5\n",
        "# Exported: today\n# Source: shop, north\nid,name,amount\n1,Ada,1250.5\n",
        "Orders\nid|name|amount\n1|Ada|1250.5\n",
        "id ,name ,amount \n1 ,Ada ,1250.5\n",
        'id , name  , amount\n1  , "Ada" , 1250.5\n',
        "id,name,amount\r1,Ada,1250.5\r",
        "id;name;amount\n1;Ada;1.250,5\n",
        "id;name;amount\n1;Ada;1\u00a0250,5\n",
        "id\tname\tamount\n1\tAda\t1,250.5\n",
    ],
)
def test_other_layouts_of_one_table(spark, saved, text):
    rows = spark.read.csv(saved(text), header=True, inferSchema=True).collect()
    assert [row.asDict() for row in rows] == [{"id": 1, "name": "Ada", "amount": 1250.5}]


def test_each_file_has_its_own_layout(spark, saved, tmp_path):
    saved("a,b\n1,2.5\n", "one.csv")
    saved("Title\n\na;b\n3;4,5\n", "two.csv")
    frame = spark.read.csv(str(tmp_path), header=True, inferSchema=True)
    assert sorted(frame.collect()) == [(1, 2.5), (3, 4.5)]


@pytest.mark.parametrize(
    ("text", "options", "columns", "rows"),
    [
        ("tags\na;b\nc;d\n", {}, ["tags"], [("a;b",), ("c;d",)]),
        ("a;b\n1;2\n", {"sep": ","}, ["a;b"], [("1;2",)]),
        ("a;b\n1,5;2\n", {"sep": ";"}, ["a", "b"], [("1,5", 2)]),
        ("a, b\nx, y\n", {"ignoreLeadingWhiteSpace": False}, ["a", " b"], [("x", " y")]),
        ("a,b\n1,2,3\n4,5,6\n", {}, ["a", "b"], [(1, 2), (4, 5)]),
        ('a\n"x\ny"\n', {"multiLine": False}, ["a"], [("x",), ('y"',)]),
        ('a\n"x""y"\n', {"escape": "\\"}, ["a"], [('"x""y"',)]),
    ],
)
def test_a_set_option_or_a_doubt_keeps_sparks_reading(spark, saved, text, options, columns, rows):
    frame = spark.read.csv(saved(text), header=True, inferSchema=True, **options)
    assert (frame.columns, frame.collect()) == (columns, rows)


def test_a_line_that_may_be_a_title_or_a_header_is_not_guessed_at(spark, saved):
    with pytest.raises(PySparkException, match=r"'name', has one field.*`comment`.*`sep`"):
        spark.read.csv(saved("name\nStone, Ada\nLund, Cara\n"), header=True)


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "a": 1\n}\n{\n  "a": 2\n}\n',
        '[{"a": 1},\n {"a": 2}]',
        '[{"a": 1}, {"a": 2}]',
        '{"a": 1}{"a": 2}\n',
        '{"a": 1},\n{"a": 2},\n',
    ],
)
def test_other_layouts_of_json_records(spark, saved, text):
    assert spark.read.json(saved(text)).collect() == [(1,), (2,)]


SCRAPS = {
    "csv": [*'ab1,,;\t"\\ \n\n\r#é', "sep=;\n", "2,5", "\ufeff"],
    "json": [*'{}[],:"\\ \n\n1-.e', '{"a":', '{"a":1}\n', '"b":[', "null", "\\u12", "'"],
}


@pytest.mark.parametrize("form", SCRAPS)
def test_any_text_gives_the_same_rows_or_a_named_error_however_it_is_split(spark, saved, form):
    def outcome(path, split_bytes):
        spark.conf.set("spark.sql.files.maxPartitionBytes", split_bytes)
        schema = "a string, b string, _corrupt_record string"
        try:
            return spark.read.load(path, form, schema, header=True).collect()
        except PySparkException as error:
            return error.getCondition()

    rng = random.Random(3)
    for _ in range(150):
        text = "".join(rng.choices(SCRAPS[form], k=rng.randint(0, 25)))
        whole = outcome(saved(text), 2**20)
        assert isinstance(whole, list) or whole == "FAILED_READ_FILE.NO_HINT", text
        assert outcome(saved(text), rng.randint(1, 9)) == whole, text
