"""Variables that tasks add to and only the driver reads."""

from __future__ import annotations

import itertools
import weakref
from typing import Any, Generic, Self, TypeVar

from firesteel.errors import PySparkRuntimeError
from firesteel.taskcontext import running

__all__ = ["Accumulator", "AccumulatorParam"]

T = TypeVar("T")

_ids = itertools.count()
_originals: weakref.WeakValueDictionary[int, Accumulator[Any]] = weakref.WeakValueDictionary()


class AccumulatorParam(Generic[T]):
    """Says how values of some type are added up."""

    def zero(self, value: T) -> T:
        """The value that adds nothing, in the shape of `value`."""
        raise NotImplementedError

    def addInPlace(self, value1: T, value2: T) -> T:
        """The sum of the two. It may be `value1`, changed."""
        raise NotImplementedError


class AddingAccumulatorParam(AccumulatorParam[Any]):
    """Adds with `+=`."""

    def __init__(self, zero_value: Any) -> None:
        self.zero_value = zero_value

    def zero(self, value: Any) -> Any:
        return self.zero_value

    def addInPlace(self, value1: Any, value2: Any) -> Any:
        value1 += value2
        return value1


INT_ACCUMULATOR_PARAM = AddingAccumulatorParam(0)
FLOAT_ACCUMULATOR_PARAM = AddingAccumulatorParam(0.0)
COMPLEX_ACCUMULATOR_PARAM = AddingAccumulatorParam(0j)


class Accumulator(Generic[T]):
    """A total. What a task adds is counted once, when the task succeeds."""

    def __init__(self, aid: int, value: T, accum_param: AccumulatorParam[T]) -> None:
        self.aid = aid
        self.accum_param = accum_param
        self._value = value
        # The threads that an inline task starts can tell their task only by this.
        self._loaded_by = running.task
        if running.task is None and not running.in_worker:
            _originals[aid] = self

    def __reduce__(self) -> tuple[object, ...]:
        return _load, (self.aid, self.accum_param.zero(self._value), self.accum_param)

    def _check_on_driver(self) -> None:
        if running.task or self._loaded_by:
            raise PySparkRuntimeError(
                errorClass="VALUE_NOT_ACCESSIBLE", messageParameters={"value": "Accumulator.value"}
            )

    @property
    def value(self) -> T:
        """The total so far. Only the driver can read or set it."""
        self._check_on_driver()
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        self._check_on_driver()
        self._value = value

    def add(self, term: T) -> None:
        """Adds a term."""
        task = running.task or self._loaded_by
        if task is None:
            self._value = self.accum_param.addInPlace(self._value, term)
            return
        updates = task._updates
        if self.aid not in updates:
            import copy

            # A parameter may hand out one zero again and again, which adding would change.
            updates[self.aid] = copy.deepcopy(self.accum_param.zero(self._value))
        updates[self.aid] = self.accum_param.addInPlace(updates[self.aid], term)

    def __iadd__(self, term: T) -> Self:
        self.add(term)
        return self

    def __str__(self) -> str:
        return str(self._value)

    def __repr__(self) -> str:
        return f"Accumulator<id={self.aid}, value={self._value}>"


def _load(aid: int, zero: T, accum_param: AccumulatorParam[T]) -> Accumulator[T]:
    if running.task is None and (original := _originals.get(aid)):
        return original
    return Accumulator(aid, zero, accum_param)


def new_accumulator(value: T, accum_param: AccumulatorParam[T] | None) -> Accumulator[T]:
    """An accumulator with an id of its own. Numbers need no parameter."""
    defaults = {
        int: INT_ACCUMULATOR_PARAM,
        float: FLOAT_ACCUMULATOR_PARAM,
        complex: COMPLEX_ACCUMULATOR_PARAM,
    }
    if accum_param is None:
        accum_param = next((defaults[kind] for kind in defaults if isinstance(value, kind)), None)
    if accum_param is None:
        raise TypeError(f"No default accumulator param for type {type(value)}")
    return Accumulator(next(_ids), value, accum_param)


def merge_updates(updates: dict[int, Any]) -> None:
    """Adds what a task added to the driver's accumulators."""
    for aid, update in updates.items():
        if accumulator := _originals.get(aid):
            accumulator.add(update)
