"""`baseline`: this run has the spikes of an earlier one."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fly_core.errors import InputError
from flylock.reporting import as_input_errors
from oracles.case import Case, spikes_sha256
from oracles.differences import spike_difference
from oracles.explanation import NO_SPIKE
from reports.reading import RESULTS, parse_results, read_bytes, results_path
from reports.results import CheckResult, Status

NAME = "baseline"


@dataclass(frozen=True)
class SpikeBaseline:
    path: Path
    inputs: dict[str, Any]
    sha256: str
    spikes: tuple[np.ndarray, np.ndarray] | None  # steps and IDs, if the table was kept

    def check(self, case: Case, inputs: dict[str, Any]) -> CheckResult:
        recording = case.production.recording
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
        before, after = _conditions(self.inputs), _conditions(inputs)
        changed = [name for name in after if after[name] != before[name]]
        cause = f"Also changed: {', '.join(changed)}" if changed else "The inputs are the same"
        return CheckResult(NAME, Status.FAILED, f"{summary}. {cause}", figures)


def _conditions(inputs: dict[str, Any]) -> dict[str, Any]:
    return {
        "the connectome's files": sorted(inputs["connectome"]["files"].values()),
        "the stimulus": inputs["stimulus"]["sha256"],
        "adaptation": inputs["adapt"],
        "the excited or silenced neurons": inputs.get("condition", {}).get("sha256"),
        "the kicks": inputs.get("condition", {}).get("kicks_sha256"),
        "the checkpoint": inputs.get("model", {}).get("files"),
    }


def read_spike_baseline(run: str | Path, steps: int) -> SpikeBaseline:
    """From `verify`, `judge` or `simulate`."""
    with as_input_errors():
        path = results_path(run)
        path = path.with_name("run.json") if not path.exists() and path.with_name("run.json").exists() else path
        data, table = read_bytes(path), path.with_name("spikes.parquet")
        try:
            if path.name == "run.json":
                record, spikes = json.loads(data), _read_table(table)
                if record.get("trials", 1) > 1:
                    raise InputError(f"{path}: holds several trials; a baseline is a run of one")
                if len(spikes[0]) != record["spikes"]:
                    raise InputError(f"{table}: these are not the spikes that {path.name} records")
                baseline = SpikeBaseline(path, record["inputs"], spikes_sha256(*spikes), spikes)
            else:
                baseline = _from_results(parse_results(data, path), path, table)
            _conditions(baseline.inputs)
            duration = baseline.inputs["steps"]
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
    if duration != steps:
        raise InputError(f"{path}: it ran for {duration / 10:g} ms, not {steps / 10:g}, so its spikes do not compare")
    return baseline


def _from_results(record: dict[str, Any], path: Path, table: Path) -> SpikeBaseline:
    in_lockstep = (check["figures"].get("spikes_sha256") for check in record["checks"] if check["name"] == "lockstep")
    if not (digest := record.get("spikes", {}).get("sha256") or next(in_lockstep, None)):
        raise InputError(f"{path}: this run recorded no spikes, so it cannot serve as a baseline")
    spikes = _read_table(table) if path.name == RESULTS and table.exists() else None
    if spikes and spikes_sha256(*spikes) != digest:
        raise InputError(f"{table}: these are not the spikes that {path.name} records")
    return SpikeBaseline(path, record["inputs"], digest, spikes)


def _read_table(path: Path) -> tuple[np.ndarray, np.ndarray]:
    table = pq.read_table(path)
    return table["step"].to_numpy(), table["id"].to_numpy()
