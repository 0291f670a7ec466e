"""The platformer: an untrained optic lobe between a retina and a trained policy."""

import math

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from fly_core.circuits.cuts.circuit import Circuit
from fly_core.circuits.engine import Dynamics
from fly_core.circuits.model import UNWATCHED, CircuitModel, Player, Watcher
from fly_core.circuits.models.retina import contrast

HISTORY = 4
HIDDEN = 256
CLIP = 6.0
VARIANCE_FLOOR = 1e-8
NO_ACTION = -1


class Policy(nn.Module):
    """The trained network that chooses an action.

    Its input is the last four feature vectors, oldest first, and then the last action.
    """

    means: Tensor
    variances: Tensor

    def __init__(self, features: int, actions: int) -> None:
        super().__init__()
        self.features = features
        self.actions = actions
        self.inputs = HISTORY * features + actions
        self.register_buffer("means", torch.zeros(self.inputs, dtype=torch.float64))
        self.register_buffer("variances", torch.ones(self.inputs, dtype=torch.float64))
        self.trunk = nn.Sequential(nn.Linear(self.inputs, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, HIDDEN), nn.Tanh())
        self.head = nn.Linear(HIDDEN, actions)

    def forward(self, observed: Tensor) -> Tensor:
        standard = (observed - self.means) / (self.variances + VARIANCE_FLOOR).sqrt()
        return self.head.forward(self.trunk(standard.clamp(-CLIP, CLIP).float()))


class Platformer(CircuitModel):
    """An optic lobe whose input is each block's contrast and that contrast's change.

    The features that it gives the policy are a map, the map's change, and the input cells by block.
    """

    hearing: Tensor  # the block that each neuron hears; past the last for none

    def __init__(self, circuit: Circuit, actions: int) -> None:
        super().__init__(circuit, actions=actions)
        places, roles = circuit.places, circuit.roles
        self.retina: tuple[int, int] = tuple(places["retina"].tolist())
        self.cells = int(places["map"].prod())
        blocks = int(places["retina"].prod())
        hearing = np.full(len(circuit), blocks)
        hearing[roles["inputs"]] = places["blocks"]
        self.register_buffer("hearing", torch.tensor(hearing), persistent=False)
        rows = np.concatenate([places["cells"], self.cells + places["blocks"]])
        entries = 1 / np.bincount(rows)[rows], (rows, np.concatenate([roles["outputs"], roles["inputs"]]))
        self.averaging = sparse.csr_array(entries, shape=(self.cells + blocks, len(circuit)))
        self.policy = Policy(2 * self.cells + blocks, actions)

    def dynamics(self) -> Dynamics:
        return Dynamics(self.wires, steps=6, a=1 - math.exp(-1 / 3), k=0.5, b=0.5, g=lambda v: v.clamp(0, 1))

    def drive(self, shown: Tensor) -> Tensor:
        offset, slope = (-0.5, 1.0) if self.circuit.cut == "patches" else (0.2, 0.8)  # lamina cells, or photoreceptors
        by_block = (offset + slope * shown[:, 0] + 1.5 * shown[:, 1]).T
        return torch.cat([by_block, torch.zeros_like(by_block[:1])]).index_select(0, self.hearing)


class BareRetina(nn.Module):
    """The conventional model: the same policy on the contrast and its change."""

    def __init__(self, retina: tuple[int, int], actions: int) -> None:
        super().__init__()
        self.retina = retina
        self.policy = Policy(2 * retina[0] * retina[1], actions)


class Gamer:
    """A batch of attempts, from frames to actions."""

    def __init__(self, model: Platformer | BareRetina, batch: int, watcher: Watcher = UNWATCHED) -> None:
        self.model = model
        self._watcher = watcher
        self._fresh = np.ones(batch, np.bool_)
        self.player = Player(model, batch, watcher) if isinstance(model, Platformer) else None
        self.contrast = np.zeros((batch, math.prod(model.retina)))
        self.last_actions = np.full(batch, NO_ACTION)
        self.history = np.zeros((batch, HISTORY, model.policy.features))

    def restart(self, attempts: np.ndarray) -> None:
        """Start the attempts of a mask again from rest."""
        self._fresh |= attempts
        self.last_actions = np.where(attempts, NO_ACTION, self.last_actions)
        if self.player and attempts.any():
            self.player.v = self.player.v.masked_fill(torch.tensor(attempts, device=self.player.v.device), 0)

    def look(self, frames: np.ndarray) -> np.ndarray:
        return contrast(frames, self.model.retina)

    def observe(self, frames: np.ndarray) -> np.ndarray:
        """Return the policy's input for these frames.

        At an attempt's first frame nothing has changed, and the history is that frame's.
        """
        seen = self.look(frames)
        fresh = self._fresh[:, None]
        shown = np.stack([seen, np.where(fresh, 0, seen - self.contrast)], axis=1)
        if self.player and isinstance(self.model, Platformer):
            self.player.show(shown, frames)
            means = (self.model.averaging @ self.player.v.clamp(0, 1).cpu().numpy()).T
            map_, inputs = np.split(means, [self.model.cells], axis=1)
            features = np.hstack([map_, np.where(fresh, 0, map_ - self.history[:, -1, : self.model.cells]), inputs])
        else:
            features = shown.reshape(len(frames), -1)
        self.history = np.concatenate([self.history[:, 1:], features[:, None]], axis=1)
        self.history[self._fresh] = features[self._fresh, None]
        self.contrast = seen
        self._fresh = np.zeros_like(self._fresh)
        last = self.last_actions[:, None] == np.arange(self.model.policy.actions)
        return np.hstack([self.history.reshape(len(frames), -1), last])

    @torch.no_grad()
    def act(self, frames: np.ndarray) -> np.ndarray:
        """Return each attempt's best-scoring action for these frames."""
        policy = self.model.policy
        self.logits = policy(torch.tensor(self.observe(frames), device=policy.means.device)).cpu().numpy()
        self.last_actions = self.logits.argmax(axis=1)
        self._watcher.chose(self.logits, self.last_actions)
        return self.last_actions
