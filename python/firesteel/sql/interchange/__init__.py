"""Data in and out: Python rows, pandas, NumPy and Arrow.

pandas, NumPy and pyarrow are imported only by the calls that are given or return their objects.
"""

from __future__ import annotations

import sys

from firesteel import _native
from firesteel.errors import PySparkTypeError
from firesteel.sql.types import DataType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    import pandas as pd
    import pyarrow as pa

_FEW_ROWS = 1000
"""A result this short is handed over in one piece, however many partitions it came from."""


def _is_a(data: object, module: str, class_name: str) -> bool:
    """An object cannot come from a library that nothing has imported."""
    return isinstance(data, getattr(sys.modules.get(module), class_name, ()))


def _uses_arrow(session: _native.Session) -> bool:
    """Whether pandas frames get the types that PySpark gives them through Arrow."""
    return session.get("spark.sql.execution.arrow.pyspark.enabled").strip().lower() == "true"


def is_rdd(data: object) -> bool:
    return _is_a(data, "firesteel.core.rdd", "RDD")


def create_frame(
    session: _native.Session,
    data: Any,
    schema: DataType | str | Sequence[str] | None,
    samplingRatio: float | None,
    verifySchema: bool,
) -> _native.Frame:
    """``createDataFrame``. As in PySpark, ``samplingRatio`` has no effect on local data."""
    names: list[str] = []
    if isinstance(schema, str):
        schema = _native.parse_ddl(schema)
    elif isinstance(schema, (list, tuple)):
        names, schema = list(schema), None
    if not (schema is None or isinstance(schema, DataType)):
        expected = {"expected_type": "list, None or StructType", "arg_type": type(schema).__name__}
        raise PySparkTypeError(None, "NOT_EXPECTED_TYPE", {"arg_name": "schema", **expected})

    if isinstance(data, list):
        return _native.frame_from_rows(session, data, schema, names, verifySchema)
    if is_rdd(data):
        from firesteel.sql.interchange.rdds import frame_of_rdd

        return frame_of_rdd(session, data, schema, names, samplingRatio, verifySchema)
    if _is_a(data, "pandas", "DataFrame"):
        from firesteel.sql.interchange.from_pandas import frame_from_pandas

        return frame_from_pandas(session, data, schema, names, verifySchema, _uses_arrow(session))
    if _is_a(data, "numpy", "ndarray"):
        from firesteel.sql.interchange.from_arrow import frame_from_numpy

        return frame_from_numpy(session, data, schema, names)
    # A Series has a stream too, but of values: PySpark takes it as any other iterable.
    if hasattr(data, "__arrow_c_stream__") and not _is_a(data, "pandas", "Series"):
        from firesteel.sql.interchange.from_arrow import frame_from_stream

        return frame_from_stream(session, data, schema, names)
    return _native.frame_from_rows(session, list(data), schema, names, verifySchema)


collect = _native.collect_rows


def to_pandas(session: _native.Session, frame: _native.Frame) -> pd.DataFrame:
    from firesteel.sql.interchange.into_pandas import pandas_frame

    return pandas_frame(frame, _uses_arrow(session))


def to_arrow(frame: _native.Frame) -> pa.Table:
    import pyarrow as pa

    table = pa.table(_native.arrow_table(frame, views=False))
    return table.combine_chunks() if table.num_rows <= _FEW_ROWS else table


def arrow_c_stream(frame: _native.Frame, requested_schema: object | None) -> object:
    return _native.arrow_table(frame, views=True).__arrow_c_stream__(requested_schema)
