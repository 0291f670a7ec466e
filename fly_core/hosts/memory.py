"""What the host remembers of the text so far. It can be saved and restored apart from the fly's state."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from transformers import DynamicCache

from fly_core.compiler.layout import Host
from fly_core.support.documents import Fields, Format
from fly_core.support.errors import InputError
from fly_core.support.storage import read_sealed, write_sealed

FORMAT = Format("flylock.host-state", 1)


@dataclass(frozen=True)
class HostState:
    """What a host remembers of the text so far, as `MergedEngine.snapshot_host` returns it.

    Attributes:
        host: The digest of the model and the arithmetic that it belongs to.
        tokens: How many tokens of text the host has read.
        tensors: Each layer's state, and the last token's residual.
    """

    host: str
    tokens: int
    tensors: dict[str, torch.Tensor]

    def digest(self) -> str:
        """Return the SHA-256 of the whole state."""
        digest = hashlib.sha256(f"{self.host} {self.tokens}".encode())
        for name, tensor in sorted(self.tensors.items()):
            digest.update(f"{name} {list(tensor.shape)} {tensor.dtype}".encode())
            digest.update(tensor.cpu().contiguous().view(torch.uint8).numpy().tobytes())
        return digest.hexdigest()

    def save(self, path: str | Path) -> None:
        """Write the state to `path`, as a safetensors file with a checksum."""
        tensors = {name: tensor.cpu().contiguous() for name, tensor in self.tensors.items()}
        facts = {"host": self.host, "tokens": self.tokens, "sha256": self.digest()}
        write_sealed(path, partial(safetensors.torch.save, tensors), FORMAT, facts)

    @classmethod
    def load(cls, path: str | Path) -> "HostState":
        """Read the state that `save` wrote to `path`.

        Raises InputError if the file is missing, damaged or another kind.
        """

        def make(saved: Fields) -> "HostState":
            tensors = {name: each.clone() for name, each in saved["tensors"].items()}
            return cls(saved["host"], int(saved["tokens"]), tensors)

        return read_sealed(path, "pt", FORMAT, make)


class HostMemory:
    """The host's cache. Attention holds text alone, and only the short convolution windows see fly tokens, as zeros."""

    def __init__(self, config: Any, host: Host, identity: Callable[[], str], rows: int) -> None:
        self._config = config
        self._kinds = host.layers
        self._identity = identity
        self._rows = rows
        self.clear()

    def clear(self) -> None:
        vars(self).pop("_cache", None)
        self._restored: HostState | None = None
        self.tokens = self._skipped = 0
        self.mask: torch.Tensor | None = None  # [batch, tokens], once a row has been padded
        self.last: torch.Tensor | None = None  # the residual of the last text token

    def _layers(self, kind: str) -> dict[int, Any]:
        return {index: self._cache.layers[index] for index, each in enumerate(self._kinds) if each == kind}

    @property
    def has_windows(self) -> bool:
        return "linear_attention" in self._kinds

    def require_harmless(self, live: torch.Tensor, first_run: int) -> None:
        """Refuse padding that would change a delta net's state, since a delta net cannot skip it.

        `live` masks the text that is to come, whose first run has the length `first_run`.
        """
        if not self.has_windows or not live.numel() or (self.mask is None and live.all()):
            return
        before = live.new_ones(len(live), self.tokens) if self.mask is None else self.mask.bool()
        whole = torch.cat([before, live], dim=1)
        stretches = whole[:, 0] + (whole[:, 1:] & ~whole[:, :-1]).sum(dim=1)
        if (stretches > 1).any() or not (self.tokens or live[:, :first_run].any(dim=1).all()):
            raise InputError("in a Qwen3.5, padding can stand only right before a row's first text, or after its last")

    def skip(self, fly_tokens: int) -> None:
        """Count fly tokens that do not go through the host. The windows catch up when they are next needed."""
        self._skipped += fly_tokens

    @property
    def cache(self) -> DynamicCache:
        for layer in self._layers("linear_attention").values() if self._skipped and self.tokens else ():
            window = layer.conv_states[0]
            zeros = min(self._skipped, window.shape[-1])
            window.copy_(torch.nn.functional.pad(window[..., zeros:], (0, zeros)))
        if not self.tokens:  # fly tokens alone leave zeros, which are as good as no state
            self._cache = DynamicCache(config=self._config)
        self._skipped = 0
        return self._cache

    def keep_only(self, is_text: torch.Tensor) -> None:
        """Drop the fly tokens' keys and values after a mixed run, since they would be masked for ever."""
        kept = is_text.nonzero()[:, 0]
        for layer in self._layers("full_attention").values():
            layer.keys, layer.values = layer.keys[:, :, kept], layer.values[:, :, kept]
        self.tokens = len(kept)

    def snapshot(self) -> HostState:
        """Return the state. Keys and values are shared and not copied, since the layers never write into them."""
        if self.mask is not None:
            raise InputError("the state of a padded batch cannot be saved")
        if self._restored and not self._skipped and "_cache" not in vars(self):
            return self._restored
        tensors = {} if self.last is None else {"last": self.last}
        for index, layer in enumerate(self.cache.layers if self.tokens else ()):
            if self._kinds[index] == "linear_attention":
                tensors[f"layer {index} window"] = layer.conv_states[0].clone()
                tensors[f"layer {index} recurrent state"] = layer.recurrent_states[0].clone()
            else:
                tensors[f"layer {index} keys"], tensors[f"layer {index} values"] = layer.keys, layer.values
        return HostState(self._identity(), self.tokens, tensors)

    def restore(self, state: HostState, device: torch.device) -> None:
        if not isinstance(state, HostState) or state.host != self._identity():
            raise InputError("this is not the state of this host, with this dtype")
        if rows := {len(tensor) for tensor in state.tensors.values()} - {self._rows}:
            raise InputError(f"this state has {min(rows)} rows, not {self._rows}")
        tensors = {name: tensor.to(device) for name, tensor in state.tensors.items()}
        self.clear()
        self.tokens = state.tokens
        self.last = tensors.get("last")
        self._restored = replace(state, tensors=tensors)

    @cached_property
    def _cache(self) -> DynamicCache:
        """The layers' cache. It is made only once they need it, which a small host that reads situations never does."""
        cache = DynamicCache(config=self._config)
        tensors = self._restored.tensors if self._restored else {}
        for index, kind in enumerate(self._kinds if self._restored and self._restored.tokens else ()):
            if kind == "linear_attention":
                window = tensors[f"layer {index} window"]
                cache.update_conv_state(window, index, conv_kernel_size=window.shape[-1])
                cache.update_recurrent_state(tensors[f"layer {index} recurrent state"], index)
            else:
                cache.update(tensors[f"layer {index} keys"], tensors[f"layer {index} values"], index)
        return cache
