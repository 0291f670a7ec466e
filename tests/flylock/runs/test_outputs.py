"""A run's files, and where they go."""

import csv
import json
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pytest
from helpers import spike_rows

import flylock
from flylock import InputError
from flylock.runs import simulation_files
from properties.networks import write_network

FILES = ["flylock-outputs.json", "motor.csv", "raster.png", "rates.csv", "run.json", "spikes.parquet"]


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_files_agree_with_each_other(network, monkeypatch):
    monkeypatch.setattr(simulation_files, "ROW_GROUP_SPIKES", 500)
    run = flylock.simulate(*network, ms=250.5)
    assert (run.folder.parent, names(run.folder)) == (Path("runs"), FILES)
    spikes, record = spike_rows(run.spike_table()), json.loads((run.folder / "run.json").read_text())
    assert run.spike_table().schema == pa.schema([("step", pa.int64()), ("id", pa.int64())])
    assert spikes == sorted(set(spikes))
    assert record["spikes"] == run.spikes == len(spikes) > 1000
    assert record["step_seconds"] > 0
    assert set(record["inputs"]["connectome"]["files"]) == {"neurons.csv", "edges.csv"}
    rates = rows(run.folder / "rates.csv")
    assert len(rates) == 203
    assert {int(row["id"]): int(row["spikes"]) for row in rates if row["spikes"] != "0"} == Counter(
        id_ for _, id_ in spikes
    )
    assert all(float(row["rate_hz"]) == pytest.approx(int(row["spikes"]) / 0.2505) for row in rates)
    assert [row["time_ms"] for row in rows(run.folder / "motor.csv")] == [str(ms) for ms in range(251)]


def test_a_silent_run_has_every_file(network):
    run = flylock.simulate(*network, ms=0.1)
    assert (run.spikes, names(run.folder), run.spike_table().num_rows) == (0, FILES, 0)


def test_a_type_name_stays_text(tmp_path):
    name = '=HYPERLINK("x")$^{$[/b]漢'
    run = flylock.simulate(
        *write_network(tmp_path / "$^{$", [(1, name, "@", "")], [], [(0, f"type:{name}", 15)]), ms=10
    )
    assert [(row["type"], row["side"]) for row in rows(run.folder / "rates.csv")] == [(f"'{name}", "'@")]
    assert list(rows(run.folder / "motor.csv")[0]) == ["time_ms", f"type:{name}"]


def test_an_earlier_run_is_replaced_only_when_asked(network, tmp_path):
    (tmp_path / "failure-notes.png").write_text("mine")
    first = flylock.simulate(*network, ms=10, out=tmp_path)
    before = {name: (tmp_path / name).read_bytes() for name in names(tmp_path)}
    for command in (flylock.simulate, flylock.verify, flylock.bench):
        with pytest.raises(InputError, match="--overwrite"):
            command(*network, ms=20, out=tmp_path)
    with pytest.raises(InputError, match="no such file"):
        flylock.simulate(network[0], "absent.csv", out=tmp_path, overwrite=True)
    assert {name: (tmp_path / name).read_bytes() for name in names(tmp_path)} == before
    assert flylock.simulate(*network, ms=20, out=tmp_path, overwrite=True).spikes > first.spikes
    flylock.verify(*network, ms=10, only="lockstep", out=tmp_path, overwrite=True)
    assert {"failure-notes.png", "results.json"} < set(names(tmp_path))
    assert set(names(tmp_path)) & set(FILES) == {"flylock-outputs.json", "spikes.parquet"}


def test_runs_in_the_same_second_get_folders_of_their_own(network):
    folders = {flylock.verify(*network, ms=4, only="lockstep").folder for _ in range(4)}
    assert len(folders) == len(names("runs")) == 4


def test_an_interrupted_run_leaves_nothing(network):
    def interrupt(task, done, total):
        if task == "writing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        flylock.simulate(*network, ms=10, out="deep/er/out", progress=interrupt)
    assert names(".") == []


def test_an_output_path_that_is_a_file_is_refused(network):
    Path("taken").touch()
    for out in ("taken", "taken/below"):
        with pytest.raises(InputError, match="not a writable folder"):
            flylock.simulate(*network, out=out)
