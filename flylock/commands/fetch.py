"""Fetches a published release into the cache. A file gets its real name only once its hash is right."""

import http.client
import urllib.error
import urllib.request
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from filelock import FileLock

from fly_core.connectomes.releases import RELEASES
from fly_core.support import limits
from fly_core.support.cache import make_own_folder, make_way_for_file
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress, no_progress
from fly_core.support.storage import cache_folder, cache_required, file_sha256
from flylock.options.declaring import Option, command
from flylock.options.shared import Watched

ATTEMPTS = 3
TIMEOUT_SECONDS = 60
CHUNK_BYTES = 2**18


@dataclass(frozen=True)
class Options(Watched):
    release: Annotated[str, Option("malecns, flywire (version 783) or flywire630.", "RELEASE", is_argument=True)]
    _: KW_ONLY
    mirror: Annotated[str | None, Option("A folder on another server with the same files.", "URL")] = None


@command(Options)
def fetch(options: Options) -> Path:
    """Download a published connectome into the cache folder.

    A download that was cut short resumes. A file that is there already is fetched again only if its hash is wrong.
    """
    release, mirror = options.release, options.mirror
    if release not in RELEASES:
        raise InputError(f"unknown release {release!r}; choose from {', '.join(RELEASES)}")
    if mirror and not mirror.startswith(("http://", "https://")):
        raise InputError(f"the mirror {mirror!r} must be an http:// or https:// URL")
    folder = cache_folder("releases", release)
    lock = FileLock(folder / ".lock")
    with cache_required():
        make_own_folder(folder)
        make_way_for_file(folder / ".lock")
        locked = lock.acquire()
    with locked:
        for file in RELEASES[release].files:
            url = f"{mirror.rstrip('/')}/{file.name}" if mirror else file.url
            _fetch_file(url, folder / file.name, file.sha256, options.progress or no_progress)
    return folder


def _fetch_file(url: str, path: Path, sha256: str, progress: Progress) -> None:
    progress(f"checking {path.name}", 0, None)
    if path.is_file() and file_sha256(path) == sha256:
        return
    partial, problem = path.with_name(f".{path.name}.part"), ""
    with cache_required():
        make_way_for_file(path)
        make_way_for_file(partial)
    for _ in range(ATTEMPTS):
        resumed = partial.exists()
        try:
            _download(url, partial, lambda done, total: progress(path.name, done, total))
        except (OSError, http.client.HTTPException) as error:
            problem = f"the download failed ({error}); run the command again to resume it"
            if isinstance(error, urllib.error.HTTPError) and error.code < HTTPStatus.INTERNAL_SERVER_ERROR:
                raise InputError(f"{url}: the server answered {error.code} {error.reason}") from error
            continue
        if (found := file_sha256(partial)) == sha256:
            partial.replace(path)
            return
        partial.unlink()
        problem = f"its SHA-256 is {found}, not the published {sha256}; it was discarded"
        if not resumed:  # otherwise the old piece may have been the bad one
            break
    raise InputError(f"{url}: {problem}")


def _download(url: str, partial: Path, report: Callable[[int, int | None], None]) -> None:
    done = partial.stat().st_size if partial.exists() else 0
    request = urllib.request.Request(url, headers={"Range": f"bytes={done}-"} if done else {})
    try:
        response = urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS)
    except urllib.error.HTTPError as error:
        if done and error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # nothing is missing; the hash decides
        raise
    if response.status != HTTPStatus.PARTIAL_CONTENT:
        done = 0
        _write(partial, b"", "wb")
    with response:
        total = None if response.length is None else done + response.length
        while chunk := response.read1(CHUNK_BYTES):
            _write(partial, chunk, "ab")
            done += len(chunk)
            report(done, total)
            if max(done, total or 0) > limits.FILE_BYTES:
                raise InputError(f"{url}: larger than the limit of {limits.FILE_BYTES // 2**30} GiB")
    if total is not None and done < total:
        raise ConnectionError(f"cut off after {done:,} of {total:,} bytes")


def _write(path: Path, content: bytes, mode: str) -> None:
    """Write apart from the reading, so that a full cache is not taken for a failed download."""
    with cache_required(), path.open(mode) as file:
        file.write(content)
