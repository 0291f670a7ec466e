"""The fly and its body, a window at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from fly_core.dynamics import STEPS_PER_MS, TOP_LEVEL
from fly_core.engines.engine import Engine, Recording, concatenate
from fly_core.engines.state import resting_state
from fly_core.hosts.words import COMMANDS
from fly_core.inputs.stimulus import Write
from fly_core.support.errors import InputError
from fly_core.world.body.body import Body, move
from fly_core.world.body.motor import ROLES, Efforts, Motor
from fly_core.world.body.senses import LEVELS, sense_levels, settled_ms
from fly_core.world.calibration.record import Calibration
from fly_core.world.pilots.messages import check_message
from fly_core.world.pilots.situations import Situation, describe

WINDOW_MS = 20


@dataclass(frozen=True)
class Decision:
    """The levels that a pilot has left in the command registers, and what it knows of why."""

    levels: dict[str, float]
    move: str | None = None
    words: dict[str, str] | None = None  # the printed senses
    residual: np.ndarray | None = None  # that the answer bridge read
    unclipped: np.ndarray | None = None  # what it made of that
    logits: dict[str, float] | None = None  # of the move words
    tokens: list[int] | None = None  # of the report


class Pilot(Protocol):
    @property
    def engine(self) -> Engine: ...

    def start(self) -> None:
        """An episode begins."""

    def steer(self, situation: Situation) -> Decision:
        """Sets the command registers."""


def require_a_host(engine: Engine) -> None:
    if not hasattr(engine, "senses"):
        raise InputError("this pilot needs a MergedEngine, which prints the senses")


class Held:
    """Keeps these levels, whatever happens. A command that is not named has none."""

    def __init__(self, engine: Engine, levels: Mapping[str, float] | None = None) -> None:
        if unknown := sorted((levels or {}).keys() - COMMANDS.keys()):
            raise InputError(f"unknown command {unknown[0]!r}; choose from {', '.join(COMMANDS)}")
        self.engine, self._levels = engine, dict.fromkeys(COMMANDS, 0.0) | dict(levels or {})

    def start(self) -> None:
        pass

    def steer(self, situation: Situation) -> Decision:
        for command, level in self._levels.items():
            self.engine.drive(command, level)
        return Decision(self._levels)


@dataclass(frozen=True)
class Window:
    situation: Situation
    decision: Decision
    writes: list[Write]  # that changed a register
    recording: Recording
    efforts: list[Efforts]  # in each ms
    bodies: list[Body]  # after each ms


class Loop:
    """It keeps no history. Between windows, `body` may be replaced, and `added` given levels to add to the senses."""

    def __init__(self, engine: Engine, calibration: Calibration | None, body: Body | None = None) -> None:
        if not calibration or not set(ROLES) <= set(engine.layout.labels.roles):
            raise InputError("a loop needs calibrated weights; compile or build them with body=True")
        self.engine, self._motor = engine, Motor(calibration)
        self._columns = [engine.layout.labels.roles.index(role) for role in ROLES]
        self.added: dict[str, int] = {}
        self.start(body or Body())

    @property
    def body(self) -> Body:
        return self._body

    @body.setter
    def body(self, body: Body) -> None:
        if not body.is_possible():
            raise InputError(f"no body can be like this: {body}")
        self._body = body

    def start(self, body: Body) -> None:
        """From rest. A level holds from the step that has just run, so step 0 runs before anything is written."""
        self.body, self.levels = body, dict.fromkeys((*COMMANDS, *LEVELS), 0.0)
        self.engine.restore(resting_state(self.engine.layout))
        self.first_step = self.engine.advance(1)

    def window(self, pilot: Pilot, message: str = "") -> Window:
        if pilot.engine is not self.engine:
            raise InputError("this pilot steers another engine than the loop's")
        situation = describe(self.body, check_message(message))
        decision = pilot.steer(situation)
        writes, recordings, efforts, bodies = self._changes(decision.levels), [], list[Efforts](), list[Body]()
        while len(bodies) < WINDOW_MS:
            writes += self._sense()
            ms = min(settled_ms(self.body), WINDOW_MS - len(bodies))
            recordings.append(self.engine.advance(ms * STEPS_PER_MS))
            for rates in recordings[-1].readouts[STEPS_PER_MS - 1 :: STEPS_PER_MS, self._columns].tolist():
                efforts.append(self._motor.efforts(rates))
                self._body = move(self._body, efforts[-1])
                bodies.append(self._body)
        return Window(situation, decision, writes, concatenate(recordings), efforts, bodies)

    def _sense(self) -> list[Write]:
        felt = sense_levels(self.body)
        writes = self._changes({sense: min(felt[sense] + self.added.get(sense, 0), TOP_LEVEL) for sense in felt})
        for write in writes:
            self.engine.drive(write.target, write.level)
        return writes

    def _changes(self, levels: Mapping[str, float]) -> list[Write]:
        writes = [Write(self.engine.step - 1, *each) for each in levels.items() if each not in self.levels.items()]
        self.levels.update(levels)
        return writes
