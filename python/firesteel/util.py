"""Threads that take over the job group, tags and local properties of the thread that made them."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable
from typing import Any

from firesteel.context import SparkContext

__all__ = ["InheritableThread", "inheritable_thread_target"]


def inheritable_thread_target(f: Any = None) -> Callable[..., Any]:
    """Wraps a function, to run in any thread under the local properties that this one has now.

    Given a session, it gives a decorator that does so.
    """
    if not callable(f):
        return inheritable_thread_target
    context = SparkContext._active
    properties = context._local.properties if context else {}

    @functools.wraps(f)
    def inheriting(*args: Any, **kwargs: Any) -> Any:
        if context:
            context._local.properties = properties
        return f(*args, **kwargs)

    return inheriting


class InheritableThread(threading.Thread):
    """A thread that starts with the local properties of the thread that starts it."""

    def __init__(
        self, target: Callable[..., Any], *args: Any, session: object = None, **kwargs: Any
    ) -> None:
        super().__init__(None, target, *args, **kwargs)

    def start(self) -> None:
        vars(self)["run"] = inheritable_thread_target(self.run)
        super().start()
