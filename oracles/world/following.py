"""`lockstep` beside a running loop, from any window on."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

import numpy as np

from fly_core.compiler.weights import Weights
from fly_core.engines.engine import concatenate
from fly_core.engines.state import State
from fly_core.inputs.stimulus import Write
from fly_core.world.loop.loop import Window
from oracles.case import Case
from oracles.compare.differences import recording_difference, state_difference
from oracles.compare.explanation import in_words
from oracles.neurons.lockstep import Lockstep
from references.neurons.float64 import DELAY, NEVER, REFRACTORY
from references.readers.groups import Groups
from references.world.calibration import all_roles

ENDLESS = 2**62

Trace = list[tuple[int, float, float]]  # a step, and a neuron's membrane in the engine and in float64


@dataclass(frozen=True)
class Tally:
    steps: int = 0
    ties: int = 0
    largest_mv: float = 0.0
    failure: str | None = None


class Follower:
    """A second engine takes single steps beside float64. Each window it must end in every bit as the running one."""

    def __init__(self, case: Case, weights: Weights) -> None:
        """`weights` are the running engine's."""
        assert weights.calibration
        roles = all_roles(Groups(case.experiment.network), asdict(weights.calibration))
        experiment = replace(case.experiment, roles=roles, targets={}, changes={})
        experiment = experiment.with_levels([(0, name, 0) for name in weights.layout.labels.registers])
        endless = replace(case, writes=[], steps=ENDLESS, host=None, device="cpu")
        self._case = endless.given(Case.weights, weights).given(Case.experiment, experiment)
        self.tally = Tally()

    def join(self, state: State) -> None:
        """float64 takes that state as its own, so what came before is not checked.

        A state lies after a step's spikes and before its input, which is where `finish` begins.
        """
        self._lockstep = Lockstep(self._case)
        engine = self._lockstep.engine
        reference = self._lockstep.reference
        step = state.step - 1
        engine.restore(state)
        ages = (step - np.bitwise_count(state.ring - np.uint32(1)).astype(np.int32)) % (REFRACTORY + 1)
        reference.step = step
        reference.last = np.where(state.ring, step - ages, NEVER).astype(np.int32)
        reference.u = state.slow.astype(np.float64) - state.fast
        reference.g = 3 * state.fast.astype(np.float64)
        reference.theta[: len(state.adaptation)] = state.adaptation
        reference.readout.rates = state.readouts.astype(np.float64)
        reference.free = reference.last <= step - REFRACTORY
        for earlier in range(step - REFRACTORY, step):
            reference.readout.note(np.flatnonzero(reference.last == earlier))
        reference.in_flight = [np.flatnonzero(reference.last == each) for each in range(step - DELAY, step)]
        self._case.experiment.changes = {
            step: dict(zip(engine.layout.labels.registers, state.levels.tolist(), strict=True))
        }
        reference.finish(np.flatnonzero(reference.last == step))

    def follow(self, window: Window, running: State, shown: Mapping[str, float], watched: int | None) -> Trace:
        """`running` is the engine's state after that window, and `shown` the levels that the loop says it has."""
        lockstep = self._lockstep
        experiment = self._case.experiment
        trace = Trace()
        steps = 0
        labels = lockstep.engine.layout.labels
        reference = lockstep.reference
        self._case.writes[:] = window.writes
        experiment.changes = {}
        for write in window.writes:
            if write.step < reference.step:
                self._write_late(write)
            else:
                experiment.changes.setdefault(write.step, {})[write.target] = write.level
        lockstep.recordings.clear()
        difference = None
        sides = ("fused", "float64")
        while reference.step < running.step and not (difference := lockstep.step()):
            steps += 1
            if watched is not None:
                membranes = float(lockstep.membranes[watched]), float(lockstep.reference_membranes[watched])
                trace.append((reference.step - 1, *membranes))
        if not difference:
            sides = ("the running engine", "step by step")
            levels = [shown.get(name, 0) for name in labels.registers]
            expected = replace(lockstep.engine.snapshot(), levels=np.array(levels, np.float32))
            difference = recording_difference(window.recording, concatenate(lockstep.recordings), labels)
            difference = difference or state_difference(running, expected, labels)
        failure = f"step {difference.step}, {in_words(self._case, difference, sides)}" if difference else None
        largest = max(self.tally.largest_mv, lockstep.largest["mv"])
        self.tally = Tally(self.tally.steps + steps, self.tally.ties + len(lockstep.ties), largest, failure)
        lockstep.ties.clear()
        return trace

    def _write_late(self, write: Write) -> None:
        """A window's first writes hold from the last window's last step, whose input float64 has already added."""
        reference = self._lockstep.reference
        members, mv_per_level = self._case.experiment.targets[write.target]
        self._lockstep.engine.drive(write.target, write.level)
        more = (write.level - reference.levels[write.target]) * mv_per_level
        reference.levels[write.target] = write.level
        reference.drive[members] += more
        for quantity in (reference.u, reference.added_to_u):
            quantity[members] += more * (reference.last[members] <= write.step - REFRACTORY)
