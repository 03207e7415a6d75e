"""`DataFrame.zip` and `DataFrame.nearestByJoin`."""

import pytest

from firesteel.errors import AnalysisException
from firesteel.sql import functions as F


def test_zip_sets_two_projections_of_the_same_rows_side_by_side(spark):
    rows = spark.range(4).where("id > 1")
    left = rows.select((F.col("id") + 1).alias("x")).withColumn("y", F.col("x") * 2)
    right = spark.range(4).where("id > 1").withColumn("z", -F.col("id"))
    both = left.zip(right)
    assert both.columns == ["x", "y", "id", "z"]
    assert both.collect() == [(3, 6, 2, -2), (4, 8, 3, -3)]
    assert both.select(left.y, right.z).first() == (6, -2)
    assert rows.zip(rows).collect() == [(2, 2), (3, 3)]


def test_zip_refuses_frames_of_other_rows(spark):
    rows = spark.range(3)
    with pytest.raises(AnalysisException, match="ZIP_PLANS_NOT_MERGEABLE"):
        rows.zip(rows.where("id > 0"))


def test_nearest_rows_are_found_for_each_row_even_if_it_repeats(spark):
    asked = spark.createDataFrame([(12,), (12,), (None,)], "n int")
    tens = spark.range(0, 50_000, 10)
    found = asked.nearestByJoin(tens, F.abs(asked.n - tens.id), 2, "exact", "distance")
    assert sorted(found.collect()) == [(12, 10), (12, 10), (12, 20), (12, 20)]
    kept = asked.nearestByJoin(tens, asked.n + tens.id, 1, "approx", "similarity", joinType="left")
    assert dict(kept.select(asked.n, tens.id).collect()) == {12: 49_990, None: None}


@pytest.mark.parametrize(
    ("arguments", "condition"),
    [
        ((0, "exact", "distance"), "NUM_RESULTS_OUT_OF_RANGE"),
        ((1, "rough", "distance"), "UNSUPPORTED_MODE"),
        ((1, "exact", "up"), "UNSUPPORTED_DIRECTION"),
    ],
)
def test_nearest_join_refuses_unknown_arguments(spark, arguments, condition):
    with pytest.raises(AnalysisException, match=condition):
        spark.range(1).nearestByJoin(spark.range(1), F.lit(1), *arguments)
