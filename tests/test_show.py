"""The text of `show`, `printSchema`, `repr` and `explain`."""

import pytest


@pytest.fixture
def printed(capsys):
    return lambda: capsys.readouterr().out.split("\n")[:-1]


def test_cells_are_cut_and_aligned_right(spark, printed):
    spark.createDataFrame([("x" * 21, None), ("x" * 20, 1)], "text string, n int").show()
    assert printed() == [
        "+--------------------+----+",
        "|                text|   n|",
        "+--------------------+----+",
        "|xxxxxxxxxxxxxxxxx...|NULL|",
        "|xxxxxxxxxxxxxxxxxxxx|   1|",
        "+--------------------+----+",
        "",
    ]


def test_whole_cells_are_aligned_left_above_a_footer(spark, printed):
    spark.range(3).show(1, truncate=False)
    assert printed() == ["+---+", "|id |", "+---+", "|0  |", "+---+", "only showing top 1 row"]


def test_a_short_limit_leaves_no_room_for_dots(spark, printed):
    spark.createDataFrame([("abcdef", None)], "a string, b int").show(truncate=2)
    assert printed()[3] == "| ab| NU|"


def test_escapes_and_wide_characters_keep_the_columns_in_line(spark, printed):
    row = ("a\n\t\r", "数据数据数据数据", "😀😀😀😀😀")
    spark.createDataFrame([row], ["x\ny", "名", "faces"]).show(truncate=7)
    assert printed()[1:4] == [
        "|   x\\ny|         名|  faces|",
        "+-------+-----------+-------+",
        "|a\\n\\t\\r|数据数据...|😀😀...|",
    ]


def test_vertical_layout_has_a_block_for_each_row(spark, printed):
    spark.range(3).selectExpr("id", "'long' AS name").show(2, vertical=True)
    assert printed() == [
        "-RECORD 0----",
        " id   | 0    ",
        " name | long ",
        "-RECORD 1----",
        " id   | 1    ",
        " name | long ",
        "only showing top 2 rows",
    ]


def test_no_rows_and_no_columns(spark, printed):
    spark.range(0).show()
    assert printed() == ["+---+", "| id|", "+---+", "+---+", ""]
    spark.range(0).show(vertical=True)
    assert printed() == ["(0 rows)"]
    spark.range(1).select().show()
    assert printed() == ["++", "||", "++", "||", "++", ""]


def test_schema_tree_stops_at_a_level(spark, printed):
    df = spark.createDataFrame([], "p struct<x:int>")
    df.printSchema()
    tree = ["root", " |-- p: struct (nullable = true)", " |    |-- x: integer (nullable = true)"]
    assert printed() == [*tree, ""]
    df.printSchema(1)
    assert printed() == [*tree[:2], ""]


def test_repr_shows_rows_only_when_evaluation_is_eager(spark):
    df = spark.sql("SELECT '<b>' AS tag")
    assert repr(df) == "DataFrame[tag: string]"
    spark.conf.set("spark.sql.repl.eagerEval.enabled", True)
    assert repr(df) == "+---+\n|tag|\n+---+\n|<b>|\n+---+\n"
    assert df._repr_html_() == (
        "<table border='1'>\n<tr><th>tag</th></tr>\n<tr><td>&lt;b&gt;</td></tr>\n</table>\n"
    )


@pytest.mark.parametrize(
    ("arguments", "plans"),
    [
        ((), ["Physical"]),
        ((True,), ["Parsed Logical", "Analyzed Logical", "Optimized Logical", "Physical"]),
        (("cost",), ["Optimized Logical", "Physical"]),
        ((None, "formatted"), ["Physical"]),
    ],
)
def test_explain_prints_the_plans_of_its_mode(spark, printed, arguments, plans):
    spark.range(5).where("id > 2").explain(*arguments)
    lines = printed()
    assert [line for line in lines if line.startswith("==")] == [f"== {p} Plan ==" for p in plans]
    assert any("> 2" in line for line in lines)


def test_explain_is_a_statement_too(spark):
    assert spark.sql("EXPLAIN SELECT 1").first().plan.startswith("== Physical Plan ==\n")
