"""The one exception class that needs `pickle`, which a program may never import."""

from pickle import PicklingError

from firesteel.errors.exceptions.base import PySparkException


class PySparkPicklingError(PySparkException, PicklingError):
    """A ``PicklingError`` with a condition."""
