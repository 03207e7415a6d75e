"""`Catalog`: a session's databases, tables, views, functions and cache, as `spark.catalog`."""

from __future__ import annotations

import warnings
from typing import NamedTuple

from firesteel import _native
from firesteel.sql.arguments import checked
from firesteel.sql.dataframe import DataFrame
from firesteel.sql.types import StructType
from firesteel.storagelevel import StorageLevel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firesteel.sql.session import SparkSession
    from firesteel.sql.types import DataType

__all__ = [
    "Catalog",
    "CatalogMetadata",
    "Column",
    "Database",
    "Function",
    "Table",
    "TablePartition",
]

_CATALOG = "spark_catalog"


class CatalogMetadata(NamedTuple):
    """What `listCatalogs` tells of a catalog."""

    name: str
    description: str | None


class Database(NamedTuple):
    """What `listDatabases` tells of a database."""

    name: str
    catalog: str | None
    description: str | None
    locationUri: str


class Table(NamedTuple):
    """What `listTables` tells of a table or a view."""

    name: str
    catalog: str | None
    namespace: list[str] | None
    description: str | None
    tableType: str
    isTemporary: bool

    @property
    def database(self) -> str | None:
        return self.namespace[0] if self.namespace and len(self.namespace) == 1 else None


class Column(NamedTuple):
    """What `listColumns` tells of a column."""

    name: str
    description: str | None
    dataType: str
    nullable: bool
    isPartition: bool
    isBucket: bool
    isCluster: bool


class Function(NamedTuple):
    """What `listFunctions` tells of a function. None has a JVM class, so `className` is empty."""

    name: str
    catalog: str | None
    namespace: list[str] | None
    description: str | None
    className: str
    isTemporary: bool


class TablePartition(NamedTuple):
    """A partition by its name, such as `year=2024/month=1`."""

    partition: str


def _database(name: str, comment: str, location: str) -> Database:
    return Database(name, _CATALOG, comment, location)


def _table(name: str, database: str, comment: str | None, kind: str, is_temporary: bool) -> Table:
    if is_temporary:
        return Table(name, None, [database] if database else [], comment, "TEMPORARY", True)
    return Table(name, _CATALOG, [database], comment, kind, False)


def _function(name: str, database: str | None, description: str) -> Function:
    if database is None:
        return Function(name, None, None, description, "", True)
    return Function(name, _CATALOG, [database], description, "", False)


def _separate(method: str, dbName: str | None) -> str | None:
    if dbName is not None:
        message = f"`dbName` is deprecated. Give `{method}` a name like `dbName.name`."
        warnings.warn(message, FutureWarning, stacklevel=3)
    return dbName


