"""Answers worked out from the equations, which would catch a mistake that every engine shared."""

import csv
import math

import pytest
from helpers import slow, spike_rows

import flylock
from properties.networks import write_network

A, B, C, D = (math.exp(-0.1 / tau) for tau in (20, 5, 30, 200))
STEPS = 400
ENGINES = [slow(name) if name == "brian2" else name for name in flylock.ENGINES]
# One network of unconnected parts, so that Brian2 compiles once.
DRIVEN, LISTENER, INHIBITOR, INHIBITED, BELOW, ABOVE = 1, 2, 3, 4, 5, 6
GAIN_GROUP = range(10, 18)
LATE_SENDER, LATE_TAKER = {3: 23, 4: 24}, {3: 33, 4: 34}
FLOOD = 9000  # synapses that fire a neuron in the step after they arrive


def steps_to_threshold(mv_per_step):
    """After n steps of drive and leak, u = drive * A (1 - A^n) / (1 - A)."""
    return math.floor(math.log(1 - 7 * (1 - A) / (A * mv_per_step)) / math.log(A)) + 1


def response(synapses, steps):
    return 0.275 * synapses / 3 * (A**steps - B**steps)


FIRST = steps_to_threshold(15 / 64)
JUST_ENOUGH = math.floor(7 / max(response(1, steps) for steps in range(200))) + 1


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    pacer = 7
    neurons = [(DRIVEN, "driven", "L", "ACh"), (INHIBITOR, "", "", "GABA"), (pacer, "", "", "")]
    neurons += [
        (id_, "", "", "") for id_ in (LISTENER, INHIBITED, BELOW, ABOVE, *LATE_SENDER.values(), *LATE_TAKER.values())
    ]
    neurons += [(id_, "group", "R", "") for id_ in GAIN_GROUP]
    edges = [(DRIVEN, LISTENER, FLOOD), (DRIVEN, INHIBITED, FLOOD), (INHIBITOR, INHIBITED, FLOOD)]
    edges += [(pacer, BELOW, JUST_ENOUGH - 1), (pacer, ABOVE, JUST_ENOUGH)]
    stimulus = [(0, "type:driven", 15), (0, f"id:{INHIBITOR}", 15), (0, "type:group", 8), (0, f"id:{pacer}", 15)]
    stimulus += [(FIRST / 10, f"id:{pacer}", 0)]
    # Each taker fires once, at FIRST. Its sender fires 3 or 4 steps later, so the flood comes 21 or 22 steps after.
    for lag in (3, 4):
        edges.append((LATE_SENDER[lag], LATE_TAKER[lag], FLOOD))
        stimulus += [(0, f"id:{LATE_TAKER[lag]}", 15), (FIRST / 10, f"id:{LATE_TAKER[lag]}", 0)]
        stimulus += [(lag / 10, f"id:{LATE_SENDER[lag]}", 15), ((FIRST + lag) / 10, f"id:{LATE_SENDER[lag]}", 0)]
    return write_network(tmp_path_factory.mktemp("parts"), neurons, edges, stimulus)


@pytest.fixture(scope="module", params=ENGINES)
def run(request, parts, tmp_path_factory):
    return flylock.simulate(*parts, ms=STEPS / 10, engine=request.param, out=tmp_path_factory.mktemp("run"))


def steps_of(run, neuron):
    return [step for step, id_ in spike_rows(run.spike_table()) if id_ == neuron]


def test_a_driven_neuron_fires_every_refractory_period_plus_charging_time(run):
    assert FIRST == 33
    assert steps_of(run, DRIVEN) == list(range(FIRST, STEPS, 22 + FIRST))


def test_gains_follow_rank(run):
    first_spikes = [steps_of(run, neuron)[0] for neuron in GAIN_GROUP]
    assert first_spikes == [steps_to_threshold(8 / 64 * gain / 16) for gain in (16, 17, 15, 18, 14, 19, 13, 16)]


def test_a_spike_arrives_after_18_steps_and_acts_in_the_next(run):
    assert response(FLOOD, 1) > 7
    assert steps_of(run, LISTENER) == [step + 19 for step in steps_of(run, DRIVEN) if step + 19 < STEPS]


def test_inhibition_cancels_excitation(run):
    assert steps_of(run, INHIBITOR) == steps_of(run, DRIVEN)
    assert steps_of(run, INHIBITED) == []


def test_one_synapse_decides_whether_the_peak_crosses(run):
    crossing = next(steps for steps in range(200) if response(JUST_ENOUGH, steps) > 7)
    assert steps_of(run, ABOVE) == [FIRST + 18 + crossing]
    assert steps_of(run, BELOW) == []


def test_input_is_lost_21_steps_after_a_spike_and_kept_at_22(run):
    assert steps_of(run, LATE_TAKER[3]) == [FIRST]
    assert steps_of(run, LATE_TAKER[4]) == [FIRST, FIRST + 23]


def filtered(spike_steps, step, decay):
    """The sum over past spikes of a 22-step box through a leaky filter."""
    return sum(decay ** max(0, step - spike - 22) - decay ** (step - spike) for spike in spike_steps if spike < step)


def test_the_motor_readout(run):
    with (run.folder / "motor.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [int(row["time_ms"]) for row in rows] == list(range(STEPS // 10))
    expected = [filtered(steps_of(run, DRIVEN), step, C) / 0.0022 for step in range(0, STEPS, 10)]
    assert [float(row["type:driven"]) for row in rows] == pytest.approx(expected, abs=1e-3)
    assert expected[-1] > 100


@pytest.mark.parametrize("engine", ENGINES)
def test_adaptation_raises_the_threshold(engine, parts):
    expected, free_from = [], 0
    for step in range(STEPS):
        charged = 15 / 64 * A * (1 - A ** max(0, step - free_from)) / (1 - A)
        if charged > 7 + 16 * filtered(expected, step, D):
            expected.append(step)
            free_from = step + 22
    assert expected[-1] - expected[-2] > 22 + FIRST + 3
    assert steps_of(flylock.simulate(*parts, ms=STEPS / 10, engine=engine, adapt=True), DRIVEN) == expected
