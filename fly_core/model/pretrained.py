"""How the fly alone and the merged model both meet transformers' conventions."""

from typing import Any

import torch

from fly_core.model.cache import CACHE_ARGUMENT, FlyCache
from fly_core.model.casts import keep_own_dtypes
from fly_core.support.devices import choose_device
from fly_core.support.errors import InputError

# `generate` hands the tokenizer that it needs for stop strings on to the forward.
HARMLESS = ("use_cache", "return_dict", "cache_position", "tokenizer")
# Each of these would copy, rearrange or roll back a cache.
ONE_STREAM = ("num_beams", "num_return_sequences", "guidance_scale", "prompt_lookup_num_tokens", "assistant_model")


def device_of(options: dict[str, Any]) -> Any:
    """Return the device on which `from_pretrained` is asked to put the model, if any."""
    if options.get("quantization_config"):
        raise InputError("the fly is exact only in float32; load it without quantization")
    if isinstance(device := options.get("device_map"), dict):
        raise InputError("the fly stays on one device; give device_map a device's name, or 'auto'")
    return choose_device(None) if device == "auto" else device


def refuse_unused(attention_mask: torch.Tensor | None, logits_to_keep: Any, unused: dict[str, Any]) -> None:
    """Refuse arguments of `forward` that would be passed over, and so give a wrong result silently."""
    given = [
        name for name, value in unused.items() if name not in HARMLESS and value is not None and value is not False
    ]
    if given:
        raise InputError(f"this model does not take {given[0]}")
    if attention_mask is not None and attention_mask.dim() != 2:
        raise InputError("the attention mask must be [batch, length]")
    if not isinstance(logits_to_keep, int) or logits_to_keep < 0:
        raise InputError("logits_to_keep must be a number of tokens")


class OwnCache:
    cache_class: type[FlyCache] = FlyCache
    new_cache: Any
    generation_config: Any

    def __setstate__(self: Any, state: dict[str, Any]) -> None:
        """Bind a copy's guard against casts to the copy, since the model that it was copied from may be gone."""
        super().__setstate__(state)  # type: ignore[misc]
        keep_own_dtypes(self)

    def generate(self, inputs: torch.Tensor | None = None, *args: Any, **kwargs: Any) -> Any:
        """Call `transformers`' own `generate`, with a cache of this model's.

        Raises InputError for settings that would copy, rearrange or roll back a cache, such as `num_beams`.
        """
        settings = self.generation_config.to_diff_dict()
        if config := kwargs.get("generation_config") or next(iter(args), None):
            settings |= config.to_diff_dict()
        settings |= kwargs
        if odd := [name for name in ONE_STREAM if settings.get(name) not in (None, 1)]:
            raise InputError(f"this model decodes one stream for each row, and does not take {odd[0]}")
        tokens = kwargs["input_ids"] if inputs is None else inputs
        given = kwargs.pop("cache", None), kwargs.pop("past_key_values", None)
        kwargs[CACHE_ARGUMENT] = self.cache_from(*given, len(tokens))
        if not settings.get("use_cache", True):  # only then, since transformers warns of a setting beside a config
            kwargs["use_cache"] = True
        return super().generate(inputs, *args, **kwargs)  # type: ignore[misc]

    def cache_from(self, cache: Any, past_key_values: Any, batch: int) -> Any:
        given = past_key_values if cache is None else cache
        if given is None:
            return self.new_cache(batch)
        if type(given) is not self.cache_class:
            raise TypeError("the cache must come from this model's new_cache(), or from an earlier call")
        if given.rows != batch:
            raise InputError(f"the cache has {given.rows} rows and the tokens {batch}")
        return given
