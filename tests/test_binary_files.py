"""The format `binaryFile`."""

import datetime
import os

import pytest

from firesteel.errors import PySparkException


def test_each_file_is_a_row(spark, saved, tmp_path):
    content = bytes(range(256))
    path = saved(content, "t/kind=a/image.gz")
    saved(b"x", "t/kind=b/notes.txt")
    os.utime(path, (0, 86400.25))
    rows = spark.read.load(str(tmp_path / "t"), "binaryFile", pathGlobFilter="*.gz")
    assert rows.columns == ["path", "modificationTime", "length", "content", "kind"]
    changed = datetime.datetime(1970, 1, 2, microsecond=250_000)
    assert rows.collect() == [(f"file:{path}", changed, 256, content, "a")]


def test_content_is_read_only_for_the_rows_that_need_it(spark, saved, tmp_path):
    saved(b"abc", "t/small")
    saved(b"x" * 100, "t/large")
    spark.conf.set("spark.sql.sources.binaryFile.maxLength", 10)
    rows = spark.read.load(str(tmp_path / "t"), "binaryFile")
    assert rows.select("length").collect() == [(100,), (3,)]
    assert rows.where("length < 10").select("content").collect() == [(b"abc",)]
    with pytest.raises(PySparkException, match=r"large.*max length allowed: 10"):
        rows.collect()


def test_the_schema_is_fixed_and_nothing_is_written(spark, saved, tmp_path):
    with pytest.raises(PySparkException, match="for binary files"):
        spark.read.load(saved(b"x"), "binaryFile", "a int")
    with pytest.raises(PySparkException, match="WRITE_FOR_BINARY_SOURCE"):
        spark.range(1).write.save(str(tmp_path / "t"), "binaryFile")
