import os
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

# Before flylock is imported, so that no test touches the user's cache or key.
if "PYTEST_XDIST_WORKER" not in os.environ:  # the workers share their parent's
    _CACHE = tempfile.TemporaryDirectory(prefix="flylock-tests-")
    os.environ["FLYLOCK_CACHE"] = os.environ["XDG_CONFIG_HOME"] = _CACHE.name
    os.environ.pop("FLYLOCK_SIGNING_KEY", None)
# Idle PyTorch threads would otherwise spin on the cores that other workers need.
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"

from imitation.machine import imitate_driver, imitate_gpu

from fly_core.devices import find_gpu
from flylock import cli
from flylock.inputs import Inputs
from properties.networks import write_random_network

SHARED = Path(__file__).resolve().parents[2] / "shared"
REAL_GPU = not find_gpu().problem


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "gpu" in item.fixturenames:
            item.add_marker("gpu")


@pytest.fixture(autouse=True)
def without_a_gpu(request, monkeypatch):
    """A test sees a GPU only if it asks for one, whatever the machine has."""
    find_gpu.cache_clear()
    if not {"gpu", "imitation"} & set(request.fixturenames):
        imitate_driver(monkeypatch, status=None)
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.fixture
def imitation(monkeypatch):
    if REAL_GPU:
        pytest.skip("the imitation is for machines without a GPU")
    pytest.importorskip("triton")
    with imitate_gpu(monkeypatch) as imitated:
        yield imitated


@pytest.fixture
def gpu(request):
    """The machine's GPU if it has one, and otherwise the imitation."""
    if not REAL_GPU:
        if os.environ.get("FLYLOCK_REQUIRE_GPU"):
            pytest.fail("needs a real GPU")
        request.getfixturevalue("imitation")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))


@pytest.fixture(scope="session")
def shared():
    """Real connectomes, the stand-in's generator and Brian2's expected spikes, kept beside the checkout."""
    if not (SHARED / "expected").is_dir():
        (pytest.fail if os.environ.get("FLYLOCK_REQUIRE_SHARED") else pytest.skip)(f"needs {SHARED}")
    return SHARED


@pytest.fixture
def open_case():
    with ExitStack() as stack:

        def open_(connectome, stimulus=None, ms=40, adapt=False, device="cpu", **options):
            inputs = Inputs(connectome, stimulus, ms, adapt, device=device, **options)
            return stack.enter_context(inputs.open(None, cached=False))

        yield open_


@pytest.fixture(scope="session")
def network(tmp_path_factory):
    """The folder and stimulus of 203 neurons: four tiles, the last of them partly filled."""
    return write_random_network(tmp_path_factory.mktemp("network"), 203, seed=0, steps=4000)


@pytest.fixture
def flylock_(monkeypatch, capsys, network):
    """Runs a command in this process, on the small network. Returns its exit status and everything it printed."""

    def run(command, *arguments):
        inputs = ["--connectome", network[0], "--stimulus", network[1], "--ms", 20] if command != "replay" else []
        monkeypatch.setattr(sys, "argv", ["flylock", command, *map(str, [*inputs, *arguments])])
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        with pytest.raises(SystemExit) as exit_:
            cli.main()
        return exit_.value.code, "".join(capsys.readouterr())

    return run
