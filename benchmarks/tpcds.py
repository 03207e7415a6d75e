"""The 99 queries derived from TPC-DS, on data from tpcgen-cli.

Many sort by expressions that they do not return, so their rows are checked in any order.
"""

from pathlib import Path

from benchmarks import tpc
from benchmarks.answers import Expected
from benchmarks.job import Job, run_program

TITLE = "TPC-DS at scale factor {scale:g}, from Parquet"
HAS_TOTAL = True
tasks = tpc.tasks


def make_data(job: Job, folder: Path) -> None:
    run_program("tpcgen-cli", "tpcds", "parquet", "-s", f"{job.scale:g}", "--output-dir", folder)


def prepare(connection, job: Job) -> dict[str, Expected]:
    job.ensure_data(make_data)
    return tpc.expect(connection, job, 99, lambda statement, names: [])
