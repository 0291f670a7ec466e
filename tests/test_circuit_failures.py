"""What a circuit that fails lockstep leaves behind, and its replay."""

import base64
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from circuit_helpers import FILE, as_if_trained
from helpers import after

import flylock
from fly_core.rates import engine
from fly_core.rates.files import save_circuit
from oracles.rates import tape
from oracles.rates.lockstep import followed
from oracles.rates.tape import Tape
from properties.mutants.circuit_beds import inputs_for
from properties.mutants.in_circuits import OF_ARITHMETIC

STORED = Path(__file__).with_name("stored")
CIRCUIT = "circuit-connectome-240.safetensors"
LEAKY = OF_ARITHMETIC["a leak 0.1% off"][1]


@pytest.fixture
def stored():
    shutil.copy(STORED / "circuit-v1" / CIRCUIT, ".")
    return Path(shutil.copy(STORED / "counterexample-v3.json", "."))


def played(inputs):
    return followed(FILE, Tape.of(inputs), "cpu")


def test_a_failed_run_leaves_a_plot_and_a_file_that_fails_until_the_fault_is_mended(flylock_):
    options = "--quick", "--condition", "connectome", "--set", "long_steps=20", "--out", "out"
    with LEAKY():
        status, text = flylock_("circuit", "cartpole", *options)
        again = flylock.replay("out/counterexample-lockstep.json", out="again")
        assert flylock.replay("again/counterexample-lockstep.json").exit_status == 1
    assert (status, "flylock replay out/counterexample-lockstep.json" in text) == (1, True)
    assert (
        base64.b64encode(Path("out/failure-lockstep.png").read_bytes()).decode() in Path("out/report.html").read_text()
    )
    first = json.loads(record := Path("out/results.json").read_text())["checks"][0]["summary"]
    assert (again["lockstep"].summary.rpartition(" (")[0], "zlib" in record) == (first.rpartition(" (")[0], False)
    mended = flylock.replay("out/counterexample-lockstep.json")
    assert (mended.passed, mended.partial) == (True, True)
    with pytest.raises(flylock.InputError, match="the report would replace this file"):
        flylock.replay("out/counterexample-lockstep.json", out="out", overwrite=True)


@pytest.mark.parametrize("experiment", flylock.CIRCUITS)
def test_the_counterexample_is_the_one_run_up_to_the_failure(experiment, monkeypatch):
    save_circuit(model := as_if_trained(experiment), FILE)
    inputs, states = inputs_for(experiment), []
    decision = min(2, len(inputs) - 1)
    step = (decision + 1) * model.dynamics().steps
    with monkeypatch.context() as patch:
        after(patch, engine.Dynamics, "step", lambda v, *_: states.append(v) or v)
        played(inputs)
    marked = states[step - 1][:, [1]]

    def wrong_in_that_state(v, *_):
        return v + 0.1 * ((v - marked).abs().amax(dim=0) < 1e-5) * (v == v.max(dim=0).values)

    after(monkeypatch, engine.Dynamics, "step", wrong_in_that_state)
    lockstep = played(inputs)
    assert lockstep.finish().failure.startswith(f"step {step}, run 1, ")
    assert np.array_equal(list(lockstep.counterexample()), inputs[: decision + 1, [1]])
    assert lockstep.traces["steps"] == list(range(step + 1))
    apart = np.subtract(lockstep.traces["engine"], lockstep.traces["float64"])
    assert apart == pytest.approx([0] * step + [0.1], abs=1e-4)


def test_a_fault_that_needs_a_batch_keeps_it_even_if_one_run_alone_would_crash(monkeypatch):
    save_circuit(as_if_trained("cartpole"), FILE)
    after(monkeypatch, engine.Dynamics, "step", lambda v, *_: v + 0.1 * v[:, [1]])
    inputs = inputs_for("cartpole")
    assert np.array_equal(list(played(inputs).counterexample()), inputs[:1])


def test_a_tape_ends_where_it_has_grown_too_large(monkeypatch):
    monkeypatch.setattr(tape, "MOST_BYTES", 2500)
    noise = np.random.default_rng(0).integers(256, size=(9, 1, 1000), dtype=np.uint8)
    assert np.array_equal(list(Tape.read(Tape.of(noise).record())), noise[:3])


def test_a_stored_counterexample_replays(stored):
    with LEAKY():
        assert flylock.replay(stored).exit_status == 1
    assert flylock.replay(stored).passed


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda record: record.update(circuit="circuit-other-1.safetensors"), "needs that circuit beside it"),
        (lambda record: record.update(circuit=f"../{CIRCUIT}"), "is not the name of a circuit's file"),
        (lambda record: record.update(sha256="0"), "is not the circuit that the counterexample was found on"),
        (lambda record: record["inputs"].update(zlib_base64=[]), "it has no inputs"),
        (lambda record: record["inputs"].update(zlib_base64=["AAAA"]), "its inputs are damaged"),
        (lambda record: record["inputs"].update(shape=[2, 9]), "not of the shape that it states"),
        (lambda record: record.pop("inputs"), "it lacks 'inputs'"),
    ],
)
def test_a_counterexample_that_cannot_be_used_is_refused(stored, change, words):
    change(record := json.loads(stored.read_text()))
    stored.write_text(json.dumps(record))
    with pytest.raises(flylock.InputError, match=words):
        flylock.replay(stored)
