"""Sends a partition through another program."""

from __future__ import annotations

import os
import selectors
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from typing import IO, Any, cast

from firesteel.errors import PySparkRuntimeError

_CHUNK_BYTES = 1 << 16


def through_command(
    command: str, environment: dict[str, str], check: bool, records: Iterable[Any]
) -> Iterator[str]:
    words, pipe = shlex.split(command), subprocess.PIPE
    with subprocess.Popen(words, bufsize=0, stdin=pipe, stdout=pipe, env=environment) as child:
        try:
            pipes = cast("IO[bytes]", child.stdin), cast("IO[bytes]", child.stdout)
            yield from _lines(_exchange(*pipes, _chunks(records)))
        except BaseException:
            child.kill()
            raise
    if check and child.returncode:
        parameters = {"func_name": command, "error_code": str(child.returncode)}
        message = f"Pipe function `{command}` exited with error code {child.returncode}."
        raise PySparkRuntimeError(message, "PIPE_FUNCTION_EXITED", parameters)


def _chunks(records: Iterable[Any]) -> Iterator[bytearray]:
    chunk = bytearray()
    for record in records:
        chunk += str(record).rstrip("\n").encode() + b"\n"
        if len(chunk) >= _CHUNK_BYTES:
            yield chunk
            chunk = bytearray()
    yield chunk


def _exchange(into: IO[bytes], out_of: IO[bytes], chunks: Iterator[bytearray]) -> Iterator[bytes]:
    """Writes and reads on the task's own thread, so that earlier steps keep their TaskContext."""
    os.set_blocking(into.fileno(), False)
    unsent: bytearray | None = bytearray()
    with selectors.DefaultSelector() as selector:
        selector.register(into, selectors.EVENT_WRITE)
        selector.register(out_of, selectors.EVENT_READ)
        while selector.get_map():
            for ready, _ in selector.select():
                if ready.fileobj is out_of:
                    if output := os.read(ready.fd, _CHUNK_BYTES):
                        yield output
                    else:
                        selector.unregister(out_of)
                    continue
                unsent = unsent or next(chunks, None)
                if unsent is None or not _send(ready.fd, unsent):
                    selector.unregister(into)
                    into.close()


def _send(descriptor: int, unsent: bytearray) -> bool:
    """Removes what it writes. False if the program reads no more, as `head` does."""
    try:
        del unsent[: os.write(descriptor, unsent)]
    except BrokenPipeError:
        return False
    return True


def _lines(chunks: Iterable[bytes]) -> Iterator[str]:
    begun = bytearray()
    for chunk in chunks:
        whole, newline, rest = chunk.rpartition(b"\n")
        if newline:
            yield from (begun + whole).decode().split("\n")
            begun.clear()
        begun += rest
    if begun:
        yield begun.decode()
