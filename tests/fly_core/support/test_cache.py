"""A damaged cache is rebuilt, and a read-only or full one is named."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from cache_helpers import DAMAGES, assert_named_once, files_limited_to, hashes, put_a_folder
from helpers import WALKER, run_python

import flylock
from fly_core.connectomes import demo, generated
from fly_core.engines.fused import jit
from fly_core.hosts import tiny
from fly_core.support.errors import CacheError
from fly_core.support.progress import no_progress
from flylock.campaigns.campaign import open_campaign
from flylock.campaigns.cluster import ClusterSpec

pytestmark = pytest.mark.usefixtures("own_cache")

GENERATORS = {
    "demo fly": lambda: demo.cached_folder("demo:300"),
    "generated fly": generated.cached_folder,
    "tiny host": tiny.cached_folder,
}


@pytest.fixture(params=DAMAGES)
def damage(request):
    return DAMAGES[request.param]


def tripled(value):
    return 3 * value


def new_kernel():
    return jit.cached_from("connectomes/shuffling.py")(tripled)


@pytest.mark.parametrize("generate", GENERATORS.values(), ids=GENERATORS)
def test_each_damaged_file_of_a_generated_folder_is_made_again(own_cache, generate, damage):
    generate()
    whole = hashes(own_cache)
    for name in whole:
        damage(own_cache / name)
        generate()
        assert hashes(own_cache) == whole, name


def test_a_whole_generated_folder_is_used_without_writing(own_cache, caplog):
    folder = demo.cached_folder("demo:300")
    with files_limited_to(0):
        assert demo.cached_folder("demo:300") == folder
    assert not caplog.records


def test_a_file_in_a_generated_folders_place_is_replaced(own_cache):
    folder = demo.cached_folder("demo:300")
    whole = hashes(own_cache)
    shutil.rmtree(folder)
    folder.touch()
    assert demo.cached_folder("demo:300") == folder
    assert hashes(own_cache) == whole


def test_a_users_file_that_is_named_like_a_part_is_kept(own_cache, caplog):
    own_cache.mkdir()
    (own_cache / "demo").write_text("mine")
    assert len(hashes(demo.cached_folder("demo:300"))) == 3
    assert (own_cache / "demo").read_text() == "mine"
    assert_named_once(caplog, own_cache)


@pytest.mark.parametrize("size", [100, 3000, 30_000])
@pytest.mark.parametrize("generate", GENERATORS.values(), ids=GENERATORS)
def test_with_no_room_anywhere_the_error_names_the_cache_and_nothing_is_left(own_cache, generate, size, monkeypatch):
    generate()  # which imports all that it needs
    shutil.rmtree(own_cache)
    monkeypatch.setattr("fly_core.support.cache._temporary_folder", lambda: Path("temporary").absolute())
    with pytest.raises(CacheError, match=f"{own_cache} .*FLYLOCK_CACHE"), files_limited_to(size):
        generate()
    assert hashes(own_cache) == {}


def test_a_damaged_kernel_is_compiled_and_kept_again(own_cache, damage):
    new_kernel()(1)
    (name,) = hashes(own_cache)
    damage(own_cache / name)
    first, second = new_kernel(), new_kernel()
    assert first(5) == 15
    assert not first.stats.cache_hits
    assert second(5) == 15
    assert second.stats.cache_hits


def test_each_signature_of_a_kernel_has_its_own_code(own_cache):
    for _ in range(2):
        kernel = new_kernel()
        assert [kernel(1), kernel(0.5)] == [3, 1.5]
    assert len(kernel.stats.cache_hits) == 2


def test_kernels_run_from_a_full_cache_which_is_named_once(own_cache, caplog):
    with files_limited_to(100):
        results = [new_kernel()(5), new_kernel()(0.5)]
    assert results == [15, 1.5]
    assert hashes(own_cache) == {}
    assert_named_once(caplog, own_cache)


def test_a_damaged_calibration_is_measured_and_kept_again(own_cache, damage):
    first = flylock.compile_fly(WALKER, body=True).calibration
    whole = hashes(own_cache / "calibrations")
    damage(own_cache / "calibrations" / next(iter(whole)))
    assert flylock.compile_fly(WALKER, body=True).calibration == first
    assert hashes(own_cache / "calibrations") == whole


def test_a_cached_calibration_with_another_rate_is_not_used(own_cache):
    first = flylock.compile_fly(WALKER, body=True).calibration
    (path,) = (own_cache / "calibrations").iterdir()
    path.write_bytes(path.read_bytes().replace(b'"full_hz": ', b'"full_hz": 1'))
    assert flylock.compile_fly(WALKER, body=True).calibration == first


def campaign():
    return open_campaign("identity", ClusterSpec(), no_progress)


def test_a_damaged_unit_is_not_resumed_and_can_be_kept_again(own_cache, damage):
    with pytest.raises(KeyboardInterrupt), campaign() as first:
        for unit in (0, 1):
            first._keep(unit, {"counts": np.arange(50)})
        raise KeyboardInterrupt
    damage(next(own_cache.glob("campaigns/*/1.npz")))
    put_a_folder(next(own_cache.glob("campaigns/*.lock")))
    with campaign() as second:
        assert second.finished == {0}
        second._keep(1, {"counts": np.arange(3)})
        assert second[1]["counts"].tolist() == [0, 1, 2]


def test_a_campaign_that_fills_the_cache_names_it(own_cache):
    with pytest.raises(CacheError, match=f"{own_cache} .*FLYLOCK_CACHE"), campaign() as kept, files_limited_to(100):
        kept._keep(0, {"counts": np.arange(50)})


def test_all_that_only_saves_time_goes_on_without_a_cache_and_names_it_once(own_cache, caplog):
    own_cache.touch()
    run = flylock.simulate("demo:300", excite="sugar", trials=2, ms=5)
    assert run.record["campaign"]["units"] == 2
    assert flylock.compile_fly("demo:300", body=True).calibration
    assert flylock.compile_fly("demo:300", host="tiny").host
    assert_named_once(caplog, own_cache)


def test_the_warning_reaches_the_terminal_as_one_line(own_cache):
    own_cache.touch()
    process = run_python("-c", "from fly_core.connectomes import demo; demo.cached_folder('demo:300')")
    assert process.returncode == 0
    assert process.stderr.startswith(f"warning: the cache folder {own_cache} cannot be written")
    assert process.stderr.count("\n") == 1
