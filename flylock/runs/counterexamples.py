"""The small file from which `replay` runs a failed check again."""

import base64
import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from fly_core.checkpoint.files import recorded_hashes
from fly_core.connectomes.protocol import Protocol
from fly_core.dynamics import STEPS_PER_MS
from fly_core.engines.engine import check_steps
from fly_core.hosts.finding import BUILT_IN, find_host
from fly_core.inputs.kicks import check_counter
from fly_core.inputs.perturbations import FILE, Perturbation
from fly_core.inputs.tables import check_file
from fly_core.support.devices import check_device_name
from fly_core.support.documents import Format, parse
from fly_core.support.errors import InputError
from flylock.outputs import CIRCUIT
from flylock.runs.inputs import Inputs
from oracles.case import Case, Trial
from oracles.checks import load_checks
from oracles.circuits.tape import Tape
from oracles.merged.hosted import host_used
from properties.catalogue import PROPERTIES
from properties.networks import Network
from properties.subjects import Subject, own_subjects
from reports.schema.circuit import CheckedCircuit
from reports.schema.results import CheckResult, write_json
from reports.schema.testers import BrokenProperty

FORMAT, VERSION = "flylock.counterexample", 4
# The version that first had each key.
SINCE = {"trial": 2, "connectome_files": 2, "circuit": 3, "protocol": 4, "skip_absent": 4}
CHECKS = load_checks()
EXAMPLE_KEYS = ("property", "subject", "example")


def write_counterexample(case: Case, check: CheckResult) -> None:
    if isinstance(check.figures, BrokenProperty):
        write_example(case.evidence, check)
    if check.name in CHECKS:
        _write(case.evidence, check, _of_the_case(case))


def self_contained(case: Case, check: CheckResult) -> dict[str, Any]:
    """For a generated connectome, which is in no folder that lasts."""
    files = {path.name: base64.b64encode(path.read_bytes()).decode() for path in case.source.files.values()}
    return _headed(check, _of_the_case(case) | {"connectome": "generated", "connectome_files": files})


def _of_the_case(case: Case) -> dict[str, Any]:
    host = host_used(case)
    record: dict[str, Any] = {
        "connectome": case.source.portable_name,
        "sha256": case.source.hashes,
        "model": case.model and {"folder": str(case.model.absolute()), "sha256": recorded_hashes(case.model)},
        "host": host.origin if host else None,
        # The whole run, so that sampled stretches and restarts fall where they did, and a mended check can pass.
        "steps": case.steps,
        "adapt": case.adapt,
        "threads": case.threads,
        "stock_steps": case.stock_steps,
        "device": case.device,
        # The file itself, not what the loader made of it, since the loader may be at fault.
        "stimulus_suffix": case.stimulus.suffix,
        "stimulus_base64": base64.b64encode(case.stimulus.read_bytes()).decode(),
    }
    if case.source.protocol.options:
        record["protocol"] = case.source.protocol.options
    if case.absent:
        record["skip_absent"] = True
    if perturbation := case.trial.perturbation:
        record["trial"] = {"excite": perturbation.excite, "silence": perturbation.silence}
        record["trial"] |= {"seed": case.trial.seed, "number": case.trial.number}
        record["trial"]["files"] = {
            name: base64.b64encode(Path(name).read_bytes()).decode() for name in perturbation.files
        }
    return record


def write_example(folder: Path, check: CheckResult) -> None:
    """A property's example holds its whole network."""
    _write(folder, check, {key: check.figures[key] for key in EXAMPLE_KEYS})


def write_of_a_circuit(
    folder: Path, check: CheckResult, model: CheckedCircuit, inputs: dict[str, Any], device: str
) -> None:
    """The circuit's own file is in the same folder."""
    _write(folder, check, {"circuit": model.file, "sha256": model.sha256, "device": device, "inputs": inputs})


def _headed(check: CheckResult, record: dict[str, Any]) -> dict[str, Any]:
    version = max(SINCE.get(key, 1) for key in record)
    return {"format": FORMAT, "version": version, "check": check.name, "found": check.summary} | record


def _write(folder: Path, check: CheckResult, record: dict[str, Any]) -> None:
    write_json(folder / f"counterexample-{check.name}.json", _headed(check, record))


@contextmanager
def _parsing(path: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path}: not a counterexample: it lacks {error}") from error
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: not a counterexample: {error}") from error


