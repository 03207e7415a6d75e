"""The methods of `DataFrame` that describe its values, and `DataFrame.stat`."""

from __future__ import annotations

import math

from firesteel._native import Expression
from firesteel.errors import IllegalArgumentException, PySparkValueError
from firesteel.sql.arguments import checked, strings, unpacked, wrong_type
from firesteel.sql.column import Column, call, value_expression
from firesteel.sql.dataframe.sampling import Sampling
from firesteel.sql.group import GroupedData
from firesteel.sql.interchange import collect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Self

    from firesteel.sql.column import ColumnOrName

_DESCRIBED = ("count", "mean", "stddev", "min", "max")
_SUMMARIZED = ("count", "mean", "stddev", "min", "25%", "50%", "75%", "max")
_BEST_ACCURACY = 2**31 - 1


class Statistics(Sampling):
    def describe(self, *cols: str | list[str]) -> Self:
        """The count, mean, deviation and range of the named, or all numeric and string, columns."""
        return self._derive(self._frame.summary(_DESCRIBED, strings("cols", unpacked(cols))))

    def summary(self, *statistics: str) -> Self:
        """As `describe`, with quartiles or with the named statistics, such as `"90%"`."""
        chosen = strings("statistics", unpacked(statistics)) or _SUMMARIZED
        return self._derive(self._frame.summary(chosen, ()))

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        """Pearson's correlation of two columns, in which a null counts as zero."""
        if method not in (None, "", "pearson"):
            raise PySparkValueError(
                errorClass="VALUE_NOT_ALLOWED",
                messageParameters={"arg_name": "method", "allowed_values": "['pearson']"},
            )
        return self._of_pair("corr", col1, col2, undefined=float("nan"))

    def cov(self, col1: str, col2: str) -> float:
        """The sample covariance of two columns, in which a null counts as zero."""
        return self._of_pair("covar_samp", col1, col2, undefined=0.0)

    def approxQuantile(
        self, col: str | Sequence[str], probabilities: Sequence[float], relativeError: float
    ) -> list[Any]:
        """A column's quantiles, or a list of them for each of several. Nulls are passed over."""
        if not isinstance(probabilities, (list, tuple)):
            raise wrong_type("probabilities", "list or tuple", probabilities)
        if relativeError < 0:
            raise PySparkValueError(
                errorClass="NEGATIVE_VALUE",
                messageParameters={"arg_name": "relativeError", "arg_value": str(relativeError)},
            )
        accuracy = Expression.literal(min(math.ceil(1 / max(relativeError, 1e-12)), _BEST_ACCURACY))
        points = Expression.call("array", [Expression.literal(float(p)) for p in probabilities])
        numbers = (
            Expression.call("nanvl", [column, Expression.literal(None)])
            for column in self._doubles(strings("col", col))
        )
        calls = [Expression.call("percentile_approx", [each, points, accuracy]) for each in numbers]
        quantiles = [each or [] for each in collect(self._frame.aggregate([], calls))[0]]
        return quantiles[0] if isinstance(col, str) else quantiles

    def crosstab(self, col1: str, col2: str) -> Self:
        """How often each value of `col1`, as a row, comes with each of `col2`, as a column."""
        null = Expression.literal("null")
        first, second = (
            Expression.call("coalesce", [Expression.column(name).cast("string", False), null])
            for name in (checked("col1", col1, str), checked("col2", col2, str))
        )
        second = Expression.call("replace", [second, Expression.literal("`")])
        pairs = self._frame.select([first.alias("row", None), second.alias("column", None)])
        rows = Column(pairs.column("row")).alias(f"{col1}_{col2}")
        grouped = GroupedData([rows._expression], self._derive(pairs))  # type: ignore[arg-type]
        counts = grouped.pivot("column").count()
        first, *cells = (counts._column_at(at) for at in range(len(counts.columns)))
        filled = [Expression.call("coalesce", [cell, Expression.literal(0)]) for cell in cells]
        return self._derive(counts._frame.select([first, *filled]).alias(None, counts.columns))

    def freqItems(self, cols: Sequence[str], support: float | None = None) -> Self:
        """For each column, an array of its `1 / support` commonest values.

        That holds every value that makes up more than `support` of the rows, 1% by default.
        """
        if not isinstance(cols, (list, tuple)):
            raise wrong_type("cols", "list or tuple", cols)
        support = support or 0.01
        if not 1e-4 <= support <= 1:
            raise IllegalArgumentException(f"Support must be from 0.0001 to 1, not {support}.")
        result = self._frame.aggregate([], [])
        value, count = Expression.column("value"), Expression.column("count")
        # Inside a struct, a null is collected too.
        values = call("collect_list", Expression.call("struct", [value]))["value"]
        for name in strings("cols", cols):
            column = self._frame.column(name).alias("value", None)
            counted = Expression.call("count", [value_expression(1)]).alias("count", None)
            counts = self._frame.aggregate([column], [counted])
            top = counts.sort([count.ordered(True, False)], True).limit(None, int(1 / support))
            items = top.aggregate([], [values.alias(f"{name}_freqItems")._expression])
            result = result.join(items, "cross", [])
        return self._derive(result)

    def _doubles(self, names: list[str]) -> list[Expression]:
        return [column.cast("double", False) for column in self._frame.numeric_columns(names)]

    def _of_pair(self, function: str, col1: str, col2: str, undefined: float) -> float:
        columns = self._doubles([checked("col1", col1, str), checked("col2", col2, str)])
        filled = [Expression.call("coalesce", [each, Expression.literal(0.0)]) for each in columns]
        [(value,)] = collect(self._frame.aggregate([], [Expression.call(function, filled)]))
        return undefined if value is None else float(value)


class DataFrameStatFunctions:
    """What `DataFrame.stat` gives."""

    __module__ = "firesteel.sql.dataframe"

    def __init__(self, df: Statistics) -> None:
        self.df = df

    def approxQuantile(
        self, col: str | Sequence[str], probabilities: Sequence[float], relativeError: float
    ) -> list[Any]:
        """See `DataFrame.approxQuantile`."""
        return self.df.approxQuantile(col, probabilities, relativeError)

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        """See `DataFrame.corr`."""
        return self.df.corr(col1, col2, method)

    def cov(self, col1: str, col2: str) -> float:
        """See `DataFrame.cov`."""
        return self.df.cov(col1, col2)

    def crosstab(self, col1: str, col2: str) -> Statistics:
        """See `DataFrame.crosstab`."""
        return self.df.crosstab(col1, col2)

    def freqItems(self, cols: Sequence[str], support: float | None = None) -> Statistics:
        """See `DataFrame.freqItems`."""
        return self.df.freqItems(cols, support)

    def sampleBy(
        self, col: ColumnOrName, fractions: dict[Any, float], seed: int | None = None
    ) -> Statistics:
        """See `DataFrame.sampleBy`."""
        return self.df.sampleBy(col, fractions, seed)
