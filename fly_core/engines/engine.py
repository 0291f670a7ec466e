"""What an engine does, and how a stimulus is played on one."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from operator import attrgetter

import numpy as np

from fly_core.compiler.layout import Labels, Layout
from fly_core.dynamics import LEVEL_PARTS, TOP_LEVEL
from fly_core.engines.state import State
from fly_core.inputs.kicks import NO_KICKS, Kicks
from fly_core.inputs.stimulus import Write, kicks_of
from fly_core.support.errors import InputError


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


def check_write(labels: Labels, target: str, level: float) -> tuple[int, float]:
    """The register's index and the level."""
    if target not in labels.register_indices:
        raise InputError(f"no register is named {target!r}; this model has {', '.join(labels.registers[:30])}")
    if not (isinstance(level, Real) and 0 <= float(level) <= TOP_LEVEL and (float(level) * LEVEL_PARTS).is_integer()):
        raise InputError(f"level {level} is not a multiple of 1/{LEVEL_PARTS} from 0 to {TOP_LEVEL}")
    return labels.register_indices[target], abs(float(level))  # -0 would be other bits


def check_kicks(labels: Labels, kicks: Kicks, start: int, end: int) -> None:
    """Before any step, so that a refusal leaves the fly as it was."""
    if not isinstance(kicks, Kicks):
        raise InputError(f"kicks must be given as Kicks(steps, ids), not as {type(kicks).__name__}")
    if len(kicks):
        labels.places_of(kicks.within(start, end)[1])


def check_steps(steps: int) -> int:
    if not isinstance(steps, Integral) or steps < 1:
        raise InputError(f"cannot advance by {steps} steps")
    return int(steps)


def writes_within(writes: Sequence[Write], start: int, end: int, most: int | None = None) -> Sequence[Write]:
    first, last = (bisect_left(writes, step, key=attrgetter("step")) for step in (start, end))
    return writes[first : last if most is None else min(last, first + most)]


def end_at_a_write(writes: Sequence[Write], start: int, end: int) -> int:
    """Where a run from `start` to `end` must first stop, for a write to be made."""
    return next((write.step + 1 for write in writes_within(writes, start, end, most=1)), end)


class Engine(ABC):
    step: int  # the next step to run
    stride: int  # steps that take a moment, between which progress shows and an interrupt is heard

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def drive(self, target: str, level: float) -> None:
        """Set a register. The level is in force from the step that has just run, so the next step delivers it."""
        self._write(*check_write(self.layout.labels, target, level))

    def advance(self, steps: int, kicks: Kicks = NO_KICKS) -> Recording:
        """A kick's step counts from the start of the run. Those outside these steps are passed over."""
        end, recordings = self.step + check_steps(steps), []
        check_kicks(self.layout.labels, kicks, self.step, end)
        while self.step < end:
            recordings.append(self._advance(min(end - self.step, self.stride), kicks))
        return concatenate(recordings)

    def follow(self, writes: Sequence[Write], end: int) -> Recording:
        """Run at least one step and at most up to `end`, making each write after the step from which it holds."""
        recording = self.advance(end_at_a_write(writes, self.step, end) - self.step, kicks_of(writes))
        for write in writes_within(writes, recording.first_step, recording.end_step):
            self.drive(write.target, write.level)
        return recording

    @abstractmethod
    def _write(self, register: int, level: float) -> None: ...

    @abstractmethod
    def _advance(self, steps: int, kicks: Kicks) -> Recording:
        """Run at least one step and at most `steps`."""

    @abstractmethod
    def spike_logits(self) -> np.ndarray:
        """Each membrane's excess over its threshold in the step that has just run, before any reset, in mV."""

    @abstractmethod
    def snapshot(self) -> State: ...

    @abstractmethod
    def restore(self, state: State) -> None: ...


def play(engine: Engine, writes: Sequence[Write], until: int, stride: int | None = None) -> Iterator[Recording]:
    """Run from the engine's step up to `until`. The writes are in order of time."""
    while engine.step < until:
        yield engine.follow(writes, min(until, engine.step + (stride or engine.stride)))
