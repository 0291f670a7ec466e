"""The checks catch every planted fault, and `mutate` says so only if they do."""

import csv
import json
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from helpers import replace_check

import flylock
from fly_core import dynamics
from properties.mutants import mutation_run
from properties.mutants.planting import (
    AREAS,
    Mutant,
    NeverCalledError,
    argument_of,
    constant,
    in_the_kernel,
    replaced,
    result_of,
)
from reports.schema.results import CheckResult, Status


def test_every_fault_is_caught_and_every_harmless_change_passes(flylock_):
    status, text = flylock_("mutate", "--out", "out")
    assert status == 0, text
    mutants = json.loads(Path("out/results.json").read_text())["mutants"]
    faults, harmless = ([each for each in mutants if each["harmless"] == kind] for kind in (False, True))
    assert (len({each["name"] for each in faults}) >= 40, len(harmless) >= 5) == (True, True)
    assert {each["area"] for each in mutants} == set(AREAS) - {"cuda"}
    catchers = [[name for name, status in each["checks"].items() if status == "failed"] for each in faults]
    assert all(catchers)
    assert {names[0] for names in catchers if len(names) == 1} == set(flylock.CHECK_NAMES) - {"cuda"}
    aims = {each.name: each.aimed_at for each in mutation_run.MUTANTS if each.aimed_at}
    assert [each["name"] for each in faults if each["checks"].get(aims.get(each["name"]), "failed") != "failed"] == []
    assert len(list(csv.DictReader(Path("out/mutants.csv").read_text().splitlines()))) == len(mutants)
    assert "gpu_faults did not run" in text


@pytest.mark.parametrize("area", AREAS)
def test_every_mutant_can_be_planted(area):
    """A quick sign that a move or a rewrite has left a mutant's name or quote behind."""
    mutants = [each for each in mutation_run.MUTANTS if each.area == area]
    assert mutants
    for mutant in mutants:
        with suppress(NeverCalledError), mutant.plant():
            pass


@pytest.mark.slow
def test_the_harmless_changes_pass_the_slow_checks_too():
    result = flylock.mutate(["inputs", "three threads"], every_check=True)
    assert result.passed
    assert {(each["checks"]["brian2"], each["checks"]["checkpoint"]) for each in result.details["mutants"]} == {
        ("passed", "passed")
    }


@pytest.fixture
def only_lockstep(monkeypatch):
    monkeypatch.setattr(mutation_run, "QUICK_CHECKS", ("lockstep",))
    monkeypatch.setattr(mutation_run, "SLOW_CHECKS", ())


def crash(case):
    if dynamics.SYNAPSE_MV != 0.275:
        raise ZeroDivisionError
    return CheckResult("lockstep", Status.PASSED, "")


STRONG = constant("fly_core.dynamics.SYNAPSE_MV", 0.3)
UNREACHED = result_of("fly_core.world.body.body:move", abs)


@contextmanager
def strong_and_unreached():
    with STRONG(), UNREACHED():
        yield


@pytest.mark.parametrize(
    ("mutant", "check", "status", "problem"),
    [
        (Mutant("compiler", "it", STRONG), None, 0, None),
        (Mutant("compiler", "it"), None, 1, "no check failed"),
        (Mutant("compiler", "it", STRONG), crash, 1, "no check failed"),
        (Mutant("engines", "it", in_the_kernel("absent", "")), None, 3, "0 times"),
        (Mutant("compiler", "it", replaced("fly_core.compiler.leaks:absent", abs)), None, 3, "is not there"),
        (Mutant("compiler", "it", argument_of("fly_core.compiler.leaks:rate", "absent", abs)), None, 3, "no parameter"),
        (Mutant("compiler", "it", UNREACHED), None, 3, "never called"),
        (Mutant("compiler", "it", UNREACHED, harmless=True), None, 3, "never called"),
        (Mutant("compiler", "it", strong_and_unreached), None, 3, "never called"),
        (Mutant("compiler", "it", STRONG, harmless=True), None, 1, "lockstep: step"),
        (Mutant("inputs", "it", harmless=True, options={"adapt": False}), None, 1, "the spikes changed"),
    ],
)
def test_only_a_failed_check_catches_a_fault(only_lockstep, monkeypatch, mutant, check, status, problem):
    monkeypatch.setattr(mutation_run, "MUTANTS", [mutant])
    if check:
        replace_check(monkeypatch, "lockstep", check)
    result = flylock.mutate()
    (trial,) = result.details["mutants"]
    assert (result.exit_status, trial["problem"] and problem in trial["problem"]) == (status, problem and True)
    assert dynamics.SYNAPSE_MV == 0.275


def test_a_check_that_fails_anyway_catches_nothing(only_lockstep, monkeypatch):
    replace_check(monkeypatch, "lockstep", lambda case: CheckResult("lockstep", Status.FAILED, "always"))
    result = flylock.mutate("weights")
    assert (result.exit_status, result.partial, result["faults"].status) == (1, True, Status.NOT_RUN)


def test_faults_on_a_gpu_alone_need_one(flylock_):
    assert flylock_("mutate", "--only", "cuda")[0] == 3
