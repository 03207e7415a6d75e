"""Sharing NumPy memory with pandas 3, without either side seeing the other's edits.

pandas 3 copies a block of columns before it edits it, if the block knows of another reference to
its memory. A shared block is given one that lasts as long as the memory does. Its arrays are also
made read-only, since ``Series.array`` and NumPy itself would write without asking.

pandas has no public way to see its blocks, so this is the only module that looks inside a frame.
"""

import sys
import weakref
from typing import Any

import numpy as np
import pandas as pd

PANDAS_MAJOR = int(pd.__version__.partition(".")[0])
AVAILABLE = PANDAS_MAJOR == 3

SMALLEST_SHARED = 4096
"""A column of fewer bytes is copied, which is quicker than arranging to share it."""

_Array = np.ndarray[Any, Any]

# The arrays that nothing can write to any more, directly or through a view, by their ids.
_frozen: weakref.WeakValueDictionary[int, _Array] = weakref.WeakValueDictionary()


def freeze_columns(frame: pd.DataFrame) -> set[int]:
    """Freezes the NumPy columns that only ``frame`` can reach, and returns their positions."""
    positions = set()
    for block in _numpy_blocks(frame):
        if len(frame) * _array(block).itemsize < SMALLEST_SHARED:
            continue
        if id(_owner(_array(block))) not in _frozen:
            if not _is_private(block):
                continue
            _freeze(block)
        positions.update(block.mgr_locs.as_array.tolist())
    return positions


def protect_read_only_columns(frame: pd.DataFrame) -> None:
    """Lets pandas edit the columns of a new ``frame`` that are views of the engine's memory."""
    for block in _numpy_blocks(frame):
        if not _array(block).flags.writeable:
            _freeze(block)


def _numpy_blocks(frame: pd.DataFrame) -> list[Any]:
    """The blocks of plain numbers, timestamps and durations."""
    blocks = frame._mgr.blocks if AVAILABLE else ()
    return [
        block
        for block in blocks
        if isinstance(block.dtype, (np.dtype, pd.DatetimeTZDtype)) and block.dtype.kind in "ifmM"
    ]


def _array(block: Any) -> _Array:
    array: _Array = getattr(block.values, "_ndarray", block.values)
    return array


def _owner(array: _Array) -> _Array:
    """The array that every view of this memory keeps alive."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def _is_private(block: Any) -> bool:
    """Whether the only path to the block's memory is through the block.

    No variable here holds an array while it is counted, so two references are its one holder and
    the argument of ``getrefcount``.
    """
    if sys.getrefcount(block.values) != 2 or sys.getrefcount(_array(block)) != 2:
        return False
    if _array(block).flags.owndata:
        return True
    return (
        isinstance(_array(block).base, np.ndarray)
        and _owner(_array(block)) is _array(block).base
        and _owner(_array(block)).flags.owndata
        and sys.getrefcount(_array(block).base) == 2
    )


def _freeze(block: Any) -> None:
    array = _array(block)
    owner = _owner(array)
    array.flags.writeable = owner.flags.writeable = False
    block.refs.add_index_reference(owner)
    _frozen[id(owner)] = owner
