"""The config and the tokenizer of a host that flylock makes itself, in the form in which real ones are published."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fly_core.hosts.words import MOVES, PRINTED, QUESTION, SENSES

END_OF_TEXT = "<|endoftext|>"
NEEDED_TEXT = " ".join(["", *MOVES, *PRINTED]) + "".join(each.prompt for each in SENSES.values()) + QUESTION


def write_config(folder: Path, settings: dict[str, Any], **extra: Any) -> None:
    config = settings | {"architectures": ["LlamaForCausalLM"], "dtype": "bfloat16"}
    if settings["model_type"] != "llama":
        config = {"model_type": "qwen3_5", "architectures": ["Qwen3_5ForConditionalGeneration"]}
        config |= {
            "text_config": settings | {"dtype": "bfloat16"},
            "tie_word_embeddings": settings["tie_word_embeddings"],
        }
    (folder / "config.json").write_text(json.dumps(config | extra, indent=2), encoding="utf-8")


def write_tokenizer(folder: Path, text: str, phrases: Sequence[str] = ()) -> dict[str, int]:
    """Write a tokenizer, and return its vocabulary.

    It has a token for each byte, each phrase, each word of the text, and each word that every host needs.
    """
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    splitter = pre_tokenizers.ByteLevel(add_prefix_space=False)
    text = text + NEEDED_TEXT
    vocabulary = {piece: token for token, piece in enumerate([END_OF_TEXT, *sorted(splitter.alphabet())])}
    merges: list[tuple[str, str]] = []
    for word in dict.fromkeys(word for word, _ in splitter.pre_tokenize_str(text)):
        while len(parts := [each.value for each in models.BPE(vocabulary, merges).tokenize(word)]) > 1:
            merges.append((parts[0], parts[1]))
            vocabulary.setdefault(parts[0] + parts[1], len(vocabulary))
    tokenizer = Tokenizer(models.BPE(vocabulary, merges))
    tokenizer.pre_tokenizer, tokenizer.decoder = splitter, decoders.ByteLevel()
    tokenizer.add_special_tokens([END_OF_TEXT])
    tokenizer.add_tokens(list(phrases))
    (folder / "tokenizer.json").write_bytes(tokenizer.to_str(pretty=True).encode())  # `save` raises no OSError
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": END_OF_TEXT, "pad_token": END_OF_TEXT}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings), encoding="utf-8")
    return dict(tokenizer.get_vocab())
