"""Testing the checks: every planted fault must fail one, and every harmless change must pass them all."""

import csv
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from fly_core.support.devices import choose_device, find_gpu
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress, no_progress
from flylock.package.siblings import own_packages_first
from flylock.runs.provenance import device_record
from flylock.runs.report import Report
from properties.mutants import mutation_run, networks
from properties.mutants.mutation_run import GPU_FAULTS
from properties.mutants.planting import AREAS
from reports.schema.details import Details
from reports.schema.inputs import RunInputs
from reports.schema.results import NOT_SELECTED, Verification


def mutate(
    only: Iterable[str] = (),
    *,
    every_check: bool = False,
    device: str | None = None,
    key: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Try every mutant, or those whose area or name holds a word of `only`.

    Faults are planted in this process, so nothing else may use flylock in it meanwhile.
    """
    words = [only] if isinstance(only, str) else list(only)
    chosen = [each for each in mutation_run.MUTANTS if not words or any(each.matches(word) for word in words)]
    if unknown := [word for word in words if not any(each.matches(word) for each in chosen)]:
        raise InputError(f"no mutant has {unknown[0]!r} in its name, and the areas are {', '.join(AREAS)}")
    if all(mutation_run.group_of(each) == GPU_FAULTS for each in chosen):
        device = "cuda"  # or there would be nothing to try
    report = Report("mutate", out, overwrite, key, only=words, every_check=every_check, device=device)
    used = choose_device(device)
    possible = [each for each in chosen if used == "cuda" or mutation_run.group_of(each) != GPU_FAULTS]
    with own_packages_first():  # faults are planted by name
        controls, outcomes = mutation_run.MutationRun(used, every_check, progress or no_progress).run(possible)

    gpu, checks = find_gpu(), {check.name: check for check in mutation_run.verdicts(controls, outcomes)}
    selected = {"unchanged", *map(mutation_run.group_of, chosen)} - (
        {GPU_FAULTS} if device == "cpu" and gpu.present else set()
    )
    reasons = {GPU_FAULTS: f"cannot use CUDA: {gpu.problem}"} if gpu.problem else {}
    for name, reason in (reasons | dict.fromkeys(checks.keys() - selected, NOT_SELECTED)).items():
        checks[name] = replace(checks[name], summary=reason)
    result = Verification(
        list(checks.values()),
        tuple(name for name in checks if name in selected),
        RunInputs(networks=networks.DESCRIPTION),
        device_record(used),
        excused=(GPU_FAULTS,) * (GPU_FAULTS in selected and not gpu.present),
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
        return report.publish(result, Path(evidence), {"properties": mutation_run.SEED})
