"""IDs that a connectome lacks are all named, or skipped and recorded."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from input_helpers import FOLDER, rates_on_both_sides, write_five, written

import flylock
from fly_core.inputs.perturbations import Perturbation
from fly_core.inputs.stimulus import read_stimulus
from flylock import InputError

ROUNDED = 720575940624963000
QUICK = {"ms": 20, "trials": 1, "shuffles": 0, "workers": 1}


def test_one_message_names_every_absent_id_the_data_set_and_the_way_on():
    condition = Perturbation.of([written("stale.txt", "1\n777\n999\n"), 555], ["id:444", written("more.txt", "2\n333")])
    with pytest.raises(InputError) as raised:
        condition.resolve(write_five())
    assert str(raised.value) == (
        "stale.txt: no neuron has the IDs 777, 999; no neuron has the IDs 555, 444; more.txt, row 2: no neuron has "
        "the ID 333 (looked for in the five). Name others, or go on without them by --skip-absent"
    )


def test_a_very_long_list_ends_in_a_count():
    with pytest.raises(InputError, match="1199 and 50 more"):
        Perturbation.of(range(1000, 1250)).resolve(write_five())


def test_both_sides_go_on_without_them():
    files = written("stale.txt", "1\n777\n"), written("rates.csv", "id,hz\n888,10\n3,900\n")
    condition = Perturbation.of([*files, "555@20", "2@400"], [444, 50], skip_absent=True)
    assert rates_on_both_sides(condition) == {1: 150, 2: 400, 3: 900}
    perturbed = condition.resolve(connectome := write_five())
    assert perturbed.absent == (444, 555, 777, 888)
    assert connectome.ids[perturbed.silenced].tolist() == [50]


def test_nothing_left_to_excite_is_an_error():
    with pytest.raises(InputError, match=r"IDs 777, 999 .*no neuron is left to excite"):
        Perturbation.of([777, 999], 1, skip_absent=True).resolve(write_five())


@pytest.mark.parametrize("rounded", [str(ROUNDED), "7.20576E+17"])
def test_a_rounded_id_is_never_skipped(rounded):
    for target in (rounded, written("ids.txt", f"1\n{rounded}\n")):
        with pytest.raises(InputError, match="rounded"):
            Perturbation.of([2, target], skip_absent=True).resolve(write_five())


def test_a_stimulus_names_all_its_absent_ids():
    stimulus = written("drive.csv", "time_ms,target,level\n0,id:777,3\n0,id:1,3\n5,ID: 999,3\n9,id:777,0\n")
    with pytest.raises(InputError, match=r"drive.csv: no neuron has the IDs 999, 777 \(looked for in the five\)"):
        read_stimulus(stimulus, write_five())


def test_a_sweep_names_those_of_every_row_and_option():
    write_five()
    table = pd.DataFrame({"excite": ["1 777", "2"], "silence": ["", "888"]})
    with pytest.raises(InputError, match="IDs 555, 666, 777, 888"):
        flylock.sweep(table, FOLDER, silence=555, watch=[2, 666], **QUICK)


def test_a_sweep_lists_what_it_skipped():
    write_five()
    study = flylock.sweep(pd.DataFrame({"excite": ["1@900"]}), FOLDER, watch=[2, 666], skip_absent=True, **QUICK)
    assert study.frame().measure.tolist() == ["Rate of id:2"]
    (note,) = json.loads((study.folder / "results.json").read_text())["study"]["notes"]
    assert note.startswith("Skipped, as absent from ")
    assert note.endswith(": 666.")


def test_nothing_left_to_watch_is_an_error():
    write_five()
    with pytest.raises(InputError, match="no neuron is left to watch"):
        flylock.sweep(pd.DataFrame({"excite": [1]}), FOLDER, watch=666, skip_absent=True, **QUICK)


def test_flywire_783_lacks_one_of_shius_sugar_neurons(shared):
    ids = np.sort(pd.read_csv(shared / "published/shiu/Completeness_783.csv").iloc[:, 0].to_numpy())
    labels = dict.fromkeys(("types", "sides", "superclasses", "subclasses"), np.full(len(ids), ""))
    connectome = replace(write_five(), ids=ids, **labels)
    perturbed = Perturbation.of(shared / "published/shiu/sugar-630.txt", skip_absent=True).resolve(connectome)
    assert perturbed.absent == (720575940620900446,)
    assert len(perturbed.excited) == 20
