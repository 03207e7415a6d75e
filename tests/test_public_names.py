"""Our public names and signatures are PySpark's, where that is installed to compare with."""

import json
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

HERE = Path(__file__).parent
pytestmark = pytest.mark.skipif(
    not any(metadata.distributions(name="pyspark")), reason="needs PySpark"
)

SET_ON_INSTANCES = {"SparkContext.applicationId", "SparkContext.startTime"}
# Ours take every call that PySpark's do, but for arguments that only PySpark itself passes.
OTHER_SIGNATURES = {
    "ArrayType.fromJson",
    "CPickleSerializer.loads",
    "DataFrame.withColumns",
    "MapType.fromJson",
    "pyspark.inheritable_thread_target",
}


def names_of(*arguments):
    command = [sys.executable, HERE / "public_names.py", *arguments]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


@pytest.fixture(scope="module")
def names():
    return names_of(), names_of("firesteel")


def test_the_docs_list_exactly_the_names_that_are_missing(names):
    theirs, ours = names
    missing = {name for name in theirs if ours.get(name, "refused") == "refused"}
    missing -= SET_ON_INSTANCES
    last_parts = {name.rpartition(".")[2] for name in missing}
    # The members of a missing class go without saying.
    outermost = {
        name.rpartition(".")[2] for name in missing if name.split(".")[0] not in last_parts
    }
    page = (HERE.parent / "docs" / "compatibility.md").read_text(encoding="utf-8")
    table = page.partition("| Reason | Names |")[2].partition("\n\n")[0]
    assert outermost == set(re.findall(r"`(\w+)`", table))


def test_functions_and_methods_take_the_same_arguments(names):
    def arguments(signature):
        return re.sub(r"^\((self|cls)\b(, )?", "(", signature)

    theirs, ours = names
    both = [name for name in theirs if theirs[name][0] == ours.get(name, " ")[0] == "("]
    assert len(both) > 1000
    differing = {name for name in both if arguments(theirs[name]) != arguments(ours[name])}
    assert differing == OTHER_SIGNATURES
