"""How far fp32 may stray from float64, neuron by neuron. docs/checks.md derives every constant here.

The bound is computed from the reference's values alone, so no fault in an engine or its weights can widen it.
"""

import numpy as np

from references.neurons.float64 import ADAPTATION_MV, SYNAPSE_MV, A, Array, B, C, D, Float64

EPSILON = 2.0**-24  # the relative error of one fp32 operation
RATE_ERROR = 16  # how many epsilons a leak rate may be off
INPUT_ROUNDINGS = 9
FLOOR = 2.0**-26  # the constant input, in synapses or recent spikes

# The stated range: a run passes only if it stays this near, whatever the bound allows.
MOST_MV = MOST_HZ = 1e-2


class RoundingBound:
    def __init__(self, reference: Float64) -> None:
        self._reference = reference
        self._slow, self._fast, self.adaptation, self.membrane, self._theta = (
            reference.arrays.zeros_like(reference.u) for _ in range(5)
        )
        self.readout, self._rates = np.zeros((2, len(reference.readout.rates)))

    def follow_leak(self) -> None:
        """Grow the bounds by one step's rounding. Call it once the reference has leaked."""
        reference = self._reference
        fast = reference.g * (1 / 3)
        per_input = abs(reference.added_to_g)
        per_input *= INPUT_ROUNDINGS * EPSILON / 3
        per_input += FLOOR * SYNAPSE_MV / 3
        for bound, mode, decay in ((self._slow, reference.u + fast, A), (self._fast, fast, B)):
            bound *= decay + 4 * EPSILON
            reference.arrays.abs(mode, out=mode)
            mode *= EPSILON * (1 + (RATE_ERROR + 2) * (1 - decay) / decay)
            bound += mode
            bound += per_input
        self._slow += INPUT_ROUNDINGS * EPSILON * reference.added_to_u
        self.membrane = abs(reference.u)
        self.membrane *= EPSILON
        self.membrane += self._slow
        self.membrane += self._fast

        self.readout = filter_bound(self.readout, C, self._rates, reference.readout.rates, 1 / 0.0022)
        self._rates = reference.readout.rates.copy()
        if reference.experiment.adapt:
            self.adaptation = filter_bound(self.adaptation, D, self._theta, reference.theta, ADAPTATION_MV)
            self._theta = reference.arrays.asarray(reference.theta, copy=True)

    def reset(self, fired: np.ndarray) -> None:
        """Clear the bounds of the neurons that fired, since both sides are exactly 0 after a spike."""
        self._slow[fired] = self._fast[fired] = 0

    def decision(self, neuron: int) -> float:
        """Return how near its threshold a membrane must be for either decision to be right."""
        excess = abs(self._reference.u[neuron] - self._reference.theta[neuron])
        return float(self.membrane[neuron] + self.adaptation[neuron] + EPSILON * excess)


def filter_bound(bound: Array, decay: float, before: Array, after: Array, lift: float) -> Array:
    rounding = (1 + 2 * (1 - decay)) * after + (RATE_ERROR + 5) * abs(after - before)
    return (decay + 4 * EPSILON) * bound + EPSILON * rounding + 2 * FLOOR * lift * (1 - decay)
