"""A circuit's campaign in a cache that is damaged or full."""

import pytest
from cache_helpers import files_limited_to, flip_a_bit, put_a_folder
from circuit_helpers import tiny
from helpers import after

from fly_core.support.errors import CacheError
from fly_core.support.storage import cache_folder
from flylock.circuits import running, unit

pytestmark = pytest.mark.usefixtures("own_cache")


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("damage", [flip_a_bit, put_a_folder])
def test_damaged_units_and_training_states_are_trained_again(monkeypatch, damage):
    monkeypatch.setattr(unit, "SAVING_SECONDS", -1)
    whole = tiny("recall")
    with monkeypatch.context() as interrupted, pytest.raises(KeyboardInterrupt):
        after(interrupted, running, "run_unit", interrupt)
        tiny("recall")
    kept = list(cache_folder("campaigns").glob("*/*.*"))
    assert {path.suffix for path in kept} == {".json", ".pt", ".safetensors"}
    for path in kept:
        damage(path)
    again = tiny("recall")
    assert again.details["campaign"]["resumed"] == 0
    assert again.frame()["score"].tolist() == whole.frame()["score"].tolist()


def test_a_full_cache_is_named(monkeypatch):
    run_unit = running.run_unit

    def without_room(*arguments):
        with files_limited_to(100):
            run_unit(*arguments)

    monkeypatch.setattr(running, "run_unit", without_room)
    with pytest.raises(CacheError, match="FLYLOCK_CACHE"):
        tiny("recall")
