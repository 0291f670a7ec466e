"""What each engine is timed on, and which checks must have passed first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fly_core.engines.choice import COMPILED_ENGINES
from fly_core.engines.engine import Engine, Recording, concatenate, play
from fly_core.engines.fused.engine import default_threads
from fly_core.engines.state import State, resting_state
from fly_core.support import limits
from flylock.runs.engines import Runner
from oracles.case import Case
from oracles.compare.batch_stimuli import staggered
from oracles.compare.outcome import checked_sha256, spikes_sha256
from oracles.compare.stretches import default_budget, spikes_by_step, window_sums
from reports.schema.results import CheckResult
from reports.schema.timings import Row

NEEDED_CHECKS = {"fused": ("lockstep",), "stock": ("lockstep", "stock"), "float64": ("brian2",), "brian2": ("brian2",)}
GPU_BATCHES = {"fused": (1, 8, 32, 128), "stock": (1, 4)}
GPU_STOCK_STEPS = 200


def needed_checks(engine: str, device: str) -> tuple[str, ...]:
    if device == "cuda" and engine in COMPILED_ENGINES:
        return (*NEEDED_CHECKS[engine], "cuda")
    return NEEDED_CHECKS[engine]


def rows(case: Case, engine: str, batches: Sequence[int]) -> Iterator[Row]:
    """Yield the rows to time for one engine.

    One that can use threads is timed with the default or given number, and with one.
    """
    usual_threads = case.threads or default_threads(len(case.connectome))
    if engine in COMPILED_ENGINES and case.device == "cuda":
        fitting = [
            flies for flies in GPU_BATCHES[engine] if flies * len(case.connectome) <= limits.BATCH_NEURONS[engine]
        ]
        for flies in batches or fitting:
            yield from (Row(engine, "cuda", mode, flies) for mode in ("eager", "graphs"))
        if engine == "fused":
            yield Row(engine, threads=usual_threads)
        return
    for flies in batches if batches and engine in COMPILED_ENGINES else [1]:
        several = engine in ("fused", "brian2") and flies == 1
        for threads in dict.fromkeys([usual_threads, 1]) if several else [case.threads]:
            yield Row(engine, flies=flies, threads=threads)


@dataclass(frozen=True)
class Workload:
    """The steps that one row is timed on.

    A timed run counts only if each fly's spikes have their hash, which comes from an engine that was checked.
    """

    row: Row
    steps: range
    spikes_sha256: list[str]
    start: State | None = None

    def runner(self, whole: Case) -> Runner:
        case = replace(whole, steps=self.steps.stop, threads=self.row.threads, device=self.row.device)
        return runner_for(case.given(Case.weights, whole.weights), self.row, self.start)


def runner_for(case: Case, row: Row, start: State | None, repeats: int = 1) -> Runner:
    return Runner(case, row.engine, repeats, start, staggered(case.writes, row.flies), graphs=row.mode == "graphs")


class Workloads:
    def __init__(self, case: Case, passed: dict[str, CheckResult]) -> None:
        self._case = case
        self._passed = passed
        self._hashes: dict[range, list[str]] = {}

    @cached_property
    def _engine(self) -> Engine:
        return self._case.fused()

    def of(self, row: Row) -> Workload:
        case = self._case
        steps = range(self._case.steps)
        start = None
        if row.engine == "stock":  # the whole run would take too long, so the layers get its busiest stretch
            length = GPU_STOCK_STEPS if row.device == "cuda" else default_budget(len(case.connectome)) // 3
            first = int(window_sums(spikes_by_step(case), min(length, case.steps)).argmax())
            steps = steps[first : first + length]
            self._engine.restore(resting_state(case.weights.layout))
            case.run_to(self._engine, first)
            start = self._engine.snapshot()
        elif row.flies == 1:
            return Workload(row, steps, [checked_sha256(self._passed[NEEDED_CHECKS[row.engine][0]])])
        return Workload(row, steps, self._one_at_a_time(row.flies, steps, start), start)

    def _one_at_a_time(self, flies: int, steps: range, start: State | None) -> list[str]:
        case = self._case
        hashes = self._hashes.setdefault(steps, [])
        for writes in staggered(case.writes, flies)[len(hashes) :]:
            self._engine.restore(start or resting_state(case.weights.layout))
            hashes += recorded_sha256(([each] for each in play(self._engine, writes, steps.stop)), case.connectome.ids)
        return hashes[:flies]


def recorded_sha256(stretches: Iterable[list[Recording]], ids: np.ndarray) -> list[str]:
    """Return the hash of each fly's spikes, from stretches that each hold every fly's recording."""
    wholes = map(concatenate, zip(*stretches, strict=True))
    return [spikes_sha256(whole.spike_steps, ids[whole.spike_neurons]) for whole in wholes]
