"""A write that is killed, fails or meets another leaves the old rows or the new, and no others."""

import errno
import os
import shutil
import subprocess
import sys
import time
from collections import namedtuple

import pyarrow.dataset as ds
import pytest

from firesteel import errors

SESSION = """
from firesteel.sql import SparkSession
spark = SparkSession.builder.master("local[2]").getOrCreate()
"""
OLD = [0, 1, 2, 3]
Case = namedtuple("Case", "before mode overwriting after")
CASES = {
    "first": Case(None, "error", "static", [10, 11]),
    "overwrite": Case(OLD, "overwrite", "static", [10, 11]),
    "append": Case(OLD, "append", "static", [0, 1, 2, 3, 10, 11]),
    "dynamic": Case(OLD, "overwrite", "dynamic", [0, 2, 10, 11]),
}
# What a network file system or a shared folder of a container may lack.
PLAIN = {"exchange": errno.EINVAL, "link": errno.EPERM}


@pytest.fixture
def target(tmp_path):
    return tmp_path / "tables" / "table"


def write_old(spark, target):
    frame = spark.range(0, 4, 1, 1).selectExpr("id", "id % 2 AS key")
    frame.write.partitionBy("key").parquet(str(target))


def writing(target, case):
    """A program that writes to a partition that exists and to one that does not."""
    return f"""{SESSION}
frame = spark.range(10, 12, 1, 1).selectExpr("id", "id - 9 AS key")
writer = frame.write.option("partitionOverwriteMode", "{case.overwriting}")
writer.parquet({str(target)!r}, mode="{case.mode}", partitionBy="key")
"""


def preparing(spark, target, case):
    def prepare():
        shutil.rmtree(target.parent, ignore_errors=True)
        target.parent.mkdir()
        if case.before:
            write_old(spark, target)

    return prepare


def ids(spark, path):
    try:
        return sorted(row.id for row in spark.read.parquet(str(path)).collect())
    except errors.AnalysisException as error:
        if error.getCondition() != "PATH_NOT_FOUND":
            raise
        return None


def ids_from_outside(target):
    return sorted(ds.dataset(target).to_table()["id"].to_pylist()) if target.exists() else None


def hidden(folder):
    return list(folder.rglob(".*"))


def append_99(spark, target):
    frame = spark.range(99, 100, 1, 1).selectExpr("id", "1L AS key")
    frame.write.parquet(str(target), mode="append", partitionBy="key")


@pytest.mark.parametrize("refuse", [{}, PLAIN], ids=["exchange", "intent"])
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_killed_write_leaves_the_old_rows_or_the_new(spark, supervisor, target, case, refuse):
    states = []
    program, prepare = writing(target, case), preparing(spark, target, case)
    for _ in supervisor.each_step(program, prepare, refuse=refuse):
        if not refuse:
            assert ids_from_outside(target) in (case.before, case.after)
        states.append(ids(spark, target))
        assert ids_from_outside(target) == states[-1]
        append_99(spark, target)
        assert ids(spark, target) == [*(states[-1] or []), 99]
        assert hidden(target.parent) == []
    undone = states.index(case.after)
    assert 0 < undone < len(states) - 1
    assert states == [case.before] * undone + [case.after] * (len(states) - undone)


@pytest.mark.parametrize("comer", ["writer", "key=1", "*/*.parquet", ".."])
def test_whoever_comes_next_finishes_a_recorded_commit(spark, supervisor, target, comer):
    case = CASES["dynamic"]
    program, prepare = writing(target, case), preparing(spark, target, case)
    prepare()
    changes = supervisor.run(program, refuse=PLAIN).changes
    renames = [number for number, kind in enumerate(changes, 1) if kind == "rename"]
    prepare()
    # The record is in place, the old partition is gone, and nothing new has come.
    supervisor.run(program, refuse=PLAIN, stop=renames[2])
    assert ids_from_outside(target) == [0, 2]
    if comer == "writer":
        append_99(spark, target)
        assert ids_from_outside(target) == [*case.after, 99]
    else:
        reader = spark.read.option("recursiveFileLookup", comer == "..")
        found = sorted(row.id for row in reader.parquet(f"{target}/{comer}").collect())
        assert found == ([10] if comer == "key=1" else case.after)


