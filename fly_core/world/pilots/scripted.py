"""The pilots that read no text."""

from typing import TYPE_CHECKING

import numpy as np

from fly_core.world.loop.loop import Decision, Held, require_a_host
from fly_core.world.pilots.rules import decide, levels_of
from fly_core.world.pilots.situations import Situation

if TYPE_CHECKING:
    from fly_core.engines.merged import MergedEngine


class ScriptedPilot:
    """A pilot that follows the rules in code, and takes no notice of visitors.

    Args:
        engine: A `MergedEngine`, whose printed senses the rules read.

    Raises:
        InputError: The engine has no host.
    """

    def __init__(self, engine: "MergedEngine") -> None:
        require_a_host(engine)
        self.engine = engine

    def start(self) -> None:
        pass

    def steer(self, situation: Situation) -> Decision:
        _, move = decide(situation, words := self.engine.senses())
        return Decision(Held(self.engine, levels_of(move, situation.place)).steer(situation).levels, move, words)


class ConstantPilot:
    """A control that gives the answer bridge the same residual in every situation."""

    def __init__(self, engine: "MergedEngine", residual: list[float]) -> None:
        self.engine = engine
        self._residual = np.array(residual, np.float32)

    def start(self) -> None:
        pass

    def steer(self, situation: Situation) -> Decision:
        return Decision(self.engine.answer(self._residual).levels, residual=self._residual)
