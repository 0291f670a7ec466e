"""`baseline`: this run has the spikes of an earlier one."""

import json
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
from flylock.runs.evidence import weights_record
from flylock.runs.provenance import code_sha256
from flylock.runs.report import as_input_errors
from oracles.case import Case
from oracles.compare.differences import spike_difference
from oracles.compare.explanation import NO_SPIKE
from oracles.compare.outcome import spikes_sha256
from reports.schema.reading import RESULTS, Record, parse_results, read_bytes, results_path
from reports.schema.results import CheckResult, Status
from reports.signing.gate import why_it_did_not_pass

NAME = "baseline"
ENGINE, JUDGED = "fused", "a judged table"
UNRECORDED = object()
# The entries whose values say something to a reader, unlike a hash.
SHOWN = ("the engine", "the device", "flylock's version")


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

    def check(self, case: Case, inputs: dict[str, Any]) -> CheckResult:
        recording = case.default_run.recording
        spikes = recording.spike_steps, case.weights.layout.labels.ids[recording.spike_neurons]
        figures = {"path": str(self.path), "spikes": len(spikes[0]), "baseline_sha256": self.sha256}
        if spikes_sha256(*spikes) == self.sha256:
            summary = f"the same {len(spikes[0]):,} spikes as in {self.path}"
            return CheckResult(
                NAME, *((Status.PASSED, summary) if len(spikes[0]) else (Status.NOT_RUN, NO_SPIKE)), figures
            )
        summary = f"other spikes than in {self.path}"
        if self.spikes and (first := spike_difference(spikes, self.spikes)):
            kind = "".join(case.connectome.types[case.connectome.ids == first.neuron]) or "unknown"
            now = "now spikes" if first.values[0] == "spike" else "no longer spikes"
            summary += (
                f": {len(spikes[0]):,}, not {len(self.spikes[0]):,}; "
                f"first at step {first.step}, where neuron {first.neuron} (type {kind}) {now}"
            )
        this_run = {
            "inputs": inputs | weights_record(case),
            "device": {"name": case.device},
            "run": {"code_sha256": code_sha256(ROOT)},
            "versions": versions(),
        }
        changes = _describe_changes(self.causes, _causes(this_run, ENGINE))
        return CheckResult(NAME, Status.FAILED, f"{summary}. {changes}", figures)


def _causes(record: Record, engine: str) -> dict[str, Any]:
    """Return everything that decides a run's spikes, from its run.json or results.json."""
    inputs, libraries = record["inputs"], dict(record.get("versions", {}))
    condition, checkpoint = inputs.get("condition", {}), inputs.get("model", {}).get("files", {})
    version = libraries.pop("flylock", UNRECORDED)
    return {
        "the connectome's files": sorted(inputs["connectome"]["files"].values()),
        "the edits to the wiring": inputs["connectome"]["edits"],
        "the stimulus": inputs["stimulus"]["sha256"],
        "adaptation": inputs["adapt"],
        "the excited or silenced neurons": condition.get("sha256"),
        "the kicks": condition.get("kicks_sha256"),
        "the checkpoint": checkpoint,
        "the engine": engine,
        "the device": (record.get("device") or {}).get("name", UNRECORDED),
        "the weights": inputs.get("weights", {}).get("sha256") or checkpoint.get(TENSORS, UNRECORDED),
        "flylock's version": version,
        "flylock's code": record.get("run", {}).get("code_sha256", UNRECORDED),
        "the platform or a library's version": libraries or UNRECORDED,
    }


def _describe_changes(before: dict[str, Any], after: dict[str, Any]) -> str:
    """Say what differs. Nothing is called the same that the baseline does not record."""
    unrecorded = [name for name in before if before[name] is UNRECORDED]
    changed = [
        f"{name} (then {before[name]}, now {after[name]})" if name in SHOWN else name
        for name in before
        if name not in unrecorded and before[name] != after[name]
    ]
    sentences = []
    if changed:
        sentences.append(f"Also changed: {', '.join(changed)}")
    if unrecorded:
        sentences.append(f"Not recorded in the baseline, and so not compared: {', '.join(unrecorded)}")
    return ". ".join(sentences) or "The inputs, the engine, the weights and the code are the same"


def read_spike_baseline(run: str | Path, steps: int) -> SpikeBaseline:
    """Read the spikes of one trial from a `simulate`, or from a `verify` or `judge` that passed."""
    with as_input_errors():
        path = results_path(run)
        path = path.with_name("run.json") if not path.exists() and path.with_name("run.json").exists() else path
        data, table = read_bytes(path), path.with_name("spikes.parquet")
        try:
            if path.name == "run.json":
                baseline = _from_a_simulation(json.loads(data), path, table)
            else:
                baseline = _from_results(parse_results(data, path), path, table)
        except (
            KeyError,
            TypeError,
            AttributeError,
            OSError,
            pa.ArrowException,
            json.JSONDecodeError,
            UnicodeError,
        ) as error:
            raise InputError(f"{path}: cannot serve as a baseline ({error!r})") from error
    if baseline.steps != steps:
        raise InputError(
            f"{path}: it ran for {baseline.steps / 10:g} ms, not {steps / 10:g}, so its spikes do not compare"
        )
    return baseline


def _from_a_simulation(record: Record, path: Path, table: Path) -> SpikeBaseline:
    _require_one_trial(record, path)
    spikes = _read_table(table)
    if len(spikes[0]) != record["spikes"]:
        raise InputError(f"{table}: these are not the spikes that {path.name} records")
    causes = _causes(record, record["engine"])
    return SpikeBaseline(path, record["inputs"]["steps"], causes, spikes_sha256(*spikes), spikes)


def _from_results(record: Record, path: Path, table: Path) -> SpikeBaseline:
    if reasons := why_it_did_not_pass(record):
        raise InputError(f"{path}: a baseline must be a run that passed, and here {'; '.join(reasons)}")
    _require_one_trial(record.get("spikes", {}), path)
    in_lockstep = (check["figures"].get("spikes_sha256") for check in record["checks"] if check["name"] == "lockstep")
    if not (digest := record.get("spikes", {}).get("sha256") or next(in_lockstep, None)):
        raise InputError(f"{path}: this run recorded no spikes, so it cannot serve as a baseline")
    spikes = _read_table(table) if path.name == RESULTS and table.exists() else None
    if spikes and spikes_sha256(*spikes) != digest:
        raise InputError(f"{table}: these are not the spikes that {path.name} records")
    causes = _causes(record, JUDGED if record["run"]["command"] == "judge" else ENGINE)
    return SpikeBaseline(path, record["inputs"]["steps"], causes, digest, spikes)


def _require_one_trial(record: Record, path: Path) -> None:
    if record.get("trials", 1) > 1:
        raise InputError(f"{path}: holds several trials; a baseline is a run of one")


def _read_table(path: Path) -> tuple[np.ndarray, np.ndarray]:
    table = pq.read_table(path)
    return table["step"].to_numpy(), table["id"].to_numpy()
