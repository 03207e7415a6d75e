"""Saving an RDD as a folder with a file for each partition: all of it, or nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from firesteel import _native
from firesteel.core import pickle_files
from firesteel.core.rdd.base import RDDBase, T_co


def _write_text(codec: str, folder: Path, index: int, records: Iterable[Any]) -> list[None]:
    _native.write_part(folder, index, codec, records, b"\n")
    return []


def _write_pickles(batch_size: int, folder: Path, index: int, records: Iterable[Any]) -> list[None]:
    _native.write_part(folder, index, "none", pickle_files.encode(records, batch_size), b"")
    return []


class Saving(RDDBase[T_co]):
    def saveAsTextFile(
        self, path: str | os.PathLike[str], compressionCodecClass: str | None = None
    ) -> None:
        """Writes each record as a line, into a folder that must not exist.

        The codec is named as Hadoop's class, such as `org.apache.hadoop.io.compress.GzipCodec`.
        """
        codec = compressionCodecClass or "none"
        self._save(path, codec, partial(_write_text, codec))

    def saveAsPickleFile(self, path: str | os.PathLike[str], batchSize: int = 10) -> None:
        """Writes the records for `pickleFile`, ours or Spark's, pickled `batchSize` at a time."""
        self._save(path, "none", partial(_write_pickles, batchSize if batchSize > 0 else 1024))

    def _save(self, path: str | os.PathLike[str], codec: str, write: Callable[..., Any]) -> None:
        with closing(_native.OutputFolder(os.fspath(path), codec)) as folder:
            self.mapPartitionsWithIndex(partial(write, folder.staged))._run()
            folder.commit()