class Catalog:
    """Finds, lists, makes, drops and caches what SQL can name.

    A name is written as in SQL: `t`, `db.t` or `spark_catalog.db.t`, with backticks where needed.
    In a pattern, `*` stands for any text and `|` separates alternatives.
    """

    def __init__(self, sparkSession: SparkSession) -> None:
        self._session = sparkSession
        self._catalog = _native.Catalog(sparkSession._engine)

    def currentCatalog(self) -> str:
        """`spark_catalog`, which is the only one."""
        return _CATALOG

    def setCurrentCatalog(self, catalogName: str) -> None:
        """Raises for any name but `spark_catalog`."""
        self._catalog.use_catalog(catalogName)

    def listCatalogs(self, pattern: str | None = None) -> list[CatalogMetadata]:
        """The one catalog, if it matches."""
        return [CatalogMetadata(name, None) for name in self._catalog.catalogs(pattern)]

    def currentDatabase(self) -> str:
        """The database of names that have one part."""
        return self._catalog.current_database()

    def setCurrentDatabase(self, dbName: str) -> None:
        """As `USE`."""
        self._catalog.use_database(dbName)

    def listDatabases(self, pattern: str | None = None) -> list[Database]:
        """The databases, sorted by name."""
        return [_database(*found) for found in self._catalog.databases(pattern)]

    def getDatabase(self, dbName: str) -> Database:
        """The database of this name, which must exist."""
        return _database(*self._catalog.database(dbName))

    def databaseExists(self, dbName: str) -> bool:
        """Whether there is a database of this name."""
        return self._catalog.has_database(dbName)

    def createDatabase(
        self, dbName: str, ifNotExists: bool = False, properties: dict[str, str] | None = None
    ) -> None:
        """As `CREATE DATABASE`. The properties may include `comment` and `location`."""
        self._catalog.create_database(dbName, ifNotExists, properties or {})

    def dropDatabase(self, dbName: str, ifExists: bool = False, cascade: bool = False) -> None:
        """As `DROP DATABASE`. Without `cascade`, it must be empty."""
        self._catalog.drop_database(dbName, ifExists, cascade)

    def listTables(self, dbName: str | None = None, pattern: str | None = None) -> list[Table]:
        """The tables and views of a database, then the session's temporary views."""
        return [_table(*found) for found in self._catalog.tables(dbName, pattern)]

    def listViews(self, dbName: str | None = None, pattern: str | None = None) -> list[Table]:
        """The views among `listTables`."""
        tables = self.listTables(dbName, pattern)
        return [table for table in tables if table.tableType in ("VIEW", "TEMPORARY")]

    def getTable(self, tableName: str) -> Table:
        """The table or view of this name, which must exist."""
        return _table(*self._catalog.table(tableName))

    def tableExists(self, tableName: str, dbName: str | None = None) -> bool:
        """Whether there is a table or a view of this name."""
        checked("tableName", tableName, str)
        return self._catalog.has_table(tableName, _separate("tableExists", dbName))

    def listColumns(self, tableName: str, dbName: str | None = None) -> list[Column]:
        """The columns of a table or a view."""
        columns = self._catalog.columns(tableName, _separate("listColumns", dbName))
        return [Column(*column) for column in columns]

    def listPartitions(self, tableName: str) -> list[TablePartition]:
        """As `SHOW PARTITIONS`."""
        return [TablePartition(name) for name in self._catalog.partitions(tableName)]

    def getTableProperties(self, tableName: str) -> dict[str, str]:
        """As `SHOW TBLPROPERTIES`."""
        return self._catalog.properties(tableName)

    def getCreateTableString(self, tableName: str, asSerde: bool = False) -> str:
        """As `SHOW CREATE TABLE`."""
        return self._catalog.create_statement(tableName, asSerde)

    def createTable(
        self,
        tableName: str,
        path: str | None = None,
        source: str | None = None,
        schema: StructType | None = None,
        description: str | None = None,
        **options: str,
    ) -> DataFrame:
        """Makes a table and reads it. With a `path` it is external, and may infer its schema."""
        if schema is not None:
            checked("schema", schema, StructType)
        if path is not None:
            options["path"] = path
        source = source or self._session._engine.get("spark.sql.sources.default")
        self._catalog.create_table(tableName, source, schema, description or None, options)
        return self._session.table(tableName)

    def createExternalTable(
        self,
        tableName: str,
        path: str | None = None,
        source: str | None = None,
        schema: StructType | None = None,
        **options: str,
    ) -> DataFrame:
        """The former name of `createTable`."""
        warnings.warn("Use createTable instead.", FutureWarning, stacklevel=2)
        return self.createTable(tableName, path, source, schema, **options)

    def dropTable(self, tableName: str, ifExists: bool = False, purge: bool = False) -> None:
        """As `DROP TABLE`. There is no trash, so a managed table's files are always purged."""
        self._catalog.drop_table(tableName, ifExists)

    def truncateTable(self, tableName: str) -> None:
        """As `TRUNCATE TABLE`."""
        self._catalog.truncate(tableName)

    def analyzeTable(self, tableName: str, noScan: bool = False) -> None:
        """Records the size of a table's files and, unless `noScan`, its number of rows."""
        self._catalog.analyze(tableName, noScan)

    def recoverPartitions(self, tableName: str) -> None:
        """Adds the partitions that have a folder under the table's."""
        self._catalog.recover_partitions(tableName)

    def dropView(self, viewName: str, ifExists: bool = False) -> None:
        """As `DROP VIEW`."""
        self._catalog.drop_view(viewName, ifExists)

    def dropTempView(self, viewName: str) -> bool:
        """Drops and uncaches a view of this session, and tells whether there was one."""
        return self._catalog.drop_temporary_view(checked("viewName", viewName, str), False)

    def dropGlobalTempView(self, viewName: str) -> bool:
        """Drops and uncaches a view of `global_temp`, and tells whether there was one."""
        return self._catalog.drop_temporary_view(checked("viewName", viewName, str), True)

    def listFunctions(
        self, dbName: str | None = None, pattern: str | None = None
    ) -> list[Function]:
        """The built-in and the temporary functions, and those of a database."""
        return [_function(*found) for found in self._catalog.functions(dbName, pattern)]

    def getFunction(self, functionName: str) -> Function:
        """The function of this name, which must exist."""
        return _function(*self._catalog.function(functionName))

    def functionExists(self, functionName: str, dbName: str | None = None) -> bool:
        """Whether there is a built-in, a temporary or a stored function of this name."""
        checked("functionName", functionName, str)
        return self._catalog.has_function(functionName, _separate("functionExists", dbName))

    def registerFunction(self, name: str, f: Any, returnType: DataType | None = None) -> Any:
        """The same as `spark.udf.register`."""
        return self._session.udf.register(name, f, returnType)

    def isCached(self, tableName: str) -> bool:
        """Whether a table or a view is cached, even if its rows are yet to be computed."""
        return self._catalog.is_cached(tableName)

    def cacheTable(self, tableName: str, storageLevel: StorageLevel | None = None) -> None:
        """As `DataFrame.persist`, for a table or a view."""
        level = None
        if storageLevel is not None:
            level = checked("storageLevel", storageLevel, StorageLevel)._arguments()
        self._catalog.cache(checked("tableName", tableName, str), level)

    def uncacheTable(self, tableName: str) -> None:
        """Uncaches a table or a view and, unless it is a temporary view, the queries over it."""
        self._catalog.uncache(checked("tableName", tableName, str))

    def clearCache(self) -> None:
        """Uncaches every table, view and DataFrame of the application."""
        self._catalog.clear_cache()

    def refreshTable(self, tableName: str) -> None:
        """Has what is cached of a table or a view computed again when it is next needed."""
        self._catalog.refresh_table(tableName)

    def refreshByPath(self, path: str) -> None:
        """As `refreshTable`, for every cached query that reads files in `path`."""
        self._catalog.refresh_path(path)
