"""The files that an application hands to its tasks, in a temporary folder of its own."""

from __future__ import annotations

import contextlib
import fcntl
import filecmp
import glob
import importlib
import os
import shutil
import sys
import tempfile
import threading
import weakref

import firesteel
from firesteel._unimplemented import not_implemented
from firesteel.errors import IllegalArgumentException, from_engine

__all__ = ["SparkFiles"]

_PACKAGES = (".zip", ".egg", ".jar", ".whl")
_PREFIX = "firesteel-"
_LOCK = "application.lock"
"""A file in the folder, which is locked for as long as its application lives."""


class SparkFiles:
    """Finds the files that were added to the context, from the driver or from a task."""

    _worker_root: str | None = None

    @classmethod
    def get(cls, filename: str) -> str:
        """The absolute path of the file that was added under this name."""
        return os.path.abspath(os.path.join(cls.getRootDirectory(), filename))

    @classmethod
    def getRootDirectory(cls) -> str:
        """The folder that holds the added files."""
        if cls._worker_root:
            return cls._worker_root
        context = firesteel.SparkContext._active
        if context is None:
            raise RuntimeError("SparkFiles needs a running SparkContext.")
        return context._files.root


def local_path(location: str) -> str:
    """The absolute path that a path or a `file:` URI names."""
    scheme, colon, rest = location.partition(":/")
    if colon and scheme in ("file", "local"):
        from urllib.parse import unquote

        return "/" + unquote(rest).lstrip("/")
    if colon and scheme.isalnum():
        raise not_implemented(f"Reaching files by `{scheme}:`")
    return os.path.abspath(location)


def _make_folder(parent: str) -> tuple[str, int]:
    """A new private folder, and the descriptor of its lock."""
    os.makedirs(parent, exist_ok=True)
    folder = os.path.abspath(tempfile.mkdtemp("", _PREFIX, parent))
    lock, path = tempfile.mkstemp(dir=folder)
    # It gets its name only once it is locked, and so never on a file system without locks.
    with contextlib.suppress(OSError):
        fcntl.flock(lock, fcntl.LOCK_EX)
        os.rename(path, os.path.join(folder, _LOCK))
    return folder, lock


def _remove_abandoned(parent: str) -> None:
    """Removes the folders of this user's applications that were killed."""
    for path in glob.glob(os.path.join(glob.escape(parent), f"{_PREFIX}*", _LOCK)):
        folder = os.path.dirname(path)
        with contextlib.suppress(OSError):
            if os.lstat(folder).st_uid == os.getuid():
                with open(path, "rb+") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)


def _remove(folder: str, lock: int, process: int) -> None:
    if process == os.getpid():
        shutil.rmtree(folder, ignore_errors=True)
        os.close(lock)


class ApplicationFiles:
    """The folder is made when it is first needed, and removed when the application ends.

    If that is killed, the next application that makes a folder in the same place removes it.
    """

    def __init__(self, parent: str | None) -> None:
        self.files: dict[str, str] = {}
        self.archives: dict[str, str] = {}
        """The paths that were added, by the names that tasks know them by."""
        self.released_broadcasts: list[str] = []
        self._parent = parent
        self._folder: str | None = None
        self._import_roots: list[str] = []
        self._lock = threading.RLock()

    def subfolder(self, name: str) -> str:
        """A folder for temporary files of one kind."""
        with self._lock:
            if self._folder is None:
                parent = self._parent or tempfile.gettempdir()
                _remove_abandoned(parent)
                self._folder, lock = _make_folder(parent)
                self._remove = weakref.finalize(self, _remove, self._folder, lock, os.getpid())
        folder = os.path.join(self._folder, name)
        os.makedirs(folder, exist_ok=True)
        return folder

    @property
    def root(self) -> str:
        return self.subfolder("files")

    @property
    def count(self) -> int:
        return len(self.files) + len(self.archives)

    def _is_new(self, name: str, path: str) -> bool:
        if not os.path.exists(path):
            message = f"FileNotFoundException: File file:{path} does not exist"
            raise from_engine("Spark", "", "", message, {})
        known = self.files.get(name) or self.archives.get(name)
        if known in (None, path):
            return known is None
        if os.path.isfile(copy := os.path.join(self.root, name)) and filecmp.cmp(path, copy, False):
            return False
        raise IllegalArgumentException(f"The name {name} is taken by {known}, so {path} cannot be.")

    def add_file(self, location: str, recursive: bool = False) -> str:
        """Copies a file or a folder, unless it was added before. Gives the copy's path."""
        path = local_path(location)
        name = os.path.basename(path.rstrip("/"))
        if os.path.isdir(path) and not recursive:
            message = f"{path} is a folder. Pass recursive=True to add it."
            raise from_engine("Spark", "UNSUPPORTED_ADD_FILE.DIRECTORY", "0A000", message, {})
        copy = os.path.join(self.root, name)
        with self._lock:
            if self._is_new(name, path):
                (shutil.copytree if os.path.isdir(path) else shutil.copy)(path, copy)
                self.files[name] = path
        return copy

    def add_python_file(self, location: str) -> None:
        """Adds a module or an archive of them, and puts it on the import path."""
        copy = self.add_file(location)
        root = copy if copy.lower().endswith(_PACKAGES) else self.root
        if root not in self._import_roots:
            self._import_roots.append(root)
            sys.path.insert(1, root)
        importlib.invalidate_caches()

    def add_archive(self, location: str) -> None:
        """Unpacks an archive into a folder of its name, or of the name after a `#`."""
        location, _, alias = location.partition("#")
        path = local_path(location)
        name = os.path.basename(alias or path)
        with self._lock:
            if self._is_new(name, path):
                target = os.path.join(self.root, name)
                if path.lower().endswith(_PACKAGES):
                    shutil.unpack_archive(path, target, "zip")
                else:
                    shutil.unpack_archive(path, target, filter="data")
                self.archives[name] = path

    def close(self) -> None:
        """Removes the folder, and takes it off the import path."""
        sys.path[:] = [entry for entry in sys.path if entry not in self._import_roots]
        if self._folder:
            self._remove()
            if broadcast := sys.modules.get("firesteel.core.broadcast"):
                broadcast.drop_copies(None)
