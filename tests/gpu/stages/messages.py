"""What a job sends besides a finished `CheckResult` and a `Timing`."""

from dataclasses import dataclass

from reports.schema.results import CheckResult


@dataclass(frozen=True)
class SoFar:
    """What a check has found before its end. It stands if the job is cut short, and is never a pass."""

    result: CheckResult


@dataclass(frozen=True)
class Facts:
    """What the job runs on."""

    device: dict
    inputs: dict
