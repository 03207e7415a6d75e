"""Full sorts, top-N, windows and explode."""

from benchmarks.operators.case import Case

TABLES = {
    "addresses": "select id, 'https://www.example.com/people/by-mail/' || email address from t",
    "thousand": "select id, tiny, measure, category from t limit 1000",
}


def sort(name, columns, keys, table="t", limit=""):
    """The first column is the first key."""
    return Case(name, f"select {columns} from {table} order by {keys} {limit}", ordered_by=0)


def window(name, call, polars=None, table="t"):
    """`polars` is `lambda pl: Expr`, or False."""

    def in_polars(pl, tables):
        result = polars(pl).alias("w")
        return tables[table].select(result).select(pl.max("w"), pl.count("w").alias("n"))

    sql = f"select max(w), count(w) n from (select {call} w from {table}) s"
    return Case(name, sql, polars=polars and in_polars)


def first_rows(name, key, order, rows):
    def in_polars(pl, tables):
        best = tables["t"].group_by(key).agg(pl.col(order).top_k(rows))
        return best.explode(order)

    place = f"row_number() over (partition by {key} order by {order} desc)"
    ranked = f"select {key}, {order}, {place} place from t"
    sql = f"select {key}, {order} from ({ranked}) s where place <= {rows}"
    return Case(name, sql, polars=in_polars)


def explode(name, column, total):
    def query(function):
        return f"select {total} from (select id, {function}({column}) item from t) s"

    def in_polars(pl, tables):
        items = tables["t"].select("id", item=column).explode("item")
        return items.sql(f"select {total} from self")

    return Case(name, query("explode"), query("unnest"), in_polars)


CASES = [
    sort("sort by an integer", "sparse, id", "sparse"),
    sort("sort by a double", "measure, id", "measure desc"),
    sort("sort by a skewed integer", "skewed, measure", "skewed"),
    sort("sort by a string", "email, id", "email"),
    sort("sort by a long common prefix", "address, id", "address", "addresses"),
    sort("sort by three keys", "category, tiny, moment", "category, tiny desc, moment"),
    sort("sort wide rows", "day, id, price, code, sentence", "day"),
    sort("sort sorted rows", "id, measure", "id"),
    sort("sort a thousand rows", "measure, id, category", "measure", "thousand"),
    sort(
        "top 10 of wide rows", "measure, id, email, sentence, document", "measure", limit="limit 10"
    ),
    sort("top 100 by a string", "email, id", "email, id", limit="limit 100"),
    sort("top 100 of rows in the opposite order", "id, email", "id desc", limit="limit 100"),
    sort("top 100,000", "measure, id", "measure, id", limit="limit 100000"),
    first_rows("top 3 of each of many groups", "dense", "measure", 3),
    first_rows("top 100 of each of a few groups", "category", "measure", 100),
    first_rows("latest row of millions of keys", "sparse", "moment", 1),
    window(
        "rank in small partitions",
        "rank() over (partition by dense order by measure)",
        lambda pl: pl.col("measure").rank("min").over("dense"),
    ),
    window(
        "lag in large partitions",
        "lag(measure) over (partition by category order by id)",
        lambda pl: pl.col("measure").shift().over("category", order_by="id"),
    ),
    window(
        "running sum in small partitions",
        "sum(tiny) over (partition by dense order by id)",
        lambda pl: pl.col("tiny").cum_sum().over("dense", order_by="id"),
    ),
    window(
        "running sum without partitions",
        "sum(tiny) over (order by measure, id)",
        lambda pl: pl.col("tiny").sort_by("measure", "id").cum_sum(),
    ),
    window(
        "running maximum",
        "max(measure) over (partition by tiny order by id)",
        lambda pl: pl.col("measure").cum_max().over("tiny", order_by="id"),
    ),
    window(
        "moving average",
        "avg(measure) over (partition by tiny order by id rows 6 preceding)",
        lambda pl: pl.col("measure").rolling_mean(7, min_samples=1).over("tiny", order_by="id"),
    ),
    window(
        "count in a range",
        "count(*) over (partition by tiny order by dense range 50 preceding)",
        False,
    ),
    window(
        "share of a partition's sum",
        "measure / sum(measure) over (partition by code)",
        lambda pl: pl.col("measure") / pl.col("measure").sum().over("code"),
    ),
    window(
        "rank a thousand rows",
        "rank() over (partition by tiny order by measure)",
        lambda pl: pl.col("measure").rank("min").over("tiny"),
        "thousand",
    ),
    explode("explode numbers", "numbers", "max(id + item)"),
    explode("explode strings", "words", "max(item), count(item) n"),
]
