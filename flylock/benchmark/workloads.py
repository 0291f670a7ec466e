"""What each engine is timed on, and which checks must have passed first."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fly_core.engines.engine import Recording, concatenate
from fly_core.engines.fused.engine import default_threads
from fly_core.engines.state import State
from oracles.case import Case, spikes_sha256
from oracles.stretches import default_budget, spikes_by_step, window_sums
from reports.results import CheckResult

NEEDED_CHECKS = {"fused": ("lockstep",), "stock": ("lockstep", "stock"), "float64": ("brian2",), "brian2": ("brian2",)}


@dataclass(frozen=True)
class Workload:
    """A timed run counts only if its spikes have this hash, which comes from the run that was checked."""

    engine: str
    threads: int | None
    steps: range
    spikes_sha256: str
    start: State | None = None


def thread_counts(case: Case, engine: str) -> list[int | None]:
    """The engines that can use threads are timed with the default or given number, and with one."""
    if engine in ("fused", "brian2"):
        return [*dict.fromkeys([case.threads or default_threads(len(case.connectome)), 1])]
    return [case.threads]


def workloads(case: Case, engine: str, passed: dict[str, CheckResult]) -> list[Workload]:
    if engine != "stock":
        expected = passed[NEEDED_CHECKS[engine][0]].figures["spikes_sha256"]
        return [Workload(engine, threads, range(case.steps), expected) for threads in thread_counts(case, engine)]
    # The whole run would take too long, so the layers get its busiest stretch.
    length = min(case.steps, default_budget(len(case.connectome)) // 3)
    first = int(window_sums(spikes_by_step(case), length).argmax())
    fused, whole = case.fused(), case.production.recording
    case.run_to(fused, first)
    inside = (first <= whole.spike_steps) & (whole.spike_steps < first + length)
    expected = spikes_sha256(whole.spike_steps[inside], case.connectome.ids[whole.spike_neurons[inside]])
    return [Workload(engine, case.threads, range(first, first + length), expected, fused.snapshot())]


def recorded_sha256(recordings: Iterable[Recording], ids: np.ndarray) -> str:
    whole = concatenate(list(recordings))
    return spikes_sha256(whole.spike_steps, ids[whole.spike_neurons])
