"""Arrow batches on their way to and from the engine, and results made to fit their types."""

from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa

from firesteel import _native
from firesteel.errors import PySparkRuntimeError
from firesteel.sql.interchange.from_arrow import has_timestamps
from firesteel.sql.types import DataType


def read_batch(data: bytes) -> pa.RecordBatch:
    return pa.ipc.open_stream(data).read_next_batch()


def write_batch(batch: pa.RecordBatch) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()  # type: ignore[no-any-return]


def arrow_type(data_type: DataType) -> pa.DataType:
    """The type that PySpark's workers use."""
    return pa.field(_native.arrow_field_of(data_type)).type


def _rebuilt(kind: pa.DataType, leaf: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    def child(field: pa.Field) -> pa.Field:
        return field.with_type(_rebuilt(field.type, leaf))

    if pa.types.is_map(kind):
        return pa.map_(child(kind.key_field), child(kind.item_field))
    if pa.types.is_list(kind):
        return pa.list_(child(kind.value_field))
    return pa.struct(map(child, kind)) if pa.types.is_struct(kind) else leaf(kind)


def in_zone(array: pa.Array, zone: str) -> pa.Array:
    """The same instants, labelled with the session's zone as Spark labels them."""
    if zone == "UTC" or not has_timestamps(array.type):
        return array

    def labelled(kind: pa.DataType) -> pa.DataType:
        return pa.timestamp(kind.unit, zone) if pa.types.is_timestamp(kind) and kind.tz else kind

    return array.cast(_rebuilt(array.type, labelled))


def conformed(array: Any, target: pa.DataType, name: str = "_0") -> pa.Array:
    """The result of a function of Arrow arrays, cast where that loses nothing."""
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    elif not isinstance(array, pa.Array):
        array = pa.array(array)
    try:
        return array if array.type == target else array.cast(target)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        mismatch = f"column '{name}' (expected {target}, actual {array.type})"
        raise PySparkRuntimeError(
            None, "RESULT_COLUMN_TYPES_MISMATCH", {"mismatch": mismatch}
        ) from None


def groups(lists: pa.ListArray) -> tuple[pa.RecordBatch, Iterator[tuple[int, int]]]:
    """The rows of all groups of one input, and where each group starts and stops among them."""
    offsets = lists.offsets.to_pylist()
    return pa.RecordBatch.from_struct_array(lists.values), zip(offsets, offsets[1:], strict=False)  # noqa: RUF007