@pytest.mark.parametrize("refuse", [{}, PLAIN], ids=["exchange", "intent"])
def test_a_full_disk_at_any_step_leaves_the_old_rows_or_the_new(spark, supervisor, target, refuse):
    case = CASES["dynamic"]
    program, prepare = writing(target, case), preparing(spark, target, case)
    for run in supervisor.each_step(program, prepare, error=errno.ENOSPC, refuse=refuse):
        assert ids(spark, target) in ([case.after] if run.code == 0 else [case.before, case.after])
        if run.code != 0 and "write" in run.changes and "sync" not in run.changes:
            assert (ids(spark, target), hidden(target.parent)) == (case.before, [])


@pytest.mark.parametrize("refuse", [{}, PLAIN], ids=["exchange", "intent"])
def test_new_data_is_on_the_disk_before_old_data_goes(spark, supervisor, target, refuse):
    write_old(spark, target)
    changes = supervisor.run(writing(target, CASES["overwrite"]), refuse=refuse).changes
    published = changes.index("rename" if refuse else "exchange")
    # Two files with their folders, `_SUCCESS`, and the table's own folder.
    assert changes[:published].count("sync") >= 6
    assert "sync" in changes[published : changes.index("remove", published)]


def test_no_pattern_finds_the_files_of_a_killed_write(spark, supervisor, target):
    program = writing(target, CASES["first"])
    decisive = supervisor.run(program).changes.index("rename")
    shutil.rmtree(target.parent)
    supervisor.run(program, stop=decisive + 1)
    [file, _] = target.parent.rglob("part-*")
    pattern = "/*" * len(file.relative_to(target.parent).parts)
    assert spark.read.schema("id long").parquet(f"{target.parent}{pattern}").count() == 0


def test_an_append_to_a_large_table_touches_no_old_file(spark, supervisor, target):
    frame = spark.range(0, 300, 1, 1).selectExpr("id", "id AS key")
    frame.write.partitionBy("key").parquet(str(target))
    run = supervisor.run(writing(target, CASES["append"]))
    assert "link" not in run.changes
    assert len(run.changes) < 40
    assert ids(spark, target) == sorted([*range(300), 10, 11])


def run_with_own_mounts(program):
    """Runs a program that may mount what it likes, and has no special rights over files."""
    if sys.platform != "linux" or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs a mount namespace")
    subprocess.run(["unshare", "-rm", sys.executable, "-c", program], check=True)


def test_volumes_and_read_only_parents_take_writes_and_survive_filling_up(tmp_path):
    for name in ("volume", "bound", "elsewhere", "fixed/inner"):
        (tmp_path / name).mkdir(parents=True)
    run_with_own_mounts(f"""{SESSION}
import os, subprocess
os.chdir({str(tmp_path)!r})
for mount in [
    "-t tmpfs -o size=256k none volume",
    "--bind elsewhere bound",
    "-t tmpfs none fixed/inner",
    "--rbind fixed fixed",
    "-o remount,bind,ro fixed",
]:
    subprocess.run(["mount", *mount.split()], check=True)
ids = lambda path: sorted(row.id for row in spark.read.parquet(path).collect())
for path in ["volume", "bound", "fixed/inner"]:
    spark.range(3).write.parquet(path, mode="overwrite")
    spark.read.parquet(path).selectExpr("id + 1 AS id").write.parquet(path, mode="overwrite")
    spark.range(1).write.parquet(path, mode="append")
    assert ids(path) == [0, 1, 2, 3]
    assert not [name for name in os.listdir(path) if name.startswith(".")]
before = os.listdir("volume")
try:
    spark.range(60_000).selectExpr("xxhash64(id) AS id").write.parquet("volume", mode="overwrite")
except Exception as error:
    assert "No space left" in str(error)
assert (ids("volume"), os.listdir("volume")) == ([0, 1, 2, 3], before)
""")


