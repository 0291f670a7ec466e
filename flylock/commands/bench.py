"""Checks the engines on a workload, then times those that passed."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from fly_core.engines.batch import check_flies
from fly_core.engines.choice import COMPILED_ENGINES
from fly_core.hosts.finding import PILOT
from fly_core.inputs.perturbations import Named, Rated
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from fly_core.world.calibration.pools import require_types
from flylock.benchmark import closed_loop, hosted, poisson
from flylock.benchmark.baseline import FEWEST_REPEATS, read_baseline
from flylock.benchmark.timing import all_timed, time_engines
from flylock.benchmark.workloads import needed_checks
from flylock.campaigns.trials import check_duration, trials_for
from flylock.package.versions import versions
from flylock.runs.engines import ENGINES, check_engine_name
from flylock.runs.evidence import with_weights, write_failures
from flylock.runs.inputs import DEFAULT_MS, Inputs
from flylock.runs.provenance import device_record
from flylock.runs.report import Report
from oracles.case import Case
from oracles.checks import load_checks
from oracles.guard import guarded
from reports.render.plots import plot_timings
from reports.schema.bench import Benchmark
from reports.schema.details import Details
from reports.schema.results import write_json

CHECKS = load_checks()
MOST_REPEATS = 100


def bench(
    connectome: str | Path = "demo",
    stimulus: str | Path | None = None,
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    excite: Rated = (),
    silence: Named = (),
    skip_absent: bool = False,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    trials: int | None = None,
    seed: int = 0,
    host: str | Path | None = None,
    host_dtype: str = "float32",
    windows: int = 0,
    engines: Iterable[str] = (),
    device: str | None = None,
    batches: Iterable[int] = (),
    threads: int | None = None,
    repeats: int = 3,
    profile: bool = False,
    baseline: str | Path | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Benchmark:
    """Time the engines side by side, and write bench.json, a chart and a report to `out`, by default under runs/.

    With `excite`, it times that many trials end to end, beside Brian2.
    """
    asked = [engines] if isinstance(engines, str) else list(dict.fromkeys(engines))
    engines = asked or list(ENGINES)
    batches = [batches] if isinstance(batches, int) else sorted(set(batches))
    for engine in engines:
        check_engine_name(engine)
    fewest = 1 if baseline is None else FEWEST_REPEATS
    if not fewest <= repeats <= MOST_REPEATS:
        purpose = " to compare with a baseline" * (baseline is not None)
        raise InputError(f"repeats must be from {fewest} to {MOST_REPEATS}{purpose}, not {repeats}")
    if windows not in range(closed_loop.MOST_WINDOWS + 1):
        raise InputError(f"--windows must be from 0 to the limit of {closed_loop.MOST_WINDOWS:,}, not {windows}")
    host = PILOT if windows and host is None else host
    saved = None if baseline is None else read_baseline(baseline)
    inputs = Inputs(connectome, stimulus, ms, adapt, threads, device=device, host=host)
    inputs = inputs.under(excite, silence, seed, skip_absent=skip_absent).with_protocol(unknown_sign, min_synapses)
    if inputs.trial.perturbation or trials is not None:
        others = asked, batches, profile, stimulus, host, baseline, device == "cuda"
        if any(others) or not inputs.trial.perturbation.excite:
            raise InputError("trials are timed with --excite, on the CPU, and without a stimulus or other benchmarks")
        check_duration(ms)
        trials = trials_for(trials, excites=True)
        report = Report("bench", out, overwrite, key, **inputs.options(), trials=trials, repeats=repeats)
        return _bench_trials(replace(inputs, device="cpu"), trials, repeats, report, progress)
    options = {"engine": engines, "batch": batches, "repeats": repeats, "profile": profile, "baseline": baseline}
    options["windows"] = windows or None
    if host_dtype != "float32":
        from fly_core.hosts.reader import check_dtype

        if check_dtype(host_dtype) and host is None:
            raise InputError("--host-dtype needs --host")
        options["host_dtype"] = host_dtype
    report = Report("bench", out, overwrite, key, **inputs.options() | options)
    if not set(engines) & set(COMPILED_ENGINES) and host is None:
        if batches or device == "cuda":
            raise InputError("the references run one fly on the CPU; a batch or cuda needs the engine fused or stock")
        inputs = replace(inputs, device="cpu")
    with inputs.open(progress, cached=False) as case:
        if windows:
            require_types(case.connectome)
        for engine in set(engines) & set(COMPILED_ENGINES):
            for flies in batches:
                check_flies(flies, len(case.connectome), engine)
        inputs_record, hardware = inputs.record(case), device_record(case.device)
        if saved:
            saved.require_same(inputs_record, hardware)
        needed = {name for engine in engines for name in needed_checks(engine, case.device)}
        needed |= set(hosted.NEEDED_CHECKS if case.host else ()) | set(closed_loop.NEEDED_CHECKS if windows else ())
        # A check's duration is left out, since it would be a time for an engine that may have failed.
        checks = {name: replace(CHECKS[name](case), seconds=0) for name in CHECKS if name in needed}
        cost = (
            guarded(hosted.NAME, partial(hosted.merging_cost, case, checks, repeats, host_dtype)) if case.host else None
        )
        looping = partial(closed_loop.loop_cost, case, checks, windows, host_dtype)
        loop_cost = guarded(closed_loop.NAME, looping) if windows else None
        traces = case.evidence if profile else None
        timings = time_engines(case, engines, checks, batches=batches, repeats=repeats, traces=traces)
        comparison = saved.compare(timings) if saved else None

        optional = [each for each in (cost, loop_cost, comparison) if each is not None]
        verdicts = [*checks.values(), all_timed(timings), *optional]
        names = tuple(each.name for each in verdicts)
        result = Benchmark(
            verdicts, names, with_weights(inputs_record, case), hardware, details=Details(timings=timings)
        )
        return _publish(result, inputs, case, report)


def _bench_trials(inputs: Inputs, trials: int, repeats: int, report: Report, progress: Progress | None) -> Benchmark:
    with inputs.open(progress, cached=False) as case:
        checks = {name: replace(CHECKS[name](case), seconds=0) for name in poisson.NEEDED_CHECKS}
        cost = guarded(poisson.NAME, partial(poisson.trials_cost, case, checks, trials, repeats))
        result = Benchmark([*checks.values(), cost], (*checks, cost.name), inputs.record(case), device_record("cpu"))
        return _publish(result, inputs, case, report)


def _publish(result: Benchmark, inputs: Inputs, case: Case, report: Report) -> Benchmark:
    """Write bench.json, the chart and the failed checks' evidence, and then the report."""
    record = result.bench_record(versions())
    write_failures(inputs, case, record.checks)
    _plot(result, case.evidence / "bench.png")
    write_json(case.evidence / "bench.json", record)
    return report.publish(result, case.evidence, inputs.seeds())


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
