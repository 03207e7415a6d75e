"""User-defined table functions, from Python and from SQL."""

import threading
from dataclasses import dataclass
from decimal import Decimal

import pyarrow as pa
import pytest

from firesteel.errors import (
    AnalysisException,
    PySparkException,
    PySparkPicklingError,
    PythonException,
)
from firesteel.sql import Row
from firesteel.sql.functions import (
    AnalyzeResult,
    SkipRestOfInputTableException,
    arrow_udtf,
    lit,
    rand,
    udtf,
)
from firesteel.sql.types import IntegerType, StringType, StructType

pytestmark = pytest.mark.usefixtures("placement")


def yielding(rows, schema, arrow=True):
    class Rows:
        def eval(self):
            yield from rows

    return udtf(Rows, returnType=schema, useArrow=arrow)()


def failure(frame):
    with pytest.raises(PythonException) as caught:
        frame.collect()
    return str(caught.value)


def echo():
    @udtf(returnType="given string")
    class Echo:
        def eval(self, a, b=5):
            yield (repr((a, b)),)

    return Echo


def test_arguments_go_by_position_or_by_name(spark):
    function = spark.udtf.register("echo", echo())
    assert function(lit(1), b=lit("x")).collect() == [Row(given="(1, 'x')")]
    for call, expected in [
        ("echo(1)", "(1, 5)"),
        ("ECHO(b => 2, a => 1.5)", "(Decimal('1.5'), 2)"),
        ("echo((SELECT max(id) FROM range(4)), NULL)", "(3, None)"),
        ("echo(named_struct('a', 1), map(1, array(2)))", "(Row(a=1), {1: [2]})"),
    ]:
        assert spark.sql(f"SELECT t.x FROM {call} AS t(x)").collect() == [(expected,)]


def test_wrong_calls_are_named(spark):
    spark.udtf.register("echo", echo())
    for query, condition in [
        ("* FROM echo(a => 1, 2)", "UNEXPECTED_POSITIONAL_ARGUMENT"),
        ("* FROM echo(a => 1, a => 2)", "DOUBLE_NAMED_ARGUMENT_REFERENCE"),
        ("* FROM echo(x)", "UNRESOLVED_COLUMN"),
        ("* FROM echo(sum(1))", "UNSUPPORTED_EXPR_FOR_OPERATOR"),
        ("echo(1)", "NOT_A_SCALAR_FUNCTION"),
    ]:
        with pytest.raises(AnalysisException, match=condition):
            spark.sql(f"SELECT {query}")
    assert "DO_NOT_MATCH_SIGNATURE" in failure(spark.sql("SELECT * FROM echo(1, a => 2)"))


def test_rows_come_in_several_forms(spark):
    for arrow in (True, False):
        rows = [(1, 2), [1, 2], {"b": 2, "a": 1}, Row(b=1, a=2), None]
        assert yielding(rows, "a int, b int", arrow).collect() == [(1, 2)] * 4 + [(None, None)]
        assert "UDTF_RETURN_SCHEMA_MISMATCH" in failure(yielding([(1, 2)], "a int", arrow))
    assert yielding([[1, 2]], "a array<int>").collect() == [([1, 2],)]
    assert "UDTF_INVALID_OUTPUT_ROW_TYPE" in failure(yielding([1], "a int", arrow=False))


def test_arrow_decides_what_becomes_of_a_value_of_another_type(spark):
    row, schema = (1, 1.5, True, Decimal("1.5")), "a double, b int, c string, d decimal(4,2)"
    assert yielding([row], schema).collect() == [(1.0, 1, "true", Decimal("1.50"))]
    assert yielding([row], schema, arrow=False).collect() == [(None, None, "true", Decimal("1.50"))]
    assert "UDTF_ARROW_DATA_CONVERSION_ERROR" in failure(yielding([(2**40,)], "a int"))
    assert "UDTF_ARROW_DATA_CONVERSION_ERROR" in failure(yielding([("1",)], "a int"))
    assert "UDTF_EXEC_ERROR" in failure(yielding([(None,)], "a int not null"))


