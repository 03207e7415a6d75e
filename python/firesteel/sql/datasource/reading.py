"""Reads a Python data source: its schema at `load`, its partitions when planned, then its rows."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from firesteel import _native
from firesteel._tasks import Closure, dumps, loads
from firesteel.errors import PySparkAssertionError, PySparkRuntimeError, PySparkValueError
from firesteel.sql.datasource import filters
from firesteel.sql.datasource.batch import DataSourceReader, InputPartition
from firesteel.sql.datasource.failures import in_driver, wrong_class
from firesteel.sql.datasource.source import CaseInsensitiveDict, DataSource
from firesteel.sql.types import Row, StructType

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    import pyarrow as pa

    from firesteel.sql.evaluation.operator import Operator

_Offer = tuple[str, list[str], list[Any], bool]
"""A filter's class, its column, its values, and whether it is negated."""


def load(
    session: _native.Session,
    pickled_class: bytes,
    paths: Sequence[str],
    schema: StructType | str | None,
    options: Mapping[str, str],
) -> _native.Frame:
    """The rows of a new instance of the data source."""
    given = CaseInsensitiveDict(options)
    if len(paths) == 1:
        given["path"] = paths[0]
    elif paths:
        given["paths"] = json.dumps(paths, separators=(",", ":"), ensure_ascii=False)
    with in_driver("create Python data source instance"):
        source = loads(pickled_class)(options=given)
        if schema is None:
            schema = source.schema()
        if not isinstance(schema, (StructType, str)):
            raise wrong_class("'schema' to return a StructType or a string", schema)
    parsed: Any = _native.parse_ddl(schema) if isinstance(schema, str) else schema
    function = source.name(), Closure(_Planning(source, parsed)).bytes
    return _native.read_data_source(session, function, parsed)


class _Planning(NamedTuple):
    """What a frame keeps of a data source. The optimizer calls `plan` on a copy for each query."""

    source: DataSource
    schema: StructType

    def plan(
        self, offers: list[_Offer] | None
    ) -> tuple[tuple[str, bytes], list[bytes], list[bool]]:
        """The function that reads a partition, the partitions, and which filters it applies."""
        reader = self.source.reader(schema=self.schema)
        if not isinstance(reader, DataSourceReader):
            raise wrong_class("an instance of DataSourceReader", reader)
        if offers is None and type(reader).pushFilters is not DataSourceReader.pushFilters:
            setting = "spark.sql.python.filterPushdown.enabled"
            parameters = {"type": type(reader).__name__, "conf": setting}
            raise PySparkAssertionError(None, "DATA_SOURCE_PUSHDOWN_DISABLED", parameters)
        applied = _push(reader, [_filter(*offer) for offer in offers]) if offers else []
        partitions = [dumps(partition) for partition in _partitions(reader)]
        name = self.source.name()
        return (name, Closure(_Read(name, reader)).bytes), partitions, applied


def _filter(kind: str, path: list[str], values: list[Any], negated: bool) -> filters.Filter:
    test: filters.Filter = getattr(filters, kind)(
        tuple(path), *([values] if kind == "In" else values)
    )
    return filters.Not(test) if negated else test


def _push(reader: DataSourceReader, offered: list[filters.Filter]) -> list[bool]:
    left = {id(each): each for each in reader.pushFilters(offered.copy())}
    applied = [left.pop(id(each), None) is None for each in offered]
    if left:
        parameters = {
            "type": type(reader).__name__,
            "input": str(offered),
            "extraneous": str(list(left.values())),
        }
        raise PySparkValueError(None, "DATA_SOURCE_EXTRANEOUS_FILTERS", parameters)
    return applied


def _partitions(reader: DataSourceReader) -> list[InputPartition]:
    try:
        partitions = reader.partitions()
    except NotImplementedError:
        partitions = []
    if not isinstance(partitions, list):
        raise wrong_class("'partitions' to return a list", partitions)
    for partition in partitions:
        if not isinstance(partition, InputPartition):
            raise wrong_class("elements in 'partitions' to be of type 'InputPartition'", partition)
    return partitions or [InputPartition(None)]


def _schema_mismatch(expected: object, actual: object) -> PySparkRuntimeError:
    parameters = {"expected": str(expected), "actual": str(actual)}
    return PySparkRuntimeError(None, "DATA_SOURCE_RETURN_SCHEMA_MISMATCH", parameters)


class _Read(NamedTuple):
    """The task of one partition, which is the one value of its input."""

    name: str
    reader: DataSourceReader

    def __call__(
        self, batches: Iterator[pa.RecordBatch], operator: Operator
    ) -> Iterator[pa.RecordBatch]:
        import pyarrow as pa

        (pickled,) = next(batches).column(0).to_pylist()
        records = self.reader.read(loads(pickled))
        if not isinstance(records, Iterator):
            raise self._invalid(records, "iterator")
        for first in records:
            convert = self._of_batches if isinstance(first, pa.RecordBatch) else self._of_rows
            yield from convert(itertools.chain([first], records), operator)

    def _invalid(self, value: object, supported: str) -> PySparkRuntimeError:
        parameters = {"type": type(value).__name__, "name": self.name, "supported_types": supported}
        return PySparkRuntimeError(None, "DATA_SOURCE_INVALID_RETURN_TYPE", parameters)

    def _of_batches(self, batches: Iterator[Any], operator: Operator) -> Iterator[pa.RecordBatch]:
        import pyarrow as pa

        from firesteel.sql.mapping.tables import arrow_schema, fits, retyped

        schema = arrow_schema(operator.output)
        for batch in batches:
            if not isinstance(batch, pa.RecordBatch):
                raise self._invalid(batch, "only `pyarrow.RecordBatch`, after the first was one")
            if batch.schema.names != schema.names:
                raise _schema_mismatch(schema.names, batch.schema.names)
            if not all(map(fits, batch.schema.types, schema.types)):
                raise _schema_mismatch(schema, batch.schema)
            yield pa.record_batch(retyped(batch.columns, schema), schema=schema)

    def _of_rows(self, records: Iterator[Any], operator: Operator) -> Iterator[pa.RecordBatch]:
        from firesteel.sql.mapping.rows import are_tuples, batch_of, chunks

        names = operator.output.names
        for rows in chunks(records):
            if not are_tuples(rows, len(names)):
                rows[:] = [self._as_tuple(row, names) for row in rows]
            yield batch_of(rows, operator, through_arrow=True)

    def _as_tuple(self, row: Any, names: list[str]) -> tuple[Any, ...]:
        """A `Row` with names is matched by them."""
        if hasattr(row, "__len__") and len(row) != len(names):
            raise _schema_mismatch(len(names), len(row))
        if not isinstance(row, (tuple, list)):
            raise self._invalid(row, "tuple, list, `pyspark.sql.types.Row`, `pyarrow.RecordBatch`")
        fields = getattr(row, "__fields__", names) if isinstance(row, Row) else names
        if fields == names:
            return tuple(row)
        if set(fields) != set(names):
            raise _schema_mismatch(names, fields)
        return tuple(row[fields.index(name)] for name in names)
