from functools import cache
from pathlib import Path

import numpy as np
import torch

from fly_core.connectomes import generated
from fly_core.connectomes.sources import find_source
from fly_core.connectomes.unedited import read_unedited
from fly_core.cuts.roles import find_roles
from fly_core.cuts.rules import cut_circuit
from fly_core.rates.files import MODELS, load_circuit, save_circuit
from fly_core.rates.model import Player
from fly_core.rates.platformer import Gamer
from flylock.circuits.game.attempt import Attempt
from flylock.circuits.game.levels import level
from flylock.circuits.tictactoe import unfinished
from oracles.rates import findings, topology
from oracles.rates.lockstep import Lockstep

SIZES = {"recall": {"channels": 16}, "cartpole": {}, "xox": {"readers": 2}, "platformer": {"actions": 7}}
FILE = Path("circuit.safetensors")


def cut(experiment, folder=None, small=True, roles=None):
    wiring = read_unedited(find_source(folder or generated.cached_folder()))
    return cut_circuit(experiment, wiring, find_roles(experiment, wiring, roles or {}), small)


generated_cut = cache(cut)


def edges_of(circuit):
    pairs = zip(circuit.ids[circuit.pre].tolist(), circuit.ids[circuit.post].tolist(), strict=True)
    return dict(zip(pairs, circuit.weights.tolist(), strict=True))


def audited(experiment, folder, circuit, roles=None, wiring="own", small=True):
    model = MODELS[experiment](circuit, **SIZES[experiment])
    if experiment == "xox":
        model.connect(np.array(unfinished()[:2]), np.random.default_rng(0))
    save_circuit(model, FILE)
    return topology.check(folder, experiment, small, roles or {}, {FILE: (wiring, 0)})


def as_if_trained(experiment):
    """On the generated fly, with every parameter moved from where it starts."""
    torch.manual_seed(0)
    model = MODELS[experiment](
        generated_cut(experiment), **({"readers": 64} if experiment == "xox" else SIZES[experiment])
    )
    if experiment == "xox":
        model.connect(np.array(unfinished()[::50]), np.random.default_rng(0))
    if experiment == "platformer":
        model.policy.means += 0.2
        model.policy.variances *= 0.003
    for parameter in model.parameters():
        parameter.data += 0.05 * torch.randn_like(parameter)
    return model


def inputs_for(experiment):
    """By time and batch."""
    random = np.random.default_rng(0)
    if experiment == "platformer":
        attempts = [Attempt(level(number), 0, haven=2) for number in (1, 3)]
        return np.array([[(each.decide(5), each.picture())[1] for each in attempts] for _ in range(6)])
    if experiment == "xox":
        return np.array([unfinished()[::200]])
    if experiment == "cartpole":
        return np.concatenate([random.normal(0, [1, 1, 0.2, 1], (5, 4, 4)), random.uniform(0.5, 2, (5, 4, 5))], axis=2)
    return random.normal(0, 0.3, (10, 4, 16)).astype(np.float32)


def lockstep_of(experiment, device="cpu"):
    save_circuit(trained := as_if_trained(experiment), FILE)
    model, inputs = load_circuit(FILE, device), inputs_for(experiment)
    lockstep = Lockstep(model, FILE, trained)
    player = (Gamer if experiment == "platformer" else Player)(model, inputs.shape[1], lockstep)
    for shown in inputs:
        player.act(shown)
    return findings.verdict({FILE.name: vars(lockstep.finish())})


def gradients_of(model, inputs):
    model.zero_grad()
    outputs = model(inputs)
    outputs.masked_fill(outputs.isinf(), 0).square().sum().backward()
    return {name: each.grad.cpu() for name, each in model.named_parameters()}
