"""A failed run around its first divergence, from the evidence that it saved."""

import re
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from fly_core.connectomes.loading import load_cached
from fly_core.connectomes.protocol import Protocol
from fly_core.connectomes.sources import find_source
from fly_core.inputs.perturbations import Perturbation
from fly_core.inputs.spikes import as_kicks, read_spike_table
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from fly_core.support.storage import file_sha256
from flylock.runs import counterexamples
from flylock.runs.inputs import NO_STIMULUS, TOUR, Inputs, condition_record
from flylock.runs.judged_run import given_neurons, only_trial, with_kick_table, with_unknown_kicks
from flylock.runs.report import as_input_errors, as_malformed
from flylock.viewer.files import (
    CHUNK_FRAMES,
    SCENE,
    as_json,
    chunk_name,
    encode_frame,
    neuron_files,
    packed,
    scene_of,
)
from oracles.case import Case, Trial
from oracles.compare.outcome import spikes_sha256
from oracles.judge.following import DEFAULT_TOLERANCE_MV, decisions
from references.neurons.float64 import Float64
from reports.render import overview, tables
from reports.schema.reading import RESULTS, Record, read_results, run_folder
from reports.schema.results import Status

STEPS_BEFORE = 150
STEPS_AFTER = 50
LISTED = 20
OWN_INPUTS = ("body", "loop")  # checks that do not run on the stimulus


