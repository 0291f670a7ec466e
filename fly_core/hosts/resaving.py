"""Tells a checkpoint's tokenizer that was only saved again, as a pipeline does after its model, from a changed one.

transformers saves a tokenizer with the options that it was loaded with and the padding of its last call. So a
checkpoint records a second hash of its two tokenizer files, which leaves those out.
"""

import hashlib
import json
from pathlib import Path

TOKENIZER = "tokenizer.json"
SETTINGS = "tokenizer_config.json"
CONTENT_HASHES = "tokenizer_hashes.json"
PADDING_AND_TRUNCATION = {
    *("padding", "padding_side", "pad_to_multiple_of", "pad_token_type_id"),
    *("truncation", "truncation_side", "truncation_strategy", "max_length", "model_max_length", "stride"),
}
# A pipeline gives the options for its model to the tokenizer too.
LOADING_OPTIONS = {
    *("is_local", "local_files_only", "cache_dir", "force_download", "revision", "trust_remote_code", "use_fast"),
    *("dtype", "torch_dtype", "attn_implementation", "low_cpu_mem_usage", "use_safetensors"),
}


def write_content_hashes(folder: Path) -> None:
    (folder / CONTENT_HASHES).write_text(f"{json.dumps(_content_hashes(folder), indent=2)}\n", encoding="utf-8")


def unchanged_tokenizer_files(folder: Path) -> set[str]:
    """Name the files whose content is the recorded one. The caller must check the record's own SHA-256."""
    try:
        recorded = json.loads((folder / CONTENT_HASHES).read_bytes())
        found = _content_hashes(folder)
        return {name for name in found if found[name] == recorded[name]}
    except (OSError, ValueError, TypeError, KeyError):
        return set()  # an older checkpoint, or a damaged file, which its SHA-256 then shows


def _content_hashes(folder: Path) -> dict[str, str]:
    files = {name: dict(json.loads((folder / name).read_bytes())) for name in (TOKENIZER, SETTINGS)}
    # Any special token can pad. Another one would become special, and change how a text is cut.
    special = [token["content"] for token in files[TOKENIZER]["added_tokens"] if token["special"]]
    if files[SETTINGS].get("pad_token") in (None, *special):
        files[SETTINGS].pop("pad_token", None)
    hashes = {}
    for name, entries in files.items():
        content = {key: entries[key] for key in sorted(entries.keys() - PADDING_AND_TRUNCATION - LOADING_OPTIONS)}
        hashes[name] = hashlib.sha256(json.dumps(content).encode()).hexdigest()
    return hashes
