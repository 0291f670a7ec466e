"""Checks the engines on a workload, then times those that passed."""

from collections.abc import Collection, Iterable
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated

from fly_core.engines.batch import check_flies
from fly_core.engines.choice import COMPILED_ENGINES
from fly_core.support.errors import InputError
from fly_core.world.calibration.pools import require_types
from flylock.benchmark import closed_loop, hosted, poisson
from flylock.benchmark.baseline import FEWEST_REPEATS, read_baseline
from flylock.benchmark.timing import all_timed, time_engines
from flylock.benchmark.workloads import needed_checks
from flylock.campaigns.trials import check_duration, trials_for
from flylock.options import shared
from flylock.options.declaring import Option, command, listed
from flylock.options.shared import (
    DEFAULT_MS,
    HOSTS,
    Adapt,
    Connectome,
    Device,
    HostDtype,
    KickSeed,
    Ms,
    Perturbing,
    Reading,
    Signed,
    Stimulus,
    Threads,
    TrialCount,
)
from flylock.package.versions import versions
from flylock.runs.engines import ENGINES, check_engine_name
from flylock.runs.evidence import with_weights, write_failures
from flylock.runs.provenance import device_record
from flylock.runs.request import Request
from flylock.runs.run import Run
from oracles.case import Case
from oracles.checks import load_checks
from oracles.guard import guarded
from reports.render.plots import plot_timings
from reports.schema.bench import Benchmark
from reports.schema.details import Details
from reports.schema.results import CheckResult, write_json

CHECKS = load_checks()
MOST_REPEATS = 100


@dataclass(frozen=True)
class Options(Perturbing, Reading, Signed):
    connectome: Connectome = "demo"
    stimulus: Stimulus = None
    _: KW_ONLY
    ms: Ms = DEFAULT_MS
    adapt: Adapt = False
    engines: Annotated[
        Iterable[str],
        Option(f"Time just this engine: {shared.ENGINES}.", "NAME", default="all", flag="--engine", repeats=True),
    ] = ()
    device: Device = None
    batches: Annotated[
        Iterable[int],
        Option(
            "Time fused and stock on this many flies at once.",
            "N",
            default="1; on CUDA, several sizes",
            flag="--batch",
            repeats=True,
        ),
    ] = ()
    threads: Threads = None
    repeats: Annotated[int, Option("Timed runs of each engine. The median is shown.", "N")] = 3
    profile: Annotated[bool, Option("Also save a trace of each fused and stock row.")] = False
    baseline: Annotated[
        str | Path | None, Option("An earlier benchmark. Fail if a row is slower beyond noise.", "RUN")
    ] = None
    host: Annotated[
        str | Path | None, Option(f"Also time the fly merged with this language model: {HOSTS}.", "NAME")
    ] = None
    host_dtype: HostDtype = "float32"
    windows: Annotated[
        int, Option("Also time this many windows of the closed loop, by default with the host pilot.", "N")
    ] = 0
    trials: TrialCount = None
    seed: KickSeed = 0


@command(Options)
def bench(options: Options) -> Benchmark:
    """Check the engines on a workload, then time those that passed side by side.

    With excited neurons, it times Poisson trials end to end instead, beside Brian2.
    """
    options = replace(
        options, engines=list(dict.fromkeys(listed(options.engines))), batches=sorted(set(listed(options.batches)))
    )
    for engine in options.engines:
        check_engine_name(engine)
    fewest, purpose = (1, "") if options.baseline is None else (FEWEST_REPEATS, " to compare with a baseline")
    if not fewest <= options.repeats <= MOST_REPEATS:
        raise InputError(f"repeats must be from {fewest} to {MOST_REPEATS}{purpose}, not {options.repeats}")
    if options.windows not in range(closed_loop.MOST_WINDOWS + 1):
        most = closed_loop.MOST_WINDOWS
        raise InputError(f"--windows must be from 0 to the limit of {most:,}, not {options.windows}")
    request = Request.of(options)
    if options.windows:
        request = request.with_host(options.host)
    if request.trial.perturbation or options.trials is not None:
        return _bench_trials(request, request.settled(options))
    return _bench_engines(request, request.settled(options))


