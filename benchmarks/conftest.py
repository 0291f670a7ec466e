import pytest

from flylock.options.shared import DEFAULT_MS
from flylock.runs.request import Request
from oracles.checks import load_checks


def pytest_addoption(parser):
    parser.addoption("--connectome", default="demo")
    parser.addoption("--stimulus")
    parser.addoption("--ms", type=float, default=DEFAULT_MS)
    parser.addoption("--adapt", action="store_true")


@pytest.fixture(scope="session")
def case(request):
    inputs = Request(*map(request.config.getoption, ("connectome", "stimulus", "ms", "adapt")))
    with inputs.open(None, cached=False) as opened:
        yield opened


@pytest.fixture(scope="session")
def checked(case):
    """Runs each check once, when an engine first needs it."""

    class Results(dict):
        def __missing__(self, name):
            return self.setdefault(name, load_checks()[name](case))

    return Results()
