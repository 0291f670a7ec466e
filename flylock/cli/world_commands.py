"""The commands that give the fly a body and a pilot."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import flylock
from flylock.cli import display, terminal
from flylock.cli.options import (
    Adapt,
    CalibrationFile,
    Device,
    HostDtype,
    Key,
    Memory,
    Model,
    ModelsConnectome,
    ModelsHost,
    Out,
    Overwrite,
    Threads,
)
from flylock.commands.calibrate import REPORTS
from flylock.commands.train_pilot import TRAINING_STEPS
from flylock.commands.trials import STARTS


def calibrate(
    connectome: ModelsConnectome = None,
    adapt: Adapt = False,
    model: Model = None,
    host: ModelsHost = None,
    host_dtype: HostDtype = "float32",
    reports: Annotated[int, Option(metavar="N", help="Reports to score the host on.")] = REPORTS,
    device: Device = None,
    threads: Threads = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Find the motor pools and fit the bridge, check how the body moves, and score the host."""
    with terminal.progress_bars() as progress:
        result = flylock.calibrate(
            connectome,
            adapt=adapt,
            model=model,
            host=host,
            host_dtype=host_dtype,
            reports=reports,
            device=device,
            threads=threads,
            key=key,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    display.show_verification(result, "calibration.json")
    raise typer.Exit(result.exit_status)


def trials(
    connectome: ModelsConnectome = None,
    task: Annotated[
        list[str] | None, Option(metavar="NAME", help=f"Run just this: {', '.join(flylock.TASKS)}.", show_default="all")
    ] = None,
    condition: Annotated[
        list[str] | None,
        Option(metavar="NAME", help=f"Run just this: {', '.join(flylock.CONDITIONS)}.", show_default="all"),
    ] = None,
    starts: Annotated[int, Option(metavar="N", help="Episodes of each task under each condition.")] = STARTS,
    seed: Annotated[int, Option(metavar="N", help="For the starts.")] = 0,
    memory: Memory = 0,
    adapt: Adapt = False,
    model: Model = None,
    host: ModelsHost = None,
    host_dtype: HostDtype = "float32",
    calibration: CalibrationFile = None,
    device: Device = None,
    threads: Threads = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Let the host steer the fly through tasks, beside controls, and count the successes."""
    with terminal.progress_bars() as progress:
        result = flylock.trials(
            connectome,
            tasks=task or (),
            conditions=condition or (),
            starts=starts,
            seed=seed,
            memory=memory,
            adapt=adapt,
            model=model,
            host=host,
            host_dtype=host_dtype,
            calibration=calibration,
            device=device,
            threads=threads,
            key=key,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    display.show_verification(result, "trials.csv")
    raise typer.Exit(result.exit_status)


def train_pilot(
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the pilot.")],
    seed: Annotated[int, Option(metavar="N", help="For the first weights and the reports.")] = 0,
    steps: Annotated[int, Option(metavar="N", help="Training steps, of about 45 reports each.")] = TRAINING_STEPS,
) -> None:
    """Train a small pilot on the scripted pilot's moves, as the built-in one was."""
    with terminal.progress_bars() as progress:
        folder = flylock.train_pilot(out, seed=seed, steps=steps, progress=progress)
    terminal.say(f"The pilot is in {folder}. To score it: flylock calibrate --host {folder}")
