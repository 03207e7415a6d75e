"""Gives random queries to the default session and to a rival, and shrinks those they differ on.

Seeds come in batches. A batch has its own tables, its scale and its rival, all from its number, so
a seed alone names a case.
"""

import random
import shutil
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from .child import Child, Failure
from .choices import shrink
from .engines import RIVALS, DuckDB, Session
from .queries import Queries
from .search import BATCH
from .tables import SCALES, write_tables

PEERS = ("duckdb", "spark")
# Threads, spilling and most SIMD kernels come into play only with many rows.
SCHEDULE = [("tiny", "duckdb"), ("tiny", "unoptimized"), ("tiny", "unoptimized")] * 28
SCHEDULE += [("medium", rival) for rival in ("duckdb", "unoptimized", "portable")] * 3
SCHEDULE += [("large", rival) for rival in RIVALS if rival != "spark"]
random.Random(0).shuffle(SCHEDULE)
# Whether a query meets one of these depends on its plan.
EXCUSED = (
    "ARITHMETIC_OVERFLOW",
    "BINARY_ARITHMETIC_OVERFLOW",
    "CAST_OVERFLOW",
    "NUMERIC_VALUE_OUT_OF_RANGE",
)


class Comparer:
    """Keeps each engine's process from one batch to the next."""

    def __init__(self, scale=None, rival=None, shrinks=True):
        self.scale, self.rival, self.shrinks = scale, rival, shrinks
        self.children = {"default": Child(Session), "plain duckdb": Child(partial(DuckDB, False))}

    def close(self):
        for child in self.children.values():
            child.close()

    def ask(self, engine, folder, statement):
        if engine not in self.children:
            self.children[engine] = Child(RIVALS.get(engine) or partial(Session, path=engine))
        return self.children[engine].call("answer", folder, statement.text, statement.is_ordered)

    def judge(self, rival, folder, statement):
        """A verdict, and what is wrong if anything is."""
        ours, theirs = (self.ask(engine, folder, statement) for engine in ("default", rival))
        for engine, answer in ((rival, theirs), ("default", ours)):
            if isinstance(answer, Failure) and answer.is_fault() and engine not in PEERS:
                return "fault", f"{engine}: {answer.condition}: {answer.message}"
        for engine, answer in ((rival, theirs), ("default", ours)):
            if not isinstance(answer, Failure):
                continue
            if engine in PEERS:
                return f"refused by {engine}", None
            is_starved = (engine, answer.condition) == ("little-memory", "UNABLE_TO_ACQUIRE_MEMORY")
            if is_starved or answer.condition.startswith(EXCUSED):
                return answer.condition, None
            return "error", f"{engine}: {answer.condition}: {answer.message}"
        if ours.equals(theirs):
            return "same", None
        if rival == "duckdb" and self.ask("plain duckdb", folder, statement) != theirs:
            return "duckdb disagrees with itself", None
        return "mismatch", difference(ours.to_pylist(), theirs.to_pylist(), rival)

    def run(self, seeds):
        """For each of some seeds of one batch, a verdict, and a report if it is a finding."""
        batch = seeds[0] // BATCH
        scale, rival = SCHEDULE[batch % len(SCHEDULE)]
        scale, rival = self.scale or scale, self.rival or rival
        folder = Path(tempfile.mkdtemp(prefix="firesteel-tables-"))
        # DuckDB sorts the nulls within arrays and structs last, and Spark first.
        tables = write_tables(batch, SCALES[scale], folder, inner_nulls=rival != "duckdb")
        queries = partial(Queries, tables, SCALES[scale].most_rows, rival == "duckdb")
        judge = partial(self.judge, rival, folder)
        keeps_tables = False
        for seed in seeds:
            statement = queries(rng=random.Random(seed)).statement()
            verdict, finding = judge(statement)
            if not finding:
                yield verdict, None
                continue
            if self.shrinks and "HANG" not in finding:
                statement = shrink(
                    statement,
                    lambda script: queries(script=script).statement(),
                    lambda candidate, verdict=verdict: judge(candidate)[0] == verdict,
                )
                finding = judge(statement)[1] or finding
            options = f"--seed {seed} --count 1 --scale {scale} --against {rival}"
            keeps_tables = True
            yield verdict, f"queries {options}\ntables: {folder}\n{statement.text}\n{finding}"
        if not keeps_tables:
            shutil.rmtree(folder)


def difference(ours, theirs, rival):
    only_ours, only_theirs = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
    if not only_ours and not only_theirs:
        row = next(row for row, line in enumerate(ours) if line != theirs[row])
        return f"row {row} is {ours[row]!r}, but for {rival} {theirs[row]!r}"
    return "\n".join(
        f"only {engine}: {rows.total()} of {len(lines)} rows, such as {list(rows)[:4]}"
        for engine, rows, lines in (("default", only_ours, ours), (rival, only_theirs, theirs))
    )
