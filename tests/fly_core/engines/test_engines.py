"""`fused` is `stock`, in every bit."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import STORED, assert_equal_steps, run_python, slow
from scipy import sparse

import flylock
from fly_core.engines.engine import concatenate, play
from flylock import FusedEngine, InputError, State, StockEngine, WeightsError
from oracles.compare.differences import recording_difference, state_difference
from oracles.neurons import lockstep, stock
from properties.networks import write_network, write_random_network

CONNECTOME = "layers.1.linear_attn.out_proj.weight"


@pytest.mark.parametrize(
    ("dense", "adapt", "size", "steps"),
    [
        (False, True, 203, 600),
        *(
            slow(*each, 4000)
            for each in ((False, False, 331), (False, True, 203), (True, False, 203), (True, True, 260))
        ),
    ],
)
def test_every_step(open_case, tmp_path, dense, adapt, size, steps):
    case = open_case(*write_random_network(tmp_path, size, seed=size, steps=steps), ms=steps / 10, adapt=adapt)
    fused = FusedEngine(case.weights, threads=3, tile=64)
    assert fused.threads == 3
    assert assert_equal_steps(case, StockEngine(case.weights, dense=dense), fused, steps) > steps / 2
    assert case.finish(FusedEngine(case.weights, threads=3, tile=64)).final.digest() == fused.snapshot().digest()


@pytest.mark.parametrize("adapt", [False, True])
@pytest.mark.parametrize(
    ("threads", "tile", "block"), [(1, 64, 1), (2, 64, 19), (4, 64, 5), (2, 128, 18), (1, 8192, 19)]
)
def test_threads_tiles_and_blocks_change_no_bit(open_case, network, threads, tile, block, adapt):
    case = open_case(*network, ms=400, adapt=adapt)
    other = case.finish(FusedEngine(case.weights, threads=threads, tile=tile, block=block))
    assert recording_difference(case.default_run.recording, other.recording, case.weights.layout.labels) is None
    assert other.final.digest() == case.default_run.final.digest()


def test_state_moves_between_engines_and_through_a_file(open_case, network, tmp_path):
    case = open_case(*network, ms=60, adapt=True)
    engines, recordings = [FusedEngine(case.weights, threads=2, tile=64), StockEngine(case.weights)], []
    for turn, stop in enumerate(range(25, 601, 25)):  # 25 and 23 are coprime, so every phase is a handover
        recordings += play(engines[turn % 2], case.writes, stop)
        engines[turn % 2].snapshot().save(tmp_path / "state")
        engines[1 - turn % 2].restore(State.load(tmp_path / "state"))
    labels = case.weights.layout.labels
    assert recording_difference(concatenate(recordings), case.default_run.recording, labels) is None
    assert state_difference(engines[0].snapshot(), case.default_run.final, labels) is None


def test_a_version_1_state_file_opens():
    state = State.load(STORED / "state-v1.safetensors")
    assert (state.step, state.levels.tolist(), state.ring.tolist()) == (40, [15], [1 << 33 % 23, 0])


def test_a_damaged_foreign_or_impossible_state_is_refused(open_case, network, tmp_path):
    case = open_case(*network)
    state, path = case.default_run.final, tmp_path / "state"
    state.save(path)
    intact = path.read_bytes()
    for damaged, cause in (
        (intact[:-1] + bytes([intact[-1] ^ 1]), "damaged"),
        (intact[:-9], "cannot be read"),
        (intact.replace(b'"version":"2"', b'"version":"3"'), "newer flylock"),
    ):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=cause):
            State.load(path)
    with pytest.raises(InputError, match="other neurons"):
        open_case(*network, adapt=True).fused().restore(state)
    for change in ({"ring": state.ring | 3}, {"slow": state.slow * np.nan}, {"step": state.step + 1}):
        with pytest.raises(InputError, match="no run of the model"):
            case.fused().restore(replace(state, **change))


@pytest.mark.parametrize("threads", [1, 3])
def test_no_spike_is_lost_when_every_neuron_fires_at_once(open_case, tmp_path, threads):
    """More spikes in one call than the kernel's buffer holds, and more events in one step than its queue."""
    size = 30_000
    neurons = [(id_, "pacer" if id_ == 0 else "", "", "") for id_ in range(size)]
    edges = [(0, id_, 9000) for id_ in range(size)] + [(id_, (id_ + 1) % size, 1) for id_ in range(size)]
    case = open_case(*write_network(tmp_path, neurons, edges, [(0, "type:pacer", 15)]), ms=200, threads=threads)
    recording = case.default_run.recording
    bursts = range(33 + 19, 2000, 55)
    assert np.array_equal(recording.spike_steps[recording.spike_neurons > 0], np.repeat(bursts, size - 1))
    assert np.array_equal(
        recording.spike_neurons[recording.spike_neurons > 0], np.tile(np.arange(1, size), len(bursts))
    )
    assert lockstep.check(case).status == "passed"


