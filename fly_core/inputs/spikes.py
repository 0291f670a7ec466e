"""Spike tables, as any simulator might write them."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa

from fly_core import limits
from fly_core.connectomes.neurons import rounding_hint
from fly_core.dynamics import STEPS_PER_MS
from fly_core.errors import InputError
from fly_core.inputs import cells
from fly_core.inputs.kicks import Kicks
from fly_core.inputs.tables import Batch, Table, read_table

STEPS_PER_UNIT = {"step": 1, "t": 1000 * STEPS_PER_MS, "time_ms": STEPS_PER_MS}
ID_COLUMNS = ("id", "flywire_id")
# In steps. A time may have been summed step by step, or kept in fp32.
GRID_SLACK, SLACK_PER_STEP, MOST_SLACK = 0.05, 2.0**-22, 0.25


def read_spikes(
    path: Path, ids: np.ndarray, steps: int, trial: int | None = None
) -> tuple[np.ndarray, np.ndarray, int]:
    """Steps and neuron indices, sorted, and their trial. A repeated row is kept, as is one just a step past the end."""
    rows, trials = _read_rows(path, ids, steps, trial)
    if trial is not None and trials is not None and trial not in trials:
        raise InputError(f"{path}: has no spike of trial {trial}")
    return rows[0], rows[1], min(trials or [0]) if trial is None else trial


def read_kicks(path: Path, ids: np.ndarray, steps: int, trial: int | None = None) -> Kicks:
    """From a table of the same form."""
    (kick_steps, neurons), _ = _read_rows(path, ids, steps, trial)
    try:
        return Kicks(kick_steps, ids[neurons])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_rows(path: Path, ids: np.ndarray, steps: int, trial: int | None) -> tuple[np.ndarray, set[int] | None]:
    """With the trials that it holds. A table without a column for them is that of any trial."""
    either = (tuple(STEPS_PER_UNIT), ID_COLUMNS)
    pieces, trials, names = [], set[int](), set[object]()
    for batch in read_table(Table(path, (), limits.SPIKE_ROWS, either=either, optional=("trial", "exp_name"))):
        if "exp_name" in batch.columns and len(names := names | {*batch.columns["exp_name"].unique().to_pylist()}) > 1:
            raise InputError(f"{path}: holds several experiments; keep the rows of one exp_name")
        if "trial" in batch.columns:
            trials |= set(np.unique(numbers := cells.integers(batch, "trial")).tolist())
            batch = batch if trial is None else batch.take(np.flatnonzero(numbers == trial))
        if trial is None and len(trials) > 1:
            raise InputError(f"{path}: holds several trials; choose one with --trial")
        pieces.append(np.stack([_steps(batch, steps), neurons_of(batch, ids, ID_COLUMNS)]))
    rows = np.concatenate(pieces, axis=1)
    return rows[:, np.lexsort(rows[::-1])], trials if "trial" in batch.columns else None


def _agreed(batch: Batch, readings: dict[str, np.ndarray]) -> np.ndarray:
    (name, first), *others = readings.items()
    for other, values in others:
        if (wrong := np.flatnonzero(values != first)).size:
            raise batch.error(wrong[0], f"{name} and {other} disagree; keep one of the two columns")
    return first


def _steps(batch: Batch, end: int) -> np.ndarray:
    readings = {}
    for name in (name for name in STEPS_PER_UNIT if name in batch.columns):
        given = cells.integers(batch, name) if name == "step" else _times(batch, name)
        exact = given.astype(np.float64) * STEPS_PER_UNIT[name]
        steps, slack = np.rint(exact), np.clip(abs(exact) * SLACK_PER_STEP, GRID_SLACK, MOST_SLACK)
        unit = "; t is in seconds, and time_ms in milliseconds" * (name != "step")
        for wrong, cause in (
            (~np.isfinite(exact), "is empty or not a number"),
            (steps < 0, "is before the start"),
            (
                steps > end,
                f"is after the end, at {end / STEPS_PER_MS:,.10g} ms; give the run's duration with --ms{unit}",
            ),
            (abs(exact - steps) > slack, f"is not a multiple of the 0.1 ms step{unit}"),
        ):
            if wrong.any():
                raise batch.error(wrong.argmax(), f"{name} {given[wrong.argmax()]} {cause}")
        readings[name] = steps.astype(np.int64)
    return _agreed(batch, readings)


def _times(batch: Batch, name: str) -> np.ndarray:
    if pa.types.is_floating((column := batch.columns[name]).type):
        return np.asarray(column.to_numpy(zero_copy_only=False), np.float64)
    texts, firsts, places = np.unique(cells.labels(batch, name), return_index=True, return_inverse=True)
    decimal_commas = batch.delimiter == ";" or any("," in text for text in texts)
    times = np.empty(len(texts))
    for index in np.argsort(firsts):
        text = str(texts[index])
        try:
            if name == "time_ms":  # no run lasts thousands of seconds, so 1,234 of those has one reading
                cells.refuse_grouped_digits(text, points_too=decimal_commas)
            if not re.fullmatch(cells.NUMBER, text):
                raise ValueError(f"{text!r} is not a number" if text else "is empty")
        except ValueError as error:
            raise batch.error(firsts[index], f"{name} {error}") from None
        times[index] = float(text.replace(",", "."))
    return times[places]


def neurons_of(batch: Batch, ids: np.ndarray, columns: tuple[str, ...]) -> np.ndarray:
    given = _agreed(batch, {name: cells.integers(batch, name) for name in columns if name in batch.columns})
    neurons = np.searchsorted(ids, given).clip(max=len(ids) - 1)
    if (unknown := np.flatnonzero(ids[neurons] != given)).size:
        absent = given[unknown[0]]
        hint = "; does the table hold indices in place of IDs?" if 0 <= absent < len(ids) else rounding_hint(absent)
        raise batch.error(unknown[0], f"no neuron has the ID {absent}{hint}")
    return neurons
