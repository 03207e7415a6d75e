"""The environment functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "assert_true",
    "current_catalog",
    "current_database",
    "current_path",
    "current_schema",
    "current_user",
    "input_file_block_length",
    "input_file_block_start",
    "input_file_name",
    "monotonically_increasing_id",
    "raise_error",
    "session_user",
    "spark_partition_id",
    "typeof",
    "user",
    "version",
]


def assert_true(col: ColumnOrName, errMsg: Column | str | None = None) -> Column:
    """Null if a condition is true, and otherwise fails the query.

    In SQL, `assert_true(1 < 2)` gives `NULL`.
    """
    return call("assert_true", column_expression(col), *optional(errMsg=(value_expression, errMsg)))


def current_catalog() -> Column:
    """The name of the session's one catalog.

    In SQL, `current_catalog()` gives `spark_catalog`.
    """
    return call("current_catalog")


def current_database() -> Column:
    """The name of the current database.

    In SQL, `current_schema()` gives `default`.
    """
    return call("current_database")


def current_path() -> Column:
    """The schemas in which a function's name is looked up, in order.

    In SQL, `current_path()` gives `system.builtin,system.session,spark_catalog.default`.
    """
    return call("current_path")


def current_schema() -> Column:
    """The name of the current database.

    In SQL, `current_schema()` gives `default`.
    """
    return call("current_schema")


def current_user() -> Column:
    """The name of the user that the process runs as.

    In SQL, `current_user() = user()` gives `true`.
    """
    return call("current_user")


def input_file_block_length() -> Column:
    """The length in bytes of the split that a row was read from, or -1.

    In SQL, `input_file_block_length()` gives `-1`.
    """
    return call("input_file_block_length")


def input_file_block_start() -> Column:
    """The offset in its file of the split that a row was read from, or -1.

    In SQL, `input_file_block_start()` gives `-1`.
    """
    return call("input_file_block_start")


def input_file_name() -> Column:
    """The URI of the file that a row was read from, or an empty string.

    In SQL, `length(input_file_name())` gives `0`.
    """
    return call("input_file_name")


def monotonically_increasing_id() -> Column:
    """A unique, rising number: the row's partition times 2^33, plus its position there.

    In SQL, `monotonically_increasing_id()` gives `0`.
    """
    return call("monotonically_increasing_id")


def raise_error(errMsg: Column | str) -> Column:
    """Fails the query with a message.

    In SQL, `if(true, 1, raise_error('never'))` gives `1`.
    """
    return call("raise_error", value_expression(errMsg))


def session_user() -> Column:
    """The name of the user that the process runs as.

    In SQL, `current_user() = user()` gives `true`.
    """
    return call("session_user")


def spark_partition_id() -> Column:
    """The number of the partition that a row is in.

    In SQL, `spark_partition_id()` gives `0`.
    """
    return call("spark_partition_id")


def typeof(col: ColumnOrName) -> Column:
    """The name of a value's type.

    In SQL, `typeof(array(1L))` gives `array<bigint>`.
    """
    return call("typeof", column_expression(col))


def user() -> Column:
    """The name of the user that the process runs as.

    In SQL, `current_user() = user()` gives `true`.
    """
    return call("user")


def version() -> Column:
    """The release of Spark that firesteel follows, and then its own.

    In SQL, `left(version(), 15)` gives `4.3.0 firesteel`.
    """
    return call("version")
