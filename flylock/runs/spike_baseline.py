"""`baseline`: this run has the spikes of an earlier one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fly_core.checkpoint.files import TENSORS
from fly_core.support.errors import InputError
from fly_core.support.processes import ROOT
from flylock.package.versions import versions
from flylock.runs.evidence import with_weights
from flylock.runs.provenance import code_sha256, device_record
from flylock.runs.run import as_input_errors
from oracles.case import Case
from oracles.compare.differences import spike_difference
from oracles.compare.explanation import NO_SPIKE
from oracles.compare.outcome import spikes_sha256
from reports.schema.entries import Figures
from reports.schema.inputs import RunInputs
from reports.schema.lockstep import LockstepFigures
from reports.schema.provenance import Device
from reports.schema.reading import RESULTS, read_results, read_simulation, results_path
from reports.schema.results import CheckResult, Status, Verification
from reports.schema.simulation import SimulationRecord
from reports.signing.gate import why_it_did_not_pass

NAME = "baseline"
ENGINE, JUDGED = "fused", "a judged table"
UNRECORDED = object()
# The entries whose values say something to a reader, unlike a hash.
SHOWN = ("the engine", "the device", "flylock's version")


class BaselineFigures(Figures):
    path: str
    spikes: int
    baseline_sha256: str


@dataclass(frozen=True)
class SpikeBaseline:
    path: Path
    steps: int
    causes: dict[str, Any]  # everything that decided its spikes
    sha256: str
    spikes: tuple[np.ndarray, np.ndarray] | None  # steps and IDs, if the table was kept

    @property
    def files(self) -> list[Path]:
        """Those that it was read from."""
        return [self.path] if self.spikes is None else [self.path, self.path.with_name("spikes.parquet")]

    def check(self, case: Case, inputs: RunInputs) -> CheckResult:
        recording = case.default_run.recording
        spikes = recording.spike_steps, case.weights.layout.labels.ids[recording.spike_neurons]
        figures = BaselineFigures(path=str(self.path), spikes=len(spikes[0]), baseline_sha256=self.sha256)
        causes = _causes(with_weights(inputs, case), ENGINE, device_record(case.device), versions(), code_sha256(ROOT))
        if spikes_sha256(*spikes) == self.sha256:
            if not figures.spikes:
                return CheckResult(NAME, Status.NOT_RUN, NO_SPIKE, figures)
            summary = f"the same {figures.spikes:,} spikes as in {self.path}"
            if changed := _changed(self.causes, causes):
                summary += f", although these changed: {', '.join(changed)}"
            return CheckResult(NAME, Status.PASSED, summary, figures)
        summary = f"other spikes than in {self.path}"
        if self.spikes and (first := spike_difference(spikes, self.spikes)):
            kind = "".join(case.connectome.types[case.connectome.ids == first.neuron]) or "unknown"
            where = "this run" if first.values[0] == "spike" else "the baseline"
            summary += (
                f" ({len(spikes[0]):,} here, {len(self.spikes[0]):,} there); "
                f"first at step {first.step}, where neuron {first.neuron} (type {kind}) spikes only in {where}"
            )
        changes = _describe_changes(self.causes, causes)
        return CheckResult(NAME, Status.FAILED, f"{summary}. {changes}", figures)


def _causes(
    inputs: RunInputs, engine: str, device: Device | None, versions: dict[str, str], code: str | None
) -> dict[str, Any]:
    """Return everything that decides a run's spikes, by its name in a summary. `code` is the hash of flylock's."""
    assert inputs.connectome and inputs.stimulus
    checkpoint = inputs.model.files if inputs.model else {}
    libraries = {name: version for name, version in versions.items() if name != "flylock"}
    return {
        "the connectome's files": sorted(inputs.connectome.files.values()),
        "the edits to the wiring": inputs.connectome.edits,
        "the stimulus": inputs.stimulus.sha256,
        "adaptation": inputs.adapt,
        "the excited or silenced neurons": inputs.condition and inputs.condition.sha256,
        "the kicks": inputs.condition and inputs.condition.kicks_sha256,
        "the checkpoint": checkpoint,
        "the engine": engine,
        "the device": device.name if device else UNRECORDED,
        "the weights": inputs.weights.sha256 if inputs.weights else checkpoint.get(TENSORS, UNRECORDED),
        "flylock's version": versions.get("flylock", UNRECORDED),
        "flylock's code": code or UNRECORDED,
        "the platform or a library's version": libraries or UNRECORDED,
    }


def _changed(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    """Name the causes that the baseline records, and that differ now."""
    return [
        f"{name} (then {before[name]}, now {after[name]})" if name in SHOWN else name
        for name in before
        if before[name] is not UNRECORDED and before[name] != after[name]
    ]


def _describe_changes(before: dict[str, Any], after: dict[str, Any]) -> str:
    """Say what differs. Nothing is called the same that the baseline does not record."""
    unrecorded = [name for name in before if before[name] is UNRECORDED]
    sentences = []
    if changed := _changed(before, after):
        sentences.append(f"Also changed: {', '.join(changed)}")
    if unrecorded:
        sentences.append(f"Not recorded in the baseline, and so not compared: {', '.join(unrecorded)}")
    return ". ".join(sentences) or "The inputs, the engine, the weights and the code are the same"


def read_spike_baseline(run: str | Path, steps: int) -> SpikeBaseline:
    """Read the spikes of one trial from a `simulate`, or from a `verify` or `judge` that passed."""
    with as_input_errors():
        path = results_path(run)
        path = path.with_name("run.json") if not path.exists() and path.with_name("run.json").exists() else path
        table = path.with_name("spikes.parquet")
        try:
            if path.name == "run.json":
                baseline = _from_a_simulation(read_simulation(path), path, table)
            else:
                baseline = _from_results(read_results(path), path, table)
        except (KeyError, OSError, pa.ArrowException) as error:
            raise InputError(f"{path}: cannot serve as a baseline ({error!r})") from error
    if baseline.steps != steps:
        raise InputError(
            f"{path}: it ran for {baseline.steps / 10:g} ms, not {steps / 10:g}, so its spikes do not compare"
        )
    return baseline


def _from_a_simulation(record: SimulationRecord, path: Path, table: Path) -> SpikeBaseline:
    _require_one_trial(record.trials, path)
    steps = _steps_of(record.inputs, path)
    spikes = _read_table(table)
    if len(spikes[0]) != record.spikes:
        raise InputError(f"{table}: these are not the spikes that {path.name} records")
    causes = _causes(record.inputs, record.engine, record.device, record.versions, None)
    return SpikeBaseline(path, steps, causes, spikes_sha256(*spikes), spikes)


def _from_results(result: Verification, path: Path, table: Path) -> SpikeBaseline:
    if reasons := why_it_did_not_pass(result):
        raise InputError(f"{path}: a baseline must be a run that passed, and here {'; '.join(reasons)}")
    digest = next((each.spikes_sha256 for each in result.figures_of(LockstepFigures)), None)
    if saved := result.details.spikes:
        _require_one_trial(saved.trials, path)
        digest = saved.sha256
    if not digest:
        raise InputError(f"{path}: this run recorded no spikes, so it cannot serve as a baseline")
    steps = _steps_of(result.inputs, path)
    spikes = _read_table(table) if path.name == RESULTS and table.exists() else None
    if spikes and spikes_sha256(*spikes) != digest:
        raise InputError(f"{table}: these are not the spikes that {path.name} records")
    engine = JUDGED if result.run.command == "judge" else ENGINE
    causes = _causes(result.inputs, engine, result.device, result.versions, result.run.code_sha256)
    return SpikeBaseline(path, steps, causes, digest, spikes)


def _steps_of(inputs: RunInputs, path: Path) -> int:
    """Return a run's duration, and refuse one that does not say what was stepped."""
    if not (inputs.connectome and inputs.stimulus and inputs.steps):
        raise InputError(f"{path}: cannot serve as a baseline, since it lacks its connectome, stimulus or duration")
    return inputs.steps


def _require_one_trial(trials: int | None, path: Path) -> None:
    if trials is not None and trials > 1:
        raise InputError(f"{path}: holds several trials; a baseline is a run of one")


def _read_table(path: Path) -> tuple[np.ndarray, np.ndarray]:
    table = pq.read_table(path)
    return table["step"].to_numpy(), table["id"].to_numpy()