def read_counterexample(path: Path) -> dict[str, Any]:
    check_file(path)
    with _parsing(path):
        record = Format(FORMAT, VERSION).upgraded(parse(path.read_bytes()))
        return record | {"check": str(record["check"])}


def stimulus_of(path: Path, record: dict[str, Any], scratch: Path) -> Path:
    with _parsing(path):
        stimulus = (scratch / "stimulus").with_suffix(record["stimulus_suffix"])
        stimulus.write_bytes(base64.b64decode(record["stimulus_base64"], validate=True))
    return stimulus


def trial_of(path: Path, record: dict[str, Any], scratch: Path) -> Trial:
    """Its files of IDs are written into `scratch`."""
    if "trial" not in record:
        return Trial(Perturbation(skip_absent=bool(record.get("skip_absent"))))
    with _parsing(path):
        saved, moved = record["trial"], dict[str, Path]()
        for name, text in dict(saved["files"]).items():
            moved[FILE + name] = file = scratch / f"{len(moved)}-{Path(name).name}"
            file.write_bytes(base64.b64decode(text, validate=True))
        excite = {moved.get(target, target): rate for target, rate in saved["excite"]}
        silence = [moved.get(target, target) for target in saved["silence"]]
        perturbation = Perturbation.of(excite or (), silence, skip_absent=record.get("skip_absent", False))
        return Trial(perturbation, check_counter("seed", saved["seed"]), check_counter("trial", saved["number"]))


def inputs_of(path: Path, record: dict[str, Any], scratch: Path) -> tuple[Inputs, dict[str, str]]:
    """With the connectome's hashes. The stimulus is written into `scratch`."""
    stimulus, trial = stimulus_of(path, record, scratch), trial_of(path, record, scratch)
    with _parsing(path):
        settings = record["steps"] / STEPS_PER_MS, record["adapt"], record["threads"], record["stock_steps"]
        model = record.get("model") and (Path(record["model"]["folder"]), record["model"]["sha256"])
        inputs = Inputs(str(record["connectome"]), stimulus, *settings, record.get("device", "cpu"), model and model[0])
        inputs = replace(inputs, trial=trial, protocol=Protocol(**record.get("protocol", {})))
        for name, text in dict(record.get("connectome_files", {})).items():
            (folder := scratch / "generated").mkdir(exist_ok=True)
            (folder / Path(name).name).write_bytes(base64.b64decode(text, validate=True))
            inputs = replace(inputs, connectome=folder)
        hashes, host = dict(record["sha256"]), record.get("host")
        if host or (record["check"] in CHECKS and CHECKS[record["check"]].needs_host):
            inputs = inputs.with_host(host and str(host["name"]))
        host_files = host and dict(host["files"])
    if host and inputs.host not in BUILT_IN and find_host(str(inputs.host)).origin["files"] != host_files:
        raise InputError(f"{inputs.host}: this is not the host that the counterexample was found on")
    if model and recorded_hashes(model[0]) != model[1]:
        raise InputError(f"{model[0]}: this is not the checkpoint that the counterexample was found on")
    return inputs, hashes


def circuit_of(path: Path, record: dict[str, Any]) -> tuple[Path, str, Tape, str]:
    """Its file with that file's hash, its inputs, and the device that it failed on."""
    with _parsing(path):
        if not CIRCUIT.fullmatch(record["circuit"]):
            raise ValueError(f"{record['circuit']!r} is not the name of a circuit's file")
        return path.with_name(record["circuit"]), record["sha256"], Tape.read(record["inputs"]), str(record["device"])


def example_of(path: Path, record: dict[str, Any], device: str | None) -> tuple[str, Subject, dict[str, Any]]:
    """With `device`, the same engine there."""
    check_device_name(device)
    with _parsing(path):
        name, wanted, example = (record[key] for key in EXAMPLE_KEYS)
        subjects = {subject.name: subject for subject in own_subjects("cuda")}
        if name not in PROPERTIES or wanted not in subjects or not PROPERTIES[name].applies_to(subjects[wanted]):
            raise ValueError(f"there is no property {name!r} for {wanted!r}")
        if device and device != subjects[wanted].device:
            wanted = wanted.split()[0] + " graphs" * (device == "cuda" and wanted != "float64")
        inspect.signature(PROPERTIES[name].test).bind(subjects[wanted], **example)
        if "network" in example:
            example = example | {"network": Network(**example["network"])}
            with example["network"].opened() as case:  # which refuses malformed tables
                check_steps(case.steps)
    return name, subjects[wanted], example
