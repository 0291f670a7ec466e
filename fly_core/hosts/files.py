"""A language model's files, as published or as a checkpoint holds them. PyTorch is loaded only to read them."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fly_core.compiler.layout import Host
from fly_core.hosts.words import MOVES, PRINTED, QUESTION, QUESTION_END
from fly_core.support.errors import InputError

if TYPE_CHECKING:
    import torch

FAMILIES = {"qwen3_5": "qwen3_5", "qwen3_5_text": "qwen3_5", "llama": "llama"}
GENERATION_CONFIG = "generation_config.json"
TOKENIZER_FILES = (
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "merges.txt",
    "tokenizer.model",
    "chat_template.jinja",
    "additional_chat_templates/*.jinja",
    GENERATION_CONFIG,
)
PILOT_CARD = "flylock_pilot"  # in the config of a host that flylock trained
PREFIX = re.compile(r"^model\.(language_model\.)?")
NOT_FOR_TEXT = re.compile(r"^(model\.)?(visual|mtp)\.|\.rotary_emb\.inv_freq$")


def unembedding(tensors: Mapping[str, "torch.Tensor"]) -> "torch.Tensor":
    return tensors.get("lm_head.weight", tensors["embed_tokens.weight"])


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn an error while reading `path` into an InputError, since the libraries raise errors of every kind."""
    try:
        yield
    except (InputError, MemoryError, ImportError):
        raise
    except Exception as error:
        raise InputError(f"{path}: cannot be read ({' '.join(str(error).split())[:300]})") from error


def text_settings(path: Path) -> dict[str, Any]:
    """The language model's part of a config.json. Raises unless a fly can be merged with it."""
    with reading(path):
        published = json.loads(path.read_text("utf-8"))
        settings = dict(published.get("text_config") or published)
        if (kind := published.get("model_type")) not in FAMILIES:
            advice = (
                "give a merged checkpoint with --model" if kind == "flylock" else "a host is a dense Qwen3.5 or a Llama"
            )
            raise InputError(f"{path}: its model_type is {kind!r}; {advice}")
    if published.get("quantization_config") or settings.get("quantization_config"):
        raise InputError(f"{path}: the model is quantized; a host needs its weights in bf16, fp16 or fp32")
    if biased := [key for key in ("attention_bias", "mlp_bias") if settings.get(key)]:
        raise InputError(f"{path}: it has {biased[0]}, and a bias would write into the stream on fly tokens")
    with reading(path):
        rope = settings.get("rope_parameters") or settings.get("rope_scaling") or {}
        obstacles = {
            "has longrope, whose positions depend on how a text is cut": "longrope"
            in (rope.get("rope_type"), rope.get("type")),
            "has a sliding window": settings.get("sliding_window") or settings.get("attention_chunk_size"),
            "has no layer of full attention": "full_attention"
            not in (settings.get("layer_types") or ["full_attention"]),
        }
    if found := [obstacle for obstacle in obstacles if obstacles[obstacle]]:
        raise InputError(f"{path}: this model cannot be a host, since it {found[0]}")
    tied = settings.get("tie_word_embeddings") or published.get("tie_word_embeddings") or False
    return settings | {"model_type": FAMILIES[kind], "tie_word_embeddings": tied}


