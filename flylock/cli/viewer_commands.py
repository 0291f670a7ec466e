"""The commands that show the loop."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import flylock
from flylock.cli import terminal
from flylock.cli.options import (
    Adapt,
    CalibrationFile,
    Device,
    HostDtype,
    Memory,
    Model,
    ModelsConnectome,
    ModelsHost,
    Out,
    Threads,
)
from flylock.commands.serve import PORT

Seed = Annotated[int, Option(metavar="N", help="For where the fly starts.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an earlier recording in that folder.")]


def serve(
    run: Annotated[
        Path | None,
        Argument(
            metavar="[RUN_DIR]", help="A failed verify or judge run, a recording, or a circuit run.", show_default=False
        ),
    ] = None,
    connectome: ModelsConnectome = None,
    stimulus: Annotated[Path | None, Option(metavar="FILE", help="Where a failed run's stimulus is now.")] = None,
    env: Annotated[list[str] | None, Option(metavar="ID", help="The --env that a platformer run was given.")] = None,
    fly_only: Annotated[bool, Option("--fly-only", help="No host: visitors set the commands.")] = False,
    memory: Memory = 0,
    adapt: Adapt = False,
    model: Model = None,
    host: ModelsHost = None,
    host_dtype: HostDtype = "float32",
    calibration: CalibrationFile = None,
    device: Device = None,
    threads: Threads = None,
    seed: Seed = 0,
    record: Annotated[Path | None, Option(metavar="DIR", help="Also record what happens.")] = None,
    overwrite: Overwrite = False,
    bind: Annotated[str, Option(metavar="ADDRESS", help="Any but a loopback address gets a token.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", help="0 takes a free one.")] = PORT,
) -> None:
    """Show the closed loop in a browser while it runs, a failed run at its first divergence, or trained circuits."""
    with ExitStack() as stack:
        with terminal.progress_bars() as progress:
            viewer = stack.enter_context(
                flylock.serve(
                    run,
                    connectome=connectome,
                    stimulus=stimulus,
                    env=env or (),
                    fly_only=fly_only,
                    memory=memory,
                    adapt=adapt,
                    model=model,
                    host=host,
                    host_dtype=host_dtype,
                    calibration=calibration,
                    device=device,
                    threads=threads,
                    seed=seed,
                    record=record,
                    overwrite=overwrite,
                    bind=bind,
                    port=port,
                    progress=progress,
                )
            )
        with suppress(KeyboardInterrupt):
            terminal.say(f"Open {viewer.url} in a browser. Ctrl-C ends it.", "bold")
            viewer.wait()
    if viewer.tape and viewer.tape.discarded:
        terminal.say(f"Nobody watched, so the earlier recording stays in {record}")
    elif viewer.tape:
        terminal.say(f"Recording: {viewer.tape.folder}")
    _end_on(viewer.failure)


def _end_on(failure: str | None) -> None:
    if failure:
        terminal.say(f"FAILED: the run parted from float64 at {failure}", "bold red")
        raise typer.Exit(1)


def record(
    connectome: ModelsConnectome = None,
    ms: Annotated[int, Option(metavar="N", help="Simulated milliseconds, a multiple of 20.")] = 10_000,
    message: Annotated[str, Option(metavar="TEXT", help="A visitor's, in every report.")] = "",
    check: Annotated[bool, Option("--check", help="Let float64 follow every step.")] = False,
    watch: Annotated[str | None, Option(metavar="ID", help="As --check, and keep this neuron's membrane.")] = None,
    memory: Memory = 0,
    adapt: Adapt = False,
    model: Model = None,
    host: ModelsHost = None,
    host_dtype: HostDtype = "float32",
    calibration: CalibrationFile = None,
    device: Device = None,
    threads: Threads = None,
    seed: Seed = 0,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Record the closed loop into a folder that replays from any static web server."""
    with terminal.progress_bars() as progress:
        recorded = flylock.record(
            connectome,
            ms=ms,
            message=message,
            check=check,
            watch=watch,
            memory=memory,
            adapt=adapt,
            model=model,
            host=host,
            host_dtype=host_dtype,
            calibration=calibration,
            device=device,
            threads=threads,
            seed=seed,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    ending = ", until it was interrupted" * recorded.interrupted
    terminal.say(f"Recorded {recorded.ms:,} ms{ending}. To watch: flylock serve {recorded.folder}", "bold")
    _end_on(recorded.failure)
    if recorded.interrupted and (check or watch is not None):
        terminal.say("NO VERDICT: the check did not reach the end", "bold yellow")
        raise typer.Exit(3)
