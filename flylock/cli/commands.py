"""The commands, their options and their exit statuses."""

import signal
import sys
import traceback
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import flylock
from flylock.cli import display

app = typer.Typer(
    help="A fruit fly's nervous system in stock Qwen3.5 layers, verified spike by spike.",
    epilog="Exit status: 0 passed, 1 a check failed, 2 bad input or usage, 3 a required check or engine could not run.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)

Connectome = Annotated[
    str,
    Option(
        metavar="SOURCE", help="A folder; demo or demo:NEURONS:SEED (synthetic); or malecns or flywire, once fetched."
    ),
]
Stimulus = Annotated[
    Path | None,
    Option(metavar="FILE", help="A table of time_ms, target, level.", show_default="a tour of the registers"),
]
Ms = Annotated[float, Option(metavar="N", help="Simulated milliseconds.")]
Adapt = Annotated[bool, Option("--adapt", help="Raise each neuron's threshold as it spikes.")]
Device = Annotated[str | None, Option(metavar="NAME", help="cpu or cuda.", show_default="cuda where there is one")]
Threads = Annotated[
    int | None, Option(metavar="N", help="CPU threads to step on.", show_default="by the network's size")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The output folder.", show_default="a new one under runs/")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an earlier run's files in the output folder.")]
_CHECKS, _ENGINES = ", ".join(flylock.CHECK_NAMES), ", ".join(flylock.ENGINES)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"flylock {flylock.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def verify(
    connectome: Connectome = "demo",
    stimulus: Stimulus = None,
    ms: Ms = 1000,
    adapt: Adapt = False,
    only: Annotated[
        list[str] | None, Option(metavar="CHECK", help=f"Run just this, and mark the run partial: {_CHECKS}.")
    ] = None,
    require: Annotated[
        list[str] | None, Option(metavar="CHECK", help="Run this whatever --only says, and never excuse it.")
    ] = None,
    device: Device = None,
    threads: Threads = None,
    stock_steps: Annotated[
        int | None,
        Option(
            metavar="N",
            help="About how many steps the stock check compares.",
            show_default="all on CUDA; on a CPU, by the network's size",
        ),
    ] = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Check that Brian2, float64, the fused engine, the stock layers and CUDA agree."""
    with display.progress_bars() as progress:
        result = flylock.verify(
            connectome,
            stimulus,
            ms=ms,
            adapt=adapt,
            only=only or (),
            require=require or (),
            device=device,
            threads=threads,
            stock_steps=stock_steps,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    display.show_verification(result)
    raise typer.Exit(result.exit_status)


@app.command()
def simulate(
    connectome: Connectome = "demo",
    stimulus: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="A table of time_ms, target, level. Repeat it for a batch, with one fly per file.",
            show_default="a tour of the registers",
        ),
    ] = None,
    ms: Ms = 1000,
    adapt: Adapt = False,
    engine: Annotated[str, Option(metavar="NAME", help=f"One of {_ENGINES}.")] = "fused",
    device: Device = None,
    threads: Threads = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Run the model once, and write its spikes, rates, motor readout and raster."""
    with display.progress_bars() as progress:
        options: dict[str, Any] = {"ms": ms, "adapt": adapt, "engine": engine, "device": device, "threads": threads}
        options |= {"out": out, "overwrite": overwrite, "progress": progress}
        if stimulus and len(stimulus) > 1:
            results = flylock.simulate_batch(connectome, stimulus, **options)
        else:
            results = [flylock.simulate(connectome, stimulus[0] if stimulus else None, **options)]
    display.show_simulations(results)


@app.command()
def bench(
    connectome: Connectome = "demo",
    stimulus: Stimulus = None,
    ms: Ms = 1000,
    adapt: Adapt = False,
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
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Check the engines on a workload, then time those that passed side by side."""
    with display.progress_bars() as progress:
        result = flylock.bench(
            connectome,
            stimulus,
            ms=ms,
            adapt=adapt,
            engines=engine or (),
            threads=threads,
            device=device,
            batches=batch or (),
            repeats=repeats,
            profile=profile,
            baseline=baseline,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    display.show_benchmark(result)
    raise typer.Exit(result.exit_status)


@app.command()
def replay(
    counterexample: Annotated[Path, Argument(help="A counterexample-*.json that a failed check wrote.")],
    connectome: Annotated[
        str | None, Option(metavar="SOURCE", help="Where the connectome is now, if it has moved.")
    ] = None,
    device: Annotated[str | None, Option(metavar="NAME", help="cpu or cuda.", show_default="where it failed")] = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Run a failed check again."""
    with display.progress_bars() as progress:
        result = flylock.replay(
            counterexample, connectome=connectome, device=device, out=out, overwrite=overwrite, progress=progress
        )
    display.show_verification(result)
    raise typer.Exit(result.exit_status)


@app.command()
def fetch(
    release: Annotated[str, Argument(help="malecns or flywire.")],
    mirror: Annotated[str | None, Option(metavar="URL", help="A folder on another server with the same files.")] = None,
) -> None:
    """Download a published connectome into the cache folder."""
    with display.progress_bars() as progress:
        folder = flylock.fetch(release, mirror=mirror, progress=progress)
    display.say(f"{release} is in {folder}, with its published hashes. Use it with --connectome {release}.")


def main() -> None:
    """Status 1 is kept for a failed check, so no crash may end with it."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that half-written output is cleared away
    try:
        app(prog_name="flylock")
    except (flylock.InputError, OSError) as error:
        display.complain(error)
        sys.exit(2)
    except (flylock.Brian2Error, flylock.DeviceError, flylock.InexactDeviceError, flylock.WeightsError) as error:
        display.complain(error)
        sys.exit(3)
    except Exception:
        traceback.print_exc()
        sys.exit(3)
