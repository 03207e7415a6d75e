"""Arrow batches on their way to and from the engine, and results made to fit their types."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from firesteel import _native
from firesteel.errors import PySparkRuntimeError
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
