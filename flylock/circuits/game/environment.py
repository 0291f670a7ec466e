"""The game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from flylock.circuits.game.attempt import ACTIONS, FINE, MOST_IDLE_FRAMES, Attempt
from flylock.circuits.game.levels import HEIGHT, PLANS, WIDTH, level

LEVELS = tuple(f"flylock/Level{number}-v0" for number in PLANS)


class SideScroller(gymnasium.Env[np.ndarray, np.int64]):
    """One level of the game.

    `reset` takes the options `idle_frames`, and `before`, to start at the last safe place before that x.
    """

    def __init__(self, number: int) -> None:
        self.observation_space = gymnasium.spaces.Box(0, 255, (HEIGHT, WIDTH, 3), np.uint8)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self._level = level(number)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        options = {"idle_frames": int(self.np_random.integers(MOST_IDLE_FRAMES + 1)), "before": 0} | (options or {})
        haven = max(0, int(np.searchsorted(self._level.havens, options["before"])) - 1)
        self._attempt = Attempt(self._level, options["idle_frames"], haven)
        return self._attempt.picture(), {}

    def step(self, action: np.int64) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        attempt = self._attempt
        reward = attempt.decide(int(action))
        info = {"is_success": attempt.finished, "x": attempt.x // FINE}
        return attempt.picture(), reward, attempt.dead or attempt.finished, attempt.stalled, info


for _number, _name in zip(PLANS, LEVELS, strict=True):
    gymnasium.register(_name, SideScroller, kwargs={"number": _number})  # type: ignore[arg-type]
