"""Batches as `Row`s, and the rows that Python code yields as batches."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa

from firesteel import _native
from firesteel.sql.evaluation import coercion
from firesteel.sql.evaluation.arrow_columns import read_batch, write_batch
from firesteel.sql.evaluation.operator import Operator
from firesteel.sql.types import Row, StructType

_MOST_ROWS = 10_000


def rows_of(batch: pa.RecordBatch, schema: StructType) -> list[Row]:
    return _native.decode_rows(schema, write_batch(batch))


def chunks(rows: Iterable[Any]) -> Iterator[list[Any]]:
    """Lists of the rows. The first are short, so that a query with a limit can end early."""
    rows, size = iter(rows), 100
    while chunk := list(islice(rows, size)):
        yield chunk
        size = min(4 * size, _MOST_ROWS)


def are_tuples(rows: list[Any], length: int) -> bool:
    """Whether all are plain tuples of this length, which need no further look."""
    return set(map(type, rows)) == {tuple} and set(map(len, rows)) == {length}


def batch_of(
    rows: list[tuple[Any, ...]], operator: Operator, through_arrow: bool
) -> pa.RecordBatch:
    """Converts values as the results of a UDF are, with Arrow or without."""
    adapters = (
        partial(coercion.through_arrow, operator=operator, casts=False)
        if through_arrow
        else coercion.through_pickle
    )
    return read_batch(_native.encode_results(rows, operator.output, adapters))
