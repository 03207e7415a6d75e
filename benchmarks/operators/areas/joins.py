"""Joins on each shape of key, of each kind, by ranges, and of small inputs."""

from benchmarks.operators.case import Case

TABLES = {
    "shops": "select range::int shop, 'C' || range code, word(range, 40) town from range(100000)",
    "spells": """
        select range spell, pick(range, 41, 100)::int tiny, pick(range, 42, $rows) first_id,
            first_id + pick(range, 43, 400) last_id
        from range(20000)""",
}

BOTH = "select count(*) n, sum(a.measure + b.measure) s from t a {} join t b on {}"
SHOPS = "select count(*) n, max(b.town) s from t a {} join shops b on {}"
FEW = "(select * from t where tiny < 10)"
SPELLS = "select count(*) n, sum(b.spell) s from t a join spells b on {}"
WITHIN = "a.id between b.first_id and b.last_id"


def within(pl, tables, *more):
    bounds = [pl.col("id") >= pl.col("first_id"), pl.col("id") <= pl.col("last_id")]
    pairs = tables["t"].select("id", "tiny").join_where(tables["spells"], *bounds, *more)
    return pairs.select(pl.len(), pl.col("spell").sum())


CASES = [
    Case("dense keys", BOTH.format("", "a.dense = b.id")),
    Case("sparse keys", BOTH.format("", "a.sparse = b.sparse")),
    Case("long strings", BOTH.format("", "a.email = b.email")),
    Case("two keys", BOTH.format("", "a.dense = b.dense and a.day = b.day")),
    Case("a string and a date", BOTH.format("", "a.code = b.code and a.day = b.day")),
    Case("skew", BOTH.format("", "a.skewed = b.id")),
    Case("full outer", BOTH.format("full", "a.skewed = b.id")),
    Case("a dimension by string", SHOPS.format("", "a.code = b.code")),
    Case("left, with nulls", SHOPS.format("left", "a.nullable = b.shop")),
    Case(
        "five matches each",
        f"select count(*) n, sum(b.measure) s from t a left join {FEW} b on a.dense = b.dense",
    ),
    Case("semi", f"select count(*) from t a semi join {FEW} b on a.sparse = b.sparse"),
    Case("anti", f"select count(*) from t a anti join {FEW} b on a.digits = b.digits"),
    Case("points in intervals", SPELLS.format(WITHIN), polars=within),
    Case(
        "intervals with a key",
        SPELLS.format(f"a.tiny = b.tiny and {WITHIN}"),
        polars=lambda pl, tables: within(pl, tables, pl.col("tiny") == pl.col("tiny_right")),
    ),
    Case(
        "exists by inequality",
        "select count(*) from spells where exists (select 1 from shops where shop > last_id)",
        polars=False,
    ),
    Case(
        "nested loop",
        "select count(*) from spells a join spells b on a.first_id + b.last_id = a.spell * b.tiny",
        polars=False,
    ),
    Case("small inputs", "select count(*) from spells a join shops b on a.spell = b.shop"),
]
