"""Avro files and messages, with fastavro as the outside reader and writer."""

import datetime
import io
import json
import random
from decimal import Decimal

import pytest

from firesteel.errors import PySparkException
from firesteel.sql import Row
from firesteel.sql.avro.functions import from_avro, to_avro

fastavro = pytest.importorskip("fastavro")

INSTANT = datetime.datetime(2020, 1, 2, 3, 4, 5, 6000)
IDENTIFIER = "12345678-1234-5678-1234-567812345678"
SUIT = {"type": "enum", "name": "Suit", "symbols": ["SPADES", "HEARTS"]}


def record(name="r", /, **types):
    fields = [{"name": field, "type": of} for field, of in types.items()]
    return {"type": "record", "name": name, "fields": fields}


def logical(stored, name, /, **properties):
    return {"type": stored, "logicalType": name, **properties}


def container(schema, rows, **options):
    out = io.BytesIO()
    fastavro.writer(out, schema, rows, **options)
    return out.getvalue()


def outside(folder):
    (part,) = folder.glob("part-*.avro")
    reader = fastavro.reader(io.BytesIO(part.read_bytes()))
    return json.loads(reader.metadata["avro.schema"]), list(reader)


#: An Avro type, the Spark type that it is read as, a value, and that value in Spark.
MAPPING = [
    (SUIT, "string", "HEARTS", "HEARTS"),
    ({"type": "fixed", "name": "F", "size": 2}, "binary", b"ab", b"ab"),
    (["null", "string"], "string", None, None),
    (["int"], "int", 1, 1),
    (["int", "long"], "bigint", 2**40, 2**40),
    (["null", "float", "double"], "double", 1.5, 1.5),
    (["int", "null", "string"], "struct<member0:int,member1:string>", "x", (None, "x")),
    (["int", "null", "string"], "struct<member0:int,member1:string>", None, None),
    ({"type": "array", "items": ["int", "long"]}, "array<bigint>", [1, 2**40], [1, 2**40]),
    ({"type": "map", "values": SUIT}, "map<string,string>", {"k": "SPADES"}, {"k": "SPADES"}),
    (["null", record("inner", suit=SUIT)], "struct<suit:string>", None, None),
    (
        ["null", record("inner", u=["int", "string"])],
        "struct<u:struct<member0:int,member1:string>>",
        None,
        None,
    ),
    (logical("string", "uuid"), "string", IDENTIFIER, IDENTIFIER),
    (logical("int", "time-millis"), "int", 1000, 1000),
    (logical("int", "date"), "date", datetime.date(1500, 1, 1), datetime.date(1500, 1, 1)),
    (logical("long", "timestamp-millis"), "timestamp", INSTANT, INSTANT),
    (logical("long", "local-timestamp-micros"), "timestamp_ntz", INSTANT, INSTANT),
    (
        logical("bytes", "decimal", precision=5, scale=2),
        "decimal(5,2)",
        Decimal("-1.25"),
        Decimal("-1.25"),
    ),
]


@pytest.mark.parametrize(("avro", "spark_type", "stored", "value"), MAPPING)
def test_avro_types_map_both_ways(spark, saved, tmp_path, avro, spark_type, stored, value):
    content = container(record(v=avro), [{"v": stored}])
    rows = spark.read.format("avro").load(saved(content))
    assert (rows.dtypes, rows.collect()) == ([("v", spark_type)], [(value,)])
    rows.write.save(str(tmp_path / "t"), "avro", avroSchema=json.dumps(record(v=avro)))
    assert outside(tmp_path / "t") == (record(v=avro), list(fastavro.reader(io.BytesIO(content))))


def test_the_derived_schema_is_sparks(spark, tmp_path):
    rows = spark.sql("SELECT 1Y AS a, decimal('1') AS d, struct(2L AS b) AS s")
    rows.write.save(str(tmp_path / "t"), "avro", recordName="R", recordNamespace="n")
    decimal = logical("fixed", "decimal", name="fixed", namespace="n.R.d", size=5)
    schema = record(
        "R",
        a="int",
        d=[decimal | {"precision": 10, "scale": 0}, "null"],
        s=record("s", b="long") | {"namespace": "n.R"},
    )
    values = [{"a": 1, "d": Decimal(1), "s": {"b": 2}}]
    assert outside(tmp_path / "t") == (schema | {"namespace": "n"}, values)


def test_spark_types_survive_a_file(spark, tmp_path):
    rows = spark.sql("""
        SELECT true AS b, 1.5F AS f, 12345678901234567890.123456789 AS d, X'00' AS y, NULL AS n,
            TIMESTAMP'9999-12-31 01:02:03.000004' AS at, TIME'10:00:00.5' AS time,
            INTERVAL 14 MONTH AS months, INTERVAL '1 2' DAY TO HOUR AS hours,
            array(map('k', named_struct('x', 1.5)), NULL) AS nested
    """).unionByName(spark.sql("SELECT false AS b"), allowMissingColumns=True)
    rows.coalesce(1).write.save(str(tmp_path / "t"), "avro")
    read, as_text = spark.read.load(str(tmp_path / "t"), "avro"), "string(struct(*))"
    assert read.dtypes == rows.dtypes
    assert read.selectExpr(as_text).collect() == rows.selectExpr(as_text).collect()


