import os
import random
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.browser"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=30,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.load_profile("seeded")


def pytest_configure():
    """A shell's background job ignores Ctrl-C, and so would the servers that tests send it to."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs everything, so there a skip means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {call.excinfo.value}"
    return report


@pytest.fixture(autouse=True)
def seeded_dealing():
    random.seed(0)


@pytest.fixture(scope="session")
def real_data():
    """The folder of outside data sets, for tests marked `real_data`."""
    if not (folder := os.environ.get("BEHOLDER_TEST_DATA")):
        pytest.skip("BEHOLDER_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def wikiart_release():
    """The release's zip, for tests marked `wikiart`. Its terms keep it out of the project."""
    if not (path := os.environ.get("BEHOLDER_TEST_WIKIART")):
        pytest.skip("BEHOLDER_TEST_WIKIART is not set")
    return Path(path).resolve()


@pytest.fixture(scope="session")
def postgres():
    """A server on which whole installations may create databases."""
    if not (url := os.environ.get("BEHOLDER_TEST_POSTGRES")):
        pytest.skip("BEHOLDER_TEST_POSTGRES is not set")
    return url


@pytest.fixture(params=["sqlite", "postgres"])
def either_stack(request):
    """What `benchmarks.stacks.stack` takes, for each of the two stacks."""
    return request.getfixturevalue("postgres") if request.param == "postgres" else None
