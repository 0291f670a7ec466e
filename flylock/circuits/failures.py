"""What a circuit that fails `lockstep` leaves beside the verdict, and its replay."""

import shutil
import tempfile
from pathlib import Path

from fly_core.devices import choose_device, describe_device
from fly_core.errors import InputError
from fly_core.storage import file_sha256
from flylock import counterexamples
from flylock.circuits.design import lazily
from flylock.reporting import Report
from oracles.rates import findings, topology
from oracles.runner import guarded
from reports.plots import plot_traces
from reports.reading import Record
from reports.results import NOT_SELECTED, CheckResult, Status, Trace, Verification


def lockstep_verdict(models: list[Record], evidence: Path, device: str) -> CheckResult:
    """Of the circuits in `evidence`. The first that fails gets its plot and its counterexample there."""
    check = findings.verdict({each["file"]: each["lockstep"] for each in models})
    clues = [(each, each.pop("clues")) for each in models if each["lockstep"]["failure"]]
    for model, found in clues[:1]:
        if traces := found["traces"]:
            sides = {side: Trace(traces["steps"], traces[side]) for side in ("engine", "float64")}
            title = f"lockstep failed on {model['file']}\n{model['lockstep']['failure']}"
            plot_traces(evidence / "failure-lockstep.png", title, sides, "v", "step", traces["steps"][-1])
        if found["inputs"]:
            counterexamples.write_of_a_circuit(evidence, check, model, found["inputs"], device)
    return check


def replay_circuit(path: Path, record: Record, device: str | None, report: Report) -> Verification:
    circuit, sha256, tape, failed_on = counterexamples.circuit_of(path, record)
    if not circuit.is_file():
        raise InputError(f"{circuit}: no such file; a circuit's counterexample needs that circuit beside it")
    if file_sha256(circuit) != sha256:
        raise InputError(f"{circuit}: this is not the circuit that the counterexample was found on")
    report.spare(circuit)
    used = choose_device(device or failed_on)
    with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
        evidence = Path(scratch)
        copy = Path(shutil.copy(circuit, evidence))
        check = guarded(
            findings.NAME, lambda: lockstep_verdict([lazily("unit").replayed(copy, tape, used)], evidence, used)
        )
        checks = [check, CheckResult(topology.NAME, Status.NOT_RUN, NOT_SELECTED)]
        inputs = {"networks": f"the circuit {circuit.name}, on the inputs in {path}"}
        return report.publish(Verification(checks, (check.name,), inputs, describe_device(used)), evidence)
