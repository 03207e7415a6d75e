"""Runs the conformance suites in ../shared, and fails if one passes fewer cases than its floor."""

import json
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
FLOORS = ".ci/floors.toml"
MOST_WRONG_ANSWERS = 10


def results_of(script: str, *arguments: str) -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        saved = Path(scratch, "results.json")
        command = [sys.executable, str(SHARED / "conformance" / script), "--json", str(saved)]
        subprocess.run([*command, *arguments], check=True, stdout=subprocess.DEVNULL)
        return json.loads(saved.read_bytes())


def git(*arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True).stdout


def highest_floors() -> Counter[str]:
    """The highest that each floor has been in any commit."""
    highest = Counter[str]()
    for commit in git("log", "--format=%H", "--", FLOORS).split():
        highest |= Counter(tomllib.loads(git("show", f"{commit}:{FLOORS}")))
    return highest


def main() -> int:
    floors = tomllib.loads((ROOT / FLOORS).read_text(encoding="utf-8"))
    faults = [f"the floor of {name} has fallen" for name in highest_floors() - Counter(floors)]

    suites = [f"--suite={name}" for name in floors if not name.startswith("sql")]
    examples = results_of("doctests.py", *suites).values()
    passed = Counter(example["suite"] for example in examples if not example["failure"])
    statements = results_of("sql.py", "--engine=firesteel")
    for statement in (own for own in statements if own["kind"] == "pass"):
        condition = statement["want"].get("error")
        passed["sql"] += 1
        passed["sql-error-conditions"] += bool(condition) and condition == statement["got"]["error"]
    for name, floor in floors.items():
        print(f"{name}: {passed[name]} passed, and the floor is {floor}")
        faults += [f"{name} is below its floor"] * (passed[name] < floor)

    harmless = ("pass", "raised", "different names")
    wrong = [own["at"] for own in statements if own["kind"] not in harmless]
    if len(wrong) > MOST_WRONG_ANSWERS:
        faults.append(f"{len(wrong)} statements have wrong answers: {', '.join(wrong)}")
    print(*faults, sep="\n", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
