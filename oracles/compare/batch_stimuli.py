"""Stimuli for the other flies of a batch."""

from dataclasses import replace

from fly_core.inputs.kicks import Kicks
from fly_core.inputs.stimulus import Stimulus, Write, kicks_of

LONGEST_DELAY = 200


def delayed(writes: list[Write], steps: int) -> list[Write]:
    kicks = kicks_of(writes)
    return Stimulus(
        (replace(write, step=write.step + steps) for write in writes), Kicks(kicks.steps + steps, kicks.ids)
    )


def unlike(writes: list[Write]) -> list[list[Write]]:
    """Return stimuli for a fly whose blocks end at other steps and for one at rest, so that any leak between flies
    shows.
    """
    return [delayed(writes, 5), []]


def staggered(writes: list[Write], flies: int) -> list[list[Write]]:
    """Return stimuli for equally busy flies, each a step behind the last."""
    return [delayed(writes, fly % LONGEST_DELAY) for fly in range(flies)]
