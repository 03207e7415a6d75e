"""The command that runs a search for as long as asked."""

import argparse
import os
import sys
import time
from functools import partial

from .comparison import Comparer
from .engines import RIVALS
from .parsers import Fuzzer
from .search import search
from .tables import SCALES
from .targets import TARGETS


def parse_arguments():
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--count", type=int, default=10_000, help="how many cases to try")
    common.add_argument("--seed", type=int, default=0, help="the first case")
    common.add_argument("--jobs", type=int, default=os.cpu_count(), help="cases at a time")
    common.add_argument("--no-shrink", action="store_true", help="report cases as they were made")
    parser = argparse.ArgumentParser("python -m tests.fuzzing")
    searches = parser.add_subparsers(dest="search", required=True)
    queries = searches.add_parser("queries", parents=[common], help="compare random queries")
    queries.add_argument("--scale", choices=SCALES)
    queries.add_argument("--against", help=f"{', '.join(RIVALS)}, or the folder of another build")
    parsers = searches.add_parser("parsers", parents=[common], help="feed parsers damaged input")
    parsers.add_argument("--target", choices=TARGETS)
    return parser.parse_args()


def main():
    options, start = parse_arguments(), time.monotonic()
    if options.search == "queries":
        make = partial(Comparer, options.scale, options.against, not options.no_shrink)
    else:
        make = partial(Fuzzer, options.target, not options.no_shrink)
    verdicts = search(make, range(options.seed, options.seed + options.count), options.jobs)
    findings = verdicts.pop("finding", 0)
    for verdict, count in verdicts.most_common():
        print(f"{count:>8} {verdict}")
    print(f"{options.count} cases, {findings} findings, {time.monotonic() - start:.0f} s")
    return findings > 0


if __name__ == "__main__":
    sys.exit(main())
