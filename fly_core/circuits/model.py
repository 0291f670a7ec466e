"""What the four models share: a circuit under the engine, and a way to play it that a check can watch."""

import numpy as np
import torch
from torch import Tensor, nn

from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.engine import Dynamics, Wires


class CircuitModel(nn.Module):
    """A circuit with its input and its readout.

    `sizes` are what else its class must be given to take the saved parameters.
    """

    def __init__(self, circuit: Circuit, **sizes: int) -> None:
        super().__init__()
        self.circuit = circuit
        self.sizes = sizes
        self.wires = Wires(circuit)

    def dynamics(self) -> Dynamics:
        raise NotImplementedError

    def drive(self, shown: Tensor) -> Tensor:
        """Return the drive u, from an input that has the batch first."""
        raise NotImplementedError

    def read(self, v: Tensor, shown: Tensor) -> Tensor:
        """Return a score for each action, with the batch first. The largest is chosen."""
        raise NotImplementedError

    def at_rest(self, batch: int) -> Tensor:
        return torch.zeros(len(self.circuit), batch, device=self.wires.weights.device)

    def forward(self, inputs: Tensor) -> Tensor:
        """Run from rest through `inputs`, which have time first, and return the readout after the last."""
        dynamics = self.dynamics()
        v = self.at_rest(inputs.shape[1])
        for shown in inputs:
            u = self.drive(shown)
            for _ in range(dynamics.steps):
                v = dynamics.step(v, u)
        return self.read(v, inputs[-1])


class Watcher:
    """Hooks that are told all that a player sees, computes and chooses, so that a check can follow it."""

    def began(self, batch: int) -> None:
        pass

    def shown(self, shown: np.ndarray) -> None:
        pass

    def stepped(self, v: Tensor) -> None:
        pass

    def chose(self, outputs: np.ndarray, actions: np.ndarray) -> None:
        pass


UNWATCHED = Watcher()


class Player:
    """A batch of runs from rest, without gradients."""

    @torch.no_grad()
    def __init__(self, model: CircuitModel, batch: int, watcher: Watcher = UNWATCHED) -> None:
        self.model = model
        self._dynamics = model.dynamics()
        self.v = model.at_rest(batch)
        self._watcher = watcher
        watcher.began(batch)

    @torch.no_grad()
    def show(self, shown: np.ndarray, raw: np.ndarray | None = None) -> None:
        """Step the circuit on one input.

        `raw` is what the input was made from, if the watcher is to start from that.
        """
        self._watcher.shown(shown if raw is None else raw)
        self._shown = torch.tensor(shown, dtype=torch.float32, device=self.v.device)
        u = self.model.drive(self._shown)
        for _ in range(self._dynamics.steps):
            self.v = self._dynamics.step(self.v, u)
            self._watcher.stepped(self.v)

    @torch.no_grad()
    def outputs(self) -> np.ndarray:
        return self.model.read(self.v, self._shown).cpu().numpy()

    def choose(self) -> np.ndarray:
        actions = _best_actions(outputs := self.outputs())
        self._watcher.chose(outputs, actions)
        return actions

    def act(self, shown: np.ndarray) -> np.ndarray:
        self.show(shown)
        return self.choose()


def _best_actions(outputs: np.ndarray) -> np.ndarray:
    return np.asarray(outputs.argmax(axis=1))
