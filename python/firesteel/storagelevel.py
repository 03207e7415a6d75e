"""Where cached data may be kept."""

from typing import ClassVar

__all__ = ["StorageLevel"]


class StorageLevel:
    """The argument of ``persist``. The usual levels are attributes of this class."""

    NONE: ClassVar["StorageLevel"]
    DISK_ONLY: ClassVar["StorageLevel"]
    DISK_ONLY_2: ClassVar["StorageLevel"]
    DISK_ONLY_3: ClassVar["StorageLevel"]
    MEMORY_ONLY: ClassVar["StorageLevel"]
    MEMORY_ONLY_2: ClassVar["StorageLevel"]
    MEMORY_AND_DISK: ClassVar["StorageLevel"]
    MEMORY_AND_DISK_2: ClassVar["StorageLevel"]
    MEMORY_AND_DISK_DESER: ClassVar["StorageLevel"]
    OFF_HEAP: ClassVar["StorageLevel"]

    def __init__(
        self,
        useDisk: bool,
        useMemory: bool,
        useOffHeap: bool,
        deserialized: bool,
        replication: int = 1,
    ) -> None:
        self.useDisk = useDisk
        self.useMemory = useMemory
        self.useOffHeap = useOffHeap
        self.deserialized = deserialized
        self.replication = replication

    def _arguments(self) -> tuple[bool, bool, bool, bool, int]:
        return self.useDisk, self.useMemory, self.useOffHeap, self.deserialized, self.replication

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StorageLevel) and self._arguments() == other._arguments()

    def __hash__(self) -> int:
        return hash(self._arguments())

    def __repr__(self) -> str:
        return f"StorageLevel{self._arguments()}"

    def __str__(self) -> str:
        places = {"Disk": self.useDisk, "Memory": self.useMemory, "OffHeap": self.useOffHeap}
        form = "Deserialized" if self.deserialized else "Serialized"
        used = [place for place, wanted in places.items() if wanted]
        return " ".join([*used, form, f"{self.replication}x Replicated"])


def _level(*, disk: bool = False, memory: bool = False, copies: int = 1) -> StorageLevel:
    return StorageLevel(disk, memory, useOffHeap=False, deserialized=False, replication=copies)


StorageLevel.NONE = _level()
StorageLevel.DISK_ONLY = _level(disk=True)
StorageLevel.DISK_ONLY_2 = _level(disk=True, copies=2)
StorageLevel.DISK_ONLY_3 = _level(disk=True, copies=3)
StorageLevel.MEMORY_ONLY = _level(memory=True)
StorageLevel.MEMORY_ONLY_2 = _level(memory=True, copies=2)
StorageLevel.MEMORY_AND_DISK = _level(disk=True, memory=True)
StorageLevel.MEMORY_AND_DISK_2 = _level(disk=True, memory=True, copies=2)
StorageLevel.MEMORY_AND_DISK_DESER = StorageLevel(True, True, useOffHeap=False, deserialized=True)
StorageLevel.OFF_HEAP = StorageLevel(True, True, useOffHeap=True, deserialized=False)
