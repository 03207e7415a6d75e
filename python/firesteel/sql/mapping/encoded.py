"""Arrow batches for tasks that run outside a query's plan: barrier stages and writers."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

import pyarrow as pa

from firesteel import _native
from firesteel._tasks import Closure, Job, Task
from firesteel.errors import PySparkValueError
from firesteel.sql.evaluation.arrow_columns import read_batch, write_batch
from firesteel.sql.evaluation.operator import Operator
from firesteel.sql.mapping.tables import arrow_schema, batch_in_zone, retyped

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from firesteel.sql.dataframe.base import Base
    from firesteel.sql.mapping.mappers import PartitionMapper
    from firesteel.sql.types import StructType


def operator_for(frame: Base, output: StructType) -> Operator:
    """What the engine would tell a task that maps `frame`."""
    engine = frame.sparkSession._engine
    zone = engine.get("spark.sql.session.timeZone")
    rows = int(engine.get("spark.sql.execution.arrow.maxRecordsPerBatch"))
    return Operator(b"", frame.schema, output, zone, max(rows, 0), engine.get_all(), False)


def _batches(operator: Operator, partition: Iterable[bytes]) -> Iterator[pa.RecordBatch]:
    schema = arrow_schema(operator.input)
    for batch in map(read_batch, partition):
        table = pa.table(retyped(batch.columns, schema), schema=schema)
        yield from table.to_batches(operator.batch_rows or None)


def read_batches(operator: Operator, partition: Iterable[bytes]) -> Iterator[pa.RecordBatch]:
    """The batches of one of a frame's `Partitions`, as user code gets them."""
    return (batch_in_zone(batch, operator.time_zone) for batch in _batches(operator, partition))


def _map(mapper: PartitionMapper, operator: Operator, partition: list[bytes]) -> list[bytes]:
    results = []
    for batch in mapper(_batches(operator, partition), operator):
        for column, field in zip(batch.columns, operator.output, strict=False):
            if column.null_count and not field.nullable:
                name = {"field_name": f"field {field.name}"}
                raise PySparkValueError(None, "FIELD_NOT_NULLABLE_WITH_NAME", name)
        results += [write_batch(batch)] if batch.num_rows else []
    return results


def map_at_barrier(frame: Base, mapper: PartitionMapper, output: StructType) -> _native.Frame:
    """Maps all partitions at once, each under a `BarrierTaskContext`."""
    session, function, operator = frame.sparkSession, Closure(_map), operator_for(frame, output)
    pickled = Closure(mapper)

    def compute(limit: int | None) -> list[list[bytes]]:
        partitions, copy = _native.Partitions(frame._frame), pickled.load()
        held = [list(chain.from_iterable(partitions[at])) for at in range(len(partitions))]
        tasks = [Task(function, (copy, operator, batches), at) for at, batches in enumerate(held)]
        with Job(session.sparkContext, query=True) as job:
            return job.run(tasks, "mapPartitions", barrier=True)

    count = len(_native.Partitions(frame._frame))
    return _native.frame_from_rdd(session._engine, output, [], count, compute)
