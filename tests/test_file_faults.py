"""Files that are damaged, that change or that cannot be opened give errors that name the cause."""

import os
import resource

import pytest

from firesteel.errors import PySparkException
from firesteel.sql import functions as F

FORMATS = ["parquet", "orc", "avro", "csv", "json", "xml", "text"]


def save(spark, folder, form, rows, **options):
    """Writes one file, and gives its path."""
    frame = spark.range(0, rows, 1, 1).select(F.col("id").cast("string").alias("value"))
    frame.write.save(str(folder), form, rowTag="row", **options)
    [path] = folder.glob("part-*")
    return path


def load(spark, path, form):
    return spark.read.load(str(path), form, rowTag="row")


def failure(action):
    with pytest.raises(PySparkException) as caught:
        action()
    return caught.value


@pytest.mark.parametrize("change", ["replaced", "truncated", "edited", "deleted"])
@pytest.mark.parametrize("form", FORMATS)
def test_a_file_that_changes_after_read_is_named(spark, tmp_path, form, change):
    path = save(spark, tmp_path / "old", form, 100)
    os.utime(path, (1000, 1000))
    frame = load(spark, path, form)
    if change == "replaced":
        save(spark, tmp_path / "new", form, 200).replace(path)
    elif change == "truncated":
        os.truncate(path, path.stat().st_size // 2)
    elif change == "edited":
        path.write_bytes(path.read_bytes().replace(b"9", b"8"))
    else:
        path.unlink()
    error = failure(frame.collect)
    cause = "FILE_NOT_EXIST" if change == "deleted" else "FILE_CHANGED"
    assert error.getCondition() == f"FAILED_READ_FILE.{cause}"
    assert path.name in str(error)
    if change == "replaced":
        assert load(spark, path, form).count() == 200


@pytest.mark.parametrize("form", FORMATS)
def test_a_file_that_changes_under_a_query_is_named(spark, tmp_path, form):
    content = save(spark, tmp_path / "one", form, 3).read_bytes()
    # More files than an iterator reads ahead.
    paths = [tmp_path / f"{number}.{form}" for number in range(300)]
    for path in paths:
        path.write_bytes(content)
    rows = load(spark, tmp_path / f"*.{form}", form).toLocalIterator()
    next(rows)
    other = save(spark, tmp_path / "other", form, 50).read_bytes()
    for path in paths:
        path.write_bytes(other)
    assert failure(lambda: list(rows)).getCondition() == "FAILED_READ_FILE.FILE_CHANGED"


@pytest.mark.parametrize(
    ("form", "codec"),
    [(form, "snappy") for form in ("parquet", "orc", "avro")]
    + [("csv", codec) for codec in ("gzip", "bzip2", "deflate", "zstd", "lz4", "snappy")]
    + [(form, "gzip") for form in ("json", "xml", "text")],
)
def test_a_file_that_is_cut_short_is_named(spark, tmp_path, form, codec):
    path = save(spark, tmp_path / "rows", form, 2000, compression=codec)
    for size in (path.stat().st_size - 3, path.stat().st_size // 2, 9):
        os.truncate(path, size)
        error = failure(lambda: load(spark, path, form).collect())
        assert error.getCondition().startswith("FAILED_READ_FILE")
        assert path.name in str(error)


@pytest.mark.parametrize("form", FORMATS)
def test_too_many_open_files_is_named_and_passes(spark, tmp_path, form):
    path = save(spark, tmp_path / "rows", form, 10)
    frame = load(spark, path, form)
    frame.collect()
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
    try:
        actions = (
            frame.collect,
            lambda: load(spark, path.parent, form),
            lambda: frame.write.parquet(str(tmp_path / "copy")),
        )
        errors = [failure(action) for action in actions]
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert ["Too many open files" in str(error) for error in errors] == [True] * 3
    assert frame.count() == 10


def test_an_unreadable_folder_is_named(spark, tmp_path):
    save(spark, tmp_path / "key=1", "parquet", 10)
    spark.read.parquet(str(tmp_path))
    (tmp_path / "key=1").chmod(0)
    # Nothing is unreadable to root. To anyone else, all of root's temporary folder is.
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        error = failure(lambda: spark.read.parquet(str(tmp_path)))
    finally:
        os.seteuid(user)
        (tmp_path / "key=1").chmod(0o700)
    assert "Permission denied" in str(error)
    assert str(tmp_path) in str(error)
