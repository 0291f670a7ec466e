"""`lockstep` beside a running loop, from any window on."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from fly_core.compiler.weights import Weights
from fly_core.engines.engine import Recording, concatenate
from fly_core.engines.state import State
from fly_core.inputs.stimulus import Write
from fly_core.loop.loop import Window
from oracles.case import Case
from oracles.differences import recording_difference
from oracles.explanation import in_words
from oracles.lockstep import Lockstep
from references.calibration import all_roles
from references.float64 import DELAY, NEVER, REFRACTORY
from references.groups import Groups

ENDLESS = 2**62


@dataclass(frozen=True)
class Tally:
    steps: int = 0
    ties: int = 0
    largest_mv: float = 0.0
    failure: str | None = None


class Follower:
    """A second engine takes single steps beside float64, and must give the running one's spikes and readouts.

    It stays a step behind, since the writes after a window's last step come with the next window.
    """

    def __init__(self, case: Case, weights: Weights) -> None:
        """`weights` are the running engine's."""
        assert weights.calibration
        roles = all_roles(Groups(case.experiment.network), asdict(weights.calibration))
        experiment = replace(case.experiment, roles=roles, targets={}, changes={})
        self._case = replace(case, writes=[], steps=ENDLESS, host=None, device="cpu")
        self._case.weights = weights
        self._case.experiment = experiment.with_levels([(0, name, 0) for name in weights.layout.labels.registers])
        self.tally = Tally()

    def join(self, state: State, levels: dict[str, float]) -> None:
        """float64 takes that state as its own, so what came before is not checked. `levels` are the loop's."""
        self._written = [Write(state.step - 1, *each) for each in levels.items()]
        self._lockstep, self._joining = Lockstep(self._case), state
        self._waiting: list[Recording] = []

    def follow(self, window: Window, watched: int | None) -> list[tuple[int, float, float]]:
        """For each step, the watched neuron's membrane in the engine and in float64."""
        lockstep, changes, trace = self._lockstep, self._case.experiment.changes, []
        self._case.writes[:] = window.writes
        changes.clear()
        for write in window.writes:
            changes.setdefault(write.step, {})[write.target] = write.level
        if not self._waiting:
            self._take_over(self._joining, self._written + window.writes)
        running, last = concatenate([*self._waiting, window.recording]), window.recording.end_step - 1
        lockstep.recordings.clear()
        difference, steps = None, 0
        while lockstep.reference.step < last and not (difference := lockstep.step()):
            steps += 1
            if watched is not None:
                membranes = lockstep.membranes[watched], lockstep.reference_membranes[watched]
                trace.append((lockstep.reference.step - 1, float(membranes[0]), float(membranes[1])))
        sides, (before, waiting) = ("fused", "float64"), _cut(running, last)
        if not difference:
            sides = "the running engine", "step by step"
            difference = recording_difference(before, concatenate(lockstep.recordings), lockstep.engine.layout.labels)
        failure = difference and f"step {difference.step}, {in_words(self._case, difference, sides)}"
        self._waiting, before_now = [waiting], self.tally
        largest = max(before_now.largest_mv, lockstep.largest["mv"])
        self.tally = Tally(before_now.steps + steps, before_now.ties + len(lockstep.ties), largest, failure or None)
        lockstep.ties.clear()
        return trace

    def _take_over(self, state: State, writes: list[Write]) -> None:
        """A state lies just after a step's spikes and before its input, which is where `finish` begins."""
        engine, reference, step = self._lockstep.engine, self._lockstep.reference, state.step - 1
        engine.restore(state)
        levels = dict(zip(engine.layout.labels.registers, state.levels.tolist(), strict=True))
        for write in (each for each in writes if each.step == step):
            engine.drive(write.target, write.level)
            levels[write.target] = write.level
        ages = (step - np.bitwise_count(state.ring - np.uint32(1)).astype(np.int32)) % (REFRACTORY + 1)
        reference.step, reference.last = step, np.where(state.ring, step - ages, NEVER).astype(np.int32)
        reference.u, reference.g = state.slow.astype(np.float64) - state.fast, 3 * state.fast.astype(np.float64)
        reference.theta[: len(state.adaptation)], reference.readout.rates = (
            state.adaptation,
            state.readouts.astype(float),
        )
        reference.free = reference.last <= step - REFRACTORY
        reference.in_flight = [np.flatnonzero(reference.last == each) for each in range(step - DELAY, step)]
        self._case.experiment.changes[step] = levels
        reference.finish(np.flatnonzero(reference.last == step))


def _cut(recording: Recording, step: int) -> tuple[Recording, Recording]:
    spikes, rows = int(np.searchsorted(recording.spike_steps, step)), step - recording.first_step
    parts = (recording.first_step, slice(spikes), slice(rows)), (step, slice(spikes, None), slice(rows, None))
    before, after = (
        Recording(first, recording.spike_steps[some], recording.spike_neurons[some], recording.readouts[span])
        for first, some, span in parts
    )
    return before, after
