"""User-defined functions, and their registration for SQL as `spark.udf`."""

from __future__ import annotations

from firesteel import _native
from firesteel._unimplemented import lacks
from firesteel.errors import PySparkNotImplementedError, PySparkTypeError
from firesteel.sql.arguments import checked, wrong_type
from firesteel.sql.column import Column, column_expression
from firesteel.sql.evaluation import conventions
from firesteel.sql.types import DataType, StringType, StructType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firesteel.sql.column import ColumnOrName
    from firesteel.sql.session import SparkSession

__all__ = ["UDFRegistration", "UserDefinedFunction"]

_KINDS = {
    **dict.fromkeys(conventions.ROWS, "row"),
    **dict.fromkeys(conventions.SCALARS, "batch"),
    **dict.fromkeys(conventions.SCALAR_ITERATORS, "iterator"),
    **dict.fromkeys(conventions.AGGREGATES, "aggregate"),
}


class UserDefinedFunction:
    """A Python function of columns. It is pickled, with what it refers to, at its first call."""

    def __init__(
        self,
        func: Callable[..., Any],
        returnType: DataType | str = StringType(),  # noqa: B008
        name: str | None = None,
        evalType: int = conventions.ROW,
        deterministic: bool = True,
    ) -> None:
        if not callable(func):
            raise wrong_type("func", "callable", func)
        if not isinstance(returnType, (DataType, str)):
            raise wrong_type("returnType", "DataType or str", returnType)
        self.func = func
        self.evalType = checked("evalType", evalType, int)
        self.deterministic = deterministic
        self._returnType = returnType
        self._name: str = name or getattr(func, "__name__", None) or type(func).__name__
        self._pickled: _native.Udf | None = None

    @property
    def returnType(self) -> DataType:
        if isinstance(self._returnType, str):
            self._returnType = DataType.fromDDL(self._returnType)
        is_struct = isinstance(self._returnType, StructType)
        if self.evalType == conventions.PANDAS_GROUPED_MAP and not is_struct:
            details = {"eval_type": "GROUPED_MAP", "return_type": str(self._returnType)}
            raise PySparkTypeError(None, "INVALID_RETURN_TYPE_FOR_PANDAS_UDF", details)
        if self.evalType == conventions.PANDAS_AGGREGATE and is_struct:
            feature = {"feature": "A struct as the result of a grouped aggregate pandas UDF"}
            raise PySparkNotImplementedError(None, "NOT_IMPLEMENTED", feature)
        return self._returnType

    def _for_engine(self) -> _native.Udf:
        if self.evalType not in _KINDS:
            kinds = {"eval_type": "a row, scalar, iterator or aggregate UDF"}
            raise PySparkTypeError(None, "INVALID_UDF_EVAL_TYPE", kinds)
        if self._pickled is None:
            from firesteel._tasks import Closure

            code, kind = Closure(self.func).bytes, _KINDS[self.evalType]
            self._pickled = _native.Udf(
                self._name, code, self.returnType, kind, self.evalType, self.deterministic
            )
        return self._pickled

    def __call__(self, *args: ColumnOrName, **kwargs: ColumnOrName) -> Column:
        keywords = [(name, column_expression(value)) for name, value in kwargs.items()]
        return Column(self._for_engine().call(list(map(column_expression, args)), keywords))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_pickled": None}

    def asNondeterministic(self) -> UserDefinedFunction:
        """Makes each later call run once for each row as written, never merged or moved."""
        self.deterministic, self._pickled = False, None
        return self

    def _wrapped(self) -> Any:
        """A function that has the user's name and documentation, and this object's attributes."""

        def wrapper(*args: ColumnOrName, **kwargs: ColumnOrName) -> Column:
            return self(*args, **kwargs)

        wrapper.__name__ = self._name
        wrapper.__qualname__ = getattr(self.func, "__qualname__", self._name)
        wrapper.__module__ = getattr(self.func, "__module__", None) or type(self.func).__module__
        wrapper.__doc__ = self.func.__doc__
        vars(wrapper).update(
            func=self.func,
            returnType=self.returnType,
            evalType=self.evalType,
            deterministic=self.deterministic,
            asNondeterministic=lambda: self.asNondeterministic()._wrapped(),
            __wrapped__=self.func,
            _unwrapped=self,
        )
        return wrapper


@lacks("registerJavaFunction registerJavaUDAF")
class UDFRegistration:
    """Gives Python functions names that a session's SQL can call."""

    def __init__(self, sparkSession: SparkSession) -> None:
        self.sparkSession = sparkSession

    def register(self, name: str, f: Any, returnType: DataType | str | None = None) -> Any:
        """Registers a UDF, or a plain function of rows that gives `returnType` or else strings."""
        if not hasattr(f, "asNondeterministic"):
            udf = UserDefinedFunction(f, StringType() if returnType is None else returnType, name)
        elif returnType is None:
            udf = UserDefinedFunction(f.func, f.returnType, name, f.evalType, f.deterministic)
        else:
            details = {"arg_name": "f", "return_type": str(returnType)}
            raise PySparkTypeError(None, "CANNOT_SPECIFY_RETURN_TYPE_FOR_UDF", details)
        self.sparkSession._engine.register_udf(udf._for_engine())
        return udf._wrapped()
