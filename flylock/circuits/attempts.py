"""Greedy attempts at levels, as the policy is or with a part of its sight taken away."""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from fly_core.circuits.model import UNWATCHED, Watcher
from fly_core.circuits.models.platformer import HISTORY, BareRetina, Gamer, Platformer
from fly_core.support.errors import InputError
from flylock.circuits.game.attempt import ACTIONS, MOST_IDLE_FRAMES
from flylock.circuits.game.environment import LEVELS

ATTEMPTS = 10
MOST_DECISIONS = 5000
FINGERPRINT_STEPS = 200
BLIND = "blind"
PERMUTED = "permuted"
RANDOM = "random"
NO_INPUTS = "input_cells_held"
NO_LOBE = "lobe_held"


def open_level(name: str) -> gymnasium.Env[np.ndarray, Any]:
    try:
        return gymnasium.make(name, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, TypeError, ValueError) as error:
        raise InputError(f"--env {name}: Gymnasium cannot make it ({error})") from error


def count_actions(levels: Sequence[str], retina: tuple[int, int]) -> int:
    """Return how many actions the levels have. Refuses levels that one policy cannot play."""
    spaces = []
    for name in levels:
        with open_level(name) as level:
            seen, actions = level.observation_space, level.action_space
        shape = seen.shape or ()
        if len(shape) != 3 or shape[2] != 3 or seen.dtype != np.uint8 or np.any(np.less(shape[:2], retina)):
            raise InputError(f"--env {name}: it must show RGB bytes, at least {retina[0]} by {retina[1]}, not {seen}")
        if not isinstance(actions, gymnasium.spaces.Discrete) or actions.start:
            raise InputError(f"--env {name}: its actions must be Discrete and start at 0, not {actions}")
        spaces.append((shape, int(actions.n)))
    if len(set(spaces)) > 1:
        raise InputError("every --env must have frames of the same size, and the same actions")
    return spaces[0][1]


def fingerprint(name: str) -> str:
    """Return a hash of an environment's own module and of some play, so that training never resumes on another."""
    random = np.random.default_rng(0)
    with open_level(name) as level:
        source = Path(getattr(inspect.getmodule(level.unwrapped), "__file__", ""))
        digest = hashlib.sha256(source.read_bytes() if source.is_file() else b"")
        try:
            ended = cut_short = True
            for step in range(FINGERPRINT_STEPS):
                if ended or cut_short:
                    begin(level, name, step)
                frame, reward, ended, cut_short, info = level.step(random.integers(level.action_space.n))  # type: ignore[attr-defined]
                digest.update(
                    frame.tobytes() + f"{float(reward)} {bool(ended)} {bool(info.get('is_success'))}".encode()
                )
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(f"--env {name}: its reset or step does not follow Gymnasium's API ({error})") from error
    return digest.hexdigest()


def registration(levels: Sequence[str]) -> Callable[[], None]:
    """Return a function that makes the levels which the caller registered known to a worker process."""
    specs = {name: gymnasium.registry[name] for name in levels if name in gymnasium.registry and name not in LEVELS}
    return lambda: gymnasium.registry.update(specs)  # pickled by value, so the worker need not import this module first


def action_names(level: str, count: int) -> list[str]:
    return [each[0] for each in ACTIONS] if level in LEVELS else [f"action {number}" for number in range(count)]


def starts_of(seed: int) -> tuple[list[int], list[int]]:
    """Return the starts for validation and those for the test, which share none."""
    starts = np.random.default_rng(seed).permutation(MOST_IDLE_FRAMES + 1).tolist()
    return starts[:ATTEMPTS], starts[ATTEMPTS : 2 * ATTEMPTS]


def begin(level: gymnasium.Env[np.ndarray, Any], name: str, start: int) -> np.ndarray:
    """Reset a level, and return its first frame.

    `start` is a number of idle frames in our game, and a seed in any other.
    """
    return level.reset(seed=start, options={"idle_frames": start} if name in LEVELS else None)[0]


class Impaired(Gamer):
    def __init__(self, model: Platformer | BareRetina, batch: int, impairment: str, seed: int) -> None:
        super().__init__(model, batch)
        self._impairment = impairment
        self._random = np.random.default_rng(seed)

    def look(self, frames: np.ndarray) -> np.ndarray:
        seen = super().look(frames * 0 if self._impairment == BLIND else frames)
        return self._random.permuted(seen, axis=1) if self._impairment == PERMUTED else seen

    def observe(self, frames: np.ndarray) -> np.ndarray:
        observed = super().observe(frames)
        policy = self.model.policy
        if self._impairment in (NO_INPUTS, NO_LOBE) and isinstance(self.model, Platformer):
            of_the_lobe = np.tile(np.arange(policy.features) < 2 * self.model.cells, HISTORY)
            held = np.flatnonzero(of_the_lobe == (self._impairment == NO_LOBE))
            observed[:, held] = policy.means.cpu().numpy()[held]
        return observed

    def act(self, frames: np.ndarray) -> np.ndarray:
        if self._impairment == RANDOM:
            return self._random.integers(self.model.policy.actions, size=len(frames))
        return super().act(frames)


@dataclass(frozen=True)
class Attempts:
    """How many attempts finished, and their mean return, for each level."""

    finishes: list[int]
    returns: list[float]


def attempt(
    model: Platformer | BareRetina,
    levels: Sequence[str],
    starts: Sequence[int],
    most_decisions: int,
    watcher: Watcher = UNWATCHED,
    impairment: str | None = None,
) -> Attempts:
    """Play each level greedily from each start. An attempt is finished if its last `info` has `is_success`."""
    names = [name for name in levels for _ in starts]
    gamer = Impaired(model, len(names), impairment, starts[0]) if impairment else Gamer(model, len(names), watcher)
    going = np.ones(len(names), np.bool_)
    finished = np.zeros(len(names), np.bool_)
    returns = np.zeros(len(names))
    with ExitStack() as stack:
        games = [stack.enter_context(open_level(name)) for name in names]
        frames = np.array(list(map(begin, games, names, list(starts) * len(levels))))
        for _ in range(most_decisions):
            actions = gamer.act(frames)
            for each in np.flatnonzero(going):
                frames[each], reward, ended, cut_short, info = games[each].step(actions[each])
                going[each] = not (ended or cut_short)
                finished[each] = bool(info.get("is_success"))
                returns[each] += float(reward)
            if not going.any():
                break
    by_level = (len(levels), len(starts))
    return Attempts(finished.reshape(by_level).sum(axis=1).tolist(), returns.reshape(by_level).mean(axis=1).tolist())
