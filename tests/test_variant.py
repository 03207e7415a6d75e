"""Variants in Python, in Arrow and pandas, in UDFs and in files."""

import datetime
import json
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from firesteel.errors import AnalysisException, PySparkException
from firesteel.sql import VariantVal
from firesteel.sql import functions as F
from firesteel.sql import types as T

DOCUMENTS = [{"b": [1, "x", None], "a": {"c": True}}, 7, None]


@pytest.fixture
def variants(spark):
    rows = [(VariantVal.parseJson(json.dumps(document)),) for document in DOCUMENTS]
    return spark.createDataFrame([*rows, (None,)], ["v"])


def unpacked(values):
    return ["missing" if value is None else value.toPython() for value in values]


def holds_the_documents(frame):
    return unpacked(row[0] for row in frame.collect()) == [*DOCUMENTS, "missing"]


def texts(frame, column="v"):
    return [row[0] for row in frame.select(F.to_json(column)).collect()]


def test_the_bytes_and_the_text_are_sparks():
    variant = VariantVal.parseJson('{"b":1.50,"a":[1e2,300,"é"]}')
    assert variant.metadata == b"\x01\x02\x00\x01\x02ba"
    assert variant.value == (
        b"\x02\x02\x01\x00\x06\x00\x1b \x02\x96\x00\x00\x00\x03\x03\x00\t\x0c\x0f"
        b"\x1c\x00\x00\x00\x00\x00\x00Y@\x10,\x01\t\xc3\xa9"
    )
    assert str(variant) == '{"a":[100.0,300,"\\u00e9"],"b":1.50}'
    assert variant.toPython() == {"a": [100.0, 300, "é"], "b": Decimal("1.50")}


def test_an_instant_prints_in_the_given_zone(spark):
    variant = spark.sql("SELECT timestamp'2020-01-01 01:02:03.5'::variant").first()[0]
    assert variant.toPython() == datetime.datetime(2020, 1, 1, 1, 2, 3, 500000, datetime.UTC)
    assert variant.toJson("Asia/Tokyo") == '"2020-01-01 10:02:03.500000+09:00"'


def test_malformed_bytes_are_reported(spark):
    broken = VariantVal(b"\x03\x05", b"\x01\x00\x00")
    frame = spark.createDataFrame([(broken,)], "v variant")
    assert frame.select(F.is_valid_variant("v")).first()[0] is False
    for read in (broken.toPython, frame.show, lambda: texts(frame)):
        with pytest.raises(PySparkException, match="MALFORMED_VARIANT"):
            read()


def test_a_part_keeps_no_names_of_the_whole(spark):
    whole = F.parse_json(F.lit('{"secret": 1, "a": {"b": 2}}'))
    parts = spark.range(1).select(
        F.variant_get(whole, "$.a", "variant"), F.variant_delete(whole, "$.secret")
    )
    assert all(b"secret" not in part.metadata for part in parts.first())


def test_variants_pass_through_rows_arrow_pandas_and_rdds(spark, variants):
    assert variants.schema["v"].dataType == T.VariantType()
    assert holds_the_documents(variants)
    for data in (variants.toArrow(), variants.toPandas(), variants.rdd):
        assert holds_the_documents(spark.createDataFrame(data))
    arrays = variants.select(F.array("v").alias("a"))
    assert holds_the_documents(spark.createDataFrame(arrays.toPandas()).selectExpr("a[0]"))


def test_udfs_take_and_give_variants(variants):
    def through_pandas(series: pd.Series) -> pd.Series:
        return series.map(lambda v: VariantVal.parseJson(v.toJson()), na_action="ignore")

    for arrow in (False, True):
        copy = F.udf(lambda v: v and VariantVal.parseJson(str(v)), "variant", useArrow=arrow)
        assert holds_the_documents(variants.select(copy("v")))
    assert holds_the_documents(variants.select(F.pandas_udf(through_pandas, "variant")("v")))
    assert holds_the_documents(variants.mapInArrow(lambda batches: batches, "v variant"))


