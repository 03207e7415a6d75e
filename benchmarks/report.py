"""Lays out the outcomes of a suite as a Markdown table."""

from benchmarks.answers import Expected
from benchmarks.job import Job, Outcome


def problems(expected: dict[str, Expected], outcome: Outcome) -> dict[str, str]:
    """What went wrong, for each task that failed or gave a wrong answer."""
    found = {}
    for name, wanted in expected.items():
        if outcome.lacks(name):
            continue
        if name not in outcome.answers:
            found[name] = f"failed: {outcome.errors.get(name, 'its process ended early')}"
        elif difference := wanted.difference(outcome.answers[name]):
            found[name] = f"wrong: {difference}"
    return found


def duration(seconds: float) -> str:
    milliseconds = seconds * 1000
    if milliseconds < 0.01:
        return f"{seconds * 1e9:,.0f} ns"
    return f"{milliseconds:,.{2 if milliseconds < 10 else 0}f} ms"


def column(
    engine: str, names: list[str], outcome: Outcome, faults: dict[str, str], total: bool
) -> list[str]:
    cells = [f"{engine} {outcome.version}".strip()]
    times = {name: duration(seconds) for name, seconds in outcome.seconds.items()}
    cells += [
        faults[name].split(":")[0] if name in faults else times.get(name, "-") for name in names
    ]
    if total:
        cells.append("incomplete" if faults else duration(sum(outcome.seconds.values())))
    sizes = outcome.idle_bytes, outcome.peak_bytes
    return [*cells, *(f"{size / 2**20:,.0f} MiB" if size else "unknown" for size in sizes)]


def table(
    job: Job, names: list[str], outcomes: dict[str, Outcome], faults: dict[str, dict[str, str]]
) -> str:
    total = getattr(job.module, "HAS_TOTAL", False)
    columns = [["", *names, *(["Total"] if total else []), "Idle memory", "Peak memory"]]
    columns += [column(e, names, outcome, faults[e], total) for e, outcome in outcomes.items()]
    for position, cells in enumerate(columns):
        width = max(map(len, cells))
        pad = str.rjust if position else str.ljust
        rule = "-" * (width - 1) + (":" if position else "-")
        columns[position] = [pad(cell, width) for cell in [cells[0], rule, *cells[1:]]]
    title = job.module.TITLE.format(scale=job.scale)
    title += f", in {job.megabytes} MB" if job.megabytes else ""
    lines = [f"\n{title}. {job.threads} threads, median of at least {job.runs} runs.\n"]
    lines += ["| " + " | ".join(row) + " |" for row in zip(*columns, strict=True)]
    notes = [f"- {e}, {name}, {fault}" for e in faults for name, fault in faults[e].items()]
    return "\n".join([*lines, "", *(notes or ["Every answer agrees with DuckDB's."])])
