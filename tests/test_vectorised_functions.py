"""Functions that work on a whole batch at once agree with DuckDB on rows of every shape."""

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

ROWS = 20_000
PIECES = [
    "a",
    "ab",
    "aa",
    " ",
    "-",
    "7",
    "42",
    "Straße",
    "é",
    "ΟΔΟΣ",
    "東",
    "a long stretch of text",
]


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(6)

    def column(values, kind=None):
        return pa.array(values, kind, mask=random.random(ROWS) < 0.1)

    def texts(pieces):
        lengths = random.integers(0, 6, ROWS)
        chosen = random.choice(pieces, (ROWS, 5)).tolist()
        return column(["".join(row[:length]) for row, length in zip(chosen, lengths, strict=True)])

    doubles = random.integers(-99_999, 99_999, ROWS) / 1000
    lists = [random.integers(0, 9, n).tolist() for n in random.integers(0, 15, ROWS)]
    return pa.table(
        {
            "id": np.arange(ROWS),
            "i": column(random.integers(-5, 5, ROWS)),
            "j": column(random.zipf(1.5, ROWS) % 1000),
            "x": column(doubles),
            "y": column(np.where(random.random(ROWS) < 0.1, np.nan, doubles[::-1])),
            "s": texts([piece for piece in PIECES if piece.isascii()]),
            "u": texts(PIECES),
            "a": column(lists, pa.list_(pa.int32())),
        }
    )


@pytest.fixture
def frame(spark, table):
    return spark.createDataFrame(table)


def comparable(values):
    return ["NaN" if value != value else value for value in values]


@pytest.mark.parametrize(
    ("expression", "in_duckdb"),
    [
        ("case when i < 0 then j when j > 3 then i * 2 when x > 90 then 7 end", None),
        ("case when i <> 0 then j % i else -1 end", None),
        ("case when i = 0 then s when j > 1 then 'many' else upper(s) end", None),
        ("case when x > 99 then y + 1 when y > 0 then x else y end", None),
        ("coalesce(i, j + 1, 5)", None),
        ("coalesce(s, u)", None),
        ("greatest(i, j, 2)", None),
        ("least(x, y)", None),
        ("greatest(x, y)", None),
        ("round(x, 2)", "round(x::decimal(9, 3), 2)::varchar::double"),
        ("floor(x)", None),
        ("cast(x as decimal(9, 2))", "round(x::decimal(9, 3), 2)"),
        ("round(cast(j as decimal(9, 0)) / cast(nullif(i, 0) as byte))", "round(j / nullif(i, 0))"),
        ("replace(u, 'aa', '<>')", None),
        ("replace(u, left(s, 1), '')", None),
        ("split(u, 'a ')", "string_split(u, 'a ')"),
        ("split_part(u, 'a', -2)", None),
        ("instr(u, 'ab')", None),
        ("translate(u, 'a-a7', 'AZ')", None),
        ("substring(u, 4, 13)", None),
        ("trim(u)", None),
        ("lpad(u, 14, 'xy')", None),
        ("concat_ws(', ', s, u)", None),
        ("levenshtein(s, 'a lot of tea')", None),
        ("regexp_extract(u, '([ab]+)-?([0-9]*)', 2)", None),
        ("regexp_replace(u, '(a+)|7', '[$1]')", r"regexp_replace(u, '(a+)|7', '[\1]', 'g')"),
        ("array_contains(a, 3)", None),
        ("array_max(a)", "list_max(a)"),
        ("array_min(a)", "list_min(a)"),
        ("size(array_distinct(a))", "len(list_distinct(a))"),
        ("filter(a, e -> e > i)", "list_filter(a, lambda e: e > i)"),
    ],
)
def test_an_expression_has_duckdbs_values(table, frame, expression, in_duckdb):
    for condition in ("true", "j = 2"):
        query = f"select {in_duckdb or expression} from rows where {condition}"
        expected = duckdb.from_arrow(table).query("rows", query).to_arrow_table()
        found = frame.where(condition).selectExpr(expression).toArrow()
        assert comparable(found[0].to_pylist()) == comparable(expected[0].to_pylist())


def test_case_changes_as_in_python(table, frame):
    found = frame.selectExpr("upper(u)", "lower(u)").toArrow()
    texts = table["u"].to_pylist()
    assert found[0].to_pylist() == [text and text.upper() for text in texts]
    assert found[1].to_pylist() == [text and text.lower() for text in texts]


def test_a_branch_raises_only_for_its_own_rows(frame):
    guarded = frame.selectExpr("sum(case when i <> 0 then 12 div i else 0 end)")
    assert guarded.first() == frame.where("i <> 0").selectExpr("sum(12 div i)").first()
    with pytest.raises(Exception, match="DIVIDE_BY_ZERO"):
        frame.selectExpr("sum(case when i >= 0 then 12 div i else 0 end)").first()


def test_csv_from_several_threads_keeps_its_rows_in_order(table, frame, tmp_path):
    frame.select("id", "i", "x").coalesce(1).write.csv(str(tmp_path / "out"), header=True)
    (file,) = (tmp_path / "out").glob("*.csv")
    expected = table.select(["id", "i", "x"]).to_pandas()
    pd.testing.assert_frame_equal(pd.read_csv(file), expected, check_exact=True)
