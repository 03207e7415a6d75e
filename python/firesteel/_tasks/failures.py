"""The ways in which a task can end badly, and the errors that its job then raises."""

import functools
import os
import re
import sys

import firesteel
from firesteel.errors import PySparkException, PythonException, SparkException, _py4j, from_engine

_PACKAGE = os.path.dirname(firesteel.__file__) + os.sep


class UserFailure(Exception):
    """The task's code raised. The argument is its traceback, as text."""


class WorkerLost(Exception):
    """The task's process ended. The argument says how."""


class Abandoned(BaseException):
    """Unwinds a task whose result is no longer wanted, past the user's `except Exception`."""


def describe(error: BaseException) -> str:
    """The traceback of an error, without our own frames where the user's code has any."""
    import traceback

    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link is not None:
        theirs = [frame for frame in link.stack if not frame.filename.startswith(_PACKAGE)]
        link.stack[:] = theirs or link.stack[-1:]
        link = link.__cause__ or link.__context__
    return "".join(report.format()).rstrip()


def with_source(report: str) -> str:
    """Adds the lines that a worker could not read, such as those of a notebook's cells."""
    import linecache

    def complete(frame: re.Match[str]) -> str:
        line = linecache.getline(frame[1], int(frame[2])).strip()
        return f"{frame[0]}    {line}\n" if line else frame[0]

    return re.sub(
        r'^  File "(.*)", line (\d+), in .*\n(?!    )', complete, report, flags=re.MULTILINE
    )


@functools.cache
def _failed_action(caught_as: type[Exception]) -> type[PythonException]:
    """A `PythonException` that is also the `Py4JJavaError` that PySpark's RDD actions raise."""
    extra = () if issubclass(SparkException, caught_as) else (caught_as,)
    members = {
        "__module__": PythonException.__module__,
        "__reduce__": lambda error: (
            python_exception,
            (*error.getMessageParameters().values(), False),
        ),
    }
    return type("PythonException", (PythonException, SparkException, *extra), members)


def python_exception(summary: str, traceback: str, in_query: bool) -> PythonException:
    """The error for a failure of user code, in a query or else in an RDD's action."""
    caught_as = sys.modules.get("py4j.protocol", _py4j).Py4JJavaError
    kind = PythonException if in_query else _failed_action(caught_as)
    parameters = {"msg": summary, "traceback": traceback}
    return kind(f"{summary}\n{traceback}", "PYTHON_EXCEPTION", parameters)


def job_failure(message: str, condition: str = "", sql_state: str = "") -> PySparkException:
    """The error for a job that ended through no exception in user code."""
    return from_engine("Spark", condition, sql_state, message, {})
