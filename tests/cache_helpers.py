"""A cache folder of a test's own, and the ways in which it can be damaged or full."""

import resource
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from fly_core.support.storage import file_sha256


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def put_a_folder(path):
    path.unlink()
    (path / "inner").mkdir(parents=True)


DAMAGES = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-40]),
    "empty": lambda path: path.write_bytes(b""),
    "garbage": lambda path: path.write_bytes(b"garbage" * 100),
    "one bit": flip_a_bit,
    "missing": Path.unlink,
    "a folder": put_a_folder,
}


@pytest.fixture
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("FLYLOCK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@contextmanager
def files_limited_to(size):
    """The system itself refuses to write more, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def hashes(folder):
    return {path.relative_to(folder): file_sha256(path) for path in folder.rglob("*") if path.is_file()}


def assert_named_once(caplog, cache):
    (message,) = [record.getMessage() for record in caplog.records if record.name == "flylock"]
    assert str(cache) in message
    assert "FLYLOCK_CACHE" in message
