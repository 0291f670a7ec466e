"""`directed`: the checks of the weights and engines pass on the directed cases too, whatever the user's run holds."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from oracles.case import Case
from oracles.check import Check
from oracles.compare.outcome import checked_sha256
from oracles.neurons import cuda, determinism, lockstep, stock, wiring
from oracles.neurons.directed.cases import CASES, DirectedCase
from reports.render.text import counted
from reports.schema.entries import Entry, Figures
from reports.schema.lockstep import LockstepFigures
from reports.schema.results import CheckResult, Status

NAME = "directed"
CHECKS_ON = {"cpu": (lockstep, wiring, determinism, stock), "cuda": (lockstep, wiring, determinism, stock, cuda)}


class PassedCase(Entry):
    case: str
    checks: list[str]
    steps: int
    spikes: int
    kicks: int | None


class DirectedFigures(Figures):
    cases: list[PassedCase]


def check(case: Case) -> CheckResult:
    """Run the checks on each directed case. Of the user's case, only the device matters."""
    figures = DirectedFigures(cases=[])
    for done, directed in enumerate(CASES):
        case.progress(NAME, done, len(CASES))
        results = {}
        with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
            for result in _results(directed, directed.open(Path(scratch), case.device)):
                if result.status != Status.PASSED:
                    return _not_passed(directed, result, figures)
                results[result.name] = result
        followed = results[lockstep.NAME].figures_as(LockstepFigures)
        figures.cases.append(
            PassedCase(
                case=directed.name,
                checks=list(results),
                steps=followed.steps,
                spikes=followed.spikes,
                kicks=followed.kicks,
            )
        )
    spikes = sum(each.spikes for each in figures.cases)
    summary = (
        f"{counted(len(CASES), 'fixed case')} with kicks, silencing, adaptation and self-connections give Brian2's "
        f"{spikes:,} recorded spikes, and pass {', '.join(each.NAME for each in CHECKS_ON[case.device])}"
    )
    return CheckResult(NAME, Status.PASSED, summary, figures)


def _results(directed: DirectedCase, case: Case) -> Iterator[CheckResult]:
    """Yield each check's result. The recorded spikes catch a rule that fused and float64 both get wrong."""
    for module in CHECKS_ON[case.device]:
        result = module.check(case)
        yield result
        if module is lockstep and checked_sha256(result) != directed.brian2_sha256:
            yield CheckResult(result.name, Status.FAILED, "fused and float64 agree, but not on Brian2's spikes")


def _not_passed(directed: DirectedCase, result: CheckResult, figures: DirectedFigures) -> CheckResult:
    """Return this check's result, from one that did not pass on a directed case.

    Its `failure` is left out, since the plots and the viewer would look it up in the user's connectome.
    """
    summary = f"{result.name} on the fixed case {directed.name!r}: {result.summary}"
    if result.failure and result.failure.arrivals:
        last = result.failure.arrivals[0]
        summary += f"; the last spike to reach it came from neuron {last.sender.id}, at step {last.step}"
    return CheckResult(NAME, result.status, summary, figures)


CHECK = Check(NAME, run=check)
