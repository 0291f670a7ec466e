"""The rate engine: sparse, differentiable, and the same code on a CPU and on CUDA.

    r = g(v);  m = W r;  v <- (1 - a) v + a phi(s r + k m + b + u)

States are [neuron, batch].
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fly_core.circuits.cuts.circuit import Circuit

Curve: TypeAlias = Callable[[Tensor], Tensor]


def identity(x: Tensor) -> Tensor:
    return x


def _gathered(x: Tensor, starts: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
    """Multiply a sparse matrix by `x`.

    Each sum has one order and no atomics, and on a CPU this is faster than `torch.sparse.mm`.
    """
    return functional.embedding_bag(
        rows, x.contiguous(), starts, mode="sum", per_sample_weights=weights, include_last_offset=True
    )


class Wires(nn.Module):
    """A circuit's connections as a module. They are buffers, so that no optimizer is ever given them."""

    pre: Tensor
    post: Tensor
    weights: Tensor
    starts: Tensor
    by_sender: Tensor
    back_starts: Tensor
    back_rows: Tensor

    def __init__(self, circuit: Circuit) -> None:
        super().__init__()
        for name in ("pre", "post", "weights"):
            self.register_buffer(name, torch.tensor(getattr(circuit, name)))
        order = np.argsort(circuit.pre, kind="stable")
        neurons = np.arange(len(circuit) + 1)
        derived = {"starts": np.searchsorted(circuit.post, neurons), "by_sender": order}
        derived |= {"back_starts": np.searchsorted(circuit.pre[order], neurons), "back_rows": circuit.post[order]}
        for name, array in derived.items():
            self.register_buffer(name, torch.tensor(array, dtype=torch.int32), persistent=False)

    def forward(self, r: Tensor, weights: Tensor) -> Tensor:
        if torch.is_grad_enabled():
            return _Product.apply(r, weights, self)
        return _gathered(r, self.starts, self.pre, weights)


class _Product(torch.autograd.Function):
    """The sparse product with a backward pass of its own, since PyTorch's would sort the connections at every step."""

    @staticmethod
    def forward(context: Any, r: Tensor, weights: Tensor, wires: Wires) -> Tensor:
        context.wires = wires
        context.save_for_backward(r, weights)
        return _gathered(r.detach(), wires.starts, wires.pre, weights.detach())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        r, weights = context.saved_tensors
        wires = context.wires
        (gradient,) = gradients
        of_r = of_weights = None
        if context.needs_input_grad[0]:
            of_r = _gathered(gradient, wires.back_starts, wires.back_rows, weights.index_select(0, wires.by_sender))
        if context.needs_input_grad[1]:
            of_weights = (gradient.index_select(0, wires.post) * r.index_select(0, wires.pre)).sum(dim=1)
        return of_r, of_weights, None


@dataclass(frozen=True)
class Dynamics:
    """The constants of this module's equation. Each is a number, or a column with one for each neuron."""

    wires: Wires
    steps: int  # for each input
    a: Tensor | float
    k: Tensor | float
    b: Tensor | float = 0.0
    s: float = 0.0
    phi: Curve = identity
    g: Curve = identity
    passes: tuple[tuple[Tensor, Tensor], ...] = ()  # weights and biases of rectified passes that take the place of W r

    def step(self, v: Tensor, u: Tensor) -> Tensor:
        m = r = self.g(v)
        for weights, bias in self.passes:
            m = torch.relu(self.wires(m, weights) + bias)
        if not self.passes:
            m = self.wires(r, self.wires.weights)
        x = self.k * m + (self.b + u)
        return torch.lerp(v, self.phi(x.add(r, alpha=self.s) if self.s else x), self.a)
