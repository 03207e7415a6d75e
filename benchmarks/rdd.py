"""The classic RDD programs, as PySpark's users write them."""

from operator import add
from pathlib import Path

from benchmarks.answers import Expected
from benchmarks.job import Job, Rows, Task

TITLE = "RDDs, {scale:g} million pairs"
ENGINES = ["firesteel", "spark"]

WORDS_IN_LINE = 10
LINKS_FROM_PAGE = 5
ITERATIONS = 5
TOP = 10

WORD_COUNT = "Word count, 10 words a pair"
JOIN = "Join"
SORT = "sortByKey"
PAGERANK = f"PageRank, {ITERATIONS} rounds, a link for 2 pairs"
TINY = "Ten elements: map and collect"

# The product of two uniform numbers makes some words far more common than others.
LINES = f"""
SELECT string_agg('word' || (hash(id) % 1000) * (hash(id, 1) % 1000) // 20, ' ')
FROM range($words) AS numbers(id) GROUP BY id // {WORDS_IN_LINE}
"""
LINKS = f"""
SELECT id // {LINKS_FROM_PAGE}, hash(id) % $pages * (hash(id, 1) % $pages) // $pages
FROM range($pages * {LINKS_FROM_PAGE}) AS numbers(id)
"""


def pairs_in(job: Job) -> int:
    return max(100, round(job.scale * 1_000_000))


def make_data(job: Job, folder: Path) -> None:
    import duckdb

    lines = duckdb.sql(LINES, params={"words": pairs_in(job) * WORDS_IN_LINE})
    lines.write_csv(str(folder / "words.txt"), header=False)
    links = duckdb.sql(LINKS, params={"pages": pairs_in(job) // 2 // LINKS_FROM_PAGE})
    links.write_csv(str(folder / "links.txt"), header=False, sep=" ")


def scrambled(number):
    """A different key for each number below a billion, in no order."""
    return number * 48_271_117 % 1_000_000_007


def expected_ranks(connection, path: Path) -> Rows:
    connection.execute(
        "CREATE TABLE links AS FROM read_csv($path, sep = ' ', names = ['page', 'target'])",
        {"path": str(path)},
    )
    connection.execute("CREATE TABLE ranks AS SELECT DISTINCT page, 1::DOUBLE AS rank FROM links")
    for _ in range(ITERATIONS):
        connection.execute(f"""
            CREATE OR REPLACE TABLE ranks AS
            SELECT target AS page, 0.15::DOUBLE + 0.85 * sum(rank / {LINKS_FROM_PAGE}) AS rank
            FROM links JOIN ranks USING (page) GROUP BY target
        """)
    return connection.sql(f"FROM ranks ORDER BY rank DESC LIMIT {TOP}").fetchall()


def prepare(connection, job: Job) -> dict[str, Expected]:
    job.ensure_data(make_data)
    pairs = {"pairs": pairs_in(job)}
    numbers = "FROM range($pairs) AS numbers(id)"
    queries = {
        WORD_COUNT: (
            """
            SELECT word, count(*) FROM (
                SELECT unnest(string_split(line, ' ')) AS word
                FROM read_csv($path, header = false, columns = {'line': 'VARCHAR'})
            ) GROUP BY word ORDER BY word
            """,
            {"path": str(job.folder / "words.txt")},
        ),
        JOIN: (f"SELECT count(*), sum(id + length('name ' || id)) {numbers}", pairs),
        SORT: (f"SELECT id * 48271117 % 1000000007 AS key, id {numbers} ORDER BY key", pairs),
        TINY: ("SELECT id * id FROM range(10) AS numbers(id)", {}),
    }
    rows = {name: connection.execute(*query).fetchall() for name, query in queries.items()}
    rows[PAGERANK] = expected_ranks(connection, job.folder / "links.txt")
    return {name: Expected(rows[name], [0]) for name in (WORD_COUNT, JOIN, SORT, PAGERANK, TINY)}


def word_count(sc, path):
    words = sc.textFile(path).flatMap(lambda line: line.split(" "))
    return words.map(lambda word: (word, 1)).reduceByKey(add).collect()


def join(sc, pairs):
    amounts = sc.range(pairs).map(lambda number: (scrambled(number), number))
    names = sc.range(pairs - 1, -1, -1).map(lambda number: (scrambled(number), f"name {number}"))
    sizes = amounts.join(names).map(lambda pair: pair[1][0] + len(pair[1][1]))
    return sizes.aggregate(
        (0, 0),
        lambda totals, size: (totals[0] + 1, totals[1] + size),
        lambda left, right: (left[0] + right[0], left[1] + right[1]),
    )


def sort_by_key(sc, pairs):
    return sc.range(pairs).map(lambda number: (scrambled(number), number)).sortByKey().collect()


def pagerank(sc, path):
    def shares(entry):
        targets, rank = entry[1]
        return [(target, rank / len(targets)) for target in targets]

    links = sc.textFile(path).map(lambda line: tuple(map(int, line.split()))).groupByKey().cache()
    ranks = links.mapValues(lambda _: 1.0)
    for _ in range(ITERATIONS):
        totals = links.join(ranks).flatMap(shares).reduceByKey(add)
        ranks = totals.mapValues(lambda total: 0.15 + 0.85 * total)
    best = ranks.top(TOP, key=lambda pair: pair[1])
    links.unpersist()
    return best


def tasks(engine: str, session, job: Job) -> dict[str, Task]:
    sc, pairs = session.sparkContext, pairs_in(job)
    words, links = (str(job.folder / name) for name in ("words.txt", "links.txt"))
    return {
        WORD_COUNT: Task(lambda: word_count(sc, words), sorted),
        JOIN: Task(lambda: join(sc, pairs), lambda totals: [totals]),
        SORT: Task(lambda: sort_by_key(sc, pairs)),
        PAGERANK: Task(lambda: pagerank(sc, links)),
        TINY: Task(lambda: sc.parallelize(range(10)).map(lambda x: x * x).collect(), zip),
    }
