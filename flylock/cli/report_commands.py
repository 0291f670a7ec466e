"""`flylock report`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import flylock
from flylock.cli import display, terminal
from flylock.cli.options import Key

app = typer.Typer(help="Sign, verify and compare reports.", no_args_is_help=True)

Run = Annotated[Path, Argument(help="A run's folder, its results.json or one of its two signature files.")]


@app.command()
def verify(
    run: Run,
    key: Annotated[str, Option(metavar="PUB", help="The public key that you trust. The one beside the report is not.")],
    require: Annotated[
        list[str] | None, Option(metavar="CHECK", help="This must have passed. Naming any accepts a partial run.")
    ] = None,
    commit: Annotated[
        str | None, Option(metavar="SHA", help="The run must be of this commit, with a clean tree.")
    ] = None,
) -> None:
    """Accept a run only if this key signed its files as they are, and it passed."""
    acceptance = flylock.verify_report(run, key, require=require or (), commit=commit)
    display.show_acceptance(acceptance)
    raise typer.Exit(acceptance.exit_status)


@app.command()
def sign(
    run: Run,
    key: Key = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the run's signature.")] = False,
) -> None:
    """Sign a run that was made elsewhere."""
    terminal.say(f"Signed: {flylock.sign_report(run, key=key, overwrite=overwrite)}")


@app.command()
def diff(before: Run, after: Run) -> None:
    """Show what changed between two runs: verdicts, inputs, versions and figures."""
    display.show_changes(flylock.diff_reports(before, after))
