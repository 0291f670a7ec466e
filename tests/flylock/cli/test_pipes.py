"""A reader that leaves early changes neither the status nor the files."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import flylock

# Runs the command with a verdict forced on it.
FAILING = """
from flylock import cli
from oracles import checks
from oracles.check import Check
from reports.schema.results import CheckResult, Status
checks.load_checks()["lockstep"] = Check("lockstep", lambda case: CheckResult("lockstep", Status.FAILED, "planted"))
cli.main()
"""


def into_a_closed_pipe(closed, *arguments, program=("-m", "flylock")):
    """The streams named in `closed` go to a pipe whose reader has gone. The others are captured."""
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | dict.fromkeys(closed, writer)
    try:
        return subprocess.run([sys.executable, *program, *map(str, arguments)], text=True, check=False, **streams)
    finally:
        os.close(writer)


def verifying(network):
    inputs = "--connectome", network[0], "--stimulus", network[1]
    return "verify", *inputs, "--ms", 20, "--only", "lockstep", "--out", "out"


@pytest.mark.parametrize("closed", [["stdout"], ["stdout", "stderr"]])
def test_a_pass_stays_a_pass_and_its_report_is_written(network, closed):
    process = into_a_closed_pipe(closed, *verifying(network))
    assert process.returncode == 0, process.stderr
    assert "Error" not in (process.stderr or "")
    assert Path("out/report.dsse.json").is_file()


def test_a_failure_stays_a_failure_and_its_report_is_written(network):
    process = into_a_closed_pipe(["stdout", "stderr"], *verifying(network), program=("-c", FAILING))
    assert process.returncode == 1
    assert "planted" in Path("out/results.json").read_text()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["--help"], 0), (["--version"], 0), (["verify", "--no-such-option"], 2), (["verify", "--connectome", "no"], 2)],
)
def test_help_and_errors_keep_their_status(arguments, status):
    assert into_a_closed_pipe(["stdout", "stderr"], *arguments).returncode == status


@pytest.mark.parametrize("error", [EOFError(), BrokenPipeError(32, "Broken pipe")])
def test_another_pipe_or_file_that_ends_early_is_not_a_failed_check(flylock_, monkeypatch, error):
    def fetch(*_, **__):
        raise error

    monkeypatch.setattr(flylock, "fetch", fetch)
    status, text = flylock_("fetch", "malecns")
    assert status == 3
    assert type(error).__name__ in text
