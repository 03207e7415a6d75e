"""What a query can learn about its files, and the options that choose or forgive files."""

import datetime as dt
import gzip
import os
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from firesteel import errors
from firesteel.sql import Window
from firesteel.sql import functions as F

CHANGED = dt.datetime(2024, 5, 6, 7, 8, 9, 123_000)
NAME = F.input_file_name()


@pytest.fixture
def folder(saved, tmp_path):
    for name, text in [("a b.csv", "1\n2\n"), ("c.csv", "3\n")]:
        os.utime(saved(text, f"in/{name}"), (0, CHANGED.timestamp() + 0.0005))
    return tmp_path / "in"


@pytest.fixture
def frame(spark, folder):
    return spark.read.csv(str(folder), "id int")


def test_metadata_is_hidden_until_it_is_named(frame, folder):
    assert frame.where("_metadata.file_size = 2").select("*").collect() == [(3,)]
    first = frame.select("_metadata").first()[0]
    assert first.asDict() == {
        "file_path": f"file:{folder}/a%20b.csv",
        "file_name": "a%20b.csv",
        "file_size": 4,
        "file_block_start": 0,
        "file_block_length": 4,
        "file_modification_time": CHANGED,
    }
    fields = frame.select("_metadata.*")
    assert (fields.columns, fields.first()) == (list(first.asDict()), first)
    assert not any(field.nullable for field in fields.schema)
    assert frame.inputFiles() == [f"file://{folder}/a%20b.csv", f"file://{folder}/c.csv"]


@pytest.mark.parametrize(
    "step",
    [
        lambda frame: frame.selectExpr("id + 0 AS id").where("id > 0"),
        lambda frame: frame.orderBy("id").limit(5).repartition(2),
        lambda frame: frame.withColumn("n", F.rank().over(Window.orderBy("id"))),
        lambda frame: frame.select("id", F.explode(F.array("id"))),
        lambda frame: frame.join(frame.sparkSession.range(9), "id"),
        lambda frame: frame.lateralJoin(frame.sparkSession.range(1).select(F.col("id").alias("n"))),
        lambda frame: frame.alias("t").where("t._metadata.file_size > 0"),
    ],
)
def test_metadata_is_reached_through_steps_that_keep_rows(frame, step):
    found = step(frame).select("id", "_metadata.file_size", frame["_metadata"].file_name)
    assert sorted(found.collect()) == [(1, 4, "a%20b.csv"), (2, 4, "a%20b.csv"), (3, 2, "c.csv")]
    assert found.columns[:2] == ["id", "file_size"]


def test_metadata_in_every_clause_of_sql(spark, folder):
    rows = spark.sql(
        f"""SELECT _metadata.file_name, count(*) FROM csv.`{folder}` WHERE _metadata.file_size > 0
            GROUP BY _metadata.file_name HAVING max(_metadata.file_size) < 9
            ORDER BY _metadata.file_name DESC"""
    )
    assert rows.collect() == [("c.csv", 1), ("a%20b.csv", 2)]


def test_each_side_of_a_join_has_its_own_metadata(spark, frame, saved):
    other = spark.read.csv(saved("1\n", "other.csv"), "key int")
    joined = frame.alias("l").join(other.alias("r"), F.expr("id = key"), "left").where("id < 3")
    names = joined.select("l._metadata.file_name", other.metadataColumn("_metadata").file_name)
    assert names.orderBy("id").collect() == [("a%20b.csv", "other.csv"), ("a%20b.csv", None)]
    with pytest.raises(errors.AnalysisException, match="AMBIGUOUS_REFERENCE"):
        joined.select("_metadata")
    with pytest.raises(errors.AnalysisException, match="MULTI_SOURCES_UNSUPPORTED"):
        joined.select(NAME)


def test_groups_unions_and_other_sources_have_no_metadata(spark, frame):
    for rows in [frame.groupBy("id").count(), frame.union(frame), spark.range(1)]:
        with pytest.raises(errors.AnalysisException, match="UNRESOLVED_COLUMN"):
            rows.select("_metadata")


def test_a_stored_column_keeps_the_name_metadata(spark, folder):
    frame = spark.read.csv(str(folder / "c.csv"), "_metadata string")
    both = frame.select("_metadata", frame.metadataColumn("_metadata"))
    assert both.columns == ["_metadata", "__metadata"]
    assert (both.first()[0], both.first()[1].file_name) == ("3", "c.csv")


def test_row_index_counts_across_row_groups_splits_and_filters(spark, tmp_path):
    pq.write_table(pa.table({"id": range(30_000)}), tmp_path / "rows", row_group_size=9000)
    spark.conf.set("spark.sql.files.maxPartitionBytes", 50_000)
    frame = spark.read.parquet(str(tmp_path / "rows")).where("id % 7000 = 1")
    assert sorted(frame.select("id", "_metadata.row_index").collect()) == [
        (row, row) for row in range(1, 30_000, 7000)
    ]


