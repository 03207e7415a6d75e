"""`Observation`: named aggregates of the rows at one step of a query."""

from __future__ import annotations

from firesteel.errors import PySparkAssertionError, PySparkValueError
from firesteel.sql.arguments import checked, wrong_type
from firesteel.sql.column import Column
from firesteel.sql.interchange import collect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from firesteel._native import Frame, Metrics

__all__ = ["Observation"]


class Observation:
    """Holds what `DataFrame.observe` was asked to measure."""

    def __init__(self, name: str | None = None) -> None:
        if name is not None and not checked("name", name, str):
            parameters = {"arg_name": "name", "arg_value": name}
            raise PySparkValueError(
                "An Observation's name cannot be empty.", "VALUE_NOT_NON_EMPTY_STR", parameters
            )
        self._metrics: Metrics | None = None
        self._values: dict[str, Any] | None = None

    @property
    def get(self) -> dict[str, Any]:
        """The aggregates by name. If no action has passed over the rows, this runs a query."""
        if self._metrics is None:
            raise PySparkAssertionError(None, "NO_OBSERVE_BEFORE_GET", {})
        if self._values is None:
            self._values = collect(self._metrics.frame())[0].asDict()
        return dict(self._values)


def observe(frame: Frame, observation: object, exprs: Sequence[Column]) -> Frame:
    """The frame that measures `exprs` for the observation. A name alone has no reader."""
    if not exprs:
        raise PySparkValueError(None, "CANNOT_BE_EMPTY", {"item": "exprs"})
    if not isinstance(observation, (Observation, str)):
        raise wrong_type("observation", "Observation or str", observation)
    observed, metrics = frame.observe([checked("exprs", own, Column)._expression for own in exprs])
    if isinstance(observation, str):
        return frame
    if observation._metrics is not None:
        raise PySparkAssertionError(None, "REUSE_OBSERVATION", {})
    observation._metrics = metrics
    return observed
