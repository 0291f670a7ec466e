"""Compares a benchmark with a saved one, and fails on a slowdown that noise does not explain."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

from fly_core.inputs.tables import check_file
from fly_core.support.errors import InputError
from reports.schema.bench import BASELINE, BenchRecord
from reports.schema.entries import Entry, Figures, optional
from reports.schema.inputs import RunInputs
from reports.schema.provenance import Device
from reports.schema.reading import ReportError, read_bench
from reports.schema.results import CheckResult, Status, worst
from reports.schema.timings import Row, Timing

NAME = BASELINE
NOT_PASSED = {Status.FAILED: "failed", Status.NOT_RUN: "did not run"}
FEWEST_REPEATS = 3
LEAST_ALLOWANCE = 0.10
MOST_ALLOWANCE = 0.50
DEVIATIONS = 3
MAD_TO_DEVIATION = 1.4826  # for a normal distribution


class ComparedRow(Entry):
    row: str
    status: Status = Status.NOT_RUN
    slowdown: float | None = optional()  # as a share of the baseline's time
    allowed: float | None = optional()
    reason: str | None = None  # unless it passed


class BaselineFigures(Figures):
    path: str
    rows: list[ComparedRow]


@dataclass(frozen=True)
class Baseline:
    path: Path
    circumstances: dict[str, Any]
    seconds: dict[Row, list[float]]  # per step

    def require_same(self, inputs: RunInputs, device: Device) -> None:
        for name, now in _circumstances(inputs, device).items():
            if (then := self.circumstances[name]) != now:
                shown = "" if name in ("connectome", "stimulus", "list of edits") else f" ({then}, not {now})"
                raise InputError(f"{self.path}: its {name} differs from this run's{shown}, so the times do not compare")

    def compare(self, timings: list[Timing]) -> CheckResult:
        """Compare each row's times with the baseline's. Every row must be in the baseline, which may have more."""
        rows = [_compare(timing, self.seconds.get(timing.row)) for timing in timings]
        status = worst(row.status for row in rows)
        complaints = [f"{row.row}: {row.reason}" for row in rows if row.status == status != Status.PASSED]
        summary = "; ".join(complaints) or f"no row is slower than in {self.path} by more than its noise"
        return CheckResult(NAME, status, summary, BaselineFigures(path=str(self.path), rows=rows))


def read_baseline(run: str | Path) -> Baseline:
    """Read the times of a benchmark that passed."""
    path = Path(run).expanduser()
    path = path / "bench.json" if path.is_dir() else path
    check_file(path)
    try:
        record = read_bench(path)
        seconds = {timing.row: _per_step(timing) for timing in record.timings}
        if not all(0 < time < math.inf for times in seconds.values() for time in times):
            raise ValueError("a time in it is not a positive number")
        baseline = Baseline(path, _circumstances(record.inputs, record.device), seconds)
    except ReportError as error:
        raise InputError(str(error)) from None
    except (ValueError, ZeroDivisionError) as error:
        raise InputError(f"{path}: not a saved benchmark: {error}") from error
    if unmet := _unmet(record):
        raise InputError(f"{path}: a baseline must be a run that passed, and here {'; '.join(unmet)}")
    return baseline


def _unmet(record: BenchRecord) -> list[str]:
    """Return each part of a saved benchmark's verdict that is not a pass."""
    statuses = [(check.name, check.status) for check in record.every_check]
    statuses += [(f"the timing of {timing.row}", timing.status) for timing in record.timings]
    return [f"{name} {NOT_PASSED[status]}" for name, status in statuses if status != Status.PASSED]


def _circumstances(inputs: RunInputs, device: Device | None) -> dict[str, Any]:
    """Return what two runs must share for their times to compare, by its name in an error."""
    if not (inputs.connectome and inputs.stimulus):
        raise ValueError("it lacks its connectome or its stimulus")
    return {
        "connectome": sorted(inputs.connectome.files.values()),
        "list of edits": inputs.connectome.edits,
        "duration in ms": inputs.ms,
        "stimulus": inputs.stimulus.sha256,
        "adaptation": inputs.adapt,
        "GPU": device.gpu.name if device and device.gpu else None,
        "CPU": device.cpu if device else "not recorded",
    }


def _per_step(timing: Timing) -> list[float]:
    return [seconds / (timing.steps or 0) for seconds in timing.step_seconds]


def _compare(timing: Timing, before: list[float] | None) -> ComparedRow:
    row = ComparedRow(row=str(timing.row))
    if timing.status != Status.PASSED:
        return replace(row, reason="it was not timed")
    if not before or len(before) < FEWEST_REPEATS:
        return replace(row, reason=f"the baseline does not have {FEWEST_REPEATS} times for it")
    now = _per_step(timing)
    slowdown = median(now) / median(before) - 1
    allowed = max(LEAST_ALLOWANCE, DEVIATIONS * math.hypot(_spread(before), _spread(now)))
    row = replace(row, slowdown=slowdown, allowed=allowed)
    if slowdown > allowed:
        return replace(row, status=Status.FAILED, reason=f"{slowdown:.0%} slower, where noise explains {allowed:.0%}")
    if allowed > MOST_ALLOWANCE:
        noisier = "the baseline" if _spread(before) > _spread(now) else "this run"
        advice = f"The times of {noisier} vary most: time it again on a quiet machine"
        return replace(row, reason=f"too noisy to tell, since noise could hide a slowdown of {allowed:.0%}. {advice}")
    return replace(row, status=Status.PASSED)


def _spread(times: list[float]) -> float:
    """Return the times' relative deviation, from their median, so that one stray repeat does not move it."""
    middle = median(times)
    return MAD_TO_DEVIATION * median(abs(time - middle) for time in times) / middle
