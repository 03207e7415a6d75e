"""Fixtures for all tests, which run in UTC whatever the machine's time zone."""

import os
import time

import pytest

from firesteel.sql import SparkSession

os.environ["TZ"] = "UTC"
time.tzset()


@pytest.fixture
def spark():
    """A session of its own for each test, so that no setting or view leaks into the next."""
    builder = SparkSession.builder.master("local[2]").config("spark.sql.session.timeZone", "UTC")
    session = builder.getOrCreate()
    yield session
    session.stop()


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
