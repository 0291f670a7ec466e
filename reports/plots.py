"""The pictures that runs leave behind. matplotlib is imported late, because it is slow to load."""

import textwrap
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from reports.results import Failure

LINE_STYLES = ({"color": "#0072b2", "linewidth": 2.6}, {"color": "#d55e00", "linewidth": 1.4, "linestyle": "--"})


def _figure(title: str, height: float, shares: list[int]) -> tuple[Any, Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, height), dpi=120, layout="constrained")
    lines = [line for paragraph in title.splitlines() for line in textwrap.wrap(paragraph, 115)]
    figure.suptitle("\n".join(lines), fontsize=10, parse_math=False)
    axes = figure.subplots(len(shares), sharex=True, height_ratios=shares)
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    axes[-1].set_xlabel("time (ms)")
    return figure, axes


def _save(figure: Any, path: Path) -> None:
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
