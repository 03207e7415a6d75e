"""Higher-order functions of Python lambdas, and editing structs."""

import functools
import random

import pytest

from firesteel.errors import AnalysisException, PySparkException, PySparkValueError
from firesteel.sql import functions as F


@pytest.fixture(scope="module")
def lists():
    draw = random.Random(4)
    lengths = [None, 0, 1, 2, 5, 17, 40]
    return [
        (key, None if length is None else [draw.randrange(-9, 10) for _ in range(length)])
        for key, length in enumerate(draw.choices(lengths, k=1500))
    ]


def digest(state, item):
    return (state * 3 + item + 9) % 1009


@pytest.mark.parametrize(
    ("column", "model"),
    [
        (
            lambda: F.transform("items", lambda x, i: x * i + F.col("key")),
            lambda key, items: [x * i + key for i, x in enumerate(items)],
        ),
        (
            lambda: F.filter("items", lambda x: F.exists("items", lambda y: y == x + 1)),
            lambda _, items: [x for x in items if x + 1 in items],
        ),
        (
            lambda: F.forall("items", lambda x: x != F.col("key") % 9),
            lambda key, items: key % 9 not in items,
        ),
        (
            lambda: F.aggregate("items", "key", digest, lambda state: state - F.col("key")),
            lambda key, items: functools.reduce(digest, items, key) - key,
        ),
        (
            lambda: F.array_sort("items", lambda a, b: F.abs(a) - F.abs(b)),
            lambda _, items: sorted(items, key=abs),
        ),
        (
            lambda: F.zip_with("items", F.reverse("items"), lambda a, b: a - b),
            lambda _, items: [a - b for a, b in zip(items, reversed(items), strict=True)],
        ),
        (
            lambda: F.transform("items", lambda _, i: F.element_at("items", -1 - i)),
            lambda _, items: items[::-1],
        ),
    ],
)
def test_lambdas_agree_with_python_over_many_items(spark, lists, column, model):
    frame = spark.createDataFrame(lists, "key int, items array<int>").where("key % 7 > 0")
    expected = [None if items is None else model(key, items) for key, items in lists if key % 7]
    assert [row[0] for row in frame.select(column()).collect()] == expected


def test_rows_that_share_a_long_array_are_served_in_parts(spark):
    matches = F.filter(F.sequence(F.lit(0), F.lit(999)), lambda x: x == F.col("id"))
    assert [row[0] for row in spark.range(600).select(matches).collect()] == [
        [n] for n in range(600)
    ]


def test_a_variable_hides_no_column(spark):
    frame = spark.createDataFrame([(10, 100)], "x int, x_1 int")
    total = F.transform(F.array(F.lit(1)), lambda x: x + F.col("x") + frame.x_1)
    assert frame.select(total).first()[0] == [111]


@pytest.mark.parametrize(
    ("function", "condition"),
    [
        (lambda: F.lit(1), "WRONG_NUM_ARGS_FOR_HIGHER_ORDER_FUNCTION"),
        (lambda *_: F.lit(1), "UNSUPPORTED_PARAM_TYPE_FOR_HIGHER_ORDER_FUNCTION"),
        (lambda _: 1, "HIGHER_ORDER_FUNCTION_SHOULD_RETURN_COLUMN"),
    ],
)
def test_unfit_functions_are_refused(function, condition):
    with pytest.raises(PySparkValueError, match=condition):
        F.transform("items", function)


def test_a_udf_of_a_variable_is_refused(spark):
    with pytest.raises(AnalysisException, match="LAMBDA_FUNCTION_WITH_PYTHON_UDF"):
        spark.range(1).select(F.transform(F.array("id"), lambda x: F.udf(str)(x)))


def test_a_comparator_must_not_give_null(spark):
    with pytest.raises(PySparkException, match="COMPARATOR_RETURNS_NULL"):
        spark.sql("SELECT array_sort(array(1, NULL), (a, b) -> a - b)").collect()


@pytest.fixture
def structs(spark):
    rows = [((1, (2, 3)),), ((4, None),), (None,)]
    return spark.createDataFrame(rows, "s struct<a: int, b: struct<c: int, d: int>>")


def test_fields_are_replaced_added_and_dropped(structs):
    edited = (
        structs.s.withField("A", F.lit("x")).withField("b.e", structs.s.a).dropFields("b.c", "z")
    )
    frame = structs.select(edited)
    assert frame.dtypes[0][1] == "struct<A:string,b:struct<d:int,e:int>>"
    assert [row[0] for row in frame.collect()] == [("x", (3, 1)), ("x", None), None]


def test_a_long_chain_of_edits_stays_small(structs):
    edited = structs.s
    for number in range(60):
        edited = edited.withField(f"b.n{number}", F.lit(number))
    assert structs.withColumn("s", edited).first().s.b == (2, 3, *range(60))


def test_impossible_edits_are_refused(structs):
    with pytest.raises(AnalysisException, match="CANNOT_DROP_ALL_FIELDS"):
        structs.select(structs.s.dropFields("a", "b"))
    with pytest.raises(AnalysisException, match="FIELD_NOT_FOUND"):
        structs.select(structs.s.withField("z.e", F.lit(1)))
    with pytest.raises(AnalysisException, match="UNEXPECTED_INPUT_TYPE"):
        structs.select(structs.s.withField("a.e", F.lit(1)))
