"""Long statements run, and those past the parser's limits are refused."""

import pytest

from firesteel.errors import ParseException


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


@pytest.mark.parametrize(
    "expression", ["(" * 50_000 + "1" + ")" * 50_000, "1" + " + 1" * 50_000], ids=["deep", "long"]
)
def test_a_statement_past_the_limits_is_refused(spark, expression):
    with pytest.raises(ParseException) as caught:
        spark.sql(f"SELECT {expression}")
    assert caught.value.getCondition() == "FAILED_TO_PARSE_TOO_COMPLEX"
