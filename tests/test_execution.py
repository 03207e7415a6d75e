"""The operators on inputs large enough for several morsels, threads and partitions."""

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from firesteel.errors import ArithmeticException
from firesteel.sql import functions as F

ROWS = 150_000


def facts(random):
    def with_nulls(values):
        return pa.array(values, mask=random.random(ROWS) < 0.1)

    many = random.integers(0, 90_000, ROWS)
    return pa.table(
        {
            "id": np.arange(ROWS),
            "few": random.integers(0, 7, ROWS).astype("int32"),
            "many": many,
            "clustered": np.arange(ROWS) // 3,
            "sparse": many * 10**12,
            "gaps": with_nulls(random.integers(-500, 500, ROWS)),
            "word": with_nulls([f"w{n % 40}" for n in many]),
            "text": [f"a text longer than a view {n}" for n in many],
            "half": with_nulls(random.integers(-9, 9, ROWS) / 2),
        }
    )


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """Two tables by name, each in memory and in a file."""
    table, folder = facts(np.random.default_rng(1)), tmp_path_factory.mktemp("execution")
    tables = {"t": table, "u": table.filter(np.arange(ROWS) % 5 == 0)}
    for name, rows in tables.items():
        pq.write_table(rows, folder / name, row_group_size=20_000, data_page_size=16_000)
    return {name: (rows, str(folder / name)) for name, rows in tables.items()}


@pytest.fixture(params=["parquet", "memory"])
def peer(request, spark, tables):
    """DuckDB with the same tables as the session has."""
    connection = duckdb.connect()
    for name, (rows, path) in tables.items():
        frame = (
            spark.read.parquet(path) if request.param == "parquet" else spark.createDataFrame(rows)
        )
        frame.createOrReplaceTempView(name)
        connection.register(name, rows)
    return connection


def assert_same(spark, peer, query):
    ours, theirs = [tuple(row) for row in spark.sql(query).collect()], peer.sql(query).fetchall()
    if "ORDER BY" not in query:
        ours, theirs = sorted(ours, key=repr), sorted(theirs, key=repr)
    assert len(ours) == len(theirs)
    assert [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]][:3] == []


@pytest.mark.parametrize(
    "keys", ["few", "many", "clustered", "sparse", "gaps", "text", "word, few", "half, gaps, word"]
)
def test_grouping_by_each_shape_of_key(spark, peer, keys):
    aggregates = (
        "count(*), count(half), sum(gaps), sum(half), min(word), max(many), min_by(text, id)"
    )
    assert_same(spark, peer, f"SELECT {keys}, {aggregates} FROM t GROUP BY {keys}")


@pytest.mark.parametrize("kind", ["INNER", "LEFT", "RIGHT", "FULL"])
@pytest.mark.parametrize(
    "condition",
    [
        "t.id = u.many",
        "t.many = u.many AND t.few < u.few",
        "t.sparse = u.sparse",
        "t.text = u.text AND t.half = u.half",
        "t.many = u.many AND t.word IS NOT DISTINCT FROM u.word",
    ],
)
def test_joining_on_each_shape_of_key(spark, peer, kind, condition):
    totals = "count(*), count(t.id), count(u.id), sum(t.id), sum(u.id), sum(t.few * u.gaps)"
    assert_same(spark, peer, f"SELECT {totals} FROM t {kind} JOIN u ON {condition}")


@pytest.mark.parametrize("test", ["EXISTS", "NOT EXISTS"])
@pytest.mark.parametrize(("outer", "inner"), [("t", "u"), ("u", "t")])
@pytest.mark.parametrize("condition", ["a.gaps = b.many", "a.text = b.text AND a.id <> b.id"])
def test_semi_and_anti_joins_with_either_side_built(spark, peer, test, outer, inner, condition):
    subquery = f"SELECT 1 FROM {inner} b WHERE {condition}"
    assert_same(spark, peer, f"SELECT count(*), sum(id) FROM {outer} a WHERE {test} ({subquery})")


@pytest.mark.parametrize("limit", ["", "LIMIT 7", "LIMIT 3000 OFFSET 20"])
@pytest.mark.parametrize("keys", ["text DESC", "half DESC NULLS FIRST, word NULLS LAST"])
def test_sorting_with_and_without_a_limit(spark, peer, keys, limit):
    assert_same(spark, peer, f"SELECT id FROM t ORDER BY {keys}, id {limit}")


def test_rows_keep_their_order_through_filters_unions_and_limits(spark):
    numbers = spark.range(400_000, numPartitions=7).where("id % 1000 = 0")
    expected = list(range(0, 400_000, 1000))
    assert [row.id for row in numbers.union(numbers).collect()] == expected * 2
    assert [row.id for row in numbers.offset(150).limit(200).collect()] == expected[150:350]


def test_sorting_is_stable(spark):
    numbers = spark.range(300_000).orderBy(F.col("id") % 2)
    assert [row.id for row in numbers.limit(3).collect()] == [0, 2, 4]
    assert numbers.toArrow()["id"].to_pylist() == [*range(0, 300_000, 2), *range(1, 300_000, 2)]


@pytest.mark.parametrize("groups", [3, 100_000])
def test_first_last_and_collect_list_follow_row_order(spark, groups):
    numbers = spark.range(300_000, numPartitions=5).groupBy((F.col("id") % groups).alias("key"))
    for key, first, last, listed in numbers.agg(
        F.first("id"), F.last("id"), F.collect_list("id")
    ).collect():
        assert listed == list(range(key, 300_000, groups))
        assert (first, last) == (listed[0], listed[-1])


def test_a_limit_stops_reading(spark):
    assert spark.range(10**15).where("id % 2 = 1").take(2) == [(1,), (3,)]


def test_unused_dictionary_entries_and_untaken_branches_never_raise(spark, tmp_path):
    path = str(tmp_path / "divisors.parquet")
    divisors = np.arange(50_000) % 4
    pq.write_table(pa.table({"divisor": divisors, "safe": divisors != 0}), path)
    frame = spark.read.parquet(path)
    quotient = F.expr("12 div divisor")
    assert frame.where("safe").agg(F.sum(quotient)).first()[0] == 22 * 12_500
    assert frame.where("safe").where(quotient > 5).count() == 25_000
    assert frame.agg(F.sum(F.when(F.col("safe"), quotient))).first()[0] == 22 * 12_500
    assert frame.selectExpr("sum(12 div divisor) FILTER (WHERE safe)").first()[0] == 22 * 12_500
    with pytest.raises(ArithmeticException, match="DIVIDE_BY_ZERO"):
        frame.agg(F.sum(quotient)).collect()


def test_decimal_sums_widen_past_64_bits(spark):
    amounts = spark.range(200_000).selectExpr(
        "CAST(900000000000000000 AS DECIMAL(18, 0)) + id AS amount"
    )
    assert amounts.agg(F.sum("amount")).first()[0] == 9 * 10**17 * 200_000 + sum(range(200_000))


def test_repartition_deals_rows_evenly_and_by_sparks_hash(spark):
    def placed(frame):
        return frame.select("id", F.spark_partition_id().alias("partition"))

    sizes = (
        placed(spark.range(100_000, numPartitions=2).repartition(5)).groupBy("partition").count()
    )
    assert sorted(sizes.collect()) == [(partition, 20_000) for partition in range(5)]
    hashed = placed(spark.range(100_000).repartition(6, "id"))
    assert hashed.where("partition <> pmod(hash(id), 6)").count() == 0
