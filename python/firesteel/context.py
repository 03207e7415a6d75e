"""`SparkContext`: the application that sessions belong to."""

from __future__ import annotations

import os
import sys
import time

from firesteel import SPARK_VERSION, _native
from firesteel._unimplemented import lacks
from firesteel.conf import SparkConf
from firesteel.errors import IllegalArgumentException, PySparkValueError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import ClassVar, Self

__all__ = ["SparkContext"]

_LOG_LEVELS = ("ALL", "DEBUG", "ERROR", "FATAL", "INFO", "OFF", "TRACE", "WARN")


@lacks(
    """
    accumulator addArchive addFile addJobTag addPyFile binaryFiles binaryRecords broadcast
    cancelAllJobs cancelJobGroup cancelJobsWithTag clearJobTags dump_profiles emptyRDD
    getCheckpointDir getJobTags getLocalProperty getSystemProperty hadoopFile hadoopRDD
    newAPIHadoopFile newAPIHadoopRDD parallelize pickleFile range removeJobTag runJob sequenceFile
    setCheckpointDir setInterruptOnCancel setJobDescription setJobGroup setLocalProperty
    setSystemProperty show_profiles sparkUser statusTracker textFile union wholeTextFiles
    """,
    properties="listArchives listFiles resources",
)
class SparkContext:
    """An application's name, master and start-up settings. One is active at a time."""

    _active: ClassVar[SparkContext | None] = None

    version = SPARK_VERSION
    uiWebUrl = None

    def __init__(
        self,
        master: str | None = None,
        appName: str | None = None,
        *,
        conf: SparkConf | None = None,
    ) -> None:
        if SparkContext._active is not None:
            raise PySparkValueError(errorClass="CONTEXT_ALREADY_EXISTS", messageParameters={})
        self.startTime = time.time_ns() // 1_000_000
        self.applicationId = f"local-{self.startTime}"
        given = {"spark.master": master, "spark.app.name": appName}
        self._options = {
            "spark.app.id": self.applicationId,
            "spark.app.name": os.path.basename(sys.argv[0]) or "pyspark-shell",
            "spark.master": "local[*]",
            **dict((conf or SparkConf()).getAll()),
            **{key: value for key, value in given.items() if value},
        }
        self.appName = self._options["spark.app.name"]
        self.master = self._options["spark.master"]
        self._engine = _native.Session(self._options)
        SparkContext._active = self

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> SparkContext:
        """The active context, or a new one with `conf`."""
        return SparkContext._active or cls(conf=conf)

    @property
    def defaultParallelism(self) -> int:
        """How many partitions a range or a local collection has."""
        return self._engine.parallelism()

    @property
    def defaultMinPartitions(self) -> int:
        return min(self.defaultParallelism, 2)

    def getConf(self) -> SparkConf:
        """A copy of the settings that the application started with."""
        return SparkConf(loadDefaults=False).setAll(self._options.items())

    def setLogLevel(self, logLevel: str) -> None:
        """Checks the level's name. The engine logs nothing at any level."""
        if logLevel.upper() not in _LOG_LEVELS:
            raise IllegalArgumentException(f"The log level {logLevel} is none of {_LOG_LEVELS}.")

    def stop(self) -> None:
        """Ends the application and its sessions."""
        self._engine.stop()
        if SparkContext._active is self:
            SparkContext._active = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"
