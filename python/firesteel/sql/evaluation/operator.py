"""Runs one task of a Python operator, whose batches come and go as Arrow IPC bytes."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from firesteel._tasks import (
    Closure,
    Job,
    Task,
    loads,
    may_draw_random_numbers,
    request,
    within_task,
)
from firesteel.sql.evaluation.conventions import ROWS

if TYPE_CHECKING:
    from firesteel.sql.types import StructType


class Chain(NamedTuple):
    """Pickled functions. The first gets the input's `columns`, and each other the last's result."""

    functions: list[bytes]
    convention: int
    columns: list[int]
    keywords: list[str]
    """The names of the last arguments."""

    def load(self) -> Callable[..., Any]:
        """One function of positional arguments that does it all."""
        function, *others = map(loads, self.functions)
        if self.keywords:
            function = functools.partial(_call_by_name, function, self.keywords)
        return functools.partial(_call_in_turn, function, others) if others else function


def _call_by_name(function: Callable[..., Any], keywords: list[str], *values: Any) -> Any:
    split = len(values) - len(keywords)
    return function(*values[:split], **dict(zip(keywords, values[split:], strict=True)))


def _call_in_turn(first: Callable[..., Any], others: list[Any], *values: Any) -> Any:
    value = first(*values)
    for function in others:
        value = function(value)
    return value


class Operator(NamedTuple):
    """What the engine tells each task of an operator."""

    code: bytes | list[Chain]
    input: StructType
    output: StructType
    time_zone: str
    batch_rows: int
    options: dict[str, str]
    is_stateless: bool

    def is_on(self, setting: str, default: bool = False) -> bool:
        """A boolean setting of `spark.sql.execution` or `spark.sql.legacy.execution`."""
        value = self.options.get(setting)
        return default if value is None else value.strip().lower() == "true"

    @property
    def casts_safely(self) -> bool:
        return self.is_on("spark.sql.execution.pandas.convertToArrowArraySafely", True)

    @property
    def makes_decimals_of_integers(self) -> bool:
        return self.is_on("spark.sql.execution.pythonUDF.pandas.intToDecimalCoercionEnabled")

    @property
    def assigns_columns_by_name(self) -> bool:
        return self.is_on("spark.sql.legacy.execution.pandas.groupedMap.assignColumnsByName", True)


def _results(operator: Operator, inputs: Iterator[bytes]) -> Iterable[bytes]:
    code = operator.code
    if isinstance(code, list) and code[0].convention in ROWS:
        from firesteel.sql.evaluation.row_calls import call_for_rows

        return call_for_rows(code, inputs, operator)
    from firesteel.sql.evaluation.arrow_columns import read_batch, write_batch

    batches = map(read_batch, inputs)
    if isinstance(code, bytes):
        results = loads(code)(batches, operator)
    else:
        from firesteel.sql.evaluation.vector_calls import call_for_batches

        results = call_for_batches(code, batches, operator)
    return (write_batch(batch) for batch in results if batch.num_rows)


def _evaluate(operator: Operator) -> None:
    # A stateless function's results go with its request for more, which halves the round trips.
    unsent: list[bytes] = []

    @within_task
    def exchange(wants_input: bool) -> Any:
        message, unsent[:] = (unsent.copy(), wants_input), []
        return request(message)

    def inputs() -> Iterator[bytes]:
        while batch := exchange(True):
            yield batch

    for result in _results(operator, inputs()):
        unsent.append(result)
        if not operator.is_stateless and exchange(False) is None:
            return
    if unsent:
        exchange(False)


_EVALUATE = Closure(_evaluate)


class QueryJob:
    """The engine's handle on the job that runs a query's Python tasks."""

    def __init__(self) -> None:
        self._job = Job(query=True)
        self.check = self._job.check
        self.finish = self._job.finish

    def run(self, fields: tuple[Any, ...], partition: int, large: bool, exchange: Any) -> None:
        """Runs a task. `fields` are an `Operator`'s, with plain tuples for its chains."""
        code, *rest = fields
        if isinstance(code, list):
            code = [Chain(*chain) for chain in code]
        pickles = [code] if isinstance(code, bytes) else [f for c in code for f in c.functions]
        large = large or any(map(may_draw_random_numbers, pickles))

        def start_attempt() -> Any:
            exchange.start_attempt()
            return exchange.answer

        arguments = (Operator(code, *rest),)
        self._job.run_one(Task(_EVALUATE, arguments, partition, large=large, handler=start_attempt))

    def fail(self, error: BaseException) -> None:
        """Ends the running tasks soon."""
        for stage in self._job.stages.copy():
            stage.fail(error)
