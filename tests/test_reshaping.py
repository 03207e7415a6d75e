"""Grouping sets, pivots and the other methods that change a DataFrame's shape."""

import random
from collections import Counter

import pytest

from firesteel.errors import AnalysisException, PySparkException
from firesteel.sql import functions as F
from firesteel.sql.types import StructType


@pytest.fixture
def sales(spark):
    rows = [(1, "tea", 2), (1, None, 3), (2, "jam", 4)]
    return spark.createDataFrame(rows, "shop int, item string, sold int")


def rows(frame):
    return Counter(map(tuple, frame.collect()))


def test_cube_counts_each_row_in_every_choice_of_keys(spark):
    rng = random.Random(4)
    pairs = [(rng.choice([1, 2, None]), rng.randrange(5)) for _ in range(200)]
    cube = spark.createDataFrame(pairs, "a int, b int").cube("a", "b")
    keys = Counter(
        key for a, b in pairs for key in [(a, b, 0), (a, None, 1), (None, b, 2), (None, None, 3)]
    )
    assert rows(cube.agg(F.grouping_id(), F.count("*"))) == Counter(
        (*k, n) for k, n in keys.items()
    )


def test_keys_of_a_rollup_are_still_the_frames_columns(sales):
    totals = sales.rollup(sales.shop).sum("sold").orderBy(F.grouping("shop"), sales.shop.desc())
    assert totals.collect() == [(2, 4), (1, 5), (None, 9)]


def test_grouping_sets_show_the_listed_columns(sales):
    counts = sales.groupingSets([["shop"], []], "shop", "item").count()
    assert rows(counts) == Counter([(1, None, 2), (2, None, 1), (None, None, 3)])


def test_pivot_finds_its_values_in_order(sales):
    table = sales.groupBy("shop").pivot("item").count().orderBy("shop")
    assert table.columns == ["shop", "null", "jam", "tea"]
    assert table.collect() == [(1, 1, None, 1), (2, None, 1, None)]


def test_pivot_puts_each_count_under_its_value(spark):
    rng = random.Random(9)
    pairs = [(rng.randrange(40), rng.choice([None, *range(30)])) for _ in range(900)]
    values, counts = [17, None, 3, 99, 3, 0], Counter(pairs)
    table = spark.createDataFrame(pairs, "k int, v int").groupBy("k").pivot("v", values).count()
    expected = {(k, *(counts.get((k, value)) for value in values)) for k, _ in pairs}
    assert rows(table) == Counter(expected)


def test_pivot_names_a_column_for_each_value_and_aggregate(sales):
    table = (
        sales.groupBy().pivot("shop", [2, 7]).agg(F.sum("sold"), F.collect_list("item").alias("l"))
    )
    assert table.columns == ["2_sum(sold)", "2_l", "7_sum(sold)", "7_l"]
    assert table.collect() == [(4, ["jam"], None, [])]


def test_pivot_comes_only_after_group_by(sales):
    with pytest.raises(PySparkException) as raised:
        sales.rollup("shop").pivot("item")
    assert raised.value.getCondition() == "UNSUPPORTED_FEATURE.PIVOT_AFTER_GROUP_BY"


def test_unpivot_keeps_the_rows_of_one_row_together(spark):
    wide = spark.range(9000).select("id", (-F.col("id")).alias("a"), F.lit(None).alias("b"))
    expected = [row for id in range(9000) for row in [(id, "a", -id), (id, "b", None)]]
    assert wide.melt("id", None, "name", "value").collect() == expected


def test_crosstab_counts_pairs(sales):
    table = sales.stat.crosstab("item", "shop")
    assert table.columns == ["item_shop", "1", "2"]
    assert rows(table) == Counter([("tea", 1, 0), ("null", 1, 0), ("jam", 0, 1)])


def test_frequent_items_include_nulls(sales):
    [(shops, items)] = sales.freqItems(["shop", "item"]).collect()
    assert (set(shops), set(items)) == ({1, 2}, {"tea", "jam", None})
    assert sales.freqItems(["shop"], 0.6).collect() == [([1],)]


def test_transpose_orders_by_the_index_and_drops_its_nulls(sales):
    turned = sales.transpose("item")
    assert turned.columns == ["key", "jam", "tea"]
    assert turned.collect() == [("shop", 2, 1), ("sold", 4, 2)]


def test_columns_are_chosen_by_pattern(sales):
    assert sales.select(sales.colRegex("`S.*`")).columns == ["shop", "sold"]


def test_index_counts_across_partitions(spark):
    indexed = spark.range(10, 16, 1, 3).zipWithIndex("n").where("id > 13")
    assert indexed.collect() == [(14, 4), (15, 5)]


def test_to_matches_columns_and_fields_by_name(sales):
    nested = sales.limit(1).select("shop", F.struct("item", "sold").alias("s"))
    schema = StructType.fromDDL("s struct<sold: string, more: int>, SHOP long")
    assert nested.to(schema).collect() == [(("2", None), 1)]
    with pytest.raises(AnalysisException, match="cannot become"):
        sales.to(StructType.fromDDL("item int"))


def test_rows_go_to_the_partition_that_they_name(spark):
    numbers = spark.createDataFrame([(-1,), (None,), (4,)], "n int").repartitionById(3, "n")
    assert dict(numbers.select("n", F.spark_partition_id()).collect()) == {-1: 2, None: 0, 4: 1}


def test_ranges_keep_equal_keys_together(spark):
    numbers = spark.createDataFrame([(n,) for n in (5, 1, 3, 3, 3, 9)], "n int")
    ranges = numbers.repartitionByRange(3, F.desc("n")).select("*", F.spark_partition_id())
    assert set(ranges.collect()) == {(9, 0), (5, 0), (3, 1), (1, 2)}


def test_semantics_ignore_names_and_nothing_else(spark, sales):
    def query(name, rows):
        return spark.range(9).select((F.col("id") * 2).alias(name)).limit(rows)

    assert query("a", 3).sameSemantics(query("b", 3))
    assert query("a", 3).semanticHash() == query("b", 3).semanticHash()
    assert not query("a", 3).sameSemantics(query("a", 4))
    assert not sales.select("shop").sameSemantics(sales.select("sold"))


def test_only_inline_rows_are_local(spark):
    assert spark.sql("VALUES (1)").isLocal()
    assert not spark.range(1).isLocal()


def test_a_checkpoint_no_longer_reads_its_files(spark, tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("fig")
    words = spark.read.text(str(path)).select("value", "value", F.array(F.current_timestamp()))
    kept = words.localCheckpoint()
    path.unlink()
    assert kept.schema == words.schema
    assert kept.first()[:2] == ("fig", "fig")
