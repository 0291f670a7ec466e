"""Recall: every neuron hears the input, and each connection has a trained scale in each of two passes."""

import torch
from torch import Tensor, nn

from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.engine import Dynamics
from fly_core.circuits.model import CircuitModel


class Recall(CircuitModel):
    """The recall model. Scales are trained as logarithms, so that no connection can vanish or change its sign."""

    def __init__(self, circuit: Circuit, channels: int) -> None:
        super().__init__(circuit, channels=channels)
        self.log_scales = nn.Parameter(torch.zeros(2, len(circuit.weights)))
        self.biases = nn.Parameter(torch.zeros(2, len(circuit), 1))
        self.input = nn.Linear(channels, len(circuit))
        self.readout = nn.Linear(len(circuit), 2)

    def dynamics(self) -> Dynamics:
        passes = tuple(zip(self.wires.weights * self.log_scales.exp(), self.biases, strict=True))
        return Dynamics(self.wires, steps=1, a=1.0, k=0.02, s=0.95, phi=torch.tanh, passes=passes)

    def drive(self, shown: Tensor) -> Tensor:
        return torch.addmm(self.input.bias[:, None], self.input.weight, shown.T)

    def read(self, v: Tensor, shown: Tensor) -> Tensor:
        return self.readout.forward(v.T)