def _bench_engines(request: Request, options: Options) -> Benchmark:
    engines = list(options.engines or ENGINES)
    compiled = set(engines) & set(COMPILED_ENGINES)
    batches = list(options.batches)
    saved = None if options.baseline is None else read_baseline(options.baseline)
    if options.host_dtype != "float32":
        from fly_core.hosts.reader import check_dtype

        if check_dtype(options.host_dtype) and request.host is None:
            raise InputError("--host-dtype needs --host")
    run = Run("bench", options)
    if not compiled and request.host is None:
        if batches or options.device == "cuda":
            raise InputError("the references run one fly on the CPU; a batch or cuda needs the engine fused or stock")
        request = replace(request, device="cpu")

    with request.open(options.progress, cached=False) as case:
        if options.windows:
            require_types(case.connectome)
        for engine, flies in product(compiled, batches):
            check_flies(flies, len(case.connectome), engine)
        record = request.record(case)
        hardware = device_record(case.device)
        if saved:
            saved.require_same(record, hardware)

        needed = [name for engine in engines for name in needed_checks(engine, case.device)]
        needed += hosted.NEEDED_CHECKS if case.host else ()
        needed += closed_loop.NEEDED_CHECKS if options.windows else ()
        checks = _untimed_checks(case, needed)
        costs = []
        if case.host:
            merging = partial(hosted.merging_cost, case, checks, options.repeats, options.host_dtype)
            costs.append(guarded(hosted.NAME, merging))
        if options.windows:
            looping = partial(closed_loop.loop_cost, case, checks, options.windows, options.host_dtype)
            costs.append(guarded(closed_loop.NAME, looping))
        traces = case.evidence if options.profile else None
        timings = time_engines(case, engines, checks, batches=batches, repeats=options.repeats, traces=traces)

        verdicts = [*checks.values(), all_timed(timings), *costs]
        if saved:
            verdicts.append(saved.compare(timings))
        names = tuple(each.name for each in verdicts)
        result = Benchmark(verdicts, names, with_weights(record, case), hardware, details=Details(timings=timings))
        return _publish(result, request, case, run)


def _bench_trials(request: Request, options: Options) -> Benchmark:
    others = options.engines, options.batches, options.profile, options.stimulus, options.host, options.baseline
    if any(others) or options.device == "cuda" or not request.trial.perturbation.excite:
        raise InputError("trials are timed with --excite, on the CPU, and without a stimulus or other benchmarks")
    check_duration(options.ms)
    trials = trials_for(options.trials, excites=True)
    run = Run("bench", replace(options, trials=trials))
    request = replace(request, device="cpu")
    with request.open(options.progress, cached=False) as case:
        checks = _untimed_checks(case, poisson.NEEDED_CHECKS)
        cost = guarded(poisson.NAME, partial(poisson.trials_cost, case, checks, trials, options.repeats))
        result = Benchmark([*checks.values(), cost], (*checks, cost.name), request.record(case), device_record("cpu"))
        return _publish(result, request, case, run)


def _untimed_checks(case: Case, names: Collection[str]) -> dict[str, CheckResult]:
    """Run these checks. Their durations are left out, since each would be a time for an engine that may have failed."""
    return {name: replace(check(case), seconds=0) for name, check in CHECKS.items() if name in names}


def _publish(result: Benchmark, request: Request, case: Case, run: Run) -> Benchmark:
    """Write bench.json, the chart and the failed checks' evidence, and then the report."""
    record = result.bench_record(versions())
    write_failures(request, case, record.checks)
    _plot(result, case.evidence / "bench.png")
    write_json(case.evidence / "bench.json", record)
    return run.publish(result, case.evidence, request.seeds())


def _plot(result: Benchmark, path: Path) -> None:
    """Draw the rows that were timed, if there are any."""
    timed = [timing for timing in result.timings if timing.step_seconds]
    if not timed:
        return
    connectome, device = result.inputs.connectome, result.device
    assert connectome and device
    hardware = f"{device.gpu.name} and {device.cpu}" if device.gpu else f"{device.cpu}; no GPU"
    title = f"{connectome.name} ({connectome.description}), {connectome.neurons:,} neurons\n{hardware}"
    plot_timings(path, timed, title)
