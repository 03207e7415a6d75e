"""Random queries give DuckDB's answers, over tables in memory and in Parquet files."""

import pytest
from fuzzing.comparison import Comparer
from fuzzing.search import search


@pytest.mark.parametrize(("scale", "count"), [("tiny", 400), ("medium", 60), ("large", 15)])
def test_random_queries_give_duckdbs_answers(scale, count):
    verdicts = search(lambda: Comparer(scale, "duckdb"), range(count))
    assert verdicts["finding"] == 0
    assert verdicts["same"] >= 0.95 * count
