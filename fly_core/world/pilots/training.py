"""Trains the small pilot: a Qwen3.5 that has read nothing but made-up situations."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Any

import torch
from safetensors.torch import save_file
from transformers import Qwen3_5TextModel

from fly_core.compiler.scales import MUTE
from fly_core.hosts.files import PILOT_CARD, HostFiles
from fly_core.hosts.words import MOVES
from fly_core.hosts.writing import write_config, write_tokenizer
from fly_core.world.pilots.lessons import FLY_TOKEN, INSTRUCTIONS, Lessons, phrases, spoken_text

SETTINGS: dict[str, Any] = {
    "model_type": "qwen3_5_text",
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "layer_types": ["linear_attention", "full_attention"],
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 16,
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
    "linear_key_head_dim": 8,
    "linear_value_head_dim": 16,
    "linear_conv_kernel_dim": 4,
    "rope_parameters": {"rope_type": "default", "rope_theta": 1e7, "partial_rotary_factor": 0.25},
    "max_position_embeddings": 16384,
    "rms_norm_eps": 1e-3,  # large enough for `verify` to see a wrong one
    "eos_token_id": 0,
    "tie_word_embeddings": True,
}
NUMBER_DIMS = 40
RATE = 6e-3
WARM_UP_STEPS = 100
WEIGHT_DECAY = 0.02
# Rows and their length in tokens, in turn. A row's first situation has no earlier ones, as without memory.
SHAPES = [(16, 128)] * 3 + [(8, 256)] * 2 + [(2, 1024)]


def train(folder: Path, seed: int, steps: int, advanced: Callable[[int, int], None]) -> None:
    """Train a pilot, and write its files into an empty folder.

    The same seed gives the same bytes on the same machine.
    """
    vocabulary = write_tokenizer(folder, spoken_text(), phrases())
    card = {"seed": seed, "steps": steps, "instructions": INSTRUCTIONS}
    write_config(folder, SETTINGS | {"vocab_size": len(vocabulary)}, **{PILOT_CARD: card})
    files = HostFiles(folder / "config.json", (), {})
    lessons = Lessons(files, Random(seed))
    moves = [files.encode(f" {word}")[0] for word in MOVES]
    with torch.random.fork_rng([]), torch.enable_grad():
        torch.manual_seed(seed)
        model = _new_model(files)
        matrices, others = (
            [each for each in model.parameters() if (each.dim() == 2) == kind] for kind in (True, False)
        )
        groups = [{"params": matrices, "weight_decay": WEIGHT_DECAY}, {"params": others, "weight_decay": 0.0}]
        optimizer = torch.optim.AdamW(groups, RATE, betas=(0.9, 0.98))
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, (1 + math.cos(math.pi * step / steps)) / 2)
        )
        for step in range(steps):
            advanced(step, steps)
            tokens, ends, wanted = map(torch.from_numpy, lessons.batch(*SHAPES[step % len(SHAPES)]))
            loss = _loss(_read(model, tokens)[ends] @ model.embed_tokens.weight.T, moves, wanted)
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
    tensors = {f"model.language_model.{name}": each.detach().bfloat16() for name, each in model.named_parameters()}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    (folder / "model.safetensors").chmod((folder / "config.json").stat().st_mode)  # safetensors makes it private


def _new_model(files: HostFiles) -> Any:
    """Initialise a model with a long memory.

    transformers' own start forgets within a token or two, and learns these rules far more slowly.
    """
    model = Qwen3_5TextModel(files.config())
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            if name.endswith("A_log"):
                parameter.copy_(torch.linspace(-4.5, -2, len(parameter)))
            elif parameter.dim() > 1:
                parameter.normal_(std=0.3 if "embed" in name else 0.7 * parameter.shape[-1] ** -0.5)
        for text, token in files.tokenizer.get_added_vocab().items():
            if text.strip().isdigit():  # near numbers start near each other
                steps = math.log1p(int(text)) - torch.linspace(0.5, 6.2, NUMBER_DIMS)
                model.embed_tokens.weight[token] *= 0.2
                model.embed_tokens.weight[token, :NUMBER_DIMS] = 0.4 * torch.tanh(6 * steps)
    return model


def _read(model: Any, tokens: torch.Tensor) -> torch.Tensor:
    """Read tokens as the merged model does: a fly token is zeros in the convolution windows, and is nowhere else."""
    is_text = tokens != FLY_TOKEN
    hidden = model.embed_tokens(tokens * is_text) * is_text[..., None]
    order = torch.arange(tokens.shape[1])
    mask = (order == order[:, None]) | ((order < order[:, None]) & is_text[:, None] & is_text[..., None])
    rotation = model.rotary_emb(hidden, (is_text.cumsum(dim=1) - 1).expand(3, -1, -1))
    with ExitStack() as hooks:
        for gate in _gates(model):
            hooks.enter_context(
                gate.register_forward_hook(lambda *call: call[2].masked_fill(~is_text[..., None], MUTE))
            )
        for layer, kind in zip(model.layers, model.config.layer_types, strict=True):
            hidden = layer(hidden, rotation, attention_mask=mask[:, None] if kind == "full_attention" else None)
    return model.norm(hidden)


def _gates(model: Any) -> Iterator[torch.nn.Module]:
    return (module for name, module in model.named_modules() if name.endswith(("in_proj_a", "in_proj_b")))


def _loss(logits: torch.Tensor, moves: list[int], wanted: torch.Tensor) -> torch.Tensor:
    """Return the cross-entropy of the move word, plus the error in the logits' differences, which the bridge reads."""
    errors = logits[:, moves] - wanted
    on_the_words = torch.nn.functional.cross_entropy(logits, torch.tensor(moves)[wanted.argmax(dim=1)])
    return on_the_words + 0.3 * (errors - errors.mean(dim=1, keepdim=True)).square().mean()
