"""`firesteel.sql.functions`: how arguments are read, how results are named, and what is missing."""

import inspect

import pytest

from firesteel.errors import PySparkNotImplementedError, PySparkTypeError
from firesteel.sql import functions as F


@pytest.fixture
def people(spark):
    return spark.createDataFrame([("xAnax", "x", 2, 8.0)], "name string, x string, n int, d double")


def first_row(frame, *columns):
    return tuple(frame.select(*columns).first())


def test_a_string_is_a_column_name_only_where_pyspark_takes_it_so(people):
    assert first_row(
        people,
        F.concat_ws("n", "x", "name"),
        F.lpad("x", 3, "n"),
        F.repeat("x", "n"),
        F.repeat("x", 3),
        F.instr("name", "n"),
        F.array_contains(F.array("x"), "name"),
    ) == ("xnxAnax", "nnx", "xx", "xxx", 3, False)


def test_optional_arguments_reach_the_right_parameter(people):
    assert first_row(
        people,
        F.trim("name", "x"),
        F.trim("name"),
        F.round(F.col("d") / 3, scale=1),
        F.locate("x", "name", pos=2),
        F.log(2.0, "d"),
        F.log(F.lit(1)),
    ) == ("Ana", "xAnax", 2.7, 5, 3.0, 0.0)


def test_collections_take_their_columns_loose_or_in_a_list(people):
    columns = F.array(["x", "name"]), F.array("x", "name"), F.create_map(["x", "n"]), F.lit([1, 2])
    assert first_row(people, *columns) == (["x", "xAnax"], ["x", "xAnax"], {"x": 2}, [1, 2])
    assert people.select(F.struct(["x", "n"])).first()[0].asDict() == {"x": "x", "n": 2}


def test_results_are_named_as_in_spark(people):
    columns = F.pow("d", 2), F.log("d"), F.round("d"), F.ceil("d"), F.negate("n"), F.lcase("x")
    assert people.select(*columns).columns == [
        "POWER(d, 2)",
        "ln(d)",
        "round(d, 0)",
        "CEIL(d)",
        "negative(n)",
        "lcase(x)",
    ]


def test_branches_expressions_and_calls_by_name(people):
    size = F.when(F.col("n") > 5, "large").when(F.col("n") > 1, "medium").otherwise("small")
    columns = size, F.expr("n * 2"), F.call_function("upper", "x")
    assert first_row(people, *columns) == ("medium", 4, "X")


def test_a_replacement_may_name_its_group(people):
    assert first_row(people, F.regexp_replace("name", "(?<big>[A-Z])", "<${big}>")) == ("x<A>nax",)


def test_a_value_where_a_column_belongs_is_a_type_error():
    with pytest.raises(PySparkTypeError):
        F.upper(1)
    with pytest.raises(PySparkTypeError):
        F.when(True, 1)


def test_a_missing_function_imports_and_names_itself_when_called():
    from firesteel.sql.functions import java_method

    with pytest.raises(PySparkNotImplementedError, match="java_method"):
        java_method("a", "b")
    assert not hasattr(F, "no_such_function")


def test_functions_have_real_signatures_and_documentation():
    assert list(inspect.signature(F.regexp_extract).parameters) == ["str", "pattern", "idx"]
    assert "regexp_extract('id=42'" in F.regexp_extract.__doc__


def test_version_is_the_one_that_the_session_reports(spark):
    assert spark.range(1).select(F.version()).first()[0].split()[0] == spark.version
