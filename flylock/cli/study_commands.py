"""`flylock sweep`, and the experiments that are sweeps of a fixed design."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import flylock
from flylock.cli import display, terminal
from flylock.cli.options import (
    Adapt,
    Connectome,
    Excite,
    Key,
    MinSynapses,
    Ms,
    Out,
    Overwrite,
    Scheduler,
    Silence,
    SkipAbsent,
    UnknownSign,
    Workers,
)
from flylock.commands.experiment import DEFAULT_SHUFFLES as EXPERIMENT_SHUFFLES
from flylock.commands.experiment import DEFAULT_TRIALS as EXPERIMENT_TRIALS
from flylock.commands.sweep import DEFAULT_SHUFFLES
from flylock.studies.study import DEFAULT_CHECKED

_OF_EACH = "Of each condition, on each wiring."
Trials = Annotated[int, Option(metavar="N", help=_OF_EACH)]
Shuffles = Annotated[int, Option(metavar="N", help="Controls with shuffled wiring.")]
Seed = Annotated[int, Option(metavar="N", help="For the kicks and the shuffles.")]
Checked = Annotated[int, Option(metavar="N", help="Trials that float64 follows: the busiest, and others by chance.")]
Spikes = Annotated[bool, Option("--spikes", help="Also write every spike, as Shiu's table.")]
EXPERIMENTS = {
    "shiu": "MN9 under sugar, bitter and water, and without its strongest inputs; DNg12 under antennal touch.",
    "legs": "Which of the six legs each command reaches.",
    "rhythm": "Whether DNg100 or P9 makes the legs oscillate, with promotors and remotors in turn.",
    "latch": "Whether grooming persists after release, by the drive's duration and the strength of adaptation.",
}


def _run(study: Callable[..., flylock.Study], parameters: dict[str, Any]) -> None:
    """A command's parameters have the names of its function's."""
    given = {name: each for name, each in parameters.items() if each is not None}
    with terminal.progress_bars() as progress:
        result = study(**given, progress=progress)
    display.show_verification(result)
    raise typer.Exit(result.exit_status)


def sweep(
    conditions: Annotated[Path, Argument(help="A table with the columns excite, silence and name, or some of them.")],
    connectome: Connectome = "demo",
    stimulus: Annotated[Path | None, Option(metavar="FILE", help="A table of time_ms, target, level.")] = None,
    ms: Ms = 1000,
    adapt: Adapt = False,
    excite: Excite = None,
    silence: Silence = None,
    skip_absent: SkipAbsent = False,
    unknown_sign: UnknownSign = None,
    min_synapses: MinSynapses = None,
    watch: Annotated[
        list[str] | None, Option(metavar="TARGET", help="Measure this target or role.", show_default="every role")
    ] = None,
    trials: Annotated[int | None, Option(metavar="N", help=_OF_EACH, show_default="30 with excited neurons")] = None,
    shuffles: Shuffles = DEFAULT_SHUFFLES,
    seed: Seed = 0,
    checked: Checked = DEFAULT_CHECKED,
    spikes: Spikes = False,
    scheduler: Scheduler = None,
    workers: Workers = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Run a table of conditions in trials, beside shuffled wiring. --excite and --silence hold for every row."""
    _run(flylock.sweep, locals())


def experiment(name: str) -> Callable[..., None]:
    def command(
        connectome: Connectome = "demo",
        adapt: Annotated[
            bool, Option("--adapt", help="Raise each neuron's threshold as it spikes.", hidden=name == "latch")
        ] = False,
        water: Annotated[
            list[str] | None, Option(metavar="TARGET", help="The water neurons.", hidden=name != "shiu")
        ] = None,
        skip_absent: Annotated[
            bool, Option("--skip-absent", help="Go on without absent water neurons.", hidden=name != "shiu")
        ] = False,
        unknown_sign: UnknownSign = None,
        min_synapses: MinSynapses = None,
        trials: Trials = EXPERIMENT_TRIALS,
        shuffles: Shuffles = EXPERIMENT_SHUFFLES,
        seed: Seed = 0,
        checked: Checked = DEFAULT_CHECKED,
        spikes: Spikes = False,
        scheduler: Scheduler = None,
        workers: Workers = None,
        key: Key = None,
        out: Out = None,
        overwrite: Overwrite = False,
    ) -> None:
        _run(flylock.experiment, locals() | {"name": name})

    return command
