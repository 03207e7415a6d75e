"""Sketches over many rows and threads, from damaged bytes, and through the Python functions."""

import random

import pytest

from firesteel.errors import PySparkException
from firesteel.sql import functions as F

ROWS = 300_000


@pytest.fixture
def numbers(spark):
    """Each number below `ROWS` once, shuffled, in two groups."""
    return spark.range(0, ROWS, 1, 7).selectExpr(f"id * 7919 % {ROWS} AS n", "id % 2 AS k")


def test_counts_of_distinct_values_are_close_after_merging(numbers):
    tuples = F.tuple_sketch_agg_integer("n", F.lit(1), mode="max")
    estimates = numbers.groupBy("k").agg(
        F.hll_sketch_estimate(F.hll_sketch_agg("n")),
        F.theta_sketch_estimate(F.theta_sketch_agg("n")),
        F.tuple_sketch_estimate_integer(tuples),
    )
    for row in estimates.drop("k").collect():
        assert list(row) == pytest.approx([ROWS / 2] * 3, rel=0.06)


@pytest.mark.parametrize("accuracy", [20, 1000, 2**31 - 1])
def test_percentiles_are_within_the_accuracy(numbers, accuracy):
    fractions = [0, 0.01, 0.3, 0.5, 0.95, 1]
    found = numbers.select(F.percentile_approx("n", fractions, accuracy)).first()[0]
    assert found == pytest.approx([ROWS * each for each in fractions], abs=ROWS / accuracy + 1)


def test_kll_quantiles_and_histograms_account_for_every_row(numbers):
    sketch = F.kll_sketch_agg_bigint("n")
    count, median, bins = numbers.select(
        F.kll_sketch_get_n_bigint(sketch),
        F.kll_sketch_get_quantile_bigint(sketch, F.lit(0.5)),
        F.histogram_numeric("n", F.lit(4)),
    ).first()
    assert (count, sum(each.y for each in bins), len(bins)) == (ROWS, ROWS, 4)
    assert median == pytest.approx(ROWS / 2, abs=ROWS * 0.04)


def test_exact_summaries_do_not_depend_on_partitions(numbers):
    summaries = [
        F.count_min_sketch("n", 0.1, 0.9, 1),
        F.bitmap_construct_agg(F.col("n") % 9999),
        F.expr("approx_top_k(int(sqrt(n)), 3)"),
        F.max_by("k", "n", 5),
        F.sort_array(F.collect_union(F.array("k", F.col("n") % 5))),
    ]
    assert numbers.select(summaries).first() == numbers.coalesce(1).select(summaries).first()


@pytest.mark.parametrize("groups", [1, 7, 100_000])
def test_sets_hold_each_value_of_their_group_once(numbers, groups):
    values = numbers.selectExpr(
        f"n % {groups} AS g", "n % 1013 AS i", "repeat(n % 11, n % 17) AS s"
    )
    sizes = values.groupBy("g").agg(*(F.size(F.collect_set(column)) for column in "is"))
    counts = values.groupBy("g").agg(*(F.count_distinct(column) for column in "is"))
    assert sizes.exceptAll(counts).isEmpty()


def test_a_common_value_is_found_among_more_than_are_tracked(numbers):
    top = numbers.selectExpr("approx_top_k(IF(n % 5 = 0, -1, n), 1, 100)").first()[0]
    assert top[0].item == -1
    assert ROWS / 5 <= top[0]["count"] <= ROWS / 5 + ROWS * 3.5 / 256


TOP_K_STATE = "struct(s, 9, CAST(NULL AS INT), 'item INT NOT NULL')"


@pytest.mark.parametrize(
    ("sketch", "use"),
    [
        ("hll_sketch_agg(id, 8)", "hll_sketch_estimate(hll_union(s, s))"),
        (
            "theta_sketch_agg(id, 4)",
            "theta_difference(theta_union(s, s), theta_intersection(s, s))",
        ),
        ("tuple_sketch_agg_integer(id, 1, 4)", "tuple_union_integer(s, s)"),
        (
            "kll_sketch_agg_bigint(id, 8)",
            "kll_sketch_to_string_bigint(kll_sketch_merge_bigint(s, s))",
        ),
        ("approx_top_k_accumulate(int(id), 9).sketch", f"approx_top_k_estimate({TOP_K_STATE})"),
    ],
)
def test_damaged_bytes_are_read_or_refused_by_name(spark, sketch, use):
    draw, conditions = random.Random(4), set()
    for rows in (0, 1, 5, 20, 200):
        sound = spark.range(rows).selectExpr(sketch).first()[0]
        for _ in range(60):
            damaged = bytearray(sound[: draw.choice([None, None, None, draw.randrange(40)])])
            for _ in range(draw.randint(1, 2) if damaged else 0):
                position = draw.randrange(min(len(damaged), 48))
                damaged[position] = draw.choice([0, 1, 63, 127, 255, draw.randrange(256)])
            try:
                spark.sql(f"SELECT {use} FROM VALUES (X'{damaged.hex()}') t(s)").collect()
            except PySparkException as error:
                conditions.add(error.getCondition())
    assert conditions
    assert all("INVALID" in condition for condition in conditions), conditions


def test_equal_values_are_encrypted_differently(spark):
    key = F.lit("0123456789abcdef")
    words = spark.createDataFrame([(0, "a"), (1, "b")], "k long, word string")
    repeated = spark.range(5000).selectExpr("id % 2 AS k").join(words, "k")
    secret = repeated.select("word", F.aes_encrypt("word", key).alias("secret"))
    rows = secret.withColumn("plain", F.aes_decrypt("secret", key).cast("string")).collect()
    assert len({row.secret for row in rows}) == 5000
    assert all(row.plain == row.word for row in rows)


def test_sessions_end_after_a_gap(spark):
    draw = random.Random(2)
    times = sorted(draw.randrange(20_000) for _ in range(3000))
    expected = []
    for time in times:
        if not expected or time > expected[-1][1]:
            expected.append([time, 0, 0])
        expected[-1][1:] = time + 10, expected[-1][2] + 1
    draw.shuffle(times)
    events = spark.createDataFrame([(time,) for time in times], "at long")
    sessions = events.groupBy(F.session_window(F.timestamp_seconds("at"), "10 seconds")).count()
    found = sessions.selectExpr(
        "bigint(session_window.start)", "bigint(session_window.end)", "count"
    )
    assert sorted(map(list, found.collect())) == expected
