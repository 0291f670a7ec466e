"""A circuit's numbers and a state's ring, in the forms that the CPU's and the GPU's kernels keep them."""

import numpy as np

from fly_core.compiler import leaks
from fly_core.compiler.circuit import Circuit
from fly_core.compiler.scales import FLOOR
from fly_core.dynamics import LOOK_BACK, PHASES
from fly_core.engines.fused.buffers import Numbers
from fly_core.engines.state import State


def numbers_of(circuit: Circuit) -> Numbers:
    modes = (circuit.slow, circuit.fast, circuit.adaptation or circuit.slow)
    numbers = [number for mode in modes for number in (mode.lift, leaks.rate(mode.logit))]
    return Numbers(*np.array([*numbers, FLOOR, circuit.threshold], np.float32))


def waits_of(state: State) -> np.ndarray:
    """By neuron, the TICKs still to pass without input, or -1 once its last spike has left the ring."""
    waits, fired = np.full(len(state.ring), -1, np.int32), np.flatnonzero(state.ring)
    waits[fired] = (np.bitwise_count(state.ring[fired] - np.uint32(1)).astype(np.int64) - state.step) % PHASES
    return waits


def ring_of(waits: np.ndarray, step: int) -> np.ndarray:
    ring, fired = np.zeros(len(waits), np.uint32), np.flatnonzero(waits >= 0)
    ring[fired] = 1 << (step + waits[fired].astype(np.int64)) % PHASES
    return ring


def travelling_spikes(waits: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray]:
    """The steps and senders of the spikes that have yet to arrive."""
    senders = np.flatnonzero(waits >= PHASES - LOOK_BACK)
    return step + waits[senders].astype(np.int64) - PHASES, senders
