"""Compares a benchmark with a saved one, and fails on a slowdown that noise does not explain."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from fly_core.inputs.tables import check_file
from fly_core.support.errors import InputError
from reports.schema.reading import versioned
from reports.schema.results import CheckResult, Status, worst
from reports.schema.timings import FORMAT, VERSION, Row, Timing

NAME = "baseline"
OPTIONAL_CHECKS = ("baseline", "merging_cost", "loop_cost", "trials_cost")
NOT_PASSED = {Status.FAILED: "failed", Status.NOT_RUN: "did not run"}
FEWEST_REPEATS = 3
LEAST_ALLOWANCE = 0.10
MOST_ALLOWANCE = 0.50
DEVIATIONS = 3
MAD_TO_DEVIATION = 1.4826  # for a normal distribution


@dataclass(frozen=True)
class Baseline:
    path: Path
    circumstances: dict[str, Any]
    seconds: dict[Row, list[float]]  # per step

    def require_same(self, inputs: dict[str, Any], device: dict[str, Any]) -> None:
        for name, now in _circumstances(inputs, device).items():
            if (then := self.circumstances[name]) != now:
                shown = "" if name in ("connectome", "stimulus", "list of edits") else f" ({then}, not {now})"
                raise InputError(f"{self.path}: its {name} differs from this run's{shown}, so the times do not compare")

    def compare(self, timings: list[Timing]) -> CheckResult:
        """Compare each row's times with the baseline's. Every row must be in the baseline, which may have more."""
        rows = [_compare(timing, self.seconds.get(timing.row)) for timing in timings]
        status = worst(row["status"] for row in rows)
        complaints = [f"{row['row']}: {row['reason']}" for row in rows if row["status"] == status != Status.PASSED]
        summary = "; ".join(complaints) or f"no row is slower than in {self.path} by more than its noise"
        return CheckResult(NAME, status, summary, {"path": str(self.path), "rows": rows})


def read_baseline(run: str | Path) -> Baseline:
    """Read the times of a benchmark that passed."""
    path = Path(run).expanduser()
    path = path / "bench.json" if path.is_dir() else path
    check_file(path)
    try:
        record = versioned(path.read_bytes(), FORMAT, VERSION)
        timings = [Timing(**timing) for timing in record["timings"]]
        seconds = {timing.row: _per_step(timing) for timing in timings}
        if not all(0 < time < math.inf for times in seconds.values() for time in times):
            raise ValueError("a time in it is not a positive number")
        baseline = Baseline(path, _circumstances(record["inputs"], record.get("device")), seconds)
        unmet = _unmet(record, timings)
    except KeyError as error:
        raise InputError(f"{path}: not a saved benchmark: it lacks {error}") from error
    except (ValueError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise InputError(f"{path}: not a saved benchmark: {error}") from error
    if unmet:
        raise InputError(f"{path}: a baseline must be a run that passed, and here {'; '.join(unmet)}")
    return baseline


def _unmet(record: dict[str, Any], timings: list[Timing]) -> list[str]:
    """Return each part of a saved benchmark's verdict that is not a pass."""
    optional = [record[name] for name in OPTIONAL_CHECKS if record.get(name) is not None]
    statuses = [(check["name"], check["status"]) for check in (*record["checks"], *optional)]
    statuses += [(f"the timing of {timing.row}", timing.status) for timing in timings]
    return [f"{name} {NOT_PASSED[status]}" for name, status in statuses if status != Status.PASSED]


def _circumstances(inputs: dict[str, Any], device: dict[str, Any] | None) -> dict[str, Any]:
    device = device or {"cpu": "not recorded", "gpu": None}
    return {
        "connectome": sorted(inputs["connectome"]["files"].values()),
        "list of edits": inputs["connectome"]["edits"],
        "duration in ms": inputs["ms"],
        "stimulus": inputs["stimulus"]["sha256"],
        "adaptation": inputs["adapt"],
        "GPU": device["gpu"] and device["gpu"]["name"],
        "CPU": device["cpu"],
    }


def _per_step(timing: Timing) -> list[float]:
    return [seconds / (timing.steps or 0) for seconds in timing.step_seconds]


def _compare(timing: Timing, before: list[float] | None) -> dict[str, Any]:
    row: dict[str, Any] = {"row": str(timing.row), "status": Status.NOT_RUN}
    if timing.status != Status.PASSED:
        return row | {"reason": "it was not timed"}
    if not before or len(before) < FEWEST_REPEATS:
        return row | {"reason": f"the baseline does not have {FEWEST_REPEATS} times for it"}
    now = _per_step(timing)
    slowdown = median(now) / median(before) - 1
    allowed = max(LEAST_ALLOWANCE, DEVIATIONS * math.hypot(_spread(before), _spread(now)))
    row |= {"slowdown": slowdown, "allowed": allowed}
    if slowdown > allowed:
        return row | {"status": Status.FAILED, "reason": f"{slowdown:.0%} slower, where noise explains {allowed:.0%}"}
    if allowed > MOST_ALLOWANCE:
        return row | {"reason": f"too noisy to tell, since noise could hide a slowdown of {allowed:.0%}"}
    return row | {"status": Status.PASSED, "reason": None}


def _spread(times: list[float]) -> float:
    """Return the times' relative deviation, from their median, so that one stray repeat does not move it."""
    middle = median(times)
    return MAD_TO_DEVIATION * median(abs(time - middle) for time in times) / middle
