"""How much a streaming data source should read for one batch."""

from abc import ABC, abstractmethod
from dataclasses import dataclass


class ReadLimit:
    """A bound on one batch of a stream."""


@dataclass
class ReadAllAvailable(ReadLimit):
    """Everything that has arrived."""


@dataclass
class ReadMinRows(ReadLimit):
    """Nothing until this many rows have arrived."""

    min_rows: int


@dataclass
class ReadMaxRows(ReadLimit):
    """At most this many rows."""

    max_rows: int


@dataclass
class ReadMaxFiles(ReadLimit):
    """At most this many files."""

    max_files: int


@dataclass
class ReadMaxBytes(ReadLimit):
    """At most this many bytes."""

    max_bytes: int


class SupportsTriggerAvailableNow(ABC):
    """A stream reader that can stop at what had arrived when its query started."""

    @abstractmethod
    def prepareForTriggerAvailableNow(self) -> None:
        """Notes the offset that `latestOffset` must not pass from now on."""
