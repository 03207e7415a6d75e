"""Settings gathered before a session starts."""

from collections.abc import Iterable
from typing import Self

__all__ = ["SparkConf"]

launch_settings: dict[str, str] = {}
"""What the ``firesteel`` command was given. A program's own settings override these."""


class SparkConf:
    """Settings for ``SparkSession.builder.config(conf=...)``. Setters return the same object."""

    def __init__(self, loadDefaults: bool = True) -> None:
        self._settings = dict(launch_settings) if loadDefaults else {}

    def set(self, key: str, value: object) -> Self:
        self._settings[key] = str(value)
        return self

    def setIfMissing(self, key: str, value: object) -> Self:
        return self if self.contains(key) else self.set(key, value)

    def setAll(self, pairs: Iterable[tuple[str, object]]) -> Self:
        self._settings.update((key, str(value)) for key, value in pairs)
        return self

    def setMaster(self, value: str) -> Self:
        return self.set("spark.master", value)

    def setAppName(self, value: str) -> Self:
        return self.set("spark.app.name", value)

    def setSparkHome(self, value: str) -> Self:
        return self.set("spark.home", value)

    def setExecutorEnv(
        self,
        key: str | None = None,
        value: str | None = None,
        pairs: Iterable[tuple[str, str]] | None = None,
    ) -> Self:
        """Records one environment variable, or several as ``pairs``."""
        if (key is None) == (pairs is None):
            from firesteel.errors import PySparkRuntimeError

            raise PySparkRuntimeError(errorClass="KEY_VALUE_PAIR_REQUIRED", messageParameters={})
        variables = [(key, value)] if pairs is None else pairs
        return self.setAll((f"spark.executorEnv.{name}", text) for name, text in variables)

    def get(self, key: str, defaultValue: str | None = None) -> str | None:
        return self._settings.get(key, defaultValue)

    def getAll(self) -> list[tuple[str, str]]:
        return list(self._settings.items())

    def contains(self, key: str) -> bool:
        return key in self._settings

    def toDebugString(self) -> str:
        """One ``key=value`` line for each setting."""
        return "\n".join(map("=".join, self._settings.items()))
