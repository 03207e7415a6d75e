"""`SparkContext`: the application that sessions, RDDs and their jobs belong to."""

from __future__ import annotations

import os
import sys
import time
from _thread import RLock

from firesteel import SPARK_VERSION, _native
from firesteel._unimplemented import lacks, not_implemented
from firesteel.conf import SparkConf, launch_settings
from firesteel.core.job_control import JobControl, ThreadProperties
from firesteel.core.sources import Sources
from firesteel.errors import IllegalArgumentException, PySparkRuntimeError
from firesteel.taskcontext import check_on_driver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, ClassVar, NoReturn, Self, TypeVar

    from firesteel._tasks.scheduler import Scheduler
    from firesteel.accumulators import Accumulator, AccumulatorParam
    from firesteel.core.broadcast import Broadcast
    from firesteel.core.files import ApplicationFiles
    from firesteel.core.rdd import RDD

    T = TypeVar("T")
    U = TypeVar("U")

__all__ = ["SparkContext"]

_LOG_LEVELS = ("ALL", "DEBUG", "ERROR", "FATAL", "INFO", "OFF", "TRACE", "WARN")

_system_properties: dict[str, str] = {}


def _check_components(serializer: object, **others: object) -> None:
    for name, component in others.items():
        if component is not None:
            raise not_implemented(f"SparkContext's argument `{name}`")
    if serializer is not None and type(serializer).__module__ != "firesteel.serializers":
        raise not_implemented(f"The serializer {type(serializer).__name__}")


class _ActiveContext:
    def __get__(self, instance: object, owner: type) -> SparkContext | None:
        return SparkContext._active


