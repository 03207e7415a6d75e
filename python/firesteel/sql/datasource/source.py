"""`DataSource`: a format that the user writes in Python, and the options that it is given."""

from __future__ import annotations

from abc import ABC
from collections import UserDict
from typing import TYPE_CHECKING, Any

from firesteel.sql.datasource.streams import not_overridden

if TYPE_CHECKING:
    from collections.abc import MutableMapping

    from firesteel.sql.datasource.batch import DataSourceReader, DataSourceWriter
    from firesteel.sql.datasource.streams import (
        DataSourceStreamReader,
        DataSourceStreamWriter,
        SimpleDataSourceStreamReader,
    )
    from firesteel.sql.types import StructType


class CaseInsensitiveDict(UserDict[str, Any]):
    """A dict that keeps its keys in lower case, and finds them in any."""

    def __getitem__(self, key: str) -> Any:
        return self.data[key.lower()]

    def __setitem__(self, key: str, value: Any) -> None:
        self.data[key.lower()] = value

    def __delitem__(self, key: str) -> None:
        del self.data[key.lower()]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and key.lower() in self.data


class DataSource(ABC):  # noqa: B024
    """A format. Register a subclass with `spark.dataSource.register`, and use it by its `name`.

    An instance is made for each `load` or `save`. It need only define what it supports.
    """

    def __init__(self, options: MutableMapping[str, str]) -> None:
        self.options = options

    @classmethod
    def name(cls) -> str:
        """What `format` calls this source: by default, the name of the class."""
        return cls.__name__

    def schema(self) -> StructType | str:
        """The columns to read when the query gives none."""
        raise not_overridden(self, "schema")

    def reader(self, schema: StructType) -> DataSourceReader:
        """A reader of these columns."""
        raise not_overridden(self, "reader")

    def writer(self, schema: StructType, overwrite: bool) -> DataSourceWriter:
        """A writer of these columns, which replaces what is there or appends to it."""
        raise not_overridden(self, "writer")

    def streamReader(self, schema: StructType) -> DataSourceStreamReader:
        """A reader of a stream with partitions."""
        raise not_overridden(self, "streamReader")

    def simpleStreamReader(self, schema: StructType) -> SimpleDataSourceStreamReader:
        """A reader of a stream without partitions."""
        raise not_overridden(self, "simpleStreamReader")

    def streamWriter(self, schema: StructType, overwrite: bool) -> DataSourceStreamWriter:
        """A writer of a stream."""
        raise not_overridden(self, "streamWriter")
