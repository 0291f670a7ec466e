"""The commands that run, time, save or download a model."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import flylock
from flylock.cli import display, terminal
from flylock.cli.options import (
    HOSTS,
    Adapt,
    CalibrationFile,
    Connectome,
    Device,
    Excite,
    HostDtype,
    Key,
    MinSynapses,
    Model,
    ModelsConnectome,
    Ms,
    Out,
    Overwrite,
    Scheduler,
    Seed,
    Silence,
    SkipAbsent,
    Stimulus,
    Threads,
    UnknownSign,
    Workers,
)

_ENGINES = ", ".join(flylock.ENGINES)
Trials = Annotated[int | None, Option(metavar="N", help="Each with its own kicks.", show_default="30 with --excite")]


def simulate(
    connectome: ModelsConnectome = None,
    stimulus: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="A table of time_ms, target, level. Repeat it for a batch, with one fly per file.",
            show_default="a tour, unless neurons are excited",
        ),
    ] = None,
    ms: Ms = 1000,
    adapt: Adapt = False,
    excite: Excite = None,
    silence: Silence = None,
    skip_absent: SkipAbsent = False,
    unknown_sign: UnknownSign = None,
    min_synapses: MinSynapses = None,
    trials: Trials = None,
    seed: Seed = 0,
    name: Annotated[
        str | None, Option(metavar="TEXT", help="The exp_name in Shiu's table.", show_default="from the targets")
    ] = None,
    model: Model = None,
    engine: Annotated[str, Option(metavar="NAME", help=f"One of {_ENGINES}.")] = "fused",
    device: Device = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Run the model, once or in trials, and write its spikes, rates, motor readout and raster."""
    with terminal.progress_bars() as progress:
        options: dict[str, Any] = {"ms": ms, "adapt": adapt, "engine": engine, "device": device, "threads": threads}
        options |= {"model": model, "out": out, "overwrite": overwrite, "progress": progress}
        options |= {"skip_absent": skip_absent, "unknown_sign": unknown_sign, "min_synapses": min_synapses}
        own: dict[str, Any] = {"excite": excite, "silence": silence, "trials": trials, "name": name}
        own = {
            key: each for key, each in (own | {"scheduler": scheduler, "workers": workers}).items() if each is not None
        }
        if stimulus and len(stimulus) > 1:
            if own:
                raise flylock.InputError(f"--{next(iter(own))} takes one stimulus at most, not a batch")
            results = flylock.simulate_batch(connectome, stimulus, **options)
        else:
            results = [flylock.simulate(connectome, stimulus[0] if stimulus else None, seed=seed, **own, **options)]
    display.show_simulations(results)


def bench(
    connectome: Connectome = "demo",
    stimulus: Stimulus = None,
    ms: Ms = 1000,
    adapt: Adapt = False,
    excite: Annotated[
        list[str] | None, Option(metavar="TARGET[@HZ]", help="Time Poisson trials end to end, in place of the engines.")
    ] = None,
    silence: Silence = None,
    skip_absent: SkipAbsent = False,
    unknown_sign: UnknownSign = None,
    min_synapses: MinSynapses = None,
    trials: Trials = None,
    seed: Seed = 0,
    host: Annotated[str | None, Option(metavar="NAME", help=f"Also time the merged model. {HOSTS}")] = None,
    host_dtype: HostDtype = "float32",
    windows: Annotated[
        int, Option(metavar="N", help="Also time N windows of the closed loop, by default with pilot.")
    ] = 0,
    engine: Annotated[
        list[str] | None, Option(metavar="NAME", help=f"Time just this: {_ENGINES}.", show_default="all")
    ] = None,
    device: Device = None,
    threads: Threads = None,
    repeats: Annotated[int, Option(metavar="N", help="Timed runs of each engine; the median is shown.")] = 3,
    batch: Annotated[
        list[int] | None,
        Option(metavar="N", help="Time fused and stock on N flies at once.", show_default="1; on CUDA, several sizes"),
    ] = None,
    profile: Annotated[bool, Option("--profile", help="Also save a trace of each fused and stock row.")] = False,
    baseline: Annotated[
        Path | None, Option(metavar="RUN", help="An earlier benchmark. Fail if a row is slower beyond noise.")
    ] = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Check the engines on a workload, then time those that passed side by side."""
    with terminal.progress_bars() as progress:
        result = flylock.bench(
            connectome,
            stimulus,
            ms=ms,
            adapt=adapt,
            excite=excite or (),
            silence=silence or (),
            skip_absent=skip_absent,
            unknown_sign=unknown_sign,
            min_synapses=min_synapses,
            trials=trials,
            seed=seed,
            host=host,
            host_dtype=host_dtype,
            windows=windows,
            engines=engine or (),
            threads=threads,
            device=device,
            batches=batch or (),
            repeats=repeats,
            profile=profile,
            baseline=baseline,
            key=key,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    display.show_verification(result, "bench.json")
    raise typer.Exit(result.exit_status)


def build(
    out: Annotated[Path, Option(metavar="CKPT", help="The checkpoint's folder.")],
    connectome: Connectome = "demo",
    stimulus: Annotated[Path | None, Option(metavar="FILE", help="Also give each of its targets a register.")] = None,
    ms: Annotated[float, Option(hidden=True)] = 1000,
    adapt: Adapt = False,
    excite: Annotated[list[str] | None, Option(metavar="TARGET", help="Let these neurons take kicks.")] = None,
    silence: Silence = None,
    skip_absent: SkipAbsent = False,
    unknown_sign: UnknownSign = None,
    min_synapses: MinSynapses = None,
    host: Annotated[str | None, Option(metavar="NAME", help=HOSTS, show_default="the fly alone")] = None,
    body: Annotated[
        bool, Option("--body", help="Calibrate it for the closed loop, as --calibration does too.")
    ] = False,
    calibration: CalibrationFile = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a checkpoint in that folder.")] = False,
) -> None:
    """Compile a connectome and save the weights as a checkpoint."""
    with terminal.progress_bars() as progress:
        folder = flylock.build(
            connectome,
            stimulus,
            ms=ms,
            adapt=adapt,
            excite=excite or (),
            silence=silence or (),
            skip_absent=skip_absent,
            unknown_sign=unknown_sign,
            min_synapses=min_synapses,
            host=host,
            body=body,
            calibration=calibration,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    display.show_checkpoint(folder)


def fetch(
    release: Annotated[str, Argument(help="malecns, flywire (version 783) or flywire630.")],
    mirror: Annotated[str | None, Option(metavar="URL", help="A folder on another server with the same files.")] = None,
) -> None:
    """Download a published connectome into the cache folder."""
    with terminal.progress_bars() as progress:
        folder = flylock.fetch(release, mirror=mirror, progress=progress)
    terminal.say(f"{release} is in {folder}, with its published hashes. Use it with --connectome {release}.")
