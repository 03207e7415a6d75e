"""`Catalog`: a session's temporary views, as `spark.catalog`."""

from __future__ import annotations

from typing import NamedTuple

from firesteel._unimplemented import lacks, not_implemented
from firesteel.sql.arguments import checked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firesteel.sql.session import SparkSession
    from firesteel.sql.types import DataType
    from firesteel.storagelevel import StorageLevel

__all__ = ["Catalog", "Table"]


class Table(NamedTuple):
    """What `listTables` tells of a view."""

    name: str
    catalog: str | None
    namespace: list[str]
    description: str | None
    tableType: str
    isTemporary: bool

    @property
    def database(self) -> str | None:
        return self.namespace[0] if self.namespace else None


@lacks(
    """
    analyzeTable createDatabase createExternalTable createTable databaseExists
    dropDatabase dropTable dropView getCreateTableString getDatabase getFunction
    getTable getTableProperties isCached listCatalogs listColumns listDatabases listFunctions
    listPartitions listViews recoverPartitions refreshByPath refreshTable
    setCurrentCatalog setCurrentDatabase truncateTable
    """
)
class Catalog:
    """Finds, lists and drops temporary views."""

    def __init__(self, sparkSession: SparkSession) -> None:
        self._session = sparkSession
        self._engine = sparkSession._engine

    def currentCatalog(self) -> str:
        return "spark_catalog"

    def currentDatabase(self) -> str:
        return "default"

    def tableExists(self, tableName: str, dbName: str | None = None) -> bool:
        """Whether there is a view of this name."""
        checked("tableName", tableName, str)
        return self._engine.has_view(tableName if dbName is None else f"{dbName}.{tableName}")

    def listTables(self, dbName: str | None = None, pattern: str | None = None) -> list[Table]:
        """The session's views and, for `global_temp`, the global ones before them.

        In `pattern`, `*` stands for any text and `|` separates alternatives.
        """
        from fnmatch import fnmatchcase

        if dbName not in (None, "default", "global_temp"):
            raise not_implemented(f"The database {dbName}, or any but default and global_temp,")
        scopes = [["global_temp"], []] if dbName == "global_temp" else [[]]
        wanted = ("*" if pattern is None else pattern).lower().strip().split("|")
        return [
            Table(name, None, namespace, None, "TEMPORARY", True)
            for namespace in scopes
            for name in self._engine.view_names(bool(namespace))
            if any(fnmatchcase(name.lower(), choice) for choice in wanted)
        ]

    def functionExists(self, functionName: str, dbName: str | None = None) -> bool:
        """Whether there is a built-in or a registered function of this name."""
        checked("functionName", functionName, str)
        return dbName is None and self._engine.has_function(functionName)

    def registerFunction(self, name: str, f: Any, returnType: DataType | None = None) -> Any:
        """The same as `spark.udf.register`."""
        return self._session.udf.register(name, f, returnType)

    def dropTempView(self, viewName: str) -> bool:
        """Drops a view of this session, and tells whether there was one."""
        return self._engine.drop_view(checked("viewName", viewName, str), False)

    def dropGlobalTempView(self, viewName: str) -> bool:
        """Drops a view of `global_temp`, and tells whether there was one."""
        return self._engine.drop_view(checked("viewName", viewName, str), True)

    def cacheTable(self, tableName: str, storageLevel: StorageLevel | None = None) -> None:
        """Checks that the view exists. As with `DataFrame.cache`, no rows are kept."""
        self._engine.table(checked("tableName", tableName, str))

    def uncacheTable(self, tableName: str) -> None:
        """Checks that the view exists."""
        self._engine.table(checked("tableName", tableName, str))

    def clearCache(self) -> None:
        """Does nothing, since `DataFrame.cache` keeps no rows."""
