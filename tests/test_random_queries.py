"""Random joins, subqueries and set operations give the answers that SQLite gives."""

import random
import sqlite3
from collections import Counter

import pytest

COLUMNS = ("a", "b", "c")

# Each table's rows, and how many values each column has. The planner leaves joins of few rows as
# written, so one table is large enough to be planned for.
TABLES = {
    "tiny": (4, (4, 4, 4)),
    "small": (12, (5, 8, 20)),
    "medium": (40, (12, 40, 100)),
    "large": (5000, (12, 200, 2500)),
}


class Queries:
    """Writes queries over tables of three integer columns, in SQL that both engines speak."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.aliases = 0
        self.has_large_table = False
        self.common_tables = []

    def pick(self, *choices):
        return self.random.choice(choices)()

    def column(self, scope):
        return f"{self.random.choice(scope)}.{self.random.choice(COLUMNS)}"

    def value(self, scope):
        column = self.column(scope)
        return self.random.choice([column] * 4 + [f"({column} + 1)", f"coalesce({column}, 0)"])

    def comparison(self, left, right):
        operator = self.random.choice(["=", "=", "=", "<", ">=", "<>", "IS NOT DISTINCT FROM"])
        return f"({left} {operator} {right})"

    def predicate(self, scope, depth):
        choices = [
            lambda: self.comparison(self.value(scope), self.random.randrange(5)),
            lambda: self.comparison(self.value(scope), self.value(scope)),
            lambda: f"({self.value(scope)} IS {self.random.choice(['', 'NOT'])} NULL)",
            lambda: f"({self.value(scope)} IN (1, 2, {self.random.choice(['3', 'NULL'])}))",
        ]
        if depth > 0:
            choices += [
                lambda: f"(NOT {self.predicate(scope, depth)})",
                lambda: self.connective(scope, depth - 1),
                lambda: f"EXISTS (SELECT 1 {self.subquery(scope, depth - 1)[1]})",
                lambda: self.membership(scope, depth - 1),
                lambda: self.comparison(self.value(scope), self.scalar(scope, depth - 1)),
            ]
        return self.pick(*choices)

    def connective(self, scope, depth):
        word = self.random.choice([" AND ", " OR "])
        return "(" + word.join(self.predicate(scope, depth) for _ in range(2)) + ")"

    def subquery(self, outer, depth):
        scope, source = self.source(depth, self.random.choice([1, 1, 2]))
        terms = [self.predicate(scope + outer[:1], depth) for _ in range(self.random.randrange(2))]
        correlations = range(self.random.randrange(3))
        terms += [self.comparison(self.value(scope), self.value(outer)) for _ in correlations]
        return scope, f"FROM {source} WHERE {' AND '.join(terms) or 'true'}"

    def membership(self, outer, depth):
        scope, body = self.subquery(outer, depth)
        negation = self.random.choice(["", "NOT"])
        return f"({self.value(outer)} {negation} IN (SELECT {self.value(scope)} {body}))"

    def aggregate(self, scope):
        function = self.random.choice(["count", "sum", "min", "max"])
        distinct = self.random.choice(["", "", "DISTINCT "])
        return self.random.choice(["count(*)"] + [f"{function}({distinct}{self.value(scope)})"] * 4)

    def scalar(self, outer, depth):
        scope, body = self.subquery(outer, depth)
        return f"(SELECT {self.aggregate(scope)} {body})"

    def relation(self, depth):
        if depth > 0 and self.random.random() < 0.25:
            return f"({self.query(depth - 1)})"
        large = [] if self.has_large_table else ["large"] * 2
        name = self.random.choice(["tiny", "small", "medium", *large, *self.common_tables])
        self.has_large_table |= name == "large"
        return name

    def source(self, depth, relations):
        scope, text = [], ""
        for _ in range(relations):
            self.aliases += 1
            alias = f"t{self.aliases}"
            item = f"{self.relation(depth)} {alias}"
            if scope:
                kind = self.random.choice(["INNER", "INNER", "INNER", "LEFT", "RIGHT", "FULL"])
                terms = [f"{self.value(scope)} = {self.value([alias])}"]
                terms += [self.predicate([*scope, alias], 0)] * self.random.randrange(2)
                item = f" {kind} JOIN {item} ON {' AND '.join(terms)}"
            scope.append(alias)
            text += item
        return scope, text

    def select(self, depth):
        scope, source = self.source(depth, self.random.randrange(1, 4 + depth))
        terms = [self.predicate(scope, depth) for _ in range(self.random.randrange(3))]
        items, grouping = [self.value(scope) for _ in COLUMNS], ""
        if self.random.random() < 0.3:
            items[1:], grouping = [self.aggregate(scope) for _ in COLUMNS[1:]], " GROUP BY 1"
        elif depth > 0 and self.random.random() < 0.3:
            items[0] = self.pick(
                lambda: self.scalar(scope, depth - 1),
                # Spark gives false where SQL gives null.
                lambda: f"CAST(coalesce({self.membership(scope, depth - 1)}, false) AS INT)",
            )
        listed = ", ".join(f"{item} AS {name}" for item, name in zip(items, COLUMNS, strict=True))
        return f"SELECT {listed} FROM {source} WHERE {' AND '.join(terms) or 'true'}{grouping}"

    def query(self, depth):
        if self.random.random() < 0.85:
            return self.select(depth)
        operator = self.random.choice(["UNION", "UNION ALL", "INTERSECT", "EXCEPT"])
        return f"{self.select(depth)} {operator} {self.select(depth)}"

    def statement(self):
        if self.random.random() < 0.7:
            return self.query(depth=2)
        self.has_large_table = True
        definition = self.query(depth=1)
        self.has_large_table, self.common_tables = False, ["common"] * 4
        return f"WITH common AS ({definition}) {self.query(depth=2)}"


def load_tables(spark, connection, folder):
    """Through Parquet files, whose statistics the planner reads."""
    generator = random.Random(0)

    def cell(values):
        return None if generator.random() < 0.1 else generator.randrange(values)

    for name, (count, columns) in TABLES.items():
        rows, path = [tuple(map(cell, columns)) for _ in range(count)], str(folder / name)
        spark.createDataFrame(rows, "a int, b int, c long").write.parquet(path)
        spark.read.parquet(path).createOrReplaceTempView(name)
        connection.execute(f"CREATE TABLE {name} (a int, b int, c int)")
        connection.executemany(f"INSERT INTO {name} VALUES (?, ?, ?)", rows)


@pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 39), reason="SQLite lacks full joins")
def test_random_queries_give_sqlites_answers(spark, tmp_path):
    connection = sqlite3.connect(":memory:")
    spark.conf.set("spark.firesteel.sql.anySubquery", True)
    load_tables(spark, connection, tmp_path)
    for seed in range(300):
        query = Queries(seed).statement()
        expected = Counter(connection.execute(query))
        assert Counter(map(tuple, spark.sql(query).collect())) == expected, query
    connection.close()