@pytest.mark.parametrize("codec", ["uncompressed", "deflate", "bzip2", "xz", "snappy", "zstandard"])
def test_compression_survives_a_file(spark, tmp_path, codec):
    spark.range(100).coalesce(1).write.save(str(tmp_path / "t"), "avro", compression=codec)
    assert spark.read.load(str(tmp_path / "t"), "avro").collect() == spark.range(100).collect()
    assert outside(tmp_path / "t")[1] == [{"id": n} for n in range(100)]


def test_blocks_are_read_once_wherever_a_file_is_cut(spark, saved):
    numbers = [{"n": n, "suit": "SPADES", "again": "HEARTS"} for n in range(3000)]
    schema = record(n="long", suit=SUIT, again="Suit")
    path = saved(container(schema, numbers, sync_interval=200, codec="deflate"))
    for size in random.Random(1).sample(range(7, 400), 8):
        spark.conf.set("spark.sql.files.maxPartitionBytes", size)
        rows = spark.read.load(path, "avro")
        assert rows.select("n", "again").collect() == [(n, "HEARTS") for n in range(3000)]
        assert rows.count() == 3000


def test_schemas_folders_and_extensions_apply(spark, saved, tmp_path):
    content = container(record(a="int", b="string"), [{"a": 1, "b": "x"}])
    saved(content, "t/k=1/a.avro")
    saved(content, "t/k=2/b")
    path, later = str(tmp_path / "t"), record(a="long")
    later["fields"].append({"name": "c", "type": "string", "default": "none"})
    given = spark.read.load(path, "avro", "B string, z int, a long").sort("k")
    assert given.collect() == [("x", None, 1, 1), ("x", None, 1, 2)]
    evolved = spark.read.load(path, "avro", avroSchema=json.dumps(later), ignoreExtension=False)
    assert evolved.collect() == [Row(a=1, c="none", k=1)]


def test_a_damaged_file_is_named(spark, saved):
    whole = container(record(s="string"), [{"s": "x" * 50}] * 20, sync_interval=200)
    cases = {whole[:-30]: "cut short", whole[:20]: "cut short", b"a,b": "Not an Avro"}
    for content, reason in (cases | {whole[:-1] + bytes([whole[-1] ^ 1]): "damaged"}).items():
        with pytest.raises(PySparkException, match=rf"bad\.avro.*{reason}"):
            spark.read.load(saved(content, "bad.avro"), "avro").collect()


@pytest.mark.parametrize(
    ("value", "avro", "reason"),
    [
        ("'CLUBS' AS v", SUIT, "not a symbol"),
        ("string(NULL) AS v", "string", "null"),
        ("1L AS v", "string", "BIGINT"),
        ("1 AS v, 2 AS other", "int", "no field `other`"),
    ],
)
def test_values_that_do_not_fit_the_schema_are_refused(spark, tmp_path, value, avro, reason):
    writer = spark.sql(f"SELECT {value}").write.option("avroSchema", json.dumps(record(v=avro)))
    with pytest.raises(PySparkException, match=reason):
        writer.save(str(tmp_path / "t"), "avro")


def test_messages_hold_one_value_each(spark):
    rows = spark.createDataFrame(
        [((2, "Al"), "HEARTS"), (None, None)], "p struct<age:long,name:string>, suit string"
    )
    person = json.dumps([record(age=["long", "null"], name=["string", "null"]), "null"])
    messages = rows.select(to_avro("p").alias("p"), to_avro("suit", json.dumps(SUIT)).alias("s"))
    assert messages.collect() == [(b"\0\0\4\0\4Al", b"\2"), (None, None)]
    back = messages.select(from_avro("p", person), from_avro("s", json.dumps(SUIT)))
    assert (back.columns, back.collect()) == (["from_avro(p)", "from_avro(s)"], rows.collect())


def test_a_malformed_message_fails_or_has_null_fields(spark):
    messages = [b"\2\2x", b"\2\10x", None, b"\4\2\xff", b"\6\0"]
    rows = spark.createDataFrame([(message,) for message in messages], "m binary")
    schema = json.dumps(record(n="int", s="string"))
    with pytest.raises(PySparkException, match="MALFORMED_AVRO_MESSAGE"):
        rows.select(from_avro("m", schema)).collect()
    parsed = rows.select(from_avro("m", schema, {"mode": "PERMISSIVE"})).collect()
    assert [value for (value,) in parsed] == [(1, "x"), (None, None), None, (None, None), (3, "")]


def test_sql_takes_empty_options(spark):
    query = """SELECT from_avro(X'54', '"int"', NULL), schema_of_avro('["int", "long"]', map())"""
    assert spark.sql(query).collect() == [(42, "BIGINT")]
