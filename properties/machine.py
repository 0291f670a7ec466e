"""A stateful machine: drives, steps, snapshots, restores and changes of engine, in any order."""

from functools import cache, partial
from typing import Any

from fly_core.engines.fused.engine import TILE_GRAIN, FusedEngine
from fly_core.engines.state import State
from oracles.case import Case
from oracles.compare.outcome import Outcome
from properties.invariants import require_same_bits
from properties.networks import Network
from properties.subjects import EngineMaker, Subject

WARM_UP_STEPS = 40
LAST_STEPS = 25


class Machine:
    """Applies actions to an engine, and keeps the drives and steps that led to its state.

    A new engine must get the same bits from that history alone.
    """

    def __init__(self, subject: Subject, case: Case) -> None:
        assert subject.engine
        makers: list[EngineMaker] = [
            subject.engine,
            FusedEngine,
            partial(FusedEngine, threads=2, tile=TILE_GRAIN, block=5),
        ]
        self._engines = [cache(partial(make, case.weights)) for make in makers]
        self._case = case
        self._engine = self._engines[0]()
        self.spikes = 0
        self._history: list[tuple[Any, ...]] = []
        self._saved = [(self._engine.snapshot(), [*self._history])]

    def drive(self, place: int, level: int) -> None:
        registers = self._case.weights.layout.labels.registers
        self.write(registers[place % len(registers)], level)

    def write(self, target: str, level: float) -> None:
        self._engine.drive(target, level)
        self._history.append(("drive", target, level))

    def step(self, steps: int) -> None:
        model = FusedEngine(self._case.weights)
        for name, *arguments in self._history:
            getattr(model, name)(*arguments)
        expected = Outcome(model.advance(steps), model.snapshot())
        self.spikes += require_same_bits(
            self._case, expected, self._engine.advance(steps), self._engine.snapshot(), "found"
        )
        self._history.append(("advance", steps))

    def snapshot(self, through_a_file: bool) -> None:
        state = self._engine.snapshot()
        if through_a_file:
            state.save(self._case.scratch / "state")
            state = State.load(self._case.scratch / "state")
        self._saved.append((state, [*self._history]))

    def restore(self, place: int) -> None:
        state, history = self._saved[-1 - place % len(self._saved)]
        self._engine.restore(state)
        self._history = [*history]

    def switch(self, place: int) -> None:
        state = self._engine.snapshot()
        self._engine = self._engines[place % len(self._engines)]()
        self._engine.restore(state)


def any_sequence(subject: Subject, network: Network, actions: list[list[Any]]) -> int:
    """After any sequence of actions, an engine has the bits that its history alone gives.

    The sequence starts once the first spikes are under way, and ends with enough steps to show what any action broke.
    """
    with network.opened() as case:
        machine = Machine(subject, case)
        rules: dict[str, Any] = {
            name: getattr(machine, name) for name in ("drive", "step", "snapshot", "restore", "switch")
        }
        for write in case.writes[:1]:
            machine.write(write.target, write.level)
        for name, *arguments in (["step", WARM_UP_STEPS], ["snapshot", False], *actions, ["step", LAST_STEPS]):
            rules[name](*arguments)
        return machine.spikes
