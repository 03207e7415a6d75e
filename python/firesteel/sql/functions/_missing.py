"""The functions that PySpark has and firesteel lacks."""

from firesteel._unimplemented import refusal

_NAMES = "java_method reflect timestamp_nanos try_reflect unix_nanos"


def refusals(defined: dict[str, object]) -> dict[str, object]:
    """For each name that is not `defined`, a function that raises an error naming it."""
    return {name: refusal(f"functions.{name}") for name in _NAMES.split() if name not in defined}
