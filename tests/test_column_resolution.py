"""Which column a name or a `df["name"]` means, and what the result's columns are called."""

from functools import reduce

import pytest

from firesteel.errors import AnalysisException
from firesteel.sql import functions as F


@pytest.fixture
def people(spark):
    return spark.createDataFrame([(1, "Ada"), (2, "Bo")], "id int, name string")


@pytest.fixture
def pets(spark):
    return spark.createDataFrame([(2, "cat"), (3, "dog")], "id long, pet string")


def rows(frame):
    return sorted((tuple(row) for row in frame.collect()), key=str)


def error_of(call):
    with pytest.raises(AnalysisException) as caught:
        call()
    return caught.value


def test_generated_names_follow_the_expression(people):
    id_ = F.col("id")
    selected = people.select(
        people["ID"],
        id_.cast("long"),
        (id_ + 1).cast("long"),
        id_.alias("key").cast("long"),
        F.when(id_ > 1, "x").otherwise(None),
        F.struct(id_, id_.alias("again")).again,
    )
    assert selected.columns == [
        "ID",
        "id",
        "CAST((id + 1) AS BIGINT)",
        "key",
        "CASE WHEN (id > 1) THEN x ELSE NULL END",
        "struct(id, id AS again).again",
    ]


def test_filter_and_sort_reach_a_dropped_column(people):
    assert rows(people.select("name").limit(5).filter("id > 1")) == [("Bo",)]
    assert people.drop("id").orderBy(people.id.desc()).first() == ("Bo",)
    assert rows(people.drop("id").distinct().filter("id > 1")) == [("Bo",)]


def test_filter_by_a_replaced_column_reads_its_old_value(people):
    replaced = people.withColumn("id", F.col("id") + 10)
    assert rows(replaced.filter(people.id > 1)) == [(12, "Bo")]
    error = error_of(lambda: replaced.select(people.id))
    assert error.getCondition() == "MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_APPEAR_IN_OPERATION"


def test_alias_hides_dropped_columns(people):
    error = error_of(lambda: people.select("name").alias("p").filter("id > 1"))
    assert error.getCondition() == "UNRESOLVED_COLUMN.WITH_SUGGESTION"


def test_filter_and_sort_add_aggregates_to_a_grouping(people):
    counts = people.groupBy("name").count()
    assert rows(counts.filter(F.sum("id") > 1).filter(F.max("id") > 0)) == [("Bo", 1)]
    assert counts.orderBy(F.sum("id").desc()).first() == ("Bo", 1)


def test_columns_outlast_set_operations_and_deduplication(people):
    assert rows(people.union(people).select(people.id)) == [(1,), (1,), (2,), (2,)]
    assert rows(people.dropDuplicates(["name"]).select(people.id)) == [(1,), (2,)]


def test_each_frame_keeps_its_column_through_a_join(people, pets):
    joined = people.join(pets, people.id == pets.id, "left")
    assert rows(joined.select(people.id, pets["*"])) == [(1, None, None), (2, 2, "cat")]
    assert rows(joined.drop(pets.id)) == [(1, "Ada", None), (2, "Bo", "cat")]
    assert error_of(lambda: joined.select("id")).getCondition() == "AMBIGUOUS_REFERENCE"


def test_join_by_name_keeps_each_sides_key_within_reach(people, pets):
    joined = people.join(pets.alias("p"), "id", "full").withColumn("one", F.lit(1))
    assert joined.columns == ["id", "name", "pet", "one"]
    assert rows(joined.select("id", people.id, "p.id")) == [(1, 1, None), (2, 2, 2), (3, None, 3)]


def test_join_with_a_derived_frame_compares_the_two_sides(people):
    derived = people.filter("id > 1").withColumn("next", F.col("id") + 1)
    joined = people.join(derived, people.id == derived.id)
    assert rows(joined) == [(2, "Bo", 2, "Bo", 3)]
    assert rows(joined.select(derived.next)) == [(3,)]


