"""A mistake raises PySpark's exception and condition, at the call that made it."""

import pytest

from firesteel import errors
from firesteel.sql import functions as F

MISTAKES = {
    errors.AnalysisException: [
        (lambda df: df.select("nope"), "UNRESOLVED_COLUMN.WITH_SUGGESTION"),
        (lambda df: df["nope"], "UNRESOLVED_COLUMN.WITH_SUGGESTION"),
        (lambda df: df.fillna(0, ["nope"]), "UNRESOLVED_COLUMN.WITH_SUGGESTION"),
        (lambda df: df.filter(df.id), "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN"),
        (lambda df: df.toDF(), "ASSIGNMENT_ARITY_MISMATCH"),
        (lambda df: df.limit(-1), "INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE"),
        (lambda df: df.union(df.select("id", "id")), "NUM_COLUMNS_MISMATCH"),
        (lambda df: df.join(df, "id", "sideways"), "UNSUPPORTED_JOIN_TYPE"),
        (lambda df: df.createTempView("a.b"), "TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS"),
        (lambda df: df.write.mode("maybe").parquet("unwritten"), "INVALID_SAVE_MODE"),
        (lambda df: df.sparkSession.table("nope"), "TABLE_OR_VIEW_NOT_FOUND"),
    ],
    errors.ParseException: [
        (lambda df: df.where("id >"), "PARSE_SYNTAX_ERROR"),
        (lambda df: df.id.cast("number"), "UNSUPPORTED_DATATYPE"),
    ],
    errors.ArithmeticException: [(lambda df: df.select(1 / df.id).collect(), "DIVIDE_BY_ZERO")],
    errors.PySparkTypeError: [
        (lambda df: df.select(1), "NOT_EXPECTED_TYPE"),
        (lambda df: df.filter(True), "NOT_EXPECTED_TYPE"),
        (lambda df: df.withColumn("a", 1), "NOT_EXPECTED_TYPE"),
        (lambda df: df.show("all"), "NOT_EXPECTED_TYPE"),
        (lambda df: df.dropDuplicates("id"), "NOT_EXPECTED_TYPE"),
        (lambda df: df.replace(1), "ARGUMENT_REQUIRED"),
        (lambda df: df.id.substr(1, df.id), "NOT_SAME_TYPE"),
        (lambda df: list(df.id), "NOT_ITERABLE"),
    ],
    errors.PySparkValueError: [
        (lambda df: df.id > 0 and df.id < 5, "CANNOT_CONVERT_COLUMN_INTO_BOOL"),
        (lambda df: 1 in df.id, "CANNOT_APPLY_IN_FOR_COLUMN"),
        (lambda df: df.sort(), "CANNOT_BE_EMPTY"),
        (lambda df: df.dropna("some"), "VALUE_NOT_ALLOWED"),
        (lambda df: df.replace(1, "a"), "MIXED_TYPE_REPLACEMENT"),
        (lambda df: df.explain(True, "cost"), "CANNOT_SET_TOGETHER"),
    ],
    errors.PySparkIndexError: [
        (lambda df: df.sort(0), "ZERO_INDEX"),
        (lambda df: df.groupBy(0), "INDEX_NOT_POSITIVE"),
    ],
    errors.PySparkAttributeError: [(lambda df: df.nope, "ATTRIBUTE_NOT_SUPPORTED")],
}


@pytest.mark.parametrize(
    ("kind", "mistake", "condition"),
    [(kind, *case) for kind, cases in MISTAKES.items() for case in cases],
)
def test_a_mistake_has_sparks_class_and_condition(spark, kind, mistake, condition):
    with pytest.raises(kind) as error:
        mistake(spark.range(3))
    assert error.value.getCondition() == condition


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda df: df.repartition(0), "must be positive"),
        (lambda df: df.explain("loud"), "Unknown explain mode"),
        (lambda df: df.id.otherwise(1), "when"),
        (lambda df: F.when(df.id > 0, 1).otherwise(2).otherwise(3), "otherwise"),
        (lambda df: df.write.save(), "'path' is not specified"),
        (lambda df: df.sparkSession.range(1, 2, 0).collect(), "step"),
    ],
)
def test_an_illegal_argument_says_what_is_wrong(spark, mistake, words):
    with pytest.raises(errors.IllegalArgumentException, match=words):
        mistake(spark.range(3))


@pytest.mark.parametrize(
    ("use", "feature"),
    [
        (lambda df: df.write.format("jdbc").save("unwritten"), "jdbc"),
        (lambda df: df.sparkSession.readStream, "SparkSession.readStream"),
        (lambda df: df.sparkSession.sparkContext.hadoopFile(""), "SparkContext.hadoopFile"),
    ],
)
def test_what_is_not_implemented_is_named(spark, use, feature):
    with pytest.raises(errors.PySparkException, match=feature) as error:
        use(spark.range(3))
    assert error.value.getCondition() == "NOT_IMPLEMENTED"
