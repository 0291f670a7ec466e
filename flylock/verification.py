"""The main job: run the checks and record the verdict."""

import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from fly_core.connectomes.sources import find_source
from fly_core.devices import describe_device, find_gpu
from fly_core.errors import InputError
from flylock.counterexamples import read_counterexample, write_evidence
from flylock.inputs import DEFAULT_MS, Inputs
from flylock.outputs import OutputFolder
from flylock.versions import versions
from oracles import cuda
from oracles.case import Progress
from oracles.runner import CHECKS, run_checks
from reports.results import Verification, write_json

CHECK_NAMES = tuple(CHECKS)


def verify(
    connectome: str | Path = "demo",
    stimulus: str | Path | None = None,
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    only: Iterable[str] = (),
    require: Iterable[str] = (),
    device: str | None = None,
    threads: int | None = None,
    stock_steps: int | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Run every check, or those in `only` and `require`, and write results.json to `out`, by default under runs/."""
    narrowed, required = _check_names(only), _check_names(require)
    inputs = Inputs(connectome, stimulus, ms, adapt, threads, stock_steps, device)
    # Asked to keep to the CPU, a run leaves the machine's GPU alone, and is partial for it.
    usual = [name for name in CHECKS if not (name == cuda.NAME and device == "cpu" and find_gpu().present)]
    selected = tuple(name for name in CHECKS if name in (narrowed or usual) or name in required)
    return _verify(inputs, selected, required, OutputFolder(out, "verify", overwrite), progress)


def replay(
    counterexample: str | Path,
    *,
    connectome: str | Path | None = None,
    device: str | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Run a failed check again on today's code, by default on the kind of device where it failed.

    `connectome` says where its files are now, if they have moved.
    """
    with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
        check, inputs, hashes = read_counterexample(Path(counterexample), Path(scratch))
        inputs = replace(inputs, connectome=connectome or inputs.connectome, device=device or inputs.device)
        if find_source(inputs.connectome).hashes != hashes:
            raise InputError(f"{inputs.connectome}: these are not the files that the counterexample was found on")
        return _verify(inputs, tuple(_check_names(check)), [check], OutputFolder(out, "replay", overwrite), progress)


def _check_names(names: Iterable[str]) -> list[str]:
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        if name not in CHECKS:
            raise InputError(f"unknown check {name!r}; choose from {', '.join(CHECKS)}")
    return names


def _verify(
    inputs: Inputs, selected: tuple[str, ...], required: list[str], output: OutputFolder, progress: Progress | None
) -> Verification:
    excused = (cuda.NAME,) if cuda.NAME in selected and cuda.NAME not in required and not find_gpu().present else ()
    with inputs.open(progress, cached=False) as case:
        inputs_record, checks = inputs.record(case), run_checks(case, selected)
        device = describe_device(case.device, gpu_used=cuda.NAME in selected and not find_gpu().problem)
        result = Verification(checks, selected, inputs_record, versions(), output.path, device, excused)
        with output.staging() as stage:
            write_evidence(stage, inputs, case, result.checks)
            write_json(stage / "results.json", result.record())
    return replace(result, folder=output.path)