def test_column_on_both_sides_of_a_self_join_is_refused(people):
    derived = people.filter("id > 1")
    joined = people.join(derived, people.id == derived.id)
    assert "ambiguous" in str(error_of(lambda: joined.select(derived.name)))
    assert "ambiguous" in str(error_of(lambda: people.join(derived, people.id < derived.id)))


def test_aliases_tell_the_sides_of_a_self_join_apart(people):
    joined = people.alias("a").join(people.alias("b"), F.col("a.id") < F.col("b.id"))
    assert rows(joined.select("b.name", "a.*")) == [("Bo", 1, "Ada")]


def test_join_with_its_own_aggregate_by_name(people):
    counts = people.groupBy("id").count()
    joined = people.join(counts, "id").select(people.id, people.name, counts["count"])
    assert rows(joined) == [(1, "Ada", 1), (2, "Bo", 1)]


def test_new_columns_replace_in_place_and_see_each_other(people):
    changed = people.withColumns({"a": F.col("id") + 1, "NAME": F.col("a") * 2})
    assert changed.columns == ["id", "NAME", "a"]
    assert rows(changed) == [(1, 4, 2), (2, 6, 3)]


def test_each_renaming_sees_the_earlier_ones(people):
    assert people.withColumnsRenamed({"id": "k", "K": "j", "ID": "x"}).columns == ["j", "name"]


def test_union_by_name_matches_columns_and_fields(spark):
    left = spark.sql("SELECT 1 AS a, named_struct('x', 1, 'y', 2) AS s")
    right = spark.sql("SELECT named_struct('z', 5, 'x', 3) AS S, 'new' AS b")
    united = left.unionByName(right, allowMissingColumns=True)
    assert united.columns == ["a", "s", "b"]
    assert rows(united) == [(1, (1, 2, None), None), (None, (3, None, 5), "new")]
    error = error_of(lambda: left.unionByName(right))
    assert error.getCondition() == "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES"


def test_describe_reads_numbers_in_strings(spark):
    frame = spark.createDataFrame([(1, "4", [0]), (3, "n/a", [0])], "n int, s string, a array<int>")
    assert [tuple(row) for row in frame.summary("count", "mean", "50%", "max").collect()] == [
        ("count", "2", "2"),
        ("mean", "2.0", "4.0"),
        ("50%", "1", "4.0"),
        ("max", "3", "n/a"),
    ]


def test_misspelt_column_gets_suggestions(people):
    error = error_of(lambda: people.select("nmae"))
    assert error.getSqlState() == "42703"
    assert error.getMessageParameters() == {"objectName": "`nmae`", "proposal": "`name`, `id`"}


def test_type_mismatch_names_the_expression(people):
    error = error_of(lambda: people.select(F.upper(F.array("id"))))
    assert error.getCondition() == "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"
    parameters = error.getMessageParameters()
    assert (parameters["sqlExpr"], parameters["inputSql"]) == ('"upper(array(id))"', '"array(id)"')


def test_long_chain_of_new_columns(spark):
    frame = spark.range(2).toDF("c0")
    for step in range(2000):
        frame = frame.withColumn(f"c{step + 1}", F.col(f"c{step}") + 1)
    assert rows(frame.select("c2000")) == [(2000,), (2001,)]


def test_very_wide_frame(spark):
    wide = spark.range(1).select([(F.col("id") + n).alias(f"c{n}") for n in range(10_000)])
    backwards = wide.select([wide[name.upper()] for name in reversed(wide.columns)])
    assert backwards.first() == tuple(reversed(range(10_000)))


def test_union_of_many_frames(people):
    parts = [people.withColumn("part", F.lit(part)) for part in range(500)]
    united = reduce(lambda left, right: left.union(right), parts)
    assert united.agg(F.count("*"), F.sum("part")).first() == (1000, 249_500)
