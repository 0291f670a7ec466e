"""Stepping only the active neurons gives the whole network's bits."""

import numpy as np
import pytest

import flylock
from fly_core.compiler.compiling import lay_out
from fly_core.compiler.decoding import read_parameters
from fly_core.engines.active import ceilings
from fly_core.engines.active.neurons import ActiveNeurons
from fly_core.inputs.stimulus import Stimulus
from oracles.compare.differences import recording_difference
from properties.networks import write_network
from references.neurons.float64 import Float64


def active_for(case, **options):
    return ActiveNeurons(case.weights.layout, read_parameters(case.weights), **options)


def assert_same(case, active):
    assert len(case.default_run.recording.spike_steps)
    found = active.run(case.writes, case.steps)
    assert recording_difference(case.default_run.recording, found, case.weights.layout.labels) is None


def test_a_ceiling_is_above_its_membrane_and_not_far(open_case, network, monkeypatch):
    monkeypatch.setattr(ceilings, "MOST_LEAKED", 50)  # so that the origin moves
    case = open_case(*network, ms=150)
    reference, highest, spikes = Float64(case.experiment), np.zeros(len(case.connectome)), []
    for step in range(case.steps):
        reference.leak()
        highest = np.maximum(highest, reference.u)
        reference.finish(fired := reference.crossings())
        spikes += [(step, neuron) for neuron in fired]
    steps, neurons = np.array(spikes).T
    found = ceilings.Ceilings(read_parameters(case.weights)).follow(steps, neurons, 0.0)
    driven = np.concatenate([members for members, _ in case.experiment.targets.values()])
    quiet = np.setdiff1d(np.flatnonzero(highest > 1), [*neurons, *driven])
    assert len(quiet) > 10
    assert (found[quiet] > highest[quiet]).all()
    assert np.median(found[quiet] / highest[quiet]) < 1.7


@pytest.mark.parametrize("count", range(160, 165))
def test_a_neuron_that_only_just_reaches_its_threshold_joins(open_case, tmp_path, count):
    """One spike through 162 synapses lifts a membrane to 7.02 mV, and through 161 to 6.97."""
    cells, edges = [(id, "", "", "") for id in range(100)], [(50, 60, count), (60, 70, 9000)]
    case = open_case(*write_network(tmp_path, cells, edges, [(30, "id:50", 15), (34, "id:50", 0)]), ms=60)
    assert_same(case, active := active_for(case))
    assert case.default_run.recording.spike_neurons.tolist() == [50, 60, 70][: 3 if count >= 162 else 1]
    assert len(active.neurons) < 5


def test_a_long_chain_joins_link_by_link(open_case, tmp_path):
    cells, edges = [(id, "", "", "") for id in range(2000)], [(id, id + 7, 400) for id in range(0, 140, 7)]
    case = open_case(write_network(tmp_path, cells, edges, [])[0], ms=100, excite=0)
    assert_same(case, active := active_for(case))
    assert active.neurons.tolist() == list(range(0, 141, 7))


@pytest.mark.parametrize("adapt", [False, True])
def test_one_runner_serves_condition_after_condition(open_case, adapt):
    active, stepped = ActiveNeurons(*lay_out(open_case("demo").connectome, (), adapt, np.empty(0, int))), []
    for excite, silence in (("sugar", ()), ("sugar", "type:demo taste relay"), ("sugar", ()), ("type:Mi1@900", "left")):
        case = open_case("demo", ms=200, adapt=adapt, excite=excite, silence=silence)
        active.perturb(case.perturbed.excited, case.perturbed.silenced)
        assert_same(case, active)
        stepped.append(len(active.neurons))
    assert stepped[0] < 500 < stepped[-1] == 2000


def test_a_run_without_input_is_silent():
    weights = flylock.compile_fly("demo:300")
    recording = ActiveNeurons(weights.layout, read_parameters(weights)).run(Stimulus(), 50)
    assert recording_difference(flylock.FusedEngine(weights).advance(50), recording, weights.layout.labels) is None
