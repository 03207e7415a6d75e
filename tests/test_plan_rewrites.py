"""Rewrites that only inputs of some size get change neither answers nor errors."""

import pytest

ROWS = 20_000


@pytest.fixture
def shop(spark, tmp_path):
    """Sales of items 0 to 99, of which item 0 has no size and no number; items 1 to 120 exist."""
    sales = spark.range(ROWS).selectExpr(
        "int(id % 100) AS item", "int(id % 100) AS size", "if(id % 100 = 0, '?', '7') AS number"
    )
    items = spark.range(1, 121).selectExpr("int(id) AS item", "int(id >= 100) AS is_new")
    for name, frame in {"sales": sales, "items": items}.items():
        frame.write.parquet(str(tmp_path / name))
        spark.read.parquet(str(tmp_path / name)).createOrReplaceTempView(name)
    return spark


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM sales JOIN items USING (item) WHERE 100 div size > 0",
        "SELECT * FROM sales JOIN items USING (item) JOIN range(7, 8) ON int(number) = id",
        "SELECT * FROM sales WHERE item IN (SELECT item FROM items) AND 100 div size > 0",
        "SELECT * FROM sales, range(7, 8) WHERE 0 < size * 2 AND int(number) = id",
        "SELECT * FROM sales LEFT ANTI JOIN range(1) ON item = id WHERE 100 div size > 0",
    ],
)
def test_nothing_fails_on_a_row_that_was_removed_earlier(shop, query):
    assert shop.sql(query).count() == ROWS - ROWS // 100


def test_a_row_that_nothing_removes_still_fails(shop):
    with pytest.raises(Exception, match="DIVIDE_BY_ZERO"):
        shop.sql("SELECT * FROM sales LEFT JOIN items USING (item) WHERE 9 div size > 0").count()


@pytest.mark.parametrize(
    ("kind", "of_new_items"), [("LEFT", [(1, 21, 0, None, None)]), ("INNER", [])]
)
def test_aggregating_before_a_join_keeps_the_totals(shop, capsys, kind, of_new_items):
    totals = shop.sql(
        "SELECT is_new, count(*), count(size), sum(size), max(size) "
        f"FROM items {kind} JOIN sales USING (item) GROUP BY is_new ORDER BY is_new"
    )
    each = ROWS // 100
    assert totals.collect() == [
        (0, 99 * each, 99 * each, sum(range(100)) * each, 99),
        *of_new_items,
    ]
    totals.explain()
    assert capsys.readouterr().out.count("Aggregate") == 2
