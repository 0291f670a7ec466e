"""What `lockstep` found in each rate circuit of a run, and the verdict on them all."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reports.render.text import counted
from reports.schema.results import CheckResult, Status

NAME = "lockstep"
# The parts of the check, in their order. What training has ruined fails whatever the code and the inputs.
TRAINING, LOADING, PLAYING, PROBING = "training", "loading", "playing", "probing"


@dataclass
class Finding:
    steps: int = 0  # each member of a batch counts
    decisions: int = 0
    ties: int = 0
    largest_state: float = 0.0
    largest_distance: float = 0.0
    largest_share: float = 0.0  # of what was allowed
    drift: float | None = None  # of float64 running free, unless the model is chaotic
    failure: str | None = None  # the first


def verdict(findings: Mapping[str, dict[str, Any]]) -> CheckResult:
    """From the finding of each file, by its name."""
    found = [Finding(**each) for each in findings.values()]
    figures: dict[str, Any] = {"circuits": len(found)}
    figures |= {name: sum(getattr(each, name) for each in found) for name in ("steps", "decisions", "ties")}
    for name in ("largest_distance", "largest_share", "drift"):
        figures[name] = max((getattr(each, name) for each in found if getattr(each, name) is not None), default=None)
    if failures := [f"{name}: {each['failure']}" for name, each in findings.items() if each["failure"]]:
        return CheckResult(
            NAME, Status.FAILED, f"{failures[0]} ({len(failures)} of {len(found)} circuits fail)", figures
        )
    if not found:
        return CheckResult(NAME, Status.NOT_RUN, "no condition of this run has a circuit", figures)
    if not all(each.steps and each.decisions and each.largest_state for each in found):
        return CheckResult(NAME, Status.NOT_RUN, "a circuit was never active, so nothing of it was compared", figures)
    drift = "" if figures["drift"] is None else f"; running free, it drifts by up to {figures['drift']:.2g}"
    summary = (
        f"float64 follows {counted(len(found), 'circuit')} at all {figures['steps']:,} steps and "
        f"{figures['decisions']:,} decisions: {counted(figures['ties'], 'tie')}, "
        f"at most {figures['largest_share']:.1%} of the rounding allowed{drift}"
    )
    return CheckResult(NAME, Status.PASSED, summary, figures)
