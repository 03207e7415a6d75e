"""`Observation`: named aggregates of the rows at one step of a query."""

from __future__ import annotations

from firesteel.errors import PySparkAssertionError, PySparkValueError
from firesteel.sql.arguments import checked, wrong_type
from firesteel.sql.column import Column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from firesteel.sql.dataframe import DataFrame

__all__ = ["Observation"]


class Observation:
    """Holds what `DataFrame.observe` was asked to measure."""

    def __init__(self, name: str | None = None) -> None:
        if name is not None and not checked("name", name, str):
            parameters = {"arg_name": "name", "arg_value": name}
            raise PySparkValueError(
                "An Observation's name cannot be empty.", "VALUE_NOT_NON_EMPTY_STR", parameters
            )
        self._metrics: DataFrame | None = None
        self._values: dict[str, Any] | None = None

    @property
    def get(self) -> dict[str, Any]:
        """The aggregates by name. The first read runs a query of its own for them."""
        if self._metrics is None:
            raise PySparkAssertionError(None, "NO_OBSERVE_BEFORE_GET", {})
        if self._values is None:
            self._values = self._metrics.collect()[0].asDict()
        return dict(self._values)


def observe(df: DataFrame, observation: object, exprs: Sequence[Column]) -> None:
    """Checks the aggregates, and hands them to the observation. A name alone has no reader."""
    if not exprs:
        raise PySparkValueError(None, "CANNOT_BE_EMPTY", {"item": "exprs"})
    if not isinstance(observation, (Observation, str)):
        raise wrong_type("observation", "Observation or str", observation)
    metrics = df.agg(*(checked("exprs", expr, Column) for expr in exprs))
    if isinstance(observation, Observation):
        if observation._metrics is not None:
            raise PySparkAssertionError(None, "REUSE_OBSERVATION", {})
        observation._metrics = metrics
