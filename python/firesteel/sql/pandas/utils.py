"""Checks that a program can make before it uses pandas or Arrow, under PySpark's path for them."""

import importlib

from firesteel.errors import PySparkImportError


def _require(module: str, package: str, minimum: str) -> None:
    parameters = {"package_name": package, "minimum_version": minimum}
    needed = f"{package} {minimum} or later is needed"
    try:
        version = importlib.import_module(module).__version__
    except ImportError as error:
        raise PySparkImportError(f"{needed}.", "PACKAGE_NOT_INSTALLED", parameters) from error
    if _release(version) < _release(minimum):
        parameters["current_version"] = version
        message = f"{needed}, and this is {version}."
        raise PySparkImportError(message, "UNSUPPORTED_PACKAGE_VERSION", parameters)


def _release(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]


def require_minimum_pandas_version() -> None:
    """Raises unless a pandas that PySpark supports is installed."""
    _require("pandas", "Pandas", "2.2.0")


def require_minimum_pyarrow_version() -> None:
    """Raises unless a pyarrow that PySpark supports is installed."""
    _require("pyarrow", "PyArrow", "18.0.0")
