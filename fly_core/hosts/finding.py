"""Finding a host's files from a folder, a name on the Hugging Face Hub, `pilot` or `tiny`."""

import json
import re
from pathlib import Path

from fly_core.hosts import tiny
from fly_core.hosts.files import TOKENIZER_FILES, HostFiles, reading, text_settings
from fly_core.support.errors import InputError
from fly_core.support.storage import file_sha256

CONFIG = "config.json"
INDEX = "model.safetensors.index.json"
SINGLE = "model.safetensors"
PILOT = "pilot"
BUILT_IN = (PILOT, tiny.NAME)
HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@([\w./-]+))?")


def find_host(name: str | Path) -> HostFiles:
    """Find, check and hash a host's files.

    A Path is always a folder, and so is a name that a folder has. A Hub name may end in @REVISION.
    """
    folder = Path(name).expanduser()
    if name == tiny.NAME:
        folder = tiny.cached_folder()
        description = "the built-in host: random weights"
    elif name == PILOT:
        folder = Path(__file__).with_name(PILOT)
        description = "built in"
    elif isinstance(name, str) and not folder.exists() and (on_the_hub := HUB_NAME.fullmatch(name)):
        folder = _download(*on_the_hub.groups())
        description = "from the Hugging Face Hub"
        name = f"{on_the_hub[1]}@{folder.name}"
    elif folder.is_dir() and name:
        name = str(folder.absolute())
        description = "a local folder"
    else:
        cause = "is a file; give its folder" if folder.is_file() else "no such folder"
        raise InputError(
            f"{str(name)!r}: {cause}. A host is a folder, a Hub name such as Qwen/Qwen3.5-4B, pilot or tiny"
        )
    if not (folder / CONFIG).is_file():
        raise InputError(f"{folder}: no language model here; {CONFIG} is missing")
    text_settings(folder / CONFIG)
    shards = tuple(folder / each for each in _shard_names(folder))
    if absent := [path for path in shards if not path.is_file()]:
        raise InputError(f"{absent[0]}: no such file; a host's weights must be in safetensors")
    host = HostFiles(folder / CONFIG, shards, {"name": str(name), "description": description})
    host.describe()
    if host.pilot_card:
        host.origin["description"] += ": a small pilot that flylock trained for this world, not a general model"
    files = host.config_path, *shards, *host.tokenizer_files
    host.origin["files"] = {path.relative_to(folder).as_posix(): file_sha256(path) for path in files}
    return host


def _shard_names(folder: Path) -> list[str]:
    """Return the names of the weights' files. A single file wins over an index, as in transformers."""
    if (folder / SINGLE).exists() or not (folder / INDEX).exists():
        return [SINGLE]
    with reading(folder / INDEX):
        names = sorted(set(json.loads((folder / INDEX).read_text("utf-8"))["weight_map"].values()))
        if outside := [name for name in names if Path(name).name != name]:
            raise InputError(f"{folder / INDEX}: names {outside[0]}, which is not in its folder")
    return names


def _download(repository: str, revision: str | None) -> Path:
    """Fetch a model from the Hub, and return its folder.

    The config comes first, so that a model which cannot be a host is refused before its weights are fetched.
    """
    from huggingface_hub import snapshot_download

    def fetch(*names: str) -> Path:
        try:
            return Path(snapshot_download(repository, revision=revision, allow_patterns=list(names)))
        except Exception as error:
            cause = next(iter(str(error).strip().splitlines()), repr(error))
            raise InputError(f"{repository}: is no folder here, and the Hub did not give it ({cause})") from error

    folder = fetch(CONFIG, INDEX)
    text_settings(folder / CONFIG)
    revision = folder.name
    return fetch(*_shard_names(folder), *TOKENIZER_FILES)
