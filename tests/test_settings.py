"""Settings that programs give out of habit, and variables in SQL text."""

import datetime
import math

import pandas as pd
import pytest

from firesteel.errors import (
    IllegalArgumentException,
    PySparkException,
    UnsupportedOperationException,
)
from firesteel.sql import Row, SparkSession
from firesteel.sql import functions as F


def test_the_legacy_parser_serves_files(spark, tmp_path):
    spark.conf.set("spark.sql.legacy.timeParserPolicy", "legacy")
    (tmp_path / "days.csv").write_text("1/2/2020 noon\n")
    days = spark.read.csv(str(tmp_path / "days.csv"), "day date", dateFormat="MM/dd/yyyy")
    assert days.first().day == datetime.date(2020, 1, 2)
    days.write.csv(str(tmp_path / "weeks"), dateFormat="YYYY-ww-u")
    assert spark.read.text(str(tmp_path / "weeks")).first().value == "2020-01-4"


def test_a_parquet_setting_is_refused_only_for_the_types_that_it_affects(spark, tmp_path):
    plain, dated = str(tmp_path / "plain"), str(tmp_path / "dated")
    instants = spark.sql("SELECT array(timestamp'2024-01-01') AS instants")
    instants.write.parquet(dated)
    spark.conf.set("spark.sql.parquet.int96TimestampConversion", True)
    spark.conf.set("spark.sql.parquet.writeLegacyFormat", True)
    spark.range(3).write.parquet(plain)
    assert spark.read.parquet(plain).count() == 3
    with pytest.raises(UnsupportedOperationException, match=r"`instants`.*int96Timestamp"):
        spark.read.parquet(dated)
    with pytest.raises(UnsupportedOperationException, match=r"`instants`.*writeLegacyFormat"):
        instants.write.parquet(plain, mode="overwrite")


def test_without_arrow_a_pandas_frame_is_read_as_rows(spark):
    spark.conf.set("spark.sql.execution.arrow.pyspark.enabled", False)
    columns = {"n": pd.Series([1], dtype="int32"), "x": [math.nan], "m": [{"a": 1}]}
    frame = spark.createDataFrame(pd.DataFrame(columns))
    assert frame.dtypes == [("n", "bigint"), ("x", "double"), ("m", "map<string,bigint>")]
    assert math.isnan(frame.first().x)


def test_without_arrow_nested_values_reach_pandas_as_they_are_collected(spark):
    spark.conf.set("spark.sql.execution.arrow.pyspark.enabled", False)
    query = "SELECT array(1, NULL) AS a, map('k', array(named_struct('x', 1))) AS m"
    [cells] = spark.sql(query).toPandas().to_dict("records")
    assert cells == {"a": [1, None], "m": {"k": [Row(x=1)]}}


def test_variables_are_replaced_in_statements_and_expressions(spark, monkeypatch):
    monkeypatch.setenv("REGION", "north")
    spark.conf.set("job.name", "day${n}")
    spark.sql("SET hivevar:n=7")
    query = "SELECT '${job.name}', ${hivevar:n} + 1, '${env:REGION}', '${unset}', '${other:x}'"
    assert tuple(spark.sql(query).first()) == ("day7", 8, "north", "", "${other:x}")
    frame = spark.range(9).filter("id = ${n}").selectExpr("id + ${n} AS x")
    assert frame.select(F.expr("x + ${n}")).first()[0] == 21


def test_values_are_never_taken_for_variables(spark):
    assert spark.sql("SELECT {x}", x="${n}").first()[0] == "${n}"
    assert spark.sql("SELECT :x", {"x": "${n}"}).first()[0] == "${n}"
    spark.conf.set("spark.sql.variable.substitute", False)
    assert spark.sql("SELECT '${n}'").first()[0] == "${n}"


def test_a_circle_of_variables_is_refused(spark):
    spark.conf.set("a", "${a}${a}")
    with pytest.raises(IllegalArgumentException, match="Circular"):
        spark.sql("SELECT '${a}'")


def test_running_out_of_memory_names_the_setting():
    spark = SparkSession.builder.config("spark.driver.memory", "1m").getOrCreate()
    try:
        with pytest.raises(PySparkException, match=r"UNABLE_TO_ACQUIRE.*spark\.driver\.memory"):
            spark.range(10**6).collect()
    finally:
        spark.stop()