@dataclass(frozen=True)
class HostFiles:
    config_path: Path
    shards: tuple[Path, ...]
    origin: dict[str, Any]  # the published model's name and its files' hashes
    edits: Mapping[str, "torch.Tensor"] = field(default_factory=dict)  # these stand in for the files' tensors

    @property
    def folder(self) -> Path:
        return self.config_path.parent

    @property
    def tokenizer_files(self) -> list[Path]:
        return [path for pattern in TOKENIZER_FILES for path in sorted(self.folder.glob(pattern))]

    def config(self) -> Any:
        from transformers import LlamaConfig, Qwen3_5TextConfig

        settings = text_settings(self.config_path)
        with reading(self.config_path):
            kind = LlamaConfig if settings.pop("model_type") == "llama" else Qwen3_5TextConfig
            return kind(**settings | {"attn_implementation": "sdpa"})

    @cached_property
    def pilot_card(self) -> dict[str, Any] | None:
        with reading(self.config_path):
            card = json.loads(self.config_path.read_text("utf-8")).get(PILOT_CARD)
            return card and card | {"instructions": str(card["instructions"])}

    @cached_property
    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        if not (path := self.folder / TOKENIZER_FILES[0]).is_file():
            raise InputError(f"{path}: no such file; a host comes with its own tokenizer")
        self.config()  # so that a fault in it is not laid on the tokenizer
        with reading(path.with_name("tokenizer*.json")):
            return AutoTokenizer.from_pretrained(self.folder, trust_remote_code=False)

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def empty_model(self) -> Any:
        """The stock text model, without weights."""
        import torch
        from transformers import LlamaModel, Qwen3_5TextModel

        config = self.config()
        with reading(self.config_path), torch.device("meta"):
            return (LlamaModel if config.model_type == "llama" else Qwen3_5TextModel)(config)

    def tensors(self) -> dict[str, "torch.Tensor"]:
        """Return the weights by their names in the text model, mapped from the files and not copied."""
        from safetensors.torch import load_file

        found: dict[str, torch.Tensor] = {}
        for path in self.shards:
            with reading(path):
                stored = {name: each for name, each in load_file(path).items() if not NOT_FOR_TEXT.search(name)}
            for name, tensor in stored.items():
                if found.setdefault(PREFIX.sub("", name), tensor) is not tensor:
                    raise InputError(f"{path}: {name} is stored twice")
        return found | dict(self.edits)

    def describe(self) -> Host:
        """Return the host's shape. Raises unless the weights fit the config, and the tokenizer has the words."""
        return self._shape

    @cached_property
    def _shape(self) -> Host:
        model = self.empty_model()
        self._check_tensors(model)
        config = model.config
        is_llama = model.config.model_type == "llama"
        return Host(
            family=FAMILIES[config.model_type],
            width=config.hidden_size,
            vocabulary=config.vocab_size,
            eps=float(config.rms_norm_eps),
            layers=["full_attention"] * len(model.layers) if is_llama else list(config.layer_types),
            state_heads=0 if is_llama else config.linear_num_value_heads,
            attention_heads=config.num_attention_heads,
            head_dims=config.head_dim,
            words=self._words(config.vocab_size),
        )

    def _check_tensors(self, model: Any) -> None:
        tensors = self.tensors()
        shapes = {name: each.shape for name, each in model.named_parameters()}
        if "lm_head.weight" in tensors or not model.config.tie_word_embeddings:
            shapes["lm_head.weight"] = shapes["embed_tokens.weight"]
        for name in sorted(shapes.keys() | tensors.keys()):
            if name not in tensors or name not in shapes:
                problem = "has no place in the model" if name in tensors else "is missing"
            elif tensors[name].shape != shapes[name]:
                problem = f"has the shape {list(tensors[name].shape)}, where its config says {list(shapes[name])}"
            elif str(tensors[name].dtype) not in ("torch.bfloat16", "torch.float16", "torch.float32"):
                problem = f"is {tensors[name].dtype}, not bf16, fp16 or fp32"
            else:
                continue
            raise InputError(f"{self.folder}: the host's weight {name} {problem}")

    def _words(self, vocabulary: int) -> dict[str, int]:
        """Return the token of each word that the bridge reads or a sense prints.

        Each is tried where it will stand, since a tokenizer may cut a word otherwise at the start of a text.
        """
        if len(self.tokenizer) > vocabulary:
            raise InputError(
                f"{self.folder}: its tokenizer has {len(self.tokenizer):,} tokens, its model {vocabulary:,}"
            )
        places = {word: (QUESTION, f" {word}") for word in (*MOVES, *PRINTED)}
        places[QUESTION_END] = QUESTION.removesuffix(QUESTION_END), QUESTION_END
        words = {}
        complaints = []
        for word, (before, text) in places.items():
            start, whole = self.encode(before), self.encode(before + text)
            if whole[:-1] == start and self.tokenizer.decode(whole[-1:]).strip() == word:
                words[word] = whole[-1]
            else:
                complaints.append(f"{text!r} is {[self.tokenizer.decode([token]) for token in whole[len(start) :]]}")
        if complaints:
            raise InputError(
                f"{self.folder}: the move words, the printed words and the question's end must each be a single token, "
                f"but in this tokenizer {', '.join(complaints)}"
            )
        return words
