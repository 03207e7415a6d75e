"""Python table functions in lateral joins, and with table arguments."""

import pytest

from firesteel.errors import AnalysisException, IllegalArgumentException
from firesteel.sql import functions as F
from firesteel.sql.types import StructType


def tuples(frame):
    return [tuple(row) for row in frame.collect()]


@pytest.fixture
def letters(spark):
    @F.udtf(returnType="letter string")
    class Letters:
        def eval(self, word):
            yield from zip(word)

    words = [(1, "ab", [0.5]), (2, "", None), (3, "c", [])]
    spark.createDataFrame(words, "n int, word string, more array<double>").createOrReplaceTempView(
        "words"
    )
    return spark.udtf.register("letters", Letters)


@pytest.fixture
def gather(spark):
    @F.udtf(returnType="ids array<long>")
    class Gather:
        def __init__(self):
            self.ids = []

        def eval(self, row, most=99):
            self.ids.append(row["id"])
            if len(self.ids) == most:
                raise F.SkipRestOfInputTableException

        def terminate(self):
            yield (self.ids,)

    spark.range(0, 5, 1, 2).createOrReplaceTempView("five")
    return spark.udtf.register("gather", Gather)


def test_a_lateral_call_repeats_the_left_row(spark, letters):
    found = spark.sql("SELECT n, more, letter FROM words, LATERAL letters(word)")
    assert tuples(found) == [(1, [0.5], "a"), (1, [0.5], "b"), (3, [], "c")]


def test_a_left_lateral_call_keeps_rows_that_yield_nothing(spark, letters):
    joined = spark.table("words").lateralJoin(letters(F.col("word").outer()), F.lit(True), "left")
    found = joined.select("n", "letter").sort("n", "letter")
    assert tuples(found) == [(1, "a"), (1, "b"), (2, None), (3, "c")]


def test_many_yielded_rows_stay_with_their_left_rows(spark, letters):
    found = spark.sql("SELECT id FROM range(200), LATERAL letters(repeat('x', int(id)))")
    assert tuples(found) == [(n,) for n in range(200) for _ in range(n)]


def test_the_rows_of_terminate_go_with_the_last_left_row(spark, gather):
    found = spark.sql("SELECT * FROM range(0, 3, 1, 1), LATERAL gather(struct(id))")
    assert tuples(found) == [(2, [0, 1, 2])]


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("TABLE(five)", [[0, 1], [2, 3, 4]]),
        ("TABLE(SELECT * FROM five WHERE id > 9)", []),
        ("row => TABLE(five) WITH SINGLE PARTITION ORDER BY id DESC", [[4, 3, 2, 1, 0]]),
        ("TABLE(five) PARTITION BY id % 2 ORDER BY id, 2", [[0, 2], [1, 3]]),
        ("TABLE(five) PARTITION BY (id % 2, id > 2) ORDER BY (id DESC)", [[1], [2, 0], [3], [4]]),
    ],
)
def test_each_partition_of_a_table_has_its_own_instance(spark, gather, argument, expected):
    assert (
        sorted(row.ids for row in spark.sql(f"FROM gather({argument}) SELECT *").collect())
        == expected
    )


def test_a_large_table_keeps_each_keys_rows_together(spark, gather):
    table = spark.range(25_000).asTable().partitionBy(F.col("id") % 9).orderBy("id")
    found = sorted(row.ids for row in gather(table, F.lit(-1)).collect())
    assert found == [list(range(key, 25_000, 9)) for key in range(9)]


def test_a_dataframe_is_a_table_argument(spark, gather):
    table = spark.table("five").asTable().partitionBy(F.col("id") % 2).orderBy(F.desc("id"))
    assert tuples(gather(table)) == [([4, 2, 0],), ([3, 1],)]
    with pytest.raises(IllegalArgumentException):
        table.withSinglePartition()


def test_analyze_can_arrange_and_select_from_its_table(spark):
    @F.udtf
    class Doubled:
        @staticmethod
        def analyze(table):
            assert table.isTable
            return F.AnalyzeResult(
                StructType().add("twice", "long"),
                withSinglePartition=True,
                orderBy=[F.OrderingColumn("id", ascending=False)],
                select=[F.SelectedColumn("id * 2", "twice")],
            )

        def eval(self, table):
            yield (table.twice,)

    assert tuples(Doubled(spark.range(3))) == [(4,), (2,), (0,)]
    with pytest.raises(AnalysisException, match="INCOMPATIBLE_WITH_CALL"):
        Doubled(spark.range(3).asTable().partitionBy("id"))


def test_an_arrow_function_gets_batches_of_its_table(spark):
    @F.arrow_udtf(returnType="id long")
    class Same:
        def eval(self, batch):
            yield batch

    assert tuples(Same(spark.range(3).asTable())) == [(0,), (1,), (2,)]
