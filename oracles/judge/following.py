"""A reference that follows a table's spikes, and asks of every spike and every silence whether it was right."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from references.neurons.float64 import KICK_MV, THRESHOLD_MV, Float64
from references.neurons.mistakes import Mistaken

NO_NEURONS = np.empty(0, np.int64)

Spikes: TypeAlias = tuple[np.ndarray, np.ndarray]  # steps and neurons, sorted
Model: TypeAlias = Float64 | Mistaken


@dataclass(frozen=True)
class Wrong:
    step: int
    neuron: int
    kind: str  # repeated, refractory, spike or silence
    excess_mv: float


def decisions(
    model: Model, spikes: Spikes, steps: int, given: np.ndarray = NO_NEURONS
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield, for each step, the table's neurons and every membrane's excess over its threshold.

    The neurons of `given` had kicks that are not known, so their spikes are taken as given.
    """
    is_given = np.isin(spikes[1], given)
    end = 0
    while model.step < steps:
        start, end = end, int(spikes[0].searchsorted(model.step + 1))
        fired = spikes[1][start:end]
        model.leak()
        if len(fired) and len(given):
            _grant_kicks(model, fired[is_given[start:end]])
        yield fired, model.u - model.theta - THRESHOLD_MV
        model.finish(fired)


def _grant_kicks(model: Model, neurons: np.ndarray) -> None:
    """Lift the membranes of neurons that spike now, as far as kicks can have lifted them.

    An inhibited or adapted neuron needs several kicks to spike. It can have had one in each step since its reset, so
    none at step 0 or just after a spike. The spike resets the membrane, so no later decision depends on the lift.
    """
    most_kicks = model.step - np.maximum(model.last[neurons], -1) - 1
    model.u[neurons] = np.minimum(model.u[neurons] + most_kicks * KICK_MV, model.theta[neurons] + KICK_MV)


def wrong_decision(model: Model, fired: np.ndarray, excess: np.ndarray, tolerance: float) -> Wrong | None:
    """Return the step's first wrong decision, if it has one. The comparisons are written so that NaN is wrong."""
    if not len(fired) and excess.max() <= tolerance:
        return None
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


def first_wrong(
    model: Model, spikes: Spikes, steps: int, tolerance: float, given: np.ndarray = NO_NEURONS
) -> Wrong | None:
    wrongs = (wrong_decision(model, *each, tolerance) for each in decisions(model, spikes, steps, given))
    return next(filter(None, wrongs), None)
