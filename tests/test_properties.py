"""What must hold on any network."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from flylock import FusedEngine
from flylock.inputs import Inputs
from oracles.runner import run_check
from properties.networks import write_random_network


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    size=st.integers(1, 400),
    seed=st.integers(0, 2**32),
    adapt=st.booleans(),
    threads=st.integers(1, 4),
    block=st.integers(1, 19),
)
def test_any_network_stays_within_the_bound_and_keeps_its_bits(size, seed, adapt, threads, block):
    with tempfile.TemporaryDirectory() as folder:
        files = write_random_network(Path(folder), size, seed, steps=600)
        with Inputs(*files, 60, adapt).open(None, cached=False) as case:
            result = run_check(case, "lockstep")
            assert result.status == "passed" or not len(case.production.recording.spike_steps), result.summary
            other = case.finish(FusedEngine(case.weights, threads=threads, tile=64, block=block))
            assert other.final.digest() == case.production.final.digest()
