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


def summary(result: Any) -> Rows:
    """A large table as one row: its length, and its columns' sums in ascending order.

    A column of text counts by its length. NaN counts as null, since engines differ on which of the
    two an undefined statistic is.
    """
    import pyarrow as pa
    import pyarrow.compute as pc

    def total(column: Any) -> float:
        if "string" in str(column.type):
            column = pc.binary_length(column.cast("large_string"))
        numbers = column.cast("double", safe=False)
        return float(f"{pc.sum(pc.filter(numbers, pc.is_finite(numbers))).as_py() or 0:.9g}")

    table = result if isinstance(result, pa.Table) else result.to_arrow()
    return [(table.num_rows, *sorted(map(total, table.columns)))]
