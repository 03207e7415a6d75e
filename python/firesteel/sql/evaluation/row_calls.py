"""Calls row UDFs. The loop over the rows is the engine's."""

from collections.abc import Iterator
from functools import partial

from firesteel import _native
from firesteel.sql.evaluation import coercion
from firesteel.sql.evaluation.conventions import ARROW_ROW
from firesteel.sql.evaluation.operator import Chain, Operator


def call_for_rows(
    chains: list[Chain], inputs: Iterator[bytes], operator: Operator
) -> Iterator[bytes]:
    through_arrow = partial(coercion.through_arrow, operator=operator)
    calls = [
        (
            chain.load(),
            chain.columns,
            through_arrow if chain.convention == ARROW_ROW else coercion.through_pickle,
        )
        for chain in chains
    ]
    for batch in inputs:
        yield _native.call_for_rows(batch, operator.input, operator.output, calls)
