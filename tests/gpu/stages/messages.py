"""What a job sends besides a finished `CheckResult` and a `Timing`."""

from dataclasses import dataclass, replace

from reports.schema.inputs import RunInputs
from reports.schema.provenance import Device
from reports.schema.results import CheckResult


@dataclass(frozen=True)
class SoFar:
    """What a check has found before its end. It stands if the job is cut short, and is never a pass."""

    result: CheckResult


@dataclass(frozen=True)
class Facts:
    """What the job runs on."""

    device: Device
    inputs: RunInputs


def with_more_figures(result, more):
    """Add keys to a result's figures, which keep their type and their own values."""
    return replace(result, figures=type(result.figures).read({**more, **result.figures}))
