"""The host's stock layers on the whole residual stream. They share the host's matrices, and hold no padding."""

import copy
from typing import Any

import torch
from torch import nn
from torch.func import functional_call
from torch.nn import functional

from fly_core.compiler.joining import HOST_PREFIX
from fly_core.compiler.weights import Weights
from fly_core.hosts.memory import HostMemory
from fly_core.hosts.reader import HostReader, NarrowLinear
from fly_core.model.cache import CACHE_ARGUMENT

NORMS = ("input_layernorm", "post_attention_layernorm")
WRITERS = ("out_proj", "o_proj", "down_proj")


class ReadsFront(nn.Module):
    """The host's matrix on the host's dims, and perhaps one more column on the ballast that follows them."""

    def __init__(self, base: nn.Module, width: int) -> None:
        super().__init__()
        self.base, self._width = base, width
        self.mute: nn.Parameter | None = None

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = self.base(x[..., : self._width].contiguous())
        return product if self.mute is None else product + x[..., self._width, None] * self.mute


class WritesFront(nn.Module):
    def __init__(self, base: nn.Module, beyond: int) -> None:
        super().__init__()
        self.base, self._beyond = base, beyond

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return functional.pad(self.base(x), (0, self._beyond))


def widen(host: HostReader, weights: Weights) -> nn.ModuleList:
    layout, shared = weights.layout, {id(each): each for each in (*host.parameters(), host.config)}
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
    """[1, length, width] in and out. Positions count text alone, and the mask hides fly tokens."""
    seen, length, layout = memory.tokens, len(is_text), host.layout
    host.require_room(memory, int(is_text.sum()))
    positions = (seen + is_text.cumsum(dim=0) - 1).clamp(min=0)[None]
    mask = _attention_mask(is_text, seen, gated=layout.host.family == "qwen3_5")
    # Beyond the host's dims every gain is 1, which Qwen stores as 0.
    padding: Any = (0, layout.width - layout.host.width), "constant", float(layout.host.family == "llama")
    with host.arithmetic():
        inputs = {"position_embeddings": host.body.rotary_emb(hidden, positions), CACHE_ARGUMENT: memory.cache}
        for layer, kind in zip(layers, layout.host.layers, strict=True):
            gains = {
                f"{norm}.weight": functional.pad(layer.get_parameter(f"{norm}.weight"), *padding) for norm in NORMS
            }
            inputs["attention_mask"] = mask[None, None] if kind == "full_attention" else None
            hidden = functional_call(layer, gains, (hidden,), inputs)
    memory.keep_text(is_text)
    if memory.tokens > seen:
        memory.last = hidden[:, torch.arange(length, device=hidden.device)[is_text][-1], : layout.host.width].clone()
    return hidden


def _attention_mask(is_text: torch.Tensor, seen: int, *, gated: bool) -> torch.Tensor:
    """Without a gate to shut, a fly token attends to itself alone, and its value is 0."""
    keys = torch.arange(seen + len(is_text), device=is_text.device)
    queries, visible = keys[seen:, None], torch.cat([is_text.new_ones(seen), is_text])
    return (keys == queries) | ((keys < queries) & visible & (is_text[:, None] | gated))
