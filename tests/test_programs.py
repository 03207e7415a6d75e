"""Whole PySpark programs print what they print on Spark, which `programs/NAME.out` records."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.py"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_program_prints_what_spark_prints(program, tmp_path):
    result = subprocess.run(
        [sys.executable, "-m", "firesteel", program],
        cwd=tmp_path,
        env={**os.environ, "TZ": "UTC", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout == program.with_suffix(".out").read_text(encoding="utf-8")
