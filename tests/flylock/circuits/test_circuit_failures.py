"""What a circuit that fails lockstep leaves behind, and its replay."""

import base64
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from circuit_helpers import FILE, as_if_trained
from helpers import STORED, after

import flylock
from fly_core.circuits import engine
from fly_core.circuits.files import save_circuit
from fly_core.support.processes import ROOT, ProcessError
from flylock.circuits import failures, platformer, ppo, unit
from flylock.circuits.attempts import Attempts
from oracles.circuits import tape
from oracles.circuits.tape import Tape
from properties.mutants.circuit_checks import inputs_for
from properties.mutants.in_circuits import OF_ARITHMETIC
from reports.schema.entries import plain

CIRCUIT = "circuit-connectome-240.safetensors"
LEAKY = OF_ARITHMETIC["a leak 0.1% off"][1]


@pytest.fixture
def stored():
    shutil.copy(STORED / "circuit-v1" / CIRCUIT, ".")
    return Path(shutil.copy(STORED / "counterexample-v3.json", "."))


@pytest.fixture
def explained(monkeypatch):
    """Plays FILE, with a test's own faults in every process. Returns the summary, the clues and the inputs left."""
    monkeypatch.setattr(failures, "call_in_new_process", in_this_process)

    def explain(inputs):
        model = unit.replayed(FILE, Tape.of(inputs), "cpu")
        clues = plain(model.clues)
        summary, path = failures.lockstep_verdict([model], Path(), "cpu").summary, Path("counterexample-lockstep.json")
        return summary, clues, list(Tape.read(json.loads(path.read_text())["inputs"])) if path.exists() else None

    return explain


def in_this_process(function, *arguments):
    try:
        return function(*arguments)
    except IndexError as error:
        raise ProcessError from error


def leaky_in_new_processes(patch):
    Path("site").mkdir()
    plant = "from properties.mutants.in_circuits import OF_ARITHMETIC as all; held = all['a leak 0.1% off'][1]()"
    Path("site/sitecustomize.py").write_text(f"{plant}; held.__enter__()")
    patch.setenv("PYTHONPATH", f"{Path('site').absolute()}{os.pathsep}{ROOT}")


def test_a_failed_run_leaves_a_plot_and_a_file_that_fails_until_the_fault_is_mended(flylock_, monkeypatch):
    options = "--quick", "--condition", "connectome", "--set", "long_steps=20", "--out", "out"
    with LEAKY(), monkeypatch.context() as patch:
        leaky_in_new_processes(patch)
        status, text = flylock_("circuit", "cartpole", *options)
        again = flylock.replay("out/counterexample-lockstep.json", out="again")
        assert flylock.replay("again/counterexample-lockstep.json").exit_status == 1
    assert (status, "flylock replay out/counterexample-lockstep.json" in text) == (1, True)
    plot, page = base64.b64encode(Path("out/failure-lockstep.png").read_bytes()), Path("out/report.html").read_bytes()
    assert (plot in page, b"flylock replay counterexample-lockstep.json" in page) == (True, True)
    first = json.loads(record := Path("out/results.json").read_text())["checks"][0]["summary"]
    assert (again["lockstep"].summary.rpartition(" (")[0], "zlib" in record) == (first.rpartition(" (")[0], False)
    mended = flylock.replay("out/counterexample-lockstep.json")
    assert (mended.passed, mended.partial) == (True, True)


def test_a_fault_that_a_new_process_does_not_have_leaves_no_file_whose_replay_would_pass():
    with LEAKY():
        result = flylock.circuit("cartpole", quick=True, seeds=1, conditions="connectome", settings={"long_steps": 20})
    assert (result.exit_status, list(result.folder.glob("counterexample*"))) == (1, [])


