"""The part of `SparkContext` that labels jobs, watches them and cancels them."""

from __future__ import annotations

from _thread import _local

from firesteel.core.operations import cancel_operations
from firesteel.errors import IllegalArgumentException

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firesteel._tasks.scheduler import Scheduler
    from firesteel._tasks.stage import Stage
    from firesteel.core.operations import Operation
    from firesteel.core.status import StatusTracker

_GROUP = "spark.jobGroup.id"
_TAGS = "spark.job.tags"
SESSION_TAGS = "spark.firesteel.session.tags."
"""With a session's id, the property that has a thread's tags for that session."""


class ThreadProperties(_local):
    """A thread's local properties. The dict is replaced and never changed, so jobs can keep it."""

    properties: dict[str, str] = {}  # noqa: RUF012
    operation: Operation | None = None
    """The call of the engine that the thread is in."""
    stage: Stage | None = None
    """The stage that the thread was started for."""


def tags_in(properties: dict[str, str], key: str = _TAGS) -> set[str]:
    tags = properties.get(key)
    return set(tags.split(",")) if tags else set()


def is_labelled(properties: dict[str, str]) -> bool:
    """Whether a job has a group or a tag to be cancelled by."""
    return any(key.startswith((_GROUP, _TAGS, SESSION_TAGS)) for key in properties)


def checked_tag(tag: str) -> str:
    if not tag or "," in tag:
        raise IllegalArgumentException(f"A job tag cannot be empty or contain ',', and is {tag!r}.")
    return tag


class JobControl:
    """A label applies to the jobs that the calling thread starts from then on."""

    _local: ThreadProperties
    _own_scheduler: Scheduler | None

    @property
    def _scheduler(self) -> Scheduler:
        raise NotImplementedError

    def setLocalProperty(self, key: str, value: str | None) -> None:
        """Sets a property that tasks can read from their `TaskContext`. None removes it."""
        properties = dict(self._local.properties)
        if value is None:
            properties.pop(key, None)
        else:
            properties[key] = value
        self._local.properties = properties

    def getLocalProperty(self, key: str) -> str | None:
        return self._local.properties.get(key)

    def setJobDescription(self, value: str | None) -> None:
        self.setLocalProperty("spark.job.description", value)

    def setJobGroup(self, groupId: str, description: str, interruptOnCancel: bool = False) -> None:
        """Puts jobs in a group, for `cancelJobGroup` and the status tracker."""
        self.setLocalProperty(_GROUP, groupId)
        self.setJobDescription(description)
        self.setInterruptOnCancel(interruptOnCancel)

    def setInterruptOnCancel(self, interruptOnCancel: bool) -> None:
        """Records the wish. Cancelling a job always interrupts its tasks."""
        self.setLocalProperty("spark.job.interruptOnCancel", str(interruptOnCancel).lower())

    def getJobTags(self) -> set[str]:
        return tags_in(self._local.properties)

    def _set_tags(self, tags: set[str], key: str = _TAGS) -> None:
        self.setLocalProperty(key, ",".join(sorted(tags)) or None)

    def addJobTag(self, tag: str) -> None:
        """Tags jobs, for `cancelJobsWithTag`."""
        self._set_tags(self.getJobTags() | {checked_tag(tag)})

    def removeJobTag(self, tag: str) -> None:
        self._set_tags(self.getJobTags() - {checked_tag(tag)})

    def clearJobTags(self) -> None:
        self._set_tags(set())

    def _cancel(self, chosen: Callable[[dict[str, str]], bool], reason: str) -> None:
        """Cancels the queries and the Python jobs whose properties are chosen."""
        cancel_operations(lambda operation: chosen(operation.properties), reason)
        if self._own_scheduler:
            self._own_scheduler.cancel(lambda job: chosen(job.properties), reason)

    def cancelJobGroup(self, groupId: str) -> None:
        """Cancels the running jobs of a group."""
        reason = f"part of cancelled job group {groupId}"
        self._cancel(lambda properties: properties.get(_GROUP) == groupId, reason)

    def cancelJobsWithTag(self, tag: str) -> None:
        """Cancels the running jobs that have a tag."""
        reason = f"part of cancelled job tags {checked_tag(tag)}"
        self._cancel(lambda properties: tag in tags_in(properties), reason)

    def cancelAllJobs(self) -> None:
        """Cancels the running jobs."""
        self._cancel(lambda _: True, "as part of cancellation of all jobs")

    def statusTracker(self) -> StatusTracker:
        """Reports on the running and the recent jobs."""
        from firesteel.core.status import StatusTracker

        return StatusTracker(self._scheduler)
