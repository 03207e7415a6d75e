"""What `DataFrameWriterV2.partitionedBy` takes besides columns.

As in Spark's own catalog, a table of files has buckets, and refuses the transforms of time.
"""

from __future__ import annotations

from firesteel.sql.arguments import wrong_type
from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = ["bucket", "days", "hours", "months", "years"]


def bucket(numBuckets: Column | int, col: ColumnOrName) -> Column:
    """Divides rows by the hash of a column."""
    if not isinstance(numBuckets, (Column, int)):
        raise wrong_type("numBuckets", "Column or int", numBuckets)
    return call("bucket", value_expression(numBuckets), column_expression(col))


def years(col: ColumnOrName) -> Column:
    """Divides rows by the year of a date or a timestamp."""
    return call("years", column_expression(col))


def months(col: ColumnOrName) -> Column:
    """Divides rows by the month of a date or a timestamp."""
    return call("months", column_expression(col))


def days(col: ColumnOrName) -> Column:
    """Divides rows by the day of a date or a timestamp."""
    return call("days", column_expression(col))


def hours(col: ColumnOrName) -> Column:
    """Divides rows by the hour of a timestamp."""
    return call("hours", column_expression(col))
