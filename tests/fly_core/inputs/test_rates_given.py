"""Rates that come in a file, a Series or a sweep's cell are used and shown, or refused by name."""

import json
from pathlib import Path

import pandas as pd
import pytest
from input_helpers import FOLDER, rates_on_both_sides, write_five, written, written_workbook

import flylock
from fly_core.inputs.perturbations import Perturbation
from fly_core.inputs.sweeps import read_conditions
from flylock import InputError
from flylock.runs.counterexamples import read_counterexample, self_contained, trial_of
from reports.schema.results import CheckResult, Status

RATES = "id,Rate (Hz)\n1,20\n2,300\n"
NEURONS = pd.DataFrame({"root_id": [1, 2, 50, 100], "rate_khz": [0.1, 0.05, 0, 0], "x": [1, 2, 50, 100]})


@pytest.mark.parametrize(
    "name",
    [
        *("Rate (Hz)", "rate", "RATES", "rate_hz", "Hz", "freq", "Frequency [Hz]", "firing_rate", "firingRate"),
        *("r_poi", "f (Hz)", "stim rate in Hz", "rate (1/s)", "spikes per second", "RateHz", "rate (spikes/s)"),
    ],
)
def test_a_column_of_rates_by_any_plain_name(name):
    file = written("rates.csv", f"substrate,{name},id,std_hz\nx,20,1,7\ny,300,2,9\n")
    assert rates_on_both_sides(Perturbation.of(file)) == {1: 20, 2: 300}


@pytest.mark.parametrize(
    "text",
    [
        "id,rate (kHz)\n1,0.0205\n2,0.3\n",
        "id,freq_kHz\n2,0.3\n1,0.0205\n2,0.30\n",
        "Rates\nid;rate\n1;20,5\n2;300\n",
        "id,rate\n1,20.5 Hz\n2,0.3kHz\n",
    ],
)
def test_rates_in_other_units_and_spellings(text):
    assert rates_on_both_sides(Perturbation.of(written("rates.csv", text))) == {1: 20.5, 2: 300}


def test_a_neurons_other_columns_are_passed_over():
    file = written("ids.csv", "Root ID,Alternative Cell Type(s),length,end_x,frequent partner\n1,a,7,3,2\n")
    assert rates_on_both_sides(Perturbation.of(file)) == {1: 150}


def test_workbooks_and_parquet_files():
    pd.DataFrame({"id": [1, 2], "rate": [20.5, 300]}).to_parquet("rates.parquet")
    for file in ("rates.parquet", written_workbook("rates.xlsx", [["ID", "Rate (Hz)"], [1, 20.5], ["2", 300]])):
        assert rates_on_both_sides(Perturbation.of(file)) == {1: 20.5, 2: 300}
    assert rates_on_both_sides(Perturbation.of(written_workbook("bare.xlsx", [[1], [3]]))) == {1: 150, 3: 150}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,baseline_rate\n1,20\n", "column 'baseline_rate' would have no effect"),
        ("id,rate (mHz)\n1,20\n", r"column 'rate \(mHz\)' would have no effect"),
        ("id,r_poi2\n1,20\n", "column 'r_poi2' would have no effect"),
        ("id,rate,freq\n1,20,30\n", "both the columns 'rate' and 'freq'"),
        ("id,rate\n1,20\n2,\n", "row 3: rate is empty"),
        ("id,rate\n1,-5\n", "row 2: rate -5 is outside"),
        ("id;rate\n1;1.000\n", "ambiguous"),
        ("id,rate_hz\n1,2 kHz\n", "another unit"),
        ("id,rate\n1,20\n1,30\n", "row 3: neuron 1 has another rate"),
        ("id,meanrate\n1,20\n", "column 'meanrate' would have no effect"),
        ("id,0\n1,20\n", "column '0' would have no effect"),
        ("id,rate,unit\n1,0.2,kHz\n", "column 'unit' would have no effect"),
        ("# id,rate\n1,50\n", "names a column of rates, but is a comment"),
        ("# neuron,rate_hz\n1,50\n", "names a column of rates, but is a comment"),
        ("id,duration\n1,20\n", "column 'duration' would have no effect"),
        ("id,rate,start_ms\n1,20,5\n", "column 'start_ms' would have no effect"),
    ],
)
def test_what_is_not_plain_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        Perturbation.of(written("rates.csv", text))


