"""A merged checkpoint's copy of its host, against the published model."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from oracles.audit.findings import Finding
from references.readers.host import BaseModel, load_tokenizer, read_tensors

DOCUMENTS = {"config.json": "host_config.json", "generation_config.json": "generation_config.json"}
TOKENIZER_SETTINGS = ("chat_template", "special_tokens_map", "split_special_tokens", "clean_up_tokenization_spaces")


def shape_findings(saved: dict[str, Any], base: BaseModel) -> Iterator[Finding]:
    pairs = {name: (value, saved.get(name)) for name, value in base.shape.items() if name != "words"}
    pairs |= {f"token of {word!r}": (token, saved["words"].get(word)) for word, token in base.shape["words"].items()}
    for name, (expected, found) in pairs.items():
        if expected != found:
            yield Finding("wrong", f"{name} in the host", expected=str(expected), found=str(found))


def document_findings(checkpoint: Path, base: BaseModel) -> Iterator[Finding]:
    for published, saved in ((base.folder / theirs, checkpoint / ours) for theirs, ours in DOCUMENTS.items()):
        if published.exists() != saved.exists():
            yield Finding("missing" if published.exists() else "stray", f"file {saved.name}")
        elif saved.exists() and saved.read_bytes() != published.read_bytes():
            yield Finding("wrong", f"file {saved.name}, which is not the base model's {published.name}")


def tokenizer_findings(checkpoint: Path, base: BaseModel) -> Iterator[Finding]:
    """Compare the two tokenizers as transformers loads them, whatever files it takes them from."""
    expected, found = (_described(each) for each in (base.tokenizer, load_tokenizer(checkpoint)))
    for name in sorted(expected.keys() | found.keys()):
        if expected.get(name) != found.get(name):
            yield Finding("wrong", f"{name} in the tokenizer, which is not the base model's")


def _described(tokenizer: Any) -> dict[str, Any]:
    """Return a tokenizer's parts and settings, without the padding and truncation, which each call sets anew."""
    parts = json.loads(tokenizer.backend_tokenizer.to_str()) | {"padding": None, "truncation": None}
    return dict(parts) | {name: getattr(tokenizer, name) for name in TOKENIZER_SETTINGS}


def tensor_findings(checkpoint: Path, base: BaseModel) -> Iterator[Finding]:
    """Compare the host's tensors bit for bit. Each gives at most one finding, at its first differing weight."""
    import torch

    seen = set()
    for name, found in read_tensors(sorted(checkpoint.glob("host-*.safetensors"))):
        expected = base.tensors.get(name)
        if name in seen or expected is None:
            yield Finding("doubled" if name in seen else "stray", f"host tensor {name}")
        elif (forms := [f"{each.dtype} {list(each.shape)}" for each in (expected, found)])[0] != forms[1]:
            yield Finding("wrong", f"form of host tensor {name}", expected=forms[0], found=forms[1])
        else:
            bits = [each.view(torch.int32 if each.element_size() == 4 else torch.int16) for each in (expected, found)]
            if not torch.equal(*bits):
                unequal = bits[0] != bits[1]
                place = [int(each) for each in torch.unravel_index(unequal.flatten().byte().argmax(), unequal.shape)]
                what = f"host weight {name}{place}, the first of {int(unequal.count_nonzero()):,}"
                yield Finding("wrong", what, expected=float(expected[*place]), found=float(found[*place]))
        seen.add(name)
    yield from (Finding("missing", f"host tensor {name}") for name in base.tensors if name not in seen)
