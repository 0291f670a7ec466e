"""Excited neurons on a GPU."""

import pytest
from helpers import assert_equal_batches, run_check, slow

import flylock
from oracles.compare import batch_stimuli

pytestmark = pytest.mark.usefixtures("gpu")
EXCITE = {"type:A": 6000, "type:D": 150}


@pytest.mark.parametrize(("engine", "adapt"), [("fused", True), slow("fused", False), slow("stock", True)])
def test_kicks_give_the_cpus_bits_across_calls_and_a_restore(open_case, network, engine, adapt):
    case = open_case(*network, adapt=adapt, excite=EXCITE, silence="type:B")
    cpu, gpu = (flylock.new_batch(case.weights, 2, engine, device=device) for device in ("cpu", "cuda"))
    stimuli = [case.writes, batch_stimuli.delayed(case.writes, 4)]
    assert all(assert_equal_batches(cpu, gpu, 25, stimuli))
    states = [cpu.snapshot(fly) for fly in (1, 0)]
    assert all(state.kicks.any() for state in states)
    for batch in (cpu, gpu):
        batch.restore(states)
    for steps in (1, 22):
        assert all(assert_equal_batches(cpu, gpu, steps, stimuli))


@pytest.mark.parametrize("name", ["lockstep", slow("cuda")])
def test_the_checks_pass_with_kicks(open_case, network, name):
    case = open_case(*network, ms=3, adapt=True, device="cuda", excite=EXCITE, silence="type:B")
    result = run_check(case, name)
    assert result.status == "passed", result


def test_trials_on_the_gpu_are_the_cpus(network):
    """The CPU's trials go through the layers, since those of its fused engine need Dask."""
    ways = {"device": "cpu", "engine": "stock"}, {"device": "cuda"}
    runs = [flylock.simulate(*network, ms=5, excite=EXCITE, trials=2, **way) for way in ways]
    assert runs[0].spikes
    assert runs[0].spike_table() == runs[1].spike_table()
    assert runs[1].record["device"]["name"] == "cuda"
