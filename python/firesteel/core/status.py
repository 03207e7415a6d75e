"""Reports on the running and the recent jobs of an application."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from firesteel._tasks.scheduler import Scheduler

__all__ = ["SparkExecutorInfo", "SparkJobInfo", "SparkStageInfo", "StatusTracker"]


class SparkJobInfo(NamedTuple):
    """A job, whose status is RUNNING, SUCCEEDED or FAILED."""

    jobId: int
    stageIds: list[int]
    status: str


class SparkStageInfo(NamedTuple):
    """A stage, and how far its tasks are."""

    stageId: int
    currentAttemptId: int
    name: str
    numTasks: int
    numActiveTasks: int
    numCompletedTasks: int
    numFailedTasks: int


class SparkExecutorInfo(NamedTuple):
    """A machine that runs tasks. It listens on no port, and has no JVM heap to measure."""

    host: str
    port: int
    cacheSize: int
    numRunningTasks: int
    usedOnHeapStorageMemory: int
    usedOffHeapStorageMemory: int
    totalOnHeapStorageMemory: int
    totalOffHeapStorageMemory: int


class StatusTracker:
    """Knows the last thousand jobs that ran Python tasks."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler

    def getJobIdsForGroup(self, jobGroup: str | None = None) -> list[int]:
        """The jobs of a group, or those of no group, the latest first."""
        return [job.id for job in reversed(self._scheduler.history.copy()) if job.group == jobGroup]

    def getActiveJobsIds(self) -> list[int]:
        """The running jobs."""
        return sorted(job.record.id for job in self._scheduler.jobs.copy())

    def getActiveStageIds(self) -> list[int]:
        """The stages that have a running task."""
        return sorted({attempt.stage.record.id for attempt in self._scheduler.slots.holders.copy()})

    def getJobInfo(self, jobId: int) -> SparkJobInfo | None:
        """A job and the stages that it has started, or None if it is unknown."""
        for job in self._scheduler.history.copy():
            if job.id == jobId:
                return SparkJobInfo(jobId, [stage.id for stage in job.stages], job.status)
        return None

    def getStageInfo(self, stageId: int) -> SparkStageInfo | None:
        """A stage's progress, or None if it is unknown."""
        for job in self._scheduler.history.copy():
            for stage in job.stages:
                if stage.id == stageId:
                    counts = stage.tasks, stage.active, stage.completed, stage.failed
                    return SparkStageInfo(stageId, 0, stage.name, *counts)
        return None

    def getExecutorInfos(self) -> list[SparkExecutorInfo]:
        """This machine, with its number of running tasks."""
        running = len(self._scheduler.slots.holders)
        return [SparkExecutorInfo("localhost", 0, 0, running, 0, 0, 0, 0)]
