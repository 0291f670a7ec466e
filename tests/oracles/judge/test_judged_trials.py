"""The judge takes every trial of a table, and excited neurons' spikes as given where the kicks are not known."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import STORED

import flylock
from flylock import InputError
from flylock.runs import evidence
from flylock.viewer.divergence import Divergence
from flylock.viewer.files import SCENE
from properties.networks import write_network, write_table
from references.neurons.experiment import read_experiment
from references.neurons.float64 import Float64
from reports.render.text import in_ranges

MS, SEED, TRIALS = 30, 5, 4
EXCITE = {1: 400}
KICK_SOURCES = ["unknown", "seed", "table"]


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    """Neuron 1 drives 2, which drives 3. Neuron 4 stands alone."""
    neurons = [(id, "", "", "ACh") for id in (1, 2, 3, 4)]
    return write_network(tmp_path_factory.mktemp("chain"), neurons, [(1, 2, 200), (2, 3, 300)], [])[0]


@pytest.fixture(scope="module")
def run(chain, tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "out"
    return flylock.simulate(chain, ms=MS, excite=EXCITE, trials=TRIALS, seed=SEED, engine="stock", out=out).folder


@pytest.fixture
def spikes(run):
    return pd.read_parquet(run / "spikes.parquet")


@pytest.fixture
def judge(chain, run):
    def judge_(table, source="unknown", **options):
        table.to_parquet("theirs.parquet")
        kicks = {"unknown": {}, "seed": {"seed": SEED}, "table": {"kicks": run / "kicks.parquet"}}[source]
        return flylock.judge("theirs.parquet", chain, **{"ms": MS, "excite": EXCITE} | kicks | options)

    return judge_


@pytest.fixture
def titles(monkeypatch):
    """Each plot's title, by its file's name."""
    found = {}
    monkeypatch.setattr(evidence, "plot_run", lambda path, *rest: found.update({path.name: rest[-1]}))
    monkeypatch.setattr(evidence, "plot_failure", lambda path, *rest: found.update({path.name: rest[-1]}))
    return found


def results(result):
    return json.loads((result.folder / "results.json").read_text())


def table_of(*rows):
    return pd.DataFrame(rows, columns=["step", "id"])


def last_spike(spikes, trial, id):
    return spikes[(spikes.trial == trial) & (spikes.id == id)].iloc[-1]


def failure_in_the_viewer(folder):
    return json.loads(Divergence(folder, None, None, None).files[SCENE]())["failure"]


def test_shius_table_passes_whole_and_the_given_spikes_are_counted_apart(chain, run, spikes, titles):
    result = flylock.judge(run / "shiu.parquet", chain, ms=MS, excite=EXCITE)
    given = int((spikes.id == 1).sum())
    check, record = result["judge"], results(result)
    assert result.passed
    assert check.figures["given_spikes"] == given
    assert check.figures["judged_spikes"] == len(spikes) - given
    assert check.figures["steps"] == TRIALS * MS * 10
    assert f"Taken as given, since the kicks are not known: {given} spikes of 1 excited neuron" in check.summary
    assert record["spikes"]["trials"] == TRIALS
    assert record["inputs"]["spike_table"]["trials"] == [0, 1, 2, 3]
    assert record["run"]["seeds"] == {}
    assert pd.read_parquet(result.folder / "spikes.parquet").equals(spikes)
    assert "in trial 0, one of 4 trials\nThe spikes of 1 excited neuron are taken as given" in titles["run.png"]
    for page in ("report.html", "summary.md"):
        assert "taken as given" in (result.folder / page).read_text()


@pytest.mark.parametrize("source", ["seed", "table"])
def test_with_known_kicks_every_spike_of_every_trial_is_judged(judge, spikes, source):
    check = judge(spikes, source)["judge"]
    assert check.status == "passed"
    assert check.figures["judged_spikes"] == len(spikes)
    assert "given" not in check.summary


def test_seed_0_is_a_seed(judge, spikes):
    result = judge(spikes, seed=0)
    assert result.exit_status == 1
    assert "--seed 0" in result.run["line"]


@pytest.mark.parametrize("source", KICK_SOURCES)
def test_a_spike_dropped_in_a_late_trial_is_found_and_the_viewer_opens_there(judge, spikes, source, titles):
    dropped = last_spike(spikes, 3, id=3)
    result = judge(spikes.drop(dropped.name), source)
    check = result["judge"]
    assert check.status == "failed"
    assert check.summary.startswith(f"in trial 3, at step {dropped.step} ")
    assert [row["wrong_at_step"] for row in check.figures["trials"]] == [None, None, None, dropped.step]
    assert "in trial 3" in titles["run.png"]
    assert "in trial 3" in titles["failure-judge.png"]
    divergence = Divergence(result.folder, None, None, None)
    membrane = json.loads(divergence.answer("membrane-2.json"))
    saved = check.failure.traces["float64, following the table"].values[-1]
    assert membrane["values"][membrane["steps"].index(dropped.step)] == pytest.approx(saved)


@pytest.mark.parametrize("source", KICK_SOURCES)
def test_the_judge_and_the_viewer_keep_to_a_protocol_and_skipped_ids(judge, spikes, source):
    result = judge(spikes, source, excite={1: 400, 777: 400}, skip_absent=True, min_synapses=250)
    membrane = json.loads(Divergence(result.folder, None, None, None).answer("membrane-1.json"))
    assert result["judge"].failure.neuron.id == "2"  # which has lost its only input
    assert result.inputs["skipped_ids"] == ["777"]
    assert set(membrane["values"][: membrane["steps"].index(result["judge"].failure.step)]) == {0}


@pytest.mark.parametrize("source", KICK_SOURCES)
def test_a_file_of_rates_serves_the_judge_and_the_viewer(judge, spikes, source):
    rates = write_table(Path("rates.csv"), ("id", "rate_hz"), [(1, 400), (4, 0)])
    assert judge(spikes, source, excite=rates)
    result = judge(pd.concat([spikes, table_of((50, 4)).assign(trial=1)]), source, excite=rates)
    assert failure_in_the_viewer(result.folder)["step"] == 50


def test_every_wrong_trial_is_named_and_the_first_is_shown(judge, spikes):
    check = judge(spikes.drop([last_spike(spikes, trial, id=3).name for trial in (1, 3)]))["judge"]
    assert check.figures["failed_trial"] == 1
    assert "Wrong trials: 2 of 4 (1, 3)" in check.summary


def test_the_viewer_refuses_a_trial_that_was_changed_since(judge, spikes):
    result = judge(spikes.drop(last_spike(spikes, 3, id=3).name))
    spikes.to_parquet(result.folder / "spikes.parquet")
    with pytest.raises(InputError, match="not the spikes"):
        failure_in_the_viewer(result.folder)


@pytest.mark.parametrize("name", ["drawn", "kicked"])
def test_the_viewer_opens_a_rejection_by_0_4_0(name):
    shutil.copytree(STORED / "judge-v1", ".", dirs_exist_ok=True)
    shutil.copytree(STORED / "pair", "pair")
    step = json.loads(Path(name, "results.json").read_text())["checks"][0]["failure"]["step"]
    failure = failure_in_the_viewer(name)
    assert failure["step"] == step
    assert failure["has_spikes"]


@pytest.mark.parametrize("source", KICK_SOURCES)
def test_one_trial_is_chosen_by_its_number_or_by_being_the_only_one(judge, spikes, source):
    broken = spikes.drop(last_spike(spikes, 3, id=3).name)
    for result in (judge(broken, source, trial=2), judge(spikes[spikes.trial == 2], source)):
        assert result.passed
        assert "of trial 2" in result["judge"].summary
        assert result.inputs["spike_table"]["trial"] == 2
        assert "trials" not in results(result)["spikes"]
    assert failure_in_the_viewer(judge(broken, source, trial=3).folder)["summary"].startswith("in trial 3")


def test_spikes_without_trials_must_say_whose_kicks_they_had(judge, spikes):
    third = spikes[spikes.trial == 2].drop(columns="trial")
    with pytest.raises(InputError, match="choose one with --trial"):
        judge(third, "table")
    assert judge(third, "table", trial=2)
    assert judge(third, "seed", trial=2)


def test_a_trial_that_has_kicks_and_no_spike_is_rejected(judge, spikes):
    check = judge(spikes[spikes.trial != 3], "table")["judge"]
    assert check.figures["failed_trial"] == 3
    assert "no spike at all" in check.summary


def test_a_gap_in_the_trials_is_stated(judge, spikes):
    assert "only these were judged: 0 to 1, 3" in judge(spikes[spikes.trial != 2])["judge"].summary


def test_a_long_list_of_trials_is_cut_short():
    assert in_ranges([*range(0, 20, 2), 30, 31, 40]) == "0, 2, 4, 6, 8, 10, 12, 14, 16, 18 and 3 more"


def test_a_table_of_given_spikes_alone_has_no_verdict(judge):
    result = judge(table_of((10, 4), (50, 4)).assign(trial=[0, 1]), excite=4)
    assert result.exit_status == 3
    assert "no spike to judge" in result["judge"].summary


def test_a_table_that_lacks_the_given_spikes_effects_is_rejected(judge, spikes):
    assert judge(spikes[spikes.id == 1]).exit_status == 1


def test_a_trial_with_only_given_spikes_is_named_in_a_pass(judge, spikes):
    check = judge(pd.concat([spikes, table_of((299, 1)).assign(trial=4)]))["judge"]
    assert check.status == "passed"
    assert "Trials with only silences to judge: 4" in check.summary


def test_a_given_spike_that_is_dropped_or_added_is_found_by_its_effect(judge, spikes):
    assert judge(spikes.drop(spikes[spikes.id == 1].index[0]))["judge"].failure.neuron.id == "2"
    assert judge(table_of((10, 1)))["judge"].failure.neuron.id == "2"


@pytest.mark.parametrize(
    ("steps", "wrong_step", "words"),
    [
        ([0], 0, "no kicks can have brought it to the threshold since the start"),
        ([7, 8], 8, "no kicks can have brought it to the threshold since its spike at step 7"),
        ([7, 7], 7, "is in the table twice"),
        ([300], 300, "after the last step"),
    ],
)
def test_a_given_spike_must_be_possible(judge, spikes, steps, wrong_step, words):
    impossible = table_of(*((step, 4) for step in steps)).assign(trial=0)
    check = judge(pd.concat([spikes, impossible]), excite=[1, 4])["judge"]
    assert check.failure.step == wrong_step
    assert words in check.summary


def test_a_given_spike_is_possible_at_step_1_and_in_every_other_step(judge, spikes):
    assert judge(pd.concat([spikes, table_of((1, 4), (3, 4), (5, 4)).assign(trial=0)]), excite=[1, 4])


def test_an_excited_neuron_may_not_be_silent_above_its_threshold(judge, spikes):
    failure = judge(spikes[spikes.id != 2], excite=[1, 2])["judge"].failure
    assert failure.neuron.id == "2"
    assert failure.step == spikes[spikes.id == 2].step.iloc[0]


def test_a_neuron_at_0_hz_gets_no_kick_so_its_spikes_are_judged(judge, spikes):
    result = judge(pd.concat([spikes, table_of((50, 4)).assign(trial=0)]), excite={1: 400, 4: 0})
    assert result["judge"].failure.neuron.id == "4"
    assert failure_in_the_viewer(result.folder)["step"] == 50


def test_an_inhibited_neuron_that_needs_several_kicks_passes(tmp_path):
    neurons = [(1, "", "", "GABA"), (2, "", "", "ACh")]
    files = write_network(tmp_path, neurons, [(1, 2, 4000)], [(0, "id:1", 15)])
    experiment = read_experiment(*files, False)
    experiment.network.excited = [1]
    experiment.kicks = {step: [1] for step in range(150, 155)}
    steps, neurons, _ = Float64(experiment).run(200)
    assert steps[neurons == 1][0] > 151  # the first kick was not enough
    table = write_table(Path("theirs.csv"), ("step", "id"), zip(steps, neurons + 1, strict=True))
    assert flylock.judge(table, *files, ms=20, excite=2)


def test_a_mistake_is_diagnosed_without_the_kicks(judge, spikes):
    first = spikes[spikes.trial == 0]
    late = first.assign(step=first.step + first.id - 1)  # each synapse takes a step more
    assert "a delay of 19 steps" in judge(late[late.step < 300])["judge"].summary


def real_run(shared, name):
    return {"connectome": shared / "connectomes" / name, "excite": shared / "stimuli" / f"{name}.txt"}


@pytest.mark.parametrize(("name", "count"), [("flywire-p9", 39_229), ("flywire-p9-mdn", 63_120)])
def test_another_labs_brian2_trials_pass_in_one_call(shared, name, count):
    table = shared / "expected" / f"{name}.parquet"
    excited = np.loadtxt(shared / "stimuli" / f"{name}.txt", np.int64)
    check = flylock.judge(table, **real_run(shared, name))["judge"]
    assert check.status == "passed"
    assert check.figures["steps"] == 30 * 10_000
    assert check.figures["spikes"] == count
    assert check.figures["given_spikes"] == pd.read_parquet(table).flywire_id.isin(excited).sum()
    assert check.figures["against_float64"] == 0


@pytest.mark.parametrize("name", ["flywire-p9", "flywire-p9-mdn"])
def test_they_are_rejected_with_one_spike_dropped_in_a_late_trial(shared, name):
    table = pd.read_parquet(shared / "expected" / f"{name}.parquet")
    excited = np.loadtxt(shared / "stimuli" / f"{name}.txt", np.int64)
    dropped = table[(table.trial == 28) & ~table.flywire_id.isin(excited)].index[20]
    table.drop(dropped).to_parquet("dropped.parquet")
    check = flylock.judge("dropped.parquet", **real_run(shared, name))["judge"]
    assert check.status == "failed"
    assert check.summary.startswith("in trial 28, ")
    assert check.failure.neuron.id == str(table.flywire_id[dropped])
    assert "Wrong trials: 1 of 30" in check.summary


@pytest.mark.parametrize("has_kicks", [True, False])
def test_a_port_with_six_faults_is_rejected(shared, has_kicks):
    tables = shared / "cases" / "spikes"
    kicks = tables / "six-faults-kicks.csv" if has_kicks else None
    assert (
        flylock.judge(tables / "six-faults.csv", ms=300, kicks=kicks, **real_run(shared, "flywire-p9")).exit_status == 1
    )


def test_a_table_that_lost_all_trials_but_one_is_a_partial_run_beside_their_kicks(judge, spikes):
    first = spikes[spikes.trial == 0]
    result = judge(first, "table")
    assert result["judge"].summary.endswith("were not judged: 1 to 3")
    assert not flylock.verify_report(result.folder, result.folder / "signer.pub.pem")
    assert not judge(first, "table", trial=0).partial


def test_the_kicks_may_number_their_trials_in_the_same_column(judge, spikes, run):
    pd.read_parquet(run / "kicks.parquet").rename(columns={"trial": "run"}).to_parquet("kicks.parquet")
    for kicks in ("kicks.parquet", run / "kicks.parquet"):
        assert judge(spikes.rename(columns={"trial": "run"}), kicks=kicks, trial_column="run").passed


def test_a_spike_that_is_lost_at_the_very_end_is_not_blamed_on_a_shift(judge, spikes):
    first = spikes[spikes.trial == 0]
    lost = first[first.id == 3].step.max()
    result = judge(first[(first.step <= lost) & ((first.step < lost) | (first.id != 3))], ms=(lost + 1) / 10)
    assert result["judge"].failure.step == lost
    assert "times" not in [each["kind"] for mistakes in result["judge"].figures["explanations"] for each in mistakes]
