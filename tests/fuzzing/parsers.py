"""Feeds damaged input to each parser. Any error is fine, but no panic, crash or hang is."""

import random
import tempfile
from functools import partial
from pathlib import Path

from .child import Child, Failure
from .mutation import cut_down, mutate_bytes, mutate_text
from .targets import FILES, TARGETS, Targets


def as_bytes(value):
    return value.encode() if isinstance(value, str) else value


class Fuzzer:
    def __init__(self, target=None, shrinks=True):
        self.target, self.shrinks, self.samples = target, shrinks, {}
        self.folder = tempfile.TemporaryDirectory(prefix="firesteel-fuzz-")
        self.child = Child(partial(Targets, Path(self.folder.name)))

    def close(self):
        self.child.close()
        self.folder.cleanup()

    def run(self, seeds):
        """For each seed, a verdict, and a report if it is a finding."""
        return (self.try_seed(seed, self.target or TARGETS[seed % len(TARGETS)]) for seed in seeds)

    def try_seed(self, seed, target):
        if target not in self.samples:
            self.samples[target] = self.child.call("samples", target)
        rng, samples = random.Random(seed), self.samples[target]
        sample, variation = rng.choice(samples), rng.getrandbits(30)
        place = rng.randrange(len(sample))
        data, is_text = as_bytes(sample[place]), isinstance(sample[place], str)
        for _ in range(rng.choice([1, 1, 1, 2, 2, 4])):
            by_token = rng.random() < 0.8 and (is_text or target in FILES)
            mutate = mutate_text if by_token else mutate_bytes
            data = mutate(rng, data, as_bytes(rng.choice(samples)[place]))[:100_000]

        def inputs(data):
            damaged = data.decode(errors="replace") if is_text else data
            return (*sample[:place], damaged, *sample[place + 1 :])

        def read(data):
            return self.child.call("read", target, inputs(data), variation)

        failure = read(data)
        if not isinstance(failure, Failure) or not failure.is_fault():
            return "refused" if failure else "read", None
        if self.shrinks and failure.condition == "INTERNAL_ERROR":
            data = cut_down(data, lambda shorter: bool((own := read(shorter)) and own.is_fault()))
        command = f"parsers --seed {seed} --count 1 --target '{target}'"
        return "fault", f"{command}\n{inputs(data)!r:.2000}\n{failure.condition}: {failure.message}"
