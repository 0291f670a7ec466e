from functools import cache
from pathlib import Path

from helpers import STORED

import flylock
from fly_core.circuits.files import save_circuit
from oracles.circuits import topology
from properties.mutants import circuit_checks

FILE = Path("circuit.safetensors")


generated_cut = cache(circuit_checks.cut)


def edges_of(circuit):
    pairs = zip(circuit.ids[circuit.pre].tolist(), circuit.ids[circuit.post].tolist(), strict=True)
    return dict(zip(pairs, circuit.weights.tolist(), strict=True))


def audited(experiment, folder, circuit, roles=None, wiring="own", small=True):
    save_circuit(circuit_checks.as_if_trained(experiment, circuit), FILE)
    return topology.check(folder, experiment, small, roles or {}, {FILE: (wiring, 0)})


def as_if_trained(experiment):
    return circuit_checks.as_if_trained(experiment, generated_cut(experiment))


def lockstep_of(experiment, device="cpu"):
    return circuit_checks.lockstep(experiment, generated_cut(experiment), FILE, device)


def gradients_of(model, inputs):
    model.zero_grad()
    outputs = model(inputs)
    outputs.masked_fill(outputs.isinf(), 0).square().sum().backward()
    return {name: each.grad.cpu() for name, each in model.named_parameters()}


STORED_RUN = STORED / "circuit-v1"


TINY = {
    "recall": {"settings": {"batches": 1}},
    "cartpole": {"settings": {"long_steps": 20}},
    "xox": {"settings": {"updates": 2, "games": 2}},
    "platformer": {"settings": {"rounds": 2, "environments": 256, "attempt_decisions": 3}},
}


def tiny(name, **options):
    return flylock.circuit(name, **{"quick": True, "seeds": 1, "conditions": "connectome"} | TINY[name] | options)
