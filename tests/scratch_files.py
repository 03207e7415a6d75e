"""Finds this process's files that have no name, through Linux's list of descriptors."""

import contextlib
from pathlib import Path

import pytest


def open_files(folder):
    """The status of each file in `folder` that is open."""
    descriptors, found = Path("/proc/self/fd"), []
    if not descriptors.exists():
        pytest.skip("needs /proc")
    for link in descriptors.iterdir():
        with contextlib.suppress(FileNotFoundError):
            if link.readlink().parent == folder:
                found.append(link.stat())
    return found