def test_parquet_holds_variants_at_any_depth(spark, variants, tmp_path):
    nested = F.struct(F.create_map(F.lit("k"), F.array("v")).alias("m")).alias("s")
    variants.select("v", nested).coalesce(1).write.parquet(str(tmp_path / "t"))
    read = spark.read.parquet(str(tmp_path / "t"))
    assert read.dtypes == [("v", "variant"), ("s", "struct<m:map<string,array<variant>>>")]
    assert holds_the_documents(read)
    assert holds_the_documents(read.selectExpr("s.m.k[0]"))
    assert str(pq.ParquetFile(next(tmp_path.glob("t/*.parquet"))).schema).count("Variant") == 2


def test_shredded_variants_are_put_together(spark, tmp_path):
    rest, text = VariantVal.parseJson('{"z": true}'), VariantVal.parseJson('"x"').value
    absent = {"value": None, "typed_value": None}
    items = [{"value": None, "typed_value": 1}, {"value": text, "typed_value": None}]
    rows = [
        {"value": rest.value, "typed_value": {"a": {"value": None, "typed_value": items}}},
        {"value": None, "typed_value": {"a": {"value": text, "typed_value": None}}},
        {"value": None, "typed_value": {"a": absent}},
        {"value": text, "typed_value": None},
    ]
    column = pa.array([{"metadata": rest.metadata, **row} for row in rows] + [None])
    pq.write_table(pa.table({"v": column}), tmp_path / "t.parquet")
    read = spark.read.schema("v variant").parquet(str(tmp_path / "t.parquet"))
    assert texts(read) == ['{"a":[1,"x"],"z":true}', '{"a":"x"}', "{}", '"x"', None]


def test_json_records_become_single_variants(spark, tmp_path):
    (tmp_path / "t.json").write_text('{"a":1}\n[1,{"a":2}]\n3\n{bad\nnull\n')
    reader = spark.read.option("singleVariantColumn", "v")
    read = reader.json(str(tmp_path))
    assert texts(read) == ['{"a":1}', '[1,{"a":2}]', "3", None, "null"]
    assert read.count() == 5
    read = reader.schema("v variant, _corrupt_record string").json(str(tmp_path))
    assert [row[1] for row in read.collect()] == [None, None, None, "{bad", None]
    with pytest.raises(AnalysisException, match="INVALID_SINGLE_VARIANT_COLUMN"):
        reader.schema("a int").json(str(tmp_path))


def test_json_files_hold_variant_columns(spark, variants, tmp_path):
    variants.coalesce(1).write.json(str(tmp_path / "t"))
    assert holds_the_documents(spark.read.schema("v variant").json(str(tmp_path / "t")))


def test_csv_fields_and_records_become_variants(spark, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c\n1,x,2020-01-01\n2.5,3,\ntrue,,z\n1,2\n")
    read = spark.read.csv(str(tmp_path), "a variant, b variant, c variant", header=True)
    assert texts(read, "c") == ['"2020-01-01"', "null", '"z"', None]
    reader = spark.read.option("singleVariantColumn", "v")
    assert texts(reader.csv(str(tmp_path), header=True)) == [
        '{"a":1,"b":"x","c":"2020-01-01"}',
        '{"a":2.5,"b":"3","c":null}',
        '{"a":true,"b":null,"c":"z"}',
        '{"a":"1","b":"2"}',
    ]


def test_csv_records_without_a_header_have_any_width(spark, tmp_path):
    (tmp_path / "t.csv").write_text("1\n2,x\n")
    read = spark.read.option("singleVariantColumn", "v").csv(str(tmp_path), mode="FAILFAST")
    assert texts(read) == ['{"_c0":1}', '{"_c0":2,"_c1":"x"}']


def test_csv_cannot_be_written_with_variants(variants, tmp_path):
    with pytest.raises(AnalysisException, match="UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"):
        variants.write.csv(str(tmp_path / "t"))


def test_variant_explode_is_a_table_function(spark):
    rows = spark.tvf.variant_explode(F.parse_json(F.lit('{"b": 1, "a": 2}'))).collect()
    assert [(pos, key, value.toPython()) for pos, key, value in rows] == [(0, "a", 2), (1, "b", 1)]
