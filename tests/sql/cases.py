"""Reads the cases of a .sql file, and spells a session's answers as those files hold them."""

import re
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal

COLUMNS, ROW, ERROR = "--: ", "--> ", "--! "

QUOTED_OR_COMMENT = re.compile(r"""'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|`[^`]*`|--.*|/\*[\s\S]*?\*/""")
INTERVAL_WITHOUT_PYTHON_VALUE = re.compile(r"\binterval\b(?! (day|hour|minute|second))")


@dataclass
class Case:
    line: int
    preamble: list[str]  # The comments and blank lines above the statement.
    statement: str
    answer: list[str]


def read_cases(path):
    cases, preamble, statement = [], [], []
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        if not statement and line.startswith((COLUMNS, ROW, ERROR)):
            cases[-1].answer.append(line)
        elif not statement and (not line.strip() or line.startswith("--")):
            preamble.append(line)
        elif line.rstrip().endswith(";"):
            text = "\n".join([*statement, line.rstrip()[:-1]])
            cases.append(Case(number - len(statement), preamble, text, []))
            preamble, statement = [], []
        else:
            statement.append(line)
    if statement or any(preamble):
        raise ValueError(f"{path} must end with a statement and its semicolon, or with an answer")
    return cases


def answer(spark, statement):
    """The lines that follow the statement in a file."""
    try:
        frame = spark.sql(statement)
        columns = [(field.name, field.dataType.simpleString()) for field in frame.schema.fields]
        rows = collect(frame, [data_type for _, data_type in columns])
    except Exception as error:
        return [ERROR + condition(error)]
    if not columns:
        return []
    header = " | ".join(f"{repr(name)[1:-1]}: {data_type}" for name, data_type in columns)
    lines = [ROW + " | ".join(map(spell, row)) for row in rows]
    return [COLUMNS + header, *(lines if is_ordered(statement) else sorted(lines))]


def collect(frame, data_types):
    as_text = [INTERVAL_WITHOUT_PYTHON_VALUE.search(data_type) for data_type in data_types]
    if any(as_text):
        names = [f"c{position}" for position in range(len(data_types))]
        items = [
            f"CAST({n} AS STRING)" if cast else n for n, cast in zip(names, as_text, strict=True)
        ]
        frame = frame.toDF(*names).selectExpr(*items)
    return frame.collect()


def condition(error):
    """Spark's name for an error. That of a failed job is only in its message."""
    in_message = re.search(r"\[([A-Z][A-Z0-9_.]{5,})\]", str(error))
    named = error.getCondition() if hasattr(error, "getCondition") else None
    return named or (in_message[1] if in_message else type(error).__name__)


def is_ordered(statement):
    """Whether the statement has an ORDER BY outside all parentheses."""
    depth = 0
    for token in re.findall(r"(?i)[()]|\border\s+by\b", QUOTED_OR_COMMENT.sub(" ", statement)):
        if token in "()":
            depth += 1 if token == "(" else -1
        elif depth == 0:
            return True
    return False


def spell(value):
    match value:
        case None:
            return "NULL"
        case bool():
            return str(value).lower()
        case float():
            return repr(float(f"{value:.12g}"))
        case Decimal():
            return f"{value:f}"
        case bytes() | bytearray():
            return f"X'{value.hex().upper()}'"
        case date() | time() | timedelta():
            return str(value)
        case dict():
            entries = sorted(f"{spell(key)}: {spell(item)}" for key, item in value.items())
            return "{" + ", ".join(entries) + "}"
        case tuple():
            return "(" + ", ".join(map(spell, value)) + ")"
        case list():
            return "[" + ", ".join(map(spell, value)) + "]"
    return repr(value)
