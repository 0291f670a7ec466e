"""Testing the checks: every planted fault must fail one, and every harmless change must pass them all."""

import csv
import tempfile
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Annotated

from fly_core.support.devices import choose_device, find_gpu
from fly_core.support.errors import InputError
from fly_core.support.progress import no_progress
from flylock.options.declaring import Option, command, listed
from flylock.options.shared import Device, Signed
from flylock.package.siblings import own_packages_first
from flylock.runs.provenance import device_record
from flylock.runs.run import Run
from properties.mutants import mutation_run, networks
from properties.mutants.mutation_run import GPU_FAULTS
from properties.mutants.planting import AREAS
from reports.schema.details import Details
from reports.schema.inputs import RunInputs
from reports.schema.results import NOT_SELECTED, Verification


@dataclass(frozen=True)
class Options(Signed):
    only: Annotated[
        Iterable[str], Option("Try just the mutants with this in their area or name.", "WORD", repeats=True)
    ] = ()
    _: KW_ONLY
    every_check: Annotated[bool, Option("Run the slow checks even where the quick ones have decided.")] = False
    device: Device = None


@command(Options)
def mutate(options: Options) -> Verification:
    """Plant faults in the weights and the code, and show which check catches each.

    Faults are planted in this process, so nothing else may use flylock in it meanwhile.
    """
    words = listed(options.only)
    chosen = [each for each in mutation_run.MUTANTS if not words or any(each.matches(word) for word in words)]
    if unknown := [word for word in words if not any(each.matches(word) for each in chosen)]:
        raise InputError(f"no mutant has {unknown[0]!r} in its name, and the areas are {', '.join(AREAS)}")
    groups = set(map(mutation_run.group_of, chosen))
    if groups == {GPU_FAULTS}:
        options = replace(options, device="cuda")  # or there would be nothing to try
    run = Run("mutate", options)
    device = choose_device(options.device)
    possible = [each for each in chosen if device == "cuda" or mutation_run.group_of(each) != GPU_FAULTS]
    with own_packages_first():  # faults are planted by name
        progress = options.progress or no_progress
        controls, outcomes = mutation_run.MutationRun(device, options.every_check, progress).run(possible)

    gpu = find_gpu()
    checks = {check.name: check for check in mutation_run.verdicts(controls, outcomes)}
    selected = {"unchanged", *groups}
    if options.device == "cpu" and gpu.present:
        selected.discard(GPU_FAULTS)
    reasons = {GPU_FAULTS: f"cannot use CUDA: {gpu.problem}"} if gpu.problem else {}
    for name, reason in (reasons | dict.fromkeys(checks.keys() - selected, NOT_SELECTED)).items():
        checks[name] = replace(checks[name], summary=reason)
    result = Verification(
        list(checks.values()),
        tuple(name for name in checks if name in selected),
        RunInputs(networks=networks.DESCRIPTION),
        device_record(device),
        excused=(GPU_FAULTS,) if GPU_FAULTS in selected and not gpu.present else (),
        narrowed=len(chosen) < len(mutation_run.MUTANTS),
        details=Details(mutants=list(outcomes)),
    )
    with tempfile.TemporaryDirectory(prefix="flylock-") as evidence:
        with Path(evidence, "mutants.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["area", "mutant", "harmless", *mutation_run.CHECK_ORDER, "problem"])
            table.writerows(
                [each.area, each.name, each.harmless, *each.checks.values(), each.problem] for each in outcomes
            )
        return run.publish(result, Path(evidence), {"properties": mutation_run.SEED})
