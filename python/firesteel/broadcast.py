"""The import path that `firesteel.core.broadcast` has in older programs."""

from firesteel.core.broadcast import Broadcast

__all__ = ["Broadcast"]
