"""The exception classes of ``py4j.protocol``, which programs catch around a job."""


class Py4JError(Exception):
    """The base of Py4J's errors."""


class Py4JJavaError(Py4JError):
    """A job failed."""


class Py4JNetworkError(Py4JError):
    """The JVM could not be reached. There is none, so this is never raised."""
