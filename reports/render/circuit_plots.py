"""A circuit experiment's picture: every seed's figures, and how training went."""

from pathlib import Path
from typing import Any

import numpy as np

from reports.render.plots import save, titled
from reports.schema.circuit import CircuitDetails, MeasureSummary

COLOURS = ("#0072b2", "#d55e00", "#8a8a8a", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#222222")
MOST_PANELS = 12
COLUMNS = 3


def plot_circuit(path: Path, found: CircuitDetails, title: str) -> None:
    measures = [each for each in found.measures if each.tabled][:MOST_PANELS]
    colours = dict(zip(found.parameters, COLOURS, strict=False))
    rows = -(-len(measures) // COLUMNS)
    heights = [0.8 + 0.22 * len(colours)] * rows + [3.0]
    figure = titled(f"{title}\nA dot or a line is one seed. A bar is the 95% interval of the mean.", 0.6 + sum(heights))
    grid = figure.add_gridspec(rows + 1, COLUMNS, height_ratios=heights)
    for place, measure in enumerate(measures):
        _dots(figure.add_subplot(grid[divmod(place, COLUMNS)]), measure, colours, labelled=not place % COLUMNS)
    _curves(figure.add_subplot(grid[rows, :]), found, colours)
    save(figure, path)


def _in_percent(axis: Any, form: str) -> None:
    if form.endswith("%"):
        axis.set_major_formatter(lambda value, _: f"{100 * value:.4g}%")


def _dots(axes: Any, measure: MeasureSummary, colours: dict[str, str], labelled: bool) -> None:
    for row, (condition, colour) in enumerate(colours.items()):
        if each := measure.conditions.get(condition):
            heights = row + np.linspace(-0.25, 0.25, len(each.values) + 2)[1:-1]
            axes.plot(each.values, heights, "o", color=colour, markersize=3.5, alpha=0.7, markeredgewidth=0)
            axes.plot(each.mean, row, "|", color=colour, markersize=13)
            if each.low is not None:
                axes.plot([each.low, each.high], [row, row], color=colour, linewidth=1)
    axes.set_yticks(range(len(colours)), list(colours) if labelled else [""] * len(colours))
    if most := measure.most:
        axes.set_xlim(-0.05 * most, 1.05 * most)
    axes.set_ylim(len(colours) - 0.5, -0.5)
    axes.set_title(measure.title, fontsize=9)
    axes.tick_params(labelsize=8)
    axes.locator_params("x", nbins=5)
    _in_percent(axes.xaxis, measure.form)


def _curves(axes: Any, found: CircuitDetails, colours: dict[str, str]) -> None:
    for row, (condition, colour) in enumerate(colours.items()):
        if curves := [unit.curve for unit in found.units if unit.condition == condition and unit.curve]:
            for curve in curves:
                axes.plot(*np.transpose(curve), color=colour, linewidth=0.5, alpha=0.25)
            mean = np.mean(curves, axis=0).T
            axes.plot(
                *mean, ".-", color=colour, linewidth=1.8, markersize=4, label=f"{condition}, mean", zorder=20 - row
            )
    axes.set_xlabel(found.curve_axes[0], fontsize=9)
    axes.set_ylabel(found.curve_axes[1], fontsize=8)
    axes.tick_params(labelsize=8)
    _in_percent(axes.yaxis, found.measures[0].form)
    if axes.lines:
        axes.legend(fontsize=8, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
