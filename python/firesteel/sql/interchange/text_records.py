"""`spark.read.json`, `csv` and `xml` of strings that are in an RDD or a DataFrame."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from firesteel import _native
from firesteel._unimplemented import not_implemented
from firesteel.sql.types import StructType

#: Control characters other than white space, of which one is to end each record.
_SEPARATORS = [*range(0x1E, 0x0D, -1), *range(0x08, -1, -1)]
_CORRUPT_SETTING = "spark.sql.columnNameOfCorruptRecord"


def parse_records(
    session: _native.Session,
    records: Iterable[Any],
    format: str,
    schema: StructType | str | None,
    options: dict[str, str],
    scratch: str,
) -> _native.Frame:
    """Parses them now, with the reader of files. A record may hold line breaks."""
    texts = [text if isinstance(text, bytes) else str(text).encode() for text in records]
    if format == "csv" and options.get("header", "").lower() == "true":
        # Each of the files that the strings came from may have brought its header.
        header = next(filter(bytes.strip, texts), b"")
        texts = [header, *(text for text in texts if text != header)]
    if format == "xml":
        # Each string is a row, whatever its element is named.
        options = {"rowtag": "ROW"} | options
    whole = b"".join(texts)
    separator = next((code for code in _SEPARATORS if code not in whole), None)
    if separator is None:
        raise not_implemented("Parsing strings that hold every control character")
    options = options | {"linesep": chr(separator), "multiline": "false", "encoding": "UTF-8"}
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        path = Path(folder, "records")
        path.write_bytes(bytes([separator]).join(texts))
        parsed = session.read(format, [str(path)], schema, options)
        corrupt = options.get("columnnameofcorruptrecord") or session.get(_CORRUPT_SETTING)
        if parsed.names() != [corrupt]:
            return _held(session, parsed)
        # The reader of files refuses to give that column alone.
        other = f"{corrupt}_"
        both = parsed.schema().add(other, "string")
        return _held(session, session.read(format, [str(path)], both, options)).drop([other], [])


def _held(session: _native.Session, frame: _native.Frame) -> _native.Frame:
    return _native.frame_from_arrow(session, _native.arrow_table(frame, views=True), frame.schema())
