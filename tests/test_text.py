"""The `text` format of DataFrames."""

import random

import pytest

from firesteel.errors import AnalysisException, IllegalArgumentException


def values(frame):
    return [row[0] for row in frame.collect()]


def test_each_line_is_a_row(spark, saved):
    frame = spark.read.text(saved(b"\xef\xbb\xbfa\r\nb\rc\n\na longer line, \xc3\xa9"))
    assert frame.dtypes == [("value", "string")]
    assert values(frame) == ["a", "b", "c", "", "a longer line, é"]
    assert (frame.count(), values(frame.where("value > 'b'"))) == (5, ["c"])


def test_a_whole_file_is_a_row(spark, saved):
    spark.conf.set("spark.sql.files.maxPartitionBytes", "2")
    assert values(spark.read.text(saved("a\nb\nc\n"), wholetext=True)) == ["a\nb\nc\n"]


@pytest.mark.parametrize("separator", ["\n", ",", "aa", "aba", "é"])
def test_any_separator_divides_text_the_same_however_it_is_split(spark, saved, separator):
    generator = random.Random(2)
    for _ in range(20):
        text = "".join(generator.choices("aab,\r\né", k=generator.randrange(30))) + "z"
        spark.conf.set("spark.sql.files.maxPartitionBytes", str(generator.randrange(1, 9)))
        assert values(spark.read.text(saved(text), lineSep=separator)) == text.split(separator)


@pytest.mark.parametrize("codec", ["none", "gzip", "bzip2", "deflate", "zstd"])
def test_written_text_reads_back(spark, tmp_path, codec):
    frame = spark.createDataFrame([("a", 1), (None, 1), ("b", 2)], "line string, key int")
    frame.write.partitionBy("key").text(str(tmp_path / "out"), compression=codec, lineSep="||")
    read = spark.read.text(str(tmp_path / "out"), lineSep="||")
    assert sorted(read.collect()) == [("", 1), ("a", 1), ("b", 2)]


def test_text_is_one_column_of_strings(spark, saved, tmp_path):
    assert spark.read.schema("line string").text(saved("a")).columns == ["line"]
    with pytest.raises(AnalysisException, match="UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"):
        spark.range(1).write.text(str(tmp_path / "out"))
    with pytest.raises(AnalysisException, match="only a single column"):
        spark.sql("SELECT 'a', 'b'").write.text(str(tmp_path / "out"))
    with pytest.raises(IllegalArgumentException, match="lineSep"):
        spark.read.text(saved("a"), lineSep="").collect()
