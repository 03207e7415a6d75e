"""`spark.catalog`, and the descriptions that hold paths and times."""

import json

import pytest

from firesteel import StorageLevel
from firesteel.errors import AnalysisException, IllegalArgumentException, ParseException
from firesteel.sql import SparkSession, SQLContext
from firesteel.sql.catalog import Column, Database, Table, TablePartition


@pytest.fixture
def spark(tmp_path):
    builder = SparkSession.builder.master("local[2]")
    session = builder.config("spark.sql.warehouse.dir", str(tmp_path)).getOrCreate()
    session.sql(
        "CREATE TABLE sales (amount INT COMMENT 'cents', day INT) USING parquet "
        "PARTITIONED BY (day) COMMENT 'daily' TBLPROPERTIES (team = 'a')"
    )
    session.sql("INSERT INTO sales VALUES (5, 1), (6, 1), (7, 2)")
    yield session
    session.stop()


def described(spark, statement):
    return {row[0]: row[1] for row in spark.sql(statement).collect()}


def test_databases_are_made_listed_used_and_dropped(spark, tmp_path):
    catalog = spark.catalog
    catalog.createDatabase("shop", properties={"comment": "ours", "b": "2", "a": "1"})
    shop = Database("shop", "spark_catalog", "ours", f"file:{tmp_path}/shop.db")
    assert catalog.listDatabases("s*") == [shop] == [catalog.getDatabase("spark_catalog.SHOP")]
    assert described(spark, "DESC SCHEMA EXTENDED shop")["Properties"] == "((a,1), (b,2))"
    catalog.setCurrentDatabase("shop")
    assert (catalog.currentDatabase(), catalog.listTables()) == ("shop", [])
    catalog.dropDatabase("shop")
    assert [catalog.databaseExists(name) for name in ("shop", "a.b.c")] == [False, False]


def test_tables_and_views_are_listed_with_their_columns(spark):
    catalog = spark.catalog
    spark.sql("CREATE VIEW big AS SELECT * FROM sales")
    spark.range(1).createTempView("One")
    big = Table("big", "spark_catalog", ["default"], None, "VIEW", False)
    sales = Table("sales", "spark_catalog", ["default"], "daily", "MANAGED", False)
    one = Table("One", None, [], None, "TEMPORARY", True)
    assert (catalog.listTables(), catalog.listViews()) == ([big, sales, one], [big, one])
    assert catalog.getTable("default.sales") == sales
    assert catalog.listColumns("sales") == [
        Column("amount", "cents", "int", True, False, False, False),
        Column("day", None, "int", True, True, False, False),
    ]
    assert catalog.listPartitions("sales") == [TablePartition("day=1"), TablePartition("day=2")]
    assert catalog.getTableProperties("sales") == {"team": "a"}
    context = SQLContext(spark.sparkContext, spark)
    assert context.tableNames() == ["big", "sales", "One"]
    assert context.tables().first() == ("default", "big", False)


def test_a_name_is_never_run_as_sql(spark):
    with pytest.raises(ParseException):
        spark.catalog.dropTable("IF EXISTS sales")
    with pytest.warns(FutureWarning):
        assert not spark.catalog.tableExists("sales`; --", "default")
    assert spark.catalog.tableExists("`sales`")


def test_the_text_of_show_create_table_makes_the_table_again(spark):
    spark.sql(
        r"CREATE TABLE odd (`a b` CHAR(2) COMMENT 'it\'s \\', c ARRAY<VARCHAR(3)>, d INT DEFAULT 4)"
        " USING json OPTIONS (mode 'FAILFAST')"
    )
    for name in ("odd", "sales"):
        text, schema = spark.catalog.getCreateTableString(name), spark.table(name).schema
        spark.catalog.dropTable(name)
        spark.sql(text)
        assert (spark.catalog.getCreateTableString(name), spark.table(name).schema) == (
            text,
            schema,
        )


def test_create_table_over_files_infers_and_leaves_them(spark, saved):
    path = saved("n\n1\n", "files/a.csv")
    table = spark.catalog.createTable("outside", path, "csv", description="d", header="true")
    assert table.collect() == [("1",)]
    assert spark.catalog.getTable("outside")[3:5] == ("d", "EXTERNAL")
    spark.catalog.dropTable("outside")
    assert spark.read.csv(path).count() == 2


