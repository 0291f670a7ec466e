"""The host's stock layers on the whole residual stream. They share the host's matrices, and hold no padding."""

import copy
from functools import partial
from typing import Any

import torch
from torch import nn
from torch.func import functional_call
from torch.nn import functional

from fly_core.compiler.joining import HOST_PREFIX
from fly_core.compiler.weights import Weights
from fly_core.hosts.memory import HostMemory
from fly_core.hosts.mixed import through_layers
from fly_core.hosts.reader import HostReader, NarrowLinear

NORMS = ("input_layernorm", "post_attention_layernorm")
WRITERS = ("out_proj", "o_proj", "down_proj")


class ReadsFront(nn.Module):
    """The host's matrix on the host's dims, and perhaps one more column on the ballast that follows them."""

    def __init__(self, base: nn.Module, width: int) -> None:
        super().__init__()
        self.base = base
        self._width = width
        self.mute: nn.Parameter | None = None

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = self.base(x[..., : self._width].contiguous())
        return product if self.mute is None else product + x[..., self._width, None] * self.mute


class WritesFront(nn.Module):
    def __init__(self, base: nn.Module, beyond: int) -> None:
        super().__init__()
        self.base = base
        self._beyond = beyond

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return functional.pad(self.base(x), (0, self._beyond))


def widen(host: HostReader, weights: Weights) -> nn.ModuleList:
    layout = weights.layout
    shared = {id(each): each for each in (*host.parameters(), host.config)}
    layers = copy.deepcopy(host.body.layers, shared)
    for name, module in list(layers.named_modules()):
        if name.endswith(NORMS):
            layers.set_submodule(name, type(module)(layout.host.width, layout.widened_eps))
        elif name.endswith(WRITERS):
            layers.set_submodule(name, WritesFront(module, layout.width - layout.host.width))
        elif isinstance(module, nn.Linear | NarrowLinear):
            layers.set_submodule(name, ReadsFront(module, layout.host.width))
    for name, tensor in weights.tensors.items():
        if name.startswith(HOST_PREFIX):
            owner, _, attribute = name.partition(".")[2].rpartition(".")
            setattr(layers.get_submodule(owner), attribute, nn.Parameter(torch.tensor(tensor), requires_grad=False))
    return layers


def through_the_host(
    host: HostReader, layers: nn.ModuleList, hidden: torch.Tensor, is_text: torch.Tensor, memory: HostMemory
) -> torch.Tensor:
    width = host.layout.host.width
    is_qwen = host.layout.host.family == "qwen3_5"

    def run(layer: nn.Module, hidden: torch.Tensor, **inputs: Any) -> torch.Tensor:
        """Beyond the host's dims every gain is 1, which Qwen stores as 0."""
        beyond = (0, hidden.shape[-1] - width)
        names = [f"{norm}.weight" for norm in NORMS]
        gains = {name: functional.pad(layer.get_parameter(name), beyond, value=float(not is_qwen)) for name in names}
        return functional_call(layer, gains, (hidden,), inputs)

    return through_layers(host, [partial(run, layer) for layer in layers], hidden, is_text, memory, gated=is_qwen)
