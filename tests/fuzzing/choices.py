"""Random choices that are recorded as a tree, so that what they made can be made simpler.

A generator draws numbers, of which zero is always the simplest, and marks its recursive steps with
`part`. Replaying a pruned tree then gives a smaller output that is still well-formed.
"""

import functools
from collections import defaultdict
from dataclasses import dataclass, field, replace


@dataclass(slots=True)
class Part:
    name: str
    draws: list = field(default_factory=list)
    parts: list = field(default_factory=list)


class Chooser:
    """Draws from `rng` or, without one, replays `script`, where all that is missing is zero."""

    def __init__(self, rng=None, script=None):
        self.rng = rng
        self.record = Part("")
        self.script = script and Replay(script)

    def below(self, bound):
        drawn = int(self.rng.random() * bound) if self.rng else self.script.draw() % bound
        self.record.draws.append(drawn)
        return drawn

    def chance(self, probability):
        drawn = self.rng.random() < probability if self.rng else self.script.draw() > 0
        self.record.draws.append(drawn)
        return drawn

    def pick(self, options):
        return options[self.below(len(options))]


class Replay:
    def __init__(self, script):
        self.draws = script.draws[::-1]
        self.parts = defaultdict(list)
        for child in reversed(script.parts):
            self.parts[child.name].append(child)

    def draw(self):
        return self.draws.pop() if self.draws else 0

    def enter(self, name):
        return Replay(self.parts[name].pop() if self.parts[name] else Part(name))


def part(method):
    """Records a method's choices apart from its caller's, so that either can change alone."""

    @functools.wraps(method)
    def recorded(self, *arguments):
        record, script = self.record, self.script
        self.record, self.script = Part(method.__name__), script and script.enter(method.__name__)
        record.parts.append(self.record)
        result = method(self, *arguments)
        self.record, self.script = record, script
        return result

    return recorded


def descendants(tree):
    for child in tree.parts:
        yield child
        yield from descendants(child)


def simplifications(tree):
    """Trees that differ from this one in one place, the boldest first."""
    yield Part(tree.name)
    yield from (inner for inner in descendants(tree) if inner.name == tree.name)
    for index, drawn in enumerate(tree.draws):
        if drawn:
            yield replace(tree, draws=[*tree.draws[:index], 0, *tree.draws[index + 1 :]])
    for index, child in enumerate(tree.parts):
        before, after = tree.parts[:index], tree.parts[index + 1 :]
        yield replace(tree, parts=before + after)
        for simpler in simplifications(child):
            yield replace(tree, parts=[*before, simpler, *after])


def shrink(made, remake, still_fails):
    """The shortest failing output found. Outputs have a `text` and the `record` that made them."""
    tried = set()
    while True:
        for candidate in map(remake, simplifications(made.record)):
            if len(candidate.text) < len(made.text) and candidate.text not in tried:
                tried.add(candidate.text)
                if still_fails(candidate):
                    made = candidate
                    break
        else:
            return made
