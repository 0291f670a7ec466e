"""The plots, spikes and counterexamples that go beside a verdict."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fly_core.checkpoint.files import TENSORS, recorded_hashes, weights_sha256
from fly_core.support.storage import arrays_sha256
from flylock.runs.counterexamples import write_counterexample
from flylock.runs.inputs import Inputs
from flylock.runs.run_files import SPIKE_SCHEMA
from oracles.case import Case
from oracles.compare.outcome import spikes_sha256
from oracles.judge.following import Spikes
from oracles.merged.hosted import host_used
from reports.render.plots import plot_failure, plot_run
from reports.render.text import counted
from reports.schema.results import CheckResult, Status


def plot_failures(inputs: Inputs, case: Case, checks: list[CheckResult]) -> None:
    for check in checks:
        if check.failure:
            title = f"{check.name} failed on {inputs.connectome} ({case.source.description})"
            if "failed_trial" in check.figures:
                title += f", in trial {check.figures['failed_trial']}"
            plot_failure(case.evidence / f"failure-{check.name}.png", check.failure, title)


def write_failures(inputs: Inputs, case: Case, checks: list[CheckResult]) -> None:
    plot_failures(inputs, case, checks)
    for check in checks:
        if check.status == Status.FAILED:
            write_counterexample(case, check)


def write_spikes(
    inputs: Inputs, case: Case, spikes: Spikes, all_ids: np.ndarray, whose: str, lockstep: dict[str, Any]
) -> dict[str, Any]:
    """Write one run's spikes and their plot, and return what results.json records of them."""
    _plot_spikes(inputs, case, spikes, len(all_ids), f"{whose}'s spikes", lockstep)
    return {"spikes": _write_one_trial(case, spikes[0], all_ids[spikes[1]])}


def write_judged_spikes(
    inputs: Inputs, case: Case, trials: dict[int, Spikes], check: CheckResult, *, named: bool
) -> dict[str, Any]:
    """Write every trial's spikes, plot the first wrong trial or else the first, and return their record."""
    ids = case.connectome.ids
    shown = check.figures.get("failed_trial", next(iter(trials)))
    subject = "the table's spikes"
    if named:
        subject += f" in trial {shown}"
    if len(trials) > 1:
        subject += f", one of {len(trials):,} trials"
    if given := check.figures.get("given_neurons"):
        subject += f"\nThe spikes of {counted(given, 'excited neuron')} are taken as given"
    _plot_spikes(inputs, case, trials[shown], len(ids), subject, {})
    steps, neurons = map(np.concatenate, zip(*trials.values(), strict=True))
    if len(trials) == 1:
        return {"spikes": _write_one_trial(case, steps, ids[neurons])}
    numbers = np.repeat(np.array(list(trials), np.int64), [len(each[0]) for each in trials.values()])
    table = pa.table([steps, ids[neurons], numbers], SPIKE_SCHEMA.append(pa.field("trial", pa.int64())))
    pq.write_table(table, case.evidence / "spikes.parquet")
    sha256 = arrays_sha256(steps, ids[neurons], numbers)
    return {"spikes": {"count": len(steps), "sha256": sha256, "trials": len(trials)}}


def _write_one_trial(case: Case, steps: np.ndarray, ids: np.ndarray) -> dict[str, Any]:
    pq.write_table(pa.table([steps, ids], SPIKE_SCHEMA), case.evidence / "spikes.parquet")
    return {"count": len(steps), "sha256": spikes_sha256(steps, ids)}


def _plot_spikes(
    inputs: Inputs, case: Case, spikes: Spikes, neurons: int, subject: str, lockstep: dict[str, Any]
) -> None:
    title = f"{inputs.connectome} ({case.source.description}): {subject}"
    plot_run(case.evidence / "run.png", spikes, neurons, case.steps, lockstep, title)


def weights_record(case: Case) -> dict[str, Any]:
    """Return the record of the host and the compiled weights, if the checks used them."""
    host, weights, checkpoint = host_used(case), Case.weights.if_built(case), Case.checkpoint.if_built(case)
    record = {"host": host.origin} if host else {}
    if weights and not case.model:
        record["weights"] = {"sha256": recorded_hashes(checkpoint)[TENSORS] if checkpoint else weights_sha256(weights)}
    return record
