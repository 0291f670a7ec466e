"""The commands put together, and their exit statuses."""

import atexit
import gc
import signal
import sys
import traceback
from itertools import pairwise
from typing import Annotated, Any

import typer
from typer import Option
from typer.core import TyperGroup

import flylock
from flylock.cli import (
    circuit_commands,
    experiment_commands,
    pipes,
    repeats,
    report_commands,
    run_commands,
    study_commands,
    terminal,
    verdict_commands,
    viewer_commands,
    world_commands,
)

YOUNG_OBJECTS = 100_000


class _Commands(TyperGroup):
    """What holds for every command and subcommand."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        repeats.refuse_repeated_options(self, args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (EOFError, BrokenPipeError) as error:  # typer would take these for the terminal's, and exit with 1
            raise RuntimeError(f"the command was cut short by {error!r}") from error


app = typer.Typer(
    cls=_Commands,
    help="A fruit fly's nervous system in stock Qwen3.5 layers, verified spike by spike.",
    epilog="Exit status: 0 passed, 1 a check failed, 2 bad input or usage, 3 a required check or engine could not run.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
for command in (
    verdict_commands.verify,
    run_commands.simulate,
    study_commands.sweep,
    run_commands.bench,
    run_commands.build,
    verdict_commands.audit,
    verdict_commands.judge,
    world_commands.calibrate,
    world_commands.trials,
    world_commands.train_pilot,
    viewer_commands.serve,
    viewer_commands.record,
    verdict_commands.mutate,
    verdict_commands.soak,
    verdict_commands.replay,
    run_commands.fetch,
):
    app.command()(command)
for name, words in study_commands.EXPERIMENTS.items():
    experiment_commands.app.command(name, help=words)(study_commands.experiment(name))
app.add_typer(experiment_commands.app, name="experiment")
app.add_typer(circuit_commands.app, name="circuit")
app.add_typer(report_commands.app, name="report")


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


def _refuse_a_stray_key(words: list[str]) -> None:
    """A usage error would print it, and a log would keep it."""
    for before, word in pairwise(words):
        if "PRIVATE KEY-----" in word and before != "--key" and not word.startswith("--key="):
            raise flylock.InputError("an argument holds a private key; it belongs after --key")


def main() -> None:
    """Status 1 is kept for a failed check, so no crash may end with it."""
    pipes.outlive_readers()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that half-written output is cleared away
    # Looking through the loaded libraries for garbage, as they load and at the exit, would take a second.
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    try:
        _refuse_a_stray_key(sys.argv)
        app(prog_name="flylock")
    except (flylock.InputError, OSError) as error:
        terminal.complain(error)
        sys.exit(2)
    except (
        flylock.Brian2Error,
        flylock.CampaignError,
        flylock.DeviceError,
        flylock.InexactDeviceError,
        flylock.WeightsError,
    ) as error:
        terminal.complain(error)
        sys.exit(3)
    except Exception:
        traceback.print_exc()
        sys.exit(3)
