"""The judge reads other simulators' tables as they are written, and refuses what it would have to guess."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from helpers import spike_rows

import flylock
from flylock import InputError
from properties.networks import write_network, write_table

MS = 20
NEST_TOP = "# NEST version: 3.10.0\n# RecordingBackendASCII version: 2\n"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    neurons = [(1, "", "", "ACh"), (2, "", "", "ACh")]
    return write_network(tmp_path_factory.mktemp("pair"), neurons, [(1, 2, 150)], [(0, "id:1", 15)])


@pytest.fixture(scope="module")
def right(pair, tmp_path_factory):
    return spike_rows(flylock.simulate(*pair, ms=MS, out=tmp_path_factory.mktemp("run") / "out").spike_table())


def written(name, header, line, spikes):
    Path(name).write_text(header + "\n" + "".join(line(*spike) + "\n" for spike in spikes))
    return name


def nest_line(step, id):
    return f"{id}\t{(step + 1) / 10:.3f}"


def judged_rows(result):
    return spike_rows(pq.read_table(result.folder / "spikes.parquet"))


@pytest.mark.parametrize(
    ("header", "line", "options"),
    [
        (NEST_TOP + "sender\ttime_ms", nest_line, {}),
        (NEST_TOP + "sender\ttime_ms", nest_line, {"id_column": "sender", "time_column": "time_ms"}),
        (NEST_TOP + "sender\ttime_step\ttime_offset", lambda step, id: f"{id}\t{step + 1}\t0.000", {}),
        ("senders,times", lambda step, id: f"{id},{(step + 1) / 10}", {}),
        ("senders,times", lambda step, id: f"{id},{step + 1}", {"time_unit": "step"}),
        ("sender,time_ms", lambda step, id: f"{id},{step / 10}", {"time_offset_ms": 0}),
        ("timestamps population node_ids", lambda step, id: f"{step / 10} fly {id}", {}),
        ("timestamps node_ids", lambda step, id: f"{(step + 1) / 10} {id}", {"time_offset_ms": -0.1}),
        ("t,time_ms,id", lambda step, id: f"{step / 10},{step / 10},{id}", {}),
        ("t,time_ms,id", lambda step, id: f"{step / 10_000},{step / 10},{id}", {}),
        ("t,time_ms,id", lambda step, id: f"wall clock,{step / 10},{id}", {"time_column": "time_ms"}),
        ("t,id", lambda step, id: f"{step / 10},{id}", {"time_unit": "ms"}),
        ("neuron,time_step", lambda step, id: f"{id},{step}", {"id_column": "neuron"}),
        ("neuron,times", lambda step, id: f"{id},{step / 10}", {"id_column": "neuron"}),
        ("step,id,time_step,sender", lambda step, id: f"{step},{id},0.1,x", {}),
        ("step,id", lambda step, id: f"{step + 1001},{id}", {"time_offset_ms": -100.1}),
        (
            "When (s);Cell No;Run;id",
            lambda step, id: f"{step / 10_000};{id};3;99".replace(".", ","),
            {"time_column": "When (s)", "time_unit": "s", "id_column": "cell no", "trial_column": "Run"},
        ),
    ],
)
def test_each_form_gives_the_same_spikes(pair, right, header, line, options):
    result = flylock.judge(written("table.txt", header, line, right), *pair, ms=MS, **options)
    assert result.passed
    assert judged_rows(result) == right


def test_nests_times_are_not_read_as_the_starts_of_steps(pair, right):
    table = written("early.dat", NEST_TOP + "sender\ttime_ms", lambda step, id: nest_line(step - 1, id), right)
    assert "a step early" in flylock.judge(table, *pair, ms=MS)["judge"].summary


def test_nests_files_of_each_thread_are_one_run(pair, right):
    by_thread = [[spike for spike in right if spike[1] == id] for id in (1, 2, None)]
    files = [
        written(f"spikes-4-{thread}.dat", NEST_TOP + "sender\ttime_ms", nest_line, spikes)
        for thread, spikes in enumerate(by_thread)
    ]
    result = flylock.judge(files, *pair, ms=MS)
    table = json.loads((result.folder / "results.json").read_text())["inputs"]["spike_table"]
    assert result.passed
    assert [each["name"] for each in (table, *table["further_files"])] == files
    assert "moved by -0.1 ms" in (result.folder / "report.html").read_text()
    assert flylock.judge(files[0], *pair, ms=MS).exit_status == 1
    with pytest.raises(InputError, match="not files of one run"):
        flylock.judge([*files, write_table(Path("plain.csv"), ("step", "id"), [])], *pair, ms=MS)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("timestamps population node_ids\n3.3 fly 1\n3.4 input 1", {}, "several populations, such as 'fly' and 'inp"),
        ("step,id,exp_name\n1,1,a\n2,1,b", {}, "several experiments, such as 'a' and 'b'"),
        ("sender\ttime_ms\n1\t3.372", {}, "row 2: time_ms 3.372, with an offset of -0.1 ms, is not a multiple"),
        ("sender\ttime_step\ttime_offset\n1\t34\t0.028", {}, "row 2: time_offset 0.028 puts the spike between"),
        ("sender,step\n1,34", {}, "no known form of table has sender beside step"),
        ("t,time_ms,id\n3.3,3.3,1\n8.9,8.8,1", {}, "row 3: time_ms and t disagree"),
        ("t,time_ms,id\n3.3,3.3,1", {"time_unit": "ms"}, "name the one in ms with --time-column"),
        ("t,id\n3.3,1", {}, "t is in seconds, unless --time-unit"),
        ("step,id\n33,1", {"time_offset_ms": -5}, "row 2: step 33, with an offset of -5 ms, is before the start"),
        ("step,id\n33,1", {"time_offset_ms": 0.03}, "not a multiple"),
        ("step,id\n33,1", {"time_offset_ms": float("nan")}, "offset must be a number"),
        ("step,id\n33,1", {"time_unit": "us"}, "must be one of s, ms, step"),
        ("step,id\n33,1", {"trial_column": "run"}, "no column named 'run'"),
        ("step,id\n33,1", {"id_column": "cell"}, "no column named 'cell'"),
        ("step,id\n33,1", {"id_column": "step", "time_column": "step"}, "a column each"),
        ("when,id\n33,1", {"time_column": "when"}, "give the unit of the column 'when'"),
        ("step,id,trial\n33,1,0\n88,1,", {}, "row 3: trial is empty"),
        ("step,id,trial\n33,1,-1", {}, "row 2: trial -1 is negative"),
    ],
)
def test_a_table_that_would_need_a_guess_is_refused(pair, text, options, cause):
    Path("table.csv").write_text(text + "\n")
    with pytest.raises(InputError, match=cause):
        flylock.judge("table.csv", *pair, ms=MS, **options)


def test_nest_2s_file_is_told_which_header_it_needs(pair):
    Path("spikes-4-0.gdf").write_text("1\t3.400\t\n")
    with pytest.raises(InputError, match="NEST 2 wrote no header"):
        flylock.judge("spikes-4-0.gdf", *pair, ms=MS)


def test_the_command_takes_the_options_and_records_them(flylock_, network):
    spikes = spike_rows(flylock.simulate(*network, ms=20).spike_table())
    write_table(Path("table.csv"), ("when", "cell", "run"), [(step / 10 + 5, id, 7) for step, id in spikes])
    options = "--id-column cell --time-column when --trial-column run --time-unit ms --time-offset-ms -5"
    status, printed = flylock_("judge", "table.csv", *options.split(), "--out", "run")
    assert status == 0
    assert "trial 7" in printed
    assert options in json.loads(Path("run/results.json").read_text())["run"]["line"]


def judge_case(shared, name):
    cases = shared / "cases"
    return flylock.judge(cases / "spikes" / name, cases / "trio", cases / "drive.csv", ms=200)


def test_the_sample_tables_are_the_same_62_spikes(shared):
    checks = [judge_case(shared, name)["judge"] for name in ("nest.dat", "sonata.csv", "two-times.csv")]
    assert [check.status for check in checks] == ["passed"] * 3
    assert {check.figures["spikes"] for check in checks} == {62}
    assert len({check.figures["spikes_sha256"] for check in checks}) == 1


@pytest.mark.parametrize("name", ["late-by-two.csv", "delay-16.csv"])
def test_the_mistaken_sample_tables_are_rejected(shared, name):
    assert judge_case(shared, name).exit_status == 1
