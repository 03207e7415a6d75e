"""The example job and the notebook, checked against the same sums done by pandas."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
DAYS = pd.read_csv(ROOT / "examples/data/seattle-weather.csv", parse_dates=["date"])


def test_the_example_job_finds_the_hottest_days_and_counts_frost():
    command = [sys.executable, "-m", "firesteel", ROOT / "examples/weather.py"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    year = DAYS.date.dt.year.rename("year")
    for day in DAYS[DAYS.temp_max == DAYS.groupby(year).temp_max.transform("max")].itertuples():
        assert f"|{day.date.year}|{day.date.date()}|{day.temp_max:8}|" in output
    frost = DAYS[DAYS.temp_min < 0].groupby(year).size().reset_index(name="count")
    assert output.endswith(f"{frost}\n")


def test_the_notebook_runs():
    notebook = nbformat.read(ROOT / "notebooks/tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "notebooks"}}).execute()
    last = notebook.cells[-1].outputs[0].data["text/plain"]
    for year, total in DAYS.groupby(DAYS.date.dt.year).precipitation.sum().items():
        assert (f"Row(year={year}, total_mm={round(total)}.0," in last) == (total > 1200)
