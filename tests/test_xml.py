"""Reading and writing XML files, and what XML functions refuse."""

import datetime
import gzip
import random
from xml.etree import ElementTree

import pytest

from firesteel.errors import AnalysisException, PySparkException
from firesteel.sql import Row
from firesteel.sql import functions as F

BOOKS = """<?xml version="1.0"?>
<!DOCTYPE shelf SYSTEM "missing.dtd">
<shelf>
  <!-- <book id="0"/> -->
  <book id="1" note="a>b"><title>A &amp; B</title><tag>x</tag><tag>y</tag></book>
  <bookend/>
  <box><book id="2"><title><![CDATA[</book>]]></title><tag>z</tag></book></box>
  <book id="3"/>
</shelf>
"""


def written(folder):
    (part,) = folder.glob("part-*")
    return part.read_bytes()


def test_rows_are_the_elements_with_the_row_tag(spark, saved):
    books = spark.read.xml(saved(BOOKS), rowTag="book")
    assert books.schema.simpleString() == (
        "struct<_id:bigint,_note:string,tag:array<string>,title:string>"
    )
    assert books.collect() == [
        (1, "a>b", ["x", "y"], "A & B"),
        (2, None, ["z"], "</book>"),
        (3, None, None, None),
    ]


def test_a_schema_folders_and_globs_apply(spark, saved, tmp_path):
    saved(BOOKS, "t/year=2020/a.xml")
    saved(gzip.compress(BOOKS.encode()), "t/year=2021/a.xml.gz")
    reader = spark.read.option("rowTag", "book").schema("_id int")
    assert reader.xml(str(tmp_path / "t")).where("_id = 2").sort("year").collect() == [
        (2, 2020),
        (2, 2021),
    ]
    assert reader.xml(str(tmp_path / "t/*/*.gz")).count() == 3


def test_the_row_tag_is_required(spark, saved, tmp_path):
    with pytest.raises(AnalysisException, match="XML_ROW_TAG_MISSING"):
        spark.read.xml(saved(BOOKS))
    with pytest.raises(AnalysisException, match="XML_ROW_TAG_MISSING"):
        spark.range(1).write.xml(str(tmp_path / "out"))


def test_a_malformed_row_spoils_no_other(spark, saved):
    path = saved("<all><r><a>1</a></r><r><a>2</b></r><r><a>3</a></r></all>")
    assert spark.read.xml(path, "r").collect() == [(None, 1), ("<r><a>2</b></r>", None), (None, 3)]
    assert spark.read.xml(path, "r", mode="DROPMALFORMED").collect() == [(1,), (3,)]


@pytest.mark.parametrize("rest", ["", "\n", "<", "<r", "<r><a>2", "</al"])
def test_a_file_that_is_cut_short_is_malformed(spark, saved, rest):
    path = saved("<all><r><a>1</a></r>" + rest, "cut.xml")
    assert spark.read.xml(path, "r").select("a").collect() == [(1,), (None,)]
    with pytest.raises(PySparkException, match=r"cut\.xml.*Malformed"):
        spark.read.xml(path, "r", "a int", mode="FAILFAST").collect()


def test_a_file_of_another_format_is_named(spark, saved):
    path = saved("a,b\n1,2\n", "table.csv")
    with pytest.raises(PySparkException, match=r"table\.csv.*not XML"):
        spark.read.xml(path, "r")
    assert spark.read.xml(path, "r", "a int", mode="DROPMALFORMED").collect() == []


def test_no_entity_of_a_dtd_is_expanded(spark, saved):
    other = saved("content", "other.txt")
    document = f'<!DOCTYPE r [<!ENTITY e SYSTEM "file:{other}">]><r><a>&e;</a></r>'
    assert spark.read.xml(saved(document), "r", "a string").collect() == [(None,)]
    with pytest.raises(PySparkException, match="entity &e;"):
        spark.range(1).select(F.xpath_string(F.lit(document), F.lit("r"))).collect()


