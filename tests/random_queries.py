"""Seeded random tables and queries, in the SQL that Spark and DuckDB read alike."""

import itertools
import random
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

import pyarrow as pa

TABLE_ROWS = {"empty": 0, "tiny": 6, "small": 40, "medium": 150, "large": 9000}
WORDS = ["", "a", "ab", "B", "é", "a string past twelve bytes", "a string past twelve bytes too"]
COLUMNS = {
    "id": "int",
    "k": "int",
    "n": "int",
    "s": "text",
    "d": "decimal",
    "f": "double",
    "t": "date",
}
KINDS = ["int", "int", "text", "decimal", "double", "date"]
EVERY_KIND = list(dict.fromkeys(KINDS))
JOINS = ["INNER", "INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"]
COMPARISONS = ["=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM"]
LINKS = ["="] * 16 + COMPARISONS
MOST_JOINED_ROWS = 60_000


def make_table(name):
    """`id` is unique and ascending. The rest have nulls, and few values, whose sums are exact."""
    rng, rows = random.Random(name), TABLE_ROWS[name]

    def column(value, data_type):
        cells = [None if rng.random() < 0.15 else value(rng.randint(-3, 9)) for _ in range(rows)]
        return pa.array(cells, data_type)

    return pa.table(
        {
            "id": pa.array(range(rows), pa.int64()),
            "k": column(lambda number: number, pa.int64()),
            "n": column(lambda number: number * number, pa.int32()),
            "s": column(lambda number: WORDS[number % len(WORDS)], pa.string()),
            "d": column(lambda number: Decimal(number * 125) / 100, pa.decimal128(9, 2)),
            "f": column(lambda number: number / 4, pa.float64()),
            "t": column(lambda number: date(2024, 1, 1) + timedelta(20 * number), pa.date32()),
        }
    )


