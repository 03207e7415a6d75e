"""Compares the rows of DataFrames."""

from __future__ import annotations

import math
import sys
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from firesteel.errors import PySparkAssertionError
from firesteel.sql import Column, DataFrame
from firesteel.sql.functions import regexp_replace
from firesteel.testing.schemas import assertSchemaEqual


def assertDataFrameEqual(
    actual: Any,
    expected: Any,
    checkRowOrder: bool = False,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    ignoreNullable: bool = True,
    ignoreColumnOrder: bool = False,
    ignoreColumnName: bool = False,
    ignoreColumnType: bool = False,
    maxErrors: int | None = None,
    showOnlyDiff: bool = False,
    includeDiffRows: bool = False,
) -> None:
    """Raises `DIFFERENT_SCHEMA` or `DIFFERENT_ROWS` unless the two hold the same rows.

    Each is a DataFrame, a pandas frame or a list of rows. Floats and decimals agree when they are
    within `atol + rtol * abs(expected)`. The message lists at most `maxErrors` differences, and
    with `includeDiffRows` the error's `data` has them as pairs of rows.
    """
    if actual is None and expected is None:
        return
    if _is_pandas(actual) or _is_pandas(expected):
        _compare_as_pandas(actual, expected, checkRowOrder, rtol, atol)
        return

    def comparable(name: str, side: object) -> DataFrame | list[Any]:
        if isinstance(side, list):
            return side
        if not isinstance(side, DataFrame):
            parameters = {
                "arg_name": name,
                "expected_type": "a DataFrame or a list of rows",
                "actual_type": type(side).__name__,
            }
            raise PySparkAssertionError(None, "INVALID_TYPE_DF_EQUALITY_ARG", parameters)
        frame, positions = side, range(len(side.columns))
        if ignoreColumnOrder:
            frame = frame.select(
                [frame[at] for at in sorted(positions, key=side.columns.__getitem__)]
            )
        if ignoreColumnName:
            frame = frame.toDF(*map(str, positions))
        if ignoreColumnType:
            frame = frame.select([_as_text(frame[at]).alias(frame.columns[at]) for at in positions])
        return frame

    sides = comparable("actual", actual), comparable("expected", expected)
    if isinstance(sides[0], DataFrame) and isinstance(sides[1], DataFrame):
        assertSchemaEqual(sides[0].schema, sides[1].schema, ignoreNullable)
    rows = [side.collect() if isinstance(side, DataFrame) else side for side in sides]
    if not checkRowOrder:
        rows = [sorted(side, key=_sort_key) for side in rows]

    lines, differences = [], []
    for left, right in zip_longest(*rows):
        if not _agree(left, right, rtol, atol):
            differences.append((left, right))
            lines += [f"- {left}", f"+ {right}"]
            if maxErrors is not None and len(differences) >= maxErrors:
                break
        elif not showOnlyDiff:
            lines.append(f"  {left}")
    if differences:
        parameters = {"error_msg": "\n".join(["The rows differ (- actual, + expected):", *lines])}
        data = differences if includeDiffRows else None
        raise PySparkAssertionError(None, "DIFFERENT_ROWS", parameters, data)


def _as_text(column: Column) -> Column:
    """A whole number has one spelling, whatever its type."""
    return regexp_replace(column.cast("string"), r"^(-?\d+)\.0+$", "$1")


def _sort_key(value: object) -> tuple[int, Any]:
    """Orders any values, and numbers by size, so that those that nearly agree are paired."""
    if isinstance(value, dict):
        return 0, sorted(map(_sort_key, value.items()))
    if isinstance(value, (tuple, list)):
        return 1, [*map(_sort_key, value)]
    if isinstance(value, (int, float, Decimal)) and not math.isnan(value):
        return 2, value
    return 3, repr(value)


def _agree(left: Any, right: Any, rtol: float, atol: float) -> bool:
    if isinstance(left, (tuple, list)) and isinstance(right, (tuple, list)):
        pairs = zip(left, right, strict=False)
        return len(left) == len(right) and all(_agree(a, b, rtol, atol) for a, b in pairs)
    if isinstance(left, dict) and isinstance(right, dict):
        same_keys = left.keys() == right.keys()
        return same_keys and all(_agree(left[key], right[key], rtol, atol) for key in left)
    if type(left) is not type(right) or not isinstance(left, (float, Decimal)):
        return bool(left == right)
    if not (math.isfinite(left) and math.isfinite(right)):
        return str(left) == str(right)
    return bool(abs(left - right) <= atol + rtol * abs(float(right)))


def _is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def _compare_as_pandas(actual: Any, expected: Any, ordered: bool, rtol: float, atol: float) -> None:
    import pandas

    frames = [own.toPandas() if isinstance(own, DataFrame) else own for own in (actual, expected)]
    if not ordered:
        frames = [own.sort_values(list(own.columns), ignore_index=True) for own in frames]
    try:
        pandas.testing.assert_frame_equal(*frames, check_dtype=False, rtol=rtol, atol=atol)
    except AssertionError as error:
        raise PySparkAssertionError(str(error), "DIFFERENT_PANDAS_DATAFRAME", {}) from None
