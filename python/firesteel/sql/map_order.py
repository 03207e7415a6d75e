"""The order in which Spark goes through a Python dict, which orders the columns of `agg({...})`.

A dict reaches Spark as a Java `HashMap` and is copied to a Scala `Map`. One of up to four entries
keeps the Java order, and a larger one is a trie over five bits of the hash at a time.
"""

from collections import defaultdict

_WORD = 0xFFFFFFFF


def in_scala_order(keys: list[str]) -> list[str]:
    if len(keys) > 4:
        return _in_trie_order(keys, shift=0)
    return sorted(keys, key=lambda key: (_java_hash(key) ^ _java_hash(key) >> 16) % 16)


def _java_hash(text: str) -> int:
    code = 0
    for unit in memoryview(text.encode("utf-16")).cast("H")[1:]:
        code = (31 * code + unit) & _WORD
    return code


def _scala_hash(text: str) -> int:
    code = _java_hash(text)
    code = (code + ~(code << 9)) & _WORD
    code ^= code >> 14
    code = (code + (code << 4)) & _WORD
    return code ^ code >> 10


def _in_trie_order(keys: list[str], shift: int) -> list[str]:
    """A node gives the keys that it holds itself, and then those of its children."""
    if len(keys) == 1 or shift >= 32:
        return keys
    slots = defaultdict(list)
    for key in keys:
        slots[_scala_hash(key) >> shift & 31].append(key)
    order = sorted(slots, key=lambda slot: (len(slots[slot]) > 1, slot))
    return [key for slot in order for key in _in_trie_order(slots[slot], shift + 5)]
