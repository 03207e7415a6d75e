"""The part of `SparkSession` that tags its operations and interrupts them."""

from __future__ import annotations

from firesteel.core.job_control import SESSION_TAGS, checked_tag, tags_in
from firesteel.core.operations import cancel_operations
from firesteel.errors import IllegalArgumentException

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firesteel import _native
    from firesteel.context import SparkContext
    from firesteel.core.operations import Operation


class Interruption:
    """A tag applies to the operations that the calling thread starts in this session."""

    _engine: _native.Session
    _context: SparkContext

    @property
    def _tags_key(self) -> str:
        return f"{SESSION_TAGS}{self._engine.id()}"

    def getTags(self) -> set[str]:
        return tags_in(self._context._local.properties, self._tags_key)

    def addTag(self, tag: str) -> None:
        """Tags operations, for `interruptTag`."""
        self._context._set_tags(self.getTags() | {checked_tag(tag)}, self._tags_key)

    def removeTag(self, tag: str) -> None:
        self._context._set_tags(self.getTags() - {tag}, self._tags_key)

    def clearTags(self) -> None:
        self._context._set_tags(set(), self._tags_key)

    def _interrupt(self, chosen: Callable[[Operation], bool], reason: str) -> list[str]:
        session = self._engine.id()
        return cancel_operations(lambda it: it.session == session and chosen(it), reason)

    def interruptAll(self) -> list[str]:
        """Stops this session's running operations, and gives their ids."""
        return self._interrupt(lambda _: True, "as part of cancellation of all jobs")

    def interruptTag(self, tag: str) -> list[str]:
        """Stops this session's running operations that have a tag, and gives their ids."""
        reason = f"part of cancelled job tags {tag}"
        return self._interrupt(lambda it: tag in tags_in(it.properties, self._tags_key), reason)

    def interruptOperation(self, op_id: str) -> list[str]:
        """Stops one of this session's operations, and gives its id if it was running."""
        if not op_id.isdecimal():
            raise IllegalArgumentException(f"An operation's id is a number, and this is {op_id!r}.")
        return self._interrupt(lambda it: it.id == int(op_id), "as its operation was interrupted")
