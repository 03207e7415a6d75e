"""Which files a path stands for, in what order, and the columns that their folders give."""

import datetime as dt
import os

import pytest

from firesteel import errors


@pytest.fixture
def tree(saved, tmp_path):
    """A function that makes files which each hold their own name, and gives their root."""

    def make(*names):
        for name in names:
            saved(f"{name}\n", name)
        return tmp_path

    return make


def names_in(frame):
    return sorted(row[0] for row in frame.collect())


def test_a_folder_gives_its_own_visible_files(spark, tree):
    root = tree("a.csv", "b.txt", "_SUCCESS", ".a.csv.crc", "deeper/c.csv", "_old/d.csv")
    assert names_in(spark.read.csv(str(root))) == ["a.csv", "b.txt"]
    frame = spark.read.csv(str(root), recursiveFileLookup=True, pathGlobFilter="*.csv")
    assert names_in(frame) == ["a.csv", "deeper/c.csv"]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("*.csv", ["a1.csv", "a2.csv", "b1.csv"]),
        ("a?.csv", ["a1.csv", "a2.csv"]),
        ("[^a]1.csv", ["b1.csv"]),
        ("{a2,b{1,2}}.csv", ["a2.csv", "b1.csv"]),
        ("d*", ["dir/x[1].csv"]),
        ("dir/x\\[1\\].csv", ["dir/x[1].csv"]),
        ("dir/x[1].csv", ["dir/x[1].csv"]),
    ],
)
def test_a_glob_gives_what_it_matches(spark, tree, pattern, names):
    root = tree("a1.csv", "a2.csv", "b1.csv", "_b.csv", "dir/x[1].csv")
    assert names_in(spark.read.csv(f"{root}/{pattern}")) == names


def test_paths_may_be_several_relative_or_urls(spark, tree, monkeypatch):
    root = tree("a b", "c", "d")
    monkeypatch.chdir(root)
    frame = spark.read.csv([f"file://{root}/a b", f"file:{root}/c", "nowhere/../d"])
    monkeypatch.chdir("/")
    assert names_in(frame) == ["a b", "c", "d"]


def test_larger_files_come_first(spark, tree):
    root = tree("a", "bbb", "cc")
    assert spark.read.csv(str(root)).collect() == [("bbb",), ("cc",), ("a",)]


def test_what_is_not_there_is_named(spark, tmp_path):
    for path in (f"{tmp_path}/missing", f"{tmp_path}/*.csv"):
        with pytest.raises(errors.AnalysisException) as caught:
            spark.read.csv(path)
        assert caught.value.getCondition() == "PATH_NOT_FOUND"
        assert caught.value.getMessageParameters() == {"path": f"file:{path}"}
    with pytest.raises(errors.AnalysisException, match=r"UNABLE_TO_INFER_SCHEMA.*Parquet"):
        spark.read.parquet(str(tmp_path))
    assert spark.read.json(str(tmp_path), "a int").collect() == []
    with pytest.raises(errors.UnsupportedOperationException, match="s3a:"):
        spark.read.csv("s3a://bucket/key")


def test_a_file_that_has_gone_is_named(spark, saved):
    path = saved("1\n", "brief.csv")
    frame = spark.read.csv(path)
    os.remove(path)
    with pytest.raises(errors.PySparkException, match=r"FILE_NOT_EXIST.*brief\.csv"):
        frame.collect()


@pytest.mark.parametrize(
    ("folders", "inferred", "values"),
    [
        (["007", "__HIVE_DEFAULT_PARTITION__"], "int", {7, None}),
        (["1", "2.5"], "double", {1.0, 2.5}),
        (["3000000000", "1.5"], "string", {"3000000000", "1.5"}),
        (["true", "x%2Fy", "1%"], "string", {"true", "x/y", "1%"}),
        (["2024-01-05"], "date", {dt.date(2024, 1, 5)}),
        (["2024-01-05 10%3A00%3A00"], "timestamp", {dt.datetime(2024, 1, 5, 10)}),
        (["__HIVE_DEFAULT_PARTITION__"], "void", {None}),
    ],
)
def test_folders_give_a_column_of_an_inferred_type(spark, tree, folders, inferred, values):
    frame = spark.read.csv(str(tree(*(f"key={folder}/f" for folder in folders))))
    assert frame.dtypes == [("_c0", "string"), ("key", inferred)]
    assert {row.key for row in frame.collect()} == values


def test_a_schema_types_a_partition_column_which_comes_last(spark, tree):
    frame = spark.read.csv(str(tree("a=01/f")), "a string, name string")
    assert [row.asDict() for row in frame.collect()] == [{"name": "a=01/f", "a": "01"}]
    with pytest.raises(errors.PySparkException, match="INVALID_PARTITION_VALUE"):
        spark.read.csv(str(tree("a=x/f")), "name string, a int").collect()


def test_a_folder_overrides_a_stored_column_in_its_place(spark, saved, tmp_path):
    saved("key,other\nstored,x\n", "key=1/f")
    frame = spark.read.csv(str(tmp_path), header=True)
    assert (frame.dtypes[0], frame.collect()) == (("key", "int"), [(1, "x")])


def test_only_folders_below_the_path_or_the_base_path_count(spark, tree):
    root = tree("a=1/b=2/f", "a=3/b=4/f")
    assert spark.read.csv(f"{root}/a=1").columns == ["_c0", "b"]
    assert spark.read.csv(f"{root}/a=*/b=*").columns == ["_c0"]
    based = spark.read.option("basePath", str(root)).csv(f"{root}/a=3")
    assert based.select("b", "a").collect() == [(4, 3)]


def test_a_filter_on_a_partition_column_opens_no_other_file(spark, tree):
    root = tree("a=1/f", "a=2/f")
    frame = spark.read.csv(str(root))
    os.remove(root / "a=1/f")
    assert frame.where("a > 1").collect() == [("a=2/f", 2)]


@pytest.mark.parametrize(
    ("names", "condition"),
    [
        (["a=1/f", "b=1/f"], "CONFLICTING_PARTITION_COLUMN_NAMES"),
        (["a=1/f", "a=1/b=2/f"], "CONFLICTING_PARTITION_COLUMN_NAMES"),
        (["x/a=1/f", "y/a=2/f"], "CONFLICTING_DIRECTORY_STRUCTURES"),
        (["a=/f"], "EMPTY_PARTITION_COLUMN_VALUE"),
    ],
)
def test_folders_that_disagree_are_refused(spark, tree, names, condition):
    with pytest.raises(errors.PySparkException, match=condition):
        spark.read.csv(str(tree(*names)))


def test_folder_values_stay_text_when_inference_is_off(spark, saved, tmp_path):
    saved("x\n", "month=01/a.txt")
    spark.conf.set("spark.sql.sources.partitionColumnTypeInference.enabled", False)
    assert spark.read.text(str(tmp_path)).collect() == [("x", "01")]


def test_partitions_under_a_stray_folder_can_be_ignored(spark, saved, tmp_path):
    saved("x\n", "key=1/a.txt")
    saved("y\n", "backup/key=1/a.txt")
    reader = spark.read.option("ignoreInvalidPartitionPaths", True)
    assert reader.text(str(tmp_path)).collect() == [("x", 1)]
