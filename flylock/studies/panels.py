"""What a study found: estimates with their intervals, in the panels that its plot and its tables show."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from reports.statistics import t_interval


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, which needs two measurements. All are None if nothing could be measured."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def mean_of(cls, values: np.ndarray, lowest: float = 0, highest: float = np.inf) -> "Estimate":
        """Return the mean, with a t interval clipped to the limits.

        NaN stands for a value that could not be measured.
        """
        if not len(values := values[~np.isnan(values)]):
            return cls()
        bounds = np.clip(t_interval(values.tolist()), lowest, highest).tolist() if len(values) > 1 else ()
        return cls(float(values.mean()), *bounds)


@dataclass(frozen=True)
class Point:
    condition: str
    real: Estimate  # over trials
    shuffled: Estimate  # over shuffles
    shuffles: list[float | None]
    x: float | None = None
    line: str = ""  # points of one line are joined
    published: str = ""

    @classmethod
    def of(
        cls,
        condition: str,
        values: np.ndarray,
        limits: tuple[float, float] = (0, np.inf),
        estimate: Callable[[np.ndarray], Estimate] | None = None,
        **labels: Any,
    ) -> "Point":
        """Estimate one condition's point on the real wiring and on its shuffles, from `values[wiring, trial]`."""
        real, *others = (estimate(each) if estimate else Estimate.mean_of(each, *limits) for each in values)
        shuffles = [each.value for each in others]
        return cls(condition, real, Estimate.mean_of(np.array(shuffles, float), *limits), shuffles, **labels)


@dataclass(frozen=True)
class Panel:
    title: str
    unit: str
    points: list[Point]
    x_label: str = ""  # with one, the points make curves
    mark: float | None = None  # a value to compare with
    note: str = ""
    shown: bool = True  # on the page; the files have it anyway
    tabled: bool = True


@dataclass(frozen=True)
class Results:
    panels: list[Panel]
    notes: list[str] = field(default_factory=list)


def flat_table(results: dict[str, Any]) -> pa.Table:
    """Return a table with a row for each point, from the record of `Results`."""
    numbers = ("x", *(prefix + name for prefix in ("", "shuffled_") for name in asdict(Estimate())))
    texts = [(name, pa.string()) for name in ("measure", "unit", "condition")]
    rows = [
        {"measure": panel["title"], "unit": panel["unit"], **point, **point["real"]}
        | {f"shuffled_{name}": value for name, value in point["shuffled"].items()}
        for panel in results["panels"]
        for point in panel["points"]
    ]
    return pa.Table.from_pylist(rows, pa.schema([*texts, *((name, pa.float64()) for name in numbers)]))
