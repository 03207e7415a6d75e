"""User-defined types."""

import json
import sys
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from firesteel.errors import AnalysisException, PySparkValueError
from firesteel.sql import functions as F
from firesteel.sql import types as T


class PointType(T.UserDefinedType):
    @classmethod
    def sqlType(cls):
        return T.StructType().add("tag", "string", False).add("at", T.ArrayType(T.DoubleType()))

    @classmethod
    def module(cls):
        return __name__

    def serialize(self, obj):
        return "point", [obj.x, obj.y]

    def deserialize(self, datum):
        return Point(*datum.at)


@dataclass(frozen=True)
class Point:
    __UDT__ = PointType()
    x: float
    y: float


POINTS = [Point(3.0, 4.0), None, Point(1.0, 2.0), Point(3.0, 4.0)]


@pytest.fixture
def points(spark):
    return spark.createDataFrame([(point,) for point in POINTS], ["p"])


def values(frame):
    return [row[0] for row in frame.collect()]


def test_the_type_is_inferred_and_survives_json(points):
    assert points.dtypes == [("p", "udt")]
    assert "p: pythonuserdefined" in points.schema.treeString()
    assert T.StructType.fromJson(json.loads(points.schema.json()))["p"].dataType == PointType()


def test_values_pass_through_rows_pandas_arrow_and_rdds(spark, points):
    assert values(points) == points.toPandas()["p"].tolist() == POINTS
    for data in (points.toPandas(), points.toArrow(), points.rdd):
        assert values(spark.createDataFrame(data, points.schema)) == POINTS


def test_a_value_of_another_class_is_refused(spark, points):
    with pytest.raises(PySparkValueError, match="FIELD_TYPE_MISMATCH"):
        spark.createDataFrame([("point",)], points.schema)


def test_operators_treat_it_as_its_storage(points):
    counts = points.groupBy("p").count().orderBy("p").collect()
    assert counts == [(None, 1), (Point(1.0, 2.0), 1), (Point(3.0, 4.0), 2)]
    assert points.join(points.distinct(), "p").count() == 3
    assert points.union(points).where(F.col("p") == F.col("p")).count() == 6
    shown = points.select(F.col("p").cast("string"), F.unwrap_udt("p").at, F.to_json(F.array("p")))
    assert shown.first() == ("{point, [3.0, 4.0]}", [3.0, 4.0], '[{"tag":"point","at":[3.0,4.0]}]')
    with pytest.raises(AnalysisException, match="INVALID_EXTRACT_BASE_FIELD_TYPE"):
        points.select(F.col("p").at)


def test_udfs_take_and_give_values(points):
    def swap(point):
        return point and Point(point.y, point.x)

    def swap_all(series: pd.Series) -> pd.Series:
        return series.map(swap, na_action="ignore")

    udfs = [F.udf(swap, PointType(), useArrow=arrow) for arrow in (False, True)]
    for udf in (*udfs, F.pandas_udf(swap_all, PointType())):
        assert values(points.select(udf("p"))) == list(map(swap, POINTS))


@pytest.mark.parametrize("kind", ["parquet", "json"])
def test_files_hold_nested_values(spark, points, tmp_path, kind):
    nested = points.select("p", F.array(F.struct("p")).alias("a")).coalesce(1)
    nested.write.format(kind).save(str(tmp_path / "t"))
    schema = nested.schema if kind == "json" else None
    assert spark.read.load(str(tmp_path / "t"), kind, schema).collect() == nested.collect()


def test_tables_and_from_json_keep_the_type(spark, points):
    parsed = points.select(F.from_json(F.to_json(F.struct("p")), points.schema).p.alias("p"))
    parsed.coalesce(1).write.saveAsTable("points")
    try:
        assert values(spark.table("points")) == POINTS
    finally:
        spark.sql("DROP TABLE points")


def test_a_file_cannot_make_a_module_load(spark, tmp_path, monkeypatch):
    (tmp_path / "named_by_file.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    kind = {"type": "udt", "pyClass": "named_by_file.A", "serializedClass": "x", "sqlType": "long"}
    schema = json.dumps({"type": "struct", "fields": [{"name": "a", "type": kind}]})
    table = pa.table({"a": [7]}, metadata={"org.apache.spark.sql.parquet.row.metadata": schema})
    pq.write_table(table, tmp_path / "t.parquet")
    read = spark.read.parquet(str(tmp_path / "t.parquet"))
    assert read.schema["a"].dataType.jsonValue() == kind
    assert values(read.select(F.unwrap_udt("a"))) == [7]
    with pytest.raises(PySparkValueError, match="is not loaded"):
        read.collect()
    assert "named_by_file" not in sys.modules
