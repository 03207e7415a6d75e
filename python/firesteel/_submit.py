"""The ``firesteel`` command, which runs a script as ``spark-submit`` does."""

import argparse
import os
import runpy
import sys

import firesteel
from firesteel.conf import launch_settings


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"expected KEY=VALUE, not {text!r}")
    return key, value


def _existing_path(text: str) -> str:
    if not os.path.exists(text):
        raise argparse.ArgumentTypeError(f"no such file: {text!r}")
    return os.path.abspath(text)


def _import_roots(text: str) -> list[str]:
    """An archive or a folder goes on the path itself, and a module puts its folder there."""
    paths = [_existing_path(path) for path in text.split(",") if path]
    return [os.path.dirname(path) if path.endswith(".py") else path for path in paths]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="firesteel", description="Run a PySpark script on firesteel.", allow_abbrev=False
    )
    parser.add_argument("--master", help="local, local[N] or local[*]")
    parser.add_argument("--name", help="the application's name")
    parser.add_argument(
        "--conf",
        "-c",
        action="append",
        default=[],
        type=_setting,
        metavar="KEY=VALUE",
        help="a Spark setting; repeat it for more",
    )
    parser.add_argument(
        "--py-files",
        action="extend",
        default=[],
        type=_import_roots,
        metavar="FILES",
        help=".py, .zip or .egg files to import from, separated by commas",
    )
    # One remainder for both, since argparse would drop a `--` that follows a positional.
    parser.add_argument(
        "command", nargs=argparse.REMAINDER, metavar="SCRIPT [ARGS]", help="what to run"
    )
    return parser


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if not options.command:
        parser.error("a script is required")
    script = options.command[0]
    if not os.path.exists(script):
        parser.error(f"no such file: {script!r}")

    launch_settings.update(options.conf)
    for key, value in (("spark.master", options.master), ("spark.app.name", options.name)):
        if value is not None:
            launch_settings[key] = value
    launch_settings.setdefault("spark.app.name", os.path.basename(script))

    # As `python SCRIPT` does: the script's folder takes the place of the launcher's.
    script_folder = os.path.dirname(os.path.realpath(script))
    sys.path[: 0 if sys.flags.safe_path else 1] = [script_folder, *options.py_files]
    sys.argv = options.command
    firesteel.install()
    runpy.run_path(os.path.abspath(script), run_name="__main__")
