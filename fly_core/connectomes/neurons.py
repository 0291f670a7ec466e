"""The columns of a neuron table: IDs, sides and transmitters."""

import numpy as np

from fly_core import limits
from fly_core.errors import InputError
from fly_core.inputs import cells
from fly_core.inputs.tables import Batch

INHIBITORY = {
    *("gaba", "gabaergic"),
    *("glutamate", "glu", "glut", "glutamatergic"),
    *("histamine", "his", "hist", "ha", "histaminergic"),
}
CHOLINERGIC = ("acetylcholine", "ach", "cholinergic")
EXCITATORY = {
    *CHOLINERGIC,
    *("dopamine", "da", "dop", "dopaminergic"),
    *("serotonin", "ser", "5ht", "5-ht", "serotonergic"),
    *("octopamine", "oct", "oa", "octopaminergic"),
    *("tyramine", "tyr", "tyraminergic"),
    *("", "unclear", "unknown", "unk", "na", "n/a", "#n/a", "nan", "none", "null", "-"),
}


def in_id_order(batch: Batch, column: str) -> tuple[Batch, np.ndarray]:
    """The rows by ascending ID, and those IDs. An ID may stand only once."""
    ids = cells.integers(batch, column)
    order = np.argsort(ids, kind="stable")
    batch, ids = batch.take(order), ids[order]
    if (repeats := np.flatnonzero(ids[1:] == ids[:-1])).size:
        first = repeats[batch.rows[repeats + 1].argmin()]
        cause = f"{column} {ids[first]} is repeated from row {batch.rows[first]}{rounding_hint(ids[first])}"
        raise batch.error(first + 1, cause)
    return batch, ids


def neuron_rows(batch: Batch, column: str) -> tuple[Batch, np.ndarray]:
    """`in_id_order` for the table that says which neurons there are."""
    if not len(batch):
        raise InputError(f"{batch.path}: there are no neurons in it")
    if len(batch) > limits.NEURONS:
        raise InputError(f"{batch.path}: more than the limit of {limits.NEURONS:,} neurons")
    _refuse_rounded(batch, column, cells.integers(batch, column))
    return in_id_order(batch, column)


def _refuse_rounded(batch: Batch, column: str, ids: np.ndarray) -> None:
    """A spreadsheet keeps 15 digits and pads the rest with zeros. One such ID can be chance; all of them cannot."""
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


def sides(labels: np.ndarray) -> np.ndarray:
    lower = np.strings.lower(labels)
    return np.where(np.isin(lower, ["l", "left"]), "L", np.where(np.isin(lower, ["r", "right"]), "R", labels))


def signs(batch: Batch, transmitters: np.ndarray) -> np.ndarray:
    lower = np.strings.lower(transmitters)
    if (unknown := np.flatnonzero(~np.isin(lower, list(INHIBITORY | EXCITATORY)))).size:
        first = unknown[batch.rows[unknown].argmin()]
        raise batch.error(
            first,
            f"unknown transmitter {str(transmitters[first])!r}; GABA, glutamate and histamine inhibit, and "
            "acetylcholine, dopamine, serotonin, octopamine, tyramine, unclear or an empty cell excite",
        )
    return np.where(np.isin(lower, list(INHIBITORY)), -1, 1).astype(np.int32)


def strict_signs(batch: Batch, transmitters: np.ndarray) -> np.ndarray:
    """For rate circuits, in which only acetylcholine excites. A modulator or an unknown transmitter gives 0."""
    found = signs(batch, transmitters)
    return np.where((found < 0) | np.isin(np.strings.lower(transmitters), CHOLINERGIC), found, 0)