@pytest.mark.parametrize(
    ("document", "path", "reason"),
    [
        ("<a>", "a", "not closed"),
        ("<a>" * 2000 + "</a>" * 2000, "a", "1,000 deep"),
        ("<a/>", "a[", "Invalid XPath"),
        ("<a/>", "(" * 5000, "200 deep"),
        ("<a/>", "1", "not a set of nodes"),
    ],
    ids=range(5),
)
def test_xpath_says_what_is_wrong(spark, document, path, reason):
    with pytest.raises(PySparkException, match=reason):
        spark.range(1).select(F.xpath(F.lit(document), F.lit(path))).collect()


def test_strings_are_documents_whatever_their_tag(spark):
    texts = ["<p>\n<a>1</a></p>", '<?xml version="1.0"?><q b="x"><a>2</a></q>']
    expected = [Row(_b=None, a=1), Row(_b="x", a=2)]
    assert spark.read.xml(spark.sparkContext.parallelize(texts)).collect() == expected
    assert spark.read.xml(spark.createDataFrame(texts, "string")).collect() == expected


def test_a_row_may_be_one_variant(spark, saved, tmp_path):
    options = {"rowTag": "r", "singleVariantColumn": "v"}
    rows = spark.read.options(**options).xml(saved('<all><r k="1"><a>x</a></r></all>'))
    assert rows.select(F.to_json("v")).collect() == [('{"_k":1,"a":"x"}',)]
    rows.write.options(**options, indent="", declaration="").xml(str(tmp_path / "out"))
    assert written(tmp_path / "out") == b'<ROWS>\n<r k="1"><a>x</a></r>\n</ROWS>'


def test_files_are_laid_out_as_in_spark(spark, tmp_path):
    rows = spark.sql("SELECT 1 AS a, 'x' AS _b")
    rows.write.xml(str(tmp_path / "one"), "r")
    assert written(tmp_path / "one") == (
        b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
        b'<ROWS>\n    <r b="x">\n        <a>1</a>\n    </r>\n</ROWS>'
    )
    rows.limit(0).write.xml(str(tmp_path / "none"), "r")
    assert written(tmp_path / "none") == b""


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_options_carry_values_through_a_file(spark, tmp_path, encoding):
    rows = spark.createDataFrame(
        [("éΩ", None, datetime.date(2020, 1, 31), [[1], [2, 3]])],
        "s string, n string, d date, l array<array<int>>",
    )
    options = {"rowTag": "r", "nullValue": "?", "dateFormat": "dd/MM/yyyy", "encoding": encoding}
    rows.write.xml(str(tmp_path / "out"), compression="gzip", rootTag="all k='v'", **options)
    read = spark.read.xml(str(tmp_path / "out"), schema=rows.schema, **options)
    assert read.collect() == rows.collect()


def test_any_text_survives_a_file(spark, tmp_path):
    draw = random.Random(1)
    parts = ["<", ">", "&", '"', "'", "]]>", "</r>", "<!--", "\r", "\n", "\t", " ", "é", "x"]
    texts = ["".join(draw.choices(parts, k=draw.randrange(6))) for _ in range(500)]
    rows = spark.createDataFrame([(text, text) for text in texts], "_a string, b string")
    rows.coalesce(1).write.xml(str(tmp_path / "out"), "r")
    outside = ElementTree.fromstring(written(tmp_path / "out"))
    assert [(row.get("a"), row.findtext("b")) for row in outside] == rows.collect()
    read = spark.read.xml(str(tmp_path / "out"), "r", rows.schema, ignoreSurroundingSpaces=False)
    assert read.collect() == rows.collect()


@pytest.mark.parametrize("name", ["large.xml", "large.xml.gz"])
def test_a_large_file_is_cut_between_rows(spark, saved, name):
    filler = "<!-- <r> -->" + " " * 900
    rows = "".join(f"<r><a>{n}</a><r/>{filler}</r>{filler}" for n in range(3000))
    content = f"<all>{rows}</all>".encode()
    path = saved(gzip.compress(content, 1) if name.endswith("gz") else content, name)
    assert spark.read.xml(path, "r").collect() == [(n, "") for n in range(3000)]
