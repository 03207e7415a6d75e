"""Compares an engine's rows with DuckDB's."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from benchmarks.job import Rows


@dataclass
class Expected:
    """Rows in the order of the columns at `keys`, where rows with equal keys may change places.

    An answer has the first `limit` of them. The rest show what else may tie for its last places.
    """

    rows: Rows
    keys: list[int] = field(default_factory=list)
    limit: int | None = None

    def difference(self, answer: Rows) -> str | None:
        wanted = self.rows[: self.limit]
        if len(answer) != len(wanted):
            return f"{len(answer)} rows instead of {len(wanted)}"
        tied = defaultdict(list)
        for row in self.rows:
            tied[self.key(row)].append(row)
        for position, (want, got) in enumerate(zip(wanted, answer, strict=True), 1):
            candidates = tied[self.key(want)]
            match = next((row for row in candidates if same_row(row, got)), None)
            if match is None:
                return f"row {position} is {got} instead of {want}"
            candidates.remove(match)
        return None

    def key(self, row: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(row[position] for position in self.keys)


def same_row(want: tuple[Any, ...], got: tuple[Any, ...]) -> bool:
    return len(want) == len(got) and all(map(same_value, want, got))


def same_value(want: Any, got: Any) -> bool:
    """DuckDB divides decimals as doubles, so those agree only to the last place of the decimal."""
    if isinstance(want, float) and isinstance(got, float | Decimal):
        last_place = 10.0 ** int(got.as_tuple().exponent) if isinstance(got, Decimal) else 0
        return math.isclose(want, got, rel_tol=1e-11, abs_tol=last_place)
    return bool(want == got)
