"""Sorts and windows on enough rows for threads, shortcuts and spilling, against plain answers."""

import math
import random
from functools import cache

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from firesteel.errors import PySparkException
from firesteel.sql import SparkSession

THRESHOLD = "spark.shuffle.spill.maxSizeInBytesForSpillThreshold"
ROWS = 70_000


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    seeded = random.Random(11)

    def column(value, nulls=0.1):
        return [None if seeded.random() < nulls else value() for _ in range(ROWS)]

    odd = [math.nan, math.inf, -math.inf, 0.0]
    table = {
        "id": range(ROWS),
        "few": column(lambda: seeded.randrange(-3, 4)),
        "many": column(lambda: seeded.randrange(3000), nulls=0.01),
        "skewed": column(lambda: 7 if seeded.random() < 0.7 else seeded.getrandbits(9) << 50),
        "real": column(lambda: seeded.choice([*odd, *[seeded.uniform(-9, 9)] * 40])),
        "half": column(lambda: seeded.randrange(-99, 99) / 2),
        "text": column(
            lambda: f"https://example.com/{seeded.randrange(900)}" + "x" * seeded.randrange(3)
        ),
        "items": column(lambda: [seeded.randrange(3) for _ in range(seeded.randrange(3))]),
    }
    path = str(tmp_path_factory.mktemp("sorts") / "t.parquet")
    pq.write_table(pa.table(table), path, row_group_size=5000)
    return path


def session(file, settings):
    spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    spark.read.parquet(file).createOrReplaceTempView("t")
    return spark


@pytest.fixture(params=[{}, {THRESHOLD: "200k"}], ids=["in memory", "spilled"])
def spark(request, file):
    spark = session(file, request.param)
    yield spark
    spark.stop()


@cache
def expected(file, query):
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute("set default_null_order = 'nulls_first_on_asc_last_on_desc'")
        connection.read_parquet(file).create_view("t")
        return connection.sql(query).to_arrow_table()


def assert_same(found, wanted):
    for own, other in zip(found.columns, wanted.columns, strict=True):
        # As text, NaN equals NaN.
        assert own.cast(pa.string()).equals(other.cast(own.type).cast(pa.string()))


def assert_same_rows(spark, file, query):
    assert_same(spark.sql(query).toArrow().sort_by("id"), expected(file, query).sort_by("id"))


@pytest.mark.parametrize(
    ("keys", "rest"),
    [
        ("few desc, real nulls last", ""),
        ("text desc, skewed", ""),
        ("items, few", "offset 12345"),
        ("skewed", "offset 50000"),
        ("real desc", "limit 10"),
        ("text nulls last, few desc", "limit 700 offset 3"),
        ("few", "limit 9000"),
        ("id desc", "limit 3"),
        ("skewed desc", "limit 2000000"),
    ],
)
def test_a_sort_keeps_the_order_of_ties(spark, file, keys, rest):
    found = spark.sql(f"select id, text from t order by {keys} {rest}").toArrow()
    assert_same(found, expected(file, f"select id, text from t order by {keys}, id {rest}"))


def test_each_partition_is_sorted_by_itself(spark):
    rows = spark.range(0, ROWS, 1, 4).selectExpr("id", "id * 7919 % 13 key")
    found = rows.sortWithinPartitions("key").selectExpr("spark_partition_id()", "key", "id")
    wanted = sorted((row * 4 // ROWS, row * 7919 % 13, row) for row in range(ROWS))
    is_same = list(zip(*found.toArrow().to_pydict().values(), strict=True)) == wanted
    assert is_same


@pytest.mark.parametrize(
    ("function", "window", "condition"),
    [
        ("row_number", "partition by many order by real desc, id", "place <= 2"),
        ("row_number", "partition by text, few order by id desc", "1 = place"),
        ("row_number", "partition by id order by real", "place = 1"),
        ("row_number", "partition by few order by text, id", "place < 4"),
        ("rank", "partition by few order by half nulls last", "place <= 100 and id > 9"),
        ("dense_rank", "partition by skewed order by half desc", "3 > place"),
        ("dense_rank", "order by real desc", "place = 5"),
        ("rank", "partition by few order by id", "place < 1"),
    ],
)
def test_the_first_rows_of_each_partition(spark, file, function, window, condition):
    ranked = f"select id, {function}() over ({window}) place from t"
    assert_same_rows(spark, file, f"select * from ({ranked}) where {condition}")


@pytest.mark.parametrize("keys", ["", "partition by real", "partition by text, few"])
def test_aggregates_of_whole_partitions(spark, file, keys):
    calls = ["sum(half)", "count(*) filter (where few > 0)", "max(text)"]
    calls = ", ".join(f"{call} over ({keys}) c{at}" for at, call in enumerate(calls))
    assert_same_rows(spark, file, f"select id, {calls} from t")


@pytest.mark.parametrize("partition", ["", "partition by skewed", "partition by many"])
@pytest.mark.parametrize(
    ("order", "calls"),
    [
        ("many", ["rank() over (w)", "dense_rank() over (w)", "sum(half) over (w)"]),
        ("few, id", ["row_number() over (w)", "lag(text, 2) over (w)", "lead(id, 900) over (w)"]),
        (
            "id desc",
            [
                "sum(half) over (w rows between 5 preceding and 2 following)",
                "min(real) over (w rows between 300 preceding and 3 preceding)",
                "max(half) over (w rows between unbounded preceding and 2 preceding)",
                "max(half::decimal(30, 1)) over (w rows unbounded preceding)",
                "count(few) over (w rows between unbounded preceding and 1 following)",
            ],
        ),
        ("id", ["last_value(few ignore nulls) over (w)", "first_value(real) over (w)"]),
    ],
)
def test_functions_that_need_only_nearby_rows(spark, file, partition, order, calls):
    calls = [call.replace("(w", f"({partition} order by {order}") for call in calls]
    calls = ", ".join(f"{call} c{at}" for at, call in enumerate(calls))
    wanted = expected(file, f"select id, {calls} from t").sort_by("id")
    calls = calls.replace(" ignore nulls)", ") ignore nulls")
    assert_same(spark.sql(f"select id, {calls} from t").toArrow().sort_by("id"), wanted)


def test_one_partition_may_exceed_memory_unless_a_function_needs_all_of_it(file):
    spark = session(file, {"spark.driver.memory": "8m"})
    try:
        rows = 300_000

        def total(call):
            ranked = f"select {call} over (order by id desc) place from range({rows})"
            return spark.sql(f"select sum(place) from ({ranked})").first()[0]

        assert total("row_number()") == rows * (rows + 1) // 2
        with pytest.raises(PySparkException, match="need all of its rows"):
            total("ntile(4)")
    finally:
        spark.stop()
