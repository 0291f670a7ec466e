"""Printing. Markup is off, so that a user's text is shown as it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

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


def show_line(*parts: tuple[str, str]) -> None:
    """Print one line, given as pieces of text with their styles."""
    _console().print(Text.assemble(*((printable(text), style) for text, style in parts)), soft_wrap=True)


def complain(error: Exception) -> None:
    say(f"error: {error}", "red", stderr=True)


class ProgressBars:
    """One bar for the task in hand, while its block lasts. A log gets a line for each task of known length."""

    def __init__(self) -> None:
        self._console = _console(stderr=True)
        self._bars = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            refresh_per_second=5,
        )
        self._logged: set[str] = set()

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bars.stop()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Take the bar away, since rich would send what is printed beside it to stderr."""
        self.__exit__()
        yield
        self.__enter__()

    def show(self, task: str, done: int, total: int | None) -> None:
        bars = self._bars
        if not bars.tasks or bars.tasks[0].description != task:
            for finished in bars.task_ids:
                bars.remove_task(finished)
            bars.add_task(task, total=total)
        bars.update(bars.task_ids[0], completed=done)
        if total and not self._console.is_terminal and task not in self._logged:
            self._logged.add(task)
            say(f"{task} ...", stderr=True)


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
