"""Writes a DataFrame to a Python data source: a task for each partition, then commit or abort."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from firesteel._tasks import loads
from firesteel.accumulators import Accumulator, AddingAccumulatorParam
from firesteel.errors import IllegalArgumentException, from_engine
from firesteel.sql.datasource.batch import (
    DataSourceArrowWriter,
    DataSourceWriter,
    WriterCommitMessage,
)
from firesteel.sql.datasource.failures import in_driver, wrong_class
from firesteel.sql.datasource.source import CaseInsensitiveDict
from firesteel.sql.interchange.rdds import rdd_of_frame

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from firesteel.sql.dataframe import DataFrame


def save(
    frame: DataFrame,
    pickled_class: bytes,
    path: str | None,
    mode: str,
    partition_by: Sequence[str],
    options: Mapping[str, str],
) -> None:
    """Writes with a new instance of the data source."""
    source = loads(pickled_class)
    overwrite = _overwrites(source.name(), mode)
    if partition_by:
        raise IllegalArgumentException("A Python data source cannot be written with partitionBy.")
    given = CaseInsensitiveDict(options if path is None else {**options, "path": path})
    with in_driver("initialize Python data source writer"):
        writer = source(options=given).writer(frame.schema, overwrite)
        if not isinstance(writer, DataSourceWriter):
            raise wrong_class("an instance of DataSourceWriter", writer)
    read = None
    if isinstance(writer, DataSourceArrowWriter):
        from firesteel.sql.mapping.encoded import operator_for, read_batches

        read = partial(read_batches, operator_for(frame, frame.schema))
    records = rdd_of_frame(frame, read)
    # An accumulator has the messages of the tasks that succeeded even if the job does not.
    finished = frame.sparkSession.sparkContext.accumulator([], AddingAccumulatorParam([]))

    def messages() -> list[WriterCommitMessage | None]:
        return list(map(dict(finished.value).get, range(records.getNumPartitions())))

    try:
        records.mapPartitionsWithIndex(partial(_write, writer, finished)).collect()
        with in_driver("commit or abort Python data source write"):
            writer.commit(messages())
    except BaseException:
        # As in Spark, the first failure is the one to report.
        with suppress(Exception):
            writer.abort(messages())
        raise


def _overwrites(source: str, mode: str) -> bool:
    refused = dict.fromkeys(["error", "errorifexists", "default"], "ErrorIfExists")
    refused["ignore"] = "Ignore"
    if mode.lower() in ("append", "overwrite"):
        return mode.lower() == "overwrite"
    message = f'The data source "{source}" can be written in the mode "append" or "overwrite"'
    if name := refused.get(mode.lower()):
        condition, parameters = "UNSUPPORTED_DATA_SOURCE_SAVE_MODE", {"source": source}
        parameters["createMode"] = f'"{name}"'
        raise from_engine("Analysis", condition, "0A000", f'{message}, not "{name}".', parameters)
    message = f'{message}, and there is no mode "{mode}".'
    raise from_engine("Analysis", "INVALID_SAVE_MODE", "42000", message, {"mode": f'"{mode}"'})


def _write(
    writer: DataSourceWriter, finished: Accumulator[Any], partition: int, records: Iterable[Any]
) -> list[None]:
    message = writer.write(iter(records))
    if not isinstance(message, WriterCommitMessage):
        raise wrong_class("'WriterCommitMessage' as the return type of the `write` method", message)
    finished.add([(partition, message)])
    return []
