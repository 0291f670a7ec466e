"""The commands that give a verdict."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import flylock
from flylock.cli import display, terminal
from flylock.cli.options import (
    Adapt,
    Connectome,
    Device,
    Excite,
    Key,
    MinSynapses,
    Model,
    ModelsConnectome,
    ModelsHost,
    Ms,
    Out,
    Overwrite,
    Scheduler,
    Silence,
    SkipAbsent,
    Stimulus,
    Threads,
    UnknownSign,
    Workers,
)
from flylock.commands.soak import DEFAULT_LARGEST


def _finish(result: flylock.Verification) -> None:
    display.show_verification(result)
    raise typer.Exit(result.exit_status)


def verify(
    connectome: ModelsConnectome = None,
    stimulus: Stimulus = None,
    ms: Ms = 1000,
    adapt: Adapt = False,
    excite: Excite = None,
    silence: Silence = None,
    skip_absent: SkipAbsent = False,
    unknown_sign: UnknownSign = None,
    min_synapses: MinSynapses = None,
    trial: Annotated[int, Option(metavar="N", help="The trial whose kicks are drawn.")] = 0,
    model: Model = None,
    host: ModelsHost = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="CHECK", help=f"Run just this, and mark the run partial: {', '.join(flylock.CHECK_NAMES)}."),
    ] = None,
    require: Annotated[
        list[str] | None, Option(metavar="CHECK", help="Run this whatever --only says, and never excuse it.")
    ] = None,
    baseline: Annotated[Path | None, Option(metavar="RUN", help="An earlier run. Fail if any spike differs.")] = None,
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
    seed: Annotated[int, Option(metavar="N", help="For the kicks, and the properties' generated networks.")] = 0,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Check the weights, the engines against Brian2 and float64, the merged model, the body and the closed loop."""
    with terminal.progress_bars() as progress:
        result = flylock.verify(
            connectome,
            stimulus,
            ms=ms,
            adapt=adapt,
            excite=excite or (),
            silence=silence or (),
            skip_absent=skip_absent,
            unknown_sign=unknown_sign,
            min_synapses=min_synapses,
            trial=trial,
            model=model,
            host=host,
            only=only or (),
            require=require or (),
            baseline=baseline,
            device=device,
            threads=threads,
            stock_steps=stock_steps,
            seed=seed,
            key=key,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    _finish(result)


def audit(
    checkpoint: Annotated[Path, Argument(metavar="CKPT", help="A folder that `flylock build` wrote.")],
    connectome: Annotated[
        str | None, Option(metavar="SOURCE", help="The files to hold it to.", show_default="those that it names")
    ] = None,
    host: Annotated[
        str | None, Option(metavar="NAME", help="The base model to hold it to.", show_default="the one that it names")
    ] = None,
    unknown_sign: UnknownSign = None,
    min_synapses: MinSynapses = None,
    neuron: Annotated[list[str] | None, Option(metavar="ID", help="Also list this neuron's connections.")] = None,
    type: Annotated[list[str] | None, Option(metavar="NAME", help="Also list this type's connections.")] = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Compare every saved weight with the connectome's files."""
    with terminal.progress_bars() as progress:
        result = flylock.audit(
            checkpoint,
            connectome,
            host=host,
            unknown_sign=unknown_sign,
            min_synapses=min_synapses,
            neurons=neuron or (),
            types=type or (),
            key=key,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    _finish(result)


def judge(
    spikes: Annotated[
        list[Path],
        Argument(
            help="A table with step, t (seconds) or time_ms, and id or flywire_id, as Shiu's is. "
            "Or SONATA's CSV, or all of a NEST run's .dat files."
        ),
    ],
    connectome: Connectome = "demo",
    stimulus: Stimulus = None,
    ms: Ms = 1000,
    adapt: Adapt = False,
    excite: Excite = None,
    silence: Silence = None,
    skip_absent: SkipAbsent = False,
    unknown_sign: UnknownSign = None,
    min_synapses: MinSynapses = None,
    seed: Annotated[
        int | None,
        Option(
            metavar="N",
            help="The run had flylock's own kicks, from this seed.",
            show_default="without this or --kicks, the excited neurons' spikes are taken as given",
        ),
    ] = None,
    kicks: Annotated[
        Path | None, Option(metavar="FILE", help="The kicks that the run had, in a table with step and id.")
    ] = None,
    tolerance_mv: Annotated[
        float, Option(metavar="X", help="How near its threshold a membrane must be for either decision to be right.")
    ] = 1e-3,
    trial: Annotated[int | None, Option(metavar="N", help="Judge just this trial.", show_default="every one")] = None,
    id_column: Annotated[str | None, Option(metavar="NAME", help="The spike table's column of neuron IDs.")] = None,
    time_column: Annotated[str | None, Option(metavar="NAME", help="Its column of times.")] = None,
    trial_column: Annotated[str | None, Option(metavar="NAME", help="Its column of trials.")] = None,
    time_unit: Annotated[
        str | None, Option(metavar="UNIT", help="Of its times: s, ms or step.", show_default="by the column's name")
    ] = None,
    time_offset_ms: Annotated[
        float | None,
        Option(
            metavar="X",
            help="Added to each of its times, to give the start of the spike's step.",
            show_default="-0.1 for NEST, otherwise 0",
        ),
    ] = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Say whether another simulator's spikes are a valid run of the model, and if not, why."""
    with terminal.progress_bars() as progress:
        result = flylock.judge(
            spikes,
            connectome,
            stimulus,
            ms=ms,
            adapt=adapt,
            excite=excite or (),
            silence=silence or (),
            skip_absent=skip_absent,
            unknown_sign=unknown_sign,
            min_synapses=min_synapses,
            seed=seed,
            kicks=kicks,
            tolerance_mv=tolerance_mv,
            trial=trial,
            id_column=id_column,
            time_column=time_column,
            trial_column=trial_column,
            time_unit=time_unit,
            time_offset_ms=time_offset_ms,
            key=key,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    _finish(result)


def mutate(
    only: Annotated[
        list[str] | None, Option(metavar="WORD", help="Try just the mutants with this in their area or name.")
    ] = None,
    every_check: Annotated[
        bool, Option("--every-check", help="Run the slow checks even where the quick ones have decided.")
    ] = False,
    device: Device = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Plant faults in the weights and the code, and show which check catches each."""
    with terminal.progress_bars() as progress:
        result = flylock.mutate(
            only or (), every_check=every_check, device=device, key=key, out=out, overwrite=overwrite, progress=progress
        )
    _finish(result)


def soak(
    networks: Annotated[
        int | None, Option(metavar="N", help="How many to generate.", show_default="100, unless --minutes is given")
    ] = None,
    minutes: Annotated[float | None, Option(metavar="N", help="Start no network after this long.")] = None,
    largest: Annotated[int, Option(metavar="N", help="The most neurons in one.")] = DEFAULT_LARGEST,
    seed: Annotated[int, Option(metavar="N", help="For the networks.")] = 0,
    scheduler: Scheduler = None,
    workers: Workers = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Put generated networks and stimuli through the chain, and keep every counterexample."""
    with terminal.progress_bars() as progress:
        result = flylock.soak(
            networks,
            minutes=minutes,
            largest=largest,
            seed=seed,
            scheduler=scheduler,
            workers=workers,
            key=key,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    _finish(result)


def replay(
    counterexample: Annotated[
        Path, Argument(help="A counterexample-*.json that a failed check wrote, or an episodes.json.")
    ],
    connectome: Annotated[
        str | None, Option(metavar="SOURCE", help="Where the connectome is now, if it has moved.")
    ] = None,
    device: Annotated[str | None, Option(metavar="NAME", help="cpu or cuda.", show_default="where it failed")] = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Run a failed check, or recorded episodes, again."""
    with terminal.progress_bars() as progress:
        result = flylock.replay(
            counterexample,
            connectome=connectome,
            device=device,
            key=key,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    _finish(result)
