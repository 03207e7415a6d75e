"""Large plans run even on a small stack, and absurd sizes are refused without harm."""

import functools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from firesteel.errors import AnalysisException
from firesteel.sql import functions as F
from firesteel.sql.types import ArrayType, LongType


def chain(start, turns, step):
    return functools.reduce(step, range(turns), start)


def filters_between(spark):
    step = lambda rows, n: rows.withColumn("id", F.col("id") + 1).where(F.col("id") > n)  # noqa: E731
    return chain(spark.range(1), 500, step), [(500,)]


def replaced_column(spark):
    step = F.when(F.col("id") < 0, -F.col("id")).otherwise(F.col("id") + 1)
    return chain(spark.range(1), 2000, lambda rows, _: rows.withColumn("id", step)), [(2000,)]


def unions(spark):
    text = " UNION ALL ".join(f"SELECT {n}" for n in range(2000))
    return spark.sql(text), [(n,) for n in range(2000)]


def wide_rows(spark):
    rows = spark.createDataFrame([tuple(range(10_000))], [f"c{n}" for n in range(10_000)])
    return rows.join(rows.select("c0"), "c0"), [tuple(range(10_000))]


def joins(spark):
    return chain(spark.range(2), 100, lambda rows, _: rows.join(spark.range(1), "id")), [(0,)]


def branches(spark):
    case = chain(F.when(F.lit(False), 0), 1000, lambda case, n: case.when(F.col("id") == n, -n))
    return spark.range(999, 1001).select(case), [(-999,), (None,)]


def deep_expression(spark):
    value = chain(F.col("id"), 5000, lambda value, _: F.abs(value + 1))
    return spark.range(1).select(value.alias("value")), [(5000,)]


def deep_type(spark):
    rows = chain(spark.range(1), 990, lambda rows, _: rows.select(F.struct("id").alias("id")))
    return rows.distinct().select(F.to_json("id")), [('{"id":' * 990 + "0" + "}" * 990,)]


def doubling_ctes(spark):
    steps = (f"t{n + 1} AS (SELECT id FROM t{n} JOIN t{n} b USING (id))" for n in range(50))
    return spark.sql(f"WITH t0 AS (FROM range(1)), {', '.join(steps)} FROM t50"), [(0,)]


@pytest.mark.parametrize(
    "build",
    [
        *(filters_between, replaced_column, unions, wide_rows, joins, branches),
        *(deep_expression, deep_type, doubling_ctes),
    ],
)
def test_a_large_plan_is_run_explained_and_dropped_on_a_small_stack(spark, build, capsys):
    def run():
        frame, expected = build(spark)
        frame.explain(extended=build is not replaced_column)
        return [tuple(row) for row in frame.collect()] == expected

    before = threading.stack_size(128 << 10)
    try:
        with ThreadPoolExecutor(1) as thread:
            assert thread.submit(run).result()
    finally:
        threading.stack_size(before)
    assert "Physical Plan" in capsys.readouterr().out


TOO_COMPLEX = {
    "plan": lambda rows: chain(rows, 40, lambda rows, _: rows.union(rows)),
    "column": lambda rows: chain(rows.id, 40, lambda value, _: value + value),
    "deep type": lambda rows: rows.select(chain(rows.id, 1001, lambda it, _: F.array(it))),
    "wide type": lambda rows: chain(
        rows, 40, lambda rows, _: rows.select(F.struct("id", "id").alias("id"))
    ),
    "given type": lambda rows: rows.id.cast(chain(LongType(), 5000, lambda it, _: ArrayType(it))),
    "repartition": lambda rows: rows.repartition(2_000_000_000),
    "range": lambda rows: rows.sparkSession.range(0, 1, 1, 2_000_000_000),
}


@pytest.mark.parametrize("case", TOO_COMPLEX)
def test_what_is_past_a_limit_is_refused(spark, case):
    with pytest.raises(AnalysisException) as caught:
        TOO_COMPLEX[case](spark.range(1))
    assert caught.value.getCondition() == "PLAN_TOO_COMPLEX"


ABSURD = [
    "repeat('a', 2000000000)",
    "space(CAST(1000000000 + id AS INT))",
    "lpad(id, 2000000000, 'xy')",
    "randstr(2000000000)",
    "replace(repeat('a', 40000), 'a', lpad(id, 40000, 'b'))",
    "array_join(array_repeat(lpad(id, 1000000, 'a'), 100000), '')",
    "sequence(id, 2000000000)",
    "explode(sequence(1, 2000000000))",
    "sequence(TIMESTAMP '2000-01-01', TIMESTAMP '2020-01-01', INTERVAL 1 SECOND)",
    "array_repeat(id, 2000000000)",
    "array_repeat(array_repeat(id, 100000), 100000)",
    "array_insert(array(id), 2000000000, 1)",
    "transform(sequence(id, 100000), x -> sequence(1, 100000))",
]

LIMITED = """
import resource, sys
from firesteel.sql import SparkSession
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
spark = SparkSession.builder.master("local[2]").config("spark.driver.memory", "1g").getOrCreate()
for query in sys.argv[1:]:
    try:
        print(spark.sql(query).collect()[0][0])
    except Exception as error:
        print(error.getCondition())
"""


def with_little_memory(queries):
    done = subprocess.run([sys.executable, "-c", LIMITED, *queries], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_a_value_of_absurd_size_is_refused():
    conditions = with_little_memory(f"SELECT {value} FROM range(1)" for value in ABSURD)
    assert conditions == ["FUNCTION_RESULT_TOO_LARGE"] * len(ABSURD)


def test_large_values_are_made_a_few_rows_at_a_time():
    query = "SELECT lpad(id, 1000000, 'a') AS text FROM range(0, 400, 1, 1)"
    total = f"SELECT sum(octet_length(text) + ascii(text)) FROM ({query})"
    assert with_little_memory([total]) == [str(400 * 1_000_097)]


def test_a_large_array_is_not_copied_for_a_whole_batch():
    pairs = "(SELECT sequence(id, id + 999999) AS items FROM range(2)), range(5000) AS other"
    query = f"SELECT count(*) FROM {pairs} WHERE size(concat(items, array(other.id))) > 0"
    assert with_little_memory([query]) == ["FUNCTION_RESULT_TOO_LARGE"]
