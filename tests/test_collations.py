"""Collated strings in schemas, files, tables and DataFrame methods."""

import pytest

from firesteel.errors import UnsupportedOperationException
from firesteel.sql import functions as F
from firesteel.sql.types import ArrayType, MapType, StringType, StructField, StructType

LCASE = StringType("UTF8_LCASE")


@pytest.fixture
def words(spark):
    rows = [(1, "a"), (2, "A"), (3, "b"), (4, None)]
    return spark.createDataFrame(rows, "id int, word string collate utf8_lcase")


def test_a_schema_keeps_collations_in_its_metadata():
    kind = MapType(LCASE, ArrayType(StringType("de")))
    schema = StructType([StructField("m", kind, metadata={"k": 1})])
    [field] = schema.jsonValue()["fields"]
    recorded = {"m.key": "spark.UTF8_LCASE", "m.value.element": "icu.de"}
    assert field["metadata"] == {"k": 1, "__COLLATIONS": recorded}
    assert field["type"]["keyType"] == "string"
    assert StructType.fromJson(schema.jsonValue()) == schema


def test_methods_compare_by_the_collation(words):
    assert words.schema["word"].dataType == LCASE
    assert words.dropDuplicates(["word"]).count() == 3
    assert words.where(F.col("word").isin("A")).count() == 2
    assert words.fillna("B").where("word = 'b'").count() == 2
    assert words.replace("a", "z").where("word = 'z'").count() == 2
    assert words.toPandas()["word"][:3].tolist() == ["a", "A", "b"]
    parts = words.repartition(50, "word").select(F.spark_partition_id()).where("id < 3")
    assert parts.distinct().count() == 1


def test_python_functions_take_and_give_collated_strings(words):
    doubled = F.udf(lambda word: word and word * 2, LCASE)("word")
    assert words.where(doubled == "AA").count() == 2
    sizes = words.groupBy("word").applyInPandas(lambda rows: rows[["id"]].head(1), "id int")
    assert sizes.count() == 3


def test_parquet_remembers_a_collation(spark, words, tmp_path):
    words.select("word", F.array("word").alias("all")).write.parquet(str(tmp_path / "out"))
    read = spark.read.parquet(str(tmp_path / "out"))
    assert [field.dataType for field in read.schema] == [LCASE, ArrayType(LCASE)]
    assert [row.word for row in read.where("word = 'B'").collect()] == ["b"]


@pytest.mark.parametrize("kind", ["csv", "json", "orc"])
def test_a_given_schema_collates_what_is_read(spark, words, tmp_path, kind):
    words.write.save(str(tmp_path / "out"), kind)
    read = spark.read.load(str(tmp_path / "out"), kind, words.schema)
    assert sorted(row.id for row in read.where("word = 'A'").collect()) == [1, 2]


def test_a_table_has_collated_columns_and_folders(spark, tmp_path):
    columns = "w STRING COLLATE UNICODE_CI, p STRING COLLATE UTF8_LCASE"
    layout = f"USING parquet PARTITIONED BY (p) LOCATION '{tmp_path / 'table'}'"
    spark.sql(f"CREATE TABLE collated ({columns}) {layout}")
    try:
        spark.sql("INSERT INTO collated VALUES ('é', 'x'), ('É', 'X'), ('e', 'y')")
        assert spark.table("collated").where("w = 'é' AND p = 'x'").count() == 2
    finally:
        spark.sql("DROP TABLE collated")


@pytest.mark.parametrize(
    "call",
    [
        "replace(word, 'a', 'b')",
        "contains(word COLLATE UNICODE_CI, 'a')",
        "collect_set(word)",
        "array_distinct(array(word))",
        "map(word, 1)",
        "trim(BOTH 'a' FROM word)",
    ],
)
def test_a_function_that_would_ignore_the_collation_is_refused(words, call):
    with pytest.raises(UnsupportedOperationException, match=r"(?i)collate"):
        words.selectExpr(call).collect()


@pytest.mark.parametrize("name", ["nope", "utf8_lcase_ci", "en_ci_cs", "a.b.unicode"])
def test_an_unknown_collation_is_refused(words, name):
    with pytest.raises(Exception, match="COLLATION_INVALID_NAME"):
        words.select(F.collate("word", name))
