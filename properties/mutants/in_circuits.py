"""Faults in the rate circuits. Each is tried on the experiment that it is listed with."""

from collections.abc import Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from fly_core.circuits.cuts.circuit import Circuit
from properties.mutants.planting import Mutant, Plant, argument_of, constant, replaced, result_of, wrapped

AREA, RATES, CUTS = "circuits", "fly_core.circuits", "fly_core.circuits.cuts"
CARTPOLE, XOX, RECALL, PLATFORMER = (f"{RATES}.models.{name}" for name in ("cartpole", "xox", "recall", "platformer"))
DRIFT_GAIN = 6  # its column in what the cartpole's circuit is shown


def dynamics_with(model: str, **changes: Any) -> Plant:
    """Change fields of the dynamics of the model class with this name."""
    return result_of(f"{model}.dynamics", lambda dynamics: replace(dynamics, **changes))


def _drift_negated(shown: Any) -> Any:
    shown = shown.clone()
    shown[:, DRIFT_GAIN] *= -1
    return shown


def _transposed(forward: Callable[..., Any], wires: Any, rates: Any, weights: Any) -> Any:
    """In play alone. Training keeps the right product."""
    import torch

    if not torch.is_grad_enabled():
        wires = SimpleNamespace(starts=wires.back_starts, pre=wires.back_rows)
    return forward(wires, rates, weights)


def _without_one(weights: Any) -> Any:
    weights = weights.clone()
    weights[77:78] = 0
    return weights


def _without_the_last_action(observe: Callable[..., np.ndarray], gamer: Any, frames: np.ndarray) -> np.ndarray:
    observed = observe(gamer, frames)
    observed[:, -gamer.model.policy.actions :] = 0
    return observed


def _gains_doubled(model: Any) -> Any:
    model.gains *= 2
    return model


OF_ARITHMETIC = {
    "a leak 0.1% off": ("cartpole", dynamics_with(f"{CARTPOLE}:Cartpole", a=0.5005)),
    "a step too few": ("cartpole", dynamics_with(f"{CARTPOLE}:Cartpole", steps=3)),
    "drift of the wrong sign": ("cartpole", argument_of(f"{CARTPOLE}:Cartpole.drive", "shown", _drift_negated)),
    "senses not clipped": ("cartpole", constant(f"{CARTPOLE}.CLIP", np.inf)),
    "left and right exchanged": ("cartpole", result_of(f"{CARTPOLE}:Cartpole.read", lambda outputs: outputs.flip(1))),
    "the worst action taken": ("cartpole", argument_of(f"{RATES}.model:_best_actions", "outputs", np.negative)),
    "a start that is not at rest": ("cartpole", result_of(f"{RATES}.model:CircuitModel.at_rest", lambda v: v + 1e-4)),
    "a NaN": ("cartpole", result_of(f"{RATES}.engine:Wires.forward", lambda m: m * m / m)),
    "the matrix transposed": ("xox", wrapped(f"{RATES}.engine:Wires.forward", _transposed)),
    "one connection lost": ("xox", argument_of(f"{RATES}.engine:_gathered", "weights", _without_one)),
    "half precision": ("xox", argument_of(f"{RATES}.engine:_gathered", "x", lambda x: x.half().float())),
    "mine and theirs exchanged": ("xox", argument_of(f"{XOX}:Senses.forward", "boards", lambda marks: -marks % 3)),
    "taken squares allowed": ("xox", result_of(f"{XOX}:Xox.read", lambda logits: logits.clamp(min=-1e9))),
    "a self term 0.1% off": ("recall", dynamics_with(f"{RECALL}:Recall", s=0.951)),
    "passes not rectified": ("recall", replaced("torch:relu", lambda x: x, within=f"{RATES}.engine:Dynamics.step")),
    "rates not clipped": ("platformer", dynamics_with(f"{PLATFORMER}:Platformer", g=lambda v: v.relu())),
    "a retina that ignores blue": (
        "platformer",
        argument_of(f"{PLATFORMER}:Gamer.look", "frames", lambda frames: frames * np.array([1, 1, 0], np.uint8)),
    ),
    "the last action forgotten": ("platformer", wrapped(f"{PLATFORMER}:Gamer.observe", _without_the_last_action)),
    "features clipped at 5": ("platformer", constant(f"{PLATFORMER}.CLIP", 5.0)),
    "parameters lost in saving": (
        "xox",
        result_of(
            f"{XOX}:Xox.state_dict",
            lambda state: state | {"biases": 0 * state["biases"]},
            within=f"{RATES}.files:save_circuit",
        ),
    ),
    "gains changed in loading": ("cartpole", result_of(f"{RATES}.files:load_circuit", _gains_doubled)),
    "float64's gain 0.1% off": ("platformer", constant("references.circuits.models.Platformer.k", 0.5005)),
}


def _inputs_favoured(variances: np.ndarray, inputs: np.ndarray) -> None:
    variances[inputs] += 1


def _few_swaps(swap: Callable[..., int], *arguments: Any) -> int:
    """Swap a twentieth of the connections, and report all the swaps that were asked for."""
    starts, senders, receivers, pairs, wanted = arguments
    swap(starts, senders, receivers, pairs, len(senders) // 20)
    return int(wanted)


def _weights_left_unsorted(shuffle: Callable[..., Circuit], circuit: Circuit, seed: int) -> Circuit:
    """The shuffle sorts the connections by sender. These weights are in their old order once it has."""
    unsorting = np.argsort(np.argsort(circuit.pre, kind="stable"))
    return shuffle(replace(circuit, weights=circuit.weights[unsorting]), seed)


OF_WIRING = {
    "shares halved": (
        "cartpole",
        result_of(f"{CUTS}.circuit:cut_out", lambda circuit: replace(circuit, weights=circuit.weights / 2)),
    ),
    "the receiver's sign taken": ("recall", argument_of(f"{CUTS}.circuit:_signed", "counts", lambda counts: counts.T)),
    "a hub too few": ("recall", constant(f"{CUTS}.rules.HUBS", 149)),
    "weak paths left out": ("cartpole", constant(f"{CUTS}.rules.PATH_SYNAPSES", 6)),
    "inhibition only tripled": ("platformer", constant(f"{CUTS}.circuit.INHIBITION_FACTOR", 3)),
    "an eye a column short": ("platformer", constant(f"{CUTS}.columns.CENTRAL_COLUMNS", 99)),
    "a readout on the inputs": ("xox", replaced(f"{XOX}:_rank_last", _inputs_favoured)),
    "a shuffle that hardly shuffles": ("recall", wrapped("fly_core.connectomes.shuffling:_swap", _few_swaps)),
    "a shuffle that moves weights": ("recall", wrapped(f"{CUTS}.circuit:Circuit.shuffled", _weights_left_unsorted)),
    "an edge left in the control without": (
        "cartpole",
        replaced(
            f"{CUTS}.circuit:Circuit.without_edges",
            lambda circuit: circuit.rewired(circuit.pre[:1], circuit.post[:1], circuit.weights[:1]),
        ),
    ),
}
MUTANTS = [
    Mutant(AREA, name, plant, network=experiment, aimed_at=check)
    for check, faults in (("lockstep", OF_ARITHMETIC), ("wiring", OF_WIRING))
    for name, (experiment, plant) in faults.items()
]
