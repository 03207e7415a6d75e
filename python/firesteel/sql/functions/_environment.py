"""The environment functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression
from firesteel.sql.functions._arguments import optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "assert_true",
    "monotonically_increasing_id",
    "raise_error",
    "spark_partition_id",
    "typeof",
]


def assert_true(col: ColumnOrName, errMsg: Column | str | None = None) -> Column:
    """Null if a condition is true, and otherwise fails the query.

    In SQL, `assert_true(1 < 2)` gives `NULL`.
    """
    return call("assert_true", column_expression(col), *optional(errMsg=(value_expression, errMsg)))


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
