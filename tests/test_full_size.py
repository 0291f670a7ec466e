"""166,700 neurons, on synthetic wiring."""

import json
from pathlib import Path

import pytest
from helpers import expected_spikes, run_python

import flylock

pytestmark = pytest.mark.full_size


@pytest.fixture(scope="module")
def standin(shared, tmp_path_factory):
    made = {}

    def make(seed):
        if seed not in made:
            made[seed] = tmp_path_factory.mktemp("standin")
            process = run_python(shared / "connectomes/standin/make.py", made[seed], seed)
            assert process.returncode == 0, process.stderr
        return made[seed]

    return make


@pytest.mark.parametrize("engine", ["float64", "brian2"])
def test_the_references_give_the_expected_spikes(shared, standin, engine):
    run = flylock.simulate(standin(0), shared / "stimuli/tour.csv", engine=engine)
    assert run.record["inputs"]["connectome"]["connections"] == 25_741_125
    assert run.spike_table() == expected_spikes(shared, "tour")


@pytest.mark.parametrize(
    ("seed", "stimulus", "adapt"), [(0, "tour.csv", False), (0, "tour.csv", True), (1, None, False)]
)
def test_verify_passes(shared, standin, seed, stimulus, adapt):
    result = flylock.verify(standin(seed), stimulus and shared / "stimuli" / stimulus, adapt=adapt)
    print(*(f"{check.name}, {check.seconds:.0f} s: {check.summary}" for check in result.checks), sep="\n")
    assert result.passed, result.checks
    assert (result["lockstep"].figures["steps"], result["lockstep"].figures["neurons"]) == (10_000, 166_700)
    assert result["stock"].figures["phases"] == 23
    assert result["stock"].figures["spikes"] > 500


PEAK = """
import re, sys, flylock
flylock.simulate(sys.argv[1], sys.argv[2], ms=float(sys.argv[3]), out=sys.argv[4])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def test_memory_is_bounded_and_does_not_grow_with_the_duration(shared, standin, tmp_path):
    def peak_bytes(ms, out):
        process = run_python("-c", PEAK, standin(0), shared / "stimuli/tour.csv", ms, out, FLYLOCK_CACHE=str(tmp_path))
        assert process.returncode == 0, process.stderr
        return 1024 * int(process.stdout)

    uncached, short, long = peak_bytes(1000, "first"), peak_bytes(3000, "short"), peak_bytes(30_000, "long")
    assert json.loads(Path("long/run.json").read_text())["spikes"] > 2_000_000
    assert uncached < 3e9
    assert long < 1.05 * short


@pytest.mark.parametrize("adapt", [False, True])
def test_lockstep_holds_for_20_simulated_seconds(adapt):
    result = flylock.verify(ms=20_000, adapt=adapt, only=["lockstep", "brian2"])
    assert result.passed, result.checks
