"""Runs a search over a range of seeds."""

import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

BATCH = 100


def search(make, seeds, jobs=1):
    """Prints each finding, and counts the verdicts. `make` gives a `Comparer` or a `Fuzzer`."""
    batches = iter([list(own) for _, own in itertools.groupby(seeds, lambda seed: seed // BATCH)])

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
