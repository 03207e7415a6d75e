"""No damaged input makes one of firesteel's parsers panic, crash or hang."""

from fuzzing.parsers import Fuzzer
from fuzzing.search import search


def test_damaged_input_is_read_or_refused():
    verdicts = search(Fuzzer, range(3_000))
    assert verdicts["finding"] == 0
    assert min(verdicts["read"], verdicts["refused"]) > 500
