"""Downloads into a cache that is damaged or cannot be written."""

import pytest
from cache_helpers import DAMAGES, files_limited_to, hashes

import flylock
from fly_core.connectomes.sources import find_source
from fly_core.support.storage import cache_folder

pytestmark = pytest.mark.usefixtures("release_server")


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_a_damaged_download_says_to_fetch_again_which_mends_it(damage):
    folder = flylock.fetch("malecns")
    whole = hashes(folder)
    damage(next(folder.glob("connectome-weights*")))
    with pytest.raises(flylock.InputError, match="run `flylock fetch malecns`"):
        find_source("malecns")
    flylock.fetch("malecns")
    assert hashes(folder) == whole


def test_a_full_cache_is_named_and_the_download_resumes():
    with pytest.raises(flylock.InputError, match=f"{cache_folder()} .*FLYLOCK_CACHE"), files_limited_to(100):
        flylock.fetch("malecns")
    flylock.fetch("malecns")
    assert find_source("malecns").published