def test_analyze_shows_in_descriptions(spark, tmp_path):
    size = {
        day: sum(f.stat().st_size for f in tmp_path.glob(f"sales/day={day}/*.parquet"))
        for day in "12"
    }
    spark.catalog.analyzeTable("sales")
    spark.sql("ANALYZE TABLE sales PARTITION (day) COMPUTE STATISTICS")
    table = described(spark, "DESCRIBE EXTENDED sales")
    assert table["Statistics"] == f"{sum(size.values())} bytes, 3 rows"
    assert table["Location"] == f"file:{tmp_path}/sales"
    partition = described(spark, "DESCRIBE EXTENDED sales PARTITION (day = 1)")
    assert partition["Partition Statistics"] == f"{size['1']} bytes, 2 rows"
    as_json = json.loads(spark.sql("DESCRIBE EXTENDED sales AS JSON").first()[0])
    assert (as_json["statistics"]["num_rows"], as_json["partition_columns"]) == (3, ["day"])
    information = spark.sql("SHOW TABLE EXTENDED LIKE 'sal*'").first().information
    assert information.endswith(f"Schema: {spark.table('sales').schema.treeString()}\n")


def test_functions_of_every_kind_are_found(spark):
    spark.udf.register("shout", str.upper)
    spark.sql("CREATE FUNCTION shift(x INT) RETURNS INT RETURN x + 1")
    found = spark.catalog.listFunctions(pattern="shout|shift|sha")
    assert [(own.name, own.namespace) for own in found] == [
        ("sha", None),
        ("shout", None),
        ("shift", ["default"]),
    ]
    assert not spark.catalog.functionExists("default.abs")
    assert spark.sql("DESCRIBE FUNCTION <=>").first() == ("Function: <=>",)
    with pytest.raises(AnalysisException, match="UNRESOLVED_ROUTINE"):
        spark.catalog.getFunction("absent")


def test_a_cached_table_follows_writes_and_goes_with_what_is_over_it(spark):
    catalog = spark.catalog
    catalog.cacheTable("sales", StorageLevel.DISK_ONLY)
    total = spark.sql("SELECT sum(amount) FROM sales").cache()
    assert (total.first(), spark.table("sales").storageLevel) == ((18,), StorageLevel.DISK_ONLY)
    spark.sql("INSERT INTO sales VALUES (2, 3)")
    assert (total.first(), catalog.isCached("default.sales")) == ((20,), True)
    catalog.truncateTable("sales")
    assert total.first() == (None,)
    catalog.uncacheTable("sales")
    assert (catalog.isCached("sales"), total.storageLevel) == (False, StorageLevel.NONE)
    total.cache()
    catalog.dropTable("sales")
    assert total.storageLevel == StorageLevel.NONE


def test_dropping_or_replacing_a_view_uncaches_it(spark):
    catalog, frame = spark.catalog, spark.range(3).cache()
    frame.createTempView("numbers")
    assert catalog.isCached("numbers")
    spark.range(4).createOrReplaceTempView("numbers")
    assert (catalog.isCached("numbers"), frame.storageLevel.useMemory) == (False, True)
    frame.createOrReplaceTempView("numbers")
    catalog.dropTempView("numbers")
    assert frame.storageLevel == StorageLevel.NONE
    spark.sql("CREATE VIEW days AS SELECT day FROM sales")
    over = spark.table("days").distinct().cache()
    catalog.dropView("days")
    assert over.storageLevel == StorageLevel.NONE
    with pytest.raises(IllegalArgumentException):
        spark.sql("CACHE TABLE sales OPTIONS (storageLevel 'ANYWHERE')")


def test_set_lists_settings_and_hides_credentials(spark):
    spark.conf.set("fs.secret.key", "abc")
    assert described(spark, "SET")["fs.secret.key"] == "*********(redacted)"
    assert described(spark, "SET -v")["spark.sql.ansi.enabled"] == "true"
