"""The plots, spikes and counterexamples that go beside a verdict."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fly_core.checkpoint import TENSORS, recorded_hashes, weights_sha256
from flylock.counterexamples import write_counterexample
from flylock.inputs import Inputs
from flylock.run_files import SPIKE_SCHEMA
from oracles.case import Case, spikes_sha256
from oracles.judge.following import Spikes
from reports.plots import plot_failure, plot_run
from reports.results import CheckResult, Status


def plot_failures(inputs: Inputs, case: Case, checks: list[CheckResult]) -> None:
    for check in checks:
        if check.failure:
            title = f"{check.name} failed on {inputs.connectome} ({case.source.description})"
            plot_failure(case.evidence / f"failure-{check.name}.png", check.failure, title)


def write_failures(inputs: Inputs, case: Case, checks: list[CheckResult]) -> None:
    plot_failures(inputs, case, checks)
    for check in checks:
        if check.status == Status.FAILED:
            write_counterexample(case, check)


def write_spikes(
    inputs: Inputs, case: Case, spikes: Spikes, all_ids: np.ndarray, whose: str, lockstep: dict[str, Any]
) -> dict[str, Any]:
    """Returns what results.json records of them."""
    steps, ids = spikes[0], all_ids[spikes[1]]
    pq.write_table(pa.table([steps, ids], SPIKE_SCHEMA), case.evidence / "spikes.parquet")
    title = f"{inputs.connectome} ({case.source.description}): {whose}'s spikes"
    plot_run(case.evidence / "run.png", spikes, len(all_ids), case.steps, lockstep, title)
    return {"spikes": {"count": len(steps), "sha256": spikes_sha256(steps, ids)}}


def weights_record(case: Case) -> dict[str, Any]:
    """Of those that the checks needed."""
    record = {"host": case.hosted.files.origin} if "hosted" in vars(case) else {}
    if "weights" in vars(case) and not case.model:
        saved = recorded_hashes(case.checkpoint)[TENSORS] if "checkpoint" in vars(case) else None
        record["weights"] = {"sha256": saved or weights_sha256(case.weights)}
    return record
