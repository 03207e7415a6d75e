"""Every kind of join on every shape of key gives DuckDB's answer, in memory and from disk."""

from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from firesteel.errors import PySparkException
from firesteel.sql import SparkSession

SPILL_THRESHOLD = "spark.shuffle.spill.maxSizeInBytesForSpillThreshold"
# Only a right side of over 4,096 rows makes an outer, semi or anti join build its left.
TABLE_ROWS = {"few": 500, "many": 4500, "large": 70_000}

EQUALITIES = {
    "gapless": "a.id = b.id",
    "dense": "a.dense = b.dense",
    "unique and shuffled": "a.dense = b.shuffled",
    "sparse": "a.sparse = b.sparse",
    "extreme": "a.extreme = b.extreme",
    "two dense": "a.tiny = b.tiny AND a.dense = b.dense",
    "two sparse": "a.sparse = b.sparse AND a.tiny = b.tiny",
    "string": "a.text = b.text",
    "string and double": "a.kind = b.kind AND a.real = b.real",
    "decimal": "a.wide = b.wide",
    "null safe": "a.dense IS NOT DISTINCT FROM b.dense AND a.kind IS NOT DISTINCT FROM b.kind",
    "residual": "a.dense = b.dense AND a.tiny <> b.tiny",
}
LONG_LISTS = {
    "skewed": "a.skewed = b.skewed",
    "skewed with a residual": "a.skewed = b.skewed AND (a.id + b.id) % 700 = 0",
    "no key": "a.id < 40 AND b.dense + a.dense = 77",
    "point in interval": "a.dense BETWEEN b.dense AND b.dense + b.tiny",
    "nested intervals": "a.dense BETWEEN b.id AND 400 - b.id",
    "band with a key": "a.tiny = b.tiny AND b.dense > a.dense - 9 AND b.dense < a.dense + 9",
    "overlap": "a.dense < b.dense + b.tiny AND b.dense < a.dense + a.tiny",
    "doubles": "a.tiny = b.tiny AND a.real < b.real AND a.wide >= b.wide",
    "strings": "a.tiny = b.tiny AND a.text > b.text AND a.extreme < b.extreme",
}

OF_A = "count(*), sum(a.id), sum(a.id * length(a.text))"
OF_PAIRS = f"{OF_A}, sum(b.id), sum(a.id * b.id), sum(b.id * length(b.text) * length(b.kind))"
KINDS = [
    f"SELECT {OF_PAIRS} FROM {{a}} a JOIN {{b}} b ON {{on}}",
    f"SELECT {OF_PAIRS} FROM {{a}} a LEFT JOIN {{b}} b ON {{on}}",
    f"SELECT {OF_PAIRS} FROM {{a}} a FULL JOIN {{b}} b ON {{on}}",
    f"SELECT {OF_A} FROM {{a}} a SEMI JOIN {{b}} b ON {{on}}",
    f"SELECT {OF_A} FROM {{a}} a ANTI JOIN {{b}} b ON {{on}}",
    f"SELECT {OF_A} FROM {{a}} a WHERE a.tiny = 1 OR EXISTS (SELECT 1 FROM {{b}} b WHERE {{on}})",
]


