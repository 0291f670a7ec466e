"""Where each neuron is drawn, and whom it is most strongly wired to."""

import re
import zlib

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.forms import MALECNS
from fly_core.connectomes.sources import Source

PARTNERS = 5
# By the first pattern that a superclass matches: a name, and the centre and radii of its right half. y runs headward.
REGIONS = {
    "^ol_|^visual": ("optic lobes", (0.66, 0.62, 0), (0.2, 0.3, 0.2)),
    "scending": ("neck", (0.03, 0.22, 0), (0.05, 0.17, 0.05)),
    "sensory": ("senses", (0.13, 0.95, 0.1), (0.11, 0.05, 0.06)),
    "^vnc_(motor|efferent)": ("nerve cord, motor", (0.31, -0.45, 0), (0.05, 0.4, 0.08)),
    "^vnc_": ("nerve cord", (0.08, -0.45, 0), (0.15, 0.5, 0.13)),
    ".": ("brain", (0.19, 0.62, 0), (0.29, 0.27, 0.21)),
    "": ("no class", (0.3, 0, 0), (0.5, 0.6, 0.4)),
}


def regions(connectome: Connectome) -> np.ndarray:
    names, members = np.unique(connectome.superclasses, return_inverse=True)
    found = [
        next(index for index, pattern in enumerate(REGIONS) if re.search(pattern, name)) for name in names.tolist()
    ]
    return np.array(found, np.uint8)[members]


def positions(connectome: Connectome, source: Source) -> tuple[np.ndarray, int]:
    """Return each neuron's position within ±1, and how many are at their somata.

    The rest are laid out by class, each type in a cluster.
    """
    size = len(connectome)
    random = np.random.RandomState(0)
    region = regions(connectome)
    names, kinds = np.unique(connectome.types, return_inverse=True)
    seeds = np.array([zlib.crc32(name.encode()) for name in names.tolist()], np.uint32)
    clusters = seeds.view(np.uint8).reshape(-1, 4)[:, :3] / 127.5 - 1
    directions = clusters[kinds] + random.normal(size=(size, 3))
    ball = directions / np.linalg.norm(directions, axis=1, keepdims=True) * random.uniform(size=(size, 1)) ** 0.4
    centres, radii = (np.array([each[part] for each in REGIONS.values()])[region] for part in (1, 2))
    places = centres + radii * ball
    sideless = ~np.isin(connectome.sides, ["L", "R"]) & (random.uniform(size=size) < 0.5)
    places[(connectome.sides == "L") | sideless, 0] *= -1
    known, somata = _somata(connectome, source)
    if len(known):
        low, high = somata.min(axis=0), somata.max(axis=0)
        places[known] = ((somata - (low + high) / 2) / max((high - low).max() / 2, 1))[:, [0, 2, 1]] * [-1, -1, -1]
    return places, len(known)


def _somata(connectome: Connectome, source: Source) -> tuple[np.ndarray, np.ndarray]:
    """Return the neurons that have a `somaLocation` of three numbers, and those locations."""
    if source.form == MALECNS:
        with pa.ipc.open_file(str(source.files["annotations"])) as file:
            table = file.read_all()
        kind = table.schema.field("somaLocation").type if "somaLocation" in table.column_names else pa.null()
        if pa.types.is_nested(kind) and pa.types.is_integer(table["bodyId"].type):
            table = table.filter(pc.equal(pc.list_value_length(table["somaLocation"]), 3))
            ids = table["bodyId"].fill_null(-1).to_numpy()
            somata = pc.list_flatten(table["somaLocation"]).to_numpy().astype(float).reshape(-1, 3)
            kept = np.isin(ids, connectome.ids) & np.isfinite(somata).all(axis=1)
            return np.searchsorted(connectome.ids, ids[kept]), somata[kept]
    return np.empty(0, int), np.empty((0, 3))


def strongest_partners(connectome: Connectome) -> np.ndarray:
    """Return each neuron's strongest partners, as [neuron or signed count, inputs or outputs, neuron, rank].

    A count of 0 means that there are no more.
    """
    counts = connectome.counts
    found = np.zeros((2, 2, len(connectome), PARTNERS), np.int32)
    _rank(counts.indptr, counts.indices, counts.data, found[0], found[1])
    return found


@numba.njit(nogil=True)
def _rank(
    starts: np.ndarray, receivers: np.ndarray, counts: np.ndarray, partners: np.ndarray, best: np.ndarray
) -> None:
    for sender in range(len(starts) - 1):
        for entry in range(starts[sender], starts[sender + 1]):
            for side in range(2):
                own, other = (receivers[entry], sender) if side == 0 else (sender, receivers[entry])
                rank = PARTNERS
                while rank and abs(counts[entry]) > abs(best[side, own, rank - 1]):
                    rank -= 1
                    if rank + 1 < PARTNERS:
                        partners[side, own, rank + 1] = partners[side, own, rank]
                        best[side, own, rank + 1] = best[side, own, rank]
                    partners[side, own, rank], best[side, own, rank] = other, counts[entry]
