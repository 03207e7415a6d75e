"""Bounds how many tasks run at once, over all the jobs of an application."""

from __future__ import annotations

import threading
import time
from typing import TYPE_CHECKING

from firesteel._tasks.failures import Abandoned

if TYPE_CHECKING:
    from firesteel._tasks.attempt import Attempt

_RECHECK_SECONDS = 0.005


class Slots:
    """A task that waits for the driver lends its slot, as it may be waiting for another task."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.holders: set[Attempt] = set()
        self._lock = threading.Lock()
        self._freed = threading.Condition(self._lock)
        self._waiting = 0

    def _all_busy(self) -> bool:
        now = time.monotonic()
        return sum(holder.lends_slot_from > now for holder in self.holders) >= self.limit

    def take(self, attempt: Attempt) -> None:
        """Waits for a slot. Raises `Abandoned` if the attempt's stage has failed."""
        stage = attempt.stage
        with self._lock:
            while len(self.holders) >= self.limit and self._all_busy() and not stage.error:
                self._waiting += 1
                self._freed.wait(_RECHECK_SECONDS)
                self._waiting -= 1
            if stage.error:
                raise Abandoned
            self.holders.add(attempt)
            stage.record.active += 1

    def give_back(self, attempt: Attempt, succeeded: bool) -> None:
        """Frees the attempt's slot, if it has one, and counts its end."""
        record = attempt.stage.record
        with self._lock:
            if attempt in self.holders:
                self.holders.remove(attempt)
                record.active -= 1
                record.completed += succeeded
                record.failed += not succeeded
                if self._waiting:
                    self._freed.notify()
