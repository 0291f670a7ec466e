"""`simulate` with excited and silenced neurons: how they are named, and what is written."""

import hashlib
import json
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import flylock
from fly_core.connectomes.loading import load
from fly_core.connectomes.sources import find_source
from fly_core.inputs.perturbations import Perturbation
from flylock import InputError
from flylock.commands.simulate import default_name
from oracles.compare.outcome import spikes_sha256
from properties.networks import FIRST_ID, write_network
from references.neurons import perturbations
from references.neurons.experiment import read_experiment

ONE, TWO = FIRST_ID, FIRST_ID + 3


def test_the_tables_agree_with_each_other_and_with_shius_analysis(network):
    run = flylock.simulate(network[0], ms=50, excite="type:A@80", silence="type:B", trials=7, seed=1, name="taste")
    spikes, shiu, rates = run.spike_frame(), pd.read_parquet(run.folder / "shiu.parquet"), run.rate_frame()
    assert shiu.dtypes.astype(str).tolist()[:3] == ["float64", "int64", "int64"]
    assert (list(shiu), set(shiu.exp_name)) == (["t", "trial", "flywire_id", "exp_name"], {"taste"})
    assert shiu.equals(run.shiu_frame())
    assert (shiu.t == spikes.step * 1e-4).all()
    assert spikes.equals(spikes.sort_values(["trial", "step", "id"]))

    hz = pd.crosstab(shiu.flywire_id, shiu.trial).reindex(rates.id, fill_value=0) / 0.05
    assert ((hz == 0).any(axis=1) & hz.any(axis=1)).any()  # so that trials without a spike count
    assert rates.rate_hz.to_numpy() == pytest.approx(hz.mean(axis=1).to_numpy(), abs=1e-6)
    assert rates.std_hz.to_numpy() == pytest.approx(hz.std(axis=1, ddof=0).to_numpy(), abs=1e-6)
    by_type, types = hz.groupby(rates.type.to_numpy()).mean(), run.type_frame()
    assert types.rate_hz.to_numpy() == pytest.approx(by_type.mean(axis=1).to_numpy(), abs=1e-6)
    assert types.std_hz.to_numpy() == pytest.approx(by_type.std(axis=1, ddof=0).to_numpy(), abs=1e-6)
    for name, frame in (("rates.csv", rates), ("types.csv", types)):
        pd.testing.assert_frame_equal(pd.read_csv(run.folder / name, keep_default_na=False), frame, check_dtype=False)
    assert run.spikes == len(spikes) == json.loads((run.folder / "run.json").read_text())["spikes"]


def test_a_trial_is_the_same_alone_among_others_and_on_any_engine(network):
    options = {"ms": 30, "excite": "type:A", "silence": "type:C", "seed": 9, "adapt": True}
    many = flylock.simulate(*network, trials=3, **options)
    reference = flylock.simulate(*network, trials=2, engine="float64", **options).spike_frame()
    assert reference.equals(many.spike_frame().query("trial < 2"))
    checked = flylock.verify(*network, trial=2, only="lockstep", **options).folder / "spikes.parquet"
    third = many.spike_frame().query("trial == 2").reset_index(drop=True)
    assert pd.read_parquet(checked).equals(third[["step", "id"]])
    assert not third[["step", "id"]].equals(reference.query("trial == 0")[["step", "id"]])


def test_the_command_runs_thirty_trials_and_its_table_is_no_baseline(flylock_):
    status, text = flylock_("simulate", "--excite", f"{ONE}@100 Hz", "--silence", "type:b", "--out", "out")
    assert (status, "in 30 trials" in text, "Silenced: 41 neurons" in text) == (0, True, True), text
    status, text = flylock_("verify", "--baseline", "out")
    assert (status, "several trials" in text) == (2, True)


