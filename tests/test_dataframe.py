"""DataFrame transformations and actions."""

import copy
import math
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from firesteel.sql import Row
from firesteel.sql import functions as F


def rows(df):
    return [tuple(row) for row in df.collect()]


def bag(df):
    return sorted(rows(df), key=repr)


@pytest.fixture
def people(spark):
    data = [(1, "Ada", 36), (2, "Bo", None), (3, "Cy", 36), (4, None, 20)]
    return spark.createDataFrame(data, "id int, name string, age int")


@pytest.fixture
def gaps(spark):
    data = [(1, 1.5, "a", True), (None, math.nan, None, None), (3, None, "c", None)]
    return spark.createDataFrame(data, "i int, d double, s string, b boolean")


def test_select_takes_names_columns_lists_and_stars(people):
    assert people.select("id", people.age + 1).columns == ["id", "(age + 1)"]
    assert people.select(["name", "id"]).columns == ["name", "id"]
    assert people.select("*", people["*"]).columns == ["id", "name", "age"] * 2
    assert rows(people.selectExpr("id * 2 AS twice").limit(1)) == [(2,)]


def test_indexing_gives_a_column_a_filter_or_a_selection(people):
    assert people.select(people[1], people[-1], people["ID"]).columns == ["name", "age", "ID"]
    assert people[people.age < 30].count() == 1
    assert people[["age", "id"]].columns == ["age", "id"]
    assert "age" in dir(people)
    assert not hasattr(people, "height")


def test_with_column_replaces_in_place_or_appends(people):
    changed = people.withColumn("NAME", F.lit(0)).withColumns({"a": people.id, "b": -people.id})
    assert changed.first() == Row(id=1, NAME=0, age=36, a=1, b=-1)
    assert changed.columns == ["id", "NAME", "age", "a", "b"]


def test_renaming_and_dropping_pass_over_unknown_names(people):
    assert people.withColumnRenamed("nope", "x").columns == people.columns
    assert people.withColumnsRenamed({"id": "a", "a": "b"}).columns == ["b", "name", "age"]
    assert people.drop("nope", people.age, "ID").columns == ["name"]
    assert people.toDF("x", "y", "z").dtypes == [("x", "int"), ("y", "string"), ("z", "int")]


def test_metadata_stays_with_its_column(people):
    marked = people.withMetadata("age", {"unit": "year"}).select("age")
    assert marked.schema["age"].metadata == {"unit": "year"}


@pytest.mark.parametrize(
    ("keys", "options", "ids"),
    [
        (("age", "id"), {}, [2, 4, 1, 3]),
        ((["age", "id"],), {"ascending": False}, [3, 1, 4, 2]),
        (("age", "id"), {"ascending": [False, True]}, [1, 3, 4, 2]),
        ((F.lit(3), "id"), {}, [2, 4, 1, 3]),
        ((3, -1), {}, [2, 4, 3, 1]),
    ],
)
def test_sort_keys_and_directions(people, keys, options, ids):
    assert [row.id for row in people.sort(*keys, **options).collect()] == ids


def test_filter_and_sort_reach_a_column_that_was_dropped(people):
    names = people.select("name").where("age > 30").orderBy(F.col("id").desc())
    assert rows(names) == [("Cy",), ("Ada",)]


def test_actions_take_rows_from_either_end(spark):
    numbers = spark.range(10)
    assert numbers.head() == numbers.first() == Row(id=0)
    assert numbers.head(2) == numbers.take(2) == [Row(id=0), Row(id=1)]
    assert numbers.tail(2) == [Row(id=8), Row(id=9)]
    assert len(numbers.tail(99)) == len(list(numbers.toLocalIterator())) == 10
    assert rows(numbers.offset(3).limit(2)) == [(3,), (4,)]
    assert numbers.limit(0).first() is None
    assert (numbers.isEmpty(), numbers.where("id < 0").isEmpty()) == (False, True)


def test_duplicates_are_dropped_by_all_or_some_columns(people):
    assert people.union(people).distinct().count() == 4
    assert bag(people.dropDuplicates(["age"]).select("id")) == [(1,), (2,), (4,)]


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("inner", [(2, "b", "x")]),
        ("left_outer", [(1, "a", None), (2, "b", "x")]),
        ("RIGHT", [(2, "b", "x"), (3, None, "y")]),
        ("outer", [(1, "a", None), (2, "b", "x"), (3, None, "y")]),
        ("leftsemi", [(2, "b")]),
        ("anti", [(1, "a")]),
    ],
)
def test_join_by_name_keeps_the_key_once(spark, how, expected):
    left = spark.createDataFrame([(1, "a"), (2, "b")], ["k", "l"])
    right = spark.createDataFrame([(2, "x"), (3, "y")], ["k", "r"])
    assert bag(left.join(right, "k", how)) == expected


def test_self_join_tells_its_sides_apart_by_alias(people):
    conditions = [F.col("a.age") == F.col("b.age"), F.col("a.id") < F.col("b.id")]
    pairs = people.alias("a").join(people.alias("b"), conditions)
    assert rows(pairs.select("a.name", "b.name")) == [("Ada", "Cy")]
    assert people.crossJoin(people).count() == 16


