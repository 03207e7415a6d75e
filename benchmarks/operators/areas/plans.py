"""Queries whose time depends on the plan: totals over joins, rollups and repeated inputs."""

from benchmarks.operators.case import Case

TABLES = {
    "makers": """
        select range::int maker, word(range, 50) || '-' || range label, word(range, 51) region
        from range(100000)""",
}

JOINED = "t join makers on dense = maker"
PAIRS = "select dense, day, count(*) n from t group by dense, day"


def band(low):
    return f"(select avg(measure) from t where tiny between {low} and {low + 19})"


CASES = [
    Case(
        "totals by wide keys of a join",
        f"select label, region, sum(price) s, avg(tiny) m from {JOINED} group by label, region",
    ),
    Case(
        "a rollup of many groups",
        """select count(*) n, max(m) m from (
            select avg(nullable) m from t group by rollup (category, tiny, day))""",
        polars=False,
    ),
    Case(
        "scalar subqueries of one table",
        f"select {band(0)} a, {band(20)} b, {band(40)} c, {band(60)} d",
        polars=False,
    ),
    Case(
        "a common table joined twice to few keys",
        f"""with pairs as ({PAIRS})
        select max(n) n from pairs join makers on dense = maker where region = 'kiln'
        union all select min(n) n from pairs join makers on dense = maker where region = 'iron'""",
    ),
    Case(
        "unmatched rows of a left join",
        "select count(*) n from t left join makers on skewed = maker where maker is null",
    ),
]
