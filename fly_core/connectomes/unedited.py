"""A connectome as its files have it, without the spiking model's edits. Rate circuits are cut from this."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from fly_core import limits
from fly_core.connectomes import malecns, neurons
from fly_core.connectomes.edges import read_counts
from fly_core.connectomes.sources import Source
from fly_core.errors import InputError
from fly_core.inputs import cells
from fly_core.inputs.tables import Batch, Table, read_table, read_whole

HEX_COLUMNS = ("assignedOlHex1", "assignedOlHex2")


@dataclass(frozen=True)
class Unedited:
    """Neurons are indexed by ascending ID."""

    form: str
    ids: np.ndarray
    labels: dict[str, np.ndarray]  # type, side, superclass and subclass
    signs: np.ndarray  # 1, -1 or 0
    counts: sparse.csr_array  # [pre, post], without signs
    hexes: np.ndarray  # each neuron's column of the eye, or NaN twice

    def __len__(self) -> int:
        return len(self.ids)


def read_unedited(source: Source) -> Unedited:
    if source.form not in ("plain", "malecns"):
        raise InputError(
            f"{source.folder}: circuits are cut from plain tables or from the MaleCNS's files, not from FlyWire's"
        )
    return (_plain if source.form == "plain" else _malecns)(source.files)


def _plain(files: dict[str, Path]) -> Unedited:
    table = Table(files["neurons"], ("id", "type", "side", "transmitter"), limits.NEURONS)
    rows, ids = neurons.neuron_rows(read_whole(table, read_table), "id")
    labels = {"type": cells.labels(rows, "type"), "side": neurons.sides(cells.labels(rows, "side"))}
    labels |= dict.fromkeys(("superclass", "subclass"), np.full(len(ids), ""))
    signs = neurons.strict_signs(rows, cells.labels(rows, "transmitter"))
    counts = read_counts(files["edges"], ("pre", "post", "count"), ids, read_table, listed_in=table.path)
    return Unedited("plain", ids, labels, signs, counts, np.full((len(ids), 2), np.nan))


def _malecns(files: dict[str, Path]) -> Unedited:
    rows, ids, sides = malecns.read_neurons(files["annotations"], read_table, HEX_COLUMNS)
    labels = {name: cells.labels(rows, name) for name in ("type", "superclass", "subclass")} | {"side": sides}
    released, indices = malecns.read_transmitters(files["transmitters"], ids, read_table)
    signs = np.zeros(len(ids), np.int32)
    signs[indices] = neurons.strict_signs(released, cells.labels(released, "consensus_nt"))
    counts = read_counts(files["weights"], malecns.EDGE_COLUMNS, ids, read_table, listed_in=None)
    return Unedited("malecns", ids, labels, signs, counts, _hexes(rows))


def _hexes(rows: Batch) -> np.ndarray:
    hexes = np.full((len(rows), 2), np.nan)
    if rows.columns.keys() >= set(HEX_COLUMNS):
        given = np.flatnonzero(
            np.all([~np.isin(cells.labels(rows, name), ["", "nan"]) for name in HEX_COLUMNS], axis=0)
        )
        hexes[given] = np.transpose([cells.integers(rows.take(given), name) for name in HEX_COLUMNS])
    return hexes
