"""PySpark's tree of exception classes."""

import warnings

from firesteel.errors._conditions import SQL_STATES, describe
from firesteel.errors._context import QueryContext


class PySparkException(Exception):
    """An error with a condition: Spark's stable name for what went wrong."""

    def __init__(
        self,
        message: str | None = None,
        errorClass: str | None = None,
        messageParameters: dict[str, str] | None = None,
        contexts: list[QueryContext] | None = None,
    ) -> None:
        # No call to `super`: the next class may be Py4J's, which wants a Java object.
        if message is None:
            message = describe(errorClass, messageParameters or {})
        self._message = message
        self._condition = errorClass
        self._parameters = messageParameters
        self._contexts = contexts or []
        self._sql_state = SQL_STATES.get(errorClass or "")

    def getCondition(self) -> str | None:
        """The name of the condition, such as ``DIVIDE_BY_ZERO``."""
        return self._condition

    def getErrorClass(self) -> str | None:
        """The name that :meth:`getCondition` had before Spark 4."""
        warnings.warn("getErrorClass is deprecated: use getCondition.", FutureWarning, stacklevel=2)
        return self._condition

    def getSqlState(self) -> str | None:
        """The five-character SQLSTATE, if the condition has one."""
        return self._sql_state

    def getMessageParameters(self) -> dict[str, str] | None:
        """The values that the message mentions, by name."""
        return self._parameters

    def getQueryContext(self) -> list[QueryContext]:
        """Where in its SQL text the error is. One that rows cause has no place."""
        return self._contexts

    def getMessage(self) -> str:
        """The message, after the condition in brackets."""
        return f"[{self._condition}] {self._message}" if self._condition else self._message

    def __str__(self) -> str:
        return self.getMessage()


class AnalysisException(PySparkException):
    """A query names something that does not exist, or its types do not fit."""


class ParseException(AnalysisException):
    """SQL text is not well formed."""


class TempTableAlreadyExistsException(AnalysisException):
    """A temporary view of that name exists."""


class IllegalArgumentException(PySparkException):
    """An argument has a value that is not allowed."""


class NumberFormatException(IllegalArgumentException):
    """A string is not a number."""


class ArithmeticException(PySparkException):
    """A calculation overflowed or divided by zero."""


class ArrayIndexOutOfBoundsException(PySparkException):
    """An array has no such position."""


class DateTimeException(PySparkException):
    """A date or a time is not valid."""


class PickleException(PySparkException):
    """A pickled value could not be read."""


class PythonException(PySparkException):
    """Python code failed inside a job."""


class QueryExecutionException(PySparkException):
    """A query failed as it ran."""


class SessionNotSameException(PySparkException):
    """DataFrames of different sessions were combined."""


class SparkNoSuchElementException(PySparkException):
    """A key or a setting does not exist."""


class SparkRuntimeException(PySparkException):
    """A value made a running query fail."""


class SparkUpgradeException(PySparkException):
    """Releases of Spark disagree about the result."""


class StreamingQueryException(PySparkException):
    """A streaming query failed."""


class UnknownException(PySparkException):
    """A failure that fits no other class."""


class UnsupportedOperationException(PySparkException):
    """Spark does not allow this, or firesteel does not implement it."""


class PySparkAssertionError(PySparkException, AssertionError):
    """An ``AssertionError`` with a condition and, as `data`, any rows that it is about."""

    def __init__(
        self,
        message: str | None = None,
        errorClass: str | None = None,
        messageParameters: dict[str, str] | None = None,
        data: object = None,
    ) -> None:
        super().__init__(message, errorClass, messageParameters)
        self.data = data


class PySparkAttributeError(PySparkException, AttributeError):
    """An ``AttributeError`` with a condition."""


class PySparkImportError(PySparkException, ImportError):
    """An ``ImportError`` with a condition."""


class PySparkIndexError(PySparkException, IndexError):
    """An ``IndexError`` with a condition."""


class PySparkKeyError(PySparkException, KeyError):
    """A ``KeyError`` with a condition."""


class PySparkNotImplementedError(PySparkException, NotImplementedError):
    """A ``NotImplementedError`` with a condition."""


class PySparkRuntimeError(PySparkException, RuntimeError):
    """A ``RuntimeError`` with a condition."""


class PySparkTypeError(PySparkException, TypeError):
    """A ``TypeError`` with a condition."""


class PySparkValueError(PySparkException, ValueError):
    """A ``ValueError`` with a condition."""
