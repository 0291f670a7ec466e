"""Times each row whose checks passed."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import median

from fly_core.dynamics import STEPS_PER_MS
from fly_core.engines.choice import COMPILED_ENGINES
from fly_core.support.errors import DeviceError
from fly_core.support.processes import ProcessError
from flylock.benchmark.on_gpu import measure_on_gpu
from flylock.benchmark.profiling import profile
from flylock.benchmark.worker import measure
from flylock.benchmark.workloads import Workload, Workloads, needed_checks, rows
from oracles.case import Case
from oracles.neurons import cuda
from reports.render.text import counted
from reports.schema.bench import TIMING
from reports.schema.results import CheckResult, Status, first_unmet, worst
from reports.schema.timings import Timing


def time_engines(
    case: Case,
    engines: Sequence[str],
    checks: dict[str, CheckResult],
    *,
    batches: Sequence[int] = (),
    repeats: int = 3,
    traces: Path | None = None,
) -> list[Timing]:
    """Time each engine's rows. With `traces`, each row of fused and stock leaves a trace in that folder."""
    workloads = Workloads(case, checks)
    timings = [each for engine in engines for each in time_rows(case, workloads, engine, checks, batches, repeats)]
    # Last, because a profiler that has once been attached to a GPU slows every later launch.
    return _with_speedups([profiled(case, workloads, timing, traces) for timing in timings])


def time_rows(
    case: Case, workloads: Workloads, engine: str, checks: dict[str, CheckResult], batches: Sequence[int], repeats: int
) -> Iterator[Timing]:
    """Yield each of an engine's rows as it is timed or, if its checks did not pass, one row that says so."""
    unmet = _first_unmet_check(case, engine, checks)
    if unmet is not None:
        device = case.device if engine in COMPILED_ENGINES else "cpu"
        yield Timing(engine, unmet.status, f"not timed: {unmet.name} {unmet.status}", device=device)
        return
    for row in rows(case, engine, batches):
        yield _time(case, workloads.of(row), repeats)


def _first_unmet_check(case: Case, engine: str, checks: dict[str, CheckResult]) -> CheckResult | None:
    """Return the first check that this engine needs and that did not pass, if there is one.

    Only this engine's part of the cuda check counts, so that a fault in stock leaves fused its times.
    """
    needed = [checks[name] for name in needed_checks(engine, case.device)]
    return first_unmet(cuda.result_for(check, engine) if check.name == cuda.NAME else check for check in needed)


def all_timed(timings: list[Timing]) -> CheckResult:
    reasons = [
        f"{each.row if each.mode or each.flies > 1 else each.engine}: {each.reason}" for each in timings if each.reason
    ]
    summary = "; ".join(reasons) or f"{counted(len(timings), 'row')} timed, each with the spikes of a checked run"
    return CheckResult(TIMING, worst(each.status for each in timings), summary)


def _time(case: Case, workload: Workload, repeats: int) -> Timing:
    row = workload.row
    case.progress(f"timing {row}", 0, None)
    try:
        measured = (measure_on_gpu if row.device == "cuda" else measure)(case, workload, repeats)
    except (DeviceError, ProcessError) as error:
        return Timing(status=Status.NOT_RUN, reason=f"not timed: {error}", **asdict(row))
    if any(hashes != workload.spikes_sha256 for hashes in measured.pop("hashes")):
        return Timing(status=Status.FAILED, reason="not timed: its spikes differ from the checked run's", **asdict(row))
    pace = median(measured["step_seconds"]) / len(workload.steps) * 1000 * STEPS_PER_MS
    speeds = {"seconds_per_simulated_second": pace, "fly_seconds_per_second": row.flies / pace}
    return Timing(status=Status.PASSED, steps=len(workload.steps), **asdict(row) | speeds | measured)


def profiled(case: Case, workloads: Workloads, timing: Timing, traces: Path | None) -> Timing:
    """Add a GPU row's counts of launches and operations, and write its trace if `traces` names a folder."""
    row = timing.row
    if timing.status != Status.PASSED or row.engine not in COMPILED_ENGINES or not (traces or row.device == "cuda"):
        return timing
    case.progress(f"profiling {row}", 0, None)
    name = f"trace-{row.engine}-{row.mode or f'{row.threads}-threads'}-{row.flies}.json"
    launches, operations = profile(case, workloads.of(row), traces and traces / name)
    return replace(timing, launches_per_step=launches, gpu_operations_per_step=operations)


def _with_speedups(timings: list[Timing]) -> list[Timing]:
    paces = {(timing.engine, timing.threads): timing.seconds_per_simulated_second for timing in timings}
    baseline = paces.get(("brian2", 1))
    return [
        replace(timing, speedup=baseline / pace * timing.flies)
        if baseline and (pace := timing.seconds_per_simulated_second)
        else timing
        for timing in timings
    ]
