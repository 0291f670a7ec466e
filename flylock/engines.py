"""The four engines behind one interface, with loading, compiling and stepping timed apart."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from fly_core.engines.engine import Engine, Recording, play
from fly_core.engines.state import State
from fly_core.errors import InputError
from oracles.case import Case
from references.brian2_run import Brian2Result, run_brian2
from references.float64 import NEVER, REFRACTORY, Float64, Readout

ENGINES = ("fused", "stock", "float64", "brian2")
REFERENCE_STRIDE = 100


def check_engine_name(name: str) -> None:
    if name not in ENGINES:
        raise InputError(f"unknown engine {name!r}; choose from {', '.join(ENGINES)}")


@dataclass
class Runner:
    """Construction loads and compiles. Each `run()` starts afresh and adds its time to `step_seconds`."""

    case: Case
    name: str
    repeats: int = 1  # Brian2 makes all its runs at once, since it would otherwise compile for each
    start: State | None = None
    load_seconds: float = 0.0
    compile_seconds: float = 0.0
    step_seconds: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        case, began = self.case, time.perf_counter()
        self.threads = 1
        if self.name in ("fused", "stock"):
            self._engine = self._compiled_engine()
            self.start = self.start or self._engine.snapshot()
            self.ids, self.roles = case.weights.layout.labels.ids, case.weights.layout.labels.roles
            self.compile_seconds = time.perf_counter() - began
            return
        self.ids, self.roles = case.experiment.ids, tuple(case.experiment.roles)
        self.load_seconds = time.perf_counter() - began
        if self.name == "brian2":
            case.progress("Brian2 builds and runs", 0, None)
            self.threads = case.threads or 1
            self._brian2 = run_brian2(case.experiment, case.steps, threads=self.threads, repeats=self.repeats)
            self.load_seconds += self._brian2.start_seconds
            self.compile_seconds, self.step_seconds = self._brian2.compile_seconds, self._brian2.step_seconds

    def _compiled_engine(self) -> Engine:
        if self.name == "fused":
            fused = self.case.fused()
            self.threads = fused.threads
            return fused
        self.case.progress("loading PyTorch and transformers", 0, None)
        from fly_core.engines.stock import StockEngine

        stock = StockEngine(self.case.weights, threads=self.case.threads)
        self.threads = stock.threads
        return stock

    def run(self) -> Iterator[Recording]:
        if self.name == "brian2":
            yield from self._with_readouts(self._brian2)
            return
        if self.start:
            self._engine.restore(self.start)
            recordings = play(self._engine, self.case.writes, self.case.steps)
        else:
            recordings = self._float64(Float64(self.case.experiment))
        self.step_seconds.append(0.0)
        began = time.perf_counter()
        for recording in recordings:
            self.step_seconds[-1] += time.perf_counter() - began
            yield recording
            began = time.perf_counter()

    def _float64(self, reference: Float64) -> Iterator[Recording]:
        for first in range(0, self.case.steps, REFERENCE_STRIDE):
            yield Recording(first, *reference.run(min(REFERENCE_STRIDE, self.case.steps - first)))

    def _with_readouts(self, result: Brian2Result) -> Iterator[Recording]:
        """The readout feeds nothing back, so it is computed from Brian2's spikes afterwards."""
        readout, last = Readout(self.case.experiment), np.full(len(self.ids), NEVER, np.int32)
        for first in range(0, self.case.steps, REFERENCE_STRIDE):
            steps = np.arange(first, min(first + REFERENCE_STRIDE, self.case.steps) + 1)
            bounds, rates = np.searchsorted(result.spike_steps, steps), []
            for step, start, end in zip(steps, bounds, bounds[1:], strict=False):
                readout.update(last >= int(step) - REFRACTORY)
                rates.append(readout.rates)
                last[result.spike_neurons[start:end]] = step
            spikes = slice(bounds[0], bounds[-1])
            yield Recording(first, result.spike_steps[spikes], result.spike_neurons[spikes], np.array(rates))