@pytest.mark.parametrize("experiment", flylock.CIRCUITS)
def test_the_counterexample_is_the_one_run_up_to_the_failure(experiment, monkeypatch, explained):
    save_circuit(model := as_if_trained(experiment), FILE)
    inputs, states = inputs_for(experiment), []
    decision = min(2, len(inputs) - 1)
    step = (decision + 1) * model.dynamics().steps
    with monkeypatch.context() as patch:
        after(patch, engine.Dynamics, "step", lambda v, *_: states.append(v) or v)
        explained(inputs)
    marked = states[step - 1][:, [1]]

    def wrong_in_that_state(v, *_):
        return v + 0.1 * ((v - marked).abs().amax(dim=0) < 1e-5) * (v == v.max(dim=0).values)

    after(monkeypatch, engine.Dynamics, "step", wrong_in_that_state)
    summary, clues, left = explained(inputs)
    assert summary.startswith(f"{FILE}: step {step}, run 1, ")
    assert np.array_equal(left, inputs[: decision + 1, [1]])
    assert clues["traces"]["steps"] == list(range(step + 1))
    apart = np.subtract(clues["traces"]["engine"], clues["traces"]["float64"])
    assert apart == pytest.approx([0] * step + [0.1], abs=1e-4)


@pytest.mark.parametrize(
    "fault",
    [lambda v, *_: v + 0.1 * v[:, [1]], lambda v, *_: v + 0.1 * v.mean(dim=1, keepdim=True) - 0.1 * v],
    ids=["one run alone crashes", "one run alone fails only from random states"],
)
def test_a_fault_that_needs_a_batch_keeps_it(monkeypatch, explained, fault):
    save_circuit(as_if_trained("cartpole"), FILE)
    after(monkeypatch, engine.Dynamics, "step", fault)
    assert np.array_equal(explained(inputs := inputs_for("cartpole"))[2], inputs[:1])


def test_a_circuit_that_training_has_ruined_leaves_no_file_that_no_mending_could_pass(explained):
    (model := as_if_trained("cartpole")).gains[2] = np.nan
    save_circuit(model, FILE)
    summary, _, left = explained(inputs_for("cartpole"))
    assert ("gains is not finite" in summary, left) == (True, None)


def test_a_nan_in_the_platformers_training_is_a_failure_even_after_a_good_round(monkeypatch):
    rounds, train = [], ppo.Trainer.train
    monkeypatch.setattr(ppo.Trainer, "train", lambda *arguments: rounds.append(train(*arguments)))
    monkeypatch.setattr(platformer, "attempt", lambda *_, **__: Attempts([10 * (len(rounds) == 1)] * 3, [0.0] * 3))
    after(monkeypatch, engine.Dynamics, "step", lambda v, *_: v * np.nan if rounds and v.shape[1] == 256 else v)
    settings = {"rounds": 2, "environments": 256, "attempt_decisions": 3}
    result = flylock.circuit("platformer", quick=True, seeds=1, conditions="connectome", settings=settings)
    assert (result.exit_status, "is not finite" in result["lockstep"].summary) == (1, True)


def test_a_nan_in_the_bare_retina_is_not_scored_as_a_control_that_lost(monkeypatch):
    after(monkeypatch, ppo.Gamer, "look", lambda seen, *_: seen * np.nan)
    with pytest.raises(ValueError, match="logits"):
        flylock.circuit("platformer", quick=True, seeds=1, conditions="bare retina")


def test_a_tape_ends_where_it_has_grown_too_large(monkeypatch):
    monkeypatch.setattr(tape, "MOST_BYTES", 2500)
    noise = np.random.default_rng(0).integers(256, size=(9, 1, 1000), dtype=np.uint8)
    assert np.array_equal(list(Tape.read(Tape.of(noise).record())), noise[:3])


def test_a_replay_replaces_neither_the_counterexample_nor_its_circuit(stored):
    Path("other").mkdir()
    Path("other", CIRCUIT).symlink_to(Path(CIRCUIT).absolute())
    for path in (stored, shutil.copy(stored, "other/counterexample-lockstep.json")):
        with pytest.raises(flylock.InputError, match=r"and would (replace it|be lost)"):
            flylock.replay(path, out=Path(path).parent, overwrite=True)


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
        (lambda record: record["inputs"]["zlib_base64"].pop(), "changed or damaged"),
        (lambda record: record["inputs"].update(shape=[3, 3]), "changed or damaged"),
        (lambda record: record.pop("inputs"), "it lacks 'inputs'"),
    ],
)
def test_a_counterexample_that_cannot_be_used_is_refused(stored, change, words):
    change(record := json.loads(stored.read_text()))
    stored.write_text(json.dumps(record))
    with pytest.raises(flylock.InputError, match=words):
        flylock.replay(stored)
