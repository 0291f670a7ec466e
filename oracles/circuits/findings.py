"""What `lockstep` found in each rate circuit of a run, and the verdict on them all."""

from collections.abc import Mapping

from reports.render.text import counted
from reports.schema.circuit import Finding
from reports.schema.entries import Figures
from reports.schema.results import CheckResult, Status

NAME = "lockstep"
# The parts of the check, in their order. What training has ruined fails whatever the code and the inputs.
TRAINING, LOADING, PLAYING, PROBING = "training", "loading", "playing", "probing"


class CircuitFigures(Figures):
    """Totals and maxima over the circuits. A maximum over none is None."""

    circuits: int
    steps: int
    decisions: int
    ties: int
    largest_distance: float | None
    largest_share: float | None
    drift: float | None


def verdict(findings: Mapping[str, Finding]) -> CheckResult:
    """Return the verdict on all circuits, from each one's finding by its file's name."""
    found = list(findings.values())
    figures = CircuitFigures(
        circuits=len(found),
        steps=sum(each.steps for each in found),
        decisions=sum(each.decisions for each in found),
        ties=sum(each.ties for each in found),
        largest_distance=max((each.largest_distance for each in found), default=None),
        largest_share=max((each.largest_share for each in found), default=None),
        drift=max((each.drift for each in found if each.drift is not None), default=None),
    )
    if failures := [f"{name}: {each.failure}" for name, each in findings.items() if each.failure]:
        summary = f"{failures[0]} ({len(failures)} of {len(found)} circuits fail)"
        return CheckResult(NAME, Status.FAILED, summary, figures)
    if not found:
        return CheckResult(NAME, Status.NOT_RUN, "no condition of this run has a circuit", figures)
    if not all(each.steps and each.decisions and each.largest_state for each in found):
        return CheckResult(NAME, Status.NOT_RUN, "a circuit was never active, so nothing of it was compared", figures)
    drift = "" if figures.drift is None else f"; running free, it drifts by up to {figures.drift:.2g}"
    summary = (
        f"float64 follows {counted(len(found), 'circuit')} at all {figures.steps:,} steps and "
        f"{figures.decisions:,} decisions: {counted(figures.ties, 'tie')}, "
        f"at most {figures.largest_share:.1%} of the rounding allowed{drift}"
    )
    return CheckResult(NAME, Status.PASSED, summary, figures)
