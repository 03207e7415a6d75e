"""DataFrames as RDDs, and RDDs as DataFrames."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from firesteel.errors import ArithmeticException, PySparkValueError
from firesteel.sql import Row, SQLContext
from firesteel.sql import functions as F


def test_every_type_goes_there_and_back(spark, sc):
    schema = (
        "n int, d decimal(5,2), t timestamp, day date, b binary, "
        "s struct<a: array<string>>, m map<string,double>"
    )
    full = (1, Decimal("1.50"), datetime(2024, 2, 29, 1), date(1, 1, 1), b"x", (["é"],), {"k": 0.5})
    frame = spark.createDataFrame([full, (None,) * 7], schema)
    assert frame.rdd.collect() == frame.collect()
    assert frame.rdd.first().s.a == ["é"]
    back = spark.createDataFrame(frame.rdd, frame.schema)
    assert (back.schema, back.collect()) == (frame.schema, frame.collect())


def test_an_rdd_has_the_partitions_of_its_frame_even_if_they_are_empty(spark, sc):
    def ids(frame):
        return frame.rdd.map(lambda row: row.id).glom().collect()

    assert ids(spark.range(4, numPartitions=2).where("id < 2")) == [[0, 1], []]
    assert ids(spark.range(1, numPartitions=2).union(spark.range(5, 6, 1, 1))) == [[], [0], [5]]
    assert ids(spark.range(6, numPartitions=3).limit(3)) == [[0, 1, 2]]
    assert ids(spark.range(3).orderBy(F.desc("id"))) == [[2, 1, 0]]
    assert ids(spark.range(0)) == []
    assert sorted(map(len, ids(spark.range(1).repartition(4)))) == [0, 0, 0, 1]


def test_only_the_partitions_that_are_read_are_computed(spark, sc):
    rdd = spark.range(4, numPartitions=2).select(1 / (F.col("id") - 3)).rdd
    assert (rdd.getNumPartitions(), len(rdd.take(2))) == (2, 2)
    with pytest.raises(ArithmeticException, match="DIVIDE_BY_ZERO"):
        rdd.collect()


def test_a_shuffled_frame_is_computed_once(spark, sc):
    calls = sc.accumulator(0)
    source = sc.range(6).map(lambda n: calls.add(1) or (n,)).toDF("n long")
    rdd = source.repartition(3).rdd
    assert (rdd.count(), rdd.count(), calls.value) == (6, 6, 6)


def test_foreach_runs_in_tasks(spark, sc):
    total = sc.accumulator(0)
    spark.range(5).foreach(lambda row: total.add(row.id))
    spark.range(5, numPartitions=3).foreachPartition(lambda rows: total.add(100))
    assert total.value == 310


def test_a_frame_keeps_the_partitions_of_its_rdd(spark, sc):
    rdd = sc.parallelize([(1,), (2,)], 2) + sc.parallelize([], 1)
    frame = rdd.toDF(["n"]).select("n", F.spark_partition_id())
    assert frame.collect() == frame.take(5) == [(1, 0), (2, 1)]
    assert frame.rdd.getNumPartitions() == 3
    assert sc.emptyRDD().toDF("n int").count() == 0


def test_a_frame_computes_its_rdd_only_as_far_as_needed(spark, sc):
    frame = sc.range(4, numSlices=2).map(lambda n: (6 // (3 - n),)).toDF(["n"])
    assert frame.select(F.col("n") + 1).take(2) == [(3,), (4,)]
    with pytest.raises(Exception, match="ZeroDivisionError"):
        frame.collect()


@pytest.mark.parametrize(
    ("rows", "options", "types", "values"),
    [
        ([(1, "a"), (2.5, 3)], {}, "_1:bigint,_2:string", [(1, "a"), (None, "3")]),
        ([(None,), (1,), ("a",)], {}, "_1:bigint", [(None,), (1,), (None,)]),
        ([(1,), ("a",)], {"sampleRatio": 1.0}, "_1:string", [("1",), ("a",)]),
        ([{"a": 1}, {"b": 2, "a": 3}], {"schema": ["x"]}, "x:bigint", [(1,), (3,)]),
        ([Row(a=1, b=[0.5])], {}, "a:bigint,b:array<double>", [(1, [0.5])]),
        ([1, None], {"schema": "int"}, "value:int", [(1,), (None,)]),
    ],
)
def test_a_schema_is_inferred_from_the_first_rows(spark, rows, options, types, values):
    frame = spark.sparkContext.parallelize(rows).toDF(**options)
    assert (frame.schema.simpleString(), frame.collect()) == (f"struct<{types}>", values)


def test_what_has_no_schema_is_refused(spark, sc):
    with pytest.raises(ValueError, match="RDD is empty"):
        sc.emptyRDD().toDF()
    with pytest.raises(PySparkValueError, match="CANNOT_DETERMINE_TYPE"):
        sc.parallelize([(None,)] * 100 + [(1,)]).toDF()
    with pytest.raises(TypeError, match="CANNOT_INFER_SCHEMA_FOR_TYPE"):
        sc.range(1).toDF()


def test_values_are_checked_against_a_given_schema_when_they_are_read(spark, sc):
    frame = sc.parallelize([("a",)]).toDF("n int")
    with pytest.raises(Exception, match="FIELD_DATA_TYPE_UNACCEPTABLE"):
        frame.collect()


def test_a_frame_of_an_rdd_joins_with_itself(spark, sc):
    sc.range(3).map(lambda n: Row(n=n)).toDF().createTempView("numbers")
    pairs = spark.sql("SELECT a.n, b.n FROM numbers a JOIN numbers b ON a.n = b.n + 1 ORDER BY 1")
    assert pairs.rdd.map(tuple).collect() == [(1, 0), (2, 1)]


def test_strings_are_parsed_as_json_or_csv(spark, sc):
    documents = sc.parallelize(['{\n "a": 1\n}', '[{"a": 2}, {"b": "x"}]'])
    assert spark.read.json(documents).collect() == [(1, None), (2, None), (None, "x")]
    lines = sc.parallelize(["n,s", '1,"a\nb"', "n,s", "2,c"])
    frame = spark.read.csv(lines, header=True, inferSchema=True)
    assert frame.collect() == [Row(n=1, s="a\nb"), Row(n=2, s="c")]
    assert spark.read.json(sc.emptyRDD()).collect() == []


def test_strings_that_are_no_json_are_corrupt_records(spark):
    frame = spark.read.json(spark.sparkContext.parallelize(["nope", "{}"]))
    assert (frame.columns, frame.collect()) == (["_corrupt_record"], [("nope",), (None,)])


def test_rows_as_json(spark, sc):
    frame = spark.sql("SELECT 1 a, NULL b, 'é\n' c, TIMESTAMP'2020-01-02 03:04:05' t")
    text = '{"a":1,"c":"é\\n","t":"2020-01-02T03:04:05.000Z"}'
    assert (frame.toJSON().collect(), frame.toJSON(False).collect()) == ([text], [text.encode()])


def test_a_frame_sees_variables_as_they_were_when_it_was_made(spark, sc):
    step = 1
    frame = sc.range(2).map(lambda n: (n + step,)).toDF()
    step = 10
    assert frame.collect() == [(1,), (2,)]


def test_sql_context_is_a_view_of_the_session(spark):
    context = SQLContext(spark.sparkContext, spark)
    context.registerDataFrameAsTable(context.range(2), "pair")
    assert context.tableNames() == ["pair"]
    assert context.sql("SELECT sum(id) FROM pair").first()[0] == 1
    assert context.getConf("unset", "default") == "default"
