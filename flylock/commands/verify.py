"""The main job: run the checks and record the verdict."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from fly_core.connectomes.sources import find_source
from fly_core.inputs.perturbations import Named, Rated
from fly_core.inputs.tables import check_file
from fly_core.support.devices import choose_device, find_gpu
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from flylock.circuits.failures import replay_circuit
from flylock.runs import counterexamples, spike_baseline
from flylock.runs.evidence import with_weights, write_failures, write_spikes
from flylock.runs.inputs import DEFAULT_MS, Inputs
from flylock.runs.provenance import device_record
from flylock.runs.report import Report
from flylock.tasks import episodes
from oracles import checks as registry
from oracles.case import Case
from oracles.guard import guarded
from oracles.neurons import cuda, lockstep
from properties import suite
from reports.schema.details import Details
from reports.schema.inputs import RunInputs
from reports.schema.results import NOT_SELECTED, CheckResult, Status, Verification

CHECK_NAMES = (*registry.MODULES, suite.NAME)


@dataclass(frozen=True)
class Plan:
    selected: tuple[str, ...]
    required: tuple[str, ...]
    effort: suite.Effort = suite.QUICK
    seed: int = 0
    baseline: spike_baseline.SpikeBaseline | None = None


def verify(
    connectome: str | Path | None = None,
    stimulus: str | Path | None = None,
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    excite: Rated = (),
    silence: Named = (),
    skip_absent: bool = False,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    trial: int = 0,
    model: str | Path | None = None,
    host: str | Path | None = None,
    only: Iterable[str] = (),
    require: Iterable[str] = (),
    baseline: str | Path | None = None,
    device: str | None = None,
    threads: int | None = None,
    stock_steps: int | None = None,
    seed: int = 0,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Run every check, or those in `only` and `require`, and write a signed report to `out`, by default under runs/."""
    narrowed, required = (_check_names(names, baseline is not None) for names in (only, require))
    inputs = Inputs.of(connectome, stimulus, ms, adapt, threads, stock_steps, device, model).with_host(host)
    inputs = inputs.under(excite, silence, seed, trial, skip_absent).with_protocol(unknown_sign, min_synapses)
    # Asked to keep to the CPU, a run leaves the machine's GPU alone, and is partial for it.
    usual = [
        name
        for name in CHECK_NAMES
        if not (suite.all_checks()[name].needs_gpu and device == "cpu" and find_gpu().present)
    ]
    plan = Plan(
        tuple(name for name in CHECK_NAMES if name in (narrowed or usual) or name in required),
        tuple(required),
        suite.LONG if suite.NAME in narrowed else suite.QUICK,
        seed,
        None if baseline is None else spike_baseline.read_spike_baseline(baseline, inputs.steps),
    )
    options = inputs.options() | {"only": narrowed, "require": required, "baseline": baseline}
    report = Report("verify", out, overwrite, key, **options)
    if plan.baseline:
        report.spare(*plan.baseline.files)
    return _verify(inputs, plan, report, progress)


def replay(
    counterexample: str | Path,
    *,
    connectome: str | Path | None = None,
    device: str | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Run a failed check again on today's code, by default on the kind of device where it failed, or recorded episodes.

    `connectome` says where its files are now, if they have moved.
    """
    path = Path(counterexample).expanduser()
    check_file(path)
    report = Report("replay", out, overwrite, key, counterexample, connectome=connectome, device=device)
    if episodes.holds_episodes(path):
        return episodes.replay_episodes(path, connectome, device, report, progress)
    saved = counterexamples.read_counterexample(path)
    if isinstance(saved, counterexamples.OfACircuit):
        if connectome is not None:
            raise InputError("--connectome has no meaning here: a circuit is replayed from its own file")
        return replay_circuit(path, saved, device, report)
    with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
        if isinstance(saved, counterexamples.OfAProperty):
            return _replay_example(path, saved, device, report, Path(scratch))
        inputs = counterexamples.inputs_of(path, saved, Path(scratch))
        inputs = replace(inputs, connectome=connectome or inputs.connectome, device=device or inputs.device)
        if find_source(inputs.connectome).hashes != saved.sha256:
            raise InputError(f"{inputs.connectome}: these are not the files that the counterexample was found on")
        checks = tuple(_check_names(saved.check))
        return _verify(inputs, Plan(checks, checks), report, progress)


def _replay_example(
    path: Path, saved: counterexamples.OfAProperty, device: str | None, report: Report, scratch: Path
) -> Verification:
    subject, example = counterexamples.example_of(path, saved, device)
    check = guarded(suite.NAME, partial(suite.check_example, saved.property, subject, example))
    if check.status == Status.FAILED:
        counterexamples.write_example(scratch, check)
    checks = [check if name == suite.NAME else _not_selected(name) for name in CHECK_NAMES]
    hardware = device_record(choose_device(subject.device))
    return report.publish(
        Verification(checks, (suite.NAME,), RunInputs(networks=f"the example in {path}"), hardware), scratch
    )


def _check_names(names: Iterable[str], with_baseline: bool = False) -> list[str]:
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        if name == spike_baseline.NAME and not with_baseline:
            raise InputError(f"the check {name!r} needs --baseline RUN")
        if name not in (*CHECK_NAMES, spike_baseline.NAME):
            raise InputError(f"unknown check {name!r}; choose from {', '.join(CHECK_NAMES)}")
    return names


def _not_selected(name: str) -> CheckResult:
    return CheckResult(name, Status.NOT_RUN, NOT_SELECTED)


def _verify(inputs: Inputs, plan: Plan, report: Report, progress: Progress | None) -> Verification:
    selected = plan.selected
    declared = suite.all_checks(plan.effort, plan.seed)
    with inputs.open(progress, cached=False) as case:
        record = inputs.record(case)
        checks = {name: declared[name](case) if name in selected else _not_selected(name) for name in CHECK_NAMES}
        if plan.baseline:
            checks[spike_baseline.NAME] = guarded(spike_baseline.NAME, partial(plan.baseline.check, case, record))
            selected += (spike_baseline.NAME,)

        case.progress("writing the report", 0, None)
        write_failures(inputs, case, list(checks.values()))
        spikes = None
        if Case.default_run.if_built(case):
            run, ids = case.default_run.recording, case.weights.layout.labels.ids
            spikes = write_spikes(
                inputs, case, (run.spike_steps, run.spike_neurons), ids, "fused", checks[lockstep.NAME]
            )
        device = device_record(case.device, gpu_used=cuda.NAME in selected and not find_gpu().problem)
        excused = tuple(
            name for name in plan.selected if name not in plan.required and declared[name].is_excused(checks[name])
        )
        result = Verification(
            list(checks.values()), selected, with_weights(record, case), device, excused, details=Details(spikes=spikes)
        )
        return report.publish(
            result, case.evidence, inputs.seeds() | ({suite.NAME: plan.seed} if suite.NAME in selected else {})
        )
