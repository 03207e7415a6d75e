"""Where programs written before Spark 3.4 import the exceptions from."""

from firesteel.errors.exceptions.captured import *  # noqa: F403
