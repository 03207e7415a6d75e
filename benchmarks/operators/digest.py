"""A result of any size as one row, which is the same whatever types an engine chose for it."""

from typing import Any

from benchmarks.job import Rows


def numbers_of(column: Any) -> Any:
    """A double for each value: text by its bytes, times in microseconds, and nulls as zero."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    kind = column.type
    if pa.types.is_dictionary(kind):
        return numbers_of(column.dictionary_decode())
    if pa.types.is_struct(kind):
        return sum(map(numbers_of, column.flatten()))
    if pa.types.is_nested(kind):
        lengths = pc.list_value_length(column).fill_null(0).to_numpy()
        rows = np.repeat(np.arange(len(column)), lengths)
        return np.bincount(rows, numbers_of(column.flatten()), len(column))
    if "string" in str(kind) or "binary" in str(kind):
        column = column.cast("large_binary").fill_null(b"")
        offsets = np.frombuffer(column.buffers()[1], np.int64)[column.offset :][: len(column) + 1]
        data = np.frombuffer(column.buffers()[2] or b"", np.uint8)
        running = np.concatenate([np.zeros(1, np.uint32), data.cumsum(dtype=np.uint32)])
        return np.diff(running[offsets]).astype(float)
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp("us", getattr(kind, "tz", None))).cast("int64")
    numbers = column.cast("double", safe=False).fill_null(0).to_numpy()
    return np.where(np.isfinite(numbers), numbers, 0)


def digest(result: Any, ordered_by: int | None) -> Rows:
    """The number of rows, each column's nulls and sum, and a sum that depends on the order."""
    import numpy as np
    import pyarrow as pa

    table = result if isinstance(result, pa.Table) else result.to_arrow()
    row = [table.num_rows]
    for position, column in enumerate(table.columns):
        numbers = np.concatenate([np.zeros(0), *map(numbers_of, column.chunks)])
        row += [column.null_count, float(numbers.sum())]
        if position == ordered_by:
            row.append(float((numbers * (np.arange(len(numbers)) % 1009)).sum()))
    return [tuple(row)]
