"""Calls functions after a short delay, at almost no cost when they are called off in time.

Setting an alarm wakes no thread while alarms are frequent: the one thread looks at them every few
milliseconds, and ends only after a quiet spell.
"""

import os
import threading
import time
from collections.abc import Callable

_TICK = 0.01
_QUIET_SPELL = 50


class _Alarms:
    def __init__(self) -> None:
        self._due: dict[Callable[[], None], float] = {}
        self._lock = threading.Lock()
        self._quiet_ticks = 0
        self._watched = False

    def set(self, action: Callable[[], None], delay: float) -> None:
        with self._lock:
            self._due[action] = time.monotonic() + delay
            self._quiet_ticks = 0
            if not self._watched:
                threading.Thread(target=self._watch, name="firesteel-alarms", daemon=True).start()
                self._watched = True

    def clear(self, action: Callable[[], None]) -> None:
        self._due.pop(action, None)

    def _watch(self) -> None:
        while True:
            time.sleep(_TICK)
            with self._lock:
                self._quiet_ticks += 1
                if self._quiet_ticks > _QUIET_SPELL and not self._due:
                    self._watched = False
                    return
            self._ring()

    def _ring(self) -> None:
        now = time.monotonic()
        for action, due in self._due.copy().items():
            if due <= now and self._due.pop(action, 0.0):
                action()


alarms = _Alarms()
os.register_at_fork(after_in_child=lambda: _Alarms.__init__(alarms))
