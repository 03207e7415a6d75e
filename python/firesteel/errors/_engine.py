"""Turns the engine's errors into PySpark's exceptions."""

import functools
import sys

from firesteel.errors import _py4j
from firesteel.errors._context import QueryContext
from firesteel.errors.exceptions import base

_CLASSES: dict[str, type[base.PySparkException]] = {
    "Analysis": base.AnalysisException,
    "Arithmetic": base.ArithmeticException,
    "ArrayIndexOutOfBounds": base.ArrayIndexOutOfBoundsException,
    "DateTime": base.DateTimeException,
    "IllegalArgument": base.IllegalArgumentException,
    "NoSuchElement": base.SparkNoSuchElementException,
    "NumberFormat": base.NumberFormatException,
    "Parse": base.ParseException,
    "Runtime": base.SparkRuntimeException,
    "UnsupportedOperation": base.UnsupportedOperationException,
    "Upgrade": base.SparkUpgradeException,
}


class SparkException(base.PySparkException, _py4j.Py4JJavaError):
    """A failed job, which PySpark reports as a ``Py4JJavaError``."""

    @property
    def java_exception(self) -> "SparkException":
        """Where Py4J keeps the error that has ``getMessage`` and ``getCondition``."""
        return self

    @property
    def errmsg(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[object, ...]:
        # The class may have been made at run time, so pickle could not find it by name.
        details = self.getCondition(), self.getSqlState(), str(self), self.getMessageParameters()
        return from_engine, ("Spark", *details)


@functools.cache
def _job_failure(caught_as: type[Exception]) -> type[SparkException]:
    if issubclass(SparkException, caught_as):
        return SparkException
    return type("SparkException", (SparkException, caught_as), {})


def from_engine(
    class_name: str,
    condition: str,
    sql_state: str,
    message: str,
    parameters: dict[str, str],
    place: tuple[str, int, int] | None = None,
) -> base.PySparkException:
    """The exception for an engine error. ``class_name`` is a variant of Rust's ``ErrorClass``."""
    # Where the program imported the real Py4J, that is the class that it will catch.
    protocol = sys.modules.get("py4j.protocol", _py4j)
    kind = _CLASSES.get(class_name) or _job_failure(protocol.Py4JJavaError)
    error = kind(message.removeprefix(f"[{condition}] "), condition, dict(parameters))
    error._sql_state = sql_state
    error._contexts = [QueryContext(*place)] if place else []
    return error
