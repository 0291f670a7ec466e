"""Verdicts and their evidence, as results.json holds them."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

FORMAT, VERSION = "flylock.results", 1
NOT_SELECTED = "not selected"


class Status(StrEnum):
    """How a check ended. Only PASSED is true, so that `assert check.status` can fail."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not run"

    def __bool__(self) -> bool:
        return self is Status.PASSED


def worst(statuses: Iterable[Status]) -> Status:
    """Passed only if there is something, and all of it passed."""
    found = set(statuses)
    if Status.FAILED in found:
        return Status.FAILED
    return Status.PASSED if found == {Status.PASSED} else Status.NOT_RUN


def first_unmet(checks: Iterable["CheckResult"]) -> "CheckResult | None":
    """Return the first of the checks that did not pass."""
    return next((check for check in checks if not check.passed), None)


def exit_status(status: Status) -> int:
    return {Status.PASSED: 0, Status.FAILED: 1, Status.NOT_RUN: 3}[status]


@dataclass(frozen=True)
class Neuron:
    id: str  # text, because JSON readers round numbers past 2^53
    type: str
    side: str

    def __str__(self) -> str:
        return f"neuron {self.id} (type {self.type or 'unknown'}, side {self.side or 'unknown'})"


@dataclass(frozen=True)
class Arrival:
    """A spike that reached the failing neuron, with its signed count in the files, any edit, and its weight."""

    step: int
    sender: Neuron
    synapses_in_source: int
    synapses_in_weights: float | None  # None for a table from another simulator
    edit: int = 0  # what the edits add to the count in the files
    edit_reason: str = ""


@dataclass(frozen=True)
class Trace:
    steps: list[int]
    values: list[float]


@dataclass(frozen=True)
class Failure:
    """The first place where two sides part."""

    step: int
    quantity: str
    values: dict[str, Any]  # by side
    neuron: Neuron | None = None
    allowed: float | None = None
    arrivals: list[Arrival] = field(default_factory=list)
    drives: dict[str, float] = field(default_factory=dict)  # levels of the targets that hold the neuron
    trace_of: str = "membrane (mV above rest)"
    traces: dict[str, Trace] = field(default_factory=dict)

    def __str__(self) -> str:
        subject = f"{self.quantity} of {self.neuron}" if self.neuron else self.quantity
        values = ", ".join(f"{side}: {_shown(value)}" for side, value in self.values.items())
        allowed = "" if self.allowed is None else f" (rounding allows {self.allowed:.2g})"
        return f"step {self.step} ({self.step / 10:.1f} ms), {subject}: {values}{allowed}"


def _shown(value: Any) -> str:
    return f"{value:.9g}" if isinstance(value, float) else str(value)


class TrueIfPassed(ABC):
    """A result that carries a verdict. It is true only if it passed, so that `assert result` can fail.

    Where such a result is optional, test it with `is None`: `if result` would take a failure for no result.
    """

    @property
    @abstractmethod
    def passed(self) -> bool: ...

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True)
class CheckResult(TrueIfPassed):
    name: str
    status: Status
    summary: str
    figures: dict[str, Any] = field(default_factory=dict)
    failure: Failure | None = None
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        return self.status == Status.PASSED

    @property
    def reason(self) -> str | None:
        return None if self.status == Status.PASSED else self.summary

    def record(self) -> dict[str, Any]:
        return asdict(self) | {"reason": self.reason}


@dataclass(frozen=True)
class Verification(TrueIfPassed):
    """`checks` has an entry for every check; those outside `selected` are not run, and make the run partial.

    An `excused` check needs what this machine or this connectome lacks. Its not running decides nothing.
    """

    checks: list[CheckResult]
    selected: tuple[str, ...]
    inputs: dict[str, Any]
    device: dict[str, Any]
    excused: tuple[str, ...] = ()
    narrowed: bool = False  # in some other way than by leaving a check out
    details: dict[str, Any] = field(default_factory=dict)  # what only some commands record
    # The rest is filled in when the report is written.
    run: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    folder: Path = Path()
    signer: str | None = None  # the key's fingerprint

    def __getitem__(self, name: str) -> CheckResult:
        return {check.name: check for check in self.checks}[name]

    @property
    def partial(self) -> bool:
        return self.narrowed or len(self.selected) < len(self.checks)

    @property
    def verdict(self) -> Status:
        checks = [self[name] for name in self.selected]
        return worst(each.status for each in checks if each.name not in self.excused or each.status != Status.NOT_RUN)

    @property
    def passed(self) -> bool:
        return self.verdict == Status.PASSED

    @property
    def exit_status(self) -> int:
        return exit_status(self.verdict)

    def record(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "verdict": self.verdict,
            "partial": self.partial,
            "selected": self.selected,
            "excused": self.excused,
            "device": self.device,
            "checks": [check.record() for check in self.checks],
            "inputs": self.inputs,
            **self.details,
            "run": self.run,
            "versions": self.versions,
        }


def write_json(path: Path, record: dict[str, Any]) -> None:
    path.write_text(json.dumps(strict(record), indent=2, allow_nan=False) + "\n", encoding="utf-8")


def strict(value: Any) -> Any:
    """A broken engine can give NaN, which JSON has no number for."""
    if isinstance(value, dict):
        return {key: strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [strict(each) for each in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
