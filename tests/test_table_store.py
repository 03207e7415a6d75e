"""The catalog that `enableHiveSupport()` keeps: its format, and processes that share it or die."""

import errno
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from firesteel.errors import PySparkException
from firesteel.sql import SparkSession

SESSION = """
from firesteel.sql import SparkSession
builder = SparkSession.builder.master("local[1]").enableHiveSupport()
spark = builder.config("spark.sql.warehouse.dir", {!r}).getOrCreate()
"""


def start(warehouse):
    builder = SparkSession.builder.master("local[1]").enableHiveSupport()
    return builder.config("spark.sql.warehouse.dir", str(warehouse)).getOrCreate()


@pytest.fixture
def spark(warehouse):
    session = start(warehouse)
    yield session
    session.stop()


def connect(warehouse):
    (warehouse / ".catalog").mkdir(parents=True, exist_ok=True)
    return closing(sqlite3.connect(warehouse / ".catalog" / "catalog.sqlite"))


def rows(spark, query):
    return sorted(map(tuple, spark.sql(query).collect()), key=repr)


def test_reading_makes_no_store(spark, warehouse):
    assert spark.catalog.listTables() == []
    assert not spark.catalog.tableExists("t")
    assert not warehouse.exists()


def test_a_store_of_the_first_format_opens(spark, warehouse):
    with connect(warehouse) as store:
        store.executescript((Path(__file__).with_name("catalog") / "format_1.sql").read_text())
    for folder, text in [("day=2024-01-31", "7;ab\n"), ("elsewhere", "8;c\n")]:
        (warehouse / "depot.db" / "loads" / folder).mkdir(parents=True)
        (warehouse / "depot.db" / "loads" / folder / "rows.csv").write_text(text)
    spark.sql("USE depot")
    spark.sql("INSERT INTO loads (hub, day) VALUES ('d', DATE '2024-02-01')")
    assert rows(spark, "SELECT twice(kg), hub, string(day) FROM heavy") == [
        (14, "ab ", "2024-01-31"),
        (16, "c  ", None),
        (18, "d  ", "2024-02-01"),
    ]
    assert spark.catalog.getDatabase("depot").description == "parcels"
    assert spark.catalog.listColumns("loads")[0].description == "net"
    assert rows(spark, "SHOW TBLPROPERTIES loads (team)") == [("team", "east")]


def test_a_newer_store_is_refused_and_left_alone(spark, warehouse):
    with connect(warehouse) as store:
        store.executescript("CREATE TABLE future (a); PRAGMA user_version = 2")
    before = (warehouse / ".catalog" / "catalog.sqlite").read_bytes()
    for statement in ["SHOW TABLES", "CREATE TABLE t (a INT)"]:
        with pytest.raises(PySparkException, match=r"has format 2.*Upgrade firesteel"):
            spark.sql(statement)
    assert (warehouse / ".catalog" / "catalog.sqlite").read_bytes() == before
    assert rows(spark, "SELECT 1") == [(1,)]


def test_a_copy_of_the_warehouse_has_its_own_tables(spark, warehouse, tmp_path):
    spark.sql("CREATE TABLE t AS SELECT 1")
    spark.stop()
    copy = start(shutil.copytree(warehouse, tmp_path / "copy"))
    assert rows(copy, "TABLE t") == [(1,)]
    copy.sql("DROP TABLE t")
    assert (warehouse / "t").exists()
    assert not (tmp_path / "copy" / "t").exists()
    copy.stop()


def test_two_processes_lose_none_of_each_others_changes(spark, warehouse):
    program = f"""{SESSION.format(str(warehouse))}
import sys
own = int(sys.argv[1])
spark.sql(f"CREATE TABLE IF NOT EXISTS first AS SELECT {{own}} AS winner")
spark.sql("CREATE TABLE IF NOT EXISTS t (n INT) PARTITIONED BY (k INT)")
for n in range(own, 20, 2):
    spark.sql(f"INSERT INTO t VALUES ({{n}}, {{n % 5}})")
    spark.sql(f"ALTER TABLE t SET TBLPROPERTIES (p{{n}} = 1)")
"""
    processes = [subprocess.Popen([sys.executable, "-c", program, own]) for own in "01"]
    assert [process.wait() for process in processes] == [0, 0]
    assert sorted(rows(spark, "TABLE t")) == [(n, n % 5) for n in range(20)]
    assert len(rows(spark, "SHOW TBLPROPERTIES t")) == 20
    assert rows(spark, "TABLE first") in ([(0,)], [(1,)])


