"""The CSV options that say what a stray quote or an escape means, with Spark's answers."""

import pytest

from firesteel import errors

SCHEMA = "a string, b string, c string"


@pytest.mark.parametrize(
    ("line", "read_on", "skipped"),
    [
        ('"a"b,c,d', ('a"b,c,d', None, None), (None, "c", "d")),
        ('"a"b,c",d', ('a"b,c', "d", None), (None, 'c"', "d")),
        ('"a "b" c",d,e', ('a "b" c', "d", "e"), (None, "d", "e")),
        ('"a""b",c,d', ('a""b', "c", "d"), (None, "c", "d")),
        ('"a"b\\"c",d,e', ('a"b"c', "d", "e"), (None, "d", "e")),
        ('x,"a"b', ("x", 'a"b', None), ("x", None, None)),
        ('a"b,"c\\"",d', ('a"b', 'c"', "d"), ('a"b', 'c"', "d")),
    ],
)
def test_what_a_stray_quote_means(spark, saved, line, read_on, skipped):
    def read(handling):
        path = saved(f'{line}\n"1",2,3\n')
        return spark.read.csv(path, SCHEMA, unescapedQuoteHandling=handling).collect()

    assert read("STOP_AT_CLOSING_QUOTE") == [read_on, ("1", "2", "3")]
    assert read("skip_value") == [skipped, ("1", "2", "3")]
    if read_on == skipped:
        assert read("RAISE_ERROR")[0] == skipped
    else:
        with pytest.raises(errors.PySparkException, match=r"FAILED_READ_FILE.*Unescaped quote"):
            read("RAISE_ERROR")


@pytest.mark.parametrize(
    ("line", "value"),
    [
        (r'"a#\",c', "a\\"),
        (r'"a\\b",c', r"a\\b"),
        (r'"a#\b",c', r"a#\b"),
        (r'"a##b",c', "a##b"),
        (r'"a#\\"b",c', r"a\"b"),
    ],
)
def test_another_character_may_guard_the_escape(spark, saved, line, value):
    frame = spark.read.csv(saved(line), SCHEMA, charToEscapeQuoteEscaping="#")
    assert frame.collect() == [(value, "c", None)]


def test_the_guard_is_written_before_each_escape_in_quotes(spark, tmp_path):
    frame = spark.createDataFrame([('a\\,#"b', "c\\#", 'd"')], SCHEMA)
    frame.write.csv(str(tmp_path / "out"), charToEscapeQuoteEscaping="#")
    [file] = (tmp_path / "out").glob("part-*")
    assert file.read_text() == '"a#\\,#\\"b",c\\#,"d\\""\n'
