"""How high each membrane can have risen under given spikes, found at one cost per arriving connection."""

import numpy as np

from fly_core.compiler import leaks
from fly_core.compiler.parameters import NeuronParameters
from fly_core.engines.fused.jit import cached_from

# By docs/checks.md, fp32 strays by less than 1/3,000 of the largest that the modes have been.
ROUNDING_SHARE = 2.0**-7
# Values are kept as they would have been at a recent step, so that no time is spent on leaking.
MOST_LEAKED = 1e100
LONGEST_RISE = 50_000  # steps


class Ceilings:
    """Upper bounds on the membranes of neurons that have no drive and never spike.

    Such a neuron's modes are plain sums of decaying inputs.
    """

    def __init__(self, parameters: NeuronParameters) -> None:
        modes = parameters.slow, parameters.fast
        rates = np.array([leaks.rate(mode.logit) for mode in modes], np.float64)
        self._jumps = rates * [mode.lift for mode in modes]
        decays = 1 - rates
        slow, fast = decays[:, None] ** np.arange(LONGEST_RISE)
        self._rises = np.array([(slow - fast).max(), (fast - slow).max()])
        self._decays = decays
        self._span = int(np.log(MOST_LEAKED) / -np.log(decays.min()))
        self._wiring = parameters.counts.indptr, parameters.counts.indices, parameters.counts.data
        self._modes = np.zeros((parameters.counts.shape[0], 2))
        self._highest = np.zeros(parameters.counts.shape[0], np.float32)
        self._origin = 0

    def clear(self) -> None:
        self._modes.fill(0)
        self._highest.fill(0)
        self._origin = 0

    def follow(self, steps: np.ndarray, senders: np.ndarray, least_mv: float) -> np.ndarray:
        """Takes the next spikes. Returns each ceiling so far, or 0 below `least_mv`."""
        while len(steps):
            if steps[0] - self._origin >= self._span:
                self._modes *= self._decays ** (steps[0] - self._origin)
                self._origin = int(steps[0])
            taken = int(np.searchsorted(steps, self._origin + self._span))
            numbers = self._decays, self._jumps, self._rises, least_mv
            _follow(
                steps[:taken] - self._origin,
                senders[:taken].copy(),
                *self._wiring,
                *numbers,
                self._modes,
                self._highest,
            )
            steps, senders = steps[taken:], senders[taken:]
        return self._highest


@cached_from("engines/active/ceilings.py")
def _follow(
    steps: np.ndarray,
    senders: np.ndarray,
    starts: np.ndarray,
    receivers: np.ndarray,
    counts: np.ndarray,
    decays: np.ndarray,
    jumps: np.ndarray,
    rises: np.ndarray,
    least_mv: float,
    modes: np.ndarray,
    highest: np.ndarray,
) -> None:
    """Add the spikes' arrivals to the modes, and raise the ceilings.

    n steps after an arrival the membrane is u * a^n + fast * (a^n - b^n), and each term has a highest value.
    """
    for spike in range(len(steps)):
        slow_left, fast_left = decays[0] ** steps[spike], decays[1] ** steps[spike]
        slow_jump, fast_jump = jumps[0] / slow_left, jumps[1] / fast_left
        for entry in range(np.uint64(starts[senders[spike]]), np.uint64(starts[senders[spike] + 1])):
            neuron = np.uint64(receivers[entry])
            modes[neuron, 0] += counts[entry] * slow_jump
            modes[neuron, 1] += counts[entry] * fast_jump
            slow, fast = modes[neuron, 0] * slow_left, modes[neuron, 1] * fast_left
            ceiling = max(slow - fast, 0) + max(fast * rises[0], -fast * rises[1])
            ceiling += ROUNDING_SHARE * (abs(slow) + abs(fast))
            if ceiling > least_mv:
                highest[neuron] = max(highest[neuron], ceiling)