def test_hives_formats_and_load_data(spark, warehouse, saved):
    spark.sql(
        "CREATE TABLE t (n INT, s STRING) PARTITIONED BY (k INT) "
        "ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' STORED AS TEXTFILE"
    )
    spark.sql("""INSERT INTO t VALUES (1, ' "a", b', 1), (NULL, NULL, 1)""")
    [written] = (warehouse / "t" / "k=1").glob("part-*")
    assert written.read_text() == '1| "a", b\n\\N|\\N\n'
    copied, moved = saved("2|copied\n", "copied"), saved("3|moved\n", "moved")
    spark.sql(f"LOAD DATA LOCAL INPATH '{copied}' INTO TABLE t PARTITION (k = 1)")
    spark.sql(f"LOAD DATA INPATH '{moved}' OVERWRITE INTO TABLE t PARTITION (k = 2)")
    assert (Path(copied).exists(), Path(moved).exists()) == (True, False)
    spark.sql("CREATE TABLE u STORED AS PARQUET AS TABLE t")
    expected = [(1, ' "a", b', 1), (2, "copied", 1), (3, "moved", 2), (None, None, 1)]
    assert rows(spark, "TABLE u") == expected


NEW = "SELECT 10 + id AS n, id + 1 AS k FROM range(0, 2, 1, 1)"
STATEMENTS = {
    "create": f"spark.sql('CREATE TABLE u PARTITIONED BY (k) AS {NEW}')",
    "replace": f"spark.sql('{NEW}').write.saveAsTable('t', 'json', 'overwrite')",
    "insert": f"spark.sql('INSERT INTO t {NEW}')",
    "overwrite": f"spark.sql('INSERT OVERWRITE t {NEW}')",
    "rename": "spark.sql('ALTER TABLE t RENAME TO u')",
    "truncate": "spark.sql('TRUNCATE TABLE t')",
    "drop": "spark.sql('DROP TABLE t')",
}
NO_EXCHANGE = {"refuse": {"exchange": errno.EINVAL, "link": errno.EPERM}}


def state(spark, warehouse):
    """Each table's rows and number of partitions, and the folders that would block a name."""
    tables = {
        table.name: rows(spark, f"TABLE {table.name}") for table in spark.catalog.listTables()
    }
    with connect(warehouse) as store:
        partitions = store.execute("SELECT table_name, key_values FROM partitions").fetchall()
    return tables, sorted(partitions), sorted(path.name for path in warehouse.glob("[!.]*"))


@pytest.mark.parametrize(
    ("statement", "faults"),
    [
        *(pytest.param(name, {}, id=name) for name in STATEMENTS),
        *(
            pytest.param(name, NO_EXCHANGE, id=f"{name}-no-exchange")
            for name in ["replace", "overwrite"]
        ),
    ],
)
def test_a_killed_statement_leaves_the_old_state_or_the_new(
    spark, supervisor, warehouse, tmp_path, statement, faults
):
    spark.sql("CREATE TABLE t PARTITIONED BY (k) AS SELECT id AS n, id AS k FROM range(0, 2, 1, 1)")
    old, original = state(spark, warehouse), shutil.copytree(warehouse, tmp_path / "original")

    def prepare():
        shutil.rmtree(warehouse)
        shutil.copytree(original, warehouse)

    program, states = SESSION.format(str(warehouse)) + STATEMENTS[statement], []
    changes = supervisor.run(program, **faults).changes
    for step in [*range(1, len(changes) + 1), 0]:
        prepare()
        assert supervisor.run(program, stop=step, **faults).code == (-signal.SIGKILL if step else 0)
        states.append(state(spark, warehouse))
        assert not list(warehouse.rglob(".table-*")) + list(warehouse.glob(".new-*"))
    new = states[-1]
    assert old != new
    assert states == [old] * states.index(new) + [new] * (len(states) - states.index(new))
