"""``pytest --firesteel``, which runs a PySpark test suite on firesteel."""

import pytest

import firesteel


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--firesteel", action="store_true", help="serve pyspark imports from firesteel"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if early_config.known_args_namespace.firesteel:
        firesteel.install()
