"""Messages between the driver and one worker, as pickles on a socket pair.

A large buffer is written from where it lies, and read into the object that will hold it.
"""

import enum
import io
import os
import pickle
from typing import Any

from firesteel._tasks.pickling import LARGE_PICKLE, without_collector

_MOST_PARTS = 512
"""Systems limit how many buffers one call may write."""


class Message(enum.IntEnum):
    """The first byte of a message, which says what its pickle holds."""

    ENVIRONMENT = enum.auto()
    TASK = enum.auto()
    REPLY = enum.auto()
    ABANDON = enum.auto()
    """To a worker, in place of a reply. The worker answers with the same once it is idle."""
    REQUEST = enum.auto()
    OUTPUT = enum.auto()
    OUTCOME = enum.auto()
    FAILURE = enum.auto()
    LAST_FAILURE = enum.auto()
    """From a worker that could not load a message, and ends."""


class Unreadable(Exception):
    """A message could not be loaded, which leaves the channel somewhere in the middle of it."""


class Channel:
    """One end of the socket pair. Once the other is closed, it raises `EOFError`."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._reader = io.BufferedReader(io.FileIO(descriptor), LARGE_PICKLE)

    def send(self, kind: Message, parts: list[Any]) -> None:
        """Sends a pickle, given as buffers."""
        views = [memoryview(bytes([kind]))]
        views += (pickle.PickleBuffer(part).raw() for part in parts)
        first = 0
        while first < len(views):
            try:
                written = os.writev(self.descriptor, views[first : first + _MOST_PARTS])
            except ConnectionError:
                raise EOFError from None
            while first < len(views) and written >= len(views[first]):
                written -= len(views[first])
                first += 1
            if written:
                views[first] = views[first][written:]

    def receive(self) -> tuple[int, Any]:
        """Waits for the next message."""
        try:
            waiting = self._reader.peek()
        except ConnectionError:
            raise EOFError from None
        if not waiting:
            raise EOFError
        kind = self._reader.read(1)[0]
        try:
            if len(waiting) == LARGE_PICKLE:
                return kind, without_collector(pickle.load, self._reader)
            return kind, pickle.load(self._reader)
        except Exception as error:
            raise Unreadable from error

    def close(self) -> None:
        self._reader.close()


def disconnect(descriptor: int) -> None:
    """Lets go of a descriptor that a fork copied, and keeps its number valid for its owner."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, descriptor, inheritable=False)
    os.close(nowhere)
