"""A damaged cache is rebuilt, and a read-only or full one is named."""

import resource
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from helpers import run_python

import flylock
from fly_core.connectomes import demo, generated
from fly_core.engines.fused import jit
from fly_core.hosts import tiny
from fly_core.support.errors import CacheError
from fly_core.support.storage import file_sha256
from flylock.campaigns.campaign import open_campaign
from flylock.campaigns.cluster import ClusterSpec
from oracles.case import no_progress

WALKER = Path(__file__).parents[1] / "stored/walker"
GENERATORS = {
    "demo fly": lambda: demo.cached_folder("demo:300"),
    "generated fly": generated.cached_folder,
    "tiny host": tiny.cached_folder,
}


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


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("FLYLOCK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(params=DAMAGES)
def damage(request):
    return DAMAGES[request.param]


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


def tripled(value):
    return 3 * value


def new_kernel():
    return jit.cached_from("connectomes/shuffling.py")(tripled)


@pytest.mark.parametrize("generate", GENERATORS.values(), ids=GENERATORS)
def test_each_damaged_file_of_a_generated_folder_is_made_again(cache, generate, damage):
    generate()
    whole = hashes(cache)
    for name in whole:
        damage(cache / name)
        generate()
        assert hashes(cache) == whole, name


def test_a_whole_generated_folder_is_used_without_writing(cache, caplog):
    folder = demo.cached_folder("demo:300")
    with files_limited_to(0):
        assert demo.cached_folder("demo:300") == folder
    assert not caplog.records


def test_a_file_in_a_generated_folders_place_is_replaced(cache):
    folder = demo.cached_folder("demo:300")
    whole = hashes(cache)
    shutil.rmtree(folder)
    folder.touch()
    assert demo.cached_folder("demo:300") == folder
    assert hashes(cache) == whole


def test_a_users_file_that_is_named_like_a_part_is_kept(cache, caplog):
    cache.mkdir()
    (cache / "demo").write_text("mine")
    assert len(hashes(demo.cached_folder("demo:300"))) == 3
    assert (cache / "demo").read_text() == "mine"
    assert_named_once(caplog, cache)


@pytest.mark.parametrize("size", [100, 3000, 30_000])
@pytest.mark.parametrize("generate", GENERATORS.values(), ids=GENERATORS)
def test_with_no_room_anywhere_the_error_names_the_cache_and_nothing_is_left(cache, generate, size, monkeypatch):
    generate()  # which imports all that it needs
    shutil.rmtree(cache)
    monkeypatch.setattr("fly_core.support.cache._temporary_folder", lambda: Path("temporary").absolute())
    with pytest.raises(CacheError, match=f"{cache} .*FLYLOCK_CACHE"), files_limited_to(size):
        generate()
    assert hashes(cache) == {}


def test_a_damaged_kernel_is_compiled_and_kept_again(cache, damage):
    new_kernel()(1)
    (name,) = hashes(cache)
    damage(cache / name)
    first, second = new_kernel(), new_kernel()
    assert first(5) == 15
    assert not first.stats.cache_hits
    assert second(5) == 15
    assert second.stats.cache_hits


def test_each_signature_of_a_kernel_has_its_own_code(cache):
    for _ in range(2):
        kernel = new_kernel()
        assert [kernel(1), kernel(0.5)] == [3, 1.5]
    assert len(kernel.stats.cache_hits) == 2


def test_kernels_run_from_a_full_cache_which_is_named_once(cache, caplog):
    with files_limited_to(100):
        results = [new_kernel()(5), new_kernel()(0.5)]
    assert results == [15, 1.5]
    assert hashes(cache) == {}
    assert_named_once(caplog, cache)


def test_a_damaged_calibration_is_measured_and_kept_again(cache, damage):
    first = flylock.compile_fly(WALKER, body=True).calibration
    whole = hashes(cache / "calibrations")
    damage(cache / "calibrations" / next(iter(whole)))
    assert flylock.compile_fly(WALKER, body=True).calibration == first
    assert hashes(cache / "calibrations") == whole


def test_a_cached_calibration_with_another_rate_is_not_used(cache):
    first = flylock.compile_fly(WALKER, body=True).calibration
    (path,) = (cache / "calibrations").iterdir()
    path.write_bytes(path.read_bytes().replace(b'"full_hz": ', b'"full_hz": 1'))
    assert flylock.compile_fly(WALKER, body=True).calibration == first


def campaign():
    return open_campaign("identity", ClusterSpec(), no_progress)


def test_a_damaged_unit_is_not_resumed_and_can_be_kept_again(cache, damage):
    with pytest.raises(KeyboardInterrupt), campaign() as first:
        for unit in (0, 1):
            first._keep(unit, {"counts": np.arange(50)})
        raise KeyboardInterrupt
    damage(next(cache.glob("campaigns/*/1.npz")))
    put_a_folder(next(cache.glob("campaigns/*.lock")))
    with campaign() as second:
        assert second.finished == {0}
        second._keep(1, {"counts": np.arange(3)})
        assert second[1]["counts"].tolist() == [0, 1, 2]


def test_a_campaign_that_fills_the_cache_names_it(cache):
    with pytest.raises(CacheError, match=f"{cache} .*FLYLOCK_CACHE"), campaign() as kept, files_limited_to(100):
        kept._keep(0, {"counts": np.arange(50)})


def test_all_that_only_saves_time_goes_on_without_a_cache_and_names_it_once(cache, caplog):
    cache.touch()
    run = flylock.simulate("demo:300", excite="sugar", trials=2, ms=5)
    assert run.record["campaign"]["units"] == 2
    assert flylock.compile_fly("demo:300", body=True).calibration
    assert flylock.compile_fly("demo:300", host="tiny").host
    assert_named_once(caplog, cache)


def test_the_warning_reaches_the_terminal_as_one_line(cache):
    cache.touch()
    process = run_python("-c", "from fly_core.connectomes import demo; demo.cached_folder('demo:300')")
    assert process.returncode == 0
    assert process.stderr.startswith(f"warning: the cache folder {cache} cannot be written")
    assert process.stderr.count("\n") == 1
