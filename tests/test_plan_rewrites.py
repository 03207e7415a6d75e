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


def pick(salt, values, nulls=11):
    return f"if(pmod(hash(id, -{salt}), {nulls}) = 0, NULL, int(pmod(hash(id, {salt}), {values})))"


STAR = {
    "facts": (
        ROWS,
        [
            f"{pick(1, 60)} AS day",
            f"{pick(2, 150)} AS item",
            f"{pick(3, 9000)} AS ticket",
            f"{pick(4, 100)} - 20 AS units",
            f"cast(({pick(5, 9000)} - 4000) / 100 AS decimal(7, 2)) AS price",
            f"if(id % 5000 = 0, double('nan'), {pick(6, 64)} / 8) AS weight",
        ],
    ),
    # Keys repeat, are null and are missing, as nothing in a file forbids.
    "days": (70, [f"{pick(7, 55)} AS day", f"{pick(8, 3)} AS year", f"{pick(9, 7)} AS weekday"]),
    "goods": (160, [f"{pick(10, 170)} AS item", f"concat('b', {pick(11, 9)}) AS brand"]),
}

TOTALS = "count(*), count(units), sum(price), avg(price), avg(units), avg(weight), min(units)"
BY_ITEM = "SELECT item, day, count(*) AS n FROM facts GROUP BY item, day"
YEARLY = " UNION ALL ".join(
    f"SELECT '{kind}' AS kind, item, year, {total} AS total "
    "FROM facts JOIN days USING (day) GROUP BY item, year"
    for kind, total in [("units", "sum(units)"), ("rows", "count(*)")]
)

# Each query, and what its plan has several times or once.
REWRITES = {
    "totals below two joins": (
        f"""SELECT brand, {TOTALS} FROM facts JOIN goods USING (item)
        LEFT SEMI JOIN days ON item % 7 = weekday GROUP BY brand""",
        ("Aggregate", 2),
    ),
    "totals of padded rows": (
        f"SELECT brand, {TOTALS} FROM goods LEFT JOIN facts USING (item) GROUP BY brand",
        ("Aggregate", 2),
    ),
    "conditions that stay above": (
        """SELECT year, sum(CASE WHEN weekday = 1 THEN price END),
        count(CASE WHEN weekday = 2 THEN 1 END), avg(units) FILTER (WHERE weekday > 8),
        count(*) FILTER (WHERE weekday < 3) FROM days LEFT JOIN facts USING (day) GROUP BY year""",
        ("Aggregate", 2),
    ),
    "totals of no rows": (
        f"SELECT {TOTALS} FROM facts JOIN goods USING (item) WHERE length(brand) * 1.0 <> 2",
        ("Join", 1),
    ),
    "duplicates that a join ignores": (
        "SELECT brand FROM goods INTERSECT SELECT brand FROM facts JOIN goods USING (item)",
        ("Aggregate", 3),
    ),
    "a rollup by levels": (
        f"""SELECT item, day, ticket, grouping_id(), {TOTALS} FROM facts
        GROUP BY ROLLUP (item, day, ticket)""",
        ("Expand", 0),
    ),
    "grouping sets that repeat and cross": (
        f"SELECT item, day, {TOTALS} FROM facts GROUP BY GROUPING SETS ((item), (day), (item), ())",
        ("Expand", 0),
    ),
    "a rollup of no rows": (
        """SELECT item, day, count(*) FROM facts WHERE NOT string(units) LIKE '%'
        GROUP BY CUBE (item, day)""",
        ("Expand", 0),
    ),
    "scalar subqueries in one pass": (
        """SELECT (SELECT count(*) FROM facts WHERE units < 0), (SELECT max(price) FROM facts),
        (SELECT sum(100 div units) FROM facts WHERE units > 0),
        (SELECT count(*) FROM facts WHERE units > 900),
        (SELECT first(price) FILTER (WHERE day = 3) FROM facts WHERE item = 5)""",
        ("Scan", 1),
    ),
    "totals of joins in one pass": (
        """SELECT * FROM (SELECT count(*) FROM facts JOIN days USING (day) WHERE year = 1),
        (SELECT avg(price) FROM facts JOIN days USING (day) WHERE year = 2 OR weekday IS NULL)""",
        ("Scan", 2),
    ),
    "few rows for several aggregations": (
        """SELECT * FROM (SELECT day, count(DISTINCT units) FROM facts WHERE item = 1 GROUP BY day),
        (SELECT count(DISTINCT day) FROM facts WHERE item = 2 AND units > 5)""",
        ("Scan", 1),
    ),
    "a shared subplan narrowed to its readers' keys": (
        f"""WITH t AS ({BY_ITEM}) SELECT item, n FROM t JOIN goods USING (item) WHERE brand = 'b1'
        UNION ALL SELECT item, n FROM t WHERE item IN (SELECT day FROM days WHERE year = 1)""",
        ("Union", 2),
    ),
    "a shared subplan with a reader that wants it all": (
        f"""WITH t AS ({BY_ITEM}) SELECT item, n FROM t JOIN goods USING (item) WHERE brand = 'b1'
        UNION ALL SELECT item, n FROM t LEFT ANTI JOIN days ON item = days.day""",
        ("Union", 1),
    ),
    "branches that constants tell apart": (
        f"""WITH t AS ({YEARLY}) SELECT * FROM t a JOIN t b USING (item) JOIN t c USING (item)
        WHERE a.kind = 'units' AND a.year = 0 AND a.total > 900 AND b.kind = 'rows'
        AND b.year = 1 AND c.kind <> 'none' AND c.year = 2""",
        ("Scan Parquet", 4),
    ),
    "a shared join that multiplies rows": (
        """WITH t AS (SELECT item, days.day FROM facts JOIN days ON facts.day > days.day)
        SELECT max(day) FROM t WHERE item = 1 UNION ALL SELECT min(item) FROM t""",
        ("Shared", 0),
    ),
    "two scans for the same few keys": (
        """SELECT f.* FROM facts f JOIN days d ON ticket = d.day WHERE year = 1
        AND units >= (SELECT avg(units) FROM facts WHERE ticket = d.day)""",
        ("Scan", 2),
    ),
    "unmatched rows": (
        """SELECT ticket, brand FROM facts LEFT JOIN goods ON facts.item = goods.item
        AND brand > 'b3' WHERE goods.item IS NULL AND units > 70""",
        ("Anti", 1),
    ),
    "rows matched with a null": (
        """SELECT ticket FROM facts LEFT JOIN goods ON facts.item <=> goods.item
        WHERE goods.item IS NULL AND units > 70""",
        ("Anti", 0),
    ),
    "a left join that adds nothing": (
        f"SELECT year FROM days d LEFT JOIN ({BY_ITEM}) t ON d.day = t.day AND year = item",
        ("Join", 0),
    ),
    "a left join that only repeats rows": (
        f"SELECT year FROM days LEFT JOIN ({BY_ITEM}) USING (day)",
        ("Join", 1),
    ),
    "a filter on keys and totals": (
        f"SELECT * FROM ({BY_ITEM}) WHERE day = 1 AND n > 2 OR day IS NULL",
        ("isnull(day)", 2),
    ),
    "a runtime filter through a window": (
        """SELECT * FROM (SELECT item, sum(units) OVER (PARTITION BY item) FROM facts)
        JOIN goods USING (item) WHERE brand = 'b2'""",
        ("in filter", 1),
    ),
}


