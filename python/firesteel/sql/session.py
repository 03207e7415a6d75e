"""`SparkSession`: where a program gets its DataFrames."""

from __future__ import annotations

from _thread import RLock
from typing import Generic, TypeVar

from firesteel import SPARK_VERSION, _native
from firesteel._unimplemented import lacks
from firesteel.conf import SparkConf
from firesteel.context import SparkContext
from firesteel.errors import PySparkRuntimeError, PySparkTypeError, PySparkValueError
from firesteel.sql.arguments import checked, option_text
from firesteel.sql.catalog import Catalog
from firesteel.sql.column import value_expression
from firesteel.sql.conf import RuntimeConfig
from firesteel.sql.dataframe import DataFrame
from firesteel.sql.interchange import create_frame
from firesteel.sql.interruption import Interruption
from firesteel.sql.readwriter import DataFrameReader
from firesteel.sql.udf import UDFRegistration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any, ClassVar, Self

    from firesteel.sql.datasource import DataSourceRegistration
    from firesteel.sql.tvf import TableValuedFunction
    from firesteel.sql.types import StructType
    from firesteel.sql.udtf import UDTFRegistration

__all__ = ["SparkSession"]

Value = TypeVar("Value")

_starting = RLock()


class classproperty(Generic[Value]):
    """A property of a class, which is computed each time that it is read."""

    def __init__(self, fget: Callable[[Any], Value]) -> None:
        self.fget = fget

    def __get__(self, instance: object, owner: type) -> Value:
        return self.fget(owner)