def test_the_largest_allowed_input_is_exact(open_case, tmp_path):
    neurons = [(1, "pacer", "L", "ACh"), (2, "pacer", "R", "GABA"), (3, "", "", ""), (4, "", "", ""), (5, "", "", "")]
    edges = [(1, 3, 2**24 - 1), (2, 4, 2**24 - 1), (1, 5, 2**23), (2, 5, 2**23 - 1)]
    case = open_case(*write_network(tmp_path, neurons, edges, [(0, "type:pacer", 15)]), ms=20)
    fused = case.fused()
    assert assert_equal_steps(case, StockEngine(case.weights), fused, 200) > 6
    assert fused.snapshot().slow[3] < -1e6
    assert 0.1 < fused.snapshot().slow[4] < 0.275


def test_a_network_without_edges_types_or_roles(open_case, tmp_path):
    case = open_case(*write_network(tmp_path, [(7, "", "", "")], [], [(0, "id:7", 15)]), ms=10)
    assert case.weights.layout.labels.roles == ()
    assert [check.check(case).status for check in (lockstep, stock)] == ["passed", "passed"]


def test_long_silence_leaves_no_denormal(open_case, network):
    case = open_case(*network, adapt=True)
    engine = case.fused()
    case.finish(engine)
    for target in case.weights.layout.labels.registers:
        engine.drive(target, 0)
    engine.advance(100_000)
    state = engine.snapshot()
    assert not state.ring.any()
    for array in (state.slow, state.fast, state.adaptation, state.readouts):
        assert 2.0**-40 < array.min() <= array.max() < 1e-4
    layers = StockEngine(case.weights)
    layers.restore(state)
    assert_equal_steps(case, layers, engine, state.step + 5)


def edited(weights, name, edit):
    tensor = weights.tensors[name].copy()
    edit(tensor.data if sparse.issparse(tensor) else tensor.reshape(-1))
    return replace(weights, tensors=weights.tensors | {name: tensor})


def test_a_change_to_any_tensor_reaches_both_engines_alike_or_is_refused(open_case, network):
    case = open_case(*network, adapt=True, ms=12)
    random, accepted = np.random.default_rng(0), set()
    for name, tensor in case.weights.tensors.items():
        for index in random.integers(tensor.size, size=3 * bool(tensor.size)):

            def double(values, index=index):
                values[index] = 2 * values[index] or 1

            changed = edited(case.weights, name, double)
            try:
                fused = FusedEngine(changed)
            except WeightsError:
                continue
            accepted.add(name)
            assert_equal_steps(case, StockEngine(changed), fused, case.steps)
    assert CONNECTOME in accepted


def test_fused_takes_the_connectome_from_the_weights(open_case, network):
    case = open_case(*network)

    def silence(values):
        values[: case.connectome.counts.nnz] = -1

    assert (
        case.finish(FusedEngine(edited(case.weights, CONNECTOME, silence))).final.digest()
        != case.default_run.final.digest()
    )


@pytest.mark.parametrize(
    ("value", "cause"), [(0.5, "whole number"), (2**24, "2\\^24"), (np.nan, "whole number"), (np.inf, "2\\^24")]
)
def test_fused_refuses_counts_that_it_cannot_sum_exactly(open_case, network, value, cause):
    with pytest.raises(WeightsError, match=cause):
        FusedEngine(edited(open_case(*network).weights, CONNECTOME, lambda values: values.put(0, value)))


def test_fused_refuses_a_connection_to_outside_the_input_channel(open_case, network):
    weights = open_case(*network).weights
    weights.tensors[CONNECTOME].indices[0] = 0
    with pytest.raises(WeightsError, match="layout"):
        FusedEngine(weights)


def test_bad_calls_are_refused():
    engine = FusedEngine(flylock.compile_fly("demo:300"))
    for call in (
        lambda: engine.drive("nose", 1),
        lambda: engine.drive("sugar", 16),
        lambda: engine.drive("sugar", 1.3),
        lambda: engine.drive("sugar", float("nan")),
        lambda: engine.drive("sugar", "3"),
        lambda: engine.advance(0),
        lambda: engine.advance(2.5),
    ):
        with pytest.raises(InputError):
            call()


def test_narrower_vector_units_give_the_same_bits(open_case, network):
    """Baseline x86-64 or Arm, in place of whatever this processor has."""
    script = (
        "import sys; from flylock.runs.request import Request\n"
        "with Request(*sys.argv[1:], 400, True, 2).open(None, cached=False) as case:\n"
        "    print(case.default_run.final.digest())"
    )
    other = run_python("-c", script, *network, NUMBA_CPU_NAME="generic")
    assert other.stdout.strip() == open_case(*network, ms=400, adapt=True).default_run.final.digest(), other.stderr
