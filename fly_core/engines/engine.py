"""What an engine does, and how a stimulus is played on one."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from operator import attrgetter

import numpy as np

from fly_core.compiler.layout import Layout
from fly_core.dynamics import TOP_LEVEL
from fly_core.engines.state import State
from fly_core.errors import InputError
from fly_core.inputs.stimulus import Write


@dataclass(frozen=True)
class Recording:
    """Consecutive steps: their spikes, sorted by step and then neuron index, and `readouts[step, role]` in Hz."""

    first_step: int
    spike_steps: np.ndarray
    spike_neurons: np.ndarray
    readouts: np.ndarray

    @property
    def end_step(self) -> int:
        return self.first_step + len(self.readouts)


def concatenate(recordings: Sequence[Recording]) -> Recording:
    if len(recordings) == 1:
        return recordings[0]
    arrays = (
        np.concatenate([getattr(each, name) for each in recordings])
        for name in ("spike_steps", "spike_neurons", "readouts")
    )
    return Recording(recordings[0].first_step, *arrays)


class Engine(ABC):
    step: int  # the next step to run
    stride: int  # steps that take a moment, between which progress shows and an interrupt is heard

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._registers = {name: index for index, name in enumerate(layout.labels.registers)}

    def drive(self, target: str, level: int) -> None:
        """Set a register. The level is in force from the step that has just run, so the next step delivers it."""
        if target not in self._registers:
            raise InputError(f"no register is named {target!r}; this model has {', '.join(list(self._registers)[:30])}")
        if level not in range(TOP_LEVEL + 1):
            raise InputError(f"level {level} is not a whole number from 0 to {TOP_LEVEL}")
        self._write(self._registers[target], int(level))

    def advance(self, steps: int) -> Recording:
        if not isinstance(steps, Integral) or steps < 1:
            raise InputError(f"cannot advance by {steps} steps")
        end, recordings = self.step + int(steps), []
        while self.step < end:
            recordings.append(self._advance(min(end - self.step, self.stride)))
        return concatenate(recordings)

    @abstractmethod
    def _write(self, register: int, level: int) -> None: ...

    @abstractmethod
    def _advance(self, steps: int) -> Recording:
        """Run at least one step and at most `steps`."""

    @abstractmethod
    def spike_logits(self) -> np.ndarray:
        """Each membrane's excess over its threshold in the step that has just run, before any reset, in mV."""

    @abstractmethod
    def snapshot(self) -> State: ...

    @abstractmethod
    def restore(self, state: State) -> None: ...


def play(engine: Engine, writes: Sequence[Write], until: int, stride: int | None = None) -> Iterator[Recording]:
    """Run from the engine's step up to `until`, making each write after the step from which it holds."""
    upcoming = bisect_left(writes, engine.step, key=attrgetter("step"))
    while engine.step < until:
        end = min(until, engine.step + (stride or engine.stride))
        if upcoming < len(writes):
            end = min(end, writes[upcoming].step + 1)
        recording = engine.advance(end - engine.step)
        while upcoming < len(writes) and writes[upcoming].step < end:
            engine.drive(writes[upcoming].target, writes[upcoming].level)
            upcoming += 1
        yield recording
