"""The serializers that programs pass to `SparkContext`. Records are pickled whichever it is."""

import marshal
from typing import Any

from firesteel import _tasks

__all__ = ["CPickleSerializer", "CloudPickleSerializer", "MarshalSerializer", "PickleSerializer"]


class CloudPickleSerializer:
    """Pickles nearly any object, with the functions and classes that cannot be imported."""

    def dumps(self, obj: object) -> bytes:
        return _tasks.dumps(obj)

    def loads(self, obj: bytes) -> Any:
        return _tasks.loads(obj)


CPickleSerializer = PickleSerializer = CloudPickleSerializer


class MarshalSerializer:
    """Serializes values of the built-in types."""

    def dumps(self, obj: Any) -> bytes:
        return marshal.dumps(obj)

    def loads(self, obj: bytes) -> Any:
        return marshal.loads(obj)
