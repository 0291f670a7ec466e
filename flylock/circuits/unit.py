"""One condition under one seed: training that can be resumed, and evaluation that float64 follows."""

import io
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import torch
from torch import nn

from fly_core.circuits.arithmetic import repeatable
from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.files import load_circuit, save_circuit
from fly_core.circuits.model import UNWATCHED, CircuitModel, Watcher
from fly_core.support.cache import cache_optional, make_way_for_file, read_cached, write_cached
from fly_core.support.storage import cache_required, file_sha256
from flylock.circuits.conditions import NO_EDGES, SHUFFLED
from oracles.circuits.lockstep import Lockstep, followed
from oracles.circuits.tape import Tape
from reports.schema.circuit import CheckedCircuit

SAVING_SECONDS = 20

Model = TypeVar("Model", bound=nn.Module)


def trained_parameters(model: nn.Module) -> int:
    return sum(each.numel() for each in model.parameters() if each.requires_grad)


class Unit:
    def __init__(self, circuit: Circuit, condition: str, seed: int, settings: Any, device: str, folder: Path) -> None:
        self.condition = condition
        self.seed = seed
        self.settings = settings
        self.device = device
        self.circuit = circuit.shuffled(seed) if condition == SHUFFLED else circuit
        self.circuit = circuit.without_edges() if condition == NO_EDGES else self.circuit
        self._folder = folder
        self._locksteps: dict[str, Lockstep] = {}

    def _name(self, part: str) -> str:
        return "-".join([*self.condition.lower().split(), str(self.seed), *part.split()])

    def rounds(
        self, count: int, parts: Mapping[str, Any], log: dict[str, Any], name: str = ""
    ) -> Iterator[tuple[int, np.random.Generator]]:
        """Yields the rounds that an earlier call has not finished, each with randomness of its own.

        All that a round leaves for the next must be in `parts`, which have a `state_dict`, or in `log`.
        """
        path = self._folder / f"training-{self._name(name)}.pt"
        first = 0
        saved_at = time.monotonic()
        if saved := read_cached(path):
            state = torch.load(io.BytesIO(saved), "cpu")
            first = state["rounds"]
            log.update(state["log"])
            for key, part in parts.items():
                part.load_state_dict(state["parts"][key])
        for number in range(first, count):
            yield number, np.random.default_rng([self.seed, number, *name.encode()])
            if time.monotonic() > saved_at + SAVING_SECONDS:
                states = {key: part.state_dict() for key, part in parts.items()}
                torch.save({"rounds": number + 1, "log": log, "parts": states}, buffer := io.BytesIO())
                with cache_optional():
                    write_cached(path, buffer.getvalue())
                saved_at = time.monotonic()

    def checked(self, model: Model, name: str = "") -> tuple[Model, Watcher]:
        """Saves a circuit. Returns what its file loads as, and the check that must watch its scored decisions."""
        if not isinstance(model, CircuitModel):
            return model, UNWATCHED
        path = self._folder / f"circuit-{self._name(name)}.safetensors"
        with cache_required():
            make_way_for_file(path)
            save_circuit(model, path)
        loaded = load_circuit(path, self.device)
        self._locksteps[path.name] = Lockstep(loaded, path, model)
        return cast(Model, loaded), self._locksteps[path.name]

    def models(self) -> list[CheckedCircuit]:
        return [_model_record(self._folder / name, each) for name, each in self._locksteps.items()]


def _model_record(path: Path, lockstep: Lockstep) -> CheckedCircuit:
    finding = lockstep.finish()
    clues = lockstep.clues() if finding.failure else None
    return CheckedCircuit(file=path.name, sha256=file_sha256(path), lockstep=finding, clues=clues)


def replayed(path: Path, tape: Tape, device: str) -> CheckedCircuit:
    with repeatable(0, device):
        return _model_record(path, followed(path, tape, device))


def failing_part(path: str, inputs: dict[str, Any], device: str) -> str | None:
    clues = replayed(Path(path), Tape.read(inputs), device).clues
    return clues.part if clues else None
