"""A task, and the one function that runs it in either placement."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from firesteel._tasks.failures import Abandoned, UserFailure, describe
from firesteel._tasks.pickling import Closure, dump_parts, loads
from firesteel.taskcontext import TaskContext, running

T = TypeVar("T")

Handler = Callable[[Any], Any]

Outcome = tuple[Any, dict[int, Any]]
"""A task's result, and what it added to each accumulator."""


class Task:
    """One call of a closure.

    A `large` task is worth a worker, unless the setting says otherwise. A `pool` task needs one,
    whatever the setting says. `handler` makes, for each attempt, the function that answers its
    requests.
    """

    __slots__ = ("arguments", "closure", "handler", "large", "partition", "pool")

    def __init__(
        self,
        closure: Closure,
        arguments: tuple[Any, ...] = (),
        partition: int = 0,
        *,
        large: bool = False,
        pool: bool = False,
        handler: Callable[[], Handler] | None = None,
    ) -> None:
        self.closure = closure
        self.arguments = arguments
        self.partition = partition
        self.large = large
        self.pool = pool
        self.handler = handler


def request(message: object) -> Any:
    """Asks the running task's handler, and gives its reply."""
    context = TaskContext.get()
    if context is None:
        raise RuntimeError("A task's input can be read only while the task runs.")
    return context._ask(False, message)


def within_task(function: Callable[[Any], T]) -> Callable[[Any], T]:
    """Lets a function make requests from any thread, since user code may start its own."""
    context = running.task

    def call(argument: Any) -> T:
        outer, running.task = running.task, context
        try:
            return function(argument)
        finally:
            running.task = outer

    return call


def may_draw_random_numbers(pickled: bytes) -> bool:
    """Whether a closure is better off in a worker: inline, it would use the driver's generators."""
    return b"random" in pickled


def in_worker() -> bool:
    """Whether this process is a worker, and so has the fixed hash seed."""
    return running.in_worker


def execute(pickled: bytes, arguments: tuple[Any, ...], context: TaskContext) -> list[Any]:
    """Calls a closure under `context`, and gives the pickle of its outcome."""
    running.task = context
    try:
        result = loads(pickled)(*arguments)
        return dump_parts((result, context._updates), "the task's result")
    except Abandoned:
        raise
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt) and not running.in_worker:
            raise
        raise UserFailure(describe(error)) from None
    finally:
        running.task = None
