"""A table function in the driver: its definition, its calls and its registration."""

from __future__ import annotations

import inspect
import pickle
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from firesteel import _native
from firesteel._native import Expression
from firesteel.errors import PySparkAttributeError, PySparkTypeError
from firesteel.errors.exceptions.pickling import PySparkPicklingError
from firesteel.sql.column import column_expression
from firesteel.sql.dataframe import DataFrame
from firesteel.sql.session import SparkSession
from firesteel.sql.table_arg import TableArg
from firesteel.sql.types import DataType, StructType
from firesteel.sql.udtf.analysis import AnalyzeArgument, AnalyzeResult, SelectedColumn, analyze
from firesteel.sql.udtf.evaluation import ARROW_BATCHES, ARROW_ROWS, PLAIN_ROWS, Evaluation, Layout

if TYPE_CHECKING:
    from collections.abc import Sequence

    from firesteel.sql.column import ColumnOrName

    _Argument = ColumnOrName | DataFrame | TableArg
    _Arrangement = tuple[bool, list[Expression], list[Expression]]


def _arrangement(asked: AnalyzeResult) -> _Arrangement:
    keys = [Expression.parse(key.name) for key in asked.partitionBy]
    order = [
        Expression.parse(key.name).ordered(
            not key.ascending,
            key.ascending if key.overrideNullsFirst is None else key.overrideNullsFirst,
        )
        for key in asked.orderBy
    ]
    return asked.withSinglePartition, keys, order


def _selected(column: SelectedColumn) -> Expression:
    expression = Expression.parse(column.name)
    return expression.alias(column.alias, None) if column.alias else expression


def _argument(value: _Argument) -> Expression:
    if isinstance(value, DataFrame):
        value = value.asTable()
    return value._expression() if isinstance(value, TableArg) else column_expression(value)


@dataclass
class _Definition:
    """What the engine keeps of a table function. It calls `bind` for each call in a query."""

    name: str
    handler: type
    schema: StructType | None
    eval_type: int

    def pickled(self) -> tuple[str, bytes]:
        return self._pickle(self)

    def bind(
        self,
        arguments: Sequence[tuple[DataType, bool, Any]],
        keywords: Sequence[str],
        table: int | None,
        keys: int,
    ) -> tuple[tuple[str, bytes], StructType, _Arrangement, list[Expression]]:
        """The call's function and columns, and what it asks of the argument at `table`.

        An argument is a type, whether it is constant, and a value.
        """
        result = None
        if self.schema is None:
            known = [
                AnalyzeArgument(kind, value, at == table, fixed)
                for at, (kind, fixed, value) in enumerate(arguments)
            ]
            asked = result = analyze(self.name, self.handler, known, keywords)
        else:
            asked = AnalyzeResult(self.schema)
        layout = Layout(len(arguments), table, keys or len(asked.partitionBy), len(asked.schema))
        evaluation = Evaluation(self.name, self.handler, self.eval_type, keywords, result, layout)
        selected = list(map(_selected, asked.select))
        return self._pickle(evaluation), asked.schema, _arrangement(asked), selected

    def _pickle(self, value: object) -> tuple[str, bytes]:
        from firesteel._tasks import Closure

        try:
            return self.name, Closure(value).bytes
        except pickle.PicklingError as error:
            parameters = {"name": self.name, "message": str(error)}
            raise PySparkPicklingError(None, "UDTF_SERIALIZATION_ERROR", parameters) from None


class UserDefinedTableFunction:
    """A class whose `eval` yields rows. Make one with `udtf` or `arrow_udtf`."""

    def __init__(
        self,
        func: type,
        returnType: StructType | str | None,
        name: str | None = None,
        evalType: int = PLAIN_ROWS,
        deterministic: bool = False,
    ) -> None:
        _check_handler(func, returnType, evalType)
        self.func = func
        self.evalType = evalType
        self.deterministic = deterministic
        self._name = name or func.__name__
        self._declared = returnType
        self._pickled: tuple[str, bytes] | None = None

    @property
    def returnType(self) -> StructType | None:
        """The columns, unless `analyze` decides them."""
        declared = self._declared
        parsed = _native.parse_ddl(declared) if isinstance(declared, str) else declared
        if parsed is None or isinstance(parsed, StructType):
            return parsed
        parameters = {"name": self._name, "return_type": str(parsed)}
        raise PySparkTypeError(None, "UDTF_RETURN_TYPE_MISMATCH", parameters)

    def __call__(self, *args: _Argument, **kwargs: _Argument) -> DataFrame:
        """The rows that the function yields for these arguments."""
        session = SparkSession.builder.getOrCreate()
        arguments = [_argument(argument) for argument in args]
        arguments += [_argument(value).named(name) for name, value in kwargs.items()]
        frame = _native.call_table_function(session._engine, self._definition(), arguments)
        return DataFrame(frame, session)

    def asDeterministic(self) -> UserDefinedTableFunction:
        """Declares that the same arguments always give the same rows."""
        self.deterministic, self._pickled = True, None
        return self

    def _definition(self) -> tuple[str, bytes]:
        """As in PySpark, the class is captured when it is first used."""
        if self._pickled is None:
            definition = _Definition(self._name, self.func, self.returnType, self.evalType)
            self._pickled = definition.pickled()
        return self._pickled


def _check_handler(handler: object, return_type: object, eval_type: int) -> None:
    if not isinstance(handler, type):
        raise PySparkTypeError(None, "INVALID_UDTF_HANDLER_TYPE", {"type": type(handler).__name__})
    analysis = inspect.getattr_static(handler, "analyze", None)
    if not hasattr(handler, "eval"):
        condition = "INVALID_UDTF_NO_EVAL"
    elif return_type is None and not isinstance(analysis, staticmethod):
        condition = "INVALID_UDTF_RETURN_TYPE"
    elif return_type is not None and analysis is not None:
        condition = "INVALID_UDTF_BOTH_RETURN_TYPE_AND_ANALYZE"
    elif eval_type == ARROW_BATCHES and analysis is not None:
        condition = "INVALID_ARROW_UDTF_WITH_ANALYZE"
    else:
        return
    raise PySparkAttributeError(None, condition, {"name": handler.__name__})


def of_rows(
    cls: type, *, returnType: StructType | str | None, useArrow: bool | None
) -> UserDefinedTableFunction:
    """What `udtf` makes of a class."""
    if useArrow is None:
        session = SparkSession.getActiveSession()
        setting = session and session.conf.get("spark.sql.execution.pythonUDTF.arrow.enabled")
        useArrow = str(setting).lower() == "true"
    return UserDefinedTableFunction(cls, returnType, None, ARROW_ROWS if useArrow else PLAIN_ROWS)


def of_batches(cls: type, *, returnType: StructType | str | None) -> UserDefinedTableFunction:
    """What `arrow_udtf` makes of a class."""
    return UserDefinedTableFunction(cls, returnType, None, ARROW_BATCHES)


class UDTFRegistration:
    """`spark.udtf`"""

    def __init__(self, sparkSession: SparkSession) -> None:
        self.sparkSession = sparkSession

    def register(self, name: str, f: UserDefinedTableFunction) -> UserDefinedTableFunction:
        """Lets this session's SQL call `f` in a FROM clause, and gives `f` under that name."""
        if not isinstance(f, UserDefinedTableFunction):
            raise PySparkTypeError(None, "CANNOT_REGISTER_UDTF", {"name": name})
        named = UserDefinedTableFunction(f.func, f.returnType, name, f.evalType, f.deterministic)
        _native.register_table_function(self.sparkSession._engine, named._definition())
        return named
