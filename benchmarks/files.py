"""Getting data in and out: CSV, JSON, Parquet, pandas and Python rows.

Spark infers types from a whole file, and so does firesteel. DuckDB and Polars keep their defaults,
which look at a sample. Every write goes to a new path, so no engine replaces or forces a file.
"""

import tempfile
from pathlib import Path

from benchmarks.answers import Expected
from benchmarks.engines import api_of
from benchmarks.job import Job, Rows, Task

TITLE = "Files and interchange, {scale:g} million rows"

SALES = """
SELECT
    id,
    'region ' || hash(id) % 20 AS region,
    'customer number ' || hash(id, 1) % 100000 AS customer,
    (hash(id, 2) % 50)::INTEGER AS quantity,
    hash(id, 3) % 100000 / 100 AS price
FROM range($rows) AS numbers(id)
"""
SCHEMA = {
    "id": "BIGINT",
    "region": "STRING",
    "customer": "STRING",
    "quantity": "INTEGER",
    "price": "DOUBLE",
}
TOTALS = "region, count(*), sum(quantity), sum(price)"
EVERY_COLUMN = ["sum(id)", "count(region)", "count(customer)", "sum(quantity)", "sum(price)"]
FROM_ROWS = "From Python rows, aggregate"
TWO_COLUMNS = ["count(region)", "sum(price)"]


class SparkApi:
    def __init__(self, spark):
        self.spark = spark
        self.parquet, self.json = spark.read.parquet, spark.read.json
        self.from_pandas = spark.createDataFrame

    def from_rows(self, rows):
        return self.spark.createDataFrame(rows, list(SCHEMA))

    def csv(self, path):
        return self.spark.read.csv(path, header=True, inferSchema=True)

    def typed(self, kind, path):
        schema = ", ".join(f"{name} {of}" for name, of in SCHEMA.items())
        return self.spark.read.load(path, kind, schema, header=True)

    def aggregate(self, frame, expressions):
        return frame.selectExpr(*expressions).collect()

    def totals(self, frame):
        from pyspark.sql import functions as F

        return (
            frame.groupBy("region").agg(F.count("*"), F.sum("quantity"), F.sum("price")).collect()
        )

    def write_parquet(self, frame, path):
        frame.write.parquet(path, compression="snappy")

    def write_csv(self, frame, path):
        frame.write.csv(path, header=True)

    def to_pandas(self, frame):
        return frame.toPandas()

    def to_arrow(self, frame):
        return frame.toArrow()

    def rows(self, frame):
        return frame.collect()


class DuckDbApi:
    def __init__(self, connection):
        self.parquet, self.json = connection.read_parquet, connection.read_json
        self.csv, self.from_pandas = connection.read_csv, connection.from_df

    def typed(self, kind, path):
        if kind == "csv":
            return self.csv(path, columns=SCHEMA, header=True, auto_detect=False)
        return self.json(path, columns=SCHEMA, format="newline_delimited")

    def aggregate(self, frame, expressions):
        return frame.aggregate(", ".join(expressions)).fetchall()

    def totals(self, frame):
        return frame.aggregate(TOTALS).fetchall()

    def write_parquet(self, frame, path):
        frame.write_parquet(path, compression="snappy")

    def write_csv(self, frame, path):
        frame.write_csv(path, header=True)

    def to_pandas(self, frame):
        return frame.df()

    def to_arrow(self, frame):
        return frame.to_arrow_table()

    def rows(self, frame):
        return frame.fetchall()


class PolarsApi:
    def __init__(self, polars):
        self.polars = polars
        self.parquet, self.json, self.csv = polars.scan_parquet, polars.scan_ndjson, polars.scan_csv

    def from_pandas(self, table):
        return self.polars.from_pandas(table).lazy()

    def typed(self, kind, path):
        polars = self.polars
        types = {
            "BIGINT": polars.Int64,
            "STRING": polars.String,
            "INTEGER": polars.Int32,
            "DOUBLE": polars.Float64,
        }
        return getattr(self, kind)(path, schema={name: types[of] for name, of in SCHEMA.items()})

    def aggregate(self, frame, expressions):
        return frame.select(self.polars.sql_expr(expressions)).collect().rows()

    def totals(self, frame):
        sums = self.polars.sum("quantity", "price")
        return frame.group_by("region").agg(self.polars.len(), sums).collect().rows()

    def write_parquet(self, frame, path):
        frame.sink_parquet(path, compression="snappy")

    def write_csv(self, frame, path):
        frame.sink_csv(path)

    def to_pandas(self, frame):
        return frame.collect().to_pandas()

    def to_arrow(self, frame):
        return frame.collect().to_arrow()

    def from_rows(self, rows):
        return self.polars.LazyFrame(rows, list(SCHEMA), orient="row")

    def rows(self, frame):
        return frame.collect().rows()


