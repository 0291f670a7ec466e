"""The larva and the optic lobe, against spikes that Brian2 gave outside this project."""

import pytest
from helpers import expected_spikes

import flylock

pytestmark = pytest.mark.parametrize("name", ["larva", "optic-lobe"])


def files(shared, name):
    return shared / "connectomes" / name, shared / "stimuli" / f"{name}.csv"


@pytest.mark.parametrize("engine", ["float64", "brian2"])
def test_the_references_give_the_expected_spikes(shared, name, engine):
    assert flylock.simulate(*files(shared, name), engine=engine).spike_table() == expected_spikes(shared, name)


@pytest.mark.parametrize("adapt", [False, True])
def test_verify_passes(shared, name, adapt):
    result = flylock.verify(*files(shared, name), adapt=adapt, stock_steps=200)
    assert result.passed, result.checks
