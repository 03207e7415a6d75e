"""Reading each kind of column, from files that pyarrow wrote with snappy and with zstd."""

from benchmarks.operators.case import Case

SCANS = {
    "integers": "select sum(id) a, sum(tiny) b, sum(dense) c, sum(sparse % 7) d from {}",
    "nulls": "select sum(nullable) from {}",
    "doubles and decimals": "select sum(measure) a, sum(price) b, sum(rate) c from {}",
    "repeated strings": "select sum(length(category)) a, sum(length(code)) b from {}",
    "distinct strings": "select sum(length(email)) a, sum(length(sentence)) b from {}",
    "arrays": "select sum(array_length(numbers)) a, sum(array_length(words)) b from {}",
    "a struct's field": "select sum(point.x) from {}",
    "one row in a hundred": "select id, email, measure, moment from {} where tiny = 7",
    "one row": "select id, email, sentence, price from {} where id = 4321",
}

CASES = [
    Case(f"{name}, {codec}", sql.replace("array_length", "size"), sql, sql)
    for name, text in SCANS.items()
    for codec, sql in {"snappy": text.format("t"), "zstd": text.format("t_zstd")}.items()
]