def make_table(rows):
    random = np.random.default_rng(rows)
    keys = max(rows, 1000) // 2

    def column(values, data_type=None):
        return pa.array(values, data_type, mask=random.random(rows) < 0.05)

    def numbers(limit=keys):
        return random.integers(0, limit, rows)

    reals = np.array([np.nan, -0.0, 0.0, np.inf, -np.inf, *np.linspace(-9, 9, keys)])
    extremes = np.array([-(2**63), 2**63 - 1, *range(keys)])
    return pa.table(
        {
            "id": np.arange(rows),
            "shuffled": column(random.permutation(rows) * 2),
            "tiny": column(numbers(6), pa.int32()),
            "dense": column(numbers(), pa.int32()),
            "sparse": column(numbers() * 1_000_003 - 5_000_000),
            "extreme": column(extremes[numbers()]),
            "skewed": column(np.where(random.random(rows) < 0.3, 7, numbers())),
            "real": column(reals[numbers()]),
            "kind": column([f"a kind of {'x' * each}" for each in numbers(5)]),
            "text": column([f"{each}{'-' * (each % 20)}" for each in numbers()]),
            "wide": column(
                [Decimal(int(each) - 9) * 10 ** int(each % 2 * 20) for each in numbers()],
                pa.decimal128(30, 0),
            ),
        }
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("joins")
    for name, rows in TABLE_ROWS.items():
        pq.write_table(make_table(rows), folder / name, row_group_size=rows // 5)
    return {name: str(folder / name) for name in TABLE_ROWS}


@pytest.fixture(scope="module")
def peer(files):
    with duckdb.connect() as connection:
        for name, file in files.items():
            connection.read_parquet(file).to_table(name)
        yield connection


@pytest.fixture(params=[None, "4k"], ids=["in memory", "from disk"])
def session(request, files):
    builder = SparkSession.builder.master("local[2]")
    if request.param:
        builder = builder.config(SPILL_THRESHOLD, request.param)
    with builder.getOrCreate() as session:
        for name, file in files.items():
            session.read.parquet(file).createOrReplaceTempView(name)
        yield session


def check(session, peer, query):
    assert [tuple(row) for row in session.sql(query).collect()] == peer.sql(query).fetchall(), query


@pytest.mark.parametrize("name", EQUALITIES | LONG_LISTS)
def test_each_kind_with_either_side_built(session, peer, name):
    for kind in KINDS:
        for a, b in [("few", "many"), ("many", "few")]:
            check(session, peer, kind.format(a=a, b=b, on=(EQUALITIES | LONG_LISTS)[name]))


@pytest.mark.parametrize("session", [None, "1m"], ids=["in memory", "from disk"], indirect=True)
@pytest.mark.parametrize("name", ["dense", "unique and shuffled", "two dense", "sparse", "string"])
def test_a_side_that_threads_build_together(session, peer, name):
    check(session, peer, KINDS[0].format(a="large", b="large", on=EQUALITIES[name]))


def test_a_small_side_with_many_matches_keeps_its_order(spark):
    left, right = spark.range(0, 3000, 1, 1), spark.range(200).toDF("other")
    pairs = left.join(right, (left.id + right.other) % 1000 == 999).collect()
    expected = [(a, 999 - a % 1000) for a in range(3000) if a % 1000 >= 800]
    assert [tuple(row) for row in pairs] == expected


@pytest.mark.parametrize("session", [None], indirect=True)
@pytest.mark.parametrize("on", ["true", "a.id <> b.id + 1"])
def test_one_row_against_a_long_run_of_others(session, peer, on):
    a, b = (f"(SELECT * FROM many WHERE id < {rows})" for rows in (1100, 1050))
    check(session, peer, KINDS[2].format(a=a, b=b, on=on))


def test_an_empty_side(session, peer):
    empty = "(SELECT * FROM few WHERE id % 2 = 2)"
    for kind in KINDS:
        for a, b in [(empty, "few"), ("many", empty)]:
            check(session, peer, kind.format(a=a, b=b, on=EQUALITIES["string"]))


def test_a_scalar_subquery_gives_its_one_row_or_raises(session, peer):
    query = "SELECT sum(a.id * (SELECT b.id FROM many b WHERE {})) FROM few a"
    check(session, peer, query.format("b.shuffled = a.dense"))
    with pytest.raises(PySparkException, match="SCALAR_SUBQUERY_TOO_MANY_ROWS"):
        session.sql(query.format("b.skewed = a.skewed")).collect()


def test_a_bound_that_overflows_only_in_rows_that_a_guard_rejects(session, peer):
    on = "a.tiny = b.tiny AND a.extreme BETWEEN b.id AND b.id + 9 AND a.extreme + 1 > b.dense"
    safe = "(SELECT * FROM many WHERE extreme BETWEEN 0 AND 1000)"
    expected = peer.sql(KINDS[0].format(a=safe, b="few", on=on)).fetchall()
    assert tuple(session.sql(KINDS[0].format(a="many", b="few", on=on)).first()) == expected[0]
