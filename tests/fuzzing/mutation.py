"""Damages valid input at random, and cuts down input that makes a parser fail."""

import re

TOKEN = re.compile(rb"\w+|\s+|.", re.DOTALL)
AWKWARD_TOKENS = [
    *b"0 -1 255 2147483647 -2147483648 4294967296 9223372036854775807 -9223372036854775808".split(),
    *b"1e999 1e-2147483649 0.000000000000000000000000000000000000001 NaN NULL".split(),
    b"9" * 40,
    *(bytes([byte]) for byte in b"\0\r\n\t \"'`\\()[]{}<>,.:;*?+-/%&$^|@#="),
    *(text.encode() for text in ("é", "İ", "ß", "日", "😀", "\u2028", "\ufeff", "\\u", "\\ud800")),
]
# Extremes as fixed-width numbers and as variable-length ones.
AWKWARD_BYTES = [b"\0", b"\1", b"\x7f", b"\x80", b"\xff", b"\0" * 4, b"\xff" * 4, b"\xff" * 8]
AWKWARD_BYTES += [b"\xff\xff\xff\x7f", b"\xfe\xff\xff\xff\x07", b"\xfe" + b"\xff" * 8 + b"\1"]


def mutate_text(rng, text, donor):
    tokens = TOKEN.findall(text)
    start = rng.randint(0, len(tokens))
    end = start + rng.choice([0, 1, 1, 1, 2, 5])
    match rng.randrange(8):
        case 0:
            tokens[start:end] = []
        case 1:
            tokens[start:end] *= rng.choice([2, 2, 3, 20, 3000])
        case 2:
            tokens[start:] = []
        case 3 | 4:
            offered = TOKEN.findall(donor)
            first = rng.randint(0, len(offered))
            tokens[start:end] = offered[first : first + rng.choice([1, 1, 3, 8])]
        case 5 if numbers := [place for place, token in enumerate(tokens) if token.isdigit()]:
            tokens[rng.choice(numbers)] = rng.choice(AWKWARD_TOKENS[:14])
        case _:
            tokens[start:end] = [rng.choice(AWKWARD_TOKENS)]
    return b"".join(tokens)


def mutate_bytes(rng, data, donor):
    """Mostly in place, since a shift makes every later offset wrong and ends the parse early."""
    start = rng.randrange(len(data) or 1)
    match rng.randrange(12):
        case 0:
            return data[:start] + data[start + rng.choice([1, 4, len(data)]) :]
        case 1:
            return data[:start] + rng.choice(AWKWARD_BYTES) + data[start + 1 :]
        case 2:
            patch = donor[rng.randrange(len(donor) or 1) :][:8]
        case 3 | 4 | 5:
            patch = rng.choice(AWKWARD_BYTES)
        case 6 | 7:
            patch = rng.randbytes(1)
        case _:
            patch = bytes(byte ^ 1 << rng.randrange(8) for byte in data[start : start + 1])
    return data[:start] + patch + data[start + len(patch) :]


def cut_down(data, still_fails, attempts=300):
    size = len(data) // 2
    while size and attempts > 0:
        start = 0
        while start < len(data) and (attempts := attempts - 1) > 0:
            if still_fails(shorter := data[:start] + data[start + size :]):
                data = shorter
            else:
                start += size
        size //= 2
    return data
