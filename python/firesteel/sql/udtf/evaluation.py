"""Runs one call of a table function, in a task."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from firesteel._unimplemented import not_implemented
from firesteel.errors import PySparkRuntimeError
from firesteel.sql.types import ArrayType, DataType, MapType, StructType
from firesteel.sql.udtf.analysis import AnalyzeResult, mismatch, split_arguments

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    import pyarrow as pa

    from firesteel.sql.evaluation.operator import Operator

# PySpark's numbers for the ways in which a table function takes and gives values.
PLAIN_ROWS = 300
ARROW_ROWS = 301
ARROW_BATCHES = 302


class SkipRestOfInputTableException(Exception):
    """Raised by `eval` to say that it needs no more input. `terminate` is still called."""


def _error(condition: str, **parameters: object) -> PySparkRuntimeError:
    return PySparkRuntimeError(None, condition, {key: str(it) for key, it in parameters.items()})


class Layout(NamedTuple):
    """The input has the arguments, then either a table's keys or columns to repeat."""

    arguments: int
    table: int | None
    keys: int
    results: int
    """How many columns the function yields. The output has the repeated ones after them."""


@dataclass
class Evaluation:
    """Maps rows of arguments to the rows that the function yields."""

    name: str
    handler: type
    eval_type: int
    keywords: Sequence[str]
    analysis: AnalyzeResult | None
    layout: Layout

    def __call__(
        self, batches: Iterator[pa.RecordBatch], operator: Operator
    ) -> Iterator[pa.RecordBatch]:
        own = operator._replace(output=StructType(operator.output.fields[: self.layout.results]))
        for _, pieces in groupby(self._keyed(batches, operator), key=lambda piece: piece[0]):
            yield from self._run((batch for _, batch in pieces), own)

    def _keyed(
        self, batches: Iterator[pa.RecordBatch], operator: Operator
    ) -> Iterator[tuple[str, pa.RecordBatch]]:
        """Runs of rows with equal keys. The keys are given as text, in which NaN equals NaN."""
        from firesteel.sql.mapping.rows import rows_of

        if not self.layout.keys:
            yield from (("", batch) for batch in batches)
            return
        positions = range(self.layout.arguments, len(operator.input))
        schema = StructType([operator.input[position] for position in positions])
        for batch in batches:
            start = 0
            for key, run in groupby(map(repr, rows_of(batch.select(positions), schema))):
                length = sum(1 for _ in run)
                yield key, batch.slice(start, length)
                start += length

    def _run(
        self, batches: Iterator[pa.RecordBatch], operator: Operator
    ) -> Iterator[pa.RecordBatch]:
        """All that one instance yields. As in Spark, `terminate`'s rows go with the last input."""
        instance = self._instance()
        if reason := mismatch(instance.eval, self.layout.arguments, self.keywords):
            condition = "UDTF_EVAL_METHOD_ARGUMENTS_DO_NOT_MATCH_SIGNATURE"
            raise _error(condition, name=self.name, reason=reason)
        skipped = False

        def evaluated(batch: pa.RecordBatch) -> Iterator[Iterable[Any]]:
            for values in self._calls(batch, operator):
                yield _yielded(instance, "eval", *split_arguments(values, self.keywords))

        def until_skipped(results: Iterable[Any]) -> Iterator[Any]:
            nonlocal skipped
            try:
                yield from results
            except SkipRestOfInputTableException:
                skipped = True

        try:
            for batch in batches:
                yield from self._joined(batch, evaluated(batch), until_skipped, "eval", operator)
                if skipped:
                    break
            if hasattr(instance, "terminate"):
                last, results = batch.slice(len(batch) - 1), _yielded(instance, "terminate", (), {})
                yield from self._joined(last, [results], iter, "terminate", operator)
        finally:
            if hasattr(instance, "cleanup"):
                instance.cleanup()

    def _joined(
        self,
        batch: pa.RecordBatch,
        results: Iterable[Iterable[Any]],
        guarded: Callable[[Iterable[Any]], Iterable[Any]],
        method: str,
        operator: Operator,
    ) -> Iterator[pa.RecordBatch]:
        """The `results` of each row of `batch`, beside that row's repeated columns."""
        import pyarrow as pa

        convert = _of_tables if self.eval_type == ARROW_BATCHES else self._of_rows
        repeated = batch.columns[self.layout.arguments + self.layout.keys :]
        if not repeated:
            yield from convert(guarded(chain.from_iterable(results)), method, operator)
            return
        if self.eval_type == ARROW_BATCHES:
            raise not_implemented("An arrow_udtf in a lateral join")
        origins: list[int] = []

        def traced() -> Iterator[Any]:
            for origin, rows in enumerate(results):
                for row in rows:
                    origins.append(origin)
                    yield row

        for made in convert(guarded(traced()), method, operator):
            taken = pa.array(origins, pa.int32())
            origins.clear()
            columns = [*made.columns, *(column.take(taken) for column in repeated)]
            yield pa.record_batch(columns, [str(at) for at in range(len(columns))])

    def _instance(self) -> Any:
        """The constructor may take the result of `analyze`, and nothing else."""
        parameters = len(inspect.getfullargspec(self.handler).args[1:])
        if self.analysis is None and parameters:
            raise _error("UDTF_CONSTRUCTOR_INVALID_NO_ANALYZE_METHOD", name=self.name)
        if parameters > 1:
            raise _error("UDTF_CONSTRUCTOR_INVALID_IMPLEMENTS_ANALYZE_METHOD", name=self.name)
        try:
            return self.handler(copy.copy(self.analysis)) if parameters else self.handler()
        except Exception as error:
            raise _error("UDTF_EXEC_ERROR", method_name="__init__", error=error) from error

    def _calls(self, batch: pa.RecordBatch, operator: Operator) -> Iterable[list[Any]]:
        """The arguments of each call of `eval`."""
        import pyarrow as pa

        from firesteel.sql.mapping.rows import rows_of
        from firesteel.sql.mapping.tables import batch_in_zone

        count, table = self.layout.arguments, self.layout.table
        batch = batch.select(range(count))
        if self.eval_type != ARROW_BATCHES:
            return map(list, rows_of(batch, StructType(operator.input.fields[:count])))
        columns: list[Any] = batch_in_zone(batch, operator.time_zone).columns
        if table is not None:
            columns[table] = pa.RecordBatch.from_struct_array(columns[table])
        return [columns]

    def _of_rows(
        self, results: Iterable[Any], method: str, operator: Operator
    ) -> Iterator[pa.RecordBatch]:
        from firesteel.sql.mapping.rows import are_tuples, batch_of, chunks

        schema, through_arrow = operator.output, self.eval_type == ARROW_ROWS
        constrained = [
            at for at, field in enumerate(schema) if _refuses(field.dataType, field.nullable)
        ]
        for rows in chunks(results):
            if not are_tuples(rows, len(schema)):
                rows[:] = [_as_tuple(row, schema, through_arrow, method) for row in rows]
            for position in constrained:
                _check_nulls(rows, schema, position)
            try:
                batch = batch_of(rows, operator, through_arrow)
            except Exception as error:
                if not through_arrow:
                    raise
                condition, text = "UDTF_ARROW_DATA_CONVERSION_ERROR", schema.simpleString()
                raise _error(condition, schema=text, error=error) from error
            yield batch


