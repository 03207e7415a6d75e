"""The benchmarks' check of answers accepts what SQL leaves open, and nothing else."""

from decimal import Decimal

from benchmarks.answers import Expected


def test_rows_that_tie_may_change_places_even_across_the_limit():
    expected = Expected([(9, "a"), (5, "b"), (5, "c"), (5, "d"), (1, "e")], keys=[0], limit=3)
    assert expected.difference([(9, "a"), (5, "d"), (5, "b")]) is None
    assert expected.difference([(5, "b"), (9, "a"), (5, "c")]).startswith("row 1")
    assert expected.difference([(9, "a"), (5, "b"), (5, "b")]).startswith("row 3")
    assert expected.difference([(9, "a"), (5, "b")]) == "2 rows instead of 3"


def test_a_decimal_matches_a_double_to_its_last_place_and_a_decimal_exactly():
    assert Expected([(2 / 3,)]).difference([(Decimal("0.666667"),)]) is None
    assert Expected([(2 / 3,)]).difference([(Decimal("0.666668"),)])
    assert Expected([(Decimal("1.50"),)]).difference([(Decimal("1.51"),)])
