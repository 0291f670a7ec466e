"""Each clause of the rule for a pool, and a fly whose left pool forward recruits, as on the MaleCNS."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

import flylock
from fly_core.connectomes.loading import load
from fly_core.connectomes.sources import find_source
from fly_core.hosts.words import COMMANDS
from fly_core.world.calibration.pools import choose_pools
from flylock.tasks.movement import check_movement
from properties.networks import write_network
from references.readers.groups import Groups
from references.world import calibration as restated

NAMED = {1: "DNp09", 2: "DNa02", 3: "DNa02", 4: "MDN", 5: "DNp01", 6: "DNg02", 7: "DNg12_e", 8: "LB3c", 9: "LB1a"}
NAMED |= {10: "JO-CM", 11: "TTMn", 12: "TTMn", 13: "DLMn", 14: "MN9", 15: "b1 MN"}
RELAYS = {"forward": range(100, 145), "left": range(200, 206), "right": range(300, 306), "back": [400], "groom": [500]}
SPARE = range(600, 645)


def recruiting_fly(synapses=60):
    """Forward reaches every neuron of the left pool, each by another number of synapses. The spare ones are idle."""
    edges = [(5, 11, 300), (5, 12, 300), (6, 13, 200), (8, 14, 150), (2, 15, 150)]
    types = NAMED | dict.fromkeys(SPARE, "spare")
    for driven, relays in zip((1, 2, 3, 4, 7), RELAYS.values(), strict=True):
        types |= dict.fromkeys(relays, "relay")
        edges += [(driven, relay, 130 + 50 * rank // len(relays)) for rank, relay in enumerate(relays)]
    edges += [(1, relay, synapses + 4 * rank) for rank, relay in enumerate(RELAYS["left"])]
    neurons = [(id, name, "R" if id in (3, 12) else "L", "acetylcholine") for id, name in types.items()]
    return write_network(Path("fly"), neurons, edges, [])[0]


@pytest.fixture(params=["calibration", "references"])
def pools_of(request, open_case):
    """Each relay fires at 50 Hz under its own command. Takes further rates, as {command: {ID: Hz}}."""
    folder = recruiting_fly()
    connectome = load(find_source(folder))

    def pools(**given):
        rates = {}
        for name in ("rest", *COMMANDS):
            by_id = dict.fromkeys(RELAYS.get(name, ()), 50) | given.get(name, {})
            rates[name] = np.array([by_id.get(id, 0) for id in connectome.ids], float)
        if request.param == "calibration":
            found = choose_pools(connectome, rates["rest"], rates)
        else:
            found = restated.pools(Groups(open_case(folder).experiment.network), rates)
        return {command: set(connectome.ids[members].tolist()) for command, members in found.items()}

    return pools


@pytest.mark.parametrize(
    ("rates", "joins"),
    [
        ({"left": 10}, True),
        ({"left": 9.9}, False),
        ({"left": 50, "rest": 1}, True),
        ({"left": 50, "rest": 1.1}, False),
        ({"left": 50, "forward": 90}, True),
        *[({"left": 50, other: 2}, True) for other in ("right", "fly")],
        *[({"left": 50, other: 2.1}, False) for other in ("right", "back", "groom", "jump", "fly")],
    ],
)
def test_the_rates_that_let_a_neuron_join(pools_of, rates, joins):
    assert (600 in pools_of(**{name: {600: hz} for name, hz in rates.items()})["left"]) == joins


def test_no_driven_neuron_and_none_in_a_fixed_role_joins(pools_of):
    assert pools_of(left=dict.fromkeys(NAMED, 100))["left"] == set(RELAYS["left"])


def test_forwards_own_pool_is_its_fastest_neurons_that_no_other_command_recruits(pools_of):
    pools = pools_of(forward={id: id for id in SPARE}, left={644: 20})
    assert pools["forward"] == set(range(604, 644))


def test_neurons_are_ranked_by_their_rate_less_their_rate_under_forward(pools_of):
    """The higher an ID, the faster it is under left, and the faster still under forward."""
    pools = pools_of(left={id: id - 500 for id in SPARE}, forward={id: 2 * (id - 600) for id in SPARE})
    assert pools["left"] == set(range(600, 640))


@pytest.mark.parametrize("synapses", [40, 80, 140])
def test_a_fly_whose_left_pool_forward_recruits_walks_straight_and_turns(synapses):
    weights = flylock.compile_fly(recruiting_fly(synapses), body=True)
    left = weights.calibration.pools["left"]
    assert left.neurons == [str(id) for id in RELAYS["left"]]
    assert left.cross_talk["forward"][-1][1] > left.full_hz / 3
    result = check_movement(flylock.Loop(flylock.new_engine(weights), weights.calibration), lambda *_: None)
    assert result.status == "passed", result.summary


def drift(weights, calibration, level):
    """In degrees per second, over 400 ms of walking."""
    engine = flylock.new_engine(weights)
    loop = flylock.Loop(engine, calibration, flylock.Body(16, -6, 90))
    windows = [loop.window(flylock.Held(engine, {"forward": level})) for _ in range(28)]
    return 160 * fmean(effort.left - effort.right for window in windows[8:] for effort in window.efforts)


def test_it_walks_straight_at_every_level_only_because_cross_talk_is_subtracted():
    weights = flylock.compile_fly(recruiting_fly(), body=True)
    calibration = weights.calibration
    assert max(abs(drift(weights, calibration, level)) for level in range(1, 16)) < 12
    unsubtracted = calibration.pools | {"left": replace(calibration.pools["left"], cross_talk={})}
    assert drift(weights, replace(calibration, pools=unsubtracted), 15) > 45


def test_its_body_and_loop_are_checked_and_not_excused():
    result = flylock.verify(recruiting_fly(), ms=20, only=["body", "loop"])
    assert result.excused == ()
    assert result.passed, result.checks


def test_a_cached_calibration_does_not_outlive_the_rule(monkeypatch):
    monkeypatch.setenv("FLYLOCK_CACHE", "cache")
    folder, read_bytes = recruiting_fly(), Path.read_bytes
    with monkeypatch.context() as older:
        older.setattr("fly_core.world.calibration.pools.FIXED_ROLES", ())
        older.setattr(Path, "read_bytes", lambda path: b"" if path.name == "pools.py" else read_bytes(path))
        assert "15" in flylock.compile_fly(folder, body=True).calibration.pools["left"].neurons
    assert "15" not in flylock.compile_fly(folder, body=True).calibration.pools["left"].neurons
