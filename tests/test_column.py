"""Column operators and methods: their values, and the names that they give."""

import enum

import pytest

from firesteel.sql import functions as F
from firesteel.sql.types import DoubleType


class Size(enum.Enum):
    LARGE = 7


CASES = [
    (lambda df: 1 + df.i, "(i + 1)", 8),
    (lambda df: 10 - df.i, "(10 - i)", 3),
    (lambda df: df.i / 2, "(i / 2)", 3.5),
    (lambda df: 9 % df.i, "(9 % i)", 2),
    (lambda df: df.i**2, "POWER(i, 2)", 49.0),
    (lambda df: -df.i, "negative(i)", -7),
    (lambda df: df.i != 1, "(NOT (i = 1))", True),
    (lambda df: df.i == Size.LARGE, "(i = 7)", True),
    (lambda df: True & (df.i > 9), "((i > 9) AND true)", False),
    (lambda df: (df.n > 0) | (df.i > 0), "((n > 0) OR (i > 0))", True),
    (lambda df: df.n.eqNullSafe(None), "(n <=> NULL)", True),
    (lambda df: df.n.isNull(), "(n IS NULL)", True),
    (lambda df: df.i.between(1, 7), "((i >= 1) AND (i <= 7))", True),
    (lambda df: df.i.isin([1, 7]), "(i IN (1, 7))", True),
    (lambda df: df.i.isin(), "(i IN ())", False),
    (lambda df: df.i.bitwiseXOR(1), "(i ^ 1)", 6),
    (lambda df: df.s.like("f%"), "s LIKE f%", True),
    (lambda df: df.s.rlike("^l"), "RLIKE(s, ^l)", False),
    (lambda df: df.s.contains("in"), "contains(s, in)", True),
    (lambda df: df.s[2:3], "substr(s, 2, 3)", "lin"),
    (lambda df: df.a.getItem(1), "a[1]", 5),
    (lambda df: df.m["k"], "m[k]", 6),
    (lambda df: df.p.x, "p.x", 8),
    (lambda df: df.i.cast(DoubleType()), "i", 7.0),
    (lambda df: df.s.try_cast("int"), "s", None),
    (lambda df: df.i.alias("x").cast("string"), "x", "7"),
    (
        lambda df: F.when(df.i < 0, "a").when(df.i < 5, "b").otherwise("c"),
        "CASE WHEN (i < 0) THEN a WHEN (i < 5) THEN b ELSE c END",
        "c",
    ),
]


@pytest.mark.parametrize(("build", "name", "value"), CASES, ids=[case[1] for case in CASES])
def test_column_has_sparks_name_and_value(spark, build, name, value):
    schema = "i int, n int, s string, a array<int>, m map<string,int>, p struct<x:int>"
    df = spark.createDataFrame([(7, None, "flint", [4, 5], {"k": 6}, (8,))], schema)
    assert df.select(build(df)).first().asDict() == {name: value}


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("asc", [None, 1, 2]),
        ("asc_nulls_last", [1, 2, None]),
        ("desc", [2, 1, None]),
        ("desc_nulls_first", [None, 2, 1]),
    ],
)
def test_sort_keys_place_nulls(spark, method, expected):
    df = spark.createDataFrame([(2,), (None,), (1,)], "a int")
    assert [row.a for row in df.sort(getattr(df.a, method)()).collect()] == expected


def test_repr_spells_the_expression(spark):
    a = F.col("a")
    assert repr(a + 1) == "Column<'+(a, 1)'>"
    assert repr(a.cast("int").alias("b")) == "Column<'CAST(a AS INT) AS b'>"
    assert repr(a.desc()) == "Column<'a DESC NULLS LAST'>"
