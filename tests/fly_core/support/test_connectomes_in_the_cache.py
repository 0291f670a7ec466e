"""A loaded connectome in a cache that is damaged or full."""

import pytest
from cache_helpers import DAMAGES, assert_named_once, files_limited_to

from fly_core.connectomes import loading
from fly_core.connectomes.sources import find_source
from fly_core.support.storage import cache_folder

pytestmark = pytest.mark.usefixtures("own_cache")


def name_an_unknown_compression(path):
    content = bytearray(path.read_bytes())
    content[content.rindex(b"PK\x01\x02") + 10] = 99
    path.write_bytes(content)


def shorten_the_types(path):
    before, name, after = path.read_bytes().partition(b"types.npy")
    path.write_bytes(before + name + after.replace(b"(300,)", b"(100,)", 1))


@pytest.fixture
def source(monkeypatch):
    monkeypatch.setattr(loading, "WORTH_CACHING_CONNECTIONS", 0)
    return find_source("demo:300")


@pytest.mark.parametrize(
    "damage", [*DAMAGES.values(), name_an_unknown_compression, shorten_the_types], ids=[*DAMAGES, "method", "shape"]
)
def test_a_damaged_connectome_is_loaded_and_kept_again(source, damage):
    expected = loading.load_cached(source).digest()
    (path,) = cache_folder("connectomes").iterdir()
    damage(path)
    assert loading.load_cached(source).digest() == expected
    assert loading.restore(path).digest() == expected


def test_a_full_cache_is_named_once(source, caplog):
    with files_limited_to(100):
        digests = {loading.load_cached(source).digest() for _ in range(2)}
    assert digests == {loading.load(source).digest()}
    assert_named_once(caplog, cache_folder())
