"""Stimulus files: which register holds which level from which step."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np

from fly_core import limits
from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.groups import Targets
from fly_core.dynamics import STEPS_PER_MS, TOP_LEVEL
from fly_core.inputs import cells
from fly_core.inputs.absent import Absent, absent_error
from fly_core.inputs.kicks import NO_KICKS, Kicks
from fly_core.inputs.selections import absent_id
from fly_core.inputs.tables import Batch, Reader, Table, read_table, read_whole

# Forgives 0.30000000000000004, which is how a program writes 3 * 0.1.
GRID_SLACK_STEPS = Decimal("1e-6")


@dataclass(frozen=True, order=True)
class Write:
    """The register named `target` holds `level` from `step` on."""

    step: int
    target: str
    level: float


class Stimulus(list[Write]):
    """Writes, with the kicks that go with them. It serves wherever a list of writes does."""

    def __init__(self, writes: Iterable[Write] = (), kicks: Kicks = NO_KICKS) -> None:
        super().__init__(writes)
        self.kicks = kicks


def kicks_of(writes: Iterable[Write]) -> Kicks:
    return writes.kicks if isinstance(writes, Stimulus) else NO_KICKS


def read_stimulus(path: Path, connectome: Connectome, read: Reader = read_table) -> list[Write]:
    """The file's writes in order of time, each target under its one canonical name."""
    batch = read_whole(Table(path, ("time_ms", "target", "level"), limits.STIMULUS_ROWS), read)
    times = cells.labels(batch, "time_ms").tolist()
    decimal_commas = batch.delimiter == ";" or any("," in time for time in times)
    spellings = cells.labels(batch, "target", len("type: ") + limits.LABEL_CHARACTERS).tolist()
    levels = cells.integers(batch, "level").tolist()
    targets = Targets(connectome)
    _refuse_absent_ids(batch, spellings, connectome)
    names: dict[str, str] = {}
    first_index: dict[tuple[int, str], int] = {}
    for index, (time, spelling, level) in enumerate(zip(times, spellings, levels, strict=True)):
        try:
            step = _step(time, decimal_commas)
            if spelling not in names:
                names[spelling] = targets.name(spelling)
        except ValueError as error:
            raise batch.error(index, str(error)) from None
        if len(names) > limits.REGISTERS:
            raise batch.error(index, f"more than the limit of {limits.REGISTERS:,} different targets")
        if not 0 <= level <= TOP_LEVEL:
            raise batch.error(index, f"level {level} is outside 0 to {TOP_LEVEL}")
        earlier = first_index.setdefault((step, names[spelling]), index)
        if levels[earlier] != level:
            other = f"row {batch.rows[earlier]} gives it level {levels[earlier]}"
            raise batch.error(index, f"{names[spelling]} gets level {level} at {time} ms, but {other}")
    return sorted(Write(step, name, levels[index]) for (step, name), index in first_index.items())


def _refuse_absent_ids(batch: Batch, spellings: list[str], connectome: Connectome) -> None:
    """Name them all at once. Any other fault of a target is left to be named with its row."""
    absent = []
    for spelling, index in zip(*np.unique(spellings, return_index=True), strict=True):
        with suppress(ValueError):
            if (neuron_id := absent_id(spelling, connectome)) is not None:
                absent.append(Absent(neuron_id, str(batch.path), int(batch.rows[index])))
    if absent:
        raise absent_error(absent, connectome, "Correct or remove their rows; those of a stimulus are never skipped")


def _step(cell: str, decimal_commas: bool) -> int:
    try:
        cells.refuse_grouped_digits(cell, points_too=decimal_commas)
    except ValueError as error:
        raise ValueError(f"time_ms {error}") from None
    if not re.fullmatch(cells.NUMBER, cell):
        raise ValueError(f"time_ms {cell!r} is not a number" if cell else "time_ms is empty")
    milliseconds = Decimal(cell.replace(",", "."))
    if not 0 <= milliseconds <= limits.DURATION_MS:
        raise ValueError(f"time_ms {cell} is outside 0 to the limit of {limits.DURATION_MS:,}")
    steps = milliseconds * STEPS_PER_MS
    if abs(steps - round(steps)) > GRID_SLACK_STEPS:
        raise ValueError(f"time_ms {cell} is not a multiple of the 0.1 ms step")
    return round(steps)
