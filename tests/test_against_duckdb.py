"""Random queries give DuckDB's answers, over tables in memory and in Parquet files."""

from collections import Counter

import duckdb
import pyarrow.parquet as pq
import pytest
from random_queries import TABLE_ROWS, Generator, make_table

ROW_GROUP_SIZES = {"small": 7, "large": 2500}
QUERIES_PER_TEST = 50


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """Each table, and its Parquet file if it has one."""
    folder = tmp_path_factory.mktemp("tables")
    tables = {name: make_table(name) for name in TABLE_ROWS}
    for name, size in ROW_GROUP_SIZES.items():
        pq.write_table(tables[name], folder / name, row_group_size=size)
    return {name: (table, folder / name) for name, table in tables.items()}


@pytest.fixture
def peer(spark, tables):
    """A DuckDB connection with the tables that the session has been given too."""
    with duckdb.connect() as connection:
        for name, (table, file) in tables.items():
            connection.from_arrow(table).to_table(name)
            frame = spark.read.parquet(str(file)) if file.exists() else spark.createDataFrame(table)
            frame.createOrReplaceTempView(name)
        yield connection


@pytest.mark.parametrize("batch", range(6))
def test_random_queries_give_duckdbs_answers(spark, peer, batch):
    for seed in range(batch * QUERIES_PER_TEST, (batch + 1) * QUERIES_PER_TEST):
        query, ordered = Generator(seed).statement()
        print(f"Seed {seed}: {query}")
        arrange = list if ordered else Counter
        answer = arrange(map(tuple, spark.sql(query).collect()))
        assert answer == arrange(peer.execute(query).fetchall()), query
