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


def _show_connectome(connectome: dict[str, Any]) -> None:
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


def _show_stimulus(inputs: dict[str, Any]) -> None:
    stimulus = inputs["stimulus"]
    late = (
        f"; {stimulus['rows_after_the_end']:,} of its rows come after the end" if stimulus["rows_after_the_end"] else ""
    )
    say(f"Stimulus: {stimulus['name']}, {inputs['ms']:,.10g} ms{', with adaptation' * inputs['adapt']}{late}", "bold")


def _show_device(device: dict[str, Any]) -> None:
    gpu, cpu = device["gpu"], f"CPU ({device['cpu']})"
    if device["name"] == "cuda":
        say(f"Device: CUDA ({gpu['name']})", "bold")
    else:
        say(f"Device: {cpu}; " + (f"the cuda check used the {gpu['name']}" if gpu else "nothing ran on a GPU"), "bold")


def _show_setting(inputs: dict[str, Any], device: dict[str, Any]) -> None:
    _show_connectome(inputs["connectome"])
    _show_stimulus(inputs)
    _show_device(device)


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
    _show_setting(result.inputs, result.device)
    _show_checks(result.checks, result.folder, timed=True)
    words = {
        Status.PASSED: "PASSED",
        Status.FAILED: "FAILED",
        Status.NOT_RUN: "NO VERDICT: a required check did not run",
    }
    partial = f" (partial: only {', '.join(result.selected)})" if result.partial else ""
    excused = "".join(
        f"; {name} did not run, and is excused on this machine" for name in result.excused if result.passed
    )
    say(f"{words[result.verdict]}{partial}{excused}. Results: {result.folder / 'results.json'}", STYLES[result.verdict])


def show_simulations(results: list[flylock.Simulation]) -> None:
    record = results[0].record
    _show_connectome(record["inputs"]["connectome"])
    for result in results:
        _show_stimulus(result.record["inputs"])
        place = f", in {result.folder.name}" * (len(results) > 1)
        active = result.record["active_neurons"]
        say(f"{result.spikes:,} spikes from {active:,} neurons on the {record['engine']} engine{place}")
    _show_device(record["device"])
    setting_up = f"Loading {record['load_seconds']:.1f} s, compiling {record['compile_seconds']:.1f} s"
    say(f"{setting_up}, stepping {record['step_seconds']:.3f} s")
    say(f"Outputs: {results[0].folder.parent if len(results) > 1 else results[0].folder}", "bold")


def show_benchmark(result: flylock.Benchmark) -> None:
    _show_setting(result.inputs, result.device)
    _show_checks(result.checks, result.folder, timed=False)
    show_timings(result.timings)
    if result.baseline:
        say(f"Baseline {result.baseline.status}: {result.baseline.summary}", STYLES[result.baseline.status])
    say(f"Results: {result.folder / 'bench.json'}", "bold")


def show_timings(timings: list[flylock.Timing]) -> None:
    """One table for each device, without the columns that it has no figures for."""
    for device in ("cuda", "cpu"):
        rows = [_timing_cells(each) for each in timings if each.status == Status.PASSED and each.device == device]
        if rows:
            headings = tuple(heading for heading in rows[0] if any(row[heading] for row in rows))
            table = _table(*headings, right=headings[1:])
            for row in rows:
                table.add_row(*(row[heading] for heading in headings))
            _console().print(table)
    for timing in timings:
        if timing.reason:
            say(
                f"{timing.row if timing.mode or timing.flies > 1 else timing.engine}: {timing.reason}",
                STYLES[timing.status],
            )


def _timing_cells(timing: flylock.Timing) -> dict[str, str]:
    def shown(figure: float | None, form: str, unit: float = 1) -> str:
        return "" if figure is None else format(figure / unit, form)

    return {
        "engine": f"{timing.engine} {timing.mode}" if timing.mode else timing.engine,
        "threads": shown(timing.threads, ".0f"),
        "flies": str(timing.flies),
        "steps": f"{timing.steps:,}",
        "load s": shown(timing.load_seconds, ".1f"),
        "compile s": "" if timing.mode else shown(timing.compile_seconds, ".1f"),
        "capture s": shown(timing.capture_seconds, ".2g"),
        "stepping s": f"{min(timing.step_seconds):.3g} to {max(timing.step_seconds):.3g}",
        "s per simulated s": shown(timing.seconds_per_simulated_second, ",.4g"),
        "fly s per s": shown(timing.fly_seconds_per_second, ",.3g"),
        "launches per step": shown(timing.launches_per_step, ",.3g"),
        "x Brian2": shown(timing.speedup, ",.4g"),
        "peak GB": shown(timing.peak_bytes, ".2f", 1e9),
        "GPU GB": shown(timing.peak_gpu_bytes, ".2f", 1e9),
    }
