"""The methods of `DataFrame` that pick rows at random. A seed gives the rows that Spark picks."""

from __future__ import annotations

import sys
from itertools import accumulate, pairwise

from firesteel._native import Expression
from firesteel.errors import IllegalArgumentException, PySparkTypeError, PySparkValueError
from firesteel.sql.arguments import checked, wrong_type
from firesteel.sql.column import Column, column_expression
from firesteel.sql.dataframe.base import Base

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from firesteel.sql.column import ColumnOrName


class Sampling(Base):
    def sample(
        self,
        withReplacement: float | bool | None = None,
        fraction: float | None = None,
        seed: int | None = None,
    ) -> Self:
        """About `fraction` of the rows. `withReplacement` may be left out: `sample(0.1, 42)`."""
        if isinstance(withReplacement, float):
            seed = seed if fraction is None else int(fraction)
            withReplacement, fraction = False, withReplacement
        if not (isinstance(withReplacement, bool | None) and isinstance(fraction, float)):
            given = (type(each).__name__ for each in (withReplacement, fraction, seed))
            raise PySparkTypeError(
                errorClass="NOT_EXPECTED_TYPE",
                messageParameters={
                    "arg_name": "withReplacement (optional), fraction (required) "
                    "and seed (optional)",
                    "expected_type": "bool, float or int",
                    "arg_type": ", ".join(given),
                },
            )
        if withReplacement:
            _require(fraction >= 0, f"Sampling fraction ({fraction}) must be nonnegative")
        else:
            _require(0 <= fraction <= 1, f"Sampling fraction ({fraction}) must be from 0 to 1")
        return self._derive(self._frame.sample(0.0, fraction, bool(withReplacement), _seed(seed)))

    def randomSplit(self, weights: list[float], seed: int | None = None) -> list[Self]:
        """Parts that share no row and together have all, with sizes in the ratio of `weights`."""
        for weight in weights:
            if weight < 0:
                raise PySparkValueError(
                    errorClass="VALUE_NOT_POSITIVE",
                    messageParameters={"arg_name": "weights", "arg_value": str(weight)},
                )
        # `sum` compensates for rounding, and would now and then give other bounds than Spark's.
        *_, total = accumulate(weights, initial=0.0)
        _require(total > 0, f"Sum of weights must be positive, but got {weights}")
        bounds = accumulate((weight / total for weight in weights), initial=0.0)
        # Each part is a query of its own, and all must meet the rows in one order.
        ordered, chosen = self._frame.sorted_within_partitions(), _seed(seed)
        return [self._derive(ordered.sample(*part, False, chosen)) for part in pairwise(bounds)]

    def sampleBy(
        self, col: ColumnOrName, fractions: dict[Any, float], seed: int | None = None
    ) -> Self:
        """About the given fraction of the rows with each value of `col`, and none of the others."""
        if not isinstance(col, (Column, str)):
            raise wrong_type("col", "Column or str", col)
        branches = []
        for stratum, fraction in checked("fractions", fractions, dict).items():
            if not isinstance(stratum, (float, int, str)):
                raise PySparkTypeError(
                    errorClass="DISALLOWED_TYPE_FOR_CONTAINER",
                    messageParameters={
                        "arg_name": "fractions",
                        "arg_type": type(fractions).__name__,
                        "allowed_types": "float, int, str",
                        "item_type": type(stratum).__name__,
                    },
                )
            _require(0 <= float(fraction) <= 1, f"Fractions must be in [0, 1], not {fraction}")
            matches = Expression.call("=", [column_expression(col), Expression.literal(stratum)])
            branches.append((matches, Expression.literal(float(fraction))))
        draw = Expression.call("rand", [Expression.literal(_seed(seed))])
        wanted = Expression.case(Expression.literal(False), Expression.literal(0.0))
        for branch in branches:
            wanted = wanted.when(*branch)
        return self._derive(self._frame.filter(Expression.call("<", [draw, wanted])))


def _seed(seed: int | None) -> int:
    """As in PySpark, `random.seed` decides a seed that is not given."""
    import random

    return random.randint(0, sys.maxsize) if seed is None else int(seed)


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise IllegalArgumentException(f"requirement failed: {message}")