@dataclass
class Source:
    """What follows FROM, the kinds of the columns that it offers, and a bound on its rows."""

    text: str
    columns: dict[str, str]
    rows: int


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.pick = self.rng.choice
        self.aliases = (f"r{number}" for number in itertools.count())
        self.shared_rows = 0  # A bound on the rows of the statement's CTE, once it has one.

    def chance(self, probability):
        return self.rng.random() < probability

    def statement(self):
        """A query, and whether the order of its rows is fixed."""
        prefix = ""
        if self.chance(0.25):
            text, rows = self.query(EVERY_KIND, depth=1, most_rows=TABLE_ROWS["medium"])
            prefix, self.shared_rows = f"WITH shared AS ({text}) ", rows
        kinds = [self.pick(KINDS) for _ in range(self.rng.randint(1, 4))]
        text = prefix + self.query(kinds, depth=2, most_rows=MOST_JOINED_ROWS)[0]
        if self.chance(0.6):
            return text, False
        return text + self.ordering(len(kinds)), True

    def ordering(self, width):
        """Sorts by every column, so that a limit leaves no choice of rows."""
        keys = [
            f"{position} {self.pick(['ASC', 'DESC'])} NULLS {self.pick(['FIRST', 'LAST'])}"
            for position in self.rng.sample(range(1, width + 1), width)
        ]
        return f" ORDER BY {', '.join(keys)}{self.pick(['', ' LIMIT 7', ' LIMIT 30 OFFSET 3'])}"

    def query(self, kinds, depth, most_rows):
        """A query whose columns c0, c1, ... are of these kinds, and a bound on its rows."""
        if depth and self.chance(0.2):
            left, left_rows = self.query(kinds, depth - 1, most_rows)
            right, right_rows = self.query(kinds, depth - 1, most_rows)
            operator = self.pick(["UNION", "INTERSECT", "EXCEPT"]) + self.pick(["", " ALL"])
            return f"({left}) {operator} ({right})", left_rows + right_rows
        source, conditions = self.joined(depth, most_rows)
        conditions += [self.condition(source, 2, subqueries=depth > 0)] * self.chance(0.6)
        rest = f"FROM {source.text}" + f" WHERE {' AND '.join(conditions)}" * bool(conditions)
        if self.chance(0.4):
            keyed = [self.chance(0.4) for _ in kinds]
            items = [
                self.value(source, kind, 1) if is_key else self.aggregate(source, kind)
                for kind, is_key in zip(kinds, keyed, strict=True)
            ]
            if keys := [str(position) for position, is_key in enumerate(keyed, 1) if is_key]:
                rest += f" GROUP BY {', '.join(keys)}"
            if self.chance(0.25):
                rest += f" HAVING {self.aggregate(source, 'int')} > {self.literal('int')}"
        else:
            items = [
                self.scalar_subquery(source, kind)
                if depth and self.chance(0.1)
                else self.value(source, kind, 2)
                for kind in kinds
            ]
        select = ", ".join(f"{item} AS c{position}" for position, item in enumerate(items))
        return f"SELECT {'DISTINCT ' * self.chance(0.15)}{select} {rest}", max(source.rows, 1)

    def source(self, depth, most_rows):
        alias = next(self.aliases)
        columns = {f"{alias}.c{position}": kind for position, kind in enumerate(EVERY_KIND)}
        if 0 < self.shared_rows <= most_rows and self.chance(0.6):
            return Source(f"shared {alias}", columns, self.shared_rows)
        if depth and self.chance(0.25):
            text, rows = self.query(EVERY_KIND, depth - 1, most_rows)
            text += self.ordering(len(EVERY_KIND)) * self.chance(0.3)
            return Source(f"({text}) {alias}", columns, rows)
        fitting = [name for name, rows in TABLE_ROWS.items() if 0 < rows <= most_rows]
        return self.table(self.pick(fitting) if fitting and self.chance(0.95) else "empty", alias)

    def table(self, table, alias):
        columns = {f"{alias}.{name}": kind for name, kind in COLUMNS.items()}
        return Source(f"{table} {alias}", columns, TABLE_ROWS[table])

    def joined(self, depth, most_rows):
        """Joined sources, and the conditions that their cross joins leave to WHERE."""
        left, deferred = self.source(depth, most_rows), []
        while self.chance(0.5):
            room, join = most_rows // max(left.rows, 1), self.pick(JOINS)
            if room >= TABLE_ROWS["tiny"] and self.chance(0.7):
                right = self.source(depth, room)
                condition, rows = self.link(left, right), max(left.rows, 1) * max(right.rows, 1)
                operators = ["AND", "AND", "OR"]
            else:
                # A row matches at most one `id`, so even large tables can meet.
                alias = next(self.aliases)
                tables = [name for name, rows in TABLE_ROWS.items() if rows <= most_rows]
                right = self.table(self.pick(tables), alias)
                condition, rows = (
                    f"{self.value(left, 'int', 1)} = {alias}.id",
                    left.rows + right.rows,
                )
                operators = ["AND"]
            both = Source("", left.columns | right.columns, rows)
            if self.chance(0.4):
                condition += f" {self.pick(operators)} {self.condition(both, 1)}"
            if join == "INNER" and left.rows * right.rows <= most_rows and self.chance(0.5):
                deferred.append(f"({condition})")
                text = f"{left.text} CROSS JOIN {right.text}"
                both.rows = max(rows, left.rows * right.rows)
            else:
                text = f"{left.text} {join} JOIN {right.text} ON {condition}"
            kept = left if join in ("SEMI", "ANTI") else both
            left = Source(text, kept.columns, kept.rows)
        return left, deferred

    def link(self, left, right):
        """Comparisons between the columns of two sources, most often one equality."""
        kinds = [self.pick(KINDS) for _ in range(self.pick([1, 1, 1, 2]))]
        return " AND ".join(
            f"({self.column(left, kind)} {self.pick(LINKS)} {self.column(right, kind)})"
            for kind in kinds
        )

    def column(self, source, kind):
        return self.pick([name for name, its_kind in source.columns.items() if its_kind == kind])

    def literal(self, kind):
        number = self.rng.randint(-2, 9)
        return {
            "int": f"({number})",
            "text": f"'{self.pick(WORDS)}'",
            "decimal": f"({number * 1.25:.2f})",
            "double": f"CAST({number / 4} AS DOUBLE)",
            "date": f"DATE '{date(2024, 1, 1) + timedelta(20 * number)}'",
        }[kind]

    def value(self, source, kind, depth):
        if not depth or self.chance(0.6):
            return self.column(source, kind)
        first = self.value(source, kind, depth - 1)
        second = self.literal(kind) if self.chance(0.5) else self.value(source, kind, depth - 1)
        forms = [
            f"coalesce({first}, {second})",
            f"nullif({first}, {second})",
            f"CASE WHEN {self.condition(source, 0)} THEN {second} ELSE {first} END",
        ]
        if kind == "text":
            forms += [f"({first} || {second})", f"upper({first})", f"substr({first}, 1, 2)"]
        elif kind != "date":
            forms += [f"({first} + {second})", f"({first} - {second})", f"abs({first})"]
        if kind == "int":
            forms += [f"({first} % 3)", f"length({self.column(source, 'text')})"]
            forms += [f"month({self.column(source, 'date')})"]
        return self.pick(forms)

    def aggregate(self, source, kind):
        argument, other = self.value(source, kind, 1), self.column(source, self.pick(KINDS))
        forms = [f"min({argument})", f"max({argument})"]
        if kind not in ("text", "date"):
            forms += [f"sum({argument})", f"sum({self.pick(['', 'DISTINCT '])}{argument})"]
        if kind == "int":
            forms += ["count(*)", f"count({other})", f"count(DISTINCT {other})"]
        only = f" FILTER (WHERE {self.condition(source, 0)})" if self.chance(0.15) else ""
        return self.pick(forms) + only

    def condition(self, source, depth, subqueries=False):
        if depth and self.chance(0.4):
            left, right = (self.condition(source, depth - 1, subqueries) for _ in range(2))
            return f"{'NOT ' * self.chance(0.2)}({left} {self.pick(['AND', 'OR'])} {right})"
        kind, negation = self.pick(KINDS), "NOT " * self.chance(0.35)
        value, comparison = self.value(source, kind, min(depth, 1)), self.pick(COMPARISONS)
        if subqueries and self.chance(0.4):
            inner, rest = self.inner_query(source)
            return self.pick(
                [
                    f"{negation}EXISTS (SELECT 1 {rest})",
                    f"({value} {negation}IN (SELECT {self.value(inner, kind, 1)} {rest}))",
                    f"({value} {comparison} {self.scalar_subquery(source, kind)})",
                ]
            )
        first, second = self.literal(kind), self.literal(kind)
        pattern = self.pick(["a%", "%b%", "_", "%too", "a%past%s"])
        return self.pick(
            [
                f"({value} {comparison} {first})",
                f"({value} {comparison} {self.column(source, kind)})",
                f"({value} IS {negation}NULL)",
                f"({value} {negation}BETWEEN {first} AND {second})",
                f"({value} {negation}IN ({first}, {second}{', NULL' * self.chance(0.2)}))",
                f"({self.column(source, 'text')} {negation}LIKE '{pattern}')",
            ]
        )

    def inner_query(self, outer):
        """A subquery's source and its FROM and WHERE, which may refer to the outer row."""
        inner = self.source(0, max(TABLE_ROWS["tiny"], MOST_JOINED_ROWS // max(outer.rows, 1)))
        conditions = [self.link(outer, inner)] * self.chance(0.65)
        conditions += [self.condition(inner, 1, subqueries=self.chance(0.4))] * self.chance(0.5)
        return inner, f"FROM {inner.text} WHERE {' AND '.join(conditions) or 'true'}"

    def scalar_subquery(self, outer, kind):
        inner, rest = self.inner_query(outer)
        return f"(SELECT {self.aggregate(inner, kind)} {rest})"
