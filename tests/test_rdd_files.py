"""RDDs from files and to files."""

import base64
import bz2
import gzip
import os
import random
import zlib

import pytest

from firesteel.errors._py4j import Py4JJavaError

MIXED = b"\xef\xbb\xbfab\r\ncd\ref\n\ngh\xffx\r\nlast"
CODECS = "org.apache.hadoop.io.compress."
# What Spark saved for [1, "a", (2, None)], in batches of one.
PICKLES = (
    "U0VRBiFvcmcuYXBhY2hlLmhhZG9vcC5pby5OdWxsV3JpdGFibGUib3JnLmFwYWNoZS5oYWRvb3AuaW8uQnl0ZXNX"
    "cml0YWJsZQAAAAAAAHmOagbBRCZSYHmboVmrtwcAAACDAAAAAAAAAH+s7QAFdXIAA1tbQkv9GRVnZ9s3AgAAeHAA"
    "AAADdXIAAltCrPMX+AYIVOACAAB4cAAAABGABZUGAAAAAAAAAF2USwFhLnVxAH4AAgAAABOABZUIAAAAAAAAAF2U"
    "jAFhlGEudXEAfgACAAAAFIAFlQkAAAAAAAAAXZRLAk6GlGEu"
)


@pytest.mark.parametrize(
    ("least", "partitions"),
    [
        (1, [["ab", "cd", "ef", "", "gh\ufffdx", "last"]]),
        (3, [["ab", "cd"], ["ef", "", "gh\ufffdx"], ["last"]]),
        (7, [["ab"], [], ["cd"], ["ef"], ["", "gh\ufffdx"], [], ["last"], []]),
    ],
)
def test_lines_fall_into_hadoops_splits(sc, saved, least, partitions):
    assert sc.textFile(saved(MIXED), least).glom().collect() == partitions


def test_any_text_reads_the_same_however_it_is_split(spark, saved):
    generator = random.Random(5)
    for _ in range(40):
        text = "".join(generator.choices(["a", "é", "\n", "\r", "\r\n"], k=generator.randrange(20)))
        rdd = spark.sparkContext.textFile(saved(text), generator.randrange(1, 12))
        assert rdd.collect() == text.splitlines(), repr(text)


def test_lines_may_be_longer_than_what_is_read_at_once(spark, saved):
    lines = ["a" * 2_097_151, "b", "c" * 5_000_000, "", "d" * 10]
    path = saved("\r\n".join(lines))
    for least in (1, 3):
        assert spark.sparkContext.textFile(path, least).collect() == lines


def test_lines_as_bytes(sc, saved):
    assert sc.textFile(saved("é\nb"), use_unicode=False).collect() == ["é".encode(), b"b"]


def test_a_byte_order_mark_may_say_that_text_is_utf_16(sc, saved):
    assert sc.textFile(saved("é\r\nb\r\n".encode("utf-16"))).collect() == ["é", "b"]


def test_paths_are_folders_globs_and_lists(spark, saved, tmp_path):
    for name in ("d/a", "d/b", "d/c", "d/_SUCCESS", "d/.hidden", "e/inner/f"):
        saved(name, name)
    saved("", "d/empty")

    def read(paths):
        return sorted(spark.sparkContext.textFile(paths.replace("@", str(tmp_path))).collect())

    assert read("@/d") == read("file://@/d/*") == ["d/a", "d/b", "d/c"]
    assert read("@/d/{a,c},@/e/*,@/d/a") == ["d/a", "d/a", "d/c", "e/inner/f"]
    with pytest.raises(Py4JJavaError, match="is a directory"):
        read("@/e")


def test_a_missing_path_fails_the_first_action(sc, tmp_path):
    rdd = sc.textFile(str(tmp_path / "missing")).map(len)
    with pytest.raises(Py4JJavaError, match="Input path does not exist"):
        rdd.count()


@pytest.mark.parametrize(
    ("extension", "compress", "partitions"),
    [("gz", gzip.compress, 1), ("deflate", zlib.compress, 1), ("bz2", bz2.compress, 3)],
)
def test_compressed_text(sc, saved, extension, compress, partitions):
    rdd = sc.textFile(saved(compress(b"a\nb\n" * 10), f"text.{extension}"), 3)
    assert (rdd.getNumPartitions(), rdd.collect()) == (partitions, ["a", "b"] * 10)


def test_whole_files_come_with_their_urls(sc, saved, tmp_path):
    full, empty = saved("a\r\nb", "d/full"), saved("", "d/empty")
    saved("left out", "d/inner/file")
    folder = str(tmp_path / "d")
    assert dict(sc.wholeTextFiles(folder).collect()) == {
        f"file:{full}": "a\r\nb",
        f"file:{empty}": "",
    }
    assert sorted(sc.binaryFiles(folder).values().collect()) == [b"", b"a\r\nb"]


def test_binary_records_must_be_whole(sc, saved):
    assert sc.binaryRecords(saved(b"abcdef"), 2).collect() == [b"ab", b"cd", b"ef"]
    with pytest.raises(Py4JJavaError):
        sc.binaryRecords(saved(b"abcde"), 2).collect()


def test_saved_text_has_a_file_for_each_partition(sc, tmp_path):
    folder = tmp_path / "new" / "out"
    (sc.parallelize(["é", b"b", (1, None)], 1) + sc.parallelize([], 1)).saveAsTextFile(str(folder))
    assert {path.name: path.read_bytes() for path in folder.glob("[!.]*")} == {
        "_SUCCESS": b"",
        "part-00000": "é\nb\n(1, None)\n".encode(),
        "part-00001": b"",
    }
    with pytest.raises(Py4JJavaError, match="already exists"):
        sc.range(1).saveAsTextFile(str(folder))


@pytest.mark.parametrize(
    ("codec", "name", "decompress"),
    [
        ("GzipCodec", "part-00000.gz", gzip.decompress),
        ("BZip2Codec", "part-00000.bz2", bz2.decompress),
        ("DefaultCodec", "part-00000.deflate", zlib.decompress),
    ],
)
def test_saved_text_is_compressed(spark, tmp_path, codec, name, decompress):
    spark.sparkContext.range(2, numSlices=1).saveAsTextFile(str(tmp_path / "out"), CODECS + codec)
    assert decompress((tmp_path / "out" / name).read_bytes()) == b"0\n1\n"


def test_a_failed_save_leaves_nothing(sc, tmp_path):
    with pytest.raises(Py4JJavaError, match="ZeroDivisionError"):
        sc.range(4, numSlices=2).map(lambda n: 1 / (3 - n)).saveAsTextFile(str(tmp_path / "out"))
    with pytest.raises(Exception, match="NoSuchCodec"):
        sc.range(4).saveAsTextFile(str(tmp_path / "out"), "NoSuchCodec")
    assert os.listdir(tmp_path) == []


def test_pickles_read_back_from_any_number_of_splits(sc, tmp_path):
    records, folder = [(n, "x" * 100 + str(n)) for n in range(4000)], str(tmp_path / "out")
    sc.parallelize(records, 1).saveAsPickleFile(folder)
    for least in (1, 4):
        rdd = sc.pickleFile(folder, least)
        assert (rdd.getNumPartitions(), rdd.collect()) == (least, records)


def test_pickles_that_spark_wrote(spark, saved):
    written = base64.b64decode(PICKLES)
    assert spark.sparkContext.pickleFile(saved(written)).collect() == [1, "a", (2, None)]
    with pytest.raises(Py4JJavaError, match="cut short"):
        spark.sparkContext.pickleFile(saved(written[:-5])).collect()
