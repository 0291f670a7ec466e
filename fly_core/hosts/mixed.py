"""A run of text and fly tokens through the host's layers at once."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any

import torch

from fly_core.compiler.scales import MUTE
from fly_core.hosts.memory import HostMemory
from fly_core.hosts.reader import HostReader
from fly_core.model.cache import CACHE_ARGUMENT


def through_layers(
    host: HostReader,
    layers: Iterable[Callable[..., torch.Tensor]],
    hidden: torch.Tensor,
    is_text: torch.Tensor,
    memory: HostMemory,
    *,
    gated: bool,
) -> torch.Tensor:
    """Run [1, length, width] through the layers. Positions count text alone, and the mask hides fly tokens from it.

    Unless attention is `gated` shut on a fly token, that token attends to itself alone, and its value is 0.
    """
    seen = memory.tokens
    text = is_text.nonzero()[:, 0]
    host.require_room(memory, len(text))
    positions = _positions(seen, is_text)[None]
    positions = positions.expand(3, -1, -1) if host.layout.host.family == "qwen3_5" else positions  # an image's 3 axes
    visible = torch.cat([is_text.new_ones(seen), is_text])
    mask = _attention_mask(seen, visible, is_text[:, None] | gated)
    with host.arithmetic():
        inputs = {"position_embeddings": host.body.rotary_emb(hidden, positions), CACHE_ARGUMENT: memory.cache}
        for layer, kind in zip(layers, host.layout.host.layers, strict=True):
            hidden = layer(hidden, attention_mask=mask[None, None] if kind == "full_attention" else None, **inputs)
    memory.keep_only(visible)
    if len(text):
        memory.last = hidden[:, text[-1:], : host.layout.host.width][:, 0]
    return hidden


def _positions(seen: int, is_text: torch.Tensor) -> torch.Tensor:
    """Return each token's position. A fly token has that of the text before it."""
    return (seen + is_text.cumsum(dim=0) - 1).clamp(min=0)


def _attention_mask(seen: int, visible: torch.Tensor, looks_back: torch.Tensor) -> torch.Tensor:
    """Return [query, key]. A token sees itself and, if it `looks_back`, the earlier tokens that are `visible`."""
    keys = torch.arange(len(visible), device=visible.device)
    return (keys == keys[seen:, None]) | ((keys < keys[seen:, None]) & visible & looks_back)


def read_mixed(host: HostReader, tokens: torch.Tensor, memory: HostMemory) -> torch.Tensor:
    """Read text and fly tokens on the host's own dims, where a fly token is all zeros and the mute columns a mask."""
    is_text = tokens < host.layout.host.vocabulary

    def mute(module: Any, inputs: Any, output: torch.Tensor) -> torch.Tensor:
        return output.masked_fill(~is_text[:, None], MUTE)

    with host.arithmetic(), ExitStack() as hooks:  # whose lock keeps other threads from meeting the hooks
        for mixer in (layer.linear_attn for layer in host.body.layers if hasattr(layer, "linear_attn")):
            for gate in (mixer.in_proj_a, mixer.in_proj_b):
                hooks.enter_context(gate.register_forward_hook(mute))
        hidden = host.embed(tokens * is_text) * is_text[:, None]
        return through_layers(host, host.body.layers, hidden[None], is_text, memory, gated=False)