def make_data(job: Job, folder: Path) -> None:
    import duckdb

    sales = duckdb.sql(SALES, params={"rows": max(1, round(job.scale * 1_000_000))})
    sales.write_parquet(str(folder / "sales.parquet"))
    sales.write_csv(str(folder / "sales.csv"))
    duckdb.execute("COPY sales TO $path (FORMAT json)", {"path": str(folder / "sales.json")})


def prepare(connection, job: Job) -> dict[str, Expected]:
    job.ensure_data(make_data)
    runs = tasks("duckdb", connection, job).items()
    expected = {name: Expected(task.answer(task.run())) for name, task in runs}
    return expected | {FROM_ROWS: expected["From pandas, aggregate"]}


def checksum(rows) -> Rows:
    """The number of rows, and the total of each column, with strings counted by length."""
    columns = zip(*rows, strict=True)
    totals = [
        sum(map(len, cells)) if isinstance(cells[0], str) else sum(cells) for cells in columns
    ]
    return [(len(rows), *totals)]


def tasks(engine: str, session, job: Job) -> dict[str, Task]:
    import pandas as pd

    api = {"spark": SparkApi, "duckdb": DuckDbApi, "polars": PolarsApi}[api_of(engine)](session)
    csv, json, parquet = (str(job.folder / f"sales.{kind}") for kind in ("csv", "json", "parquet"))
    table = pd.read_parquet(parquet)

    def pandas_checksum(frame) -> Rows:
        return checksum(list(frame.itertuples(index=False, name=None)))

    def arrow_checksum(result) -> Rows:
        return pandas_checksum(result.to_pandas())

    def reading(kind, path, expressions) -> Task:
        return Task(lambda: api.aggregate(api.typed(kind, path), expressions))

    def writing(kind, write, read_back) -> Task:
        def run():
            # The folder is removed with the result, which is after the clock has stopped.
            folder = tempfile.TemporaryDirectory()
            write(api.parquet(parquet), str(Path(folder.name, f"written.{kind}")))
            return folder

        def answer(folder) -> Rows:
            files = filter(Path.is_file, Path(folder.name).rglob(f"*.{kind}"))
            return pandas_checksum(pd.concat(map(read_back, files)))

        return Task(run, answer)

    found = {
        "CSV with a schema: every column": reading("csv", csv, EVERY_COLUMN),
        "CSV with a schema: two columns": reading("csv", csv, TWO_COLUMNS),
        "JSON with a schema: every column": reading("json", json, EVERY_COLUMN),
        "JSON with a schema: two columns": reading("json", json, TWO_COLUMNS),
        "CSV: infer, read, aggregate": Task(lambda: api.totals(api.csv(csv))),
        "JSON: infer, read, aggregate": Task(lambda: api.totals(api.json(json))),
        "Parquet to Parquet": writing("parquet", api.write_parquet, pd.read_parquet),
        "Parquet to CSV": writing("csv", api.write_csv, pd.read_csv),
        "From pandas, aggregate": Task(lambda: api.totals(api.from_pandas(table))),
        "Parquet to pandas": Task(lambda: api.to_pandas(api.parquet(parquet)), pandas_checksum),
        "Parquet to Arrow": Task(lambda: api.to_arrow(api.parquet(parquet)), arrow_checksum),
        "Parquet to Python rows": Task(lambda: api.rows(api.parquet(parquet)), checksum),
    }
    # DuckDB takes Python rows only one statement at a time.
    if engine != "duckdb":
        rows = list(table.itertuples(index=False, name=None))
        found[FROM_ROWS] = Task(lambda: api.totals(api.from_rows(rows)))
    return found
