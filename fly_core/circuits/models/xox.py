"""Tic-tac-toe: each neuron's gain, bias and leak are trained. The input map and the readout are random and fixed."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.engine import Dynamics
from fly_core.circuits.model import CircuitModel, Player

EMPTY, MINE, THEIRS = 0, 1, 2
SQUARES = 9
CHANNELS = 27
BOARDS_AT_ONCE = 256
FIRST_LOG_GAIN = 0.5
FIRST_LEAK_LOGIT = 2.0
READOUT_SCALE = 4.0


class Senses(nn.Module):
    """Encodes boards as 27 channels, each 2 or -1, so that a square's three add up to 0. Only training adds noise."""

    noise = 0.0

    def forward(self, boards: Tensor) -> Tensor:
        levels = 3 * torch.cat([boards == mark for mark in (EMPTY, MINE, THEIRS)], dim=1).float() - 1
        return levels + self.noise * torch.randn_like(levels) if torch.is_grad_enabled() else levels


class Xox(CircuitModel):
    """The tic-tac-toe player, whose input is boards: nine squares, each empty, mine or theirs."""

    channels: Tensor  # the one that each neuron hears; past the last for none
    readers: Tensor
    centres: Tensor
    projection: Tensor

    def __init__(self, circuit: Circuit, readers: int) -> None:
        super().__init__(circuit, readers=readers)
        self.senses = Senses()
        firsts = (FIRST_LOG_GAIN, FIRST_LEAK_LOGIT, 0.0)
        self.log_gains, self.leak_logits, self.biases = (
            nn.Parameter(torch.full((len(circuit), 1), each)) for each in firsts
        )
        self.register_buffer("channels", torch.full((len(circuit),), CHANNELS))
        self.register_buffer("readers", torch.arange(readers))
        self.register_buffer("centres", torch.zeros(readers, 1))
        self.register_buffer("projection", torch.zeros(readers, SQUARES))

    def connect(self, boards: np.ndarray, random: np.random.Generator) -> None:
        """Deals the channels out, and reads the other neurons that vary most over these boards."""
        inputs = self.circuit.roles["inputs"]
        count = len(self.readers)
        channels = np.full(len(self.circuit), CHANNELS)
        channels[random.permutation(inputs)] = np.resize(random.permutation(CHANNELS), len(inputs))
        self.channels.copy_(torch.tensor(channels))
        sums = np.zeros((2, len(self.circuit)))
        for some in np.array_split(boards, -(-len(boards) // BOARDS_AT_ONCE)):
            (player := Player(self, len(some))).show(some)
            v = player.v.cpu().numpy().astype(np.float64)
            sums += v.sum(axis=1), (v**2).sum(axis=1)
        means = sums[0] / len(boards)
        variances = np.maximum(sums[1] / len(boards) - means**2, 0)
        _rank_last(variances, inputs)
        readers = np.sort(np.argsort(-variances, kind="stable")[:count])
        spread = np.sqrt(variances[readers].mean()) or 1.0  # without edges nothing varies
        self.readers.copy_(torch.tensor(readers))
        self.centres.copy_(torch.tensor(means[readers, None]))
        self.projection.copy_(torch.tensor(random.normal(0, READOUT_SCALE / spread / count**0.5, (count, SQUARES))))

    def dynamics(self) -> Dynamics:
        a = torch.sigmoid(self.leak_logits)
        k = 3 * self.log_gains.exp()
        return Dynamics(self.wires, steps=4, a=a, k=k, b=self.biases, phi=functional.softsign)

    def drive(self, shown: Tensor) -> Tensor:
        return functional.pad(self.senses(shown), (0, 1)).T.contiguous().index_select(0, self.channels)

    def read(self, v: Tensor, shown: Tensor) -> Tensor:
        logits = (v.index_select(0, self.readers) - self.centres).T @ self.projection
        return logits.masked_fill(shown != EMPTY, -torch.inf)


def _rank_last(variances: np.ndarray, neurons: np.ndarray) -> None:
    """Put these neurons below every true variance, so that the readout passes them over."""
    variances[neurons] = -1
