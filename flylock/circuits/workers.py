"""Runs units in processes, since training holds the GIL. A finished unit is a file, so a second call resumes."""

import json
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from fly_core.circuits.cuts.circuit import Circuit
from fly_core.support.cache import read_cached
from fly_core.support.progress import Progress
from fly_core.support.storage import file_sha256
from flylock.campaigns.campaign import RESUMING
from flylock.campaigns.jobs import CampaignError
from flylock.circuits.design import lazily
from reports.schema.circuit import UnitResult


def _finished(path: Path) -> UnitResult | None:
    """Return a unit's record if it has finished, and its circuits are the very files that float64 followed."""
    if not (content := read_cached(path)):
        return None
    unit = UnitResult.read(json.loads(content))
    with suppress(OSError):
        if all(file_sha256(path.with_name(each.file)) == each.sha256 for each in unit.models):
            return unit
    return None


@cache
def _end_with_the_parent() -> None:
    """End this worker when its parent ends, or it would train on in the folder of the run that resumes a killed one."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, args=(os.getppid(),), daemon=True).start()


def _run_unit(caller: int, prepare: Callable[[], None] | None, *arguments: Any) -> None:
    if os.getpid() != caller:
        _end_with_the_parent()
    if prepare:
        prepare()
    lazily("running").run_unit(*arguments)


def run_units(
    experiment: str,
    circuit: Circuit,
    plan: list[tuple[str, int]],
    settings: dict[str, Any],
    device: str,
    folder: Path,
    workers: int,
    progress: Progress,
    prepare: Callable[[], None] | None,
) -> tuple[list[UnitResult], int]:
    """Run each condition and seed of the plan. Returns their records, and how many an earlier call had finished."""
    from joblib import Parallel, delayed

    paths = {folder / f"unit-{number}.json": each for number, each in enumerate(plan)}
    waiting = [path for path in paths if not _finished(path)]
    resumed = len(plan) - len(waiting)
    task = f"training {experiment}"
    progress(task, resumed, len(plan))
    calls = (
        delayed(_run_unit)(os.getpid(), prepare, experiment, path, circuit, *paths[path], settings, device)
        for path in waiting
    )
    pool = Parallel(max(1, min(workers, len(waiting))), batch_size=1, max_nbytes=None, return_as="generator_unordered")
    try:
        for done, _ in enumerate(pool(calls), resumed + 1):
            progress(task, done, len(plan))
    except BrokenExecutor as error:
        raise CampaignError(f"a worker died, perhaps for want of memory{RESUMING}") from error
    if None in (units := list(map(_finished, paths))):
        raise CampaignError(f"a trained circuit's file in {folder} has changed since it was checked{RESUMING}")
    return [unit for unit in units if unit], resumed
