"""Writes random expressions over a source's columns, by filling in forms."""

import functools
import re
from dataclasses import dataclass, field

from . import forms
from .choices import Chooser, part
from .tables import FEW, TYPES, value_of

EVERY_KIND = list(TYPES)
KINDS = ["int"] * 6 + ["text"] * 3 + ["decimal", "double", *EVERY_KIND]
PLACEHOLDER = re.compile(r"\{(#?)(\w+)\}|\[([^\]]*)\]")


@dataclass
class Source:
    """What follows FROM, and what is known of its rows."""

    text: str
    columns: dict[str, str]
    # Bounds on the rows, and on those that share a value in a column.
    rows: int
    repeats: dict[str, int] = field(default_factory=dict)
    # Columns that tell all rows apart, if any do.
    key: list[str] | None = None
    is_in_order: bool = False

    @functools.cached_property
    def by_kind(self):
        by_kind = {}
        for name, kind in self.columns.items():
            by_kind.setdefault(kind, []).append(name)
        return by_kind

    def repeats_of(self, expression):
        return min(self.repeats.get(expression, self.rows), self.rows)


def spell(kind, value):
    match kind:
        case "int":
            return f"({value})" if value < 0 else str(value)
        case "long":
            return f"CAST('{value}' AS BIGINT)"
        case "text":
            return f"'{value}'"
        case "decimal":
            return f"({value})"
        case "wide":
            return f"CAST('{value:f}' AS DECIMAL(30, 4))"
        case "double" | "real":
            return f"CAST('{value}' AS DOUBLE)"
        case "date" | "timestamp":
            return f"{kind.upper()} '{value}'"
        case "boolean":
            return str(value).lower()
        case "array":
            return f"slice(array({', '.join(map(str, [*value, 0]))}), 1, {len(value)})"
        case "struct":
            return f"named_struct('x', {value['x']}, 'y', '{value['y']}')"


class Expressions(Chooser):
    """With `for_duckdb`, keeps to the SQL that Spark and DuckDB read alike."""

    def __init__(self, tables, for_duckdb, **choices):
        super().__init__(**choices)
        self.tables, self.for_duckdb = tables, for_duckdb

    def kind(self, source):
        kind = self.pick(KINDS)
        return kind if kind in source.by_kind else "int"

    def column(self, source, kind):
        names = source.by_kind.get(kind)
        return self.pick(names) if names else self.literal(kind)

    def literal(self, kind):
        number = self.below(self.tables[-1].rows + 1) if self.chance(0.15) else self.below(FEW)
        return spell(kind, value_of(kind, number))

    def form(self, kind, *families):
        options = [
            form
            for family in families
            for form in family.get(kind, []) + family.get("every", [])
            if not (self.for_duckdb and form[0] == "!")
        ]
        return self.pick(options).removeprefix("!")

    def fill(self, form, source=None, kind=None, depth=0):
        kinds = {"same": kind, "any": "any}" in form and self.kind(source)}

        def replacement(match):
            is_literal, name, alternatives = match.groups()
            if alternatives is not None:
                return self.pick(alternatives.split(";"))
            own = kinds.get(name, name)
            return self.literal(own) if is_literal else self.value(source, own, depth)

        return PLACEHOLDER.sub(replacement, form)

    @part
    def value(self, source, kind, depth):
        if self.chance(0.9 if kind == "boolean" else 0.35) and depth + (kind == "boolean") > 0:
            return self.fill(self.form(kind, forms.SCALARS), source, kind, depth - 1)
        return self.column(source, kind)

    @part
    def aggregate(self, source, kind):
        families = [forms.AGGREGATES, forms.GROUP_AGGREGATES]
        if source.is_in_order and self.chance(0.3):
            families.append(forms.ORDERED_AGGREGATES)
        call = self.fill(self.form(kind, *families), source, kind, 1)
        if self.chance(0.15) and not call.startswith("sort_array"):
            call += f" FILTER (WHERE {self.value(source, 'boolean', 0)})"
        return call

    def direction(self):
        return self.fill("[ASC;DESC] NULLS [FIRST;LAST]")

    @part
    def partitioning(self, source):
        """The start of a window's definition, and its sort keys."""
        keys = [self.value(source, self.kind(source), 1) for _ in range(self.pick([0, 1, 1, 1, 2]))]
        order = [self.column(source, self.kind(source)) for _ in range(self.pick([1, 1, 2]))]
        partition = f"PARTITION BY {', '.join(keys)} " if keys else ""
        return partition, [f"{key} {self.direction()}" for key in order]

    @part
    def window(self, source, kind, partitioning, is_rank=False):
        partition, order = partitioning
        call, frames, style = self.form(kind, forms.AGGREGATES), forms.PEER_FRAMES, self.below(6)
        if source.key and style >= 3:
            order, frames = order + [f"{key} NULLS FIRST" for key in source.key], forms.ROW_FRAMES
            if is_rank:
                call, frames = "row_number()", [""]
            elif style == 4:
                call, frames = self.form(kind, forms.POSITIONAL_WINDOWS), [""]
            elif self.chance(0.3):
                call = self.form(kind, forms.POSITIONAL_FRAMED_WINDOWS)
        elif is_rank or (kind == "int" and self.chance(0.3)):
            call, frames = self.pick(forms.RANKS), [""]
        elif style == 0:
            return f"{self.fill(call, source, kind, 1)} OVER ({partition.strip()})"
        elif style == 1:
            order = [f"CAST({self.column(source, 'int')} AS BIGINT) {self.direction()}"]
            frames = forms.VALUE_FRAMES
        frame = self.fill(self.pick(frames))
        definition = f"{partition}ORDER BY {', '.join(order)} {frame}".strip()
        return f"{self.fill(call, source, kind)} OVER ({definition})"
