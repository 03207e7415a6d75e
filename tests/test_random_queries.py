"""A random query's answer does not depend on the optimizer, the threads, the memory or SIMD."""

import random
import re
from functools import partial

import pytest
from fuzzing.choices import shrink
from fuzzing.comparison import Comparer
from fuzzing.queries import Queries
from fuzzing.search import search
from fuzzing.tables import SCALES, write_tables


@pytest.mark.parametrize(
    ("rival", "scale", "seeds"),
    [
        ("unoptimized", "tiny", range(400)),
        ("unoptimized", "medium", range(100, 140)),
        ("portable", "medium", range(200, 240)),
        ("one-thread", "large", range(300, 315)),
        ("little-memory", "large", range(400, 415)),
    ],
)
def test_random_queries_have_one_answer(rival, scale, seeds):
    verdicts = search(lambda: Comparer(scale, rival), seeds)
    assert verdicts["finding"] == 0
    assert verdicts["same"] >= 0.8 * len(seeds)


def test_a_query_shrinks_to_what_makes_it_fail(tmp_path):
    tables = write_tables(0, SCALES["tiny"], tmp_path, inner_nulls=True)
    queries = partial(Queries, tables, 3_000, False)
    statements = (queries(rng=random.Random(seed)).statement() for seed in range(500))
    long = next(own for own in statements if "FULL JOIN" in own.text and len(own.text) > 1_000)
    short = shrink(
        long, lambda script: queries(script=script).statement(), lambda own: "FULL JOIN" in own.text
    )
    assert len(re.findall("JOIN", short.text)) == 1
    assert len(short.text) < len(long.text) / 3


def test_without_the_optimizer_a_filter_stays_above_its_join(spark, capsys):
    spark.conf.set("spark.firesteel.optimizer.enabled", False)
    frame = spark.sql("SELECT a.id FROM range(5) a, range(5) b WHERE a.id = b.id AND b.id > 1 + 1")
    frame.explain()
    plan = capsys.readouterr().out
    assert plan.index("Filter") < plan.index("Join")
    assert sorted(frame.collect()) == [(3,), (4,)]
