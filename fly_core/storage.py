"""The user's cache folder, content hashes, and files that appear whole or not at all."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fly_core.errors import InputError


def cache_folder(*parts: str) -> Path:
    """Where a part of the cache lives. The folder may not exist yet."""
    root = os.environ.get("FLYLOCK_CACHE") or Path(
        os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "flylock"
    )
    return Path(root).absolute().joinpath(*parts)


def make_cache_folder(*parts: str) -> Path:
    folder = cache_folder(*parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot create the cache folder ({error.strerror}); set FLYLOCK_CACHE to a writable one"
        ) from error
    return folder


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def code_digest(*paths: str) -> str:
    """Names the code in these files or folders of fly_core, so that nothing cached outlives an edit to it."""
    digest = hashlib.sha256()
    for name in paths:
        path = Path(__file__).parent / name
        for file in sorted(path.rglob("*.py")) if path.is_dir() else [path]:
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@contextmanager
def written_atomically(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    scratch = path.with_name(f".{uuid.uuid4().hex}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
