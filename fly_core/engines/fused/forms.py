"""The neuron parameters and a state's ring, in the forms that the CPU's and the GPU's kernels keep them."""

import numpy as np

from fly_core.compiler import leaks
from fly_core.compiler.layout import Labels
from fly_core.compiler.parameters import NeuronParameters
from fly_core.compiler.scales import FLOOR
from fly_core.dynamics import EXCITED_SPIKES_PER_BLOCK, LOOK_BACK, PHASES, REFRACTORY_STEPS
from fly_core.engines.fused.buffers import Numbers
from fly_core.engines.state import State, histories_of
from fly_core.inputs.kicks import Kicks


def numbers_of(parameters: NeuronParameters) -> Numbers:
    modes = (parameters.slow, parameters.fast, parameters.adaptation or parameters.slow)
    numbers = [number for mode in modes for number in (mode.lift, leaks.rate(mode.logit))]
    return Numbers(*np.array([*numbers, FLOOR, parameters.threshold, parameters.kick_synapses], np.float32))


def block_spikes(labels: Labels) -> int:
    """Return the most spikes that a fly can have in one block."""
    return len(labels.ids) + (EXCITED_SPIKES_PER_BLOCK - 1) * len(labels.excited)


def _aged(state: State) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each spike in the ring, its neuron and how many steps before the last it came."""
    fired = np.flatnonzero(state.ring)
    places, ages = np.nonzero(histories_of(state.ring[fired], state.step)[:, None] >> np.arange(PHASES) & 1)
    return fired[places], ages


def waits_of(state: State) -> np.ndarray:
    """Return each neuron's TICKs still to pass without input, or -1 once its last spike has left the ring."""
    waits = np.full(len(state.ring), -1, np.int64)
    neurons, ages = _aged(state)
    np.maximum.at(waits, neurons, REFRACTORY_STEPS - ages)
    return waits.astype(np.int32)


def ring_of(waits: np.ndarray, step: int, excited: np.ndarray, histories: np.ndarray) -> np.ndarray:
    ring = np.zeros(len(waits), np.uint32)
    fired = np.flatnonzero(waits >= 0)
    ring[fired] = 1 << (step + waits[fired].astype(np.int64)) % PHASES
    ring[excited] = histories_of(histories, step)
    return ring


def travelling_spikes(state: State) -> tuple[np.ndarray, np.ndarray]:
    """The steps and senders of the spikes that have yet to arrive."""
    senders, ages = _aged(state)
    return state.step - 1 - ages[ages < LOOK_BACK], senders[ages < LOOK_BACK]


def coming_kicks(
    labels: Labels, kicked: np.ndarray, kicks: Kicks, start: int, end: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the kicks still to be delivered: their steps, and their neurons' indices among the excited.

    Those in `kicked` come first, since their step has run and the next one delivers them.
    """
    steps, ids = kicks.within(start, end)
    return np.concatenate([np.full(len(kicked), start - 1), steps]), np.concatenate([kicked, labels.places_of(ids)])
