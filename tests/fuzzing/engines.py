"""The engines that answer random queries, and the one form that all their answers take."""

import importlib
import os
import sys
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from .tables import read_tables


def texts(column):
    """Values that are equal have equal texts, whatever their types' widths."""
    kind = column.type
    if pa.types.is_struct(kind):
        text = pc.if_else(column.is_valid(), joined(column.flatten(), ", "), None)
    elif pa.types.is_list(kind):
        items = pa.ListArray.from_arrays(
            column.offsets, texts(column.values), mask=column.is_null()
        )
        text = pc.binary_join(items, ", ")
    elif pa.types.is_floating(kind):
        text = pc.add(column.cast(pa.float64()), 0.0).cast(pa.string())
    elif pa.types.is_decimal(kind) and kind.scale:
        text = pc.utf8_rtrim(pc.utf8_rtrim(column.cast(pa.string()), "0"), ".")
    elif pa.types.is_timestamp(kind):
        text = column.cast(pa.timestamp("us")).cast(pa.string())
    else:
        text = column.cast(pa.string())
    return text.fill_null("∅") if text.null_count else text


def joined(columns, separator):
    return pc.binary_join_element_wise(*map(texts, columns), separator)


class Engine:
    folder = None

    def answer(self, folder, query, is_ordered):
        """A line for each row, over the tables in `folder`."""
        if folder != self.folder:
            for name, table, file in read_tables(folder):
                self.load(name, table, file)
            self.folder = folder
        columns = [column.combine_chunks() for column in self.run(query).columns]
        lines = joined(columns, " | ")
        return lines if is_ordered else lines.sort()


class Session(Engine):
    """A session of firesteel or of PySpark. `path` is a folder to import it from."""

    def __init__(self, settings=(), package="firesteel", environment=(), path=None):
        os.environ.update(environment)
        sys.path[:0] = [path] if path else []
        builder = importlib.import_module(f"{package}.sql").SparkSession.builder
        usual = {
            "spark.master": "local[3]",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.shuffle.partitions": "3",
            "spark.firesteel.sql.anySubquery": "true",
        }
        self.spark = builder.config(map=usual | dict(settings)).getOrCreate()

    def load(self, name, table, file):
        # This also frees its cached rows.
        self.spark.catalog.dropTempView(name)
        frame = self.spark.read.parquet(str(file)) if file else self.spark.createDataFrame(table)
        frame.createOrReplaceTempView(name)
        if table.num_rows % 8 == 7:
            self.spark.catalog.cacheTable(name)

    def run(self, query):
        return self.spark.sql(query).toArrow()


class DuckDB(Engine):
    def __init__(self, optimizes=True):
        import duckdb

        self.connection = duckdb.connect(config={"threads": 1, "memory_limit": "2GB"})
        self.connection.execute("""
            SET enable_progress_bar = false;
            CREATE MACRO slice(items, first, count) AS list_slice(items, first, count);
            CREATE MACRO named_struct(a, x, b, y) AS {'x': x, 'y': y};
        """)
        if not optimizes:
            self.connection.execute("PRAGMA disable_optimizer")

    def load(self, name, table, file):
        self.connection.execute(f"DROP TABLE IF EXISTS {name}")
        # DuckDB's TIMESTAMP has no zone.
        local = table["m"].cast(pa.timestamp("us"))
        table = table.set_column(table.column_names.index("m"), "m", local)
        self.connection.from_arrow(table).to_table(name)

    def run(self, query):
        return self.connection.sql(query.replace("array(", "list_value(")).to_arrow_table()


# What the default session's answers can be compared with.
RIVALS = {
    "duckdb": DuckDB,
    "unoptimized": partial(Session, {"spark.firesteel.optimizer.enabled": "false"}),
    "one-thread": partial(Session, {"spark.master": "local[1]"}),
    "little-memory": partial(Session, {"spark.driver.memory": "3m"}),
    "portable": partial(Session, environment={"FIRESTEEL_SIMD": "off"}),
    "spark": partial(Session, {"spark.ui.enabled": "false"}, "pyspark"),
}
