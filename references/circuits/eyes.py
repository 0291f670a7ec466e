"""Which neurons of an optic lobe have a place under the retina, and which are central. Neurons are given as masks."""

from pathlib import Path

import numpy as np
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components

from references.readers.cells import Cell
from references.readers.tables import text_columns

NEAR = 1e-9


def joined_to(anchors: np.ndarray, counts: sparse.csr_array, cells: list[Cell]) -> np.ndarray:
    """Mark the neurons that are joined to an anchor, by connections in either direction that stay on one side."""
    sides = np.array([cell.side for cell in cells])
    pre, post = counts.nonzero()
    within = sides[pre] == sides[post]
    graph = sparse.coo_array((np.ones(within.sum()), (pre[within], post[within])), shape=counts.shape)
    component = connected_components(graph, directed=False)[1]
    return np.isin(component, component[anchors])


class Eyes:
    def __init__(
        self, folder: Path, cells: list[Cell], counts: sparse.csr_array, inputs: np.ndarray, lobe: np.ndarray
    ) -> None:
        (path,) = (
            each
            for each in (folder if folder.is_dir() else folder.parent).iterdir()
            if each.name.lower().startswith("body-annotations-") and each.suffix.lower() == ".feather"
        )
        ids, *axes = text_columns(path, "bodyId", "assignedOlHex1", "assignedOlHex2")
        by_id = {int(id): [float(each or "nan") for each in both] for id, *both in zip(ids, *axes, strict=True) if id}
        hexes = np.array([by_id[cell.id] for cell in cells])
        self.placed = lobe & np.isfinite(hexes).all(axis=1)
        self._sides = np.array([cell.side for cell in cells])
        self._side = "L" if (self._sides[self.placed] == "L").sum() > (self._sides[self.placed] == "R").sum() else "R"

        columns, column = np.unique(hexes[self.placed], axis=0, return_inverse=True)
        columns -= columns.mean(axis=0)
        turned = (columns @ np.linalg.eigh(columns.T @ columns)[1]).round(9)
        self._is_central = stats.rankdata((turned**2).sum(axis=1).round(9), "ordinal") <= 100
        self._columns = stats.rankdata(turned, axis=0) / len(columns)
        self._places = np.zeros((len(cells), 2))
        self._places[self.placed] = self._columns[column]
        for whom, partners in ((inputs, counts), (lobe, counts + counts.T)):
            synapses = partners @ self.placed.astype(int)
            new = whom & ~self.placed & (synapses > 0)
            self._places[new] = (partners @ self._places)[new] / synapses[new, None]
            self.placed = self.placed | new

    def central(self) -> tuple[set[int], set[int]]:
        """Return the neurons that are surely central, and those that may be.

        A neuron is central if its nearest column is. One that is as near to another column may go either way.
        """
        surely, perhaps = set(), set()
        for neuron in np.flatnonzero(self.placed & (self._sides == self._side)).tolist():
            distances = np.hypot(*(self._columns - self._places[neuron]).T)
            nearest = self._is_central[distances <= distances.min() + NEAR]
            surely |= {neuron} if nearest.all() else set()
            perhaps |= {neuron} if nearest.any() else set()
        return surely, perhaps