@pytest.mark.parametrize("old_files", [0, 600])
def test_appends_from_several_processes_all_land_and_show_whole(spark, target, old_files):
    target.mkdir(parents=True)
    for number in range(old_files):
        (target / f"_note-{number}").touch()
    spark.range(0).write.parquet(str(target), mode="append")
    program = f"""{SESSION}
import sys
for start in range(int(sys.argv[1]), 60, 6):
    spark.range(start, start + 2, 1, 2).write.parquet({str(target)!r}, mode="append")
"""
    writers = [subprocess.Popen([sys.executable, "-c", program, start]) for start in "024"]
    while any(writer.poll() is None for writer in writers):
        seen = ids(spark, target)
        assert [number + 1 for number in seen[::2]] == seen[1::2]
        time.sleep(0.01)
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert ids(spark, target) == list(range(60))
    assert hidden(target.parent) == []


@pytest.mark.parametrize("path", [".", "..", "../../homes", "../../homes/me", "link", "link/.."])
def test_an_overwrite_refuses_the_home_and_working_folders(spark, tmp_path, monkeypatch, path):
    home, working = tmp_path / "homes/me", tmp_path / "projects/this"
    for folder in (home, working):
        folder.mkdir(parents=True)
        (folder / "keep").touch()
    (working / "link").symlink_to(home)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(working)
    with pytest.raises(errors.AnalysisException, match="PROTECTED_PATH"):
        spark.range(1).write.parquet(path, mode="overwrite")
    assert (os.listdir(home), sorted(os.listdir(working))) == (["keep"], ["keep", "link"])


def test_an_append_to_the_working_folder_leaves_it_in_place(spark, target, monkeypatch):
    write_old(spark, target)
    monkeypatch.chdir(target)
    append_99(spark, ".")
    assert os.getcwd() == str(target)
    assert ids(spark, ".") == [*OLD, 99]


def test_only_folders_and_plain_files_are_replaced(spark, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "file").write_text("old")
    for name, mode in [("pipe", "overwrite"), ("file", "append")]:
        with pytest.raises(errors.PySparkException, match="TASK_WRITE_FAILED"):
            spark.range(1).write.parquet(str(tmp_path / name), mode=mode)
    assert (tmp_path / "file").read_text() == "old"
    spark.range(1).write.parquet(str(tmp_path / "file"), mode="overwrite")
    assert ids(spark, tmp_path / "file") == [0]


@pytest.mark.parametrize("column", ["key", "..", "a/b", "_key"])
def test_partition_names_and_values_stay_inside_the_table(spark, target, column):
    values = ["..", ".", "../../x", "/", "a/b", "a\\b", "%2F", " ", "\0", "x" * 200]
    frame = spark.createDataFrame(list(enumerate(values)), ["id", column])
    frame.write.partitionBy(column).parquet(str(target))
    assert {file.parent.parent for file in target.parent.rglob("part-*")} == {target}
    back = spark.read.parquet(str(target))
    assert (back.columns, sorted(back.collect())) == (["id", column], list(enumerate(values)))


def test_a_value_too_long_for_a_name_leaves_the_old_rows(spark, target):
    write_old(spark, target)
    frame = spark.range(1).selectExpr("id", "repeat('x', 5000) AS key")
    with pytest.raises(errors.PySparkException, match="too long"):
        frame.write.parquet(str(target), mode="overwrite", partitionBy="key")
    assert (ids(spark, target), hidden(target.parent)) == (OLD, [])


def test_a_partition_that_is_a_link_is_replaced_and_not_followed(spark, target, tmp_path):
    write_old(spark, target)
    (target / "key=1").rename(tmp_path / "outside")
    (target / "key=1").symlink_to(tmp_path / "outside")
    with pytest.raises(errors.PySparkException, match="not a folder"):
        append_99(spark, target)
    frame = spark.range(1).selectExpr("7L AS id", "1 AS key")
    writer = frame.write.option("partitionOverwriteMode", "dynamic")
    writer.parquet(str(target), mode="overwrite", partitionBy="key")
    assert (ids(spark, target), ids(spark, tmp_path / "outside")) == ([0, 2, 7], [1, 3])
