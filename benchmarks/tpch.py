"""The 22 queries derived from TPC-H, on data from tpchgen-cli."""

from pathlib import Path

from benchmarks import tpc
from benchmarks.answers import Expected
from benchmarks.job import Job, run_program

TITLE = "TPC-H at scale factor {scale:g}, from Parquet"
HAS_TOTAL = True
tasks = tpc.tasks


def make_data(job: Job, folder: Path) -> None:
    run_program("tpchgen-cli", "parquet", "-s", f"{job.scale:g}", "--output-dir", folder)


def sort_keys(statement: str, names: list[str]) -> list[int]:
    items = filter(str.strip, statement.partition("order by")[2].split(","))
    return [names.index(item.split()[0]) for item in items]


def prepare(connection, job: Job) -> dict[str, Expected]:
    job.ensure_data(make_data)
    return tpc.expect(connection, job, 22, sort_keys)
