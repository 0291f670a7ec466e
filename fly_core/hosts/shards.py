"""The host's part of a checkpoint: its text weights in shards, its configs as published, and its tokenizer."""

import shutil
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypedDict

from fly_core.compiler.layout import Host
from fly_core.compiler.weights import Weights
from fly_core.hosts.files import FAMILIES, GENERATION_CONFIG, TOKENIZER_FILES, HostFiles
from fly_core.hosts.resaving import CONTENT_HASHES, write_content_hashes
from fly_core.hosts.words import MOVES, PRINTED, QUESTION_END
from fly_core.support.errors import InputError
from fly_core.support.storage import sharded

HOST_CONFIG = "host_config.json"
HOST_FILES = ("host-*-of-*.safetensors", HOST_CONFIG, CONTENT_HASHES, *TOKENIZER_FILES)
SHARD_BYTES = 2**31


class HostEntry(TypedDict):
    """The host in a checkpoint's config."""

    shape: Host
    origin: dict[str, Any]


def host_entry(weights: Weights) -> HostEntry | None:
    if bool(weights.layout.host) != bool(weights.host):
        raise InputError("a merged model's weights cannot be saved without their host, nor a fly's own with one")
    return {"shape": weights.layout.host, "origin": weights.host.origin} if weights.host else None


def is_sound_entry(entry: HostEntry) -> bool:
    host, origin = entry["shape"], entry["origin"]
    sizes = host.width, host.vocabulary, host.state_heads, host.attention_heads, host.head_dims
    return (
        host.family in FAMILIES.values()
        and all(0 <= size < 2**24 for size in sizes)
        and set(host.layers) <= {"linear_attention", "full_attention"}
        and set(host.words) == {*MOVES, *PRINTED, QUESTION_END}
        and all(0 <= token < host.vocabulary for token in host.words.values())
        and [type(origin.get(key)) for key in ("name", "description", "files")] == [str, str, dict]
    )


def write_host(host: HostFiles, folder: Path) -> None:
    from safetensors.torch import save_file

    # Not copied: transformers picks a tokenizer's class by its model's type, which is another one here.
    host.tokenizer.save_pretrained(folder)
    write_content_hashes(folder)
    shutil.copyfile(host.config_path, folder / HOST_CONFIG)
    for path in host.folder.glob(GENERATION_CONFIG):
        shutil.copyfile(path, folder / path.name)
    tensors = dict(sorted(host.tensors().items()))
    groups = sharded({name: tensor.nbytes for name, tensor in tensors.items()}, SHARD_BYTES)
    for number, names in enumerate(groups, 1):
        path = folder / f"host-{number:05}-of-{len(groups):05}.safetensors"
        save_file({name: tensors[name] for name in names}, path)
        shutil.copymode(folder / HOST_CONFIG, path)  # safetensors makes its files private


def host_files_in(folder: Path) -> list[str]:
    """Return the host's files in a checkpoint, as paths from its folder."""
    return sorted(path.relative_to(folder).as_posix() for pattern in HOST_FILES for path in folder.glob(pattern))


def is_host_file(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in HOST_FILES)


def saved_host(folder: Path, entry: HostEntry) -> HostFiles:
    folder = folder.absolute()
    return HostFiles(folder / HOST_CONFIG, tuple(sorted(folder.glob(HOST_FILES[0]))), entry["origin"])
