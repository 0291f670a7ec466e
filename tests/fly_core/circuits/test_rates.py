"""The rate engine, and the faults that its two checks must catch."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from circuit_helpers import FILE, as_if_trained, audited, generated_cut, gradients_of, lockstep_of
from helpers import STORED, after

import flylock
from fly_core.circuits import engine
from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.files import save_circuit
from fly_core.circuits.model import Player
from fly_core.circuits.models.cartpole import Cartpole
from fly_core.circuits.models.platformer import Gamer, Platformer
from fly_core.circuits.models.recall import Recall
from fly_core.circuits.models.retina import contrast
from fly_core.circuits.models.xox import Xox
from fly_core.connectomes import generated
from oracles.circuits import findings, topology
from oracles.circuits.lockstep import Lockstep
from properties.mutants.circuit_checks import inputs_for
from properties.mutants.in_circuits import OF_ARITHMETIC, OF_WIRING
from properties.mutants.planting import replaced
from references.circuits.models import exact, model_of
from references.circuits.saved import Saved

RATES = "fly_core.circuits"


def pair(weight, roles=(), **places):
    """A right neuron that sends to a left one."""
    labels = np.array([1, 2]), np.array(["a", "b"]), np.array(["R", "L"]), np.zeros(2, int)
    arrays = ({name: np.array(each, int) for name, each in named.items()} for named in (dict(roles), places))
    return Circuit("eyes", *labels, None, None, None, *arrays).rewired(np.array([0]), np.array([1]), np.array([weight]))


def softsign(x):
    return x / (1 + abs(x))


@pytest.mark.parametrize("side", ["engine", "float64"])
@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (
            lambda: Recall(pair(3), 1),
            [math.tanh(0.95 * 1.5 + 0.25), math.tanh(0.95 * -0.5)],
        ),  # a lone edge is no path of two
        (lambda: Cartpole(pair(3, dict.fromkeys(("angle", "rate", "drift", "steering"), (0,)))), [0.875, 2.0]),
        (
            lambda: Xox(pair(3, {"inputs": [0]}), 1),
            [
                1.5 + (softsign(0.25) - 1.5) / (1 + math.exp(-2)),
                -0.5 + (softsign(13.5 * math.exp(0.5)) + 0.5) / (1 + math.exp(-2)),
            ],
        ),
        (
            lambda: Platformer(
                pair(3, {"inputs": [0], "outputs": [1]}, retina=[1, 1], map=[1, 1], blocks=[0], cells=[0]), 2
            ),
            [0.75 + 0.75 * math.exp(-1 / 3), 2 - 2.5 * math.exp(-1 / 3)],
        ),
    ],
    ids=flylock.CIRCUITS,
)
def test_one_step_of_two_neurons_has_its_closed_form(side, model, expected):
    v, u = np.array([[1.5], [-0.5]]), np.array([[0.25], [0]])
    save_circuit(model := model(), FILE)
    if side == "engine":
        found = model.dynamics().step(torch.tensor(v).float(), torch.tensor(u).float()).detach().numpy()
    else:
        found = model_of(Saved(FILE)).step(v, exact(u))[0]
    assert found.ravel() == pytest.approx(expected, rel=1e-6)


def test_recalls_two_passes_are_rectified_and_have_scales_and_biases_of_their_own():
    loop = pair(1).rewired(np.array([0, 1]), np.array([1, 0]), np.array([3, -2]))
    model = Recall(loop, 1)
    model.log_scales.data = torch.tensor([[1.0, 2], [5, 7]]).log()  # by pass, and receiver
    model.biases.data = torch.tensor([[[-1.0], [1]], [[80], [2]]])
    first = [max(0, -2 * 0.25 - 1), max(0, 3 * 2 * 0.5 + 1)]
    expected = np.tanh(0.95 * np.array([0.5, 0.25]) + 0.02 * np.array([-2 * 5 * first[1] + 80, 3 * 7 * first[0] + 2]))
    found = model.dynamics().step(torch.tensor([[0.5], [0.25]]), torch.zeros(2, 1))
    assert found.detach().ravel() == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("experiment", ["recall", "xox"])
def test_gradients_are_those_of_a_dense_matrix(experiment, monkeypatch):
    model, inputs = as_if_trained(experiment).double(), torch.tensor(inputs_for(experiment)[:3]).double()
    monkeypatch.setattr(torch.Tensor, "float", torch.Tensor.double)
    after(monkeypatch, model, "at_rest", lambda v, _: v.double())
    sparse, size = gradients_of(model, inputs), len(model.circuit)

    def densely(wires, r, weights):
        return torch.zeros(size, size).double().index_put((wires.post.long(), wires.pre.long()), weights) @ r

    monkeypatch.setattr(engine.Wires, "forward", densely)
    for name, dense in gradients_of(model, inputs).items():
        assert dense.any()
        torch.testing.assert_close(sparse[name], dense)


@pytest.mark.parametrize("experiment", ["recall", "xox"])
def test_what_is_trained_is_what_is_played(experiment):
    model, inputs = as_if_trained(experiment), inputs_for(experiment)
    player = Player(model, inputs.shape[1])
    for shown in inputs:
        player.show(shown)
    assert np.array_equal(model(torch.tensor(inputs)).detach().numpy(), player.outputs())


def test_the_retina_sees_each_blocks_deviation_of_luma_and_nothing_in_a_flat_frame():
    frames = np.full((2, 4, 7, 3), 200, np.uint8)
    frames[0, 0, :3, 0], frames[0, 2, 3:5, 1] = 100, 100  # half a block's red, and a quarter of a block's green
    expected = np.array([0.299 * 0.5, 0, 0, 0.587 * np.sqrt(3) / 4])
    assert contrast(frames, (2, 2)) == pytest.approx(np.array([expected / expected.max(), 0 * expected]), abs=1e-12)


def test_an_attempt_that_restarts_sees_what_a_new_one_does_and_leaves_its_neighbour_alone():
    model, frames = as_if_trained("platformer"), inputs_for("platformer")
    restarted, unbroken, new = (Gamer(model, 2) for _ in range(3))
    for gamer in (restarted, unbroken):
        gamer.act(frames[0]), gamer.act(frames[1])
    restarted.restart(np.array([True, False]))
    assert np.array_equal(restarted.observe(frames[2]), [new.observe(frames[2])[0], unbroken.observe(frames[2])[1]])


@pytest.mark.parametrize("experiment", flylock.CIRCUITS)
def test_lockstep_passes_with_room_to_spare(experiment):
    result = lockstep_of(experiment)
    assert result.status == "passed", result.summary
    assert 0 < result.figures["largest_share"] < 0.5
    assert (result.figures["drift"] is None) == (experiment == "platformer")


def test_a_failure_names_the_step_the_neuron_both_values_and_the_inputs():
    with OF_ARITHMETIC["one connection lost"][1]():
        summary = lockstep_of("xox").summary
    circuit = generated_cut("xox")
    assert f"neuron {circuit.ids[circuit.post[77]]} (type {circuit.types[circuit.post[77]]}" in summary
    assert all(words in summary for words in (f"{FILE}: step ", "engine", "float64", "its strongest inputs: "))


def test_a_circuit_that_did_nothing_has_not_passed_and_random_states_still_reach_its_faults():
    save_circuit(model := as_if_trained("cartpole"), FILE)
    Player(model, 1, lockstep := Lockstep(model, FILE, model)).act(np.zeros((1, 9)))
    assert findings.verdict({"": lockstep.finish()}).status == findings.verdict({}).status == "not run"
    model.wires.weights[5] *= 1.01
    assert "a step from a random state" in lockstep.finish().failure


def test_thousands_of_equal_inputs_round_alike_and_still_pass():
    size = 4000
    labels = np.arange(size + 1), np.full(size + 1, "a"), np.full(size + 1, "R"), np.zeros(size + 1, int)
    roles = dict.fromkeys(("angle", "rate", "drift"), np.arange(size)) | {"steering": np.arange(size + 1)}
    star = Circuit("paths", *labels, None, None, None, roles).rewired(
        np.arange(size), np.full(size, size), np.full(size, 1 / size)
    )
    save_circuit(model := Cartpole(star), FILE)
    player = Player(model, 4, lockstep := Lockstep(model, FILE, model))
    for shown in inputs_for("cartpole"):
        player.act(shown)
    assert lockstep.finish().failure is None


def test_a_shuffle_that_hardly_shuffles_or_is_not_drawn_anew_fails():
    circuit, files = generated_cut("recall"), [Path("one"), Path("other")]
    with OF_WIRING["a shuffle that hardly shuffles"][1]():
        assert (
            "where chance would move"
            in audited("recall", generated.cached_folder(), circuit.shuffled(0), wiring="shuffled").summary
        )
    for path in files:
        save_circuit(Recall(circuit.shuffled(0), 1), path)
    seeded = {path: ("shuffled", seed) for seed, path in enumerate(files)}
    assert "that of seed 0" in topology.check(generated.cached_folder(), "recall", True, {}, seeded).summary


def test_a_readout_on_the_inputs_themselves_fails_the_audit():
    with replaced(f"{RATES}.models.xox:_rank_last", lambda *_: None)():
        circuit = generated_cut("xox").without_edges()
        assert "reads an input neuron" in audited("xox", generated.cached_folder(), circuit, wiring="no edges").summary


def edited(circuit, **changes):
    edges = {name: getattr(circuit, name).copy() for name in ("pre", "post", "weights")}
    return circuit.rewired(*(changes.get(name, lambda each: each)(each) for name, each in edges.items()))


def first_becomes(value):
    return lambda array: np.r_[value(array[0]), array[1:]]


def in_all_three(change):
    return dict.fromkeys(("pre", "post", "weights"), change)


@pytest.mark.parametrize(
    ("wiring", "change", "words"),
    [
        ("own", lambda c: edited(c, weights=first_becomes(lambda w: np.nextafter(w, np.float32(9)))), "weighs"),
        ("own", lambda c: edited(c, weights=first_becomes(lambda w: np.nan)), "weighs"),
        ("own", lambda c: edited(c, **in_all_three(lambda each: each[1:])), "is missing"),
        ("own", lambda c: edited(c, **in_all_three(lambda each: np.r_[each[0], each])), "in it twice"),
        ("own", lambda c: edited(c, pre=first_becomes(lambda _: c.post[0])), "is not in the source's cut"),
        ("own", lambda c: c.shuffled(0), "is not in the source's cut"),
        ("own", lambda c: replace(c, ids=c.ids + 1), "is not in the source"),
        ("own", lambda c: replace(c, sides=c.sides[::-1]), "types or sides"),
        ("own", lambda c: replace(c, roles=c.roles | {"angle": c.roles["angle"][1:]}), "lacks the role 'angle'"),
        ("shuffled", lambda c: c, "moved 0 connections"),
        ("shuffled", lambda c: edited(c.shuffled(0), weights=np.flip), "weights are not its own"),
        (
            "shuffled",
            lambda c: edited(c.shuffled(0), post=first_becomes(lambda _: c.roles["angle"][0])),
            "number of inputs",
        ),
        ("no edges", lambda c: edited(c, **in_all_three(lambda each: each[:1])), "without edges has 1"),
    ],
)
def test_the_audit_catches(wiring, change, words):
    result = audited("cartpole", generated.cached_folder(), change(generated_cut("cartpole")), wiring=wiring)
    assert result.status == "failed"
    assert words in " ".join(result.figures["findings"])


def test_the_audit_sees_the_model_as_training_left_it():
    def findings_after(change):
        model = as_if_trained("recall")
        save_circuit(model, first := Path("first.safetensors"))
        change(model)
        save_circuit(model, FILE)
        return topology.check(
            generated.cached_folder(), "recall", True, {}, {first: ("own", 0), FILE: ("own", 1)}
        ).summary

    assert "after training: 2 circuits with the source's" in findings_after(lambda model: None)
    assert "weighs" in findings_after(lambda model: model.wires.weights[3].neg_())
    assert "scale is not a positive number" in findings_after(lambda model: model.log_scales.data[1, 3].fill_(-200))
    assert "not those of the run's other" in findings_after(
        lambda model: vars(model).update(circuit=replace(model.circuit, ids=model.circuit.ids[::-1]))
    )


def test_a_damaged_or_foreign_file_is_refused():
    save_circuit(as_if_trained("cartpole"), FILE)
    FILE.write_bytes((whole := FILE.read_bytes())[:-1] + bytes([whole[-1] ^ 1]))
    for path, words in ((FILE, "damaged"), (STORED / "state-v1.safetensors", "its format is not flylock.circuit")):
        with pytest.raises(flylock.InputError, match=words):
            flylock.load_circuit(path)
