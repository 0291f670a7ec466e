"""Made-up states that reach the parts of the layers which a sample of steps would miss."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fly_core.compiler.layout import Layout
from fly_core.dynamics import LOOK_BACK, PHASES, TOP_LEVEL
from fly_core.engines.state import State, phases_before, resting_state
from fly_core.inputs.stimulus import Write

STEP = 2 * PHASES


def probe_states(layout: Layout) -> Iterator[tuple[str, State]]:
    """Between them, every neuron fires, sends, and meets input both free and refractory, with every drive on."""
    rest = resting_state(layout)
    start = replace(rest, step=STEP, phases=phases_before(STEP), levels=rest.levels + TOP_LEVEL)
    yield "every neuron firing", replace(start, slow=rest.slow + 100, fast=rest.fast - 1)
    odd = np.arange(len(rest.ring)) % 2 == 1
    arriving = np.uint32(1 << (STEP - LOOK_BACK) % PHASES)
    for name, senders in (("odd", odd), ("even", ~odd), ("all", odd | ~odd)):
        yield f"the spikes of {name} neurons arriving", replace(start, ring=senders * arriving)


def distinct_writes(writes: list[Write]) -> list[tuple[str, int]]:
    """Each target and level once. A 0 comes after the target's other levels, so that it has something to clear."""
    return sorted({(write.target, write.level) for write in writes}, key=lambda write: (write[0], -write[1]))
