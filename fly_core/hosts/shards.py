"""The host's part of a checkpoint: its text weights in shards, and its config and tokenizer as they were published."""

import re
import shutil
from pathlib import Path
from typing import Any

from fly_core.compiler.layout import Host
from fly_core.compiler.weights import Weights
from fly_core.errors import InputError
from fly_core.hosts.files import FAMILIES, TOKENIZER_FILES, HostFiles
from fly_core.hosts.words import MOVES, PRINTED, REPORT_END
from fly_core.storage import sharded

HOST_CONFIG, SHARD = "host_config.json", r"host-[0-9]{5}-of-[0-9]{5}\.safetensors"
HOST_FILE = re.compile("|".join([SHARD, *map(re.escape, (HOST_CONFIG, *TOKENIZER_FILES))]))
SHARD_BYTES = 2**31


def host_entry(weights: Weights) -> dict[str, Any] | None:
    if bool(weights.layout.host) != bool(weights.host):
        raise InputError("a merged model's weights cannot be saved without their host, nor a fly's own with one")
    return {"shape": vars(weights.layout.host), "origin": weights.host.origin} if weights.host else None


def is_host_entry(entry: Any) -> bool:
    if not (isinstance(entry, dict) and entry.keys() == {"shape", "origin"} and isinstance(entry["origin"], dict)):
        return False
    host, origin = Host(**entry["shape"]), entry["origin"]
    sizes = host.width, host.vocabulary, host.state_heads, host.attention_heads, host.head_dims
    return (
        host.family in FAMILIES.values()
        and all(type(size) is int and 0 <= size < 2**24 for size in sizes)
        and type(host.eps) is float
        and set(host.layers) <= {"linear_attention", "full_attention"}
        and set(host.words) == {*MOVES, *PRINTED, REPORT_END}
        and all(type(token) is int and 0 <= token < host.vocabulary for token in dict(host.words).values())
        and [type(origin.get(key)) for key in ("name", "description", "files")] == [str, str, dict]
    )


def write_host(host: HostFiles, folder: Path) -> list[str]:
    """Returns the files' names."""
    from safetensors.torch import save_file

    tensors, copies = dict(sorted(host.tensors().items())), {path.name: path for path in host.tokenizer_files}
    groups = sharded({name: tensor.nbytes for name, tensor in tensors.items()}, SHARD_BYTES)
    files = [f"host-{number:05}-of-{len(groups):05}.safetensors" for number in range(1, len(groups) + 1)]
    copies[HOST_CONFIG] = host.config_path
    for name, path in copies.items():
        shutil.copyfile(path, folder / name)
    for file, names in zip(files, groups, strict=True):
        save_file({name: tensors[name] for name in names}, folder / file)
        shutil.copymode(folder / HOST_CONFIG, folder / file)  # safetensors makes its files private
    return [*files, *copies]


def host_files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if HOST_FILE.fullmatch(path.name))


def saved_host(folder: Path, entry: dict[str, Any]) -> HostFiles:
    shards = tuple(path.absolute() for path in host_files_in(folder) if re.fullmatch(SHARD, path.name))
    return HostFiles((folder / HOST_CONFIG).absolute(), shards, entry["origin"])
