"""`DataFrame.observe`, which measures rows while an action passes over them."""

import pytest

from firesteel.errors import AnalysisException, PySparkAssertionError
from firesteel.sql import Observation
from firesteel.sql import functions as F


def test_rows_are_measured_at_their_step_whatever_filters_follow(spark):
    seen = Observation()
    rows = spark.range(100_000).observe(seen, F.sum("id").alias("sum"), F.count("*") + 1)
    assert rows.where("id < 5").join(spark.range(3), "id").count() == 3
    assert seen.get == {"sum": 4_999_950_000, "(count(1) + 1)": 100_001}


def test_measures_are_those_of_the_rows_that_the_action_saw(spark):
    seen = Observation()
    rows = spark.range(5).select(F.expr("uuid()").alias("u")).observe(seen, F.max("u").alias("u"))
    first = max(row.u for row in rows.collect())
    rows.collect()
    assert seen.get == {"u": first}


def test_a_write_that_replaces_its_input_measures_the_old_rows(spark, tmp_path):
    path, seen = str(tmp_path / "numbers"), Observation("read")
    spark.range(10).write.parquet(path)
    rows = spark.read.parquet(path).observe(seen, F.count("id").alias("rows"))
    rows.where("id < 3").write.mode("overwrite").parquet(path)
    assert seen.get == {"rows": 10}


def test_a_failed_action_leaves_no_measures(spark):
    seen = Observation()
    rows = spark.range(50_000).observe(seen, F.count("id").alias("rows"))
    with pytest.raises(Exception, match="DIVIDE_BY_ZERO"):
        rows.select(1 / F.col("id")).collect()
    assert seen.get == {"rows": 50_000}


def test_a_frame_that_is_read_twice_is_measured_once(spark):
    seen = Observation()
    rows = spark.range(4).observe(seen, F.count("id").alias("rows"))
    assert rows.union(rows).count() == 8
    assert seen.get == {"rows": 4}


@pytest.mark.parametrize("metric", ["id", "count(distinct id)", "rank() over (order by id)"])
def test_only_plain_aggregates_can_be_observed(spark, metric):
    with pytest.raises(AnalysisException, match="INVALID_OBSERVED_METRICS"):
        spark.range(3).observe(Observation(), F.expr(metric))


def test_an_observation_serves_once(spark):
    seen = Observation()
    spark.range(3).observe(seen, F.count("*"))
    with pytest.raises(PySparkAssertionError, match="REUSE_OBSERVATION"):
        spark.range(3).observe(seen, F.count("*"))
