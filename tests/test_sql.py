"""Runs the statements of tests/sql/*.sql and compares the answers with Apache Spark's.

A case is a statement, ending with a semicolon at the end of a line, and then its answer:

    -- A comment.
    SELECT id, id / 2 AS half, 'x' AS text FROM range(2);
    --: id: bigint | half: double | text: string
    --> 0 | 0.0 | 'x'
    --> 1 | 0.5 | 'x'

    SELECT 1 / 0;
    --! DIVIDE_BY_ZERO

`--:` gives the columns' names and types, `-->` a row, and `--!` an error's condition. A command
that returns no columns has no answer, and only has to succeed. Rows are sorted as text, unless the
statement has an ORDER BY outside all parentheses. Floats are rounded to 12 digits, since the order
of a sum is free; cast one to a string to see them all. Each file has a session of its own, in UTC,
so its views and settings last to its end.

To add cases, write only the statements, and have Spark fill in the answers:

    python tests/sql/record.py tests/sql/FEATURE.sql
"""

from pathlib import Path

import pytest
from sql.cases import ERROR, answer, is_ordered, read_cases

FILES = sorted(Path(__file__).with_name("sql").glob("*.sql"))


def describe_mismatch(spark, path, case, got):
    lines = [f"{path.name}:{case.line}", case.statement]
    lines += [f"  want {line}" for line in case.answer or ["no columns"]]
    lines += [f"  got  {line}" for line in got or ["no columns"]]
    if got and got[0].startswith(ERROR):
        try:
            spark.sql(case.statement).collect()
        except Exception as error:
            lines.append("       " + str(error).strip().split("\n")[0])
    return "\n".join(lines)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_answers_are_sparks(spark, path):
    cases = read_cases(path)
    assert cases
    mismatches = [
        describe_mismatch(spark, path, case, got)
        for case in cases
        if (got := answer(spark, case.statement)) != case.answer
    ]
    if mismatches:
        summary = f"{len(mismatches)} of {len(cases)} answers differ from Spark's"
        pytest.fail("\n\n".join([summary, *mismatches]), pytrace=False)


def test_only_a_top_level_order_by_fixes_the_order_of_rows():
    assert is_ordered("SELECT f(')') FROM (SELECT 1) order\nby 1")
    assert not is_ordered("SELECT 'ORDER BY' FROM (SELECT 1 ORDER BY 1) -- ORDER BY")
