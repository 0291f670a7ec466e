"""The tables about a connectome's neurons: which there are, and their labels."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from fly_core.connectomes.forms import MALECNS, File, Form
from fly_core.inputs import cells
from fly_core.inputs.tables import Batch, Reader, Table, read_whole
from fly_core.support import limits
from fly_core.support.errors import InputError

LABELS = ("type", "side", "superclass", "class", "subclass", "instance")
SIGN = "sign"  # a column's name
SCORES = "_avg"  # the ending of the columns that score each transmitter


@dataclass(frozen=True)
class NeuronTable:
    file: File
    rows: Batch
    members: np.ndarray  # the index of each row's neuron

    @property
    def transmitter_columns(self) -> list[str]:
        return [name for name in self.file.transmitters if name in self.rows.columns]


@dataclass(frozen=True)
class Neurons:
    ids: np.ndarray  # ascending
    labels: dict[str, np.ndarray]
    tables: list[NeuronTable]  # the first says which neurons there are


def read_neurons(form: Form, files: dict[str, Path], read: Reader, also: tuple[str, ...] = ()) -> Neurons:
    """Read the neurons and their labels. `also` names further columns to keep in the first table, if it has them."""

    def rows_of(file: File, most_rows: int, extra: tuple[str, ...] = ()) -> Batch:
        optional = (*chain(*file.labels.values()), *file.transmitters, SIGN, *extra)
        table = Table(files[file.part], file.columns, most_rows, file.landmark, (), optional, pattern=f"*{SCORES}")
        return read_whole(table, read)

    if form == MALECNS:
        bodies = rows_of(form.neurons, limits.ANNOTATION_ROWS, also)
        rows = bodies.take(np.flatnonzero(cells.labels(bodies, "superclass") != ""))
    else:
        rows = rows_of(form.neurons, limits.NEURONS, also)
    rows, ids = neuron_rows(rows, form.neurons.columns[0])
    tables = [NeuronTable(form.neurons, rows, np.arange(len(ids)))]
    for file in form.others:
        if file.part in files:
            tables.append(NeuronTable(file, *about(rows_of(file, limits.ANNOTATION_ROWS), file.columns[0], ids)))

    labels = {name: _first_filled(tables, name, len(ids)) for name in LABELS}
    labels["side"] = _sides(labels["side"], labels.pop("instance"))
    return Neurons(ids, labels, tables)


def _first_filled(tables: list[NeuronTable], label: str, size: int) -> np.ndarray:
    values = np.full(size, "")
    for table in tables:
        for column in table.file.labels.get(label, ()):
            if column in table.rows.columns:
                found = cells.labels(table.rows, column)
                earlier = values[table.members]
                values = values.astype(np.result_type(values, found))
                values[table.members] = np.where(earlier != "", earlier, found)
    return values


def _sides(labels: np.ndarray, instances: np.ndarray) -> np.ndarray:
    """Spell the sides L and R. A neuron without one has the side that its instance's name ends in."""
    lower = np.strings.lower(labels)
    for side, word in (("L", "left"), ("R", "right")):
        by_instance = (lower == "") & np.strings.endswith(instances, f"_{side}")
        labels = np.where(np.isin(lower, [side.lower(), word]) | by_instance, side, labels)
    return labels


def in_id_order(batch: Batch, column: str) -> tuple[Batch, np.ndarray]:
    """The rows by ascending ID, and those IDs. An ID may stand only once."""
    ids = cells.integers(batch, column)
    order = np.argsort(ids, kind="stable")
    batch = batch.take(order)
    ids = ids[order]
    if (repeats := np.flatnonzero(ids[1:] == ids[:-1])).size:
        first = repeats[batch.rows[repeats + 1].argmin()]
        cause = f"{column} {ids[first]} is repeated from row {batch.rows[first]}{rounding_hint(ids[first])}"
        raise batch.error(first + 1, cause)
    return batch, ids


def neuron_rows(batch: Batch, column: str) -> tuple[Batch, np.ndarray]:
    """Check the table that says which neurons there are, and return its rows and IDs in ascending order."""
    if not len(batch):
        raise InputError(f"{batch.path}: there are no neurons in it")
    if len(batch) > limits.NEURONS:
        raise InputError(f"{batch.path}: more than the limit of {limits.NEURONS:,} neurons")
    _refuse_rounded(batch, column, cells.integers(batch, column))
    return in_id_order(batch, column)


def _refuse_rounded(batch: Batch, column: str, ids: np.ndarray) -> None:
    """Refuse IDs that a spreadsheet has rounded to 15 digits.

    One that ends in zeros can be chance; all of them cannot.
    """
    long = np.flatnonzero(ids >= 10**17)
    if len(long) >= 3 and not (ids[long] % 1000).any():
        raise batch.error(long[0], f"{column} {ids[long[0]]}, like every other long ID here, {cells.ROUNDED}")


def rounding_hint(neuron_id: int) -> str:
    rounded = neuron_id >= 10**16 and neuron_id % 10 ** (len(str(neuron_id)) - 15) == 0
    return "; has a spreadsheet rounded it to 15 digits?" if rounded else ""


def about(batch: Batch, column: str, ids: np.ndarray) -> tuple[Batch, np.ndarray]:
    """The rows of a side table that concern these neurons, and the index of each row's neuron."""
    if batch.columns[column].null_count or batch.delimiter:
        batch = batch.take(np.flatnonzero(cells.labels(batch, column) != ""))
    listed = cells.integers(batch, column)
    _refuse_rounded(batch, column, listed)
    concerned = np.flatnonzero(np.isin(listed, ids))
    if len(listed) and not len(concerned):
        raise batch.error(0, f"neither {column} {listed[0]} nor any other is a neuron's ID{rounding_hint(listed[0])}")
    batch, found = in_id_order(batch.take(concerned), column)
    return batch, np.searchsorted(ids, found)
