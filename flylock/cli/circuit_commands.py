"""`flylock circuit`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import flylock
from flylock.cli import display, terminal
from flylock.cli.options import Device, Key, Out, Overwrite, Workers
from flylock.cli.repeats import single_values
from flylock.commands.circuit import SCORES

app = typer.Typer(
    help="Learning experiments on rate neurons, beside shuffled wiring, no edges and a conventional model.",
    no_args_is_help=True,
)
_OWN = "the experiment's own"


def _pairs(option: str, words: list[str] | None) -> list[tuple[str, str]]:
    if odd := [word for word in words or () if "=" not in word]:
        raise flylock.InputError(f"--{option} takes NAME=VALUE, not {odd[0]!r}")
    return [(name.strip(), value.strip()) for name, _, value in (word.partition("=") for word in words or ())]


def _experiment(name: str) -> Callable[..., None]:
    def command(
        connectome: Annotated[
            str | None,
            Option(
                metavar="SOURCE", help="A folder, or malecns once fetched.", show_default="generated, synthetic wiring"
            ),
        ] = None,
        quick: Annotated[bool, Option("--quick", help="Two seeds and hardly any training: for tests.")] = False,
        seeds: Annotated[int | None, Option(metavar="N", help="For each condition.", show_default=_OWN)] = None,
        first_seed: Annotated[int | None, Option(metavar="N", show_default=_OWN)] = None,
        condition: Annotated[
            list[str] | None, Option(metavar="NAME", help="Run only these.", show_default="all")
        ] = None,
        role: Annotated[
            list[str] | None,
            Option(metavar="ROLE=TYPE", help="Which neurons are the inputs and outputs.", hidden=name == "recall"),
        ] = None,
        set_: Annotated[
            list[str] | None, Option("--set", metavar="NAME=NUMBER", help="Change a setting of the training.")
        ] = None,
        cut: Annotated[
            str | None,
            Option(
                metavar="NAME",
                help="published or small.",
                show_default="small on a CPU",
                hidden=name not in ("xox", "platformer"),
            ),
        ] = None,
        env: Annotated[
            list[str] | None,
            Option(metavar="ID", help="A Gymnasium environment with pixels, as a level.", hidden=name != "platformer"),
        ] = None,
        device: Device = None,
        workers: Workers = None,
        key: Key = None,
        out: Out = None,
        overwrite: Overwrite = False,
    ) -> None:
        roles: dict[str, list[str]] = {}
        for each, pattern in _pairs("role", role):
            roles.setdefault(each, []).append(pattern)
        settings = single_values([(each.replace("-", "_"), value) for each, value in _pairs("set", set_)], "--set")
        with terminal.progress_bars() as progress:
            result = flylock.circuit(
                name,
                connectome,
                quick=quick,
                seeds=seeds,
                first_seed=first_seed,
                conditions=condition or (),
                roles=roles,
                settings=settings,
                cut=cut,
                env=env or (),
                device=device,
                workers=workers,
                key=key,
                out=out,
                overwrite=overwrite,
                progress=progress,
            )
        display.show_verification(result, SCORES)
        if result.passed:
            terminal.say(f"To watch: flylock serve {result.folder}")
        raise typer.Exit(result.exit_status)

    return command


for _name, _words in flylock.CIRCUITS.items():
    app.command(_name, help=_words)(_experiment(_name))


@app.command()
def export(
    run: Annotated[Path, Argument(metavar="RUN_DIR", help="A run of cartpole or xox.")],
    out: Annotated[Path, Option(metavar="DIR", help="A folder of its own.")],
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an earlier export in that folder.")] = False,
) -> None:
    """Write a page that runs the trained circuits in the browser alone, from any static web server."""
    folder = flylock.export_circuit(run, out, overwrite=overwrite)
    terminal.say(f"Exported. To try it: python -m http.server --bind 127.0.0.1 --directory {folder}", "bold")
