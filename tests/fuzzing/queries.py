"""Writes random queries that have one right answer, and whose joins make boundedly many rows."""

import itertools
from dataclasses import dataclass, replace

from . import forms
from .choices import Part, part
from .expressions import KINDS, Expressions, Source
from .tables import COLUMNS

JOINS = ["INNER", "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"]


@dataclass
class Statement:
    text: str
    is_ordered: bool
    record: Part


def names(count):
    return [f"c{position}" for position in range(count)]


def renamed(source, text, prefix):
    return Source(
        text,
        {prefix + name: kind for name, kind in source.columns.items()},
        source.rows,
        {prefix + name: repeats for name, repeats in source.repeats.items()},
        source.key and [prefix + name for name in source.key],
        source.is_in_order,
    )


def beside(left, right):
    return Source("", left.columns | right.columns, left.rows)


class Queries(Expressions):
    def __init__(self, tables, most_rows, for_duckdb, **choices):
        super().__init__(tables, for_duckdb, **choices)
        self.most_rows = most_rows
        self.aliases = (f"r{number}" for number in itertools.count())
        self.common = None
        self.joined_before = []

    def statement(self):
        prefix = ""
        if self.chance(0.2):
            self.common = self.tagged_union() if self.chance(0.3) else self.derived(0)
            prefix = f"WITH common AS ({self.common.text}) "
        query = self.query(self.kinds(self.pick([1, 2, 2, 3, 4])), self.pick([0, 1, 1, 1, 2]))
        if self.chance(0.35):
            query = self.sorted(query)
        return Statement(prefix + query.text, query.is_in_order, self.record)

    @part
    def kinds(self, count):
        return [self.pick(KINDS) for _ in range(count)]

    @part
    def sorted(self, query):
        """Sorts by every column, so that a limit leaves no choice of rows."""
        unused, keys = list(query.columns), []
        while unused:
            keys.append(f"{unused.pop(self.below(len(unused)))} {self.direction()}")
        limit = self.fill("[;; LIMIT 1; LIMIT 7; LIMIT 30 OFFSET 3; LIMIT 2000]")
        text = f"{query.text} ORDER BY {', '.join(keys)}{limit}"
        return replace(query, text=text, is_in_order=True)

    @part
    def query(self, kinds, depth):
        """Its columns c0, c1, ... are of these kinds."""
        if self.chance(0.15) and depth:
            sides = [self.query(kinds, depth - 1) for _ in range(self.pick([2, 2, 2, 3]))]
            operator = self.fill(" [UNION;UNION;INTERSECT;EXCEPT][ ALL;] ")
            text = operator.join(f"({side.text})" for side in sides)
            return Source(text, sides[0].columns, sum(side.rows for side in sides))
        source, conditions = self.joined(depth)
        if self.chance(0.12):
            # No rewrite may move the division ahead of its guard.
            divisor = self.column(source, "int")
            conditions.append(f"{divisor} <> 0")
            source = replace(source, columns={f"(100 % {divisor})": "int"} | source.columns)
        conditions += [self.condition(source, 2, depth) for _ in range(self.pick([0, 0, 1, 1]))]
        if any("SELECT" in condition for condition in conditions):
            source = replace(source, is_in_order=False)
        rest = f"FROM {source.text}" + f" WHERE {' AND '.join(conditions)}" * bool(conditions)
        if self.chance(0.4):
            return self.grouped(source, kinds, rest)
        return self.projected(source, kinds, rest, depth)

    def selection(self, source, kinds, items, rest, key, modifier=""):
        columns = names(len(kinds))
        listed = ", ".join(map("{} AS {}".format, items, columns))
        repeats = dict(zip(columns, map(source.repeats_of, items), strict=True))
        key = [columns[items.index(item)] for item in key] if key and {*key} <= {*items} else None
        if modifier:
            key = columns
        if key and len(key) == 1:
            repeats[key[0]] = 1
        text = f"SELECT {modifier}{listed} {rest}"
        return Source(text, dict(zip(columns, kinds, strict=True)), source.rows or 1, repeats, key)

    @part
    def projected(self, source, kinds, rest, depth):
        partitioning = self.chance(0.25) and self.partitioning(source)
        items = [self.item(source, kind, partitioning, depth) for kind in kinds]
        if partitioning and self.chance(0.35):
            rank = self.window(source, "int", partitioning, True)
            inner = self.selection(source, [*kinds, "int"], [*items, rank], rest, None)
            test = self.fill(f"c{len(kinds)} [= 1;<= 1;<= 3;< 3;= 2;<= 100;> 1]")
            rest = f"FROM ({inner.text}) {next(self.aliases)} WHERE {test}"
            return self.selection(inner, kinds, names(len(kinds)), rest, None)
        modifier = "DISTINCT " * self.chance(0.12)
        query = self.selection(source, kinds, items, rest, source.key, modifier)
        is_plain = not (modifier or partitioning or any("SELECT" in item for item in items))
        return replace(query, is_in_order=source.is_in_order and is_plain)

    @part
    def item(self, source, kind, partitioning, depth):
        if self.chance(0.6) and partitioning:
            own = self.partitioning(source) if self.chance(0.25) else partitioning
            return self.window(source, kind, own)
        if self.chance(0.1) and depth:
            return self.scalar_subquery(source, kind, depth)
        return self.value(source, kind, 2)

    @part
    def grouped(self, source, kinds, rest):
        has_sets = self.chance(0.15)
        items, keys = [], {}
        for position, kind in enumerate(kinds, 1):
            if self.chance(0.45) and kind in source.by_kind:
                items.append(self.column(source, kind) if has_sets else self.value(source, kind, 1))
                keys[items[-1]] = position
            else:
                items.append(
                    self.aggregate(replace(source, is_in_order=False) if has_sets else source, kind)
                )
        conditions = (
            [f"{self.aggregate(source, 'int')} > {self.literal('int')}"]
            if self.chance(0.15) and not has_sets
            else []
        )
        if keys and has_sets:
            listed, first = ", ".join(keys), next(iter(keys))
            sets = f"GROUPING SETS (({listed}), ({first}), ())"
            rest += f" GROUP BY {self.pick([f'ROLLUP ({listed})', f'CUBE ({listed})', sets])}"
            # Only DuckDB gives a grand total of no rows.
            conditions += ["count(*) > 0"] * self.for_duckdb
            source, keys = Source("", {}, source.rows * 2 ** (len(keys) + 1)), None
        elif keys:
            rest += f" GROUP BY {', '.join(map(str, keys.values()))}"
        else:
            source = Source("", {}, 1)
        rest += f" HAVING {' AND '.join(conditions)}" * bool(conditions)
        return self.selection(source, kinds, items, rest, keys)

    @part
    def derived(self, depth):
        query = self.query(["int", *self.kinds(self.pick([1, 2, 4]))], depth)
        if self.chance(0.1) and not self.for_duckdb:
            hint = self.fill("[REPARTITION(3);REPARTITION(5, c0);COALESCE(1)]")
            text = f"SELECT /*+ {hint} */ * FROM ({query.text}) {next(self.aliases)}"
            return replace(query, text=text, is_in_order=False)
        # Without a limit, the order of a subquery means nothing.
        return replace(self.sorted(query), is_in_order=False) if self.chance(0.2) else query

    @part
    def tagged_union(self):
        """A constant in the last column tells its branches apart."""
        kinds = ["int", *self.kinds(2)]
        sides = [self.query(kinds, 0) for _ in range(self.pick([2, 3]))]
        text = " UNION ALL ".join(
            f"SELECT *, {tag} AS c3 FROM ({side.text}) {next(self.aliases)}"
            for tag, side in enumerate(sides)
        )
        return Source(text, sides[0].columns | {"c3": "int"}, sum(side.rows for side in sides))

    @part
    def relation(self, depth):
        alias = next(self.aliases)
        if self.chance(0.6) and self.common:
            return renamed(replace(self.common, is_in_order=False), f"common {alias}", f"{alias}.")
        if self.chance(0.3) and depth:
            query = self.derived(depth - 1)
            return renamed(query, f"({query.text}) {alias}", f"{alias}.")
        table = self.pick(self.tables + self.tables[2:] * 4)
        source = Source("", COLUMNS, table.rows, table.repeats, ["id"], is_in_order=True)
        return renamed(source, f"{table.name} {alias}", f"{alias}.")

    @part
    def joined(self, depth):
        """Joined relations, and the conditions that their cross joins leave to WHERE."""
        if self.chance(0.35) and self.joined_before:
            # The optimizer looks for work that parts of a query have in common.
            source, deferred = self.pick(self.joined_before)
            return source, list(deferred)
        source, deferred = self.relation(depth), []
        for _ in range(self.pick([0, 0, 0, 0, 1, 1, 1, 2, 2, 4])):
            source = self.join(source, deferred, depth, 0.9)
        if self.chance(0.05) and not self.for_duckdb:
            alias = next(self.aliases)
            array = f"slice({self.value(source, 'array', 1)}, 1, 3)"
            text = self.fill("LATERAL VIEW [;OUTER ]") + f"explode({array}) {alias} AS e"
            columns = source.columns | {f"{alias}.e": "int"}
            source = Source(f"{source.text} {text}", columns, source.rows * 3)
        self.joined_before.append((source, list(deferred)))
        return source, deferred

    @part
    def join(self, left, deferred, depth, probability):
        if not self.chance(probability):
            return left
        right, kind = self.relation(depth), self.pick(JOINS)
        if not (link := self.link(left, right)):
            return left
        condition, left_matches, right_matches = link
        if kind in ("SEMI", "ANTI"):
            text = f"{left.text} {kind} JOIN {right.text} ON {condition}"
            return replace(left, text=text, is_in_order=False)
        text = f"{left.text} {kind} JOIN {right.text} ON {condition}"
        if self.chance(0.4) and kind == "INNER" and left.rows * right.rows <= self.most_rows:
            deferred.append(f"({condition})")
            text = f"{left.text} CROSS JOIN {right.text}"
            left_matches, right_matches = right.rows, left.rows
        if self.chance(0.15) and kind in ("LEFT", "FULL"):
            named = [name for name in right.columns if name in condition] or list(right.columns)
            deferred.append(f"{self.pick(named)} IS NULL")
        rows = min(left.rows * left_matches, right.rows * right_matches)
        rows += left.rows * (kind in ("LEFT", "FULL")) + right.rows * (kind in ("RIGHT", "FULL"))
        repeats = {name: count * max(left_matches, 1) for name, count in left.repeats.items()}
        repeats |= {name: count * max(right_matches, 1) for name, count in right.repeats.items()}
        key = left.key and right.key and left.key + right.key
        return Source(text, left.columns | right.columns, rows, repeats, key)

    @part
    def link(self, left, right):
        """A condition on two sources, and how many matches a row of each can have.

        It is None if no equality was found that keeps the pairs few enough.
        """
        kinds = [kind for kind in KINDS if kind in left.by_kind and kind in right.by_kind]

        def pair():
            kind = self.pick(kinds)
            return self.column(left, kind), self.column(right, kind)

        is_small = left.rows * right.rows <= self.most_rows
        if self.chance(0.3) and is_small:
            first, second = self.value(left, "int", 1), self.value(right, "int", 1)
            band = f"{first} BETWEEN {second} - 1 AND {second} + {self.literal('int')}"
            condition = f" {self.fill(forms.COMPARE)} ".join(pair())
            point, start = pair()
            end = self.column(right, right.columns[start])
            within = self.fill(f"{point} [>;>=] {start} AND {point} [<;<=] {end}")
            condition = self.pick([condition, condition, f"{first} = {second}", band, within])
            matches = right.rows, left.rows
        else:
            for _ in range(6):
                first, second = pair()
                matches = right.repeats_of(second), left.repeats_of(first)
                if min(left.rows * matches[0], right.rows * matches[1]) <= self.most_rows:
                    break
            else:
                return None
            condition = f"{first} = {second}"
            is_narrow = left.rows * right.rows <= 100 * self.most_rows
            if self.chance(0.2) and is_narrow and left.columns[first] in ("int", "date"):
                condition = f"{first} BETWEEN {second} - 1 AND {second} + 1"
                matches = 3 * matches[0], 3 * matches[1]
        condition = f"({condition})"
        if self.chance(0.2):
            operator = self.fill(" [=;=;=;IS NOT DISTINCT FROM;<;>=;<>] ")
            condition += f" AND ({operator.join(pair())})"
        if self.chance(0.25):
            condition += f" AND {self.condition(beside(left, right), 1, 0)}"
        if self.chance(0.08) and is_small:
            return f"({condition} OR ({' = '.join(pair())}))", right.rows, left.rows
        return condition, *matches

    @part
    def condition(self, source, depth, subquery_depth):
        if self.chance(0.3) and depth:
            left, right = (self.condition(source, depth - 1, subquery_depth) for _ in range(2))
            return f"{'NOT ' * self.chance(0.2)}({left} {self.pick(['AND', 'OR', 'OR'])} {right})"
        if not (self.chance(0.4) and subquery_depth):
            return self.value(source, "boolean", min(depth, 1) + self.chance(0.3))
        kind, negation = self.kind(source), "NOT " * self.chance(0.35)
        match self.below(3):
            case 0:
                return f"{negation}EXISTS (SELECT 1 {self.subquery(source, subquery_depth)[1]})"
            # A struct on the left of IN stands for its fields.
            case 1 if kind != "struct":
                inner, rest = self.subquery(source, subquery_depth)
                value, item = self.value(source, kind, 1), self.value(inner, kind, 1)
                return f"({value} {negation}IN (SELECT {item} {rest}))"
        scalar = self.scalar_subquery(source, kind, subquery_depth)
        return f"({self.value(source, kind, 1)} {self.fill(forms.COMPARE)} {scalar})"

    @part
    def subquery(self, outer, depth):
        """A subquery's source, and its FROM and WHERE, which may refer to the outer row."""
        inner, conditions = self.relation(depth - 1), []
        inner = self.join(inner, conditions, 0, 0.2)
        if self.chance(0.6) and (link := self.link(outer, inner)):
            conditions.append(link[0])
        if self.chance(0.5):
            is_small = outer.rows * inner.rows <= self.most_rows // 10
            scope = beside(inner, outer) if self.chance(0.2) and is_small else inner
            conditions.append(self.condition(scope, 1, depth - 1))
        rest = f"FROM {inner.text}" + f" WHERE {' AND '.join(conditions)}" * bool(conditions)
        return replace(inner, is_in_order=False), rest

    @part
    def scalar_subquery(self, outer, kind, depth):
        if self.chance(0.3):
            # Those that differ only in their filters can be computed together.
            inner, conditions = self.joined(0)
            inner = replace(inner, is_in_order=False)
            first, second, third = (
                f"(SELECT {self.aggregate(inner, kind)} FROM {inner.text}"
                f" WHERE {' AND '.join([*conditions, self.condition(inner, 1, 0)])})"
                for _ in range(3)
            )
            return f"CASE WHEN {first} < {second} THEN {third} ELSE {first} END"
        inner, rest = self.subquery(outer, depth)
        return f"(SELECT {self.aggregate(inner, kind)} {rest})"
