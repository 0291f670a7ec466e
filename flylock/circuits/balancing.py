"""CartPole's episodes, and the controllers that need no circuit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from scipy import linalg

from fly_core.circuits.models.cartpole import RANGES

Controller: TypeAlias = Callable[[np.ndarray], Any]  # from a batch of observations to pushes: 1 is to the right

STEPS = 500
TRACK = RANGES[0]


@dataclass(frozen=True)
class Episode:
    observations: np.ndarray  # before each push
    pushes: np.ndarray
    fell: bool

    def __len__(self) -> int:
        return len(self.pushes)

    @property
    def distances(self) -> np.ndarray:
        """The cart's distance from the centre before each push, in metres."""
        return np.asarray(abs(self.observations[:, 0]), np.float64)


def new_cart() -> Any:
    return gymnasium.make("CartPole-v1").unwrapped


def balance(controller: Controller, seeds: Sequence[int], steps: int = STEPS) -> list[Episode]:
    """Run an episode for each seed, side by side."""
    carts = [new_cart() for _ in seeds]
    lengths = [0] * len(seeds)
    observations = np.zeros((steps + 1, len(seeds), 4), np.float32)
    pushes = np.zeros((steps, len(seeds)), np.int64)
    observations[0] = [cart.reset(seed=seed)[0] for cart, seed in zip(carts, seeds, strict=True)]
    going = list(range(len(seeds)))
    for step in range(steps):
        pushes[step] = controller(observations[step])
        for each in going.copy():
            observations[step + 1, each], _, fell, _, _ = carts[each].step(int(pushes[step, each]))
            lengths[each] += 1
            if fell:
                going.remove(each)
        if not going:
            break
    return [
        Episode(observations[:length, each], pushes[:length, each], each not in going)
        for each, length in enumerate(lengths)
    ]


def convolving(response: np.ndarray, gains: np.ndarray) -> Controller:
    """Return a linear circuit's controller for one episode, from its response by lag, gain and observation."""
    kernel = (gains @ response)[::-1].ravel()
    ranges = np.array(RANGES)
    seen = np.zeros((STEPS, 4))
    count = 0

    def push(observed: np.ndarray) -> bool:
        nonlocal count
        seen[count] = np.maximum(-1, np.minimum(1, observed[0] / ranges))
        count += 1
        return bool(kernel[-4 * count :] @ seen[:count].ravel() > 0)

    return push


def proportional(weights: np.ndarray) -> Controller:
    """Return a controller without memory, on the senses as the circuit gets them."""
    return lambda observed: np.clip(observed / RANGES, -1, 1) @ weights > 0


def regulator() -> Controller:
    """Return a controller that pushes as LQR would for the linearised cart, with unit costs for state and force."""
    cart = new_cart()
    arm = cart.length * (4 / 3 - cart.masspole / cart.total_mass)
    swing = np.array([cart.gravity, -1 / cart.total_mass]) / arm  # by the angle, and by the force
    shove = np.array([0, 1 / cart.total_mass]) - cart.polemass_length * swing / cart.total_mass
    a = np.eye(4) + cart.tau * np.array([[0, 1, 0, 0], [0, 0, shove[0], 0], [0, 0, 0, 1], [0, 0, swing[0], 0]])
    b = cart.tau * np.array([[0], [shove[1]], [0], [swing[1]]])
    cost = linalg.solve_discrete_are(a, b, np.eye(4), np.eye(1))
    feedback = (b.T @ cost @ a)[0]
    return lambda observed: observed @ feedback < 0
