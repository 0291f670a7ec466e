"""`flylock experiment NAME`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import flylock
from flylock.cli import display, terminal
from flylock.cli.options import HOSTS, Device, HostDtype, Key, Model, ModelsConnectome, Out, Overwrite
from flylock.commands.experiment_text import NEEDLE_TOKENS, TASKS

app = typer.Typer(help="Run an experiment on the model.", no_args_is_help=True)


@app.command()
def text(
    host: Annotated[str | None, Option(metavar="NAME", help=HOSTS, show_default="that of --model")] = None,
    connectome: ModelsConnectome = None,
    model: Model = None,
    task: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="needle, or any task of lm-evaluation-harness.", show_default=", ".join(TASKS)),
    ] = None,
    task_folder: Annotated[Path | None, Option(metavar="DIR", help="Your own tasks' YAML files.")] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Items of each task.", show_default="all")] = None,
    needle_tokens: Annotated[int, Option(metavar="N", help="The length of the needle's text.")] = NEEDLE_TOKENS,
    batch: Annotated[int, Option(metavar="N", help="Items that the harness scores at once.")] = 1,
    host_dtype: HostDtype = "float32",
    device: Device = None,
    key: Key = None,
    out: Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Score the base model, the base with eager attention and the merged model, paired item by item."""
    with terminal.progress_bars() as progress:
        result = flylock.experiment_text(
            host,
            connectome,
            model=model,
            tasks=task or (),
            task_folder=task_folder,
            limit=limit,
            needle_tokens=needle_tokens,
            batch=batch,
            host_dtype=host_dtype,
            device=device,
            key=key,
            out=out,
            overwrite=overwrite,
            progress=progress,
        )
    display.show_verification(result)
    raise typer.Exit(result.exit_status)
