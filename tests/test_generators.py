"""Generators, `spark.tvf`, lateral joins and outer columns, through DataFrames."""

import random

import pytest

from firesteel.errors import AnalysisException
from firesteel.sql import functions as F


def tuples(frame):
    return [tuple(row) for row in frame.collect()]


@pytest.fixture
def baskets(spark):
    return spark.createDataFrame([(1, [5, 6]), (2, []), (3, [7])], "id int, items array<int>")


@pytest.mark.parametrize("outer", [False, True])
def test_lists_of_any_length_are_unnested_in_order(spark, outer):
    generator = random.Random(3)
    lengths = [generator.choice([None, 0, 1, 3, 700]) for _ in range(60)] + [17_000, 0]
    rows = [
        (n, None if size is None else list(range(n, n + size))) for n, size in enumerate(lengths)
    ]
    frame = spark.createDataFrame(rows, "n int, items array<int>").where("n % 7 != 3")
    explode = F.posexplode_outer if outer else F.posexplode
    padding = [(None, None)] if outer else []
    expected = [
        (n, *entry)
        for n, items in rows
        if n % 7 != 3
        for entry in list(enumerate(items or [])) or padding
    ]
    assert tuples(frame.select("n", explode("items"))) == expected


def test_with_column_can_replace_the_exploded_column(baskets):
    assert tuples(baskets.withColumn("items", F.explode("items"))) == [(1, 5), (1, 6), (3, 7)]


def test_several_aliases_name_a_generators_columns(baskets):
    assert baskets.select(F.posexplode("items").alias("at", "item")).columns == ["at", "item"]


def test_a_filter_on_passed_columns_runs_before_the_generator(baskets, capsys):
    baskets.select("id", F.explode("items")).where("id > 1").explain()
    plan = capsys.readouterr().out
    assert plan.index("Generate") < plan.index("> 1")


def test_a_table_function_reads_the_left_row_of_a_lateral_join(spark, baskets):
    items = spark.tvf.explode(F.col("items").outer()).toDF("item")
    joined = baskets.lateralJoin(items, F.lit(True), "left").select("id", "item")
    assert tuples(joined) == [(1, 5), (1, 6), (2, None), (3, 7)]


def test_a_subquery_reads_an_outer_column(spark, baskets):
    below = spark.sql("VALUES 0, 1, 2").where(F.col("col1") < F.col("id").outer())
    below = below.select(F.count("*"))
    assert sorted(tuples(baskets.select("id", below.scalar()))) == [(1, 1), (2, 2), (3, 3)]


@pytest.mark.parametrize("use", [lambda f: f.collect(), lambda f: f.schema, lambda f: f.count()])
def test_an_outer_column_without_an_outer_query_fails_when_used(spark, use):
    frame = spark.range(1).select(F.col("absent").outer())
    with pytest.raises(AnalysisException, match="UNRESOLVED_COLUMN"):
        use(frame)


def test_a_lateral_join_is_inner_or_left(baskets):
    with pytest.raises(AnalysisException, match="UNSUPPORTED_JOIN_TYPE"):
        baskets.lateralJoin(baskets, how="right")
