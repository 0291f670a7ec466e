"""The pictures that runs leave behind. matplotlib is imported late, because it is slow to load."""

import textwrap
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from reports.results import Failure
from reports.timings import Timing

LINE_STYLES = ({"color": "#0072b2", "linewidth": 2.6}, {"color": "#d55e00", "linewidth": 1.4, "linestyle": "--"})
MODE_STYLES = {None: ("#555555", "s"), "eager": ("#d55e00", "^"), "graphs": ("#0072b2", "o")}


def _titled(title: str, height: float) -> Any:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, height), dpi=120, layout="constrained")
    lines = [line for paragraph in title.splitlines() for line in textwrap.wrap(paragraph, 115)]
    figure.suptitle("\n".join(lines), fontsize=10, parse_math=False)
    return figure


def _figure(title: str, height: float, shares: list[int]) -> tuple[Any, Any]:
    figure = _titled(title, height)
    axes = figure.subplots(len(shares), sharex=True, height_ratios=shares)
    axes[-1].set_xlabel("time (ms)")
    return figure, axes


def _save(figure: Any, path: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a type name may hold any character
        figure.savefig(path)


def plot_failure(path: Path, failure: Failure, title: str) -> None:
    figure, (both, apart) = _figure(f"{title}\n{failure}", 6, [2, 1])
    for (side, trace), style in zip(failure.traces.items(), LINE_STYLES, strict=True):
        both.plot(np.array(trace.steps) / 10, trace.values, label=side, marker=".", markersize=4, **style)
    first, second = failure.traces.values()
    apart.plot(
        np.array(first.steps) / 10, np.subtract(first.values, second.values), color="black", marker=".", markersize=4
    )
    for axes in (both, apart):
        axes.axvline(failure.step / 10, color="grey", linestyle=":", label="first difference")
    both.set_ylabel(failure.trace_of, parse_math=False)
    both.legend(frameon=False)
    apart.set_ylabel("difference")
    _save(figure, path)


def plot_raster(
    path: Path, spikes: np.ndarray, neurons: int, milliseconds: float, spikes_per_second: np.ndarray, title: str
) -> None:
    """`spikes[band of neurons, span of time]` holds counts."""
    figure, (raster, rate) = _figure(title, 6.5, [4, 1])
    bands, spans = spikes.shape
    band, span = np.nonzero(spikes)
    times = np.linspace(0, milliseconds, spans + 1)
    size = max(0.5, min(60.0, 300 / bands) ** 2)
    raster.scatter(times[span], band * neurons / bands, s=size, marker="|", linewidths=0.6, color="#1a1a2e")
    raster.set(xlim=(0, milliseconds), ylim=(-0.5, neurons - 0.5), ylabel="neuron, by ascending ID")
    raster.yaxis.get_major_locator().set_params(integer=True)
    rate.stairs(spikes_per_second, np.linspace(0, milliseconds, len(spikes_per_second) + 1), fill=True, color="#0072b2")
    rate.set_ylabel("spikes / s")
    _save(figure, path)


def plot_timings(path: Path, timings: list[Timing], title: str) -> None:
    """Each row's median, with a line from its slowest repeat to its fastest."""
    figure = _titled(title, 1.6 + 0.32 * len(timings))
    axes = figure.subplots()
    ordered = sorted(timings, key=lambda timing: (timing.row.series, timing.flies, timing.threads or 0))
    for place, timing in enumerate(ordered):
        colour, marker = MODE_STYLES[timing.mode]
        rate, seconds = timing.fly_seconds_per_second or 0, timing.step_seconds
        slowest, fastest = (rate * np.median(seconds) / each for each in (max(seconds), min(seconds)))
        axes.plot([slowest, fastest], [place, place], color=colour, linewidth=2)
        axes.plot(rate, place, color=colour, marker=marker)
        axes.annotate(f"{rate:.3g}", (fastest, place), (8, 0), textcoords="offset points", va="center", fontsize=9)
    axes.axvline(1, color="grey", linestyle=":", linewidth=1)
    axes.set_yticks(range(len(ordered)), [str(timing.row) for timing in ordered])
    axes.set(xscale="log", ylim=(len(ordered) - 0.5, -0.5))
    axes.set_xlabel("simulated fly-seconds per second (the dotted line is real time)")
    axes.margins(x=0.12)
    axes.grid(axis="y", color="#e6e6e6")
    _save(figure, path)
