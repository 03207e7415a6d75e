"""The forms in which people save files, with any data, and with the oddity only in the last row."""

import csv
import io
import json
import random

import pytest

from firesteel.errors import PySparkException

HEADER = ["id", "name", "amount"]
#: Enough for several pieces, so that the last row is far from the head that settles the layout.
MANY = 9000
PLAIN = "plain " * 60 + "text"


def table(rows, **form):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **form}).writerows([HEADER, *rows])
    return out.getvalue()


def with_commas(rows):
    return [(key, name, str(amount).replace(".", ",")) for key, name, amount in rows]


def objects(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def json_lines(rows):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in objects(rows))


FORMS = {
    "commas.csv": table,
    "crlf.csv": lambda rows: table(rows, lineterminator="\r\n"),
    "all_quoted.csv": lambda rows: table(rows, quoting=csv.QUOTE_ALL),
    "blank_lines.csv": lambda rows: "\n" + table(rows, lineterminator="\n\n"),
    "semicolons.csv": lambda rows: table(rows, delimiter=";"),
    "tabs.csv": lambda rows: table(rows, delimiter="\t"),
    "sep_line.csv": lambda rows: "sep=;\n" + table(rows, delimiter=";"),
    "decimal_comma.csv": lambda rows: table(with_commas(rows), delimiter=";"),
    "title.csv": lambda rows: "Stock list\n\n" + table(rows),
    "utf8_mark.csv": lambda rows: table(rows).encode("utf-8-sig"),
    "utf16.csv": lambda rows: table(rows, delimiter="\t").encode("utf-16"),
    "utf8_mark.json": lambda rows: json_lines(rows).encode("utf-8-sig"),
    "utf16.json": lambda rows: json_lines(rows).encode("utf-16"),
    "array.json": lambda rows: json.dumps(objects(rows), indent=2),
}


def read(spark, path):
    if path.endswith(".json"):
        return spark.read.json(path).select(HEADER)
    return spark.read.csv(path, header=True, inferSchema=True)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_with_any_data(spark, saved, form):
    rng = random.Random(form)
    scraps = ["a", "Zoë", "東京", " ", ",", ";", "\t", "|", '"', '""', "\n", "'", "#", "12,5"]
    for _ in range(25):
        name = lambda: f"x{''.join(rng.choices(scraps, k=rng.randint(0, 5)))}y"  # noqa: E731
        rows = [(key, name(), rng.randint(-9999, 9999) + 0.25) for key in range(rng.randint(1, 6))]
        frame = read(spark, saved(FORMS[form](rows), form))
        assert (frame.columns, frame.collect()) == (HEADER, rows)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_with_every_oddity_in_its_last_row(spark, saved, form):
    last = (MANY, 'say "hi", or;\t|\nZoë ""', 1250.75)
    rows = [*((key, PLAIN, key) for key in range(MANY)), last]
    frame = read(spark, saved(FORMS[form](rows), form))
    assert (frame.count(), frame.where(frame.name != PLAIN).collect()) == (MANY + 1, [last])


def test_padding_is_trimmed_down_to_the_last_row(spark, saved):
    text = "id, name, amount\n" + f"1, {PLAIN}, 2\n" * MANY + '2, "Stone, Ada", 2.5\n'
    assert read(spark, saved(text)).where("id = 2").collect() == [(2, "Stone, Ada", 2.5)]


@pytest.mark.parametrize(
    ("last", "option"), [(b"2;M\xe1laga;3\n", "encoding"), (b"2;x;1,250\n", "locale")]
)
def test_a_doubt_in_the_last_row_names_its_option(spark, saved, last, option):
    text = b"id;name;amount\n" + f"1;{PLAIN};2\n".encode() * MANY + last
    with pytest.raises(PySparkException, match=f"`{option}`"):
        read(spark, saved(text)).collect()


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("name\nAda\nBen;Okafor\n", ["name"], [("Ada",), ("Ben;Okafor",)]),
        ('name\n"Stone, Ada"\n"a|b"\n', ["name"], [("Stone, Ada",), ("a|b",)]),
        ("name\nAda\nLund, Cara\nBen\n", ["name"], [("Ada",), ("Lund",), ("Ben",)]),
        ("a,b,c\n1\n2,x\n", ["a", "b", "c"], [("1", None, None), ("2", "x", None)]),
        ("a,b\n1,2,3\n4\n5,6\n", ["a", "b"], [("1", "2"), ("4", None), ("5", "6")]),
        ("a,b\nx;y;z,1\nx;y;z,2\n", ["a", "b"], [("x;y;z", "1"), ("x;y;z", "2")]),
    ],
)
def test_one_column_and_ragged_files_read_as_in_spark(spark, saved, text, columns, rows):
    frame = spark.read.csv(saved(text), header=True)
    assert (frame.columns, frame.collect()) == (columns, rows)


@pytest.mark.parametrize("width", [1, 3])
def test_whatever_sparks_writer_makes_reads_back_under_any_name(spark, saved, tmp_path, width):
    rng = random.Random(width)
    scraps = ["a", "1", "2,5", ",", ";", "\t", "|", '"', "\\", "é", "#"]
    cell = lambda: "".join(rng.choices(scraps, k=rng.randint(1, 4))).strip() or "x"  # noqa: E731
    names = list("abc"[:width])
    for _ in range(60):
        rows = [tuple(cell() for _ in names) for _ in range(rng.randint(1, 5))]
        frame = spark.createDataFrame(rows, names).coalesce(1)
        frame.write.csv(str(tmp_path / "out"), mode="overwrite", header=True)
        [file] = (tmp_path / "out").glob("part-*")
        back = spark.read.csv(saved(file.read_bytes(), "renamed.csv"), header=True)
        assert (back.columns, back.collect()) == (names, rows)