@lacks(
    "clearProgressHandlers copyFromLocalToFs registerProgressHandler removeProgressHandler",
    properties="client profile readStream streams",
)
class SparkSession(Interruption):
    """A configuration and a set of temporary views. Get one from `SparkSession.builder`."""

    @lacks("remote")
    class Builder:
        """Gathers the settings of a session."""

        def __init__(self) -> None:
            self._options: dict[str, str] = {}

        def config(
            self,
            key: str | None = None,
            value: Any = None,
            conf: SparkConf | None = None,
            *,
            map: Mapping[str, Any] | None = None,
        ) -> Self:
            """Adds one setting, those of a `SparkConf`, or those of a dict."""
            if conf is not None:
                map = dict(conf.getAll())
            elif map is None:
                map = {checked("key", key, str): value}
            self._options.update((name, option_text(setting)) for name, setting in map.items())
            return self

        def appName(self, name: str) -> Self:
            return self.config("spark.app.name", name)

        def master(self, master: str) -> Self:
            """Sets how many threads work: `local`, `local[N]`, or `local[*]` for one a core."""
            return self.config("spark.master", master)

        def enableHiveSupport(self) -> Self:
            """Keeps the catalog in the warehouse, beyond this process, and allows Hive's DDL."""
            return self.config("spark.sql.catalogImplementation", "hive")

        def getOrCreate(self) -> SparkSession:
            """The running session, given those settings that can still change, or a new one."""
            SparkContext._assert_on_driver()
            with _starting:
                session = SparkSession.getActiveSession()
                if session is None:
                    return self.create()
                session._apply(self._options)
                return session

        def create(self) -> SparkSession:
            """A new session, in the running application if there is one."""
            with _starting:
                context = SparkContext.getOrCreate(SparkConf().setAll(self._options.items()))
                return SparkSession(context, context._engine.sibling(), self._options)

    @classproperty
    def builder(cls: Any) -> SparkSession.Builder:
        """A new builder."""
        return SparkSession.Builder()

    version = SPARK_VERSION

    _active: ClassVar[SparkSession | None] = None

    def __init__(
        self,
        sparkContext: SparkContext,
        jsparkSession: _native.Session | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        active = self.getActiveSession()
        self._engine: _native.Session = jsparkSession or (active or sparkContext)._engine
        self._context = sparkContext
        self._apply(options or {})
        if active is None:
            SparkSession._active = self

    def _apply(self, options: Mapping[str, Any]) -> None:
        for key, value in options.items():
            if not self._engine.is_fixed(key):
                self.conf.set(key, value)

    @property
    def sparkContext(self) -> SparkContext:
        """The application that this session belongs to."""
        return self._context

    @property
    def conf(self) -> RuntimeConfig:
        """This session's settings."""
        return RuntimeConfig(self._engine)

    @property
    def catalog(self) -> Catalog:
        """Databases, tables, views, functions and the cache."""
        return Catalog(self)

    @property
    def udf(self) -> UDFRegistration:
        """Registers Python functions for this session's SQL."""
        return UDFRegistration(self)

    @property
    def udtf(self) -> UDTFRegistration:
        """Registers table functions for this session's SQL."""
        from firesteel.sql.udtf import UDTFRegistration

        return UDTFRegistration(self)

    @property
    def tvf(self) -> TableValuedFunction:
        """The built-in table functions."""
        from firesteel.sql.tvf import TableValuedFunction

        return TableValuedFunction(self)

    @property
    def dataSource(self) -> DataSourceRegistration:
        """Registers formats that are written in Python."""
        from firesteel.sql.datasource import DataSourceRegistration

        return DataSourceRegistration(self)

    @classmethod
    def getActiveSession(cls) -> SparkSession | None:
        """The first session of the running application, if there is one."""
        session = SparkSession._active
        return session if session and session.sparkContext is SparkContext._active else None

    @classmethod
    def active(cls) -> SparkSession:
        """As `getActiveSession`, but raises if there is none."""
        session = cls.getActiveSession()
        if session is None:
            raise PySparkRuntimeError(
                errorClass="NO_ACTIVE_OR_DEFAULT_SESSION", messageParameters={}
            )
        return session

    def newSession(self) -> SparkSession:
        """A session with its own settings and views, which shares threads and global views."""
        return SparkSession(self.sparkContext, self._engine.sibling())

    def addArtifacts(
        self, *path: str, pyfile: bool = False, archive: bool = False, file: bool = False
    ) -> None:
        """As the context's `addPyFile`, `addArchive` or `addFile`, for each path."""
        if pyfile + archive + file != 1:
            raise PySparkValueError("Set exactly one of `pyfile`, `archive` and `file`.")
        context = self.sparkContext
        add = context.addPyFile if pyfile else context.addArchive if archive else context.addFile
        for each in path:
            add(each)

    addArtifact = addArtifacts

    def range(
        self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None
    ) -> DataFrame:
        """A column `id` of the numbers of Python's `range`."""
        if end is None:
            start, end = 0, start
        partitions = None if numPartitions is None else int(numPartitions)
        return DataFrame(self._engine.range(int(start), int(end), int(step), partitions), self)

    def createDataFrame(
        self,
        data: Any,
        schema: Any = None,
        samplingRatio: float | None = None,
        verifySchema: bool = True,
    ) -> DataFrame:
        """A DataFrame of Python rows, an RDD, a pandas frame, an Arrow table or a NumPy array.

        `schema` is a type, a string such as `"a int, b string"`, or a list of names. Types that
        it does not give are inferred.
        """
        if isinstance(data, DataFrame):
            raise PySparkTypeError(
                errorClass="INVALID_TYPE",
                messageParameters={"arg_name": "data", "arg_type": "DataFrame"},
            )
        frame = create_frame(self._engine, data, schema, samplingRatio, verifySchema)
        return DataFrame(frame, self)

    def emptyDataFrame(self, schema: StructType | str) -> DataFrame:
        """A DataFrame of no rows."""
        return self.createDataFrame([], schema)

    def sql(
        self, sqlQuery: str, args: dict[str, Any] | list[Any] | None = None, **kwargs: Any
    ) -> DataFrame:
        """The result of a query. Any other statement runs at once.

        `args` gives the values of `:name` or of `?`. Keyword arguments fill `{name}` with a
        DataFrame, a column or a value.
        """
        text = checked("sqlQuery", sqlQuery, str)
        if not isinstance(args, (dict, list, type(None))):
            raise PySparkTypeError(
                errorClass="INVALID_TYPE",
                messageParameters={"arg_name": "args", "arg_type": type(args).__name__},
            )
        values = args.items() if isinstance(args, dict) else enumerate(args or ())
        parameters = [(str(name), value_expression(value)) for name, value in values]
        frames: list[tuple[str, _native.Frame]] = []
        if kwargs:
            from firesteel.sql.sql_formatter import format_sql

            text, frames = format_sql(text, kwargs)
        return DataFrame(self._engine.sql(text, parameters, frames), self)

    def table(self, tableName: str) -> DataFrame:
        """The table or view of this name."""
        return DataFrame(self._engine.table(checked("tableName", tableName, str)), self)

    @property
    def read(self) -> DataFrameReader:
        """A new reader of files."""
        return DataFrameReader(self)

    def stop(self) -> None:
        """Ends the application, with all of its sessions."""
        self._engine.stop()
        self.sparkContext.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
