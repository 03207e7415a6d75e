"""`RuntimeConfig`: a session's settings, as `spark.conf`."""

from __future__ import annotations

from firesteel._native import Session
from firesteel.errors import IllegalArgumentException
from firesteel.sql.arguments import NO_VALUE, checked, option_text

__all__ = ["RuntimeConfig"]


class RuntimeConfig:
    """Reads and changes a session's settings. Every value is kept as a string."""

    def __init__(self, engine: Session) -> None:
        self._engine = engine

    def set(self, key: str, value: str | int | bool | None) -> None:
        """Changes a setting. A value whose effect on results is not implemented is refused."""
        if value is None:
            raise IllegalArgumentException(f"The value of {key} cannot be None.")
        self._engine.set(checked("key", key, str), option_text(value))

    def get(self, key: str, default: object = NO_VALUE) -> str | None:
        """The value that was set, or else `default`, or else Spark's default."""
        checked("key", key, str)
        if default is NO_VALUE:
            return self._engine.get(key)
        fallback = None if default is None else checked("default", default, str)
        value = self._engine.get_if_set(key)
        return fallback if value is None else value

    @property
    def getAll(self) -> dict[str, str]:
        """The settings that were given a value."""
        return self._engine.get_all()

    def unset(self, key: str) -> None:
        """Gives a setting its default again."""
        self._engine.unset(checked("key", key, str))

    def isModifiable(self, key: str) -> bool:
        """Whether this is a known setting that a running session can change."""
        return self._engine.is_modifiable(checked("key", key, str))
