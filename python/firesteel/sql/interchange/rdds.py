"""DataFrames as RDDs and RDDs as DataFrames. Rows cross as batches of Arrow."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from firesteel import _native
from firesteel.core.rdd import RDD
from firesteel.errors import PySparkValueError
from firesteel.sql.types import DataType, Row, StructType

if TYPE_CHECKING:
    from firesteel.sql.dataframe.base import Base

_BATCH_ROWS = 8192
#: A guess at a value's bytes, for choosing where tasks run.
_VALUE_BYTES = 8
#: How far inference looks for a value of a column that is null in the first row.
_INFERENCE_ROWS = 100


def _rows(schema: StructType, batches: Iterable[bytes]) -> Iterator[Row]:
    return chain.from_iterable(map(partial(_native.decode_rows, schema), batches))


def _read(read: Callable[..., Iterator[Any]], cursor: Iterable[list[bytes]]) -> Iterator[Any]:
    return read(chain.from_iterable(cursor))


def rdd_of_frame(frame: Base, read: Callable[..., Iterator[Any]] | None = None) -> RDD[Any]:
    """The rows, or what `read` makes of each partition's encoded batches."""
    query, row_bytes = frame._frame, len(frame.columns) * _VALUE_BYTES

    def plan() -> tuple[Any, list[int]]:
        partitions = _native.Partitions(query)
        total, count = int(partitions.rows()) * row_bytes, len(partitions)
        return partitions, [total // count for _ in range(count)]

    context, read = frame.sparkSession.sparkContext, read or partial(_rows, frame.schema)
    return RDD._source(context, partial(_read, read), plan, "MapPartitionsRDD")


def _texts(
    write: Callable[[bytes], bytes], as_text: bool, batches: Iterable[bytes]
) -> Iterator[Any]:
    for batch in batches:
        lines = write(batch).splitlines()
        yield from map(bytes.decode, lines) if as_text else lines


def json_rdd(frame: Base, as_text: bool) -> RDD[str]:
    setting = frame.sparkSession._engine.get
    options = {"ignorenullfields": setting("spark.sql.jsonGenerator.ignoreNullFields")}
    write = partial(
        _native.json_lines, frame.schema, options, setting("spark.sql.session.timeZone")
    )
    return rdd_of_frame(frame, partial(_texts, write, as_text))


def _encoded(
    row_type: DataType, verify: bool, limit: int | None, records: Iterable[Any]
) -> list[tuple[int, list[bytes]]]:
    """How many rows a partition has, and their batches."""
    rest, count, batches = islice(records, limit), 0, []
    while rows := list(islice(rest, _BATCH_ROWS)):
        count += len(rows)
        batches.append(_native.encode_rows(row_type, verify, rows))
    return [(count, batches)]


def _compute(
    rdd: RDD[Any], row_type: DataType, verify: bool, limit: int | None
) -> list[list[bytes]]:
    """The batches of each partition or, with a `limit`, of as many as it takes."""
    partitions = range(rdd.getNumPartitions())
    computed: list[list[bytes]] = []
    while len(computed) < len(partitions) and (limit is None or limit > 0):
        end = None if limit is None else max(4 * len(computed), 1)
        encode = partial(_encoded, row_type, verify, limit)
        for count, batches in rdd._run(encode, partitions[len(computed) : end]):
            computed.append(batches)
            limit = None if limit is None else limit - count
    return computed


def _infer(rdd: RDD[Any], ratio: float | None) -> StructType:
    first = rdd.first()
    if isinstance(first, Sized) and len(first) == 0:
        raise PySparkValueError(None, "CANNOT_INFER_EMPTY_SCHEMA", {})
    if ratio is not None:
        sample = rdd.sample(False, float(ratio)) if ratio < 0.99 else rdd
        return _native.infer_row_type(sample.toLocalIterator(prefetchPartitions=True))
    if schema := _determined([first]):
        return schema
    rows = rdd.take(_INFERENCE_ROWS)
    shortest = filter(None, (_determined(rows[:count]) for count in range(2, len(rows))))
    return next(shortest, None) or _native.infer_row_type(rows)


def _determined(rows: list[Any]) -> StructType | None:
    try:
        return _native.infer_row_type(rows)
    except PySparkValueError as error:
        if error.getCondition() != "CANNOT_DETERMINE_TYPE":
            raise
        return None


def frame_of_rdd(
    session: _native.Session,
    rdd: RDD[Any],
    row_type: DataType | None,
    names: Sequence[str],
    ratio: float | None,
    verify: bool,
) -> _native.Frame:
    """As in Spark, values are checked against a given schema, and not against an inferred one."""
    if row_type is None:
        row_type, verify = _infer(rdd, ratio), False
    schema = row_type if isinstance(row_type, StructType) else StructType().add("value", row_type)
    # Its functions are pickled now, with the values that their variables have now.
    compute = partial(_compute, rdd._of_node(rdd._node), row_type, verify)
    return _native.frame_from_rdd(session, schema, names, rdd.getNumPartitions(), compute)
