"""Runs a search over a range of seeds."""

import itertools
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

BATCH = 100


def announced(batch):
    if batch[0] and batch[0] % (100 * BATCH) == 0:
        print(f"At seed {batch[0]}", file=sys.stderr)
    return batch


def search(make, seeds, jobs=1):
    """Prints each finding, and counts the verdicts. `make` gives a `Comparer` or a `Fuzzer`."""
    batches = [list(own) for _, own in itertools.groupby(seeds, lambda seed: seed // BATCH)]
    batches = map(announced, batches)

    def work(_):
        verdicts = Counter()
        with closing(make()) as searcher:
            for verdict, report in itertools.chain.from_iterable(map(searcher.run, batches)):
                verdicts["finding" if report else verdict] += 1
                if report:
                    print(f"{report}\n", flush=True)
        return verdicts

    with ThreadPoolExecutor(jobs) as pool:
        return sum(pool.map(work, range(jobs)), Counter())