@lacks(
    """
    dump_profiles hadoopFile hadoopRDD newAPIHadoopFile newAPIHadoopRDD sequenceFile show_profiles
    """,
    properties="_gateway _jsc _jvm",
)
class SparkContext(Sources, JobControl):
    """An application: its settings, its RDDs and what its tasks share. One is active at a time."""

    _active: ClassVar[SparkContext | None] = None
    _active_spark_context = _ActiveContext()
    """PySpark's name for it, which libraries read."""
    _lock = RLock()

    version = SPARK_VERSION
    uiWebUrl = None
    pythonExec = sys.executable
    pythonVer = f"{sys.version_info.major}.{sys.version_info.minor}"

    _stopped = False
    _checkpoint_folder: str | None = None
    _own_scheduler: Scheduler | None = None
    _own_files: ApplicationFiles | None = None

    def __init__(
        self,
        master: str | None = None,
        appName: str | None = None,
        sparkHome: str | None = None,
        pyFiles: list[str] | None = None,
        environment: dict[str, Any] | None = None,
        batchSize: int = 0,
        serializer: object = None,
        conf: SparkConf | None = None,
        gateway: None = None,
        jsc: None = None,
        profiler_cls: None = None,
        udf_profiler_cls: None = None,
        memory_profiler_cls: None = None,
    ) -> None:
        check_on_driver()
        _check_components(
            serializer,
            gateway=gateway,
            jsc=jsc,
            profiler_cls=profiler_cls,
            udf_profiler_cls=udf_profiler_cls,
            memory_profiler_cls=memory_profiler_cls,
        )
        self.startTime = time.time_ns() // 1_000_000
        self.applicationId = f"local-{self.startTime}"
        given = {"spark.master": master, "spark.app.name": appName, "spark.home": sparkHome}
        self._options = {
            "spark.app.id": self.applicationId,
            "spark.app.name": os.path.basename(sys.argv[0]) or "pyspark-shell",
            "spark.master": "local[*]",
            **dict((conf or SparkConf()).getAll()),
            **{key: value for key, value in given.items() if value},
            **{f"spark.executorEnv.{key}": str(text) for key, text in (environment or {}).items()},
        }
        self.appName = self._options["spark.app.name"]
        self.master = self._options["spark.master"]
        self.sparkHome = self._options.get("spark.home")
        self._batchSize = batchSize
        self._local = ThreadProperties()
        with SparkContext._lock:
            if SparkContext._active is not None:
                raise ValueError(
                    f"Cannot run multiple SparkContexts at once. Stop {SparkContext._active}, "
                    "or use `getOrCreate`."
                )
            self._engine = _native.Session(self._options)
            self._add_configured_files(pyFiles or [])
            SparkContext._active = self

    def _add_configured_files(self, python_files: list[str]) -> None:
        def listed(key: str) -> list[str]:
            return [path.strip() for path in self._options.get(key, "").split(",") if path.strip()]

        for path in listed("spark.files"):
            self.addFile(path)
        for path in listed("spark.archives"):
            self.addArchive(path)
        for path in (*python_files, *listed("spark.submit.pyFiles")):
            self.addPyFile(path)

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> SparkContext:
        """The active context, or a new one with `conf`."""
        check_on_driver()
        with SparkContext._lock:
            return SparkContext._active or cls(conf=conf)

    _assert_on_driver = staticmethod(check_on_driver)

    def __reduce__(self) -> NoReturn:
        raise PySparkRuntimeError(errorClass="CONTEXT_ONLY_VALID_ON_DRIVER", messageParameters={})

    @property
    def _scheduler(self) -> Scheduler:
        if self._own_scheduler is None:
            from firesteel._tasks.scheduler import Scheduler

            with SparkContext._lock:
                self._own_scheduler = self._own_scheduler or Scheduler(self)
        return self._own_scheduler

    @property
    def _files(self) -> ApplicationFiles:
        if self._own_files is None:
            from firesteel.core.files import ApplicationFiles

            parent = self._options.get("spark.local.dir", "").partition(",")[0] or None
            with SparkContext._lock:
                self._own_files = self._own_files or ApplicationFiles(parent)
        return self._own_files

    @property
    def defaultParallelism(self) -> int:
        """How many partitions a range or a local collection has."""
        return self._engine.parallelism()

    @property
    def defaultMinPartitions(self) -> int:
        return min(self.defaultParallelism, 2)

    @property
    def resources(self) -> dict[str, Any]:
        """The devices set aside for the driver. There are none."""
        return {}

    @property
    def environment(self) -> dict[str, str]:
        """The environment variables that workers have beyond the driver's."""
        return {**self._scheduler.worker_variables, "PYTHONHASHSEED": "0"}

    def getConf(self) -> SparkConf:
        """A copy of the settings that the application started with."""
        return SparkConf(loadDefaults=False).setAll(self._options.items())

    _conf = property(getConf)

    @classmethod
    def setSystemProperty(cls, key: str, value: str) -> None:
        """Sets a property. One that starts with `spark.` is a default for later contexts."""
        (launch_settings if key.startswith("spark.") else _system_properties)[key] = value

    @classmethod
    def getSystemProperty(cls, key: str) -> str | None:
        """A property that was set here or on the command line."""
        return launch_settings.get(key, _system_properties.get(key))

    def sparkUser(self) -> str:
        """The name of the user who runs the application."""
        import getpass

        return os.environ.get("SPARK_USER") or getpass.getuser()

    def setLogLevel(self, logLevel: str) -> None:
        """Checks the level's name. The engine logs nothing at any level."""
        if logLevel.upper() not in _LOG_LEVELS:
            raise IllegalArgumentException(f"The log level {logLevel} is none of {_LOG_LEVELS}.")

    def broadcast(self, value: T) -> Broadcast[T]:
        """Shares a value with all tasks. Each process loads it once."""
        from firesteel.core.broadcast import Broadcast

        check_on_driver()
        return Broadcast(self, value)

    def accumulator(
        self, value: T, accum_param: AccumulatorParam[T] | None = None
    ) -> Accumulator[T]:
        """A total that starts at `value`, and that tasks can add to."""
        from firesteel.accumulators import new_accumulator

        check_on_driver()
        return new_accumulator(value, accum_param)

    def addFile(self, path: str | os.PathLike[str], recursive: bool = False) -> None:
        """Copies a file, or a folder if `recursive`, to where `SparkFiles.get` finds it."""
        self._files.add_file(os.fspath(path), recursive)

    def addPyFile(self, path: str | os.PathLike[str]) -> None:
        """Lets the driver and the tasks import a `.py` file, or the modules of a `.zip`."""
        self._files.add_python_file(os.fspath(path))

    def addArchive(self, path: str | os.PathLike[str]) -> None:
        """Unpacks a zip or tar archive to where `SparkFiles.get` finds it."""
        self._files.add_archive(os.fspath(path))

    @property
    def listFiles(self) -> list[str]:
        """The files that were added, as URIs."""
        return [f"file:{path}" for path in self._files.files.values()]

    @property
    def listArchives(self) -> list[str]:
        """The archives that were added, as URIs."""
        return [f"file:{path}" for path in self._files.archives.values()]

    def setCheckpointDir(self, dirName: str | os.PathLike[str]) -> None:
        """Makes a new folder under this one, for checkpoints."""
        import uuid

        from firesteel.core.files import local_path

        folder = os.path.join(local_path(os.fspath(dirName)), str(uuid.uuid4()))
        os.makedirs(folder)
        self._checkpoint_folder = folder

    def getCheckpointDir(self) -> str | None:
        """The URI of the folder for checkpoints, if there is one."""
        return self._checkpoint_folder and f"file:{self._checkpoint_folder}"

    def runJob(
        self,
        rdd: RDD[T],
        partitionFunc: Callable[[Iterable[T]], Iterable[U]],
        partitions: Sequence[int] | None = None,
        allowLocal: bool = False,
    ) -> list[U]:
        """What a function makes of the given partitions, or of all, in one list."""
        return rdd._run(partitionFunc, partitions)

    def stop(self) -> None:
        """Ends the application, with its jobs and its sessions. Idle workers serve the next one."""
        check_on_driver()
        self._stopped = True
        self._cancel(lambda _: True, "because SparkContext was shut down")
        self._engine.stop()
        if self._own_files:
            self._own_files.close()
        if SparkContext._active is self:
            SparkContext._active = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"
