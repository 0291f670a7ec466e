"""Testing the checks: every planted fault must fail one, and every harmless change must pass them all."""

import csv
import tempfile
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from fly_core.devices import choose_device, describe_device, find_gpu
from fly_core.errors import InputError
from flylock.reporting import Report
from flylock.siblings import own_packages_first
from oracles import cuda
from oracles.case import Progress, no_progress
from properties.mutants import beds, campaign
from properties.mutants.planting import AREAS
from reports.results import NOT_SELECTED, Verification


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
    chosen = [each for each in campaign.MUTANTS if not words or any(each.matches(word) for word in words)]
    if unknown := [word for word in words if not any(each.matches(word) for each in chosen)]:
        raise InputError(f"no mutant has {unknown[0]!r} in its name, and the areas are {', '.join(AREAS)}")
    report = Report("mutate", out, overwrite, key, only=words, every_check=every_check, device=device)
    used = choose_device(device)
    possible = [each for each in chosen if each.area != cuda.NAME or used == "cuda"]
    with own_packages_first():  # faults are planted by name
        controls, trials = campaign.Campaign(used, every_check, progress or no_progress).run(possible)

    selected = {"unchanged", *map(campaign.group_of, chosen)} - (
        {cuda.NAME} if device == "cpu" and find_gpu().present else set()
    )
    checks = [
        replace(check, summary=NOT_SELECTED) if check.name not in selected
        else replace(check, summary=f"cannot use CUDA: {find_gpu().problem}") if check.name == cuda.NAME and used != "cuda"
        else check
        for check in campaign.verdicts(controls, trials)
    ]  # fmt: skip
    result = Verification(
        checks,
        tuple(check.name for check in checks if check.name in selected),
        {"networks": beds.DESCRIPTION},
        describe_device(used),
        excused=(cuda.NAME,) * (cuda.NAME in selected and not find_gpu().present),
        narrowed=len(chosen) < len(campaign.MUTANTS),
        details={"mutants": [asdict(trial) for trial in trials]},
    )
    with tempfile.TemporaryDirectory(prefix="flylock-") as evidence:
        with Path(evidence, "mutants.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["area", "mutant", "harmless", *campaign.CHECK_ORDER, "problem"])
            table.writerows(
                [each.area, each.name, each.harmless, *each.checks.values(), each.problem] for each in trials
            )
        return report.publish(result, Path(evidence), {"properties": campaign.SEED})
