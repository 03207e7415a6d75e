"""The encryption functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = ["aes_decrypt", "aes_encrypt", "hmac", "try_aes_decrypt"]


def aes_decrypt(
    input: ColumnOrName,
    key: ColumnOrName,
    mode: ColumnOrName | None = None,
    padding: ColumnOrName | None = None,
    aad: ColumnOrName | None = None,
) -> Column:
    """The bytes that `aes_encrypt` encrypted.

    In SQL, `aes_decrypt(aes_encrypt('Hi', '0123456789abcdef'), '0123456789abcdef')` gives `Hi`.
    """
    return call(
        "aes_decrypt",
        column_expression(input),
        column_expression(key),
        value_expression("GCM") if mode is None else column_expression(mode),
        value_expression("DEFAULT") if padding is None else column_expression(padding),
        value_expression("") if aad is None else column_expression(aad),
    )


def aes_encrypt(
    input: ColumnOrName,
    key: ColumnOrName,
    mode: ColumnOrName | None = None,
    padding: ColumnOrName | None = None,
    iv: ColumnOrName | None = None,
    aad: ColumnOrName | None = None,
) -> Column:
    """Some bytes encrypted by AES in the mode GCM, CBC or ECB, after their vector if any.

    In SQL, `length(aes_encrypt('Hi', '0123456789abcdef'))` gives `30`.
    """
    return call(
        "aes_encrypt",
        column_expression(input),
        column_expression(key),
        value_expression("GCM") if mode is None else column_expression(mode),
        value_expression("DEFAULT") if padding is None else column_expression(padding),
        value_expression("") if iv is None else column_expression(iv),
        value_expression("") if aad is None else column_expression(aad),
    )


def hmac(key: ColumnOrName, message: ColumnOrName, algorithm: ColumnOrName | None = None) -> Column:
    """The keyed hash of a message, by SHA-256 or another SHA or MD5.

    In SQL, `hex(hmac('Jefe', 'what do ya want for nothing?', 'MD5'))` gives
    `750C783E6AB0B503EAA86E310A5DB738`.
    """
    return call(
        "hmac",
        column_expression(key),
        column_expression(message),
        *optional(algorithm=(column_expression, algorithm)),
    )


def try_aes_decrypt(
    input: ColumnOrName,
    key: ColumnOrName,
    mode: ColumnOrName | None = None,
    padding: ColumnOrName | None = None,
    aad: ColumnOrName | None = None,
) -> Column:
    """As `aes_decrypt`, but null where that fails.

    In SQL, `try_aes_decrypt('Hi', '0123456789abcdef')` gives `NULL`.
    """
    return call(
        "try_aes_decrypt",
        column_expression(input),
        column_expression(key),
        value_expression("GCM") if mode is None else column_expression(mode),
        value_expression("DEFAULT") if padding is None else column_expression(padding),
        value_expression("") if aad is None else column_expression(aad),
    )
