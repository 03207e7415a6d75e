"""The names that PySpark's tracebacks show for the engine's errors."""

from firesteel.errors import *  # noqa: F403
from firesteel.errors import PySparkException

CapturedException = PySparkException
