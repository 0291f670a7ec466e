"""Each experiment's circuit on the generated fly, with made-up parameters and inputs, and the two checks on it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from fly_core.circuits.arithmetic import repeatable
from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.cuts.roles import find_roles
from fly_core.circuits.cuts.rules import cut_circuit
from fly_core.circuits.files import MODELS, save_circuit
from fly_core.circuits.model import CircuitModel
from fly_core.circuits.models.platformer import Platformer
from fly_core.circuits.models.xox import EMPTY, SQUARES, Xox
from fly_core.connectomes import generated
from fly_core.connectomes.sources import find_source
from fly_core.connectomes.unedited import read_unedited
from oracles.circuits import findings, topology
from oracles.circuits.lockstep import followed
from oracles.circuits.tape import Tape
from oracles.guard import guarded
from reports.schema.results import CheckResult

SIZES = {"recall": {"channels": 16}, "cartpole": {}, "platformer": {"actions": 7}}
READERS = 64


def cut(
    experiment: str, folder: Path | None = None, small: bool = True, roles: Mapping[str, Sequence[str]] | None = None
) -> Circuit:
    wiring = read_unedited(find_source(folder or generated.cached_folder()))
    return cut_circuit(experiment, wiring, find_roles(experiment, wiring, roles or {}), small)


def inputs_for(experiment: str) -> np.ndarray:
    """By time and batch."""
    random = np.random.default_rng(0)
    if experiment == "platformer":
        return random.integers(256, size=(6, 2, 20, 30, 3), dtype=np.uint8).repeat(2, axis=2).repeat(2, axis=3)
    if experiment == "xox":
        return np.where(np.eye(24, SQUARES)[np.arange(24) % SQUARES], EMPTY, random.integers(3, size=(1, 24, SQUARES)))
    if experiment == "cartpole":
        return np.concatenate([random.normal(0, [1, 1, 0.2, 1], (5, 4, 4)), random.uniform(0.5, 2, (5, 4, 5))], axis=2)
    return random.normal(0, 0.3, (10, 4, 16)).astype(np.float32)


def as_if_trained(experiment: str, circuit: Circuit) -> CircuitModel:
    """With every parameter moved from where it starts."""
    sizes = SIZES.get(experiment)
    if sizes is None:
        sizes = {"readers": min(READERS, len(circuit) - len(circuit.roles["inputs"]))}
    with repeatable(0, "cpu"):
        model: CircuitModel = MODELS[experiment](circuit, **sizes)
        if isinstance(model, Xox):
            model.connect(inputs_for(experiment)[0], np.random.default_rng(0))
        if isinstance(model, Platformer):
            model.policy.means += 0.2
            model.policy.variances *= 0.003
        for parameter in model.parameters():
            parameter.data += 0.05 * torch.randn_like(parameter)
    return model


def lockstep(experiment: str, circuit: Circuit, path: Path, device: str) -> CheckResult:
    save_circuit(trained := as_if_trained(experiment, circuit), path)
    with repeatable(0, device):
        finding = followed(path, Tape.of(inputs_for(experiment)), device, trained).finish()
    return findings.verdict({path.name: finding})


def wiring(experiment: str, circuit: Circuit, folder: Path) -> CheckResult:
    kinds = {topology.OWN: circuit, topology.SHUFFLED: circuit.shuffled(0), topology.NO_EDGES: circuit.without_edges()}
    for kind, each in kinds.items():
        save_circuit(as_if_trained(experiment, each), folder / kind)
    files = {folder / kind: (kind, 0) for kind in kinds}
    return topology.check(generated.cached_folder(), experiment, True, {}, files)


def checks(experiment: str, folder: Path, device: str, only: str | None) -> Iterator[CheckResult]:
    circuit = cut(experiment)
    both = {
        topology.NAME: partial(wiring, experiment, circuit, folder),
        findings.NAME: partial(lockstep, experiment, circuit, folder / experiment, device),
    }
    return (guarded(name, check) for name, check in both.items() if only in (None, name))
