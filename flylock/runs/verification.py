"""Runs the checks of `verify` or `replay` on a case, and publishes their verdicts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from fly_core.support.devices import find_gpu
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from flylock.runs import spike_baseline
from flylock.runs.evidence import with_weights, write_failures, write_spikes
from flylock.runs.provenance import device_record
from flylock.runs.request import Request
from flylock.runs.run import Run
from oracles.case import Case
from oracles.checks import CHECK_NAMES
from oracles.guard import guarded
from oracles.neurons import cuda, lockstep
from properties import suite
from reports.schema.details import Details, SavedSpikes
from reports.schema.inputs import RunInputs
from reports.schema.reading import RESULTS
from reports.schema.results import INTERRUPTION, NOT_SELECTED, CheckResult, Status, Verification

INTERRUPTED = CheckResult(INTERRUPTION, Status.NOT_RUN, "the run was interrupted, and so is no pass")


@dataclass(frozen=True)
class Plan:
    selected: tuple[str, ...]
    required: tuple[str, ...]  # and so never excused
    effort: suite.Effort = suite.QUICK
    seed: int = 0
    baseline: spike_baseline.SpikeBaseline | None = None


def check_names(names: Iterable[str], *, with_baseline: bool = False) -> tuple[str, ...]:
    """Return the names, each of which must be a check's."""
    for name in (checked := tuple(names)):
        if name == spike_baseline.NAME and not with_baseline:
            raise InputError(f"the check {name!r} needs --baseline RUN")
        if name not in (*CHECK_NAMES, spike_baseline.NAME):
            raise InputError(f"unknown check {name!r}; choose from {', '.join(CHECK_NAMES)}")
    return checked


def selection(only: tuple[str, ...], required: tuple[str, ...], device: str | None) -> tuple[str, ...]:
    """Return the checks to run. A run that is kept to the CPU leaves the machine's GPU alone, and is partial."""
    spares_gpu = device == "cpu" and find_gpu().present
    declared = suite.all_checks()
    wanted = only or [name for name in CHECK_NAMES if not (spares_gpu and declared[name].needs_gpu)]
    return tuple(name for name in CHECK_NAMES if name in wanted or name in required)


def among_all_checks(reached: Iterable[CheckResult]) -> list[CheckResult]:
    """Return an entry for every check, in order. One that is not among `reached` was not selected."""
    unselected = {name: CheckResult(name, Status.NOT_RUN, NOT_SELECTED) for name in CHECK_NAMES}
    return list((unselected | {check.name: check for check in reached}).values())


def run_checks(
    request: Request,
    plan: Plan,
    run: Run,
    progress: Progress | None,
    on_verdict: Callable[[CheckResult], None] | None = None,
) -> Verification:
    """Run the plan, and publish the report. After an interrupt, publish the verdicts so far and raise it again."""
    selected = (*plan.selected, spike_baseline.NAME) if plan.baseline else plan.selected
    seeds = request.seeds() | ({suite.NAME: plan.seed} if suite.NAME in selected else {})
    with request.open(progress, cached=False) as case:
        record = request.record(case)
        reached: dict[str, CheckResult] = {}
        finished_files: set[Path] = set()

        def publish(checks: list[CheckResult], excused: tuple[str, ...], spikes: SavedSpikes | None) -> Verification:
            device = device_record(case.device, gpu_used=cuda.NAME in selected and not find_gpu().problem)
            names = tuple(check.name for check in checks)
            inputs = with_weights(record, case)
            result = Verification(
                among_all_checks(checks), names, inputs, device, excused, details=Details(spikes=spikes)
            )
            return run.publish(result, case.evidence, seeds)

        try:
            for check in _verdicts(case, plan, record):
                write_failures(request, case, [check])
                finished_files = set(case.evidence.iterdir())
                reached[check.name] = check
                if on_verdict:
                    on_verdict(check)
            case.progress("writing the report", 0, None)
            spikes = _write_default_run(request, case, reached.get(lockstep.NAME))
        except KeyboardInterrupt as interrupt:
            if reached:
                for half_written in set(case.evidence.iterdir()) - finished_files:
                    half_written.unlink()
                checks = [
                    reached.get(name, replace(INTERRUPTED, name=name, summary="not reached")) for name in selected
                ]
                result = publish([*checks, INTERRUPTED], (), None)
                interrupt.add_note(f"INTERRUPTED, which is no pass. The verdicts so far: {result.folder / RESULTS}")
            else:
                interrupt.add_note("INTERRUPTED before any verdict, so nothing was written.")
            raise
        declared = suite.all_checks()
        excusable = [name for name in plan.selected if name not in plan.required]
        excused = tuple(name for name in excusable if declared[name].is_excused(reached[name]))
        return publish([reached[name] for name in selected], excused, spikes)


def _verdicts(case: Case, plan: Plan, record: RunInputs) -> Iterator[CheckResult]:
    declared = suite.all_checks(plan.effort, plan.seed)
    for name in plan.selected:
        yield declared[name](case)
    if plan.baseline:
        yield guarded(spike_baseline.NAME, partial(plan.baseline.check, case, record))


def _write_default_run(request: Request, case: Case, followed: CheckResult | None) -> SavedSpikes | None:
    """Write the spikes of `fused`, if a check needed them, and plot them with what `lockstep` measured."""
    if not Case.default_run.if_built(case):
        return None
    recording = case.default_run.recording
    spikes = recording.spike_steps, recording.spike_neurons
    return write_spikes(request, case, spikes, case.weights.layout.labels.ids, "fused", followed)
