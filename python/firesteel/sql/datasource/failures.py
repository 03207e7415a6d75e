"""The errors of a data source's code that runs in the driver."""

from collections.abc import Iterator
from contextlib import contextmanager

from firesteel._tasks.failures import describe
from firesteel.errors import PySparkAssertionError, from_engine


@contextmanager
def in_driver(action: str) -> Iterator[None]:
    """Reports an exception as Spark does, which runs such code in another process."""
    try:
        yield
    except Exception as error:
        traceback = describe(error)
        message, parameters = f"Failed to {action}: {traceback}", {"msg": traceback}
        condition = "PYTHON_DATA_SOURCE_ERROR"
        raise from_engine("Analysis", condition, "38000", message, parameters) from None


def wrong_class(expected: str, actual: object) -> PySparkAssertionError:
    parameters = {"expected": expected, "actual": f"'{type(actual).__name__}'"}
    return PySparkAssertionError(None, "DATA_SOURCE_TYPE_MISMATCH", parameters)
