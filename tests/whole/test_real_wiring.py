"""The larva and the optic lobe, against spikes that Brian2 gave outside this project."""

import pytest
from helpers import expected_spikes, slow

import flylock
from properties.networks import write_table

pytestmark = pytest.mark.parametrize("name", ["larva", "optic-lobe"])


def files(shared, name):
    return shared / "connectomes" / name, shared / "stimuli" / f"{name}.csv"


@pytest.mark.gate
@pytest.mark.parametrize("engine", ["float64", slow("brian2")])
def test_the_references_give_the_expected_spikes(shared, name, engine):
    assert flylock.simulate(*files(shared, name), engine=engine).spike_table() == expected_spikes(shared, name)


def test_lockstep_holds_with_every_type_at_full_drive(shared, name, open_case, tmp_path):
    folder, stimulus = files(shared, name)
    rows = [(0, f"type:{kind}", 15) for kind in set(open_case(folder, stimulus).connectome.types.tolist()) - {""}]
    flood = write_table(tmp_path / "flood.csv", ("time_ms", "target", "level"), rows)
    assert flylock.verify(folder, flood, ms=300, only="lockstep").passed


def test_the_checks_that_depend_on_the_wiring_pass(shared, name):
    result = flylock.verify(*files(shared, name), stock_steps=200, only=["lockstep", "stock", "determinism", "wiring"])
    assert result.passed, result.checks


@pytest.mark.slow
@pytest.mark.parametrize("adapt", [False, True])
def test_verify_passes(shared, name, adapt):
    result = flylock.verify(*files(shared, name), adapt=adapt)
    assert result.passed, result.checks


def test_the_judge_accepts_brian2_and_fused(shared, name):
    theirs = flylock.judge(shared / "expected" / f"{name}.parquet", *files(shared, name))
    assert (theirs.passed, theirs["judge"].figures["against_float64"]) == (True, 0)
    assert theirs["judge"].figures["spikes"] == expected_spikes(shared, name).num_rows
    assert flylock.judge(flylock.simulate(*files(shared, name)).folder / "spikes.parquet", *files(shared, name))
