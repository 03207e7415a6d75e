"""Long statements run, and those past the parser's limits are refused."""

import pytest

from firesteel.errors import AnalysisException, ParseException


def count(spark, query):
    return spark.sql(f"SELECT count(*) FROM ({query})").first()[0]


def test_an_in_list_of_100_000_items(spark):
    items = ", ".join(map(str, range(0, 200_000, 2)))
    assert count(spark, f"SELECT * FROM range(100) WHERE id IN ({items})") == 50


def test_2000_alternatives(spark):
    condition = " OR ".join(f"id = {2 * number}" for number in range(2000))
    assert count(spark, f"SELECT * FROM range(100) WHERE {condition}") == 50


@pytest.mark.parametrize(("operator", "rows"), [("UNION ALL", 500), ("UNION", 7)])
def test_500_unions(spark, operator, rows):
    assert count(spark, f" {operator} ".join(f"SELECT {n % 7}" for n in range(500))) == rows


def test_a_sum_nearly_as_long_as_the_limit(spark):
    query = "SELECT " + " + ".join(["id"] * 4900) + " AS total FROM range(2, 3)"
    assert spark.sql(query).first().total == 9800


def test_subqueries_nested_400_deep(spark):
    query = "SELECT id + 1 AS id FROM (" * 400 + "SELECT 0 AS id" + ")" * 400
    assert spark.sql(query).first().id == 400


def test_1000_stacked_aggregations(spark):
    frame = spark.sql("SELECT id, 1L AS total FROM range(3)")
    for _ in range(1000):
        frame = frame.groupBy("id").sum("total").toDF("id", "total")
    assert sorted(frame.collect()) == [(0, 1), (1, 1), (2, 1)]


def test_500_columns_that_each_read_the_last(spark):
    frame = spark.range(3).toDF("c0")
    for number in range(500):
        frame = frame.withColumn(f"c{number + 1}", frame[f"c{number}"] + 1)
    assert [tuple(row) for row in frame.collect()] == [tuple(range(n, n + 501)) for n in range(3)]


def test_60_nested_nullif(spark):
    expression = "nullif(" * 60 + "id" + "".join(f", {number})" for number in range(60))
    assert spark.sql(f"SELECT count({expression}) FROM range(100)").first()[0] == 40


def test_an_error_in_a_long_line_shows_only_what_surrounds_it(spark):
    numbers = "1, " * 5000
    with pytest.raises(AnalysisException) as caught:
        spark.sql(f"SELECT {numbers}missing, {numbers}2")
    *_, line, marker = str(caught.value).splitlines()
    assert len(line) < 300
    assert line.index("missing") == marker.index("^")


@pytest.mark.parametrize(
    "expression", ["(" * 50_000 + "1" + ")" * 50_000, "1" + " + 1" * 50_000], ids=["deep", "long"]
)
def test_a_statement_past_the_limits_is_refused(spark, expression):
    with pytest.raises(ParseException) as caught:
        spark.sql(f"SELECT {expression}")
    assert caught.value.getCondition() == "FAILED_TO_PARSE_TOO_COMPLEX"
