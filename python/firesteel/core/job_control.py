"""The part of `SparkContext` that labels jobs, watches them and cancels them."""

from __future__ import annotations

from _thread import _local

from firesteel.errors import IllegalArgumentException

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel._tasks.scheduler import Scheduler
    from firesteel.core.status import StatusTracker

_TAGS = "spark.job.tags"


class ThreadProperties(_local):
    """A thread's local properties. The dict is replaced and never changed, so jobs can keep it."""

    properties: dict[str, str] = {}  # noqa: RUF012


def _checked_tag(tag: str) -> str:
    if not tag or "," in tag:
        raise IllegalArgumentException(f"A job tag cannot be empty or contain ',', and is {tag!r}.")
    return tag


class JobControl:
    """A label applies to the jobs that the calling thread starts from then on."""

    _local: ThreadProperties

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
        self.setLocalProperty("spark.jobGroup.id", groupId)
        self.setJobDescription(description)
        self.setInterruptOnCancel(interruptOnCancel)

    def setInterruptOnCancel(self, interruptOnCancel: bool) -> None:
        """Records the wish. Cancelling a job always interrupts its tasks."""
        self.setLocalProperty("spark.job.interruptOnCancel", str(interruptOnCancel).lower())

    def getJobTags(self) -> set[str]:
        tags = self._local.properties.get(_TAGS)
        return set(tags.split(",")) if tags else set()

    def _set_tags(self, tags: set[str]) -> None:
        self.setLocalProperty(_TAGS, ",".join(sorted(tags)) or None)

    def addJobTag(self, tag: str) -> None:
        """Tags jobs, for `cancelJobsWithTag`."""
        self._set_tags(self.getJobTags() | {_checked_tag(tag)})

    def removeJobTag(self, tag: str) -> None:
        self._set_tags(self.getJobTags() - {_checked_tag(tag)})

    def clearJobTags(self) -> None:
        self._set_tags(set())

    def cancelJobGroup(self, groupId: str) -> None:
        """Cancels the running jobs of a group."""
        reason = f"part of cancelled job group {groupId}"
        self._scheduler.cancel(lambda job: job.record.group == groupId, reason)

    def cancelJobsWithTag(self, tag: str) -> None:
        """Cancels the running jobs that have a tag."""
        reason = f"part of cancelled job tags {_checked_tag(tag)}"
        self._scheduler.cancel(lambda job: tag in job.tags, reason)

    def cancelAllJobs(self) -> None:
        """Cancels the running jobs."""
        self._scheduler.cancel(lambda job: True, "as part of cancellation of all jobs")

    def statusTracker(self) -> StatusTracker:
        """Reports on the running and the recent jobs."""
        from firesteel.core.status import StatusTracker

        return StatusTracker(self._scheduler)
