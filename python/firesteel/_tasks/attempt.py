"""What the driver keeps of one try at a task, in either placement."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING, Any

from firesteel._tasks.failures import Abandoned

if TYPE_CHECKING:
    from firesteel._tasks.stage import Stage
    from firesteel._tasks.task import Outcome, Task


class Attempt:
    """Runs a task once, and answers its requests."""

    patience = 0.0
    """How long it waits for the driver before another task may have its slot."""

    lends_slot_from = math.inf
    stopped = False
    handler_error: BaseException | None = None

    def __init__(self, stage: Stage, task: Task, number: int) -> None:
        self.stage = stage
        self.task = task
        self.number = number
        self._handler = task.handler() if task.handler else None

    def run(self) -> Outcome:
        """Raises `UserFailure`, `WorkerLost` or `Abandoned` if there is no outcome."""
        raise NotImplementedError

    def stop(self) -> None:
        """Makes `run` end soon. Any thread may call it."""
        raise NotImplementedError

    def answer(self, at_barrier: bool, message: Any) -> Any:
        """The reply to a request. Raises `Abandoned` if the task is not to go on."""
        if self.stopped or self.handler_error:
            raise Abandoned
        self.lends_slot_from = time.monotonic() + self.patience
        try:
            if at_barrier:
                return self.stage.meet(self.task.partition, message)
            if self._handler is None:
                raise RuntimeError("A task without a handler made a request.")
            return self._handler(message)
        except BaseException as error:
            self.handler_error = error
            raise Abandoned from None
        finally:
            self.lends_slot_from = math.inf
