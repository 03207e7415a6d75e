"""A sort, a group-by, a window and a self-join, on ten times as much data as the memory budget.

The budget is 500 MB times the scale, unless `--memory` gives another. A row has 50 bytes of values.
Each answer depends on every column of every row, and on the work that the query is named for.
"""

from functools import partial
from pathlib import Path

from benchmarks.answers import Expected
from benchmarks.engines import api_of
from benchmarks.job import Job, Task

TITLE = "Ten times the memory budget, at scale {scale:g}"
ENGINES = ["firesteel", "duckdb", "sail", "spark"]
HAS_TOTAL = True
MEGABYTES = 500
ROWS = 100_000_000

TOTALS = "count(*), sum(id), sum(account), sum(shop), sum(amount), max(label)"
QUERIES = {
    "sort": f"select {TOTALS} from (select * from sales order by account, id offset {{half}}) s",
    "group by": f"""
        select {TOTALS}, sum(size * size) from (
            select account, count(*) size, max(id) id, min(shop) shop, sum(amount) amount,
                max(label) as label
            from sales group by account) s""",
    "window": f"""
        select {TOTALS} from (
            select *, row_number() over (partition by shop order by account, id) place
            from sales) s
        where place % 3 = 0""",
    "self-join": """
        select count(*), sum(a.amount * b.amount), sum(abs(a.shop - b.shop)),
            sum(abs(a.id - b.account)), count_if(a.label < b.label)
        from sales a join sales b on a.account = b.id""",
}


def make_data(connection, job: Job, folder: Path) -> None:
    rows = int(ROWS * job.scale)
    # Ids are the multiples of 1009 in a scattered order. Each is the account of about one row.
    connection.sql(f"""
        select range * 2147483647 % {rows} * 1009 id,
            (hash(range, 1) % {rows})::bigint * 1009 account,
            (hash(range, 2) % 100000)::bigint shop, (hash(range, 3) % 10000)::bigint amount,
            's-' || lpad(hex(hash(range)), 16, '0') as label
        from range({rows})
    """).write_parquet(str(folder / "sales.parquet"))


def prepare(connection, job: Job) -> dict[str, Expected]:
    job.ensure_data(partial(make_data, connection))
    connection.execute("set memory_limit = '4GB'")
    return {name: Expected(task.run()) for name, task in tasks("duckdb", connection, job).items()}


def tasks(engine: str, session, job: Job) -> dict[str, Task]:
    file, is_duckdb = str(job.folder / "sales.parquet"), api_of(engine) == "duckdb"
    if is_duckdb:
        session.read_parquet(file).create_view("sales")
    else:
        session.read.parquet(file).createOrReplaceTempView("sales")

    def run(text: str):
        result = session.sql(text.format(half=int(ROWS * job.scale) // 2))
        return result.fetchall() if is_duckdb else result.collect()

    chosen = [name for name in QUERIES if not job.only or any(word in name for word in job.only)]
    return {name: Task(partial(run, QUERIES[name])) for name in chosen}
