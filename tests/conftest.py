"""Fixtures for all tests, which run in UTC whatever the machine's time zone."""

import os
import signal
import sys
import time

import pytest
from interruption import Supervisor

from firesteel.conf import launch_settings
from firesteel.sql import SparkSession

os.environ["TZ"] = "UTC"
time.tzset()
# A shell starts background jobs with Ctrl-C ignored, and the tests of it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def warehouse(tmp_path_factory):
    """Where the `spark` fixture keeps its tables. It does not exist until one is made."""
    return tmp_path_factory.mktemp("session") / "warehouse"


@pytest.fixture
def spark(request, warehouse):
    """A session of its own for each test, so that no setting or view leaks into the next."""
    if "placement" in request.fixturenames:
        request.getfixturevalue("placement")
    builder = SparkSession.builder.master("local[2]").config("spark.sql.session.timeZone", "UTC")
    session = builder.config("spark.sql.warehouse.dir", str(warehouse)).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(params=["inline", "pool"])
def placement(request, monkeypatch):
    """Runs a test twice, with its Python tasks in the driver and in workers.

    It applies to the `spark` and `sc` fixtures, and to any context that the test makes.
    """
    monkeypatch.setitem(launch_settings, "spark.firesteel.python.placement", request.param)
    return request.param


@pytest.fixture
def sc(placement, spark):
    """The context of the `spark` fixture, under each placement."""
    return spark.sparkContext


@pytest.fixture
def local_zone():
    """A function that sets the process's time zone until the test ends."""

    def set_zone(name):
        os.environ["TZ"] = name
        time.tzset()

    yield set_zone
    set_zone("UTC")


@pytest.fixture
def saved(tmp_path):
    """A function that saves text or bytes as a file, and gives its path."""

    def save(content, name="data"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return save


@pytest.fixture(scope="session")
def supervisor():
    """Runs programs in child processes, and kills them at each change to the file system."""
    if sys.platform != "linux":
        pytest.skip("needs seccomp")
    supervisor = Supervisor()
    yield supervisor
    supervisor.close()
