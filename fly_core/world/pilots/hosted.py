"""The host as the pilot, through the answer bridge or the control bridge."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fly_core.compiler.coupling import clipped
from fly_core.dynamics import LEVEL_PARTS
from fly_core.support import limits
from fly_core.support.errors import InputError, WeightsError
from fly_core.world.calibration.record import CONTROLLED, Group
from fly_core.world.loop.loop import Decision, Held, require_a_host
from fly_core.world.pilots.instructions import instructions
from fly_core.world.pilots.messages import as_text
from fly_core.world.pilots.situations import Situation

if TYPE_CHECKING:
    from fly_core.engines.merged import Answer, MergedEngine


def check_memory(memory: int) -> int:
    if memory not in range(limits.REMEMBERED_SITUATIONS + 1):
        most = limits.REMEMBERED_SITUATIONS
        raise InputError(f"the memory must be from 0 to the limit of {most} situations, not {memory}")
    return int(memory)


@dataclass(frozen=True)
class Reading:
    tokens: list[int]
    answer: "Answer"
    logits: dict[str, float]

    @property
    def move(self) -> str:
        return max(self.logits, key=self.logits.__getitem__)


class HostPilot:
    """The host as the pilot. It clears the host's memory, and has it read the instructions once.

    Args:
        engine: A `MergedEngine`.
        memory: With N, the host also holds from N to 2N - 1 earlier situations and its answers to them.
        control: A calibration's `host.control_bridge`, to steer by it and not by the answer bridge.

    Raises:
        InputError: The engine has no host, or `memory` is out of range.
    """

    def __init__(self, engine: "MergedEngine", memory: int = 0, control: dict[str, Group] | None = None) -> None:
        require_a_host(engine)
        self.engine = engine
        self._memory = check_memory(memory)
        self._control = control
        self._message = ("", "")  # as it was said, and as it is read
        engine.forget()
        engine.read(instructions(engine.host.files))
        self._instructed = engine.snapshot_host()
        self.start()

    def start(self) -> None:
        """Begin an episode, by forgetting the earlier situations."""
        self._remembered: list[list[int]] = []  # each with its answer

    def steer(self, situation: Situation) -> Decision:
        """Have the host read the situation with the fly's printed senses, and set the command registers from it."""
        words = self.engine.senses()
        reading = self.read(situation, words, activations=bool(self._control))
        answer = reading.answer
        if self._control:
            levels = Held(self.engine, control_levels(self._control, answer.activations)).steer(situation).levels
            return Decision(levels, reading.move, words)
        return Decision(
            answer.levels, reading.move, words, answer.residual, answer.unclipped, reading.logits, reading.tokens
        )

    def read(self, situation: Situation, words: dict[str, str], *, activations: bool = False) -> Reading:
        """Have the host read a situation, and return its answer and its move logits.

        Args:
            situation: The situation, with any visitor's message.
            words: Each sense's printed word.
            activations: Whether the answer is to hold the activations of the host's MLPs.
        """
        engine = self.engine
        if situation.message != self._message[0]:
            self._message = situation.message, as_text(situation.message, engine.host.files)
        tokens = engine.report_tokens(str(situation._replace(message=self._message[1])), words)
        if len(self._remembered) == 2 * self._memory or not self._remembered:
            self._forget_the_older_half()
            engine.restore_host(self._instructed)
            unread = [token for earlier in self._remembered for token in earlier]
        else:
            unread = self._remembered[-1][-1:]
        answer = engine.read_report(unread + tokens, activations=activations)
        reading = Reading(tokens, answer, engine.move_logits(answer.residual))
        if self._memory:
            self._remembered.append([*tokens, engine.layout.host.words[reading.move]])
        return reading

    def _forget_the_older_half(self) -> None:
        del self._remembered[: self._memory]


def control_levels(groups: dict[str, Group], activations: np.ndarray | None) -> dict[str, float]:
    assert activations is not None
    levels: dict[str, float] = {}
    for name, group in groups.items():
        total = sum(weight * float(activations[layer, neuron]) for layer, neuron, weight in group.neurons)
        if not np.isfinite(total):
            raise WeightsError("the host's activations are not finite, so they give no levels")
        level = np.rint(clipped(np.array(group.slope * (total - group.threshold))) * LEVEL_PARTS) / LEVEL_PARTS
        levels |= dict.fromkeys(CONTROLLED[name], float(level))
    return levels