def test_a_type_that_looks_like_a_formula_stays_text(tmp_path):
    folder = write_network(tmp_path, [(1, "=1+1", "", "")], [], [])[0]
    run = flylock.simulate(folder, ms=5, excite=1, trials=1)
    assert "'=1+1" in (run.folder / "types.csv").read_text()
    assert run.type_frame().type.tolist() == ["=1+1"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ids.txt", f"{ONE}\n{TWO}\n{ONE}"),
        ("ids.txt", f"\ufeff# sugar, 2 cells\r\n{TWO}  # right\r\n\r\n{ONE}\r\n"),
        ("ids", f"{ONE}, {TWO}"),
        ("my@2 ids.json", f'[\n  "{ONE}", "{TWO}",\n  {ONE}\n]'),
        ("ids.csv", f"Root ID;note\n{ONE};7\n{TWO};\n"),
        ("ids.csv", f",flywire_id\n0,{ONE}\n1,{TWO}\n"),
        ("ids.csv", f"2 cells\nbodyId\n{ONE}\n{TWO}\n"),
    ],
)
def test_a_file_of_ids_as_people_save_it(network, name, text):
    Path(name).write_text(text, "utf-8")
    condition, connectome = Perturbation.of(name), load(find_source(network[0]))
    assert connectome.ids[condition.resolve(connectome).excited].tolist() == [ONE, TWO]
    read = perturbations.under(read_experiment(*network, False), condition.excite, (), 0, 0, 10)
    assert read.ids[read.network.excited].tolist() == [ONE, TWO]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{ONE}\n7.20576E+17\n", "row 2: id 7.20576E\\+17 has been rounded"),
        (f"{ONE}\n{ONE + 1}\n", "row 2: no neuron has the ID"),
        (f"{ONE},{TWO}\n{TWO},{ONE}\n", "several columns and no header"),
        (f"#N/A\n{ONE}\n", "row 1: id '#N/A' is not a whole number"),
        (f"[[{ONE}, {TWO}], [{TWO}, {ONE}]]", "several columns"),
        ("id\n", "holds no ID"),
        ("", "empty"),
        (f"cell\n{ONE}\n", "no column named 'id'"),
    ],
)
def test_a_bad_file_of_ids_names_its_fault(network, text, cause):
    Path("ids.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        flylock.simulate(network[0], excite="ids.csv")


def test_long_lists_that_differ_only_at_their_end_get_different_names():
    names = {default_name(Perturbation.of(range(ONE, ONE + 21), silence)) for silence in ((), ONE, TWO)}
    assert (len(names), max(map(len, names)) < 80) == (3, True)


def test_targets_from_python():
    expected = ((f"id:{ONE}", 150.0), (f"id:{TWO}", 150.0))
    for ids in ([ONE, TWO], np.array([ONE, TWO]), pd.Series([ONE, TWO]), {(ONE, TWO): 150}, [f"{ONE}@150.0", str(TWO)]):
        assert Perturbation.of(ids).excite == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"excite": "type:A@fast"}, "must be a number of Hz"),
        ({"excite": "type:A@-1"}, "must be a number of Hz"),
        ({"excite": "type:A@1,000"}, "ambiguous"),
        ({"excite": ["type:A", f"{ONE}@10", "type:B", "type:C", "type:D", "type:E"]}, "and at 1"),
        ({"excite": [float(ONE)]}, "a whole ID"),
        ({"excite": "type:A@50,75"}, "ambiguous"),
        ({"excite": ("type:A", 100)}, "a rate or with an ID"),
        ({"excite": pd.DataFrame([ONE])}, "its column of IDs"),
        ({"excite": {(): 100, "type:A": 5}}, "no neuron to excite"),
        ({"excite": []}, "no neuron to excite"),
        ({"excite": "sugr"}, "unknown target 'sugr'"),
        ({"excite": "absent.csv"}, "no such file"),
        ({"excite": ONE, "trials": 0}, "trials must be from 1"),
        ({"excite": ONE, "ms": 200_000}, "a trial can last"),
        ({"excite": ONE, "engine": "float64", "workers": 2}, "fused engine on CPUs"),
        ({"excite": ONE, "scheduler": "tcp://127.0.0.1:1", "workers": 2}, "one of the two"),
        ({"silence": ONE, "trials": 2}, "nothing is random"),
    ],
)
def test_bad_options_are_refused_and_leave_nothing(network, options, cause):
    with pytest.raises(InputError, match=cause):
        flylock.simulate(network[0], **options)
    assert not any(Path().iterdir())


@pytest.mark.parametrize(("steps", "ids"), [(float, np.int64), (np.int64, np.uint64), (np.int32, np.int64)])
def test_the_hash_of_spikes_has_every_digit_of_an_id(steps, ids):
    found = spikes_sha256(np.array([7], steps), np.array([2**60 + 1], ids))
    assert found == hashlib.sha256(struct.pack("<qq", 7, 2**60 + 1)).hexdigest()


@pytest.mark.slow
def test_the_benchmark_times_trials_that_are_brian2s(network):
    cost = flylock.bench(
        network[0], ms=50, excite="type:A", silence="type:B", adapt=True, trials=5, repeats=1
    ).trials_cost
    assert (cost.status, cost.figures.get("same_trials")) == ("passed", 5), cost
