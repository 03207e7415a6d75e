"""`SQLContext`: the entry point of programs from before `SparkSession`, to which it delegates."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, ClassVar

from firesteel.errors import PySparkValueError
from firesteel.sql.arguments import NO_VALUE
from firesteel.sql.session import SparkSession

if TYPE_CHECKING:
    from firesteel.context import SparkContext
    from firesteel.sql.dataframe import DataFrame

__all__ = ["HiveContext", "SQLContext"]


def _member(*path: str) -> Any:
    """The session's member at `path`, under a name of the context."""

    def find(context: SQLContext) -> Any:
        found: Any = context.sparkSession
        for name in path:
            found = getattr(found, name)
        return found

    return property(find, doc=f"See `SparkSession.{'.'.join(path)}`.")


class SQLContext:
    """A view of a `SparkSession`, by default of the active one."""

    _instantiatedContext: ClassVar[SQLContext | None] = None

    def __init__(self, sparkContext: SparkContext, sparkSession: SparkSession | None = None):
        if sparkSession is None:
            warnings.warn("Use SparkSession.builder.getOrCreate() instead.", FutureWarning, 2)
        self._sc = sparkContext
        self.sparkSession = sparkSession or SparkSession.builder.getOrCreate()
        known = SQLContext._instantiatedContext
        if known is None or known._sc is not sparkContext:
            SQLContext._instantiatedContext = self

    @classmethod
    def getOrCreate(cls, sc: SparkContext | None = None) -> SQLContext:
        """The first context that was made for `sc`, or a new one."""
        if sc is None:
            parameters = {"arg_name": "sc", "condition": "not using Spark Connect"}
            raise PySparkValueError(None, "ARGUMENT_REQUIRED", parameters)
        known = cls._instantiatedContext
        return known if known is not None and known._sc is sc else cls(sc)

    cacheTable = _member("catalog", "cacheTable")
    clearCache = _member("catalog", "clearCache")
    createDataFrame = _member("createDataFrame")
    createExternalTable = _member("catalog", "createExternalTable")
    range = _member("range")
    read = _member("read")
    readStream = _member("readStream")
    registerFunction = _member("udf", "register")
    registerJavaFunction = _member("udf", "registerJavaFunction")
    setConf = _member("conf", "set")
    sql = _member("sql")
    streams = _member("streams")
    table = _member("table")
    udf = _member("udf")
    udtf = _member("udtf")
    uncacheTable = _member("catalog", "uncacheTable")

    def newSession(self) -> SQLContext:
        """A context with its own settings and views."""
        return type(self)(self._sc, self.sparkSession.newSession())

    def getConf(self, key: str, defaultValue: Any = NO_VALUE) -> str | None:
        """See `SparkSession.conf.get`."""
        return self.sparkSession.conf.get(key, defaultValue)

    def registerDataFrameAsTable(self, df: DataFrame, tableName: str) -> None:
        """Makes `df` a temporary view."""
        df.createOrReplaceTempView(tableName)

    def dropTempTable(self, tableName: str) -> None:
        """Removes a temporary view."""
        self.sparkSession.catalog.dropTempView(tableName)

    def tables(self, dbName: str | None = None) -> DataFrame:
        """A row for each table and view."""
        tables = self.sparkSession.catalog.listTables(dbName)
        rows = [(table.database or "", table.name, table.isTemporary) for table in tables]
        schema = (
            "namespace string not null, tableName string not null, isTemporary boolean not null"
        )
        return self.sparkSession.createDataFrame(rows, schema)

    def tableNames(self, dbName: str | None = None) -> list[str]:
        """The names of the tables and views."""
        return [table.name for table in self.sparkSession.catalog.listTables(dbName)]


class HiveContext(SQLContext):
    """A `SQLContext` whose session, if it has to start one, keeps its catalog."""

    def __init__(self, sparkContext: SparkContext, sparkSession: SparkSession | None = None):
        session = sparkSession or SparkSession.builder.enableHiveSupport().getOrCreate()
        super().__init__(sparkContext, session)

    refreshTable = _member("catalog", "refreshTable")
