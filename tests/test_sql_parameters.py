"""Parameters, identifiers and variables as Python passes them, and the places of errors."""

import random
import signal

import pytest

from firesteel.errors import AnalysisException, ParseException, PySparkException, QueryContextType
from firesteel.sql import functions as F


def test_a_parameter_stands_where_the_grammar_wants_a_literal(spark):
    query = "SELECT CAST(1 AS DECIMAL(?, ?)) AS d, 'a' ? AS s, ? AS f, ? AS n"
    frame = spark.sql(query, args=[5, 2, "b", 1.5, None])
    assert frame.schema.simpleString() == "struct<d:decimal(5,2),s:string,f:double,n:void>"
    assert frame.first()[1:] == ("ab", 1.5, None)


def test_any_text_stays_one_value_or_one_name(spark):
    choose = random.Random(7)
    pieces = ["'", '"', "\\", "`", "--", "/*", "\n", ";", "?", ":a", "${x}", "%", "_", "é", "u0041"]
    for _ in range(200):
        text = "".join(choose.choices(pieces, k=choose.randint(1, 6)))
        name = "`" + text.replace("`", "``") + "`"
        for query in ["SELECT :a AS IDENTIFIER(:b)", "BEGIN SELECT :a AS IDENTIFIER(:b); END"]:
            assert spark.sql(query, args={"a": text, "b": name}).first().asDict() == {text: text}


def test_an_identifier_is_no_more_than_a_name(spark):
    with pytest.raises(ParseException):
        spark.sql("SELECT * FROM IDENTIFIER(:t)", args={"t": "range(3) --"})


def test_a_frame_keeps_the_value_that_a_variable_had(spark):
    spark.sql("DECLARE step = 1")
    frame = spark.range(1).select(F.col("id") + F.col("step"), F.expr("IDENTIFIER('id')"))
    spark.sql("SET VAR step = 2")
    assert frame.first() == (1, 0)


def test_variables_and_temporary_functions_belong_to_one_session(spark):
    spark.sql("DECLARE step = 1")
    spark.sql("CREATE TEMPORARY FUNCTION one() RETURN 1")
    for query in ["SELECT step", "SELECT one()"]:
        with pytest.raises(AnalysisException, match="UNRESOLVED"):
            spark.newSession().sql(query)


def test_a_statement_that_executes_itself_is_stopped(spark):
    spark.sql("DECLARE again = 'EXECUTE IMMEDIATE again'")
    with pytest.raises(PySparkException, match="more than 100 levels"):
        spark.sql("EXECUTE IMMEDIATE again")


def test_an_interrupt_ends_a_script_whatever_its_handlers(spark):
    script = """BEGIN LOOP BEGIN
        DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN END; SELECT 1;
    END; END LOOP; END"""
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            spark.sql(script)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@pytest.mark.parametrize(
    ("call", "result"), [("nanvl({}, 0)", 3), ("larger({}, 5)", 5), ("int({} BETWEEN 1 AND 9)", 1)]
)
def test_nested_calls_that_repeat_an_argument_stay_small(spark, call, result):
    spark.sql("CREATE TEMPORARY FUNCTION larger(a INT, b INT) RETURN IF(a > b, a, b)")
    value = "id"
    for _ in range(60):
        value = call.format(value)
    assert spark.sql(f"SELECT {value} AS v FROM range(3, 4)").first().v == result


def test_a_shared_argument_keeps_the_variables_of_lambdas_apart(spark):
    value = "x"
    for _ in range(12):
        value = f"nanvl({value} + y, y)"
    query = f"SELECT transform(array(100D), y -> transform(array(1D, 2D), x -> {value})) AS v"
    assert spark.sql(query).first().v == [[1201.0, 1202.0]]


def test_a_frame_joined_with_itself_can_be_compared_with_a_value(spark):
    frame = spark.range(3)
    assert sorted(frame.join(frame, frame.id == 1).collect()) == [(1, 0), (1, 1), (1, 2)]


def test_an_error_says_where_it_is(spark):
    with pytest.raises(AnalysisException) as raised:
        spark.sql("SELECT 'é', 1 +\n nope + 2")
    (place,) = raised.value.getQueryContext()
    assert place.contextType() == QueryContextType.SQL
    assert (place.startIndex(), place.stopIndex(), place.fragment()) == (17, 20, "nope")
    assert place.summary() == "== SQL (line 2, position 2) ==\n nope + 2\n ^^^^\n"
