"""Times firesteel beside other engines, checks every answer against DuckDB's, and prints tables.

Each engine runs a suite in a process of its own, on the same files and cores. A time is the median
of several runs after a warm-up. The exit status is 1 if firesteel fails or answers wrongly.
"""

import argparse
import os
import sys
from pathlib import Path

from benchmarks import report, worker
from benchmarks.job import Job

SUITES = ["tpch", "tpcds", "h2o", "operators", "latency", "files", "rdd", "udf", "spilling"]
INSTALLED_ENGINES = ["firesteel", "duckdb", "polars"]
OPTIONAL_ENGINES = ["sail", "spark"]


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    add("--scale", type=float, default=1, help="the TPC scale factor, or a multiple of the size")
    add("--engines", nargs="+", choices=INSTALLED_ENGINES + OPTIONAL_ENGINES)
    add("--queries", nargs="+", type=int, metavar="N", help="of TPC-H or TPC-DS")
    add("--only", nargs="+", metavar="WORD", help="areas or parts of names: operators, spilling")
    add("--memory", type=int, metavar="MB", help="a memory budget for the engines that take one")
    add("--data", type=Path, default=cache / "firesteel" / "data", help="where data is kept")
    add("--runs", type=int, default=3, help="timed runs of each task; quick tasks get more")
    add("--threads", type=int, default=len(worker.usable_cores()))
    add("--sail", metavar="PYTHON", help="adds Sail, from a Python with pysail and pyspark-client")
    add("--spark", metavar="PYTHON", help="adds Spark, from a Python with pyspark")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if min(arguments.scale, arguments.runs, arguments.threads) <= 0:
        parser.error("--scale, --runs and --threads must be positive")
    requested = [engine for engine in OPTIONAL_ENGINES if getattr(arguments, engine)]
    arguments.engines = arguments.engines or INSTALLED_ENGINES + requested
    for engine in set(arguments.engines) - {*INSTALLED_ENGINES, *requested}:
        parser.error(f"{engine} needs --{engine} PYTHON")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    faults = 0
    for suite in arguments.suites or SUITES:
        job = Job(
            suite=suite,
            scale=arguments.scale,
            data=str(arguments.data.resolve()),
            queries=arguments.queries or [],
            runs=arguments.runs,
            threads=arguments.threads,
            only=arguments.only or [],
        )
        job.megabytes = arguments.memory or round(getattr(job.module, "MEGABYTES", 0) * job.scale)
        job, expected = worker.prepare(job)
        outcomes = {
            engine: worker.measure(job, engine, getattr(arguments, engine, sys.executable))
            for engine in arguments.engines
            if engine in getattr(job.module, "ENGINES", arguments.engines)
        }
        problems = {engine: report.problems(expected, outcomes[engine]) for engine in outcomes}
        print(report.table(job, list(expected), outcomes, problems), flush=True)
        faults += len(problems.get("firesteel", {}))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
