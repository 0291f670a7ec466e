"""Three unmodified Qwen3.5 decoder layers between an embedding and a head. Greedy decoding is the simulation."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import nn
from transformers import GenerationConfig, GenerationMixin, PreTrainedModel
from transformers.modeling_outputs import CausalLMOutputWithPast
from transformers.models.qwen3_5.modeling_qwen3_5 import Qwen3_5DecoderLayer, Qwen3_5RMSNorm

from fly_core.checkpoint import load_checkpoint, save_checkpoint
from fly_core.compiler.scales import NORM_EPS
from fly_core.compiler.weights import Tensor, Weights
from fly_core.devices import choose_device
from fly_core.errors import InexactDeviceError, InputError, WeightsError
from fly_core.model.arithmetic import exact_arithmetic
from fly_core.model.cache import CACHE_ARGUMENT, FlyCache
from fly_core.model.config import FlyConfig, fly_config, layer_config
from fly_core.model.sparse_modules import SparseEmbedding, SparseLinear, SparseWeight
from fly_core.model.transcendentals import check_device


class FlyForCausalLM(PreTrainedModel, GenerationMixin):
    config_class = FlyConfig
    _is_stateful = True

    def __init__(self, weights: Weights, *, dense: bool = False) -> None:
        """With `dense`, every projection is an ordinary `nn.Linear`; that suits a few hundred neurons."""
        layout = weights.layout
        super().__init__(fly_config(layout))
        self.layout, self._origin = layout, weights.origin
        with torch.device("meta"):
            configs = [layer_config(layout, shape) for shape in layout.layers]
            self.layers = nn.ModuleList(Qwen3_5DecoderLayer(config, index) for index, config in enumerate(configs))
            self.norm = Qwen3_5RMSNorm(layout.width, NORM_EPS)
            self.lm_head = nn.Linear(layout.width, layout.tokens.size, bias=False)
        shapes = {name: tuple(each.shape) for name, each in self.named_parameters()}
        shapes["embed_tokens.weight"] = layout.tokens.size, layout.width
        if odd := shapes.items() ^ {name: each.shape for name, each in weights.tensors.items()}.items():
            raise WeightsError(f"{min(odd)[0]} is missing from these weights, stray, or of another shape")
        self.embed_tokens = SparseEmbedding(weights.tensors["embed_tokens.weight"])
        for name, tensor in weights.tensors.items():
            if name != "embed_tokens.weight":
                self._place(name, tensor, dense)
        self.eval()
        unspoken = np.concatenate([layout.tokens[kind] for kind in ("host", "PAD", "INIT", "DRIVE", "MOVE")])
        self.generation_config = GenerationConfig(
            do_sample=False,
            suppress_tokens=unspoken.tolist(),
            pad_token_id=layout.tokens.first("PAD"),
            disable_compile=True,
        )
        writes = weights.tensors["layers.2.linear_attn.in_proj_b.weight"]
        self._leak_logits = np.unique(writes[:, [layout.channels.first("is_tick")]].data).tolist()
        self._dense = dense
        self._widened: dict[torch.device, frozenset[str]] = {}

    @classmethod
    def from_pretrained(cls, folder: str | Path, *, dense: bool = False, **options: Any) -> "FlyForCausalLM":
        """From a checkpoint's folder. Of transformers' options, `dtype`, `device_map` and `subfolder` matter here."""
        dtype, device = options.get("dtype") or options.get("torch_dtype"), options.get("device_map")
        if dtype not in (None, "auto", "float32", torch.float32) or options.get("quantization_config"):
            raise InputError("the fly is exact only in float32; load it without a dtype or quantization")
        if isinstance(device, dict):
            raise InputError("the fly stays on one device; give device_map a device's name, or 'auto'")
        model = cls(load_checkpoint(Path(folder, options.get("subfolder") or "")), dense=dense)
        return model if device is None else model.to(choose_device(None) if device == "auto" else device)

    def save_pretrained(self, folder: str | Path, **unused: Any) -> None:
        save_checkpoint(self.export_weights(), folder)

    def _place(self, name: str, tensor: Tensor, dense: bool) -> None:
        owner, _, attribute = name.rpartition(".")
        if isinstance(tensor, np.ndarray) or dense:
            array = tensor.copy() if isinstance(tensor, np.ndarray) else tensor.toarray(order="C")
            setattr(self.get_submodule(owner), attribute, nn.Parameter(torch.from_numpy(array), requires_grad=False))
        else:
            self.set_submodule(owner, SparseLinear(tensor))

    def export_weights(self) -> Weights:
        """The weights as they are now, edits included, in the form that the engines take."""
        self._require_float32()
        tensors: dict[str, Tensor] = {}
        for name, module in self.named_modules():
            if isinstance(module, SparseWeight):
                tensors[f"{name}.weight"] = matrix = module.to_scipy().tocsc()
                matrix.eliminate_zeros()
            for key, parameter in module.named_parameters(name, recurse=False):
                array = parameter.detach().cpu().numpy()
                tensors[key] = sparse.csc_array(array) if isinstance(module, nn.Linear) else array.copy()
        return Weights(self.layout, tensors, self._origin)

    def new_cache(self, batch: int = 1) -> FlyCache:
        return FlyCache(self.config, self.layout, batch, self.device)

    def widened_on(self, device: torch.device) -> frozenset[str]:
        """The functions that this device must work out in float64. A device is tested when it is first asked about."""
        if device not in self._widened:
            if device.type == "cuda":
                from fly_core.engines.stock.engine import prove_layers  # late, since the engine is built on this model

                with torch.cuda.device(device):
                    prove_layers(self.layout.adapt, dense=self._dense, graphs=False)
            self._widened[device] = check_device(device, self._leak_logits)
        return self._widened[device]

    def _require_float32(self) -> None:
        if self.dtype != torch.float32:
            raise InexactDeviceError(f"the fly is exact only in float32, and its weights are now {self.dtype}")

    def absorb(self, embedding: torch.Tensor, cache: FlyCache) -> torch.Tensor:
        """One position through the layers, [batch, width] in and out."""
        self._require_float32()
        with exact_arithmetic(embedding.device, self.widened_on(embedding.device)):
            hidden = embedding[:, None]
            for layer in self.layers:
                hidden = layer(hidden, None, **{CACHE_ARGUMENT: cache})
        cache.tokens_seen += 1
        return hidden[:, 0]

    def read(self, embedding: torch.Tensor, cache: FlyCache) -> torch.Tensor:
        """As `absorb`, and on to [batch, vocabulary] logits."""
        hidden = self.absorb(embedding, cache)
        with exact_arithmetic(hidden.device, self.widened_on(hidden.device)):
            logits: torch.Tensor = self.lm_head(self.norm(hidden))
        return logits

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        cache: FlyCache | None = None,
        past_key_values: FlyCache | None = None,
        logits_to_keep: int = 0,
        **unused: Any,
    ) -> CausalLMOutputWithPast:
        """Tokens go through one at a time, since the layers round differently on several. Masked ones read as PAD."""
        self._require_float32()
        cache = self._cache_from(cache, past_key_values, len(input_ids))
        length = input_ids.shape[1]
        if attention_mask is not None:
            input_ids = input_ids.where(attention_mask[:, -length:].bool(), self.layout.tokens.first("PAD"))
        kept = []
        for position in range(length):
            logits = self.read(self.embed_tokens(input_ids[:, position]), cache)
            if not logits_to_keep or position >= length - logits_to_keep:
                kept.append(logits)
        return CausalLMOutputWithPast(logits=torch.stack(kept, dim=1), **{CACHE_ARGUMENT: cache})

    def generate(self, inputs: torch.Tensor | None = None, *args: Any, **kwargs: Any) -> Any:
        """`transformers`' own `generate`, given a cache of ours."""
        tokens = kwargs["input_ids"] if inputs is None else inputs
        given = kwargs.pop("cache", None), kwargs.pop("past_key_values", None)
        kwargs[CACHE_ARGUMENT] = self._cache_from(*given, len(tokens))
        return super().generate(inputs, *args, **kwargs | {"use_cache": True})

    def _cache_from(self, cache: FlyCache | None, past_key_values: FlyCache | None, batch: int) -> FlyCache:
        given = past_key_values if cache is None else cache
        if given is not None and not isinstance(given, FlyCache):
            raise TypeError("the cache must come from this model's new_cache(), or from an earlier call")
        return self.new_cache(batch) if given is None else given
