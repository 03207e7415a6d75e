"""An RDD as a DataFrame."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from firesteel.core.rdd.base import RDDBase, T_co

if TYPE_CHECKING:
    from firesteel.sql.dataframe import DataFrame


class Frames(RDDBase[T_co]):
    def toDF(self, schema: Any = None, sampleRatio: float | None = None) -> DataFrame:
        """See `SparkSession.createDataFrame`. It uses the active session, or starts one."""
        from firesteel.sql import SparkSession

        return SparkSession.builder.getOrCreate().createDataFrame(self, schema, sampleRatio)
