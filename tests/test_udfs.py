"""Row UDFs: how they are defined, called and registered, and what they are given."""

import datetime as dt
import functools
import subprocess
import sys
from decimal import Decimal

import pytest

from firesteel.errors import AnalysisException, PySparkTypeError, PythonException
from firesteel.sql import Row
from firesteel.sql import functions as F
from firesteel.sql import types as T

pytestmark = pytest.mark.usefixtures("placement")


def column(frame):
    return [row[0] for row in frame.collect()]


def test_every_form_of_the_decorator_makes_a_udf(spark):
    def double(x):
        """Twice as much."""
        return 2 * x

    forms = [
        F.udf(double),
        F.udf()(double),
        F.udf("int")(double),
        F.udf(returnType=T.LongType())(double),
        F.udf(functools.partial(double), "long", useArrow=False),
    ]
    result = spark.range(2, 3).select([form("id") for form in forms])
    assert result.dtypes == [
        ("double(id)", "string"),
        ("double(id)", "string"),
        ("double(id)", "int"),
        ("double(id)", "bigint"),
        ("partial(id)", "bigint"),
    ]
    assert tuple(result.first()) == ("4", "4", 4, 4, 4)
    made = forms[2]
    assert (made.func, made.returnType, made.evalType) == (double, T.IntegerType(), 101)
    assert (made.__name__, made.__doc__, made.deterministic) == ("double", "Twice as much.", True)
    assert not made.asNondeterministic().deterministic


def test_arguments_go_by_position_or_by_name(spark):
    minus = F.udf(lambda a, b=0: a - b, "long")
    result = spark.range(5, 6).select(
        minus("id", b=F.lit(2)),
        minus(b="id", a=F.lit(2)),
        minus(F.col("id").cast("int")),
        F.udf(lambda: 7, "int")(),
        F.udf(lambda *values: sum(values), "long")(*["id"] * 6).alias("six"),
    )
    assert result.first().asDict() == {
        "<lambda>(id, b => 2)": 3,
        "<lambda>(b => id, a => 2)": -3,
        "<lambda>(cast(id as int))": 5,
        "<lambda>()": 7,
        "six": 30,
    }


@pytest.mark.parametrize("use_arrow", [True, False])
def test_values_of_every_type_come_back_unchanged(spark, use_arrow):
    values = {
        "boolean": True,
        "tinyint": -128,
        "bigint": 2**63 - 1,
        "float": 1.5,
        "decimal(30,2)": Decimal("1234567890123456789012.34"),
        "string": "a string that is long, and not ASCII: é",
        "binary": b"\x00\xff",
        "date": dt.date(1500, 1, 2),
        "timestamp": dt.datetime(2020, 1, 2, 3, 4, 5, 6),
        "timestamp_ntz": dt.datetime(2020, 1, 2, 3, 4),
        "interval day to second": dt.timedelta(days=1, microseconds=2),
        "array<struct<a:int,b:array<string>>>": [Row(a=1, b=["x", None]), None],
        "map<string,double>": {"k": 0.5, "none": None},
    }
    schema = ", ".join(f"c{at} {name}" for at, name in enumerate(values))
    rows = [tuple(values.values()), (None,) * len(values)]
    frame = spark.createDataFrame(rows, schema)
    same = [F.udf(lambda x: x, f.dataType, useArrow=use_arrow)(f.name) for f in frame.schema]
    assert list(map(tuple, frame.select(same).collect())) == rows


def test_a_registered_function_is_found_in_any_case_and_only_in_its_session(spark):
    registered = spark.udf.register("Minus", lambda a, b=1: a - b, "long")
    assert spark.sql("SELECT minus(3), MINUS(b => 1, a => 5)").first().asDict() == {
        "Minus(3)": 2,
        "Minus(b => 1, a => 5)": 4,
    }
    assert spark.range(1).select(registered("id"), F.call_udf("minus", "id")).first() == (-1, -1)
    assert spark.catalog.functionExists("minus")
    assert not spark.newSession().catalog.functionExists("minus")
    spark.udf.register("upper", lambda text: text + "!")
    assert column(spark.sql("SELECT upper('a')")) == ["a!"]


@pytest.mark.parametrize(
    ("call", "condition"),
    [
        ("f(a => 1, 2)", "UNEXPECTED_POSITIONAL_ARGUMENT"),
        ("f(a => 1, a => 2)", "DUPLICATE_ROUTINE"),
    ],
)
def test_misplaced_named_arguments_are_refused(spark, call, condition):
    spark.udf.register("f", max)
    with pytest.raises(AnalysisException, match=condition):
        spark.sql(f"SELECT {call}")


def test_what_is_no_function_or_no_type_is_refused(spark):
    for define in [
        lambda: F.udf(3),
        lambda: F.udf(len, int),
        lambda: spark.udf.register("f", F.udf(len), "int"),
    ]:
        with pytest.raises(PySparkTypeError):
            define()


@pytest.mark.parametrize("error", [KeyError, StopIteration])
def test_an_exception_comes_back_with_the_users_traceback(spark, error):
    def picky(x):
        if x == 25_000:
            raise error("not this one")

    with pytest.raises(PythonException, match=r"(?s)in picky.*not this one"):
        spark.range(40_000).select(F.udf(picky)("id")).collect()
    assert column(spark.range(1).select(F.udf(picky)("id"))) == [None]


def test_row_udfs_import_neither_pyarrow_nor_pandas():
    program = """
import sys
from firesteel.sql import SparkSession, functions as F
loaded = F.udf(lambda x: [name for name in ("pandas", "pyarrow") if name in sys.modules])
print(SparkSession.builder.getOrCreate().range(20000).select(loaded("id")).distinct().first()[0])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
