"""`spark.dataSource`: makes Python data sources known by name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from firesteel import _native
from firesteel._tasks import Closure
from firesteel.sql.datasource.failures import wrong_class
from firesteel.sql.datasource.source import DataSource

if TYPE_CHECKING:
    from firesteel.sql.session import SparkSession


class DataSourceRegistration:
    """The data sources of one session."""

    def __init__(self, sparkSession: SparkSession) -> None:
        self.sparkSession = sparkSession

    def register(self, dataSource: type[DataSource]) -> None:
        """Lets `format` take the class's `name`, in any case. It replaces one of that name."""
        if not (isinstance(dataSource, type) and issubclass(dataSource, DataSource)):
            raise wrong_class("a subclass of DataSource", dataSource)
        source = dataSource.name(), Closure(dataSource).bytes
        _native.register_data_source(self.sparkSession._engine, source)
