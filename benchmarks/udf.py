"""Python functions in queries, beside what the function alone costs."""

from benchmarks.answers import Expected
from benchmarks.job import Job, Task

TITLE = "Python UDFs, {scale:g} times 4 million rows"
ENGINES = ["firesteel", "spark"]

BARE = "The function in a plain loop, divided by the cores"
ROW = "The function as a UDF"
IDENTITY = "The identity UDF, for each row"
PANDAS = "A pandas UDF"


def rows_in(job: Job) -> int:
    return max(100, round(job.scale * 4_000_000))


def check_digit(number):
    """A weighted sum of 12 digits, as on a bar code. It takes a microsecond or two."""
    total = 0
    for position, digit in enumerate(f"{number:012d}"):
        total += int(digit) * (3 if position % 2 else 1)
    return -total % 10


def prepare(connection, job: Job) -> dict[str, Expected]:
    digits = " + ".join(f"id // {10**place} % 10 * {1 if place % 2 else 3}" for place in range(12))
    terms = {
        BARE: f"(1000 - ({digits})) % 10",
        ROW: f"(1000 - ({digits})) % 10",
        IDENTITY: "id",
        PANDAS: "sqrt(id) * 2 + 1",
    }
    numbers = f"FROM range({rows_in(job)}) AS numbers(id)"
    return {
        name: Expected(connection.sql(f"SELECT sum({term}) {numbers}").fetchall())
        for name, term in terms.items()
    }


def tasks(engine: str, session, job: Job) -> dict[str, Task]:
    from pyspark.sql import functions as F

    rows = rows_in(job)

    def plain_loop():
        total = 0
        for number in range(rows):
            total += check_digit(number)
        return [(total,)]

    def total(function):
        return lambda: session.range(rows).select(F.sum(function("id"))).collect()

    return {
        BARE: Task(plain_loop, shared_by=job.threads),
        ROW: Task(total(F.udf(check_digit, "long"))),
        IDENTITY: Task(total(F.udf(lambda number: number, "long")), shared_by=rows),
        PANDAS: Task(total(F.pandas_udf(lambda numbers: numbers**0.5 * 2 + 1, "double"))),
    }