def test_input_file_functions_follow_rows_until_a_shuffle(spark, frame, folder):
    first, second = f"file://{folder}/a%20b.csv", f"file://{folder}/c.csv"
    facts = NAME, F.input_file_block_start(), F.input_file_block_length()
    assert frame.select(*facts).collect() == [(first, 0, 4), (first, 0, 4), (second, 0, 2)]
    assert frame.select(*facts).dtypes[0] == ("input_file_name()", "string")
    assert sorted(frame.groupBy(NAME).count().collect()) == [(first, 2), (second, 1)]
    united = frame.where(NAME.endswith("c.csv")).union(spark.range(1)).withColumn("file", NAME)
    assert united.collect() == [(3, second), (0, "")]
    assert frame.repartition(2).select(*facts).first() == ("", -1, -1)
    shared = f"WITH t AS (FROM csv.`{folder}`) SELECT input_file_name() FROM t WHERE _c0 = 3"
    assert spark.sql(shared).collect() == [(second,)]


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ({"modifiedAfter": "2024-05-06T07:08:10"}, [4]),
        ({"modifiedBefore": "2024-05-06T07:08:10"}, [1, 2, 3]),
        ({"modifiedBefore": "2024-05-06T07:08:10", "timeZone": "Europe/Paris"}, []),
        ({"modifiedAfter": "2024-01-01", "modifiedBefore": "2024-06-01"}, [1, 2, 3]),
    ],
)
def test_files_are_chosen_by_their_time(spark, folder, options, ids):
    (folder / "new.csv").write_text("4\n")
    rows = spark.read.options(**options).csv(str(folder), "id int").collect()
    assert sorted(row.id for row in rows) == ids


def test_a_time_that_is_none_is_refused(spark, folder):
    with pytest.raises(errors.AnalysisException, match="modifiedAfter"):
        spark.read.csv(str(folder), modifiedAfter="soon")


@pytest.mark.parametrize("form", ["parquet", "csv", "json"])
def test_missing_files_are_ignored_only_on_request(spark, tmp_path, form):
    spark.range(0, 4, 1, 2).write.save(str(tmp_path / "t"), form)
    read = lambda **options: spark.read.load(str(tmp_path / "t"), form, "id long", **options)  # noqa: E731
    strict = read(ignoreCorruptFiles=True)
    spark.conf.set("spark.sql.files.ignoreMissingFiles", True)
    lenient = read()
    next((tmp_path / "t").glob("part-00000*")).unlink()
    assert lenient.collect() == [(2,), (3,)]
    with pytest.raises(errors.PySparkException, match="FILE_NOT_EXIST"):
        strict.collect()


@pytest.mark.parametrize(("form", "name"), [("parquet", "a.parquet"), ("json", "a.json.gz")])
def test_corrupt_files_are_ignored_only_on_request(spark, tmp_path, form, name):
    spark.range(3).coalesce(1).write.save(str(tmp_path / "t"), form)
    (tmp_path / "t" / name).write_bytes(b"damaged beyond all reading")
    frame = spark.read.load(str(tmp_path / "t"), form, ignoreCorruptFiles=True)
    assert frame.join(spark.range(2), "id").count() == 2
    assert frame.where("id > 0").collect() == [(1,), (2,)]
    with pytest.raises(errors.PySparkException, match="FAILED_READ_FILE"):
        spark.read.load(str(tmp_path / "t"), form).collect()


def test_a_bad_record_does_not_make_its_file_corrupt(spark, saved):
    path = saved(gzip.compress(b"1\nx\n"), "a.csv.gz")
    reader = spark.read.options(ignoreCorruptFiles=True, mode="FAILFAST")
    with pytest.raises(errors.PySparkException, match="MALFORMED_RECORD"):
        reader.csv(path, "id int").collect()


@pytest.mark.parametrize(
    "condition",
    ["year(day) = 2024", "day > '2024-01-01' AND id >= 0", "string(day) LIKE '%-02'"],
)
def test_files_that_a_filter_on_folders_rejects_are_never_opened(spark, tmp_path, condition):
    days = "array(date'2023-12-31', date'2024-01-02', NULL)[int(id)] AS day"
    spark.range(3).selectExpr("id", days).write.parquet(str(tmp_path / "t"), partitionBy="day")
    frame = spark.read.parquet(str(tmp_path / "t"))
    for other in ["2023-12-31", "__HIVE_DEFAULT_PARTITION__"]:
        shutil.rmtree(tmp_path / "t" / f"day={other}")
    assert frame.where(condition).join(spark.range(3), "id").select("id").collect() == [(1,)]
