"""The host on its own dims: the stock text model, with the base model's own weights."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from typing import Any, cast

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from fly_core.compiler.coupling import FINAL_NORM, Coupling, norm_names, widened_gains
from fly_core.compiler.layout import Layout
from fly_core.compiler.weights import Weights
from fly_core.hosts.files import HostFiles, unembedding
from fly_core.hosts.memory import HostMemory
from fly_core.hosts.words import MOVES
from fly_core.model.arithmetic import exact_arithmetic
from fly_core.model.cache import CACHE_ARGUMENT
from fly_core.model.casts import keep_dtypes
from fly_core.model.edits import UntilEdited
from fly_core.support.errors import InputError, WeightsError

DTYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16}
# A larger host's matrices stay as they are stored, and are widened a block at a time as they are used.
MOST_PARAMETERS_COPIED = 10**9
BLOCK_ELEMENTS = {"cpu": 2**21, "cuda": 2**27}


class NarrowLinear(nn.Module):
    """Holds its matrix in 16 bits, and multiplies in fp32."""

    def __init__(self, weight: nn.Parameter) -> None:
        super().__init__()
        self.weight = weight

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        blocks = self.weight.split(max(1, BLOCK_ELEMENTS[x.device.type] // x.shape[-1]))
        room = x.new_empty(blocks[0].shape)
        return torch.cat([functional.linear(x, room[: len(block)].copy_(block)) for block in blocks], dim=-1)


def check_dtype(dtype: str | torch.dtype) -> torch.dtype:
    if (name := str(dtype).removeprefix("torch.")) not in DTYPES:
        raise InputError(f"a host computes in {' or '.join(DTYPES)}, not {name}")
    return DTYPES[name]


def shared_or_new(host: "HostReader | None", weights: Weights, dtype: str | torch.dtype | None) -> "HostReader":
    if host and (host.layout.host != weights.layout.host or check_dtype(dtype or host.dtype) != host.dtype):
        raise InputError("the host to share is another than that of these weights, or has another dtype")
    return host or HostReader(weights, dtype or "float32")


class HostReader(nn.Module):
    def __init__(self, weights: Weights, dtype: str | torch.dtype = "float32") -> None:
        super().__init__()
        if not weights.host:
            raise InputError("these weights have no host; compile or build them with one")
        self.files = weights.host
        self.layout = weights.layout
        self.dtype = check_dtype(dtype)
        if self.files.describe() != self.layout.host:
            raise WeightsError("the fly was merged with a host of another shape, or with other tokens for its words")
        tensors = self.files.tensors()
        self.body = self.files.empty_model()
        self._stored_gains = {name: tensors[name].float().numpy() for name in norm_names(self.layout)}
        self._final_gain = self._stored_gains[FINAL_NORM].astype(np.float64) + (self.layout.host.family == "qwen3_5")
        self._take(tensors)
        self.config = self.body.config
        self.body.rotary_emb = type(self.body.rotary_emb)(self.config)
        # Taken out of the body, whose output is then the residual that the bridge reads.
        self.norm = self.body.norm
        self.body.norm = nn.Identity()
        self.eval()
        keep_dtypes(self)
        held = self._held()
        self._identity = UntilEdited[str](held.values())
        self._edited_gains = UntilEdited[list[str]]([held[name] for name in self._stored_gains], [])

    def _held(self) -> dict[str, Any]:
        """Return the parameters, by the host's own names."""
        own = {FINAL_NORM: self.norm.weight, "lm_head.weight": self.lm_head.weight}
        return dict(self.body.named_parameters()) | own

    def _take(self, tensors: dict[str, torch.Tensor]) -> None:
        large = sum(each.numel() for each in tensors.values()) > MOST_PARAMETERS_COPIED
        self.lm_head: nn.Module = nn.Linear(
            self.layout.host.width, self.layout.host.vocabulary, bias=False, device="meta"
        )
        for name, tensor in tensors.items():
            narrow = large and tensor.dim() == 2 and self.dtype == torch.float32
            parameter = nn.Parameter(tensor if narrow else tensor.to(self.dtype, copy=not large), requires_grad=False)
            places = []
            if name != "lm_head.weight":
                places.append(f"body.{name}")
            if tensor is unembedding(tensors):
                places.append("lm_head.weight")
            for owner, _, attribute in (place.rpartition(".") for place in places):
                if parameter.dtype != self.dtype and isinstance(self.get_submodule(owner), nn.Linear):
                    self.set_submodule(owner, NarrowLinear(parameter))
                else:
                    setattr(self.get_submodule(owner), attribute, parameter)

    @property
    def device(self) -> torch.device:
        return self.body.embed_tokens.weight.device

    def require_widened_from_these(self, coupling: Coupling, layout: Layout) -> None:
        """Refuse a coupling whose widened gains are not this host's, since the fast path uses the host's own."""
        for name, gain in widened_gains(layout, self._stored_gains).items():
            if not np.array_equal(gain, coupling.gains[name]):
                raise WeightsError(f"the widened {name} is not the host's own; only the full forward runs any weights")

    def arithmetic(self) -> AbstractContextManager[None]:
        return exact_arithmetic(self.device, (), own_kernels=self.dtype == torch.float32)

    def require_unedited_gains(self) -> None:
        def edited() -> list[str]:
            held = self._held()
            stored = self._stored_gains
            return [name for name in stored if not held[name].cpu().equal(torch.tensor(stored[name], dtype=self.dtype))]

        if names := self._edited_gains.get(edited):
            raise WeightsError(f"the host's {names[0]} has been edited, and its widened copy has not; merge it again")

    def identity(self) -> str:
        """Return a digest of the weights as they are held, and of the arithmetic."""

        def digest() -> str:
            found = hashlib.sha256(json.dumps([vars(self.layout.host), str(self.dtype)], sort_keys=True).encode())
            for tensor in {id(each): each for _, each in sorted(self._held().items())}.values():
                found.update(tensor.cpu().contiguous().view(torch.uint8).numpy().data)
            return found.hexdigest()

        return self._identity.get(digest)

    def new_memory(self, rows: int = 1) -> HostMemory:
        return HostMemory(self.config, self.layout.host, self.identity, rows)

    def embed(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.body.embed_tokens(tokens).to(self.dtype)

    def require_room(self, memory: HostMemory, tokens: int) -> None:
        if memory.tokens + tokens > (most := self.config.max_position_embeddings):
            raise InputError(f"{memory.tokens + tokens:,} tokens of text are past the host's limit of {most:,}")

    def read(self, tokens: torch.Tensor, memory: HostMemory, mask: torch.Tensor | None = None) -> torch.Tensor:
        """Read [batch, length] text, and return the residuals before the final norm. `mask` is False on padding."""
        seen = memory.tokens
        length = tokens.shape[1]
        self.require_room(memory, length)
        positions = _unpadded_positions(seen, tokens)
        if memory.mask is not None or (mask is not None and not mask.all()):
            before = tokens.new_ones(len(tokens), seen) if memory.mask is None else memory.mask
            memory.mask = torch.cat([before, torch.ones_like(tokens) if mask is None else mask.long()], dim=1)
            positions = (memory.mask.cumsum(dim=1)[:, seen:] - 1).clamp(min=0)
        inputs = {"attention_mask": memory.mask, "position_ids": positions, CACHE_ARGUMENT: memory.cache}
        with self.arithmetic():
            residuals: torch.Tensor = self.body(inputs_embeds=self.embed(tokens), use_cache=True, **inputs)[0]
        memory.tokens = seen + length
        memory.last = residuals[:, -1].clone()
        return residuals

    @contextmanager
    def watching(self, wanted: bool) -> Iterator[list[np.ndarray]]:
        """Yield a list that, if `wanted`, gets each MLP's activations at the last token of a read."""
        seen: list[np.ndarray] = []

        def note(module: nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
            seen.append(inputs[0][0, -1].float().cpu().numpy().copy())

        with self.arithmetic(), ExitStack() as hooks:  # whose lock keeps other threads from meeting the hooks
            for layer in self.body.layers if wanted else ():
                hooks.enter_context(layer.mlp.down_proj.register_forward_pre_hook(note))
            yield seen

    def move_rows(self) -> np.ndarray:
        """Return the unembedding's rows for the move words, in the order of MOVES."""
        weight = cast(torch.Tensor, self.lm_head.weight)
        tokens = [self.layout.host.words[word] for word in MOVES]
        return np.asarray(weight[tokens].float().cpu().numpy())

    def logits(self, residuals: torch.Tensor) -> torch.Tensor:
        with self.arithmetic():
            return self.lm_head(self.norm(residuals)).float()

    def normed(self, residual: np.ndarray) -> np.ndarray:
        """Apply the final norm in float64, since the bridge's slopes would magnify a rounding 64 times."""
        exact = residual.astype(np.float64)
        return exact / np.sqrt(np.mean(exact * exact) + self.layout.host.eps) * self._final_gain

    def export(self) -> HostFiles:
        """Return the host's files, with the tensors that have been edited since they were read."""
        return replace(self.files, edits=dict(self.files.edits) | dict(self._edits()))

    def _edits(self) -> Iterator[tuple[str, torch.Tensor]]:
        held = self._held()
        for name, stored in self.files.tensors().items():
            if not torch.equal(now := held[name].detach().cpu(), stored.to(held[name].dtype)):
                yield name, now.to(stored.dtype, copy=True) if torch.equal(now.to(stored.dtype), now) else now.clone()


def _unpadded_positions(seen: int, tokens: torch.Tensor) -> torch.Tensor:
    return torch.arange(seen, seen + tokens.shape[1], device=tokens.device).expand_as(tokens)