def _yielded(
    instance: Any, method: str, positional: Sequence[Any], named: dict[str, Any]
) -> Iterable[Any]:
    try:
        results = getattr(instance, method)(*positional, **named)
    except SkipRestOfInputTableException:
        raise
    except Exception as error:
        raise _error("UDTF_EXEC_ERROR", method_name=method, error=error) from error
    if results is not None and not isinstance(results, Iterable):
        raise _error("UDTF_RETURN_NOT_ITERABLE", type=type(results).__name__, func=method)
    return () if results is None else results


def _as_tuple(row: Any, schema: StructType, through_arrow: bool, method: str) -> tuple[Any, ...]:
    if row is None:
        return (None,) * len(schema)
    if through_arrow and len(schema) == 1 and not isinstance(row, tuple):
        return (row,)
    is_listed = isinstance(row, (tuple, list))
    members = row if isinstance(row, dict) else getattr(row, "__dict__", None)
    if through_arrow and members is not None and not is_listed:
        return tuple(map(members.get, schema.names))
    if hasattr(row, "__len__") and len(row) != len(schema):
        counts = {"expected": len(schema), "actual": len(row)}
        raise _error("UDTF_RETURN_SCHEMA_MISMATCH", func=method, **counts)
    if is_listed or (through_arrow and hasattr(row, "__len__")):
        return tuple(row)
    if members is None:
        raise _error("UDTF_INVALID_OUTPUT_ROW_TYPE", type=type(row).__name__, func=method)
    return tuple(map(members.get, schema.names))


def _refuses(data_type: DataType, nullable: bool) -> bool:
    """Whether a value of this type has any place where None is not allowed."""
    match data_type:
        case ArrayType() if nullable:
            return _refuses(data_type.elementType, data_type.containsNull)
        case StructType() if nullable:
            return any(_refuses(field.dataType, field.nullable) for field in data_type)
    return isinstance(data_type, MapType) or not nullable


def _has_refused_none(value: Any, data_type: DataType, nullable: bool) -> bool:
    parts: Iterable[tuple[Any, DataType, bool]] = ()
    match data_type:
        case ArrayType() if isinstance(value, list):
            parts = ((item, data_type.elementType, data_type.containsNull) for item in value)
        case MapType() if isinstance(value, dict):
            parts = [(key, data_type.keyType, False) for key in value]
            parts += [
                (it, data_type.valueType, data_type.valueContainsNull) for it in value.values()
            ]
        case StructType() if isinstance(value, tuple):
            members = zip(value, data_type, strict=False)
            parts = ((member, field.dataType, field.nullable) for member, field in members)
    return not nullable if value is None else any(_has_refused_none(*part) for part in parts)


def _check_nulls(rows: list[tuple[Any, ...]], schema: StructType, position: int) -> None:
    field = schema[position]
    if any(_has_refused_none(row[position], field.dataType, field.nullable) for row in rows):
        problem = f"Column {position} of a returned row holds None where its type is not nullable."
        raise _error("UDTF_EXEC_ERROR", method_name="eval' or 'terminate", error=problem)


def _of_tables(results: Iterable[Any], method: str, operator: Operator) -> Iterator[pa.RecordBatch]:
    """Columns go by name, and are cast where that loses nothing."""
    import pyarrow as pa

    from firesteel.sql.evaluation.arrow_columns import conformed
    from firesteel.sql.mapping.mappers import check_columns
    from firesteel.sql.mapping.tables import arrow_schema

    schema = arrow_schema(operator.output)
    for result in results:
        if not isinstance(result, (pa.Table, pa.RecordBatch)):
            raise _error("UDTF_ARROW_TYPE_CONVERSION_ERROR")
        if result.num_columns != len(schema):
            counts = {"expected": len(schema), "actual": result.num_columns}
            raise _error("UDTF_RETURN_SCHEMA_MISMATCH", func=method, **counts)
        check_columns(result.schema.names, schema.names, by_name=True)
        columns = [conformed(result.column(field.name), field.type, field.name) for field in schema]
        yield pa.record_batch(columns, schema=schema)
