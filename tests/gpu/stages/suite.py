"""The tests that take the `gpu` fixture. Each one's outcome is logged and sent as soon as it is known."""

import os
from pathlib import Path

import pytest

from fly_core.support.devices import usable_cores
from reports.schema.entries import Figures
from reports.schema.results import CheckResult, Status

from gpu.stages.messages import SoFar

NAME = "tests"
GPU_TESTS = (str(Path(__file__).resolve().parents[1]), "-m", "gpu")
MOST_PROCESSES = 8


class SuiteFigures(Figures):
    tests: int
    passed: int
    failed: list[str]
    skipped: list[str]
    running: list[str]


def run_gpu_tests(send, say, *, real_gpu, selection=GPU_TESTS):
    os.environ.pop("PYTEST_ADDOPTS", None)  # which could leave tests out
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # a GPU machine has others than ours
    if real_gpu:
        os.environ["FLYLOCK_REQUIRE_GPU"] = "1"  # so that no test can fall back on the imitation
    processes = min(MOST_PROCESSES, max(2, usable_cores() // 2))
    options = ["-o", "addopts=", "-p", "no:terminal", "-p", "no:cacheprovider", "-p", "xdist.plugin"]
    tally = Tally(send, say)
    status = pytest.main([*options, "-n", str(processes), "--dist", "worksteal", *selection], plugins=[tally])
    return tally.result(status)


class Tally:
    """A plugin for pytest, whose own report of a failure would come only at the end of the run."""

    def __init__(self, send, say):
        self._send, self._say = send, say
        self._collected = 0
        self._running = set()
        self._outcomes = {"passed": set(), "failed": set(), "skipped": set()}

    def pytest_xdist_node_collection_finished(self, node, ids):
        self._collected = len(ids)

    def pytest_collectreport(self, report):
        self._note(report)

    def pytest_runtest_logstart(self, nodeid):
        self._running.add(nodeid)
        self._say(f"{nodeid} started")

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self._running.discard(report.nodeid)
            self._note(report)

    def pytest_internalerror(self, excrepr):
        self._say(excrepr)

    def _note(self, report):
        self._outcomes[report.outcome].add(report.nodeid)
        self._say(f"{report.nodeid} {report.outcome}\n{report.longreprtext}".rstrip())
        self._send(SoFar(self.result(None)))

    def result(self, exit_status):
        """`exit_status` is pytest's, or None while it runs."""
        failed, skipped = sorted(self._outcomes["failed"]), sorted(self._outcomes["skipped"])
        passed = len(self._outcomes["passed"] - {*failed})
        summary = (
            f"of {self._collected} GPU tests, {passed} passed, {len(failed)} failed and {len(skipped)} were skipped"
        )
        if failed:
            status = Status.FAILED
        elif exit_status == pytest.ExitCode.OK and passed == self._collected > 0 and not skipped:
            status = Status.PASSED
        else:
            status = Status.NOT_RUN
        figures = SuiteFigures(
            tests=self._collected, passed=passed, failed=failed, skipped=skipped, running=sorted(self._running)
        )
        return CheckResult(NAME, status, summary, figures)
