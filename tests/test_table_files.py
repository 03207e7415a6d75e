"""Which folders a table reads, and which of them its statements may change or delete."""

import datetime
import decimal
import random

import pytest

from firesteel.errors import PySparkException
from firesteel.sql import functions as F


@pytest.fixture
def run(spark):
    """Runs statements, and gives the last one's rows in order, or its error's condition."""

    def run(*statements):
        for statement in statements[:-1]:
            spark.sql(statement)
        try:
            return sorted(map(tuple, spark.sql(statements[-1]).collect()), key=repr)
        except PySparkException as error:
            return error.getCondition()

    return run


def tree(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_a_session_without_tables_makes_no_folder(run, warehouse):
    assert run("SELECT * FROM missing") == "TABLE_OR_VIEW_NOT_FOUND"
    assert run("DROP TABLE IF EXISTS missing", "SHOW TABLES") == []
    assert not warehouse.exists()


def test_sessions_share_tables_but_not_the_current_database(spark, run):
    run("CREATE DATABASE d", "USE d", "CREATE TABLE t AS SELECT 1")
    sibling = spark.newSession()
    assert sibling.catalog.currentDatabase() == "default"
    assert sibling.table("d.t").count() == 1


def test_a_managed_table_takes_its_folder_along(run, warehouse):
    assert run("CREATE TABLE t AS SELECT 1", "ALTER TABLE t RENAME TO u", "TABLE u") == [(1,)]
    assert [path.name for path in warehouse.iterdir()] == ["u"]
    run("DROP TABLE u")
    assert tree(warehouse) == []


def test_nothing_deletes_an_external_tables_files(spark, run, saved, tmp_path):
    saved("1\n", "k=1/rows.csv")
    saved("2\n", "k=2/rows.csv")
    before = tree(tmp_path)
    create = f"CREATE TABLE t (n INT, k INT) USING csv PARTITIONED BY (k) LOCATION '{tmp_path}'"
    assert run("CREATE DATABASE d", "USE d", create, "TABLE t") == []
    assert run("REPAIR TABLE t", "TABLE t") == [(1, 1), (2, 2)]
    assert run("TRUNCATE TABLE t") == "CANNOT_TRUNCATE_EXTERNAL_TABLE"
    run("ALTER TABLE t DROP PARTITION (k = 1) PURGE", "ALTER TABLE t RENAME TO u")
    assert run("ALTER TABLE u PARTITION (k = 2) RENAME TO PARTITION (k = 3)", "TABLE u") == [(2, 3)]
    with pytest.raises(PySparkException, match="would delete"):
        spark.table("u").writeTo("u").overwrite(F.col("n") > 0)
    spark.range(1).write.saveAsTable("u", mode="overwrite")
    assert run(create, "DROP TABLE t PURGE", create, "DROP DATABASE d CASCADE") == []
    assert tree(tmp_path) == before


def test_a_database_leaves_the_files_that_are_not_its_tables(run, saved, tmp_path):
    saved("mine", "notes/todo.txt")
    run(f"CREATE DATABASE d LOCATION '{tmp_path}'", "CREATE TABLE d.t AS SELECT 1")
    assert run("CREATE TABLE d.notes (a INT)") == "LOCATION_ALREADY_EXISTS"
    assert run("ALTER TABLE d.t RENAME TO d.notes") == "LOCATION_ALREADY_EXISTS"
    assert run("DROP DATABASE d CASCADE") == []
    assert tree(tmp_path) == ["notes", "notes/todo.txt"]


def test_a_new_table_takes_over_files_only_when_told_to(spark, run, tmp_path):
    path = str(tmp_path / "rows")
    spark.range(2).write.parquet(path)
    for mode in ["error", "ignore"]:
        with pytest.raises(PySparkException, match="holds files"):
            spark.range(5, 6).write.saveAsTable("t", mode=mode, path=path)
    spark.range(5, 6).write.saveAsTable("t", mode="append", path=path)
    assert run("TABLE t") == [(0,), (1,), (5,)]
    spark.range(7, 8).write.saveAsTable("t", mode="overwrite", path=path)
    assert run("DROP TABLE t", f"SELECT * FROM parquet.`{path}`") == [(7,)]


def test_a_failed_statement_leaves_no_trace(spark, run, warehouse):
    run("CREATE TABLE t PARTITIONED BY (k) AS SELECT 1L AS n, 1L AS k")
    before = tree(warehouse)
    failing = "SELECT 6 DIV (2 - id) AS n, id AS k FROM range(3)"
    assert run(f"CREATE TABLE u AS {failing}") == "DIVIDE_BY_ZERO"
    assert run(f"INSERT OVERWRITE t {failing}") == "DIVIDE_BY_ZERO"
    with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
        spark.sql(failing).write.saveAsTable("t", mode="overwrite")
    assert (tree(warehouse), run("SHOW PARTITIONS t")) == (before, [("k=1",)])


@pytest.mark.parametrize("protected", ["work", "home", "warehouse"])
def test_no_statement_replaces_a_protected_folder(
    spark, run, saved, tmp_path, monkeypatch, warehouse, protected
):
    saved("precious", "work/_file")
    saved("precious", "home/_file")
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    folder = warehouse if protected == "warehouse" else tmp_path / protected
    run("CREATE TABLE t AS SELECT 1", f"ALTER TABLE t SET LOCATION '{folder}'")
    before = tree(tmp_path), tree(warehouse)
    for statement in [
        "TRUNCATE TABLE t",
        "DROP TABLE t",
        "ALTER TABLE t RENAME TO u",
        "INSERT OVERWRITE t VALUES (2)",
        f"INSERT OVERWRITE DIRECTORY '{folder}' USING csv SELECT 1",
    ]:
        assert run(statement) == "PROTECTED_PATH", statement
    with pytest.raises(PySparkException, match="PROTECTED_PATH"):
        spark.range(1).write.saveAsTable("u", mode="overwrite", path=str(folder))
    assert (tree(tmp_path), tree(warehouse)) == before


@pytest.mark.parametrize("name", ["`..`", "`../t`", "`/t`", "`a b`", "``", "`.catalog`"])
def test_a_name_cannot_lead_outside_its_folder(run, warehouse, name):
    run("CREATE TABLE t (a INT)")
    for statement in [
        "CREATE TABLE {} (a INT)",
        "CREATE DATABASE {}",
        "ALTER TABLE t RENAME TO {}",
    ]:
        assert run(statement.format(name)) == "INVALID_SCHEMA_OR_RELATION_NAME"
    assert tree(warehouse.parent) == ["warehouse", "warehouse/t"]


@pytest.mark.parametrize(
    ("data_type", "value"),
    [
        *[
            ("STRING", text)
            for text in ["..", "../../x", "/", "a=b%2F", "*", "[a]{b}", " é\n", None]
        ],
        ("DATE", datetime.date(2024, 2, 29)),
        ("TIMESTAMP", datetime.datetime(2024, 1, 2, 3, 4, 5, 600)),
        ("DECIMAL(5, 2)", decimal.Decimal("1.50")),
        ("DOUBLE", 1e-7),
        ("BOOLEAN", False),
    ],
)
def test_any_value_names_one_partition_inside_the_table(spark, run, warehouse, data_type, value):
    run(f"CREATE TABLE t (n INT) PARTITIONED BY (k {data_type})")
    for statement in ["ALTER TABLE t ADD PARTITION (k = :k)", "INSERT INTO t VALUES (1, :k)"]:
        spark.sql(statement, {"k": value})
    spark.sql("INSERT INTO t PARTITION (k = :k) VALUES (2)", {"k": value})
    assert run("REPAIR TABLE t SYNC PARTITIONS", "TABLE t") == [(1, value), (2, value)]
    assert len(run("SHOW PARTITIONS t")) == 1
    spark.sql("ALTER TABLE t DROP PARTITION (k = :k)", {"k": value})
    assert tree(warehouse.parent) == ["warehouse", "warehouse/t", "warehouse/t/_SUCCESS"]


def test_a_partition_with_a_location_of_its_own(run, saved, tmp_path):
    saved("1\n", "elsewhere/rows.csv")
    run("CREATE TABLE t (n INT, k INT) USING csv PARTITIONED BY (k)", "INSERT INTO t VALUES (0, 0)")
    run(f"ALTER TABLE t ADD PARTITION (k = 1) LOCATION '{tmp_path}/elsewhere'")
    assert run("INSERT INTO t PARTITION (k = 1) VALUES (2)", "TABLE t") == [(0, 0), (1, 1), (2, 1)]
    assert run("INSERT INTO t VALUES (3, 1), (3, 0)") == "NOT_IMPLEMENTED"
    run("INSERT OVERWRITE t PARTITION (k = 1) VALUES (4)", "ALTER TABLE t RENAME TO u")
    assert run("TABLE u") == [(0, 0), (4, 1)]
    assert run("DROP TABLE u", f"SELECT * FROM csv.`{tmp_path}/elsewhere`") == [("4",)]


def test_repair_takes_folders_as_other_programs_spell_them(run, saved, tmp_path):
    saved('{"n": 1}', "month=01/rows.json")
    saved('{"n": 2}', "MONTH=2/rows.json")
    run(f"CREATE TABLE t USING json LOCATION '{tmp_path}'")
    saved("not read", "backup/rows.json")
    assert run("MSCK REPAIR TABLE t", "TABLE t") == [(1, 1), (2, 2)]
    assert run("ALTER TABLE t DROP PARTITION (month = '01')", "TABLE t") == [(2, 2)]
    (tmp_path / "MONTH=2" / "rows.json").unlink()
    (tmp_path / "MONTH=2").rmdir()
    assert run("REPAIR TABLE t DROP PARTITIONS", "SHOW PARTITIONS t") == []


def test_a_query_reads_only_the_partitions_that_it_needs(run, warehouse):
    run("CREATE TABLE t PARTITIONED BY (k) AS SELECT id AS n, id AS k FROM range(2)")
    (warehouse / "t" / "k=0" / "broken.parquet").write_text("not Parquet")
    assert run("SELECT n FROM t WHERE k + 1 = 2") == [(1,)]
    (warehouse / "t" / "k=0" / "broken.parquet").unlink()
    (warehouse / "t" / "k=0" / "loop").symlink_to("loop")
    assert run("SELECT n FROM t WHERE k = 1") == [(1,)]


def test_each_scan_of_a_table_gets_its_own_partitions(spark, run):
    run("CREATE TABLE t PARTITIONED BY (k) AS SELECT id AS n, id AS k FROM range(4)")
    assert run("SELECT n FROM t WHERE k = 1 UNION SELECT n FROM t WHERE k > 2") == [(1,), (3,)]
    assert run("SELECT n FROM t WHERE k < 2 AND n < (SELECT count(*) - 3 FROM t)") == [(0,)]
    table = spark.table("t")
    assert table.where("k = 1").union(table).count() == 5


def test_a_char_column_is_padded_when_other_files_are_read(run, saved):
    path = saved("a\nlong\n")
    run(f"CREATE TABLE t (c CHAR(3)) USING csv LOCATION '{path}'")
    assert run("SELECT c, c = 'a' FROM t") == [("a  ", True), ("long", False)]


def test_inserting_into_files_that_are_no_table(run, tmp_path):
    run(f"INSERT OVERWRITE DIRECTORY '{tmp_path}/out' USING json SELECT 1 AS n")
    run(f"CREATE TEMPORARY VIEW v USING json OPTIONS (path '{tmp_path}/out')")
    assert run("INSERT INTO v VALUES (2)", "TABLE v") == [(1,), (2,)]
    files = f"json.`{tmp_path}/out`"
    assert run(f"INSERT OVERWRITE {files} VALUES (3)", f"TABLE {files}") == [(3,)]


@pytest.mark.parametrize("seed", range(3))
def test_random_statements_agree_with_a_model(run, warehouse, seed):
    chance, model = random.Random(seed), {}
    run("CREATE TABLE t (n INT) PARTITIONED BY (a INT, b INT)")
    for n in range(40):
        key, other = [(chance.randrange(2), chance.randrange(3)) for _ in range(2)]
        spec = "PARTITION (a = {}, b = {})".format
        statement = chance.choice(["into", "into", "whole", "prefix", "drop", "empty", "rename"])
        if statement == "into":
            run(f"INSERT INTO t VALUES {(n, *key)}, {(n, *other)}")
            model.setdefault(key, []).append(n)
            model.setdefault(other, []).append(n)
        elif statement == "whole":
            run(f"INSERT OVERWRITE t {spec(*key)} VALUES ({n})")
            model[key] = [n]
        elif statement == "prefix":
            run(f"INSERT OVERWRITE t PARTITION (a = {key[0]}, b) VALUES ({n}, {key[1]})")
            model = {own: rows for own, rows in model.items() if own[0] != key[0]} | {key: [n]}
        elif statement == "drop":
            run(f"ALTER TABLE t DROP PARTITION (b = {key[1]})")
            model = {own: rows for own, rows in model.items() if own[1] != key[1]}
        elif statement == "empty":
            run(f"TRUNCATE TABLE t PARTITION (a = {key[0]})")
            model |= {own: [] for own in model if own[0] == key[0]}
        else:
            run(f"ALTER TABLE t {spec(*key)} RENAME TO {spec(*other)}")
            if key in model and other not in model:
                model[other] = model.pop(key)
        expected = [(n, *own) for own, rows in model.items() for n in rows]
        assert run("TABLE t") == sorted(expected, key=repr)
        folders = sorted(f"a={a}/b={b}" for a, b in model)
        assert [name for (name,) in run("SHOW PARTITIONS t")] == folders
        assert [name for name in tree(warehouse / "t") if name[:-1].endswith("b=")] == folders
