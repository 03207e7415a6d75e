"""Getting data in and out: text files with inferred types, Parquet, pandas and Python rows.

Spark infers types from a whole file, and so does firesteel. DuckDB and Polars keep their defaults,
which look at a sample.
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
TOTALS = "region, count(*), sum(quantity), sum(price)"


class SparkApi:
    def __init__(self, spark):
        self.spark = spark
        self.parquet, self.json = spark.read.parquet, spark.read.json
        self.from_pandas = spark.createDataFrame

    def csv(self, path):
        return self.spark.read.csv(path, header=True, inferSchema=True)

    def totals(self, frame):
        from pyspark.sql import functions as F

        return (
            frame.groupBy("region").agg(F.count("*"), F.sum("quantity"), F.sum("price")).collect()
        )

    def write(self, frame, path):
        frame.write.parquet(path, mode="overwrite", compression="snappy")

    def to_pandas(self, frame):
        return frame.toPandas()

    def rows(self, frame):
        return frame.collect()


class DuckDbApi:
    def __init__(self, connection):
        self.parquet, self.json = connection.read_parquet, connection.read_json
        self.csv, self.from_pandas = connection.read_csv, connection.from_df

    def totals(self, frame):
        return frame.aggregate(TOTALS).fetchall()

    def write(self, frame, path):
        frame.write_parquet(path, compression="snappy")

    def to_pandas(self, frame):
        return frame.df()

    def rows(self, frame):
        return frame.fetchall()


class PolarsApi:
    def __init__(self, polars):
        self.polars = polars
        self.parquet, self.json, self.csv = polars.scan_parquet, polars.scan_ndjson, polars.scan_csv

    def from_pandas(self, table):
        return self.polars.from_pandas(table).lazy()

    def totals(self, frame):
        sums = self.polars.sum("quantity", "price")
        return frame.group_by("region").agg(self.polars.len(), sums).collect().rows()

    def write(self, frame, path):
        frame.sink_parquet(path, compression="snappy")

    def to_pandas(self, frame):
        return frame.collect().to_pandas()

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
    return {name: Expected(task.answer(task.run())) for name, task in runs}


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
    written = str(Path(tempfile.mkdtemp(), "written.parquet"))
    table = pd.read_parquet(parquet)

    def pandas_checksum(frame) -> Rows:
        return checksum(list(frame.itertuples(index=False, name=None)))

    return {
        "CSV: infer, read, aggregate": Task(lambda: api.totals(api.csv(csv))),
        "JSON: infer, read, aggregate": Task(lambda: api.totals(api.json(json))),
        "Parquet: read and write": Task(
            lambda: api.write(api.parquet(parquet), written),
            lambda _: pandas_checksum(pd.read_parquet(written)),
        ),
        "From pandas, aggregate": Task(lambda: api.totals(api.from_pandas(table))),
        "Parquet to pandas": Task(lambda: api.to_pandas(api.parquet(parquet)), pandas_checksum),
        "Parquet to Python rows": Task(lambda: api.rows(api.parquet(parquet)), checksum),
    }
