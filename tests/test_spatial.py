"""Geometries and geographies in Python and in files."""

import pytest

from firesteel.errors import AnalysisException, PySparkException
from firesteel.sql import Geography, Geometry
from firesteel.sql import functions as F
from firesteel.sql import types as T

POINT = bytes.fromhex("0101000000000000000000F03F0000000000000040")
ROWS = [(Geometry(POINT, 3857), [Geography(POINT, 4326), None]), (None, None)]
SCHEMA = "g geometry(3857), h array<geography(4326)>"


def test_types_survive_json():
    for kind in (T.GeometryType(0), T.GeometryType("ANY"), T.GeographyType(4326)):
        assert T._parse_datatype_json_string(kind.json()) == kind
    assert T.GeographyType(4326).jsonValue() == "geography(OGC:CRS84, SPHERICAL)"


def test_values_pass_through_arrow_pandas_udfs_and_parquet(spark, tmp_path):
    frame = spark.createDataFrame(ROWS, SCHEMA).coalesce(1)
    frame.write.parquet(str(tmp_path / "t"))
    for copy in (
        spark.createDataFrame(frame.toArrow()),
        frame.withColumn("g", F.udf(lambda g: g, T.GeometryType(3857))("g")),
        spark.read.parquet(str(tmp_path / "t")),
    ):
        assert (copy.dtypes, copy.collect()) == (frame.dtypes, ROWS)
    assert frame.toPandas()["g"].tolist() == [Geometry(POINT, 3857), None]


def test_tables_keep_the_types(spark):
    spark.createDataFrame(ROWS, SCHEMA).coalesce(1).write.saveAsTable("shapes")
    try:
        assert spark.table("shapes").collect() == ROWS
    finally:
        spark.sql("DROP TABLE shapes")


def test_a_value_must_suit_its_type(spark):
    with pytest.raises(PySparkException, match="GEO_ENCODER_SRID_MISMATCH_ERROR"):
        spark.createDataFrame([(Geometry(POINT, 0),)], "g geometry(3857)")
    with pytest.raises(PySparkException, match="WKB_PARSE_ERROR"):
        spark.createDataFrame([(Geometry(POINT[:-1], 0),)], "g geometry(0)")


def test_a_file_cannot_lose_the_srids(spark, tmp_path):
    frame = spark.createDataFrame([(Geometry(POINT, 0),)], "g geometry(any)")
    with pytest.raises(AnalysisException, match="UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"):
        frame.write.parquet(str(tmp_path / "t"))
