"""The values of variant columns."""

from typing import Any


class VariantVal:
    """A semi-structured value, in Spark's binary encoding."""

    def __init__(self, value: bytes, metadata: bytes) -> None:
        self.value = value
        self.metadata = metadata

    @classmethod
    def parseJson(cls, json_str: str) -> "VariantVal":
        """The variant that a JSON document describes."""
        from firesteel._native import variant_from_json

        return cls(*variant_from_json(json_str))

    def toPython(self) -> Any:
        """The value as dicts, lists and scalars."""
        from firesteel._native import variant_to_python

        return variant_to_python(self.value, self.metadata)

    def toJson(self, zone_id: str = "UTC") -> str:
        """The value as JSON, with its instants in the given time zone."""
        return _json(self.toPython(), zone_id)

    def __str__(self) -> str:
        return self.toJson()

    def __repr__(self) -> str:
        return f"VariantVal({self.value!r}, {self.metadata!r})"


def _json(value: Any, zone_id: str) -> str:
    """PySpark spells numbers, text and times as Python does, and not as `to_json` does."""
    import base64
    import datetime
    import decimal
    import json
    import zoneinfo

    def spell(value: Any) -> str:
        match value:
            case dict():
                members = (f"{json.dumps(name)}:{spell(item)}" for name, item in value.items())
                return "{" + ",".join(members) + "}"
            case list():
                return "[" + ",".join(map(spell, value)) + "]"
            case None | bool() | str():
                return json.dumps(value)
            case int() | float() | decimal.Decimal():
                return str(value)
            case bytes():
                return f'"{base64.b64encode(value).decode()}"'
            case datetime.datetime() if value.tzinfo:
                return f'"{value.astimezone(zoneinfo.ZoneInfo(zone_id))}"'
        return f'"{value}"'

    return spell(value)
