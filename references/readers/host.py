"""A language model's published files, as the references read them, and transformers' own way to run it."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

MOVE_WORDS = ("forward", "left", "right", "back", "jump", "fly", "groom", "stop")
PRINTED_WORDS = ("sweet", "bitter", "nothing", "extended", "folded", "touching", "free", "beating", "still")
LARGE = 10**9  # parameters


def read_tensors(files: list[Path]) -> list[tuple[str, Any]]:
    from safetensors.torch import load_file

    return [pair for path in files for pair in load_file(path).items()]


def load_tokenizer(folder: Path) -> Any:
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False)


class BaseModel:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        published = json.loads((folder / "config.json").read_bytes())
        self.is_qwen = published["model_type"].startswith("qwen3_5")

    @cached_property
    def tensors(self) -> dict[str, Any]:
        """The model's tensors that text passes through, by their names within the language model."""
        files = [self.folder / "model.safetensors"]
        if not files[0].exists():
            index = json.loads((self.folder / "model.safetensors.index.json").read_bytes())
            files = [self.folder / name for name in set(index["weight_map"].values())]
        named = {
            name.removeprefix("model.").removeprefix("language_model."): each for name, each in read_tensors(files)
        }
        return {name: each for name, each in named.items() if not {"visual", "mtp", "inv_freq"} & set(name.split("."))}

    @cached_property
    def config(self) -> Any:
        from transformers import AutoConfig

        config = AutoConfig.from_pretrained(self.folder, trust_remote_code=False).get_text_config()
        config.tie_word_embeddings = "lm_head.weight" not in self.tensors
        return config

    @cached_property
    def tokenizer(self) -> Any:
        return load_tokenizer(self.folder)

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    @cached_property
    def shape(self) -> dict[str, Any]:
        config = self.config
        endings = {word: f" {word}" for word in (*MOVE_WORDS, *PRINTED_WORDS)} | {"):": ""}
        return {
            "family": "qwen3_5" if self.is_qwen else "llama",
            "width": config.hidden_size,
            "vocabulary": config.vocab_size,
            "eps": config.rms_norm_eps,
            "layers": config.layer_types if self.is_qwen else ["full_attention"] * config.num_hidden_layers,
            "state_heads": config.linear_num_value_heads if self.is_qwen else 0,
            "attention_heads": config.num_attention_heads,
            "head_dims": config.head_dim,
            "words": {word: self.encode(f"(word):{ending}")[-1] for word, ending in endings.items()},
        }

    def gain(self, name: str = "norm.weight") -> np.ndarray:
        """Return a norm's gain in float64. Qwen stores a gain less 1."""
        return np.asarray(self.tensors[name].double().numpy() + self.is_qwen)

    @cached_property
    def move_rows(self) -> dict[str, np.ndarray]:
        unembedding = self.tensors["lm_head.weight" if "lm_head.weight" in self.tensors else "embed_tokens.weight"]
        return {word: unembedding[self.shape["words"][word]].double().numpy() for word in MOVE_WORDS}

    def load(self, dtype: str = "float32") -> Any:
        """Load the model through transformers, with SDPA attention.

        In fp32, a large model keeps its matrices as stored and widens each as it is used, to save memory.
        """
        import torch
        from transformers import AutoModelForCausalLM, GenerationConfig
        from transformers.utils import logging

        narrow = dtype == "float32" and sum(each.numel() for each in self.tensors.values()) > LARGE
        held = self.tensors["embed_tokens.weight"].dtype if narrow else getattr(torch, dtype)
        had_bars = logging.is_progress_bar_enabled()
        logging.disable_progress_bar()
        try:
            model = AutoModelForCausalLM.from_pretrained(
                self.folder, config=self.config, dtype=held, attn_implementation="sdpa", trust_remote_code=False
            )
        finally:
            if had_bars:
                logging.enable_progress_bar()
        model.generation_config = GenerationConfig(eos_token_id=model.generation_config.eos_token_id)  # plain greedy
        model.requires_grad_(False)
        if narrow:
            self._compute_in_float32(model)
        return model

    def _compute_in_float32(self, model: Any) -> None:
        import torch
        from torch.nn.utils.parametrize import register_parametrization

        class Widen(torch.nn.Module):
            def forward(self, weight: torch.Tensor) -> torch.Tensor:
                return weight.float()

        for name, parameter in model.model.named_parameters():
            if parameter.dim() != 2:
                parameter.data = self.tensors[name].float().clone()
        for module in [each for each in model.modules() if isinstance(each, torch.nn.Linear)]:
            register_parametrization(module, "weight", Widen(), unsafe=True)
        model.model.embed_tokens.register_forward_hook(lambda module, tokens, embedding: embedding.float())
