"""Compressed text and other encodings, in the bytes that Hadoop and others have for them."""

import bz2
import struct

import pyarrow as pa
import pytest

from firesteel import errors

LINES = [f"line {number * 7919 % 100_003}" for number in range(40_000)]
TEXT = "".join(f"{line}\n" for line in LINES).encode()
RAW = {"lz4": "lz4_raw", "snappy": "snappy"}


def lines(spark, path):
    return spark.read.text(str(path)).toArrow()["value"].to_pylist()


def hadoop_block(codec, *parts):
    chunks = [pa.compress(part, RAW[codec], asbytes=True) for part in parts]
    framed = b"".join(struct.pack(">I", len(chunk)) + chunk for chunk in chunks)
    return struct.pack(">I", sum(map(len, parts))) + framed


@pytest.mark.parametrize("codec", RAW)
def test_hadoops_blocks_are_read_with_any_number_of_chunks(spark, saved, codec):
    blocks = hadoop_block(codec, TEXT[:999], TEXT[999:5000]) + hadoop_block(codec, TEXT[5000:])
    assert lines(spark, saved(blocks + hadoop_block(codec), f"a.{codec}")) == LINES
    for broken in [blocks[:-1], blocks[:6], TEXT]:
        with pytest.raises(errors.PySparkException, match="FAILED_READ_FILE"):
            lines(spark, saved(broken, f"a.{codec}"))


@pytest.mark.parametrize("codec", RAW)
def test_written_blocks_fit_hadoops_buffer(spark, saved, tmp_path, codec):
    spark.read.text(saved(TEXT)).write.text(str(tmp_path / "out"), compression=codec)
    [file] = (tmp_path / "out").glob(f"part-*.txt.{codec}")
    rest, plain = file.read_bytes(), b""
    while rest:
        size, length = struct.unpack_from(">II", rest)
        assert max(size, length) < 256 * 1024
        plain += pa.decompress(rest[8 : 8 + length], size, RAW[codec], asbytes=True)
        rest = rest[8 + length :]
    assert plain == TEXT


def test_standard_lz4_frames_are_read_whole_or_not_at_all(spark, saved):
    frames = b"".join(pa.compress(part, "lz4", asbytes=True) for part in [TEXT[:99], TEXT[99:]])
    assert lines(spark, saved(frames, "a.lz4")) == LINES
    with pytest.raises(errors.PySparkException, match="FAILED_READ_FILE"):
        lines(spark, saved(frames[:-4], "a.lz4"))


def test_bzip2_of_many_blocks_and_streams_keeps_its_order(spark, saved):
    streams = bz2.compress(TEXT[:-99], 1) + bz2.compress(TEXT[-99:])
    assert lines(spark, saved(streams, "a.bz2")) == LINES
    with pytest.raises(errors.PySparkException, match="FAILED_READ_FILE"):
        lines(spark, saved(streams[: len(streams) // 2], "a.bz2"))


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("ISO-8859-1", b"a\n\xe9?\n"),
        ("US-ASCII", b"a\n??\n"),
        ("windows-1252", b"a\n\xe9\x80\n"),
        ("UTF-16", "\ufeffa\né€\n".encode("utf-16-be")),
        ("UTF-16LE", "a\né€\n".encode("utf-16-le")),
    ],
)
def test_text_is_written_in_the_encoding_asked_for(spark, tmp_path, encoding, expected):
    frame = spark.sql("SELECT 'é€' AS a")
    frame.write.csv(str(tmp_path / "out"), header=True, encoding=encoding)
    assert [file.read_bytes() for file in (tmp_path / "out").glob("part-*")] == [expected]
