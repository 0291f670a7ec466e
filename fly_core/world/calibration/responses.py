"""How a fly at rest answers held commands, and what one command adds to another's pool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fly_core.dynamics import READOUT_TAU_MS, STEPS_PER_MS
from fly_core.engines.engine import Engine
from fly_core.engines.state import resting_state
from fly_core.world.calibration.record import TOP_HZ, Curve

SETTLING_MS = 100
COUNTED_MS = 400


@dataclass(frozen=True)
class Response:
    spike_ms: np.ndarray
    spike_neurons: np.ndarray
    rates: np.ndarray  # each neuron's, in Hz, once it has settled

    def rate(self, members: np.ndarray) -> float:
        return round(float(self.rates[members].mean()), 2)

    def readout(self, members: np.ndarray) -> np.ndarray:
        """Return the members' rate in each counted ms, smoothed as the motor readout will smooth it."""
        length = SETTLING_MS + COUNTED_MS
        spikes = np.bincount(self.spike_ms[np.isin(self.spike_neurons, members)], minlength=length)
        decay = np.exp(-np.arange(length) / READOUT_TAU_MS)
        smoothed = np.convolve(spikes, decay / decay.sum())[SETTLING_MS:length]
        return smoothed * (1000 / len(members))


def respond(engine: Engine, levels: Mapping[str, int]) -> Response:
    engine.restore(resting_state(engine.layout))
    for target, level in levels.items():
        engine.drive(target, level)
    run = engine.advance((SETTLING_MS + COUNTED_MS) * STEPS_PER_MS)
    spike_ms = run.spike_steps // STEPS_PER_MS
    counts = np.bincount(run.spike_neurons[spike_ms >= SETTLING_MS], minlength=len(engine.layout.labels.ids))
    return Response(spike_ms, run.spike_neurons, counts * (1000 / COUNTED_MS))


def cross_talk(responses: Sequence[Response], source: np.ndarray, pool: np.ndarray) -> Curve:
    """Return what to subtract from the pool's rate at each rate of the source, from its responses to rising levels.

    That is the pool's mean rate, plus one standard deviation of the ripple that subtracting the mean would leave.
    An effort cannot be negative, so the ripple's peaks would otherwise add up to a drift.
    """
    rising: list[Response] = []
    source_rates = [0.0]
    for response in responses:
        if response.rate(source) > source_rates[-1]:  # the body knows no levels, only rates
            rising.append(response)
            source_rates.append(response.rate(source))
    pool_rates = [0.0, *(response.rate(pool) for response in rising)]

    curve = []
    for response in rising:
        added = response.rate(pool)
        if added:
            left_over = response.readout(pool) - np.interp(response.readout(source), source_rates, pool_rates)
            added = min(added + float(left_over.std()), TOP_HZ)
        curve.append((response.rate(source), round(added, 2)))
    return curve
