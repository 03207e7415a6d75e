"""The table `t`, whose values are hashes of its row numbers, and `t_zstd`, a copy of it."""

from pathlib import Path

from benchmarks.job import Job

ROWS = 5_000_000

MACROS = """
SET TimeZone = 'UTC';
CREATE MACRO pick(id, salt, choices) AS (hash(id::VARCHAR || '/' || salt) % choices)::BIGINT;
CREATE MACRO word(id, salt) AS [
    'amber', 'Basalt', 'cinder', 'dune', 'Ember', 'flint', 'granite', 'harbour', 'iron', 'Jasper',
    'kiln', 'lantern', 'marble', 'North', 'of', 'pumice', 'quartz', 'river', 'slate', 'the'
][1 + pick(id, salt, 20)];
CREATE MACRO foreign_word(id, salt) AS [
    'Zürich', 'café', 'Ångström', 'Москва', 'Αθήνα', '東京', 'São Paulo', 'Kraków', '서울', 'naïve'
][1 + pick(id, salt, 10)];
"""

COLUMNS = {
    "id": "id",
    "tiny": "pick(id, 1, 100)::INTEGER",
    "dense": "pick(id, 2, 100000)::INTEGER",
    "sparse": "pick(pick(id, 3, $rows), 4, 1000000000000000)",
    "skewed": "floor(pow(1000000, pow(pick(id, 5, 1000000) / 1000000, 3)))::BIGINT",
    "nullable": "if(pick(id, 6, 5) = 0, NULL, pick(id, 7, 1000))::INTEGER",
    "flag": "pick(id, 8, 3) = 0",
    "measure": "pick(id, 9, 1000000000000) / 999999937",
    "price": "(pick(id, 10, 10000000) / 100)::DECIMAL(12, 2)",
    "rate": "((1 + pick(id, 11, 9999)) / 10000)::DECIMAL(6, 4)",
    "category": "word(id, 12) || pick(id, 13, 5)",
    "code": "'C' || pick(id, 14, 100000)",
    "email": "word(id, 15) || '-' || pick(id, 16, $rows) || '@' || word(id, 17) || '.example'",
    "sentence": "array_to_string([word(id, 100 + n) FOR n IN range(4 + pick(id, 18, 14))], ' ')",
    "unicode": "concat_ws(' ', foreign_word(id, 19), pick(id, 20, 100000), foreign_word(id, 21))",
    "digits": "pick(id, 22, 1000000000)::VARCHAR",
    "day": "DATE '2000-01-01' + pick(id, 23, 9000)::INTEGER",
    "moment": "make_timestamp(1500000000000000 + pick(id, 24, 200000000000000))::TIMESTAMPTZ",
    "moment_text": "make_timestamp((1500000000 + pick(id, 25, 200000000)) * 1000000)::VARCHAR",
    "document": """to_json({
        id: id, kind: word(id, 26), user: {name: word(id, 27), age: pick(id, 28, 90)},
        tags: [word(id, 29), word(id, 30)], score: pick(id, 31, 10000) / 100
    })::VARCHAR""",
    "numbers": "[pick(id, 200 + n, 1000)::INTEGER FOR n IN range(1 + pick(id, 32, 8))]",
    "words": "[word(id, 300 + n) FOR n IN range(1 + pick(id, 33, 4))]",
    "point": "{x: pick(id, 34, 1000)::INTEGER, y: pick(id, 35, 100000) / 100, label: word(id, 36)}",
}


def rows_of(job: Job) -> int:
    return max(1, round(job.scale * ROWS))


def make_data(job: Job, folder: Path) -> None:
    import duckdb
    import pyarrow.parquet as pq

    connection = duckdb.connect()
    connection.execute(MACROS)
    columns = ", ".join(f'{value} AS "{name}"' for name, value in COLUMNS.items())
    query = f"SELECT {columns} FROM range($rows) AS numbers(id)".replace("$rows", str(rows_of(job)))
    batches = connection.sql(query).to_arrow_reader(250_000)

    def writer(name, codec):
        path = folder / f"{name}.parquet"
        return pq.ParquetWriter(
            path, batches.schema, compression=codec, store_decimal_as_integer=True
        )

    with writer("t", "snappy") as snappy, writer("t_zstd", "zstd") as zstd:
        for batch in batches:
            snappy.write_batch(batch)
            zstd.write_batch(batch)


def ensure_table(job: Job, name: str, query: str) -> None:
    """Adds an area's own table to the suite's folder, if it is missing."""
    import duckdb

    path = job.folder / f"{name}.parquet"
    if path.exists():
        return
    connection = duckdb.connect()
    connection.execute(MACROS)
    connection.read_parquet(str(job.folder / "t.parquet")).create_view("t")
    staged = path.with_suffix(".staged")
    connection.sql(query.replace("$rows", str(rows_of(job)))).write_parquet(str(staged))
    staged.rename(path)
