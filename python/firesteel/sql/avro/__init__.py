"""Avro messages in columns: see `functions`."""

__all__ = ["functions"]
