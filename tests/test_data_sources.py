"""Data sources that are written in Python."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest

from firesteel import TaskContext
from firesteel.errors import AnalysisException, PythonException
from firesteel.sql import Row
from firesteel.sql import datasource as ds

pytestmark = pytest.mark.usefixtures("placement")

PUSHDOWN = "spark.sql.python.filterPushdown.enabled"


def reader_of(spark, schema, read, **methods):
    """A reader of a source with this schema, whose reader has these methods and `options`."""

    class Made(ds.DataSource):
        def schema(self):
            return schema

        def reader(self, schema):
            members = {"read": read, "options": self.options, "pushed": None, **methods}
            return type("Reader", (ds.DataSourceReader,), members)()

    spark.dataSource.register(Made)
    return spark.read.format("made")


def failure(frame):
    with pytest.raises(PythonException) as caught:
        frame.collect()
    return str(caught.value)


def test_each_partition_is_read_by_its_own_task(spark):
    def read(self, partition):
        yield from ((partition.value, n, TaskContext.get().partitionId()) for n in range(2))

    def partitions(self):
        return [ds.InputPartition(name) for name in "abc"]

    frame = reader_of(spark, "name string, n int, task int", read, partitions=partitions).load()
    assert frame.collect() == [(name, n, task) for task, name in enumerate("abc") for n in (0, 1)]
    assert frame.rdd.getNumPartitions() == 3
    assert frame.join(frame, "name").count() == 12


def test_options_are_text_under_keys_of_any_case(spark):
    def read(self, partition):
        yield self.options["FLAG"], self.options.get("Path"), self.options.get("paths")

    def load(path):
        schema = "flag string, path string, paths string"
        return reader_of(spark, "unused int", read).schema(schema).load(path, Flag=True).collect()

    assert load("x") == [("true", "x", None)]
    assert load(["x", "y"]) == [("true", None, '["x","y"]')]


def test_records_are_tuples_rows_or_batches(spark):
    def load(*records):
        return reader_of(spark, "a int, b string", lambda self, partition: iter(records)).load()

    assert load((1, "x"), [2, 3], Row(b="z", a=None)).collect() == [(1, "x"), (2, "3"), (None, "z")]
    batch = pa.record_batch({"a": pa.array([1], pa.int32()), "b": ["x"]})
    assert load(batch, batch).collect() == [(1, "x")] * 2
    assert load().collect() == []
    for wrong in [(1,), Row(a=1, c=2), pa.record_batch({"a": [1], "b": ["x"]})]:
        assert "DATA_SOURCE_RETURN_SCHEMA_MISMATCH" in failure(load(wrong))
    assert "DATA_SOURCE_INVALID_RETURN_TYPE" in failure(load({"a": 1, "b": "x"}))


def test_a_failure_before_the_tasks_is_an_analysis_error(spark):
    class Bare(ds.DataSource):
        pass

    spark.dataSource.register(Bare)
    with pytest.raises(AnalysisException, match="Failed to create Python data source instance"):
        spark.read.format("Bare").load()
    frame = spark.read.format("Bare").schema("a int").load()
    with pytest.raises(AnalysisException, match="Failed to initialize Python data source reader"):
        frame.collect()
    with pytest.raises(AnalysisException, match="Failed to initialize Python data source writer"):
        spark.range(1).write.format("Bare").mode("append").save()
    spark.conf.set(PUSHDOWN, "false")
    pushing = reader_of(spark, "a int", lambda *_: iter([]), pushFilters=lambda *_: [])
    with pytest.raises(AnalysisException, match="DATA_SOURCE_PUSHDOWN_DISABLED"):
        pushing.load().collect()


def test_a_built_in_name_is_refused(spark):
    with pytest.raises(AnalysisException, match="DATA_SOURCE_ALREADY_EXISTS"):
        spark.dataSource.register(type("json", (ds.DataSource,), {}))


def test_filters_are_offered_as_spark_offers_them(spark):
    def push(self, filters):
        self.pushed = filters
        return []

    def read(self, partition):
        yield 1, repr(self.pushed), None, None, None, None

    spark.conf.set(PUSHDOWN, "true")
    schema = "a int, s string, b boolean, d date, n struct<x:double>, m decimal(5,2)"
    reader = reader_of(spark, schema, read, pushFilters=push)
    a, s, b, d, x, m = ("a",), ("s",), ("b",), ("d",), ("n", "x"), ("m",)
    for condition, filters in {
        "a <> 1": [ds.IsNotNull(a), ds.Not(ds.EqualTo(a, 1))],
        "NOT (3 < a)": [ds.IsNotNull(a), ds.LessThanOrEqual(a, 3)],
        "a IN (1, 2) AND s IS NULL": [ds.In(a, [1, 2]), ds.IsNull(s)],
        "NOT (a <=> 2)": [ds.Not(ds.EqualNullSafe(a, 2))],
        "b": [ds.IsNotNull(b), ds.EqualTo(b, True)],
        "s LIKE 'x%' AND s LIKE '%y' AND contains(s, 'z')": [
            ds.IsNotNull(s),
            ds.StringStartsWith(s, "x"),
            ds.StringEndsWith(s, "y"),
            ds.StringContains(s, "z"),
        ],
        "n.x >= 1": [ds.IsNotNull(x), ds.GreaterThanOrEqual(x, 1.0)],
        "d < '2020-01-01'": [ds.IsNotNull(d), ds.LessThan(d, dt.date(2020, 1, 1))],
        "m > 1.5": [ds.IsNotNull(m), ds.GreaterThan(m, Decimal("1.50"))],
        "a = 1 OR a = 2": None,
    }.items():
        assert reader.load().where(condition).first().s == repr(filters), condition


def test_the_query_applies_the_filters_that_the_reader_returns(spark):
    def push(self, filters):
        self.pushed = [each.value for each in filters if isinstance(each, ds.GreaterThan)]
        return [each for each in filters if not isinstance(each, ds.GreaterThan)]

    def partitions(self):
        return [ds.InputPartition(n) for n in range(max(self.pushed or [-1]) + 1, 6)]

    def read(self, partition):
        yield (partition.value,)

    spark.conf.set(PUSHDOWN, "true")
    reader = reader_of(spark, "n int", read, pushFilters=push, partitions=partitions)
    assert reader.load().where("n > 1 AND n < 5 AND n % 2 = 0").collect() == [(2,), (4,)]
    inventing = reader_of(spark, "n int", read, pushFilters=lambda *_: [ds.IsNull(("n",))])
    with pytest.raises(AnalysisException, match="DATA_SOURCE_EXTRANEOUS_FILTERS"):
        inventing.load().where("n > 1").collect()


def writer_of(spark, base=ds.DataSourceWriter):
    """A writer of three partitions, to a source that notes at `path` how the write ended."""

    @dataclass
    class Written(ds.WriterCommitMessage):
        records: list

    class Writer(base):
        def __init__(self, options, overwrite):
            self.options, self.overwrite = options, overwrite

        def write(self, iterator):
            records = [it.to_pydict() if isinstance(it, pa.RecordBatch) else it for it in iterator]
            if self.options.get("fail") == "write" and records == [Row(id=1)]:
                raise OSError("disk full")
            return Written(records)

        def note(self, ending, messages):
            seen = [message and message.records for message in messages]
            Path(self.options["path"]).write_text(f"{ending} {self.overwrite} {seen}")

        def commit(self, messages):
            if self.options.get("fail") == "commit":
                raise OSError("no lock")
            self.note("commit", messages)

        def abort(self, messages):
            self.note("abort", messages)

    class Notes(ds.DataSource):
        def writer(self, schema, overwrite):
            return Writer(self.options, overwrite)

    spark.dataSource.register(Notes)
    return spark.range(0, 2, 1, 3).write.format("notes")


def test_commit_gets_a_message_from_every_partition(spark, tmp_path):
    note = tmp_path / "note"
    writer_of(spark).mode("append").save(str(note))
    assert note.read_text() == "commit False [[], [Row(id=0)], [Row(id=1)]]"
    writer_of(spark, ds.DataSourceArrowWriter).mode("overwrite").save(str(note))
    assert note.read_text() == "commit True [[], [{'id': [0]}], [{'id': [1]}]]"


def test_a_failed_write_or_commit_is_aborted(spark, tmp_path):
    note = tmp_path / "note"
    with pytest.raises(PythonException, match="disk full"):
        writer_of(spark).mode("append").save(str(note), fail="write")
    assert note.read_text().startswith("abort False")
    assert note.read_text().endswith(", None]")
    with pytest.raises(AnalysisException, match="no lock"):
        writer_of(spark).mode("append").save(str(note), fail="commit")
    assert note.read_text() == "abort False [[], [Row(id=0)], [Row(id=1)]]"


def test_a_write_must_append_or_overwrite(spark):
    with pytest.raises(AnalysisException, match="UNSUPPORTED_DATA_SOURCE_SAVE_MODE"):
        writer_of(spark).save()
