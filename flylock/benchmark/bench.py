"""Checks the engines on a workload, then times those that passed."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Any

from fly_core.dynamics import STEPS_PER_MS
from fly_core.errors import InputError
from flylock.benchmark.worker import WorkerError, measure
from flylock.benchmark.workloads import NEEDED_CHECKS, Workload, workloads
from flylock.counterexamples import write_evidence
from flylock.engines import ENGINES, check_engine_name
from flylock.inputs import DEFAULT_MS, Inputs
from flylock.outputs import OutputFolder
from flylock.versions import versions
from oracles.case import Case, Progress
from oracles.runner import CHECKS, run_check
from reports.results import CheckResult, Status, exit_status, worst, write_json

VERSION = 1
MOST_REPEATS = 100


@dataclass(frozen=True)
class Timing:
    """Times are None unless `status` is passed. `speedup` is over Brian2 on one thread, in the same benchmark."""

    engine: str
    status: Status
    reason: str | None = None
    threads: int | None = None
    steps: int | None = None
    load_seconds: float | None = None
    compile_seconds: float | None = None
    step_seconds: list[float] = field(default_factory=list)
    seconds_per_simulated_second: float | None = None
    speedup: float | None = None
    peak_bytes: int | None = None


@dataclass(frozen=True)
class Benchmark:
    timings: list[Timing]
    checks: list[CheckResult]
    inputs: dict[str, Any]
    folder: Path

    @property
    def exit_status(self) -> int:
        return exit_status(worst(timing.status for timing in self.timings))


def bench(
    connectome: str | Path = "demo",
    stimulus: str | Path | None = None,
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    engines: Iterable[str] = ENGINES,
    threads: int | None = None,
    repeats: int = 3,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Benchmark:
    """Time the engines side by side, and write bench.json to `out`, by default under runs/."""
    engines = [engines] if isinstance(engines, str) else list(dict.fromkeys(engines)) or list(ENGINES)
    for engine in engines:
        check_engine_name(engine)
    if not 1 <= repeats <= MOST_REPEATS:
        raise InputError(f"repeats must be from 1 to {MOST_REPEATS}, not {repeats}")
    inputs, output = Inputs(connectome, stimulus, ms, adapt, threads), OutputFolder(out, "bench", overwrite)
    with inputs.open(progress, cached=False) as case:
        inputs_record = inputs.record(case)
        checks = {
            name: run_check(case, name) for name in CHECKS if any(name in NEEDED_CHECKS[each] for each in engines)
        }
        timings = _with_speedups(
            [timing for engine in engines for timing in _time_engine(case, engine, checks, repeats)]
        )
        with output.staging() as stage:
            write_evidence(stage, inputs, case, list(checks.values()))
            record = {"format": "flylock.bench", "version": VERSION, "timings": [asdict(timing) for timing in timings]}
            # A check's duration is left out, since it would be a time for an engine that may have failed.
            record["checks"] = [check.record() | {"seconds": None} for check in checks.values()]
            write_json(stage / "bench.json", record | {"inputs": inputs_record, "versions": versions()})
    return Benchmark(timings, list(checks.values()), inputs_record, output.path)


def _time_engine(case: Case, engine: str, checks: dict[str, CheckResult], repeats: int) -> list[Timing]:
    for name in NEEDED_CHECKS[engine]:
        if (status := checks[name].status) != Status.PASSED:
            return [Timing(engine, status, f"not timed: {name} {status}")]
    return [_time(case, workload, repeats) for workload in workloads(case, engine, checks)]


def _time(case: Case, workload: Workload, repeats: int) -> Timing:
    case.progress(f"timing {workload.engine}" + (f", threads: {workload.threads}" if workload.threads else ""), 0, None)
    try:
        measured = measure(case, workload, repeats)
    except WorkerError as error:
        return Timing(workload.engine, Status.NOT_RUN, f"not timed: {error}", workload.threads)
    if set(measured.pop("hashes")) != {workload.spikes_sha256}:
        return Timing(
            workload.engine, Status.FAILED, "not timed: its spikes differ from the checked run's", workload.threads
        )
    pace = median(measured["step_seconds"]) / len(workload.steps) * 1000 * STEPS_PER_MS
    return Timing(
        workload.engine, Status.PASSED, steps=len(workload.steps), seconds_per_simulated_second=pace, **measured
    )


def _with_speedups(timings: list[Timing]) -> list[Timing]:
    paces = {(timing.engine, timing.threads): timing.seconds_per_simulated_second for timing in timings}
    baseline = paces.get(("brian2", 1))
    return [
        replace(timing, speedup=baseline / pace)
        if baseline and (pace := timing.seconds_per_simulated_second)
        else timing
        for timing in timings
    ]
