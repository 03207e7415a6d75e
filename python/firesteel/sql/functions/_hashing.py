"""The hashing functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = ["crc32", "hash", "md5", "sha", "sha1", "sha2", "xxhash64"]


def crc32(col: ColumnOrName) -> Column:
    """The CRC-32 checksum of some bytes.

    In SQL, `crc32('a')` gives `3904355907`.
    """
    return call("crc32", column_expression(col))


def hash(*cols: ColumnOrName) -> Column:
    """The 32-bit Murmur3 hash of some values, by which Spark partitions rows.

    In SQL, `hash(1)` gives `-559580957`.
    """
    return call("hash", *map(column_expression, cols))


def md5(col: ColumnOrName) -> Column:
    """The MD5 digest of some bytes, in hexadecimal.

    In SQL, `md5('a')` gives `0cc175b9c0f1b6a831c399e269772661`.
    """
    return call("md5", column_expression(col))


def sha(col: ColumnOrName) -> Column:
    """The SHA-1 digest of some bytes, in hexadecimal.

    In SQL, `sha1('abc')` gives `a9993e364706816aba3e25717850c26c9cd0d89d`.
    """
    return call("sha", column_expression(col))


def sha1(col: ColumnOrName) -> Column:
    """The SHA-1 digest of some bytes, in hexadecimal.

    In SQL, `sha1('abc')` gives `a9993e364706816aba3e25717850c26c9cd0d89d`.
    """
    return call("sha1", column_expression(col))


def sha2(col: ColumnOrName, numBits: int) -> Column:
    """The SHA-2 digest of some bytes with 224, 256, 384 or 512 bits, in hexadecimal.

    In SQL, `left(sha2('a', 256), 16)` gives `ca978112ca1bbdca`.
    """
    return call("sha2", column_expression(col), value_expression(numBits))


def xxhash64(*cols: ColumnOrName) -> Column:
    """The 64-bit xxHash of some values.

    In SQL, `xxhash64(1)` gives `-6698625589789238999`.
    """
    return call("xxhash64", *map(column_expression, cols))
