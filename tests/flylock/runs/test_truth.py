"""A result is true only if it passed, and a false one is never taken for a missing one."""

import dataclasses
import json
from pathlib import Path

import pytest
from helpers import replace_check

import flylock
from flylock import CheckResult, Status
from flylock.benchmark import closed_loop, hosted
from oracles.neurons import determinism, lockstep
from properties.mutants.mutation_run import MutantResult
from reports.schema.results import TrueIfPassed

FAILURE = CheckResult("planted", Status.FAILED, "planted")


def verification(status):
    return flylock.Verification([CheckResult("lockstep", status, "")], ("lockstep",), {}, {})


CARRIERS = {
    "status": lambda status: status,
    "verdict": lambda status: verification(status).verdict,
    "check": lambda status: verification(status)["lockstep"],
    "verification": verification,
    "timing": lambda status: flylock.Timing("fused", status),
    "benchmark": lambda status: flylock.Benchmark(**vars(verification(status))),
}


@pytest.mark.parametrize("carrier", CARRIERS)
@pytest.mark.parametrize(("status", "truth"), [(Status.PASSED, True), (Status.FAILED, False), (Status.NOT_RUN, False)])
def test_a_result_is_true_only_if_it_passed(carrier, status, truth):
    assert bool(CARRIERS[carrier](status)) is truth


@pytest.mark.parametrize(
    ("interrupted", "failure", "truth"), [(False, None, True), (True, None, False), (False, "step 3", False)]
)
def test_a_recording_is_true_only_if_it_ended_without_a_failure(interrupted, failure, truth):
    assert bool(flylock.Recorded(Path(), 20, interrupted, failure)) is truth


def test_every_public_class_with_a_verdict_is_true_only_if_it_passed():
    verdicts = {"status", "verdict", "passed", "exit_status", "failure", "objections"}
    everything = [getattr(flylock, name) for name in flylock.__all__]
    public = [each for each in everything if dataclasses.is_dataclass(each) and isinstance(each, type)]
    carriers = [each for each in public if verdicts & {*dir(each), *each.__dataclass_fields__}]
    assert flylock.Viewer in carriers
    assert [each for each in carriers if not issubclass(each, TrueIfPassed)] == []


@pytest.mark.parametrize("check", [determinism, lockstep])
def test_a_check_fails_when_two_runs_differ(open_case, network, monkeypatch, check):
    monkeypatch.setattr(check, "compare_runs", lambda *_: FAILURE)
    assert check.check(open_case(*network, ms=10)).summary == "planted"


def test_nothing_is_timed_after_a_failed_check():
    checks = dict.fromkeys([*closed_loop.NEEDED_CHECKS, *hosted.NEEDED_CHECKS], FAILURE)
    assert closed_loop.loop_cost(None, checks, 1).status == Status.FAILED
    assert hosted.merging_cost(None, checks, 1).status == Status.FAILED


def test_a_benchmark_keeps_what_did_not_pass(network, monkeypatch):
    replace_check(monkeypatch, "lockstep", lambda case: dataclasses.replace(FAILURE, name="lockstep"))
    monkeypatch.setattr(hosted, "NEEDED_CHECKS", ("lockstep",))
    result = flylock.bench(*network, ms=10, engines="fused", host="tiny", out="run")
    assert not result
    assert result.timings[0].reason == "not timed: lockstep failed"
    assert result[hosted.NAME].status == Status.FAILED
    assert json.loads(Path("run/bench.json").read_text())["merging_cost"]["status"] == "failed"


def test_a_harmless_change_that_fails_a_check_fails_its_trial():
    trial = MutantResult("area", "name", harmless=True)
    trial.note("wiring", CheckResult("wiring", Status.PASSED, ""))
    trial.note("lockstep", FAILURE)
    trial.conclude()
    assert trial.status == Status.FAILED
