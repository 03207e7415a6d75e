"""Where in a query UDFs may stand, and how often and on which rows they are then called."""

import random

import pytest

from firesteel.errors import AnalysisException
from firesteel.sql import functions as F


@pytest.fixture
def counted(spark):
    """A UDF that adds one, and the accumulator of its calls."""
    calls = spark.sparkContext.accumulator(0)

    def successor(x):
        calls.add(1)
        return x + 1

    return F.udf(successor, "long"), calls


def plan(frame, capsys):
    frame.explain()
    return capsys.readouterr().out


QUERIES = [
    "SELECT f(a) + f(f(b)), f(a + f(b)), CASE WHEN a > 3 THEN f(a) END FROM t",
    "SELECT a FROM t WHERE f(a) > 1 AND b < 5 OR f(b) = 1",
    "SELECT f(a), sum(f(b)), count(DISTINCT f(b)) FROM t GROUP BY f(a) HAVING f(max(b)) > 1",
    "SELECT a, b FROM t ORDER BY f(b) DESC, f(a), a, b LIMIT 7",
    "SELECT * FROM t JOIN t u ON f(t.a) = u.b AND f(t.b + u.a) > 1",
    "SELECT * FROM t FULL JOIN t u ON f(t.a) = f(f(u.b)) AND f(u.a) > 1",
    "SELECT * FROM t WHERE f(a) IN (SELECT f(b) * 2 FROM t)",
    "SELECT a, (SELECT max(f(u.b)) FROM t u WHERE u.a = f(t.a)) FROM t",
    "SELECT * FROM t WHERE NOT EXISTS (SELECT 1 FROM t u WHERE f(u.a) = t.b AND f(u.b) > 1)",
    "WITH w AS (SELECT f(a) x, b FROM t) SELECT * FROM w JOIN w v ON w.x = v.b WHERE v.x > 1",
    "SELECT f(a) FROM t UNION SELECT f(1) EXCEPT SELECT f(b) + 2 FROM t",
    "SELECT f(u.a) FROM (SELECT * FROM t WHERE a < 3) t RIGHT JOIN t u ON t.a = u.b",
]


@pytest.mark.parametrize("query", QUERIES)
def test_a_udf_gives_what_a_built_in_function_would(spark, placement, query):
    numbers = random.Random(1)
    rows = [(numbers.randrange(10), numbers.randrange(10)) for _ in range(40)]
    spark.createDataFrame(rows, "a long, b long").createTempView("t")
    spark.udf.register("f", int.bit_count, "long")
    actual, expected = (
        spark.sql(text).collect() for text in (query, query.replace("f(", "bit_count("))
    )
    assert actual
    assert sorted(map(repr, map(tuple, actual))) == sorted(map(repr, map(tuple, expected)))


def test_independent_and_chained_calls_share_one_trip(spark, counted, capsys):
    f, _ = counted
    frame = spark.range(3).withColumn("a", f("id")).withColumn("b", f(f(F.col("id") * 2)))
    assert plan(frame, capsys).count("CallPython") == 1
    assert list(map(tuple, frame.collect())) == [(0, 1, 2), (1, 2, 4), (2, 3, 6)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (lambda ten, f: ten.select(f("id"), f("id") + 1, f(f("id"))), 20),
        (lambda ten, f: ten.withColumn("x", f("id")).filter("x > 3").select("x"), 10),
        (lambda ten, f: ten.withColumn("x", f("id")).filter("x > 3 AND id % 2 = 0"), 5),
        (lambda ten, f: ten.filter(f("id") > 1).filter("id < 4"), 4),
        (lambda ten, f: ten.filter(f("id").between(2, 5)), 10),
        (lambda ten, f: ten.withColumn("x", f("id")).drop("x"), 0),
        (lambda ten, f: ten.withColumn("x", f("id")).limit(3), 3),
        (lambda ten, f: ten.select(f(F.lit(1))), 10),
        (lambda ten, f: ten.select(f("id").alias("x")).selectExpr("x + x", "x"), 10),
        (lambda ten, f: ten.select(f("id").alias("x")).sort("x").filter("x > 0"), 10),
        (lambda ten, f: ten.withColumn("x", f.asNondeterministic()("id")).filter("id < 4"), 10),
        (lambda ten, f: ten.select((g := f.asNondeterministic())("id"), g("id")), 20),
    ],
)
def test_a_udf_is_called_no_more_than_needed(spark, counted, query, expected):
    f, calls = counted
    query(spark.range(10), f).collect()
    assert calls.value == expected


def test_a_udf_never_sees_a_row_that_an_earlier_filter_removed(spark):
    nonzero, inverse = F.udf(bool, "boolean"), F.udf(lambda x: 1 / x, "double")
    assert spark.range(4).filter(nonzero("id")).filter(inverse("id") > 0.4).count() == 2


def test_an_outer_join_refuses_a_udf_of_both_sides(spark):
    left, right = spark.range(2), spark.range(2)
    joined = left.join(right, F.udf(lambda a, b: a == b, "boolean")(left.id, right.id), "left")
    with pytest.raises(AnalysisException, match="PYTHON_UDF_IN_ON_CLAUSE"):
        joined.collect()
