"""`experiment shiu` on connectomes in the form of Shiu's tables, with his neurons and made-up wiring."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import flylock
from fly_core.connectomes.releases import RELEASES
from fly_core.support.storage import file_sha256
from flylock import InputError
from flylock.studies import shiu
from flylock.studies.shiu_neurons import BITTER, MN9, SUGAR, WATER

FOLDER = Path("v630")
OTHER_MN9 = 720575940645521262


def write_tables(without=None):
    """Sugar excites only the MN9 that Shiu measured, and bitter inhibits it."""
    FOLDER.mkdir()
    neurons, edges = (FOLDER / file.name for file in RELEASES["flywire630"].files)
    ids = [each for each in (*SUGAR, *BITTER, *WATER, MN9, OTHER_MN9) if each != without]
    pd.DataFrame({"Completed": True}, ids).to_csv(neurons)
    rows = [(each, MN9, 12) for each in SUGAR if each in ids] + [(each, MN9, -30) for each in BITTER]
    pd.DataFrame(rows, columns=["Presynaptic_ID", "Postsynaptic_ID", "Excitatory x Connectivity"]).to_parquet(edges)


def published_figures(study):
    points = study.details["study"]["panels"][0]["points"]
    return {point["x"]: point["published"] for point in points}


def run():
    return flylock.experiment("shiu", FOLDER, trials=1, shuffles=0, checked=1, workers=1)


def test_they_are_the_published_lists(shared):
    for name, ids in {"sugar": SUGAR, "bitter": BITTER, "water": WATER, "mn9": (MN9, OTHER_MN9)}.items():
        assert list(map(str, ids)) == (shared / f"published/shiu/{name}-630.txt").read_text().split()


def test_the_release_gets_his_neurons_rates_and_figures(monkeypatch):
    write_tables()
    release = RELEASES["flywire630"]
    files = tuple(replace(file, sha256=file_sha256(FOLDER / file.name)) for file in release.files)
    monkeypatch.setitem(RELEASES, "flywire630", replace(release, files=files))
    study = run()
    assert study.passed
    assert published_figures(study) == {20: "0", 40: "5.4", 60: "38.0", 80: "58.4", 100: "67.0", 200: "93.3"}
    conditions = {each["name"]: each["excite"] for each in study.details["study"]["conditions"]}
    assert conditions["sugar + bitter@20"] == [f"id:{each}@100" for each in SUGAR] + [
        f"id:{each}@20" for each in BITTER
    ]
    assert conditions["water@200"] == [f"id:{each}@200" for each in WATER]
    measured = study.frame().set_index("condition").value["sugar@200"]
    assert measured > 0
    assert measured == study.neuron_frame().set_index(["condition", "id"]).rate_hz["sugar@200", MN9]


def test_other_wiring_with_his_neurons_gets_no_published_figure(monkeypatch):
    monkeypatch.setattr(shiu, "SHIUS_RATES_HZ", (100,))
    write_tables()
    assert published_figures(run()) == {100: ""}


def test_they_are_not_used_where_one_is_absent():
    write_tables(without=720575940620900446)
    with pytest.raises(InputError, match="all of Shiu's own neurons as in flywire630"):
        run()


def test_water_neurons_that_are_absent_are_named_or_skipped(open_case):
    write_tables()
    case = open_case(FOLDER, tour=False)
    with pytest.raises(InputError, match="IDs 7, 9"):
        shiu.design(case, [WATER[0], 7, 9])
    settings = {each.name: each for each in shiu.design(case, [WATER[0], 7, 9], skip_absent=True).settings}
    assert settings["water@20"].perturbed.absent == (7, 9)
