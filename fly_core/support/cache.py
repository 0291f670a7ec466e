"""Files in the user's cache, which may be damaged, read-only or full.

A file ends in a seal, the SHA-256 of all before it. One without a right seal counts as absent, and so is made again.
"""

import atexit
import hashlib
import json
import logging
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from fly_core.support.errors import CacheError
from fly_core.support.storage import cache_folder, cache_required, file_sha256, hidden_folder, written_atomically

SEAL_BYTES = hashlib.sha256().digest_size
_named: set[Path] = set()  # the caches that a warning has named


@contextmanager
def cache_optional() -> Iterator[None]:
    """Abandon a block that cannot write to the cache, and say so once. For what only saves time."""
    try:
        with cache_required():
            yield
    except CacheError as error:
        if (root := cache_folder()) not in _named:
            _named.add(root)
            logging.getLogger("flylock").warning("warning: %s. Going on without it.", error)


def read_cached(path: Path) -> bytes | None:
    """Return what `write_cached` was given, or None if the file is absent, unreadable or damaged."""
    try:
        sealed = path.read_bytes()
    except OSError:
        return None
    content, seal = sealed[:-SEAL_BYTES], sealed[-SEAL_BYTES:]
    return content if hashlib.sha256(content).digest() == seal else None


def write_cached(path: Path, content: bytes) -> None:
    """Write a sealed file in place of whatever has its name. Raises CacheError."""
    with cache_required():
        make_own_folder(path.parent)
        make_way_for_file(path)
        with written_atomically(path) as scratch, scratch.open("wb") as file:
            file.write(content)
            file.write(hashlib.sha256(content).digest())


def make_way_for_file(path: Path) -> None:
    """Remove a folder that has the name of one of the cache's files."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)


def make_own_folder(folder: Path) -> None:
    """Make a folder inside a part of the cache, in place of a file with its name.

    A file that is named like a part, such as `hosts`, may be the user's, and stays.
    """
    if folder.is_file() and folder.parent.parent == cache_folder():
        folder.unlink(missing_ok=True)
    folder.mkdir(parents=True, exist_ok=True)


def generated_folder(part: str, name: str, write: Callable[[Path], object]) -> Path:
    """Return a folder with the files that `write` makes, which must be the same every time.

    They are made again if any has changed. If the cache cannot hold them, they last until this process ends.
    """
    folder = cache_folder(part, name)
    if _is_unchanged(folder):
        return folder
    with cache_optional():
        _generate(folder, write)
        return folder
    substitute = _temporary_folder() / name
    if not _is_unchanged(substitute):
        with cache_required():  # which is what the user can mend
            _generate(substitute, write)
    return substitute


def _listing(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.sha256")


def _is_unchanged(folder: Path) -> bool:
    if listing := read_cached(_listing(folder)):
        with suppress(OSError):
            return all(file_sha256(folder / name) == sha256 for name, sha256 in json.loads(listing).items())
    return False


def _generate(folder: Path, write: Callable[[Path], object]) -> None:
    """Move the files in one by one, so that another process can read them or generate them meanwhile."""
    make_own_folder(folder)
    with hidden_folder(folder.parent) as stage:
        write(stage)
        hashes = {path.name: file_sha256(path) for path in stage.iterdir()}
        for name in hashes:
            make_way_for_file(folder / name)
            (stage / name).replace(folder / name)
    write_cached(_listing(folder), json.dumps(hashes).encode())


@cache
def _temporary_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="flylock-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