def test_set_operations_count_duplicates_only_when_asked(spark):
    left = spark.createDataFrame([1, 1, 1, 2, 3], "int")
    right = spark.createDataFrame([1, 1, 3], "int")
    assert bag(left.intersect(right)) == [(1,), (3,)]
    assert bag(left.intersectAll(right)) == [(1,), (1,), (3,)]
    assert bag(left.subtract(right)) == [(2,)]
    assert bag(left.exceptAll(right)) == [(1,), (2,)]


def test_union_by_name_fills_missing_columns_when_allowed(spark):
    both = spark.sql("SELECT 1 a, 2 b").unionByName(spark.sql("SELECT 3 c, 4 b"), True)
    assert both.collect() == [Row(a=1, b=2, c=None), Row(a=None, b=4, c=3)]


def test_grouped_shortcuts_take_numeric_columns(people):
    by_age = people.groupBy("age")
    assert bag(by_age.count()) == [(20, 1), (36, 2), (None, 1)]
    assert by_age.sum().columns == ["age", "sum(id)", "sum(age)"]
    assert by_age.mean("ID").columns == ["age", "avg(ID)"]
    assert rows(people.groupBy().max("id", "age")) == [(4, 36)]
    assert bag(people.groupBy(3).min("id")) == [(20, 4), (36, 1), (None, 2)]


def test_a_dict_of_aggregates_comes_out_in_sparks_order(spark):
    names = ["price", "quantity", "tax", "discount", "weight", "größe", "a", "b", "c", "d"]
    df = spark.range(1).select([F.col("id").alias(name) for name in names])
    few = df.agg({"price": "max", "quantity": "mean", "tax": "std", "*": "count"})
    assert few.columns == ["avg(quantity)", "max(price)", "stddev(tax)", "count(1)"]
    many = df.agg(dict.fromkeys(names, "min"))
    order = ["weight", "quantity", "tax", "price", "a", "größe", "b", "c", "discount", "d"]
    assert many.columns == [f"min({name})" for name in order]


def test_nulls_and_nans_are_both_missing(gaps):
    assert [gaps.dropna(how).count() for how in ("any", "all")] == [1, 2]
    assert [gaps.na.drop(thresh=least).count() for least in (0, 2, 3, 5)] == [3, 2, 1, 0]
    assert gaps.dropna(subset=["i", "s"]).count() == 2


def test_a_value_fills_the_columns_of_its_kind(gaps):
    assert rows(gaps.fillna(7.9))[1] == (7, 7.9, None, None)
    assert rows(gaps.na.fill("z").na.fill(False).select("s", "b"))[1] == ("z", False)
    assert rows(gaps.fillna(0, "d"))[1] == (None, 0.0, None, None)
    assert rows(gaps.fillna({"i": "5", "S": 1}).drop("d"))[1] == (5, "1", None)


def test_filling_leaves_only_an_integer_column_nullable(gaps):
    assert [field.nullable for field in gaps.fillna(0).schema][:2] == [True, False]


def test_replace_takes_values_lists_and_dicts(gaps):
    assert rows(gaps.replace([1, 1.5], [2, 3]))[0] == (2, 3.0, "a", True)
    assert rows(gaps.replace({"a": None}))[0] == (1, 1.5, None, True)
    assert rows(gaps.na.replace(True, False, "b"))[0] == (1, 1.5, "a", False)


def test_describe_gives_statistics_as_text(people):
    assert rows(people.describe("id")) == [
        ("count", "4"),
        ("mean", "2.5"),
        ("stddev", "1.2909944487358056"),
        ("min", "1"),
        ("max", "4"),
    ]
    assert rows(people.summary("50%").select("id")) == [("2",)]


def test_statistics_of_columns(people):
    assert people.stat.corr("id", "id") == pytest.approx(1)
    assert people.cov("id", "age") == pytest.approx(-2)
    assert people.approxQuantile("age", [0.0, 1.0], 0) == [20.0, 36.0]


def test_a_dataframe_serves_as_a_subquery(spark, people):
    assert people.where(people.id.isin(spark.range(3))).count() == 2
    assert people.where(people.age < people.agg(F.max("age")).scalar()).count() == 1


def test_partitioning_hints_and_caching_keep_the_rows(people):
    moved = people.repartition(3, "age").coalesce(2).hint("broadcast").cache()
    assert moved.is_cached
    assert bag(moved.sortWithinPartitions("id")) == rows(people)
    assert not moved.unpersist().is_cached


def test_transform_passes_its_arguments(people):
    assert people.transform(lambda df, count: df.limit(count), count=3).count() == 3


def test_a_copy_is_the_same_query(people):
    assert rows(copy.copy(people)) == rows(people)


def test_a_long_chain_of_calls_runs(spark):
    df = spark.range(2)
    for _ in range(2000):
        df = df.withColumn("id", F.col("id") + 1)
    assert rows(df) == [(2000,), (2001,)]


def test_freeing_a_deep_plan_or_expression_needs_little_stack(spark):
    def build_and_free():
        df, condition = spark.range(1), F.lit(True)
        for _ in range(5000):
            df, condition = df.limit(1), ~condition | True
        return df.columns

    previous = threading.stack_size(512 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(build_and_free).result() == ["id"]
    finally:
        threading.stack_size(previous)
