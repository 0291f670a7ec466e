"""Everything that is printed. Markup is off, so that a user's text is shown as it is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

import flylock
from flylock import Status

STYLES = {Status.PASSED: "bold green", Status.FAILED: "bold red", Status.NOT_RUN: "bold yellow"}
SHOWN_ARRIVALS = 8


def _console(*, stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, 132)
    return console


def _harmless(text: str) -> str:
    """A type name could hold a terminal's control codes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def say(text: str, style: str | None = None, *, stderr: bool = False) -> None:
    _console(stderr=stderr).print(_harmless(text), style=style, soft_wrap=True)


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


def _table(*headings: str, right: tuple[str, ...] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        table.add_column(heading, justify="right" if heading in right else "left", overflow="fold")
    return table


def _show_inputs(inputs: dict[str, Any]) -> None:
    connectome, stimulus = inputs["connectome"], inputs["stimulus"]
    say(f"Connectome: {connectome['name']} ({connectome['description']})", "bold")
    for rule in connectome["rules"]:
        counts = (
            f", {rule['connections']:,} connections, {rule['synapses']:,} synapses"
            if rule["connections"] is not None
            else ""
        )
        say(f"  {rule['rule']}: {rule['neurons']:,} neurons{counts}", "dim")
    for edit in connectome["edits"]:
        say(f"  edit: {edit}", "dim")
    late = (
        f"; {stimulus['rows_after_the_end']:,} of its rows come after the end" if stimulus["rows_after_the_end"] else ""
    )
    say(f"Stimulus: {stimulus['name']}, {inputs['ms']:,.10g} ms{', with adaptation' * inputs['adapt']}{late}", "bold")


def _show_checks(checks: list[flylock.CheckResult], folder: Path, *, timed: bool) -> None:
    table = _table("check", "verdict", "evidence", *["seconds"] * timed, right=("seconds",))
    for check in checks:
        seconds = [f"{check.seconds:.1f}" if check.seconds else ""] * timed
        table.add_row(check.name, Text(check.status, STYLES[check.status]), _harmless(check.summary), *seconds)
    _console().print(table)
    for check in checks:
        if check.status == Status.FAILED:
            _show_failure(check, folder)


def _show_failure(check: flylock.CheckResult, folder: Path) -> None:
    say(f"{check.name} failed: {check.summary}", "red")
    if failure := check.failure:
        for target, level in failure.drives.items():
            say(f"  driven by {target} at level {level}")
        for arrival in failure.arrivals[:SHOWN_ARRIVALS]:
            source, weights = arrival.synapses_in_source, arrival.synapses_in_weights
            mismatch = f" in the files, but {weights:+g} in the weights" if source != weights else ""
            say(f"  input at step {arrival.step} from {arrival.sender}: {source:+d} synapses{mismatch}")
        if failure.neuron and not failure.arrivals:
            say("  no synaptic input in the steps before")
        say(f"  both traces: {folder / f'failure-{check.name}.png'}")
    say(f"  to run it again: flylock replay {folder / f'counterexample-{check.name}.json'}")
    say("")


def show_verification(result: flylock.Verification) -> None:
    _show_inputs(result.inputs)
    _show_checks(result.checks, result.folder, timed=True)
    words = {
        Status.PASSED: "PASSED",
        Status.FAILED: "FAILED",
        Status.NOT_RUN: "NO VERDICT: a required check did not run",
    }
    partial = f" (partial: only {', '.join(result.selected)})" if result.partial else ""
    say(f"{words[result.verdict]}{partial}. Results: {result.folder / 'results.json'}", STYLES[result.verdict])


def show_simulation(result: flylock.Simulation) -> None:
    record = result.record
    _show_inputs(record["inputs"])
    say(f"{result.spikes:,} spikes from {record['active_neurons']:,} neurons on the {record['engine']} engine")
    setting_up = f"Loading {record['load_seconds']:.1f} s, compiling {record['compile_seconds']:.1f} s"
    say(f"{setting_up}, stepping {result.step_seconds:.3f} s")
    say(f"Outputs: {result.folder}", "bold")


def show_benchmark(result: flylock.Benchmark) -> None:
    _show_inputs(result.inputs)
    _show_checks(result.checks, result.folder, timed=False)
    figures = ("threads", "steps", "load s", "compile s", "stepping s", "s per simulated s", "x Brian2", "peak GB")
    table = _table("engine", *figures, right=figures)
    for timing in result.timings:
        if timing.status == Status.PASSED:
            table.add_row(
                timing.engine,
                str(timing.threads),
                f"{timing.steps:,}",
                f"{timing.load_seconds:.1f}",
                f"{timing.compile_seconds:.1f}",
                f"{min(timing.step_seconds):.3g} to {max(timing.step_seconds):.3g}",
                f"{timing.seconds_per_simulated_second:,.4g}",
                f"{timing.speedup:.3g}" if timing.speedup else "",
                f"{timing.peak_bytes / 1e9:.2f}" if timing.peak_bytes else "",
            )
    if table.row_count:
        _console().print(table)
    for timing in result.timings:
        if timing.reason:
            say(f"{timing.engine}: {timing.reason}", STYLES[timing.status])
    say(f"Results: {result.folder / 'bench.json'}", "bold")
