"""Aggregation gives the same answers by every path: tables, partitions, runs and disk."""

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from firesteel.errors import PySparkException
from firesteel.sql import SparkSession

ROWS = 120_000
THRESHOLD = "spark.shuffle.spill.maxSizeInBytesForSpillThreshold"

# Each in SQL that DuckDB reads too.
KEYS = {
    "few groups": "small % 3",
    "booleans and scattered codes": "flag, code",
    "integers that widen": "if(id < 100000, sparse % 9999991, sparse)",
    "strings that lengthen": "if(id < 100000, cast(sparse % 99991 as string), text)",
    "null integers": "sparse % 100, small",
    "mostly distinct integers": "sparse",
    "mostly distinct strings": "text",
    "doubles with NaN and both zeros": "real",
    "wide and narrow decimals": "cast(sparse as decimal(38, 0)) * if(id > 90000, 1000000, 1)",
    "several columns": "small, text, flag",
    "one hot key": "if(small < 2, 7, sparse)",
    "ascending keys": "id - id % 3",
    "ascending keys that span many morsels": "if(id < 50000, 0, id)",
    "keys that ascend twice": "id % 70000",
    "keys that ascend until a null": "nullif(id, 100000)",
}
# The first may be given rows in any order, and the second may not.
ORDERLESS = "count(*), sum(cast(small as bigint)), avg(small), max(text), min(real), median(small)"
ORDERED = "sum(sparse % 1000) filter (where flag), count(text), max_by(id % 5, id)"
# One for each kind of state.
STATES = """
    count(text), sum(sparse % 99), avg(cast(sparse as decimal(30, 2))), avg(small / 2), min(real),
    max(text), min(struct(small, text)), bool_or(flag), bit_xor(sparse), product(sign(small - 2)),
    first(text), last(sparse, true), min_by(text, id), max_by(text, id, 2), stddev(id),
    skewness(id), corr(id, id * id), regr_avgx(sparse, small), collect_list(text), median(real),
    collect_set(small), collect_union(array(small, id % 2)), mode(small, true), listagg(text, ','),
    percentile(small, array(0.1, 0.9), id % 3), approx_count_distinct(text, 0.2),
    percentile_approx(small, 0.0), vector_sum(array(float(small))),
    hll_sketch_estimate(hll_sketch_agg(small)), theta_sketch_estimate(theta_sketch_agg(small)),
    kll_sketch_get_n_bigint(kll_sketch_agg_bigint(id, 8)),
    aggregate(histogram_numeric(small, 9).y, 0D, (a, b) -> a + b),
    size(approx_top_k(small, 9)), count_min_sketch(small, 0.5D, 0.5D, 1),
    schema_of_variant_agg(cast(small as variant)), count(distinct sparse) filter (where flag)
"""
# Each query, and how many keys it has.
SPILLING = {
    "every state": (
        f"select if(flag, 0, id % 300), {STATES} from t where id % 37 = 0 group by 1",
        1,
    ),
    "no rows": (f"select id, {STATES} from t where id < 0 group by 1", 1),
    "row order": ("select sparse, first(id), collect_list(text) from part group by 1", 1),
    "distinct": ("select distinct text, flag from part", 2),
    "rollup": (
        "select text, flag, grouping_id(), count(*) from part group by rollup (text, flag)",
        3,
    ),
    "pivot": (
        "select * from (select sparse, flag, id from part) pivot (sum(id) for flag in (true))",
        1,
    ),
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    random = np.random.default_rng(5)

    def column(values):
        return pa.array(values, mask=random.random(ROWS) < 0.05)

    numbers = random.integers(0, 4 * ROWS, ROWS)
    specials = random.choice([np.nan, 0.0, -0.0, -np.inf], ROWS)
    table = {
        "id": np.arange(ROWS),
        "small": column(random.integers(0, 7, ROWS, np.int32)),
        "sparse": column(random.integers(-ROWS, ROWS, ROWS) * 2**45 + 1),
        "text": column([f"{'beginning' * (number % 3)}{number}" for number in numbers]),
        "real": column(np.where(numbers % 9 == 0, specials, (numbers - ROWS) / 4)),
        "code": column(random.integers(0, 500, ROWS) * 10**9),
        "flag": column(random.random(ROWS) < 0.5),
    }
    path = tmp_path_factory.mktemp("aggregation") / "rows.parquet"
    pq.write_table(pa.table(table), path, row_group_size=20_000)
    return str(path)


def answer(file, query, settings=None):
    builder = SparkSession.builder.master("local[2]").config(map=settings or {})
    with builder.getOrCreate() as spark:
        spark.read.parquet(file).createOrReplaceTempView("t")
        return spark.sql(query).toArrow()


def assert_same_groups(actual, expected, keys):
    def arranged(table):
        table = table.rename_columns([str(at) for at in range(table.num_columns)])
        return table.sort_by([(name, "ascending") for name in table.column_names[:keys]])

    assert actual.shape == expected.shape
    pairs = zip(actual.column_names, arranged(actual), arranged(expected), strict=True)
    for name, own, other in pairs:
        assert own.is_null() == other.is_null(), name
        if pa.types.is_floating(own.type):
            np.testing.assert_allclose(own, other, rtol=1e-6, atol=1e-6, err_msg=name)
        else:
            assert own == other.cast(own.type), name


@pytest.mark.parametrize(
    ("name", "aggregates", "threshold"),
    [(name, ORDERLESS, "1g") for name in KEYS]
    + [(name, ORDERED, "1g") for name in ["mostly distinct strings", "ascending keys"]]
    + [(name, ORDERLESS, "1m") for name in ["one hot key", "ascending keys", "several columns"]],
    ids={ORDERLESS: "orderless", ORDERED: "ordered"}.get,
)
def test_keys_of_each_shape_give_duckdbs_groups(file, name, aggregates, threshold):
    query = f"select {KEYS[name]}, {aggregates} from t group by all"
    expected = duckdb.sql(query.replace("from t", f"from '{file}'")).to_arrow_table()
    keys = expected.num_columns - (6 if aggregates == ORDERLESS else 3)
    assert_same_groups(answer(file, query, {THRESHOLD: threshold}), expected, keys)


@pytest.mark.parametrize("value", ["text", "sparse", "real + 0.0", "struct(flag, code)"])
def test_a_collected_set_has_each_value_once_in_order(file, value):
    query = f"""
        select collect_set({value}) = sort_array(array_distinct(collect_list({value}))) same
        from t where id % 9 < 2 group by small"""
    assert answer(file, query)["same"].to_pylist() == [True] * 8


@pytest.mark.parametrize(("query", "keys"), SPILLING.values(), ids=SPILLING)
def test_spilling_changes_no_answer(file, query, keys):
    query = f"with part as (select * from t where small = 1) {query}"
    assert_same_groups(answer(file, query, {THRESHOLD: "100k"}), answer(file, query), keys)


def test_groups_that_do_not_fit_go_to_the_local_folder(file):
    query = "select count(*) from (select text, sum(id) s from t group by 1) where s < 0"
    settings = {THRESHOLD: "32k", "spark.local.dir": f"{file}/not a folder"}
    with pytest.raises(PySparkException, match=r"spark\.local\.dir"):
        answer(file, query, settings)


@pytest.mark.parametrize("key", ["0", "if(id % 9 = 0, id, -1)"])
def test_a_group_larger_than_the_budget_is_refused(file, key):
    query = f"select median(id) from range(1000000) group by {key} + 0"
    with pytest.raises(PySparkException, match="a single group of an aggregation"):
        answer(file, query, {"spark.driver.memory": "8m"})


def test_a_few_groups_come_in_the_same_order_each_time(file):
    query = "select sparse % 1001, count(*) from t group by 1"
    assert answer(file, query) == answer(file, query)
