"""The four engines behind one interface, with loading, compiling and stepping timed apart."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from fly_core.engines.batch import Stimuli
from fly_core.engines.choice import COMPILED_ENGINES, new_batch
from fly_core.engines.engine import Recording
from fly_core.engines.state import State, resting_state
from fly_core.support.errors import InputError
from flylock.runs.stopwatch import stopwatch
from oracles.case import Case
from references.neurons.brian2_run import Brian2Result, run_brian2
from references.neurons.float64 import Float64, Readout

ENGINES = (*COMPILED_ENGINES, "float64", "brian2")
REFERENCE_STRIDE = 100


def check_engine_name(name: str) -> None:
    if name not in ENGINES:
        raise InputError(f"unknown engine {name!r}; choose from {', '.join(ENGINES)}")


@dataclass
class Runner:
    """Construction loads and compiles. Each `run()` starts afresh and adds its time to `step_seconds`.

    Without `stimuli`, there is one fly, under the case's stimulus. The references take no other.
    """

    case: Case
    name: str
    repeats: int = 1  # Brian2 makes all its runs at once, since it would otherwise compile for each
    start: State | None = None
    stimuli: Stimuli = ()
    graphs: bool = True
    load_seconds: float = 0.0
    compile_seconds: float = 0.0
    step_seconds: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        case, began = self.case, time.perf_counter()
        self.threads, self.stimuli = 1, self.stimuli or [case.writes]
        if self.name in COMPILED_ENGINES:
            weights, flies = case.weights, len(self.stimuli)
            case.progress(f"preparing the {self.name} engine", 0, None)
            self.batch = new_batch(
                weights, flies, self.name, device=case.device, graphs=self.graphs, threads=case.threads
            )
            self.threads, self.start = self.batch.threads, self.start or resting_state(weights.layout)
            self.ids, self.roles = weights.layout.labels.ids, weights.layout.labels.roles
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

    def run(self) -> Iterator[list[Recording]]:
        """Each fly's recording, a stretch at a time."""
        if self.name == "brian2":
            yield from ([recording] for recording in self._with_readouts(self._brian2))
            return
        if self.start:
            self.batch.restore([self.start] * len(self.stimuli))
            stretches = self.batch.play(self.stimuli, self.case.steps)
        else:
            stretches = ([recording] for recording in self._float64(Float64(self.case.experiment)))
        self.step_seconds.append(0.0)
        seconds = stopwatch(self.case.device)
        for recordings in stretches:
            self.step_seconds[-1] += seconds()
            yield recordings
            seconds = stopwatch(self.case.device)

    def _float64(self, reference: Float64) -> Iterator[Recording]:
        for first in range(0, self.case.steps, REFERENCE_STRIDE):
            yield Recording(first, *reference.run(min(REFERENCE_STRIDE, self.case.steps - first)))

    def _with_readouts(self, result: Brian2Result) -> Iterator[Recording]:
        """The readout feeds nothing back, so it is computed from Brian2's spikes afterwards."""
        readout = Readout(self.case.experiment)
        for first in range(0, self.case.steps, REFERENCE_STRIDE):
            steps = np.arange(first, min(first + REFERENCE_STRIDE, self.case.steps) + 1)
            bounds, rates = np.searchsorted(result.spike_steps, steps), []
            for start, end in pairwise(bounds):
                readout.update()
                rates.append(readout.rates)
                readout.note(result.spike_neurons[start:end])
            spikes = slice(bounds[0], bounds[-1])
            yield Recording(first, result.spike_steps[spikes], result.spike_neurons[spikes], np.array(rates))
