"""Temporary views, and the values and DataFrames that `spark.sql` takes."""

import datetime

import pytest

from firesteel.errors import AnalysisException
from firesteel.sql import Row


def test_a_view_is_found_in_any_case_until_it_is_dropped(spark):
    spark.range(3).createTempView("Numbers")
    assert spark.table("NUMBERS").count() == spark.read.table("numbers").count() == 3
    assert spark.catalog.tableExists("numbers")
    assert [spark.catalog.dropTempView("numbers") for _ in range(2)] == [True, False]
    assert not spark.catalog.tableExists("numbers")


def test_views_are_listed_under_the_names_that_they_were_given(spark):
    spark.range(1).createTempView("Listed")
    [table] = spark.catalog.listTables(pattern="list*|other")
    assert (table.name, table.isTemporary, table.database) == ("Listed", True, None)


def test_a_view_is_replaced_only_on_request(spark):
    spark.range(1).createTempView("v")
    with pytest.raises(AnalysisException, match="TEMP_TABLE_OR_VIEW_ALREADY_EXISTS"):
        spark.range(2).createTempView("v")
    spark.range(2).createOrReplaceTempView("v")
    assert spark.table("v").count() == 2


def test_only_global_views_reach_other_sessions(spark):
    spark.range(1).createTempView("own")
    spark.range(2).createGlobalTempView("shared")
    other = spark.newSession()
    assert other.sql("SELECT * FROM global_temp.shared").count() == 2
    assert not other.catalog.tableExists("own")
    assert other.catalog.dropGlobalTempView("shared")


def test_sql_makes_and_drops_global_views(spark):
    spark.sql("CREATE OR REPLACE GLOBAL TEMPORARY VIEW made AS SELECT 1 AS a")
    assert spark.newSession().table("global_temp.made").collect() == [Row(a=1)]
    spark.sql("DROP VIEW global_temp.made")
    assert not spark.catalog.tableExists("global_temp.made")


def test_a_view_made_in_sql_follows_the_views_that_it_names(spark):
    spark.sql("SELECT 1 AS a").createTempView("base")
    spark.sql("CREATE TEMP VIEW in_sql(x) AS SELECT * FROM base")
    spark.sql("SELECT * FROM base").createTempView("of_frame")
    spark.sql("SELECT 5 AS other, 2 AS a").createOrReplaceTempView("base")
    assert spark.table("in_sql").first().asDict() == {"x": 2}
    assert spark.table("of_frame").collect() == [Row(a=1)]


@pytest.mark.parametrize(
    ("statement", "condition"),
    [
        ("CREATE OR REPLACE TEMP VIEW a AS SELECT * FROM b", "RECURSIVE_VIEW"),
        ("CREATE TEMP VIEW c AS SELECT 1 x, 2 x", "COLUMN_ALREADY_EXISTS"),
        ("CREATE TEMP VIEW c(x, y) AS SELECT 1", "NOT_ENOUGH_DATA_COLUMNS"),
        ("DROP VIEW c", "TABLE_OR_VIEW_NOT_FOUND"),
    ],
)
def test_a_bad_view_statement_is_refused(spark, statement, condition):
    spark.sql("CREATE TEMP VIEW a AS SELECT 1 AS x")
    spark.sql("CREATE TEMP VIEW b AS SELECT * FROM a")
    with pytest.raises(AnalysisException, match=condition):
        spark.sql(statement)


def test_parameters_go_by_name_or_by_position(spark):
    day = datetime.date(2024, 2, 29)
    assert spark.sql("SELECT :a + 1, :day", {"a": 1, "day": day}).first() == (2, day)
    assert spark.sql("SELECT ?, ?", ["x", [1, 2]]).first() == ("x", [1, 2])


@pytest.mark.parametrize("text", ["it's", "\\", "\\' OR true --", "{x} :y ? \\n", "''", '"\n'])
def test_text_given_to_a_query_stays_text(spark, text):
    assert spark.sql("SELECT {text}", text=text).first()[0] == text
    assert spark.sql("SELECT :text", {"text": text}).first()[0] == text


def test_fields_take_dataframes_and_columns(spark):
    df = spark.range(5).toDF("odd name")
    query = "SELECT sum({df[odd name]}) FROM {df} WHERE {column} > {least}"
    assert spark.sql(query, df=df, column=df["odd name"], least=2).first()[0] == 7


def test_files_are_a_table_under_their_format(spark, tmp_path):
    spark.range(4).write.parquet(str(tmp_path / "t"))
    assert spark.sql(f"SELECT sum(id) FROM parquet.`{tmp_path / 't'}`").first()[0] == 6
