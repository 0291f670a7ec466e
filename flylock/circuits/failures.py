"""What a circuit that fails `lockstep` leaves beside the verdict, and its replay."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from fly_core.support.devices import choose_device
from fly_core.support.errors import InputError
from fly_core.support.processes import ProcessError, call_in_new_process
from fly_core.support.storage import file_sha256
from flylock.circuits.design import lazily
from flylock.runs import counterexamples
from flylock.runs.provenance import device_record
from flylock.runs.run import Run
from oracles.circuits import findings, topology
from oracles.circuits.tape import Tape
from oracles.guard import guarded
from reports.render.plots import plot_traces
from reports.schema.circuit import CheckedCircuit, Clues
from reports.schema.inputs import RunInputs
from reports.schema.results import NOT_SELECTED, CheckResult, Status, Trace, Verification


def lockstep_verdict(models: list[CheckedCircuit], evidence: Path, device: str) -> CheckResult:
    """Return the verdict on the circuits in `evidence`.

    The first that fails gets its plot and its counterexample there.
    """
    check = findings.verdict({each.file: each.lockstep for each in models})
    failing = [(each, each.clues) for each in models if each.clues]
    for model, clues in failing[:1]:
        _plot(evidence, model, clues)
        if inputs := _failing_inputs(evidence / model.file, clues, device):
            counterexamples.write_of_a_circuit(evidence, check, model, inputs, device)
    return check


def _plot(evidence: Path, model: CheckedCircuit, clues: Clues) -> None:
    if traces := clues.traces:
        sides = {"engine": Trace(traces.steps, traces.engine), "float64": Trace(traces.steps, traces.float64)}
        title = f"lockstep failed on {model.file}\n{model.lockstep.failure}"
        plot_traces(evidence / "failure-lockstep.png", title, sides, "v", "step", traces.steps[-1])


def _failing_inputs(circuit: Path, clues: Clues, device: str) -> dict[str, Any] | None:
    """Return the failing run's inputs, or else its batch's, if on them a new process fails in the same part.

    If neither does, return None, since a replay would pass with the fault still there.
    """
    if not clues.inputs or clues.part == findings.TRAINING:
        return None
    batch = Tape.read(clues.inputs)
    alone = Tape.of(shown[[clues.run]] for shown in batch)
    candidates = [alone.record()]
    if batch.shape[0] > 1:
        candidates.append(clues.inputs)
    for inputs in candidates:
        with suppress(ProcessError):  # a faulty engine may not take one run alone
            if call_in_new_process(lazily("unit").failing_part, str(circuit), inputs, device) == clues.part:
                return inputs
    return None


def replay_circuit(path: Path, saved: counterexamples.OfACircuit, device: str | None, run: Run) -> Verification:
    circuit, tape = counterexamples.circuit_of(path, saved)
    if not circuit.is_file():
        raise InputError(f"{circuit}: no such file; a circuit's counterexample needs that circuit beside it")
    if file_sha256(circuit) != saved.sha256:
        raise InputError(f"{circuit}: this is not the circuit that the counterexample was found on")
    run.spare(circuit)
    used = choose_device(device or saved.device)

    def follow(evidence: Path) -> CheckResult:
        model: CheckedCircuit = lazily("unit").replayed(Path(shutil.copy(circuit, evidence)), tape, used)
        check = findings.verdict({circuit.name: model.lockstep})
        if model.clues:
            _plot(evidence, model, model.clues)
            counterexamples.write_of_a_circuit(evidence, check, model, saved.inputs, used)
        return check

    with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
        check = guarded(findings.NAME, lambda: follow(Path(scratch)))
        checks = [check, CheckResult(topology.NAME, Status.NOT_RUN, NOT_SELECTED)]
        inputs = RunInputs(networks=f"the circuit {circuit.name}, on the inputs in {path}")
        return run.publish(Verification(checks, (check.name,), inputs, device_record(used)), Path(scratch))
