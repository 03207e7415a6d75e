"""Many rows on their way out, as Arrow."""

from benchmarks.operators.case import Case

CASES = [
    Case("numbers", "select id, dense, nullable, measure, price, day from t"),
    Case("repeated strings", "select category, code from t"),
    Case("distinct strings", "select email, unicode, digits from t"),
    Case("half of the rows", "select id, code, email, measure from t where tiny < 50"),
    Case("arrays and structs", "select numbers, words, point from t"),
]
