"""One fly's registers, and the writes that the GPU makes by itself between blocks."""

from collections.abc import Sequence

import numpy as np

from fly_core.compiler.layout import Labels
from fly_core.dynamics import LEVEL_PARTS
from fly_core.engines.cuda.buffers import FIRST_WRITE, NEVER, SCHEDULED_WRITES
from fly_core.engines.engine import writes_within
from fly_core.inputs.stimulus import Write


def end_that_fits(writes: Sequence[Write], start: int, end: int) -> int:
    """Return the last end, up to `end`, for which a run's writes fit into an order.

    The writes of a run's last step wait for the next run, so any number of them fit.
    """
    due = writes_within(writes, start, end, most=SCHEDULED_WRITES + 1)
    return due[-1].step + 1 if len(due) > SCHEDULED_WRITES else end


class Schedule:
    def __init__(self, labels: Labels, levels: np.ndarray) -> None:
        self._registers = labels.register_indices
        self.levels = levels.copy()
        self._on_device = levels.copy()

    def order(self, writes: Sequence[Write], start: int, end: int, origin: int) -> list[int]:
        """The fly's order for these steps, which it counts from `origin`."""
        order = [start - origin, start - origin, end - origin, FIRST_WRITE]
        for register in np.flatnonzero(self.levels != self._on_device).tolist():
            order += [-1, register, int((self.levels[register] - self._on_device[register]) * LEVEL_PARTS)]
        levels = self.levels.copy()
        for write in writes_within(writes, start, end - 1):
            register = self._registers[write.target]
            order += [write.step - origin, register, int((write.level - float(levels[register])) * LEVEL_PARTS)]
            levels[register] = write.level
        return [*order, NEVER]

    def note(self, writes: Sequence[Write], start: int, end: int) -> None:
        """Bring the levels up to date, once these steps have run."""
        self._set(writes_within(writes, start, end - 1))
        self._on_device[:] = self.levels
        self._set(writes_within(writes, end - 1, end))

    def _set(self, writes: Sequence[Write]) -> None:
        for write in writes:
            self.levels[self._registers[write.target]] = write.level
