"""tests/gpu/run.py, rehearsed."""

import json
from pathlib import Path

import pytest
from gpu import run
from helpers import run_python

import flylock
from flylock import Status, Timing
from flylock.inputs import Inputs
from properties import suite
from properties.networks import write_network

# Stands in for a GPU image, which has none of these.
WITHOUT_EXTRAS = """
import runpy, sys
sys.modules.update(dict.fromkeys(["brian2", "nox", "securesystemslib", "cryptography"]))
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def test_without_a_gpu_it_says_so_and_gives_no_figure():
    process = run_python("-c", WITHOUT_EXTRAS, run.__file__, "--out", "out")
    record = json.loads(Path("out/results.json").read_text())
    assert (process.returncode, record["verdict"], record["device"]["gpu"]) == (3, "not run", None), process.stderr
    assert all("cannot use CUDA" in check["reason"] for check in record["checks"])
    assert [(target["measured"], target["met"]) for target in record["targets"]] == [(None, False)] * 4
    assert [path.name for path in Path("out").iterdir()] == ["results.json"]

    flylock.sign_report("out")
    assert "lockstep did not run" in flylock.verify_report("out", "out/signer.pub.pem").objections


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("def test_it(): pass", Status.PASSED),
        ("def test_it(): pass\ndef test_other(): assert False", Status.FAILED),
        ("import pytest\ndef test_it(): pass\ndef test_other(): pytest.skip()", Status.NOT_RUN),
        ("", Status.NOT_RUN),
    ],
)
def test_only_tests_that_ran_and_passed_count(tmp_path, body, status):
    (tmp_path / "test_it.py").write_text(body)
    assert run.Tests(tmp_path, [str(tmp_path), "-p", "no:cacheprovider"]).result().status == status


def test_a_target_is_met_only_by_its_own_row():
    def row(mode, flies, pace):
        figures = {"seconds_per_simulated_second": pace, "fly_seconds_per_second": flies / pace, "peak_gpu_bytes": 9e9}
        return Timing("fused", Status.PASSED, device="cuda", mode=mode, flies=flies, **figures)

    found = run.targets([row("eager", 1, 0.01), row("graphs", 1, 0.06), row("graphs", 8, 0.1), row("graphs", 32, 0.25)])
    assert [(each["measured"], each["met"]) for each in found] == [
        (0.06, False),
        (128, True),
        (None, False),
        (9, False),
    ]


@pytest.mark.full_size
def test_a_whole_run_on_the_imitation(imitation, tmp_path, monkeypatch):
    monkeypatch.setattr(suite.Effort, "examples", lambda _, name, subject: name == "agreement")
    monkeypatch.setattr("oracles.merged.hosted.STEPS_BETWEEN", 6)
    monkeypatch.setattr(run, "CHECKS", [name for name in run.CHECKS if name != "loop"])  # two neurons have no body
    files = write_network(tmp_path, [(1, "A", "", ""), (2, "DNp09", "", "")], [(1, 2, 9000)], [(0, "type:A", 15)])
    (tmp_path / "test_it.py").write_text("def test_it(): pass")
    results = run.Results(tmp_path / "results.json", windows=0)
    run.run(
        results,
        Inputs(*files, 6, False, device="cuda", host="tiny"),
        run.Tests(tmp_path, [str(tmp_path)]),
        batches=[1, 2],
        trial=run.Trial(run.Condition.of("2@2000", 2)),
    )
    record = json.loads(results.path.read_text())
    assert (record["verdict"], record["device"]["gpu"]["name"]) == ("passed", "imitation of a GPU"), record["checks"]
    assert {"merged", "text", "bridge", "merging_cost"} <= {check["name"] for check in record["checks"]}
    assert len(record["timings"]) == 9
    assert all(target["measured"] is not None for target in record["targets"])
    flylock.sign_report(tmp_path)
    assert flylock.verify_report(tmp_path, tmp_path / "signer.pub.pem", require="cuda")
    assert "imitation of a GPU" in (tmp_path / "report.html").read_text()