def test_terminate_follows_eval_and_cleanup_follows_any_end(spark, tmp_path):
    @udtf(returnType="step string")
    class Steps:
        def __init__(self):
            self.ending = None

        def eval(self, ending):
            self.ending = ending
            if ending == "skip":
                raise SkipRestOfInputTableException
            return [("eval",), (1 / (ending == "plain"),)]

        def terminate(self):
            yield (f"terminate {self.ending}",)

        def cleanup(self):
            (tmp_path / self.ending).touch()

    assert Steps(lit("plain")).collect() == [("eval",), ("1.0",), ("terminate plain",)]
    assert Steps(lit("skip")).collect() == [("terminate skip",)]
    assert "'eval' method: division by zero" in failure(Steps(lit("fail")))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fail", "plain", "skip"]


def test_analyze_decides_the_columns_and_informs_the_constructor(spark):
    @dataclass
    class Seen(AnalyzeResult):
        arguments: str = ""

    @udtf
    class Columns:
        def __init__(self, result):
            self.arguments = result.arguments

        @staticmethod
        def analyze(count, varying, name):
            seen = [(it.value, it.isConstantExpression, it.isTable) for it in (count, varying)]
            schema = StructType().add(name.value, StringType()).add("count", count.dataType)
            return Seen(schema, arguments=repr(seen))

        def eval(self, count, varying, name):
            yield self.arguments, count

    result = Columns(lit(1) + 1, rand(), name=lit("seen"))
    assert result.dtypes == [("seen", "string"), ("count", "int")]
    assert result.collect() == [("[(2, True, False), (None, False, False)]", 2)]


def test_a_failure_of_analyze_is_an_analysis_error(spark):
    @udtf
    class Picky:
        @staticmethod
        def analyze(choice):
            schema = StructType().add("a", IntegerType())
            return [schema, AnalyzeResult(schema, withSinglePartition=True)][choice.value]

        def eval(self, choice):
            yield (1,)

    for choice, words in enumerate(["AnalyzeResult", "withSinglePartition", "IndexError"]):
        with pytest.raises(AnalysisException, match=words) as caught:
            Picky(lit(choice))
        assert caught.value.getCondition() == "TABLE_VALUED_FUNCTION_FAILED_TO_ANALYZE_IN_PYTHON"


def test_an_arrow_function_takes_arrays_and_yields_tables(spark):
    @arrow_udtf(returnType="n long, kind string")
    class Kinds:
        def eval(self, value):
            yield pa.table({"kind": [type(value).__name__], "n": value})

        def terminate(self):
            yield pa.record_batch({"n": [0], "kind": ["end"]})

    assert Kinds(lit(3)).collect() == [(3, "Int32Array"), (0, "end")]
    assert "RESULT_COLUMN_TYPES_MISMATCH" in failure(Kinds(lit("x")))


def test_a_result_is_a_table_like_any_other(spark):
    @udtf(returnType="n int")
    class Count:
        def eval(self, stop):
            yield from ((n,) for n in range(stop))

    spark.udtf.register("count_to", Count.asDeterministic())
    query = "SELECT count(*), sum(n) FROM count_to(30000) JOIN count_to(20000) USING (n)"
    assert spark.sql(query).collect() == [(20000, 199990000)]
    assert Count.deterministic


def test_a_class_that_cannot_be_a_table_function_is_refused(spark):
    lock = threading.Lock()

    class Plain:
        def eval(self):
            yield (lock.locked(),)

    for make, condition in [
        (lambda: udtf(len, returnType="a int"), "INVALID_UDTF_HANDLER_TYPE"),
        (lambda: udtf(dict, returnType="a int"), "INVALID_UDTF_NO_EVAL"),
        (lambda: udtf(Plain), "INVALID_UDTF_RETURN_TYPE"),
        (lambda: udtf(Plain, returnType="int").returnType, "UDTF_RETURN_TYPE_MISMATCH"),
        (lambda: spark.udtf.register("plain", Plain), "CANNOT_REGISTER_UDTF"),
    ]:
        with pytest.raises(PySparkException, match=condition):
            make()
    with pytest.raises(PySparkPicklingError, match="UDTF_SERIALIZATION_ERROR"):
        udtf(Plain, returnType="a boolean")()
