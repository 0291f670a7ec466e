"""The checks by name."""

from collections.abc import Callable
from dataclasses import replace

from oracles.case import Case
from oracles.guard import guarded
from oracles.merged import bridge, merged, text
from oracles.neurons import brian2, checkpoint, cuda, determinism, lockstep, stock, wiring
from oracles.neurons.directed import verdict as directed
from oracles.world import body, loop
from reports.schema.results import CheckResult

CHECKS: dict[str, Callable[[Case], CheckResult]] = {
    module.NAME: module.check
    for module in (
        *(brian2, lockstep, stock, determinism, wiring, checkpoint, cuda, directed),
        *(merged, text, bridge, body, loop),
    )
}
HOST_CHECKS = (merged.NAME, text.NAME, bridge.NAME, loop.NAME)
BODY_CHECKS = (body.NAME, loop.NAME)  # a body is calibrated on the whole fly


def run_check(case: Case, name: str) -> CheckResult:
    if name not in BODY_CHECKS or not case.trial.perturbation:
        return guarded(name, lambda: CHECKS[name](case))
    result = run_check(case.unperturbed, name)
    return replace(result, summary=f"with no neuron excited or silenced: {result.summary}")