class Divergence:
    """The page's files for a failed run.

    The failure's traces are as they were saved. float64's membranes are worked out again from the run's spikes.
    """

    def __init__(
        self, run: str | Path, connectome: str | Path | None, stimulus: str | Path | None, progress: Progress | None
    ) -> None:
        with as_input_errors():
            self._folder = run_folder(run)
            record = read_results(self._folder)
        with as_malformed(self._folder / RESULTS), tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
            check = _first_failed(record, self._folder)
            saved = self._inputs(record, check, connectome, Path(scratch))
            inputs = replace(saved, stimulus=stimulus or saved.stimulus)
            if inputs.stimulus and not Path(inputs.stimulus).expanduser().exists():
                raise InputError(f"{inputs.stimulus}: no such file; say where the run's stimulus is with --stimulus")
            with inputs.open(progress, cached=True) as case:
                files = {path.name: case.source.hashes[part] for part, path in case.source.files.items()}
                if sorted(files.values()) != sorted(record["inputs"]["connectome"]["files"].values()):
                    raise InputError(f"{case.source.path}: these are not the files that the run failed on")
                if file_sha256(case.stimulus) != record["inputs"]["stimulus"]["sha256"]:
                    raise InputError(f"{case.stimulus}: this is not the stimulus that the run failed on")
                named = record["inputs"].get("condition")
                found = condition_record(case)
                if named and any(named[key] != found[key] for key in {"sha256", "kicks_sha256"} & set(named)):
                    raise InputError(f"{self._folder}: a file of its neurons or kicks has changed since the run")
                self._gather(case, record, check)

    def _inputs(self, record: Record, check: Record, connectome: str | Path | None, scratch: Path) -> Inputs:
        inputs = record["inputs"]
        path = self._folder / f"counterexample-{check['name']}.json"
        name, stimulus = inputs["connectome"]["name"], inputs["stimulus"]["name"]
        stimulus = None if stimulus in (TOUR, NO_STIMULUS) else stimulus
        skip_absent = "skipped_ids" in inputs
        trial = Trial(Perturbation(skip_absent=skip_absent))
        if path.is_file():
            saved = counterexamples.read_counterexample(path)
            name = saved["connectome"]
            stimulus = counterexamples.stimulus_of(path, saved, scratch)
            trial = counterexamples.trial_of(path, saved, scratch)
        elif named := inputs.get("condition"):
            number = check["figures"].get("failed_trial", named.get("trial"))
            perturbation = Perturbation.of(tuple(named["excite"]), named["silence"], skip_absent=skip_absent)
            trial = Trial(perturbation, named["seed"] or 0, number)
        found = Inputs(connectome or name, stimulus, inputs["ms"], inputs["adapt"], device="cpu", trial=trial)
        found = replace(found, protocol=Protocol(**inputs["connectome"].get("protocol", {})))
        if "kick_table" in inputs:
            return _with_saved_kicks(found, inputs["kick_table"], check)
        if "given" in inputs.get("condition", {}):
            return with_unknown_kicks(found)
        return found

    def _gather(self, case: Case, record: Record, check: Record) -> None:
        failure = check["failure"]
        ids = case.connectome.ids
        table = self._folder / "spikes.parquet"
        step = failure["step"]
        has_spikes = table.is_file() and check["name"] not in OWN_INPUTS and "answered" not in check["figures"]
        traced = sorted({each for trace in failure["traces"].values() for each in trace["steps"]} | {step})
        steps = range(max(0, step - STEPS_BEFORE), max(step, min(step + STEPS_AFTER, case.steps - 1)) + 1)
        self._steps = list(steps) if has_spikes else traced
        self._membranes = np.empty((0, 0), np.float32)
        frames = (
            self._follow(case, _saved_spikes(table, case, record, check), steps)
            if has_spikes
            else [encode_frame({"step": each}, np.empty(0, int)) for each in traced]
        )
        self.files, neurons = neuron_files(case.connectome, case.source)
        neuron = failure["neuron"] and int(np.searchsorted(ids, int(failure["neuron"]["id"])))
        facts: Record = {key: failure[key] for key in ("step", "trace_of", "traces")} | {
            "neuron": neuron,
            "has_spikes": has_spikes,
        }
        facts |= {"check": check["name"], "summary": check["summary"], "frame": self._steps.index(step)}
        if failure["neuron"] and not any("float64" in side for side in failure["traces"]):
            facts["trace_of"] += ", after any reset"  # as saved states have it
        facts["span"] = self._steps[0], self._steps[-1]
        facts["lines"] = list(tables.failure_lines(failure, LISTED))
        scene = scene_of("debug", overview.described(record["inputs"]), neurons) | {
            "frames": len(frames),
            "failure": facts,
        }
        self.files[SCENE] = partial(as_json, scene)
        for first in range(0, len(frames), CHUNK_FRAMES):
            self.files[chunk_name(first // CHUNK_FRAMES)] = partial(
                packed, b"".join(frames[first : first + CHUNK_FRAMES])
            )

    def _follow(self, case: Case, spikes: tuple[np.ndarray, np.ndarray], steps: range) -> list[bytes]:
        reference = Float64(case.experiment)
        frames = []
        self._membranes = np.empty((len(steps), len(case.connectome)), np.float32)
        for fired, excess in decisions(reference, spikes, steps.stop, given_neurons(case)):
            if reference.step % 50 == 0:
                case.progress("float64 follows the run", reference.step, steps.stop)
            if reference.step in steps:
                self._membranes[reference.step - steps.start] = reference.u
                facts = {"step": reference.step, "spikes": len(fired), "disputed": _disputed(reference, fired, excess)}
                frames.append(encode_frame(facts, fired))
        return frames

    def answer(self, path: str) -> bytes | None:
        """Return float64's trace of the neuron that `path` asks for, or None if it asks for none."""
        asked = re.fullmatch(r"membrane-([0-9]{1,7})\.json", path)
        if not asked or int(asked[1]) >= self._membranes.shape[1]:
            return None
        return as_json({"steps": self._steps, "values": self._membranes[:, int(asked[1])].tolist()})


def _disputed(reference: Float64, fired: np.ndarray, excess: np.ndarray) -> list[tuple[int, str]]:
    found = [(neuron, "is in the table twice") for neuron in fired[1:][fired[1:] == fired[:-1]].tolist()]
    for neuron in np.setxor1d(fired, reference.crossings())[:LISTED].tolist():
        mv = float(excess[neuron])
        did = "spikes" if neuron in fired else "is silent"
        why = f"{abs(mv):.3g} mV {'above' if mv > 0 else 'below'} its threshold"
        if abs(mv) <= DEFAULT_TOLERANCE_MV:
            why += ", which may be a tie"
        found.append((neuron, f"{did} in the run, and in float64 is {why if reference.free[neuron] else 'refractory'}"))
    return found[:LISTED]


def _with_saved_kicks(inputs: Inputs, saved: Record, check: Record) -> Inputs:
    """Return the inputs with the failing trial's kicks, from the table that the judge was given."""
    path = Path(saved["name"]).expanduser()
    ids = load_cached(find_source(inputs.connectome, inputs.protocol)).ids
    number = check["figures"].get("failed_trial", saved["trial"])
    table = read_spike_table([path], ids, inputs.steps, trial=number)
    if file_sha256(path) != saved["sha256"]:
        raise InputError(f"{path}: these kicks have changed since the run")
    kicks = as_kicks(path, table.of(only_trial(table, path)), ids)
    inputs = with_kick_table(inputs)
    return replace(inputs, trial=replace(inputs.trial, kicks=kicks))


def _saved_spikes(path: Path, case: Case, record: Record, check: Record) -> tuple[np.ndarray, np.ndarray]:
    """Return the spikes of the trial that failed."""
    number = check["figures"].get("failed_trial", 0)
    sha256 = record["spikes"]["sha256"]
    if "trials" in record["spikes"]:
        sha256 = next(row["spikes_sha256"] for row in check["figures"]["trials"] if row["trial"] == number)
    steps, neurons = read_spike_table([path], case.connectome.ids, case.steps, trial=number).of(number)
    if spikes_sha256(steps, case.connectome.ids[neurons]) != sha256:
        raise InputError(f"{path}: these are not the spikes of the run beside it")
    return steps, neurons


def _first_failed(record: Record, folder: Path) -> Record:
    failed = [check for check in record["checks"] if check["status"] == Status.FAILED]
    if not failed:
        raise InputError(f"{folder}: no check failed in this run, so it has no divergence")
    if "stimulus" not in record["inputs"] or not (located := [check for check in failed if check["failure"]]):
        raise InputError(f"{folder}: {failed[0]['name']} failed, but at no step of a spiking run; see its report.html")
    return dict(min(located, key=lambda check: (check["name"] in OWN_INPUTS, check["failure"]["step"])))