@pytest.mark.parametrize("excite", ["rates.csv@150", {"rates.csv": 20}, "rates.csv@20..200"])
def test_a_second_rate_for_a_file_of_rates_is_refused(excite):
    written("rates.csv", RATES)
    with pytest.raises(InputError, match="rate"):
        Perturbation.of(excite)


def test_a_files_rates_must_agree_with_other_targets():
    with pytest.raises(InputError, match=r"neuron 2 is excited at 300 Hz by file:rates.csv, and at 150 Hz"):
        Perturbation.of([2, written("rates.csv", RATES)]).resolve(write_five())


def test_a_files_rates_are_in_the_record_and_read_back():
    write_five()
    result = flylock.verify(FOLDER, ms=30, excite=written("rates.csv", RATES), only="lockstep")
    words = result.inputs["condition"]["excite"]
    assert result.passed
    assert words == ["file:rates.csv@20..300"]
    assert Perturbation.of(words) == Perturbation.of("rates.csv")


def test_a_files_rates_survive_in_a_counterexample(open_case, tmp_path):
    write_five()
    case = open_case(FOLDER, excite=written("rates.csv", RATES))
    path = Path("saved.json")
    path.write_text(json.dumps(self_contained(case, CheckResult("lockstep", Status.FAILED, ""))))
    Path("rates.csv").unlink()
    assert rates_on_both_sides(trial_of(path, read_counterexample(path), tmp_path).perturbation) == {1: 20, 2: 300}


@pytest.mark.parametrize(
    "text", ["# columns: type, id\n1 # P9, root_id\n", "# id\n1\n", "# valid rates\n1\n", "[1]  # id, 2\n"]
)
def test_a_comment_is_no_header(text):
    assert rates_on_both_sides(Perturbation.of(written("ids.txt", text))) == {1: 150}


@pytest.mark.parametrize(
    "series",
    [
        pd.Series({1: 100, 2: 50}),
        pd.Series({2: 50.0, 1: 100.0}),
        pd.Series({"type:a": 100, "id:2": 50}),
        pd.Series({1: 100, 2: 50}, name="Rate (Hz)"),
        NEURONS.set_index("root_id").rate_khz[:2],
    ],
)
def test_a_series_of_rates(series):
    assert rates_on_both_sides(Perturbation.of(series)) == {1: 100, 2: 50}


@pytest.mark.parametrize(
    "series",
    [
        pd.Series([50, 100]),
        NEURONS[NEURONS.x > 2].root_id,
        NEURONS.set_index("x").root_id[2:],
        pd.Series({7: "type:d"}),
    ],
)
def test_a_column_of_ids_is_still_one(series):
    assert rates_on_both_sides(Perturbation.of(series)) == {50: 150, 100: 150}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"excite": NEURONS[NEURONS.x > 2].x}, "'x' could hold IDs or rates"),
        ({"excite": NEURONS.rate_khz}, "index it by ID"),
        ({"excite": pd.Series({1: "100", 2: "50"})}, "could hold IDs or rates"),
        ({"excite": pd.Series({1: 100, 2: 50}, name="drive per cell")}, "could hold IDs or rates"),
        ({"excite": pd.Series({1: True, 2: False})}, "must be a number of Hz"),
        ({"excite": pd.Series({1: 20, 2: None})}, "must be a number of Hz"),
        ({"silence": pd.Series({1: 100, 2: 50})}, "only IDs are wanted"),
    ],
)
def test_an_ambiguous_series_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Perturbation.of(**options)


def test_a_sweeps_labels_hide_no_rate():
    written("rates.csv", RATES)
    rows = [["excite", "silence"], ["type:a;type:b@20", 3], ["rates.csv"], ["type:a; 2"], ["1@5; 2@20"], ["", 3]]
    assert [row.name for row in read_conditions(written_workbook("sweep.xlsx", rows))] == [
        "type:a@150;type:b@20 without 3",
        "rates.csv@20..300",
        "type:a; 2",
        "1@5; 2@20",
        "without 3",
    ]


def test_a_sweeps_column_of_rates_is_refused():
    with pytest.raises(InputError, match="'rate_hz' would have no effect; write each rate after its target"):
        read_conditions(written("sweep.csv", "excite,rate_hz\n1,20\n"))


def test_ids_with_comments_verify(shared):
    cases = shared / "cases"
    assert flylock.verify(cases / "trio", ms=50, excite=cases / "commented-ids.txt", only="lockstep").passed
