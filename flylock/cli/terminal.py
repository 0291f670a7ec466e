"""Printing. Markup is off, so that a user's text is shown as it is."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

import flylock
from reports.render import tables
from reports.render.text import printable

STYLES = {"passed": "bold green", "failed": "bold red", "not run": "bold yellow"}


def _console(*, stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, 132)
    return console


def say(text: str, style: str | None = None, *, stderr: bool = False) -> None:
    _console(stderr=stderr).print(printable(text), style=style, soft_wrap=True)


def complain(error: Exception) -> None:
    say(f"error: {error}", "red", stderr=True)


@contextmanager
def progress_bars() -> Iterator[flylock.Progress]:
    """One bar for the task in hand. In a log, a line for each task of known length."""
    console = _console(stderr=True)
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=5, disable=not console.is_terminal
    ) as bars:
        logged: set[str] = set()

        def report(task: str, done: int, total: int | None) -> None:
            if not bars.tasks or bars.tasks[0].description != task:
                for finished in bars.task_ids:
                    bars.remove_task(finished)
                bars.add_task(task, total=total)
            bars.update(bars.task_ids[0], completed=done)
            if total and not console.is_terminal and task not in logged:
                logged.add(task)
                say(f"{task} ...", stderr=True)

        yield report


def show(table: tables.Table) -> None:
    headings, numeric = table.headings, table.numeric_headings
    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        drawn.add_column(heading, justify="right" if heading in numeric else "left", overflow="fold")
    for row in table.rows:
        cells = ((row[heading], STYLES.get(row[heading], "") if heading == "verdict" else "") for heading in headings)
        drawn.add_row(*(Text(printable(text), style) for text, style in cells))
    if table.title:
        say(table.title, "bold")
    _console().print(drawn)
    if table.note:
        say(table.note, "dim")
        say("")
