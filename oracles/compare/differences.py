"""Finding the first difference between two runs, bit for bit."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fly_core.compiler.layout import Labels
from fly_core.engines.engine import Recording
from fly_core.engines.state import State

NEURON_ARRAYS = {"ring": "ring of recent spikes", "slow": "slow mode", "fast": "fast mode", "adaptation": "adaptation"}


@dataclass(frozen=True)
class Difference:
    step: int
    quantity: str
    values: tuple[Any, Any]
    neuron: int | None = None
    role: int | None = None
    register: int | None = None
    allowed: float | None = None


def spike_words(first_fired: bool) -> tuple[str, str]:
    return ("spike", "no spike") if first_fired else ("no spike", "spike")


def spike_difference(first: tuple[np.ndarray, np.ndarray], second: tuple[np.ndarray, np.ndarray]) -> Difference | None:
    """Return the first spike that only one side has.

    Each side is (steps, neurons). A doubled or misplaced row counts as a difference.
    """
    rows = [np.column_stack(side).astype(np.int64) for side in (first, second)]
    shared = min(map(len, rows))
    unequal = np.flatnonzero((rows[0][:shared] != rows[1][:shared]).any(axis=1))
    if not unequal.size and len(rows[0]) == len(rows[1]):
        return None
    index = unequal[0] if unequal.size else shared
    step, neuron, side = min((*each[index].tolist(), side) for side, each in enumerate(rows) if index < len(each))
    return Difference(step, "spike", spike_words(side == 0), neuron)


def first_unequal_bits(first: np.ndarray, second: np.ndarray) -> int | None:
    """Return the flat index of the first values whose bits differ. Unlike ==, it tells 0 from -0. NaN never agrees."""
    if first.shape != second.shape or first.dtype != second.dtype or first.itemsize != 4:
        raise ValueError(f"cannot compare {first.dtype}{first.shape} with {second.dtype}{second.shape}")
    unequal = np.flatnonzero((first.view(np.uint32) != second.view(np.uint32)) | (first != first))
    return int(unequal[0]) if unequal.size else None


def logit_difference(step: int, first: np.ndarray, second: np.ndarray) -> Difference | None:
    if (neuron := first_unequal_bits(first, second)) is None:
        return None
    return Difference(step, "spike logit", (float(first[neuron]), float(second[neuron])), neuron)


def recording_difference(first: Recording, second: Recording, labels: Labels) -> Difference | None:
    found = [spike_difference((first.spike_steps, first.spike_neurons), (second.spike_steps, second.spike_neurons))]
    if (first.first_step, first.end_step) != (second.first_step, second.end_step):
        found.append(
            Difference(min(first.end_step, second.end_step), "end of the run", (first.end_step, second.end_step))
        )
    elif (index := first_unequal_bits(first.readouts, second.readouts)) is not None:
        offset, role = divmod(index, len(labels.roles))
        values = float(first.readouts[offset, role]), float(second.readouts[offset, role])
        found.append(Difference(first.first_step + offset, f"readout {labels.roles[role]}", values, role=role))
    return min(filter(None, found), key=lambda difference: difference.step, default=None)


def state_difference(first: State, second: State, labels: Labels) -> Difference | None:
    step = first.step - 1
    if first.step != second.step:
        return Difference(step, "step", (first.step, second.step))
    for (name, ours), theirs in zip(first.arrays().items(), second.arrays().values(), strict=True):
        if (index := first_unequal_bits(ours, theirs)) is not None:
            difference = Difference(step, f"phase {index}", (ours[index].item(), theirs[index].item()))
            if name == "levels":
                return replace(difference, quantity=f"register {labels.registers[index]}", register=index)
            if name == "kicks":
                return replace(difference, quantity="waiting kick", neuron=int(labels.excited[index]))
            if name == "readouts":
                return replace(difference, quantity=f"readout {labels.roles[index]}", role=index)
            return (
                replace(difference, quantity=NEURON_ARRAYS[name], neuron=index) if name in NEURON_ARRAYS else difference
            )
    return None