@pytest.fixture
def star(spark, tmp_path):
    for name, (rows, columns) in STAR.items():
        spark.range(rows).selectExpr(*columns).write.parquet(str(tmp_path / name))
        spark.read.parquet(str(tmp_path / name)).createOrReplaceTempView(name)
    return spark


@pytest.mark.parametrize("name", REWRITES)
def test_a_rewritten_plan_gives_the_rows_of_the_plain_one(star, capsys, name):
    query, (operator, times) = REWRITES[name]
    star.sql(query).explain()
    plan = capsys.readouterr().out
    rewritten = sorted(map(repr, star.sql(query).collect()))
    star.conf.set("spark.firesteel.optimizer.enabled", "false")
    assert rewritten == sorted(map(repr, star.sql(query).collect()))
    assert plan.count(operator) == times, plan


def test_a_mean_in_two_steps_is_rounded_once(spark):
    rows = "VALUES (1, 0.01), (2, 0.00), (3, 0.00), (4, -0.02), (4, 0.00), (4, 0.00) AS t(k, x)"
    means = spark.sql(f"SELECT k < 4, string(avg(x)) FROM {rows} GROUP BY ROLLUP (k < 4)")
    assert set(means.collect()) == {(True, "0.003333"), (False, "-0.006667"), (None, "-0.001667")}


def test_a_small_rollup_adds_doubles_in_the_order_of_the_rows(spark):
    rows = "(SELECT /*+ COALESCE(1) */ * FROM VALUES (1, 0.1D), (2, 0.2D), (2, 0.3D) AS t(k, x))"
    sums = dict(spark.sql(f"SELECT k, sum(x) FROM {rows} GROUP BY ROLLUP (k)").collect())
    assert sums[None] == 0.1 + 0.2 + 0.3
