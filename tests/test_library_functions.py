"""The Python forms of the JSON, CSV and time window functions, and their work on many rows."""

import json
import random
from datetime import datetime

import pytest

from firesteel.sql import functions as F
from firesteel.sql import types as T

SCHEMA = T.StructType(
    [T.StructField("a b", T.ArrayType(T.LongType()), False), T.StructField("c", T.StringType())]
)


@pytest.mark.parametrize("schema", [SCHEMA, SCHEMA.json(), "`a b` array<long>, c string"])
def test_from_json_takes_a_schema_in_any_form(spark, schema):
    frame = spark.createDataFrame([('{"a b": [1], c: "x"}',)], ["j"])
    [[value]] = frame.select(F.from_json("j", schema, {"allowUnquotedFieldNames": True})).collect()
    assert value.asDict() == {"a b": [1], "c": "x"}


def test_text_survives_json_and_csv(spark):
    generator = random.Random(4)
    texts = ["".join(generator.choices('ab,"\\\n{é', k=9)).strip() for _ in range(500)]
    row = F.struct("n", "s")
    frame = spark.createDataFrame(list(enumerate(texts)), "n int, s string").select(
        F.to_json(row, {"pretty": "true"}),
        F.get_json_object(F.to_json(row), "$.s"),
        F.from_json(F.to_json(row), "n int, s string")["s"],
        F.from_csv(F.to_csv(row), "n int, s string")["s"],
    )
    found = [(json.loads(document)["s"], *others) for document, *others in frame.collect()]
    assert found == [(text,) * 4 for text in texts]


@pytest.mark.parametrize("count", [600, 1000, 2000, 3000])
def test_approximate_counts_are_close_past_linear_counting(spark, count):
    [[estimate]] = spark.range(count).select(F.approx_count_distinct("id")).collect()
    assert estimate == pytest.approx(count, rel=0.1)


def test_aggregates_merge_the_parts_of_a_large_input(spark):
    frame = spark.range(1, 60_001).groupBy((F.col("id") % 2).alias("odd"))
    rows = frame.agg(
        F.mode(F.least("id", F.lit(9))),
        F.bit_or("id"),
        F.product(F.when(F.col("id") < 6, F.col("id"))),
        F.percentile(F.col("id") % 4, 0.25, F.col("id") % 4),
    )
    assert sorted(map(tuple, rows.collect())) == [
        (0, 9, 65534, 8.0, 2.0),
        (1, 9, 65535, 15.0, 2.5),
    ]


def test_rows_are_grouped_by_each_sliding_window_that_holds_them(spark):
    times = [(datetime(2024, 1, 1, 0, minute),) for minute in (1, 6)] + [(None,)]
    frame = spark.createDataFrame(times, "t timestamp_ntz")
    window = F.window("t", "10 minutes", "5 minutes")
    counts = frame.groupBy(window.alias("w")).count().orderBy("w.start")
    assert [(row.w.end.minute, row["count"]) for row in counts.collect()] == [
        (5, 1),
        (10, 2),
        (15, 1),
    ]
    assert frame.withColumn("w", window).count() == 4
