"""A fly's bits do not depend on its batch."""

import json
from pathlib import Path

import pytest
from helpers import assert_equal_batches

import flylock
from flylock import InputError, Write, new_batch
from oracles.compare.batch_stimuli import unlike
from oracles.compare.differences import recording_difference
from properties.networks import write_table

HEADER = ("time_ms", "target", "level")


@pytest.mark.parametrize(("engine", "threads"), [("fused", 1), ("fused", 2), ("fused", 7), ("stock", None)])
def test_each_fly_equals_itself_alone(open_case, network, engine, threads):
    case = open_case(*network, ms=12, adapt=True)
    stimuli = [*unlike(case.writes), case.writes]
    batch = new_batch(case.weights, 3, engine, threads=threads)
    for fly, recording in enumerate(batch.advance(case.steps, stimuli)):
        alone = new_batch(case.weights, 1)
        assert recording_difference(recording, *alone.advance(case.steps, [stimuli[fly]]), alone.layout.labels) is None
        assert batch.snapshot(fly).digest() == alone.snapshot(0).digest()
    assert batch.snapshot(2).digest() == case.default_run.final.digest() != batch.snapshot(0).digest()


def test_a_batch_shrinks_and_grows_with_the_states_that_it_is_given(open_case, network):
    case = open_case(*network, ms=5)
    batches = new_batch(case.weights, 3), new_batch(case.weights, 3, "stock")
    for flies in (1, 3, 2):
        for batch in batches:
            batch.restore([case.default_run.final] * flies)
            batch.drive(flies - 1, "type:B", 15)
        assert len(assert_equal_batches(*batches, 6)) == flies


def test_writes_may_come_in_any_order(open_case, network):
    case = open_case(*network)
    batch = new_batch(case.weights, 1)
    batch.advance(case.steps, [reversed(case.writes)])
    assert batch.snapshot(0).digest() == case.default_run.final.digest()


def test_bad_calls_are_refused_and_change_nothing(open_case, network):
    case = open_case(*network)
    batch = new_batch(case.weights, 2)
    rest = batch.snapshot(0)
    for call, cause in (
        (lambda: new_batch(case.weights, 0), "from 1 to"),
        (lambda: new_batch(case.weights, 4097), "limit of 4,096"),
        (lambda: new_batch(flylock.compile_fly(), 2098, "stock"), "limit of 2,097"),
        (lambda: new_batch(case.weights, 1, "float64"), "fused and stock"),
        (lambda: batch.drive(2, "type:A", 1), "no fly 2"),
        (lambda: batch.snapshot(-1), "no fly -1"),
        (lambda: batch.advance(5, [case.writes]), "2 flies, and there are 1"),
        (lambda: batch.advance(5, [Write(0, "type:A", 1)] * 2), "one list of writes for each fly"),
        (lambda: batch.advance(5, [[], [Write(3, "nose", 1)]]), "no register"),
        (lambda: batch.advance(5, [[], [Write(3, "type:A", 16)]]), "level 16"),
        (lambda: batch.advance(5, [[], [Write(0.5, "type:A", 1)]]), "whole step"),
        (lambda: batch.restore([]), "from 1 to 2"),
        (lambda: batch.restore([rest, case.default_run.final]), "same step"),
    ):
        with pytest.raises(InputError, match=cause):
            call()
    assert [batch.snapshot(fly).digest() for fly in range(batch.flies)] == [rest.digest()] * 2


def test_simulate_gives_each_stimulus_the_files_that_it_would_get_alone(flylock_, network):
    other = write_table(Path("other.csv"), HEADER, [(1, "type:E", 14)])
    status, text = flylock_("simulate", "--stimulus", network[1], "--stimulus", other, "--out", "out")
    assert (status, "in fly-1" in text) == (0, True)
    for fly, stimulus in enumerate((network[1], other)):
        alone, folder = flylock.simulate(network[0], stimulus, ms=20), Path(f"out/fly-{fly}")
        for name in ("spikes.parquet", "motor.csv", "rates.csv"):
            assert (folder / name).read_bytes() == (alone.folder / name).read_bytes()
        record = json.loads((folder / "run.json").read_text())
        assert (record["inputs"], record["flies"]) == (alone.record["inputs"], 2)


def test_a_batch_replaces_an_earlier_one_whole_and_only_when_asked(network):
    flylock.simulate_batch(network[0], [network[1]] * 3, ms=1, out="out")
    Path("out/fly-1/notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"already holds fly-\d/run.json"):
        flylock.simulate(*network, ms=1, out="out")
    flylock.simulate_batch(network[0], [network[1]], ms=1, out="out", overwrite=True)
    assert sorted(path.name for path in Path("out").iterdir()) == ["fly-0", "fly-1", "flylock-outputs.json"]
    assert [path.name for path in Path("out/fly-1").iterdir()] == ["notes.txt"]


def test_a_bad_stimulus_in_a_batch_is_named_and_nothing_is_written(network):
    bad = write_table(Path("bad.csv"), HEADER, [(1, "type:Z", 14)])
    for stimuli, engine, cause in (
        ([network[1], bad], "fused", "bad.csv.*row 2"),
        ([network[1], "absent.csv"], "fused", "absent.csv"),
        ([network[1]] * 257, "fused", "limit of 256"),
        ([network[1]] * 2, "float64", "one fly"),
    ):
        with pytest.raises(InputError, match=cause):
            flylock.simulate_batch(network[0], stimuli, engine=engine)
    assert list(Path().iterdir()) == [bad]
