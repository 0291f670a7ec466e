"""Cartpole: a linear circuit between three senses and a left and a right group of motor neurons."""

import numpy as np
import torch
from torch import Tensor

from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.cuts.rules import SENSES
from fly_core.circuits.engine import Dynamics
from fly_core.circuits.model import CircuitModel, Player

RANGES = (2.4, 3.0, 0.21, 3.5)  # of position, velocity, angle and its rate
CLIP = 1  # of an observation, in units of its range
GAINS = ("angle", "rate", "drift", "position", "velocity")


class Cartpole(CircuitModel):
    """The cartpole controller, whose input is CartPole's four observations and then the five gains.

    `gains` holds those that tuning ended on.
    """

    senses: Tensor
    steering: Tensor
    ranges: Tensor
    gains: Tensor

    def __init__(self, circuit: Circuit) -> None:
        super().__init__(circuit)
        left, right = circuit.sides == "L", circuit.sides == "R"
        member = {role: np.isin(np.arange(len(circuit)), each) for role, each in circuit.roles.items()}
        fixed = {"senses": np.transpose([member[role] * (1.0 * right - left) for role in SENSES])}
        fixed |= {
            "steering": np.transpose([member["steering"] & left, member["steering"] & right]),
            "ranges": np.array(RANGES),
        }
        for name, array in fixed.items():
            self.register_buffer(name, torch.tensor(array, dtype=torch.float32), persistent=False)
        self.register_buffer("gains", torch.ones(len(GAINS)))

    def dynamics(self) -> Dynamics:
        return Dynamics(self.wires, steps=4, a=0.5, k=1.0)

    def drive(self, shown: Tensor) -> Tensor:
        position, velocity, angle, rate = (shown[:, :4] / self.ranges).clamp(-CLIP, CLIP).T
        g1, g2, g3, g4, g5 = shown[:, 4:].T
        return self.senses @ torch.stack([g1 * angle + g4 * position + g5 * velocity, g2 * rate, -g3 * velocity])

    def read(self, v: Tensor, shown: Tensor) -> Tensor:
        return v.T @ self.steering

    def impulse_response(self, decisions: int) -> np.ndarray:
        """Return right minus left by lag, gain and observation, after one decision with just those two at 1."""
        shown = np.array([[*observed, *gains] for gains in np.eye(len(GAINS)) for observed in np.diag(RANGES)])
        player = Player(self, len(shown))
        steering = []
        for lag in range(decisions):
            player.show(shown * (lag == 0))
            steering.append(np.diff(player.outputs().astype(np.float64)))
        return np.reshape(steering, (decisions, len(GAINS), len(RANGES)))
