"""A reference that follows a table's spikes, and asks of every spike and every silence whether it was right."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from references.float64 import THRESHOLD_MV, Float64
from references.mistakes import Mistaken

DEFAULT_TOLERANCE_MV = 1e-3

Spikes: TypeAlias = tuple[np.ndarray, np.ndarray]  # steps and neurons, sorted
Model: TypeAlias = Float64 | Mistaken


@dataclass(frozen=True)
class Wrong:
    step: int
    neuron: int
    kind: str  # repeated, refractory, spike or silence
    excess_mv: float


def decisions(model: Model, spikes: Spikes, steps: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each step, the table's neurons and every membrane's excess over its threshold."""
    end = 0
    while model.step < steps:
        start, end = end, int(np.searchsorted(spikes[0], model.step + 1))
        model.leak()
        yield spikes[1][start:end], model.u - model.theta - THRESHOLD_MV
        model.finish(spikes[1][start:end])


def wrong_decision(model: Model, fired: np.ndarray, excess: np.ndarray, tolerance: float) -> Wrong | None:
    """Written so that NaN is wrong."""
    due = model.free & ~(excess <= tolerance)
    due[fired] = False
    for kind, neurons in (
        ("repeated", fired[1:][fired[1:] == fired[:-1]]),
        ("refractory", fired[~model.free[fired]]),
        ("spike", fired[~(excess[fired] >= -tolerance)]),
        ("silence", np.flatnonzero(due)),
    ):
        if len(neurons):
            return Wrong(model.step, int(neurons[0]), kind, float(excess[neurons[0]]))
    return None


def first_wrong(model: Model, spikes: Spikes, steps: int, tolerance: float) -> Wrong | None:
    wrongs = (wrong_decision(model, *each, tolerance) for each in decisions(model, spikes, steps))
    return next(filter(None, wrongs), None)
