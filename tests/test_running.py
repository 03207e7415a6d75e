"""The three ways to run code that imports pyspark, each in a process of its own."""

import os
import subprocess
import sys
import sysconfig
import textwrap
import zipfile
from pathlib import Path

import pytest

from firesteel import SparkConf, StorageLevel

COMMAND = Path(sysconfig.get_path("scripts")) / "firesteel"


@pytest.fixture
def write(tmp_path):
    def write_file(name, text=""):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    return write_file


@pytest.fixture
def run(tmp_path, write):
    """Runs a command with a decoy PySpark first on the path."""
    write("site/pyspark/__init__.py", "DECOY = True")
    write("site/pyspark/decoy.py")
    write("site/pyspark/sql/__init__.py")
    write("site/pyspark/sql/decoy.py")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}

    def run_command(*command, status=0):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stdout + done.stderr
        return (done.stdout + done.stderr).strip() if status else done.stdout.strip()

    return run_command


@pytest.fixture
def python(run):
    return lambda code, status=0: run(sys.executable, "-c", textwrap.dedent(code), status=status)


def test_a_plain_import_changes_nothing_else(python):
    assert python("""
        import importlib, sys
        finders, modules = list(sys.meta_path), set(sys.modules)
        import firesteel
        print(set(sys.modules) - modules, sys.meta_path == finders)
        import pyspark
        print(pyspark.DECOY)
    """).split() == ["{'firesteel'}", "True", "True"]


def test_pyspark_modules_are_firesteels_own(python):
    assert python("""
        import firesteel
        firesteel.install()
        firesteel.install()
        import pyspark.sql.functions, pyspark.sql.types as T, firesteel.sql
        from pyspark import SparkConf, StorageLevel
        from pyspark.errors.exceptions.captured import AnalysisException
        from pyspark.sql.utils import AnalysisException as older
        assert pyspark.sql.Row is firesteel.sql.Row is T.Row is pyspark.Row
        assert pyspark.sql.functions is firesteel.sql.functions
        assert AnalysisException is older is firesteel.errors.AnalysisException
        print(pyspark.__version__, T.__name__, T.__spec__.name)
    """).split() == ["4.3.0", "firesteel.sql.types", "firesteel.sql.types"]


@pytest.mark.parametrize(
    "statement",
    [
        "import pyspark.decoy",
        "import pyspark.sql.decoy",
        "from pyspark import DECOY",
        "from pyspark.sql import decoy",
    ],
)
def test_what_is_lacking_never_comes_from_an_installed_pyspark(python, statement):
    output = python(f"""
        import firesteel
        firesteel.install()
        try:
            {statement}
        except ImportError as error:
            print(error)
    """)
    assert "decoy" in output.lower()


def test_installing_after_pyspark_was_imported_is_refused(python):
    output = python("import pyspark, firesteel; firesteel.install()", status=1)
    assert "RuntimeError: PySpark is already imported" in output


@pytest.mark.parametrize("has_py4j", [False, True])
def test_a_failed_job_is_caught_as_py4js_error(python, write, has_py4j):
    if has_py4j:
        write("site/py4j/__init__.py")
        write("site/py4j/protocol.py", "class Py4JJavaError(Exception): pass")
    write("broken.parquet", "This is not a Parquet file.")
    output = python("""
        import firesteel, pickle
        firesteel.install()
        from py4j.protocol import Py4JJavaError
        from pyspark.sql import SparkSession
        try:
            SparkSession.builder.getOrCreate().read.parquet("broken.parquet").collect()
        except Py4JJavaError as error:
            assert str(pickle.loads(pickle.dumps(error))) == str(error)
            print(Py4JJavaError.__module__, error.java_exception.getMessage())
    """)
    assert output.startswith("py4j.protocol") == has_py4j
    assert "broken.parquet" in output


def test_rows_need_no_other_library(python):
    output = python("""
        import sys
        from firesteel.sql import SparkSession
        SparkSession.builder.getOrCreate().createDataFrame([(1, "a")], ["n", "s"]).collect()
        print([name for name in ("numpy", "pandas", "pyarrow") if name in sys.modules])
    """)
    assert output == "[]"


@pytest.mark.parametrize("launcher", [[sys.executable, "-m", "firesteel"], [COMMAND]])
def test_a_script_gets_its_arguments_and_its_folder(run, write, launcher):
    write("job/neighbour.py", "NAME = 'neighbour'")
    script = """
        import sys, neighbour, pyspark
        print(__name__, neighbour.NAME, pyspark.__version__, *sys.argv[1:])
        sys.exit(3)
    """
    write("job/main.py", script)
    output = run(*launcher, "job/main.py", "--", "--name", "x", "-h", status=3)
    assert output == "__main__ neighbour 4.3.0 -- --name x -h"


def test_options_are_defaults_that_the_program_may_override(run, write, tmp_path):
    write("lib/single.py")
    with zipfile.ZipFile(tmp_path / "bundle.zip", "w") as bundle:
        bundle.writestr("zipped.py", "")
    script = """
        import single, zipped
        from pyspark.sql import SparkSession
        conf = SparkSession.builder.config("my.second", "program").getOrCreate().conf
        print(*map(conf.get, ["spark.master", "spark.app.name", "my.first", "my.second"]))
    """
    options = [
        "--master",
        "local[3]",
        "--name",
        "nightly",
        "--conf",
        "my.first=a=b",
        "-c",
        "my.second=launcher",
    ]
    files = ["--py-files", "lib/single.py,bundle.zip"]
    assert (
        run(COMMAND, *options, *files, write("main.py", script)) == "local[3] nightly a=b program"
    )


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "a script is required"),
        (["absent.py"], "absent.py"),
        (["--conf", "no-value", "main.py"], "KEY=VALUE"),
        (["--py-files", "absent.zip", "main.py"], "absent.zip"),
        (["--jars", "a.jar", "main.py"], "--jars"),
    ],
)
def test_a_wrong_command_line_is_explained(run, write, arguments, complaint):
    write("main.py")
    assert complaint in run(COMMAND, *arguments, status=2)


@pytest.mark.parametrize(("flags", "is_decoy"), [(["--firesteel"], False), ([], True)])
def test_pytest_serves_pyspark_before_conftest_only_when_asked(run, write, flags, is_decoy):
    write("suite/conftest.py", "import pyspark")
    test = f"import pyspark\ndef test_it(): assert hasattr(pyspark, 'DECOY') is {is_decoy}"
    write("suite/test_it.py", test)
    assert "1 passed" in run(sys.executable, "-m", "pytest", *flags, "suite")


def test_a_conf_holds_text():
    conf = SparkConf().setAppName("a").set("n", 1).setIfMissing("n", 2).setExecutorEnv("K", "v")
    assert conf.toDebugString() == "spark.app.name=a\nn=1\nspark.executorEnv.K=v"
    assert (conf.get("n"), conf.get("absent"), conf.get("absent", "x")) == ("1", None, "x")


def test_storage_levels_print_as_in_pyspark():
    assert str(StorageLevel.MEMORY_AND_DISK_2) == "Disk Memory Serialized 2x Replicated"
    assert repr(StorageLevel.DISK_ONLY) == "StorageLevel(True, False, False, False, 1)"
    assert StorageLevel(False, True, False, False) == StorageLevel.MEMORY_ONLY
