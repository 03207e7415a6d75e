"""Narrow steps, as a task runs them: iterators on top of iterators."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from firesteel.errors import PySparkRuntimeError

T = TypeVar("T")
U = TypeVar("U")
Apply = TypeVar("Apply", bound=Callable[..., Any])

DEEPEST = 100
"""Each level of iterators takes room on the stack, so below this many a list takes their place."""


class Step(NamedTuple):
    """`apply(function, records)`, or without `apply`, `function(partition, records)`."""

    apply: Callable[[Any, Iterable[Any]], Iterable[Any]] | None
    function: Any
    needs_pool: bool = False
    is_barrier: bool = False


_BY_RECORD: set[object] = set()


def by_record(apply: Apply) -> Apply:
    """Marks an `apply` that does nothing at all without records, and so needs no task for that."""
    _BY_RECORD.add(apply)
    return apply


def is_by_record(step: Step) -> bool:
    return getattr(step.apply, "func", step.apply) in _BY_RECORD


def run_pipeline(
    steps: list[tuple[Any, Any]], partition: int, records: Iterable[Any]
) -> Iterable[Any]:
    for depth, (apply, function) in enumerate(steps):
        if depth and depth % DEEPEST == 0:
            records = iter(list(records))
        records = function(partition, records) if apply is None else apply(function, records)
    return iter(records)


def run_combination(combine: Callable[..., U], partition: int, *streams: Iterable[Any]) -> U:
    return combine(*streams)


def call(function: Callable[[Iterable[T]], U], records: Iterable[T]) -> U:
    return function(records)


def _refusing_stops(
    step: Callable[[Any, Iterable[T]], Iterable[U]], function: Any, records: Iterable[T]
) -> Iterator[U]:
    """Fails if the step ends before its input does.

    The built-in iterators need no Python frame for a record, but they would take a `StopIteration`
    from `function` for the end of the partition.
    """
    has_ended = False

    def note_end() -> Iterator[Any]:
        nonlocal has_ended
        has_ended = True
        yield from ()

    def check_end() -> Iterator[Any]:
        if not has_ended:
            name = getattr(function, "__qualname__", repr(function))
            raise PySparkRuntimeError(
                f"Caught StopIteration thrown from user's code, in {name}; failing the task.",
                "STOP_ITERATION_OCCURRED",
                {"exc": ""},
            )
        yield from ()

    return chain(step(function, chain(records, note_end())), check_end())


@by_record
def map_records(function: Callable[[T], U], records: Iterable[T]) -> Iterator[U]:
    return _refusing_stops(map, function, records)


@by_record
def filter_records(function: Callable[[T], object], records: Iterable[T]) -> Iterator[T]:
    return _refusing_stops(filter, required(function), records)


def _flat_map(function: Callable[[T], Iterable[U]], records: Iterable[T]) -> Iterator[U]:
    return chain.from_iterable(map(function, records))


@by_record
def flat_map_records(function: Callable[[T], Iterable[U]], records: Iterable[T]) -> Iterator[U]:
    return _refusing_stops(_flat_map, function, records)


def required(function: T) -> T:
    """Refuses what is no function, where the loop that gets it would give None a meaning."""
    if not callable(function):
        raise TypeError(f"'{type(function).__name__}' object is not callable")
    return function
